//! Ray and shape casts through the grid, one row of cells at a time.

use glam::DVec2;

use super::cells::Cells;
use super::{Grid, GridRow};
use crate::spatial::{SweptBounds, Tags};

impl<T: Copy + Default> Grid<T> {
    /// Visits the circles that a cast may meet between the fractions `from` and `limit`, roughly nearest
    /// first. `visit` may lower the limit.
    pub fn cast(
        &self,
        swept: &SweptBounds,
        from: f32,
        limit: &mut f32,
        mut visit: impl FnMut(usize, &mut f32),
    ) {
        let may_meet = swept.circle_test();
        let mut visit_if_met = |index: usize, is_outlier: bool, limit: &mut f32| {
            if may_meet(self.center(index), self.radius(index), *limit)
                && self.drift.is_outlier(index) == is_outlier
            {
                visit(index, limit);
            }
        };
        self.indices_along(swept, from, limit, |index, limit| visit_if_met(index, false, limit));
        if !self.drift.outliers.is_empty() {
            self.drift.outliers.cast(swept, Tags::ALL, limit, &mut |indices, _, limit| {
                indices.iter().for_each(|&index| visit_if_met(index as usize, true, limit));
            });
        }
    }

    /// Visits the index of each circle whose cell is near the cast's path.
    fn indices_along(
        &self,
        swept: &SweptBounds,
        from: f32,
        limit: &mut f32,
        mut visit: impl FnMut(usize, &mut f32),
    ) {
        for cells in self.cells() {
            let traversal = CastTraversal {
                start: cells.locate(swept.origin) - 0.5,
                travel: swept.translation.as_dvec2() * cells.per_length,
                margin: swept.half_extent.as_dvec2() * cells.per_length + cells.overhang + 0.5,
                from: from.into(),
                cells,
            };
            traversal.run(limit, &mut visit);
        }
    }
}

/// A cast through one size class. Coordinates are in cell units, shifted by half a cell so that
/// cell centres lie at integers.
struct CastTraversal<'a> {
    cells: Cells<'a>,
    start: DVec2,
    travel: DVec2,
    /// The greatest distance, on each axis, from the cast's centre to the centre of a cell whose
    /// circles it may hit.
    margin: DVec2,
    /// The least fraction that counts.
    from: f64,
}

impl CastTraversal<'_> {
    fn run(&self, limit: &mut f32, visit: &mut impl FnMut(usize, &mut f32)) {
        let (rows, sign) = (self.cells.rows, self.travel.y.signum());
        let behind = self.start.y + self.from * self.travel.y - sign * self.margin.y;
        let (below, above) =
            rows.split_at(rows.partition_point(|it| f64::from(it.number) < behind));
        let mut visit_row = |row| self.traverse_row(row, limit, visit);
        if sign > 0.0 {
            above.iter().all(&mut visit_row);
        } else {
            below.iter().rev().all(&mut visit_row);
        }
    }

    /// Visits the cells of `row` that the cast reaches. Returns false if it ends before this row.
    fn traverse_row(
        &self,
        row: &GridRow,
        limit: &mut f32,
        visit: &mut impl FnMut(usize, &mut f32),
    ) -> bool {
        // The fractions at which the cast enters and leaves the row, margin included. A cast
        // exactly along the margin's edge gives 0/0, and `f64::max` and `f64::min` drop that NaN.
        let ahead = (f64::from(row.number) - self.start.y) * self.travel.y.signum();
        let enter = ((ahead - self.margin.y) / self.travel.y.abs()).max(self.from);
        let leave = (ahead + self.margin.y) / self.travel.y.abs();
        if enter > f64::from(*limit) {
            return false;
        }

        let sign = self.travel.x.signum();
        let behind = self.start.x + enter * self.travel.x - sign * self.margin.x;
        let (left, right) = self.cells.split(row, behind.ceil() as i32);
        let mut visit_if_reached = |index: usize| {
            let ahead = (f64::from(self.cells.columns[index]) - self.start.x) * sign;
            let covered = leave.min(f64::from(*limit)) * self.travel.x.abs();
            let is_met = *limit >= 0.0 && ahead <= covered + self.margin.x;
            if is_met {
                visit(index, limit);
            }
            is_met
        };
        if sign > 0.0 {
            right.into_iter().all(&mut visit_if_reached);
        } else {
            left.rev().all(&mut visit_if_reached);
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
        for direction in
            [[1.0, 1.0], [-1.0, 1.0], [-1.0, -0.1], [1.0, 0.0], [0.0, -1.0]].map(Vec2::from)
        {
            let (origin, translation) = (middle - half * direction, 2.0 * half * direction);
            let ray = SweptBounds { origin, translation, half_extent: Vec2::ZERO };
            // At worst, a ray stays in a row for two cells, plus a cell on either side.
            for (fraction, most) in [(1.0, 5 * SIDE), (0.1, 5 * SIDE / 10)] {
                let mut seen = 0;
                grid.indices_along(&ray, 0.0, &mut 1.0, |_, limit| {
                    (seen, *limit) = (seen + 1, fraction)
                });
                assert!((most / 6..=most).contains(&seen), "{seen} circles along {direction}");
            }
        }
    }
}
