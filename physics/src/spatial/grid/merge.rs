//! The last stage of a sort: merges the out-of-order circles, once sorted, with those that stayed
//! in order.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::Grid;
use super::circles::Circles;
use super::key::Key;
use super::out_of_order::{OutOfOrder, SortEntry};
use super::sort::Sorter;
use crate::simd::*;
use crate::tasks::Workers;

impl<T: Copy + Default + Send + Sync> Grid<T> {
    /// Copies the circles to the spare arrays in their new order, and swaps those in.
    pub(super) fn merge(&mut self, workers: &Workers, level: SimdLevel) {
        let count = self.live_count();
        let (old, Sorter { spare, parts, entries, radix, order }) =
            (&self.circles, &mut *self.sorter);
        entries.clear();
        parts.iter().for_each(|part| entries.extend_from_slice(&part.list));
        radix.sort_by(entries, |it| it.key.column as u32);
        radix.sort_by(entries, |it| it.key.row() as u32);
        radix.sort_by(entries, |it| it.key.class() as u32);
        spare.resize(count);
        order.resize(count, 0);

        let Circles { x, y, radius, class_rows, columns, items } = spare;
        let mut output_left =
            MergeOutput { floats: [x, y, radius], keys: [class_rows, columns], items, order };
        let mut entries_left = &entries[..];
        // Each task takes its part's in-order circles, and the out-of-order circles that sort
        // before the start of the next part.
        let parts = parts.iter().map(|part| {
            let next = SortEntry { key: old.key(part.indices.end), index: part.indices.end as u32 };
            let insertion_count = entries_left.partition_point(|&entry| entry < next);
            let insertions = entries_left.split_off(..insertion_count).unwrap_or_default();
            (output_left.take(part.in_order_count() + insertion_count), part, insertions)
        });
        workers.each(parts, |(output, part, insertions)| {
            dispatch!(level, _simd => output.fill(MergeInput::new(old), part, insertions));
        });
        std::mem::swap(&mut self.circles, spare);
    }
}

