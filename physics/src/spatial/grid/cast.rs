//! Walks the cells along a cast, a row at a time.

use glam::DVec2;

use super::cells::Cells;
use super::{Grid, GridRow};
use crate::spatial::SweptBounds;

impl<T: Copy + Default> Grid<T> {
    /// Visits the circles that a cast may meet by the fraction `limit`, roughly nearest first.
    /// `visit` may lower the limit.
    pub fn cast(&self, swept: &SweptBounds, limit: &mut f32, mut visit: impl FnMut(T, &mut f32)) {
        let may_meet = swept.circle_test();
        self.places_along(swept, limit, |place, limit| {
            if may_meet(self.center(place), self.radius(place), *limit) {
                visit(self.items()[place], limit);
            }
        });
    }

    fn places_along(
        &self,
        swept: &SweptBounds,
        limit: &mut f32,
        mut visit: impl FnMut(usize, &mut f32),
    ) {
        for cells in self.cells() {
            let walk = Walk {
                start: cells.locate(swept.origin) - 0.5,
                travel: swept.translation.as_dvec2() * cells.per_length,
                margin: swept.half_extent.as_dvec2() * cells.per_length + cells.overhang + 0.5,
                cells,
            };
            walk.run(limit, &mut visit);
        }
    }
}

/// A cast in the units of [`Cells`], shifted so that a cell's middle is at its whole numbers.
struct Walk<'a> {
    cells: Cells<'a>,
    start: DVec2,
    travel: DVec2,
    /// How far from the cast's centre the middle of a cell may be, for its circles to be met.
    margin: DVec2,
}

impl Walk<'_> {
    fn run(&self, limit: &mut f32, visit: &mut impl FnMut(usize, &mut f32)) {
        let (rows, heading) = (self.cells.rows, self.travel.y.signum());
        let behind = self.start.y - heading * self.margin.y;
        let (below, above) =
            rows.split_at(rows.partition_point(|it| f64::from(it.number) < behind));
        let mut cross = |row| self.cross_row(row, limit, visit);
        if heading > 0.0 {
            above.iter().all(&mut cross);
        } else {
            below.iter().rev().all(&mut cross);
        }
    }

    /// Returns false if the cast ends before this row.
    fn cross_row(
        &self,
        row: &GridRow,
        limit: &mut f32,
        visit: &mut impl FnMut(usize, &mut f32),
    ) -> bool {
        // The fractions between which the cast is level with the row. `f64::max` and `f64::min`
        // drop the NaN of a cast that runs exactly along its edge.
        let ahead = (f64::from(row.number) - self.start.y) * self.travel.y.signum();
        let enter = ((ahead - self.margin.y) / self.travel.y.abs()).max(0.0);
        let leave = (ahead + self.margin.y) / self.travel.y.abs();
        if enter > f64::from(*limit) {
            return false;
        }

        let heading = self.travel.x.signum();
        let behind = self.start.x + enter * self.travel.x - heading * self.margin.x;
        let (left, right) = self.cells.split(row, behind.ceil() as i32);
        let mut pass = |place: usize| {
            let ahead = (f64::from(self.cells.columns[place]) - self.start.x) * heading;
            let covered = leave.min(f64::from(*limit)) * self.travel.x.abs();
            let is_met = *limit >= 0.0 && ahead <= covered + self.margin.x;
            if is_met {
                visit(place, limit);
            }
            is_met
        };
        if heading > 0.0 {
            right.into_iter().all(&mut pass);
        } else {
            left.rev().all(&mut pass);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::simd::SimdLevel;

    #[test]
    fn a_cast_looks_only_at_the_cells_along_it() {
        const SIDE: usize = 316;
        let mut grid = Grid::default();
        let spot = |index| Vec2::new((index % SIDE) as f32, (index / SIDE) as f32);
        grid.sort(
            &Default::default(),
            SimdLevel::detect(),
            0.02,
            (0..SIDE * SIDE).map(|it| (spot(it), 0.5, it)),
        );

        let (middle, half) = (Vec2::splat(0.5 * SIDE as f32), 0.5 * SIDE as f32);
        for way in [[1.0, 1.0], [-1.0, 1.0], [-1.0, -0.1], [1.0, 0.0], [0.0, -1.0]].map(Vec2::from)
        {
            let (origin, translation) = (middle - half * way, 2.0 * half * way);
            let ray = SweptBounds { origin, translation, half_extent: Vec2::ZERO };
            // At worst, a ray is level with a row for two cells, and has a cell to either side.
            for (fraction, most) in [(1.0, 5 * SIDE), (0.1, 5 * SIDE / 10)] {
                let mut seen = 0;
                grid.places_along(&ray, &mut 1.0, |_, limit| (seen, *limit) = (seen + 1, fraction));
                assert!((most / 6..=most).contains(&seen), "{seen} circles along {way}");
            }
        }
    }
}
