//! Where a circle belongs in the order of the grid.

/// Cells are never so small that more than 2²¹ or so span the grid.
pub(super) const ROW_BITS: u32 = 24;

/// Sorts by size class, row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// The size class above [`ROW_BITS`] of row.
    pub line: i32,
    pub column: i32,
}

impl Key {
    /// Sorts after every circle's.
    pub const LAST: Self = Self { line: i32::MAX, column: i32::MAX };

    #[inline(always)]
    pub fn row(self) -> i32 {
        self.line & ((1 << ROW_BITS) - 1)
    }

    #[inline(always)]
    pub fn class(self) -> i32 {
        self.line >> ROW_BITS
    }
}
