//! A list of constraints as batches of eight that share no body.

#![expect(unsafe_code)]

use std::ops::Range;

use super::access::{BatchIndices, Run, Table};
use super::coloring::Coloring;
use super::strided::deal;
use crate::simd::{Indices, LANES, Simd};

#[derive(Debug, Default)]
pub(crate) struct Batches {
    coloring: Coloring,
    lanes: Vec<Indices>,
    indices: Vec<BatchIndices>,
    /// Every link's rows are below this.
    row_count: usize,
    undealt: Vec<u32>,
}

impl Batches {
    /// Batches the constraints between some `rows` by colouring them.
    #[inline(always)]
    pub(super) fn color(
        &mut self,
        rows: &[[u32; 2]],
        is_fixed: impl Fn(u32) -> bool,
        table: &mut [u32],
    ) {
        self.start_over(rows.as_flattened().iter().copied().fold(0, u32::max));
        self.add_colored(rows.len(), |index| rows[index], is_fixed, table);
    }

    /// Batches the constraints between `first[i]` and `second[i]`, which can all yield. It is
    /// faster than [`Self::color`] if they are in the order of their bodies, but leaves few batches
    /// that could be solved side by side.
    #[inline(always)]
    pub(super) fn deal<S: Simd>(
        &mut self,
        simd: S,
        [first, second]: [&[u32]; 2],
        table: &mut [u32],
    ) {
        let mut left = std::mem::take(&mut self.undealt);
        self.start_over(first.iter().zip(second).fold(0, |last, (&a, &b)| last.max(a.max(b))));
        left.clear();
        deal(
            simd,
            [first, second],
            &mut left,
            #[inline(always)]
            |lanes, sides| {
                self.lanes.push(lanes);
                self.indices.push(BatchIndices::new(sides, |_| false));
            },
        );

        let dealt = self.len();
        let rows = |index: usize| [first[left[index] as usize], second[left[index] as usize]];
        let table_len = table.len().min((16 * left.len()).next_power_of_two());
        self.add_colored(left.len(), rows, |_| false, &mut table[..table_len]);
        self.lanes[dealt..].as_flattened_mut().iter_mut().for_each(|it| *it = left[*it as usize]);
        self.undealt = left;
    }

    /// Makes way for links whose rows go up to `last_row`.
    fn start_over(&mut self, last_row: u32) {
        self.lanes.clear();
        self.indices.clear();
        self.row_count = last_row as usize + 1;
        assert!(self.row_count <= BatchIndices::MAX_ROWS, "too many awake bodies");
    }

    /// The sweeps rely on both closures to give the same answer each time.
    #[inline(always)]
    fn add_colored(
        &mut self,
        count: usize,
        rows: impl Fn(usize) -> [u32; 2],
        is_fixed: impl Fn(u32) -> bool,
        table: &mut [u32],
    ) {
        let changed_rows = |index| {
            let [a, b] = rows(index);
            [if is_fixed(a) { b } else { a }, if is_fixed(b) { a } else { b }]
        };
        self.coloring.color(count, changed_rows, table, &mut self.lanes);

        self.indices.reserve(self.lanes.len() - self.indices.len());
        for lanes in &self.lanes[self.indices.len()..] {
            let mut sides = [Indices::default(); 2];
            for lane in 0..LANES {
                [sides[0][lane], sides[1][lane]] = rows(lanes[lane] as usize);
            }
            self.indices.push(BatchIndices::new(sides, &is_fixed));
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// The constraint in each lane of each batch. A short batch repeats its first.
    #[inline]
    pub fn lanes(&self) -> &[Indices] {
        &self.lanes
    }

    #[inline]
    pub fn indices(&self) -> &[BatchIndices] {
        &self.indices
    }

    /// After [`Self::color`], the ranges of batches that share no body that can be written.
    pub(super) fn colors(&self) -> impl Iterator<Item = Range<usize>> {
        self.coloring.colors()
    }

    /// # Safety
    /// While the run lives, no other may change a body of the batches in `range`.
    pub(super) unsafe fn run<'a>(&'a self, range: Range<usize>, table: &Table<'a>) -> Run<'a> {
        // SAFETY: `row_count` was measured from the links' rows, and the caller promises the rest.
        unsafe { table.run(&self.indices[range], self.row_count) }
    }
}

/// Whether no row is changed by two of the groups.
pub(super) fn are_apart<'a>(groups: impl Iterator<Item = &'a [BatchIndices]>) -> bool {
    let mut owners = Vec::new();
    groups.enumerate().all(|(group, indices)| {
        indices.iter().flat_map(BatchIndices::changed_rows).all(|row| {
            owners.resize(owners.len().max(row as usize + 1), None);
            *owners[row as usize].get_or_insert(group) == group
        })
    })
}