/// The arrays in their old order. They have one length, so that one bounds check covers them all.
#[derive(Clone, Copy)]
struct MergeInput<'a, T> {
    floats: [&'a [f32]; 3],
    keys: [&'a [i32]; 2],
    items: &'a [T],
}

impl<'a, T> MergeInput<'a, T> {
    #[inline(always)]
    fn new(Circles { x, y, radius, class_rows, columns, items }: &'a Circles<T>) -> Self {
        let len = items.len();
        let floats = [&x[..len], &y[..len], &radius[..len]];
        Self { floats, keys: [&class_rows[..len], &columns[..len]], items }
    }

    /// Whether the circle at `index`, with its stored key, sorts before `entry`.
    #[inline(always)]
    fn is_before(&self, index: usize, entry: SortEntry) -> bool {
        let key = Key { class_row: self.keys[0][index], column: self.keys[1][index] };
        SortEntry { key, index: index as u32 }.rank() < entry.rank()
    }

    /// The first of `indices` that sorts after `entry`, or the range's end. The search starts out
    /// linear, as the answer is usually near the start, and ends without branches.
    #[inline(always)]
    fn seek(&self, Range { mut start, end }: Range<usize>, entry: SortEntry) -> usize {
        while start + 2 * LANES <= end && self.is_before(start + 2 * LANES - 1, entry) {
            start += 2 * LANES;
        }
        if start + 2 * LANES > end {
            return (start..end).find(|&index| !self.is_before(index, entry)).unwrap_or(end);
        }
        for step in [8, 4, 2, 1] {
            start += select_unpredictable(self.is_before(start + step - 1, entry), step, 0);
        }
        start
    }
}

/// One task's range of each output array.
struct MergeOutput<'a, T> {
    floats: [&'a mut [f32]; 3],
    keys: [&'a mut [i32]; 2],
    items: &'a mut [T],
    order: &'a mut [u32],
}

impl<T: Copy + Default> MergeOutput<'_, T> {
    fn take(&mut self, len: usize) -> Self {
        Self {
            floats: self.floats.each_mut().map(|it| it.split_off_mut(..len).unwrap_or_default()),
            keys: self.keys.each_mut().map(|it| it.split_off_mut(..len).unwrap_or_default()),
            items: self.items.split_off_mut(..len).unwrap_or_default(),
            order: self.order.split_off_mut(..len).unwrap_or_default(),
        }
    }

    /// Copies a part's in-order circles, skipping its gaps, and merges in the sorted `insertions`.
    #[inline(always)]
    fn fill(self, old: MergeInput<'_, T>, part: &OutOfOrder, insertions: &[SortEntry]) {
        // As for the input, give the arrays one length.
        let Self { floats: [x, y, radius], keys: [class_rows, columns], items, order } = self;
        let len = items.len();
        let mut output = MergeOutput {
            floats: [&mut x[..len], &mut y[..len], &mut radius[..len]],
            keys: [&mut class_rows[..len], &mut columns[..len]],
            items,
            order: &mut order[..len],
        };
        let (mut from, mut to) = (part.indices.start, 0);
        let mut gaps = part.gaps.iter().peekable();
        for insertion in insertions.iter().map(Some).chain([None]) {
            let end = match insertion {
                Some(&entry) => old.seek(from..part.indices.end, entry),
                None => part.indices.end,
            };
            while from < end {
                let gap = gaps.next_if(|gap| (gap.start as usize) < end);
                let run = from..gap.map_or(end, |gap| gap.start as usize);
                (from, to) = (gap.map_or(end, |gap| gap.end as usize), output.copy(&old, run, to));
            }
            if let Some(&SortEntry { key, index }) = insertion {
                output.copy_one(&old, index as usize, to);
                (output.keys[0][to], output.keys[1][to]) = (key.class_row, key.column);
                to += 1;
            }
        }
    }

    /// Copies `run` to the output from index `to` on, and returns the index after it. It copies
    /// eight at a time, so it may overwrite up to seven later entries.
    #[inline(always)]
    fn copy(&mut self, old: &MergeInput<'_, T>, run: Range<usize>, to: usize) -> usize {
        let end = to + run.len();
        for (from, to) in run.step_by(LANES).zip((to..).step_by(LANES)) {
            if from + LANES > old.items.len() || to + LANES > self.items.len() {
                (from..).zip(to..end.min(to + LANES)).for_each(|it| self.copy_one(old, it.0, it.1));
                continue;
            }
            let ([x, y, radius], [class_rows, columns]) = (&mut self.floats, &mut self.keys);
            let (from, to) = (from..from + LANES, to..to + LANES);
            x[to.clone()].copy_from_slice(&old.floats[0][from.clone()]);
            y[to.clone()].copy_from_slice(&old.floats[1][from.clone()]);
            radius[to.clone()].copy_from_slice(&old.floats[2][from.clone()]);
            class_rows[to.clone()].copy_from_slice(&old.keys[0][from.clone()]);
            columns[to.clone()].copy_from_slice(&old.keys[1][from.clone()]);
            self.items[to.clone()].copy_from_slice(&old.items[from.clone()]);
            let indices = map_lanes(LANE_INDICES, |lane| (from.start + lane) as u32);
            self.order[to].copy_from_slice(&indices);
        }
        end
    }

    #[inline(always)]
    fn copy_one(&mut self, old: &MergeInput<'_, T>, from: usize, to: usize) {
        let ([x, y, radius], [class_rows, columns]) = (&mut self.floats, &mut self.keys);
        (x[to], y[to], radius[to]) =
            (old.floats[0][from], old.floats[1][from], old.floats[2][from]);
        (class_rows[to], columns[to]) = (old.keys[0][from], old.keys[1][from]);
        (self.items[to], self.order[to]) = (old.items[from], from as u32);
    }
}
