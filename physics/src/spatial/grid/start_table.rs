//! Finds a row by its number, or a column's first circle in a row, without a binary search.

use std::ops::Range;

use super::{Grid, GridRow, SizeClass};
use crate::simd::LANES;

/// A list gets a table only if its keys span at most this many values per item. That bounds the memory.
const MAX_SPAN_PER_ITEM: usize = 32;

/// For a list of items in the order of an integer key, the index of the first item at or after each key.
/// Its entries are a range of [`Grid::starts`].
#[derive(Clone, Copy, Debug)]
pub(super) struct StartTable {
    first_key: i32,
    /// The entry of `first_key`.
    offset: u32,
    /// The number of keys from the first item's to the last's. One more entry holds the list's end.
    span: i32,
}

impl StartTable {
    /// Writes the table of `items`, which have the given `indices`, to `starts` from `*used` on.
    #[inline(always)]
    fn build<T>(
        (items, indices): (&[T], Range<usize>),
        key: impl Fn(&T) -> i32,
        starts: &mut Vec<u32>,
        used: &mut usize,
    ) -> Option<Self> {
        let items = &items[indices.clone()];
        let first_key = key(items.first()?);
        let (span, offset) = (key(items.last()?) - first_key + 1, *used);
        if span as usize > MAX_SPAN_PER_ITEM * items.len() {
            return None;
        }
        let end = offset + span as usize + LANES;
        starts.resize(starts.len().max(end), 0);
        let (starts, mut next) = (&mut starts[offset..end], 0);
        // Each item writes the entries after its predecessor's key. Writing a fixed eight nearly
        // always covers them without a loop, and later items overwrite the excess.
        for (index, item) in (indices.start as u32..).zip(items) {
            let own = (key(item) - first_key) as usize;
            starts[next..next + LANES].fill(index);
            if own >= next + LANES {
                starts[next..=own].fill(index);
            }
            next = own + 1;
        }
        starts[next] = indices.end as u32;
        *used += next + 1;
        Some(Self { first_key, offset: offset as u32, span })
    }

    #[inline(always)]
    fn get(self, key: i32, starts: &[u32]) -> usize {
        let entry = (i64::from(key) - i64::from(self.first_key)).max(0).min(self.span.into());
        starts[self.offset as usize + entry as usize] as usize
    }
}

impl<T: Copy + Default> Grid<T> {
    /// Speeds up the queries until the next sort, and changes no answer. It costs as much as one query
    /// for every few dozen circles. Call it straight after a sort.
    pub fn build_start_tables(&mut self) {
        let Self { circles, rows, classes, starts, .. } = self;
        let mut used = 0;
        for class in classes {
            let rows = (&rows[..], class.rows.clone());
            class.table = StartTable::build(rows, |row| row.number, starts, &mut used);
        }
        for row in rows {
            let columns = (&circles.columns[..], row.circles.clone());
            row.table = StartTable::build(columns, |&column| column, starts, &mut used);
        }
    }

    /// The rows of `class` whose numbers are `first` or more.
    #[inline(always)]
    pub(super) fn rows_from(&self, class: &SizeClass, first: i32) -> &[GridRow] {
        let Some(table) = class.table else {
            let rows = &self.rows[class.rows.clone()];
            return &rows[rows.partition_point(|row| row.number < first)..];
        };
        &self.rows[table.get(first, &self.starts)..class.rows.end]
    }

    /// The index of the first circle of `row` in `column` or after it, or the row's end.
    #[inline(always)]
    pub(super) fn column_start(&self, row: &GridRow, column: i32) -> usize {
        let Some(table) = row.table else {
            let columns = &self.circles.columns[row.circles.clone()];
            return row.circles.start + columns.partition_point(|&at| at < column);
        };
        table.get(column, &self.starts)
    }
}
