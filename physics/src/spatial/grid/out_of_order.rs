//! The first stage of a sort: computes each circle's key, and finds the circles that their new key
//! puts out of order.

use std::ops::Range;

use glam::Vec2;

use super::Grid;
use super::circles::Circles;
use super::classes::SizeClass;
use super::key::{Key, ROW_BITS};
use crate::simd::*;
use crate::tasks::Workers;

/// A smaller task takes less time than passing it to another worker.
pub(super) const MIN_CIRCLES_PER_TASK: usize = 1024;

/// A circle's key and its index before the sort. The index breaks ties, which makes the sort
/// stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortEntry {
    pub key: Key,
    pub index: u32,
}

impl SortEntry {
    /// A number that orders entries as they do, and is compared with no branch.
    #[inline(always)]
    pub fn rank(self) -> u128 {
        // Neither half of a key is negative.
        let key = u64::from(self.key.class_row as u32) << 32 | u64::from(self.key.column as u32);
        u128::from(key) << 64 | u128::from(self.index)
    }
}

/// The out-of-order circles in one task's part of the arrays.
#[derive(Debug, Default)]
#[repr(align(128))] // Avoids false sharing between workers.
pub(super) struct OutOfOrder {
    /// The circles that this part covers.
    pub indices: Range<usize>,
    /// The out-of-order circles, with their new keys.
    pub list: Vec<SortEntry>,
    /// The index ranges of the out-of-order and the removed circles, which the merge skips. Their
    /// stored keys are left as they were, so that the key arrays stay sorted.
    pub gaps: Vec<Range<u32>>,
}

impl OutOfOrder {
    /// How many circles of the part keep their order.
    pub fn in_order_count(&self) -> usize {
        self.indices.len() - self.gaps.iter().map(Range::len).sum::<usize>()
    }

    #[inline(always)]
    fn add_gap(&mut self, indices: Range<usize>) {
        let Range { start, end } = indices;
        match self.gaps.last_mut() {
            Some(gap) if gap.end == start as u32 => gap.end = end as u32,
            _ => self.gaps.push(start as u32..end as u32),
        }
    }
}

impl<T: Copy + Default + Send + Sync> Grid<T> {
    /// Computes every circle's key. A key that still sorts between its neighbours' is stored in
    /// place, and the other circles are listed as out of order.
    pub(super) fn find_out_of_order(&mut self, workers: &Workers, level: SimdLevel) {
        let (len, part_len) = (self.len(), workers.part_len(self.len(), MIN_CIRCLES_PER_TASK));
        let Circles { x, y, radius, class_rows, columns, .. } = &mut self.circles;
        let inputs = KeyInputs { origin: self.origin, classes: &self.classes, x, y, radius };
        let padded = ..len.next_multiple_of(LANES);
        let keys =
            class_rows[padded].chunks_mut(part_len).zip(columns[padded].chunks_mut(part_len));
        let parts = &mut self.sorter.parts;
        parts.resize_with(len.div_ceil(part_len).max(1), OutOfOrder::default);
        for (start, part) in (0..).step_by(part_len).zip(&mut *parts) {
            part.indices = start..len.min(start + part_len);
            part.list.clear();
            part.gaps.clear();
        }
        workers.each(parts.iter_mut().zip(keys), |(part, keys)| {
            dispatch!(level, simd => inputs.update_keys(simd, keys.into(), part));
        });
        if !self.insertion_order.is_empty() {
            self.list_all_in_insertion_order();
        }
    }

    /// Lists every live circle as out of order, in the order that [`Self::keep_insertion_order`]
    /// saved. The stable sort then breaks all ties by that order.
    #[cold]
    fn list_all_in_insertion_order(&mut self) {
        let mut keys: Vec<_> = (0..self.len()).map(|index| self.circles.key(index)).collect();
        for entry in self.sorter.parts.iter().flat_map(|part| &part.list) {
            keys[entry.index as usize] = entry.key;
        }
        let entry = |index: usize| SortEntry { key: keys[index], index: index as u32 };
        let list = self.live_indices().map(entry).collect();
        let mut all = OutOfOrder { indices: 0..self.len(), list, gaps: Vec::new() };
        all.add_gap(0..self.len());
        self.sorter.parts = vec![all];
        self.insertion_order.clear();
    }
}

/// The data from which the circles' keys are computed.
#[derive(Clone, Copy)]
struct KeyInputs<'a> {
    origin: Vec2,
    classes: &'a [SizeClass],
    x: &'a [f32],
    y: &'a [f32],
    radius: &'a [f32],
}

impl KeyInputs<'_> {
    /// Updates the keys of one part. `class_rows` and `columns` are that part's slices, padded to a
    /// multiple of eight.
    #[inline(always)]
    fn update_keys<S: Simd>(
        self,
        simd: S,
        [class_rows, columns]: [&mut [i32]; 2],
        part: &mut OutOfOrder,
    ) {
        let Range { start, end } = part.indices;
        // Give the slices one length, so that one bounds check covers them all.
        let len = class_rows.len();
        let (columns, circles) = (&mut columns[..len], start..start + len);
        let [xs, ys, radii] =
            [&self.x[circles.clone()], &self.y[circles.clone()], &self.radius[circles]];
        for first in (0..len / LANES).map(|chunk| chunk * LANES) {
            let x = f32x8::simd_from(simd, window(xs, first));
            let is_removed = x.is_nan();
            if is_removed.all_true() {
                part.add_gap(start + first..end.min(start + first + LANES));
                continue;
            }
            let (class_row, column) = self.keys(x, [window(ys, first), window(radii, first)]);
            let differs = class_row.simd_ne(window(class_rows, first))
                | column.simd_ne(window(columns, first))
                | is_removed;
            for lane in set_lanes(differs.to_bitmask()) {
                let (at, index) = (first + lane, start + first + lane);
                let key = Key { class_row: class_row[lane], column: column[lane] };
                let old =
                    |at| Some(Key { class_row: *class_rows.get(at)?, column: *columns.get(at)? });
                if !xs[at].is_nan() {
                    // A neighbour in another part belongs to another task and cannot be read, so a
                    // changed key next to a boundary between parts counts as out of order.
                    if old(at.wrapping_sub(1)).is_some_and(|before| before <= key)
                        && old(at + 1).is_some_and(|after| key <= after)
                    {
                        (class_rows[at], columns[at]) = (key.class_row, key.column);
                        continue;
                    }
                    part.list.push(SortEntry { key, index: index as u32 });
                }
                if index < end {
                    part.add_gap(index..index + 1);
                }
            }
        }
    }

    /// The two halves of the keys of eight circles.
    #[inline(always)]
    fn keys<S: Simd>(self, x: f32x8<S>, [y, radius]: [[f32; LANES]; 2]) -> (i32x8<S>, i32x8<S>) {
        let simd = x.simd;
        let mut class_row = i32x8::splat(simd, 0);
        let mut scale = f32x8::splat(simd, self.classes[0].cells_per_length);
        let mut smaller = &self.classes[0];
        for class in &self.classes[1..] {
            let is_larger = f32x8::simd_from(simd, radius).simd_gt(smaller.max_radius);
            smaller = class;
            class_row += is_larger.to_vector() & (1 << ROW_BITS);
            scale = is_larger.select(f32x8::splat(simd, class.cells_per_length), scale);
        }
        let y = f32x8::simd_from(simd, y);
        let row = ((y - self.origin.y) * scale).to_int::<i32x8<S>>();
        (class_row | row, ((x - self.origin.x) * scale).to_int())
    }
}
