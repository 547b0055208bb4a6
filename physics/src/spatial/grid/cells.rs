//! The cells of one size class, for the casts and nearest-first searches that traverse them.

use std::ops::Range;

use glam::DVec2;

use super::{Grid, GridRow};

/// One size class, measured in cells: cell (column, row) is the unit square at those coordinates.
pub(super) struct Cells<'a> {
    pub rows: &'a [GridRow],
    pub columns: &'a [i32],
    origin: DVec2,
    pub per_length: f64,
    /// How many cells a circle may reach beyond the one that it was sorted into.
    pub overhang: f64,
}

impl Cells<'_> {
    #[inline]
    pub fn locate(&self, point: glam::Vec2) -> DVec2 {
        (point.as_dvec2() - self.origin) * self.per_length
    }

    /// The indices of a row before `column`, and those from it on.
    #[inline]
    pub fn split(&self, row: &GridRow, column: i32) -> (Range<usize>, Range<usize>) {
        let Range { start, end } = row.circles;
        let middle = start + self.columns[start..end].partition_point(|&at| at < column);
        (start..middle, middle..end)
    }
}

impl<T: Copy + Default> Grid<T> {
    #[inline]
    pub(super) fn cells(&self) -> impl Iterator<Item = Cells<'_>> {
        let margin = self.drift.margin;
        let max_displacement = margin + 8.0 * f32::EPSILON * (self.farthest_coordinates() + margin);
        self.classes.iter().map(move |class| Cells {
            rows: &self.rows[class.rows.clone()],
            columns: &self.circles.columns,
            origin: self.origin.as_dvec2(),
            per_length: class.cells_per_length.into(),
            overhang: ((class.max_radius + max_displacement) * class.cells_per_length).into(),
        })
    }
}
