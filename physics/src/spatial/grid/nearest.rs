//! Nearest-first search of the grid, outward from a point.

use glam::{DVec2, Vec2};

use super::cells::Cells;
use super::{Grid, GridRow};
use crate::spatial::SearchRegion;

impl<T: Copy + Default> Grid<T> {
    /// Visits the item, centre and radius of the circles in `region`, roughly nearest first.
    /// `visit` may shrink it.
    #[inline]
    pub fn search(
        &self,
        region: &mut SearchRegion,
        mut visit: impl FnMut(T, Vec2, f32, &mut SearchRegion),
    ) {
        for cells in self.cells() {
            NearestTraversal::new(cells, region).run(region, |index, region| {
                let (center, radius) = (self.center(index), self.radius(index));
                if region.reaches(center.distance_squared(region.center), radius) {
                    visit(self.items()[index], center, radius, region);
                }
            });
        }
    }
}

/// A search of one size class. Coordinates are in cell units, shifted by half a cell so that cell
/// centres lie at integers.
struct NearestTraversal<'a> {
    cells: Cells<'a>,
    center: DVec2,
    /// `low` and `high` bound the centres of the cells whose circles may be in the region.
    low: DVec2,
    high: DVec2,
}

impl<'a> NearestTraversal<'a> {
    #[inline]
    fn new(cells: Cells<'a>, SearchRegion { center, bounds, .. }: &SearchRegion) -> Self {
        Self {
            center: cells.locate(*center) - 0.5,
            low: cells.locate(bounds.min) - cells.overhang - 1.0,
            high: cells.locate(bounds.max) + cells.overhang,
            cells,
        }
    }

    #[inline]
    fn run(&self, region: &mut SearchRegion, mut visit: impl FnMut(usize, &mut SearchRegion)) {
        let start = self.center.max(self.low).min(self.high);
        let first = (start + 0.5).as_ivec2();
        let least_offset = (start.x - self.center.x).abs();

        let mut search_row = |row: &GridRow| {
            let y = f64::from(row.number);
            let dy_squared = gap_squared(y - self.center.y);
            if y < self.low.y - 1.0
                || y > self.high.y + 1.0
                || !self.reaches(region, gap_squared(least_offset) + dy_squared)
            {
                return false;
            }
            let mut search_circle = |index: usize| {
                let x = f64::from(self.cells.columns[index]);
                let is_near = (self.low.x - 1.0..=self.high.x + 1.0).contains(&x)
                    && self.reaches(region, gap_squared(x - self.center.x) + dy_squared);
                if is_near {
                    visit(index, region);
                }
                is_near
            };
            let (left, mut right) = self.cells.split(row, first.x);
            right.all(&mut search_circle);
            left.rev().all(&mut search_circle);
            true
        };

        // Alternate between the rows above and below. Each direction ends at its first row that is
        // out of reach.
        let rows = self.cells.rows;
        let (below, above) = rows.split_at(rows.partition_point(|row| row.number < first.y));
        let (mut below, mut above) = (below.iter().rev(), above.iter());
        let (mut goes_up, mut goes_down) = (true, true);
        while goes_up || goes_down {
            goes_up = goes_up && above.next().is_some_and(&mut search_row);
            goes_down = goes_down && below.next().is_some_and(&mut search_row);
        }
    }

    /// Whether a circle may be within reach, given the square of the distance to its cell.
    #[inline]
    fn reaches(&self, region: &SearchRegion, distance_squared: f64) -> bool {
        let reach = f64::from(region.reach) * self.cells.per_length + self.cells.overhang;
        distance_squared <= reach * reach * (1.0 + 1e-6)
    }
}

/// The square of the distance along one axis to a cell whose centre is `offset` away.
#[inline]
fn gap_squared(offset: f64) -> f64 {
    let gap = (offset.abs() - 0.5).max(0.0);
    gap * gap
}
