//! Nearest-first search of the grid, outward from a point.

use std::ops::ControlFlow;

use glam::DVec2;

use super::cells::Cells;
use super::{Grid, GridRow};
use crate::spatial::{SearchRegion, Tags};

impl<T: Copy + Default> Grid<T> {
    /// Visits the circles in `region`, roughly nearest first. `visit` may shrink it, or end the search.
    #[inline]
    pub fn search(
        &self,
        region: &mut SearchRegion<'_>,
        mut visit: impl FnMut(usize, &mut SearchRegion<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for cells in self.cells() {
            NearestTraversal::new(cells, region).run(region, |index, region| {
                let (center, radius) = (self.center(index), self.radius(index));
                let is_near = region.reaches(center.distance_squared(region.center), radius);
                match is_near && !self.drift.is_outlier(index) {
                    true => visit(index, region),
                    false => ControlFlow::Continue(()),
                }
            })?;
        }
        let mut flow = ControlFlow::Continue(());
        if !self.drift.outliers.is_empty() {
            self.drift.outliers.search(
                self.circle_slices(),
                Tags::ALL,
                region,
                &mut |it, region| {
                    if flow.is_continue() {
                        flow = visit(it, region);
                    }
                },
            );
        }
        flow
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
    fn new(cells: Cells<'a>, region: &SearchRegion<'_>) -> Self {
        let bounds = region.bounds();
        Self {
            center: cells.locate(region.center) - 0.5,
            low: cells.locate(bounds.min) - cells.overhang - 1.0,
            high: cells.locate(bounds.max) + cells.overhang,
            cells,
        }
    }

    #[inline]
    fn run(
        &self,
        region: &mut SearchRegion,
        mut visit: impl FnMut(usize, &mut SearchRegion) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut flow = ControlFlow::Continue(());
        let start = self.center.max(self.low).min(self.high);
        let first = (start + 0.5).as_ivec2();
        let least_offset = (start.x - self.center.x).abs();

        let mut search_row = |row: &GridRow| {
            let y = f64::from(row.number);
            let dy_squared = gap_squared(y - self.center.y);
            if flow.is_break()
                || y < self.low.y - 1.0
                || y > self.high.y + 1.0
                || !self.reaches(region, gap_squared(least_offset) + dy_squared)
            {
                return false;
            }
            let mut search_circle = |index: usize| {
                let x = f64::from(self.cells.columns[index]);
                let is_near = flow.is_continue()
                    && (self.low.x - 1.0..=self.high.x + 1.0).contains(&x)
                    && self.reaches(region, gap_squared(x - self.center.x) + dy_squared);
                if is_near {
                    flow = visit(index, region);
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
        flow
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
