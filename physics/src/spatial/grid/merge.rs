//! The last stage of a sort: merges the out-of-order circles, once sorted, with those that stayed
//! in order.

use std::ops::Range;

use super::Grid;
use super::circles::Circles;
use super::out_of_order::{OutOfOrder, SortEntry};
use super::sort::Sorter;
use crate::simd::{LANE_INDICES, LANES, map_lanes};
use crate::tasks::Workers;

impl<T: Copy + Default + Send + Sync> Grid<T> {
    /// Copies the circles to the spare arrays in their new order, and swaps those in.
    pub(super) fn merge(&mut self, workers: &Workers) {
        let count = self.live_count();
        let (old, Sorter { spare, parts, radix, order }) = (&self.circles, &mut *self.sorter);
        spare.resize(count);
        order.resize(count, 0);

        let Circles { x, y, radius, class_rows, columns, items } = spare;
        let mut output_left =
            MergeOutput { floats: [x, y, radius], keys: [class_rows, columns], items, order };
        let mut entries_left = radix.sort(parts.iter().map(|part| &part.list[..]));
        // Each task takes its part's in-order circles, and the out-of-order circles that sort
        // before the start of the next part.
        let parts = parts.iter().map(|part| {
            let next = entry_at(old, part.indices.end);
            let insertion_count = entries_left.partition_point(|&entry| entry < next);
            let insertions = entries_left.split_off(..insertion_count).unwrap_or_default();
            (output_left.take(part.in_order_count() + insertion_count), part, insertions)
        });
        workers.each(parts, |(output, part, insertions)| output.fill(old, part, insertions));
        std::mem::swap(&mut self.circles, spare);
    }
}

/// The sort entry of the circle at `index`, with its stored key.
#[inline(always)]
fn entry_at<T: Copy + Default>(circles: &Circles<T>, index: usize) -> SortEntry {
    SortEntry { key: circles.key(index), index: index as u32 }
}

/// The first of `indices` that sorts after `entry`, or the range's end. The search is linear, as
/// the answer is usually near the start.
#[inline(always)]
fn seek<T: Copy + Default>(circles: &Circles<T>, indices: Range<usize>, entry: SortEntry) -> usize {
    let Range { mut start, end } = indices;
    while start + LANES < end && entry_at(circles, start + LANES) < entry {
        start += LANES;
    }
    while start < end && entry_at(circles, start) < entry {
        start += 1;
    }
    start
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
    fn fill(mut self, old: &Circles<T>, part: &OutOfOrder, insertions: &[SortEntry]) {
        let (mut from, mut to) = (part.indices.start, 0);
        let mut gaps = part.gaps.iter().peekable();
        for insertion in insertions.iter().map(Some).chain([None]) {
            let end =
                insertion.map_or(part.indices.end, |&it| seek(old, from..part.indices.end, it));
            while from < end {
                let gap = gaps.next_if(|gap| (gap.start as usize) < end);
                let run = from..gap.map_or(end, |gap| gap.start as usize);
                (from, to) = (gap.map_or(end, |gap| gap.end as usize), self.copy(old, run, to));
            }
            if let Some(&SortEntry { key, index }) = insertion {
                self.copy_one(old, index as usize, to);
                (self.keys[0][to], self.keys[1][to]) = (key.class_row, key.column);
                to += 1;
            }
        }
    }

    /// Copies `run` to the output from index `to` on, and returns the index after it. It copies
    /// eight at a time, so it may overwrite up to seven later entries.
    #[inline(always)]
    fn copy(&mut self, old: &Circles<T>, run: Range<usize>, to: usize) -> usize {
        let end = to + run.len();
        for (from, to) in run.step_by(LANES).zip((to..).step_by(LANES)) {
            if from + LANES > old.items.len() || to + LANES > self.items.len() {
                (from..).zip(to..end.min(to + LANES)).for_each(|it| self.copy_one(old, it.0, it.1));
                continue;
            }
            let ([x, y, radius], [class_rows, columns]) = (&mut self.floats, &mut self.keys);
            let (from, to) = (from..from + LANES, to..to + LANES);
            x[to.clone()].copy_from_slice(&old.x[from.clone()]);
            y[to.clone()].copy_from_slice(&old.y[from.clone()]);
            radius[to.clone()].copy_from_slice(&old.radius[from.clone()]);
            class_rows[to.clone()].copy_from_slice(&old.class_rows[from.clone()]);
            columns[to.clone()].copy_from_slice(&old.columns[from.clone()]);
            self.items[to.clone()].copy_from_slice(&old.items[from.clone()]);
            let indices = map_lanes(LANE_INDICES, |lane| (from.start + lane) as u32);
            self.order[to].copy_from_slice(&indices);
        }
        end
    }

    #[inline(always)]
    fn copy_one(&mut self, old: &Circles<T>, from: usize, to: usize) {
        let ([x, y, radius], [class_rows, columns]) = (&mut self.floats, &mut self.keys);
        (x[to], y[to], radius[to]) = (old.x[from], old.y[from], old.radius[from]);
        (class_rows[to], columns[to]) = (old.class_rows[from], old.columns[from]);
        (self.items[to], self.order[to]) = (old.items[from], from as u32);
    }
}
