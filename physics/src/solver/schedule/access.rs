//! A batch's hold on its bodies' rows, with no bounds checks and no locks.

#![expect(unsafe_code)]

use std::marker::PhantomData;

use crate::simd::*;

/// The size of a row in bytes.
const STRIDE: u32 = size_of::<Quad>() as u32;

/// The bodies of a batch: two sides of eight.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BatchIndices {
    /// In bytes, which spares a shift at each load and store.
    offsets: [Indices; 2],
    /// A bit for each lane whose body cannot yield. Such a body is never written, so it may be in
    /// any number of batches at once.
    fixed: [u8; 2],
}

impl BatchIndices {
    /// The most rows that an offset can reach.
    pub(super) const MAX_ROWS: usize = (u32::MAX / STRIDE) as usize;

    #[inline(always)]
    pub(super) fn new(rows: [Indices; 2], is_fixed: impl Fn(u32) -> bool) -> Self {
        let mut indices = Self::default();
        for (side, rows) in rows.into_iter().enumerate() {
            for (lane, row) in rows.into_iter().enumerate() {
                indices.offsets[side][lane] = row.wrapping_mul(STRIDE);
                indices.fixed[side] |= u8::from(is_fixed(row)) << lane;
            }
        }
        indices
    }

    #[inline(always)]
    pub fn rows(&self, side: usize) -> Indices {
        let mut rows = self.offsets[side];
        for row in &mut rows {
            *row /= STRIDE;
        }
        rows
    }

    /// The rows that solving the batch changes.
    pub(super) fn changed_rows(&self) -> impl Iterator<Item = u32> {
        let lanes = (0..2).flat_map(|side| (0..LANES).map(move |lane| (side, lane)));
        let changed = lanes.filter(|&(side, lane)| self.fixed[side] >> lane & 1 == 0);
        changed.map(|(side, lane)| self.offsets[side][lane] / STRIDE)
    }
}

/// Which of a body's two rows.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Linear,
    Angular,
}

/// The rows of all bodies, while workers share them.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    parts: [*mut Quad; 2],
    len: usize,
    borrow: PhantomData<&'a mut [Quad]>,
}

// SAFETY: the pointers are used only through `run`, whose caller keeps threads apart.
unsafe impl Sync for Table<'_> {}

impl<'a> Table<'a> {
    pub fn new([linear, angular]: [&'a mut [Quad]; 2]) -> Self {
        let len = linear.len().min(angular.len());
        Self { parts: [linear.as_mut_ptr(), angular.as_mut_ptr()], len, borrow: PhantomData }
    }

    /// # Safety
    /// `indices` must name only rows below `row_count`. While the run lives, no other may change a row
    /// that it names.
    #[inline(always)]
    pub unsafe fn run(&self, indices: &'a [BatchIndices], row_count: usize) -> Run<'a> {
        assert!(row_count <= self.len);
        Run { indices: indices.iter(), table: *self }
    }
}

/// Batches that one worker solves in turn.
pub(crate) struct Run<'a> {
    indices: std::slice::Iter<'a, BatchIndices>,
    table: Table<'a>,
}

impl<'a> Iterator for Run<'a> {
    type Item = Access<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Access<'a>> {
        let indices = self.indices.next()?;
        debug_assert!(
            indices.offsets.as_flattened().iter().all(|&at| at / STRIDE < self.table.len as u32)
        );
        Some(Access { indices, parts: self.table.parts })
    }
}

/// Reads and writes the bodies of one batch. It cannot leave its thread.
#[derive(Clone, Copy)]
pub(crate) struct Access<'a> {
    indices: &'a BatchIndices,
    parts: [*mut Quad; 2],
}

impl Access<'_> {
    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S, part: Part, side: usize) -> QuadLanes<S> {
        // SAFETY: the row is in bounds and nobody else writes it, as `Table::run` was promised.
        QuadLanes::from_fn(
            simd,
            #[inline(always)]
            |lane| unsafe { *self.row(part, side, lane) },
        )
    }

    /// Lanes that share a body must hold the same numbers.
    #[inline(always)]
    pub fn store<S: Simd>(self, part: Part, side: usize, rows: QuadLanes<S>) {
        let fixed = self.indices.fixed[side];
        // All are read first, or each would wait to learn where the store before it goes.
        let targets = map_lanes(LANE_INDICES, |lane| self.row(part, side, lane));
        // SAFETY: the row is in bounds and not fixed, so nobody else reads or writes it.
        let write = |lane: usize, row: Quad| unsafe { targets[lane].write(row) };
        if fixed == 0 {
            rows.for_each(write);
        } else if fixed != u8::MAX {
            rows.for_each(
                #[inline(always)]
                |lane, row| {
                    if fixed >> lane & 1 == 0 {
                        write(lane, row);
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn row(self, part: Part, side: usize, lane: usize) -> *mut Quad {
        self.parts[part as usize].wrapping_byte_add(self.indices.offsets[side][lane] as usize)
    }
}
