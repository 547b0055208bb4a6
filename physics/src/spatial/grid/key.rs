//! A circle's size class, row and column, as one number that sorts by them in that order.

/// Cells are never so small that more than 2²¹ or so span the grid.
const FIELD_BITS: u32 = 24;
const FIELD: u64 = (1 << FIELD_BITS) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u64);

impl Key {
    /// Of a circle that is gone.
    pub const REMOVED: Self = Self(u64::MAX);
    /// Of a place that the last sort did not have. No circle has it, gone or not.
    pub const UNSEEN: Self = Self(u64::MAX - 1);

    #[inline(always)]
    pub fn new(class: u32, row: i32, column: i32) -> Self {
        let (row, column) = (row as u64 & FIELD, column as u64 & FIELD);
        Self((u64::from(class) << FIELD_BITS | row) << FIELD_BITS | column)
    }

    /// Field 0 is the column, 1 the row and 2 the class.
    #[inline(always)]
    pub fn field(self, field: u32) -> u32 {
        (self.0 >> (field * FIELD_BITS) & FIELD) as u32
    }

    #[inline(always)]
    pub fn column(self) -> i32 {
        self.field(0) as i32
    }

    #[inline(always)]
    pub fn row(self) -> i32 {
        self.field(1) as i32
    }
}
