//! The sort key of a circle in the grid.

/// The bits of a key that hold the row. They suffice, as the cell size is chosen so that at most
/// about 2²¹ cells span the grid.
pub(super) const ROW_BITS: u32 = 24;

/// A circle's cell. Keys sort by size class, then row, then column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// The row in the low [`ROW_BITS`] bits, and the size class in the bits above.
    pub class_row: i32,
    pub column: i32,
}

impl Key {
    /// Sorts after the key of every circle.
    pub const LAST: Self = Self { class_row: i32::MAX, column: i32::MAX };

    #[inline(always)]
    pub fn row(self) -> i32 {
        self.class_row & ((1 << ROW_BITS) - 1)
    }

    #[inline(always)]
    pub fn class(self) -> i32 {
        self.class_row >> ROW_BITS
    }
}
