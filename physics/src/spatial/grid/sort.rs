//! Sorts the grid's circles by size class, row and column.
//!
//! Few circles fall out of order in a step. So only those are [found](super::out_of_order) and sorted,
//! and then [merged](super::merge) with the rest. The result is that of a stable sort of them all.

use std::ops::Range;

use glam::Vec2;

use super::circles::Circles;
use super::classes::{SizeClass, classify};
use super::out_of_order::{MIN_CIRCLES_PER_TASK, OutOfOrder, SortEntry};
use super::{Grid, GridRow};
use crate::math::{self, Aabb};
use crate::simd::*;
use crate::storage::RadixSorter;
use crate::tasks::Workers;

/// The buffers of a sort.
#[derive(Debug, Default)]
pub(super) struct Sorter<T> {
    pub spare: Circles<T>,
    /// The out-of-order circles that each task found.
    pub parts: Vec<OutOfOrder>,
    /// Those of all parts, sorted.
    pub entries: Vec<SortEntry>,
    pub radix: RadixSorter<SortEntry>,
    /// The old index of each circle, in the new order.
    pub order: Vec<u32>,
}

impl<T: Copy + Default + Send + Sync> Grid<T> {
    /// Drops the removed circles, adds `newcomers` (centre, radius, item) and sorts them all, with
    /// cells wide enough to find the pairs that are within `margin` of touching.
    pub fn sort(
        &mut self,
        workers: &Workers,
        level: SimdLevel,
        margin: f32,
        newcomers: impl Iterator<Item = (Vec2, f32, T)>,
    ) {
        let old_len = self.len();
        self.circles.extend(newcomers);
        if self.removed > 0 || self.len() > old_len {
            self.choose_classes(workers, level);
        }
        self.choose_cells(workers, level, margin);
        self.find_out_of_order(workers, level);
        self.merge(workers, level);
        self.list_rows();
        self.drift.clear();
        self.removed = 0;
    }

    /// Makes the next sort break ties by the order in which the circles were added, as if the first
    /// sort had not happened. Call it straight after that first sort. A grid restored from a
    /// snapshot can then answer queries at once, and still sorts as the original would.
    pub fn keep_insertion_order(&mut self) {
        self.insertion_order.resize(self.len(), 0);
        for (index, &inserted) in (0..).zip(&self.sorter.order) {
            self.insertion_order[inserted as usize] = index;
        }
    }

    /// Each circle's index before the last sort. Newcomers had the highest.
    pub fn previous_indices(&self) -> &[u32] {
        &self.sorter.order
    }

    fn choose_classes(&mut self, workers: &Workers, level: SimdLevel) {
        let [(smallest, largest)] = self.min_max_of(workers, level, [&self.circles.radius]);
        self.classes.clear();
        if largest > 2.0 * smallest {
            classify(&self.circles.radius, &mut self.classes);
        } else if self.live_count() > 0 {
            self.classes.push(SizeClass::new(self.live_count(), largest));
        }
    }

    /// Sets the bounds, the origin and the size of each class's cells.
    fn choose_cells(&mut self, workers: &Workers, level: SimdLevel, margin: f32) {
        self.bounds = None;
        let Some(largest) = self.classes.last().map(|class| class.max_radius) else { return };
        let [(left, right), (bottom, top)] =
            self.min_max_of(workers, level, [&self.circles.x, &self.circles.y]);
        // Adding zero turns −0 into +0. Which of the two an extreme is depends on the order of the
        // comparisons, and so on the workers.
        let centers = Aabb::new([left + 0.0, bottom + 0.0], [right + 0.0, top + 0.0]);
        self.bounds = Some(centers.expanded(largest));

        // Snap the origin to a coarse lattice, so that it seldom moves and most circles keep their
        // key from step to step.
        let lattice = 128.0 * largest;
        self.origin = ((centers.min / lattice).floor() * lattice).min(centers.min);

        // Widen the cells by the rounding error, so that touching circles are never two cells
        // apart. This also bounds the cell numbers.
        let span = centers.max - self.origin;
        let rounding = 4.0 * f32::EPSILON * math::max(span.x, span.y);
        for class in &mut self.classes {
            class.cells_per_length = 1.0 / (2.0 * class.max_radius + margin + rounding);
        }
    }

    /// The minimum and maximum of each of `arrays`, which must be padded arrays of the circles.
    fn min_max_of<const N: usize>(
        &self,
        workers: &Workers,
        level: SimdLevel,
        arrays: [&[f32]; N],
    ) -> [(f32, f32); N] {
        let mut ranges = [(f32::INFINITY, f32::NEG_INFINITY); N];
        workers.map(
            workers.ranges(self.len(), 4 * MIN_CIRCLES_PER_TASK),
            |Range { start, end }| arrays.map(|it| extremes(level, &it[start..end + LANES - 1])),
            |found| {
                for (range, found) in ranges.iter_mut().zip(found) {
                    *range = (math::min(found.0, range.0), math::max(found.1, range.1));
                }
            },
        );
        ranges
    }

    /// Rebuilds the list of occupied rows. Each row's end is found by a galloping search.
    fn list_rows(&mut self) {
        let mut start = 0;
        self.rows.clear();
        for class in &mut self.classes {
            let (first_row, class_end) = (self.rows.len(), start + class.count);
            while start < class_end {
                let (rest, key) =
                    (&self.circles.class_rows[start..class_end], self.circles.key(start));
                let mut search_len = 1;
                while rest.get(search_len) == Some(&key.class_row) {
                    search_len *= 4;
                }
                let length =
                    rest[..search_len.min(rest.len())].partition_point(|&it| it == key.class_row);
                self.rows.push(GridRow {
                    number: key.row(),
                    circles: start..start + length,
                    table: None,
                });
                start += length;
            }
            (class.rows, class.table) = (first_row..self.rows.len(), None);
        }
    }
}

/// The minimum and maximum of `values`, ignoring NaN and any remainder after the last full chunk of
/// eight.
fn extremes(level: SimdLevel, values: &[f32]) -> (f32, f32) {
    dispatch!(level, simd => {
        let mut least = f32x8::splat(simd, f32::INFINITY);
        let mut greatest = -least;
        for &chunk in values.as_chunks::<LANES>().0 {
            let chunk = f32x8::simd_from(simd, chunk);
            least = min(chunk, least);
            greatest = max(chunk, greatest);
        }
        (
            least.iter().copied().fold(f32::INFINITY, math::min),
            greatest.iter().copied().fold(f32::NEG_INFINITY, math::max),
        )
    })
}
