//! Merges the sorted migrants in among the circles that have kept their order.

use std::ops::Range;

use super::Grid;
use super::circles::Circles;
use super::migrants::{Migrant, Migrants};
use super::sort::Sorter;
use crate::simd::{LANE_INDICES, LANES, map_lanes};
use crate::tasks::Workers;

impl<T: Copy + Default + Send + Sync> Grid<T> {
    /// Moves every circle to its new place.
    pub(super) fn merge(&mut self, workers: &Workers) {
        let count = self.live_count();
        let (old, Sorter { spare, parts, radix, order }) = (&self.circles, &mut *self.sorter);
        spare.resize(count);
        order.resize(count, 0);

        let Circles { x, y, radius, lines, columns, items } = spare;
        let mut places_left =
            Places { numbers: [x, y, radius], keys: [lines, columns], items, order };
        let mut migrants_left = radix.sort(parts.iter().map(|part| &part.list[..]));
        // Each part takes its own stayers, and the migrants that sort before the next part.
        let parts = parts.iter().map(|part| {
            let next = rank(old, part.places.end);
            let arrived = migrants_left.partition_point(|&migrant| migrant < next);
            let arrivals = migrants_left.split_off(..arrived).unwrap_or_default();
            (places_left.take(part.stayer_count() + arrived), part, arrivals)
        });
        workers.each(parts, |(places, part, arrivals)| places.fill(old, part, arrivals));
        std::mem::swap(&mut self.circles, spare);
    }
}

/// How the circle at `place` sorts, if it stays.
#[inline(always)]
fn rank<T: Copy + Default>(circles: &Circles<T>, place: usize) -> Migrant {
    Migrant { key: circles.key(place), place: place as u32 }
}

/// The first of `places` that sorts after `migrant`, or their end. It is seldom far.
#[inline(always)]
fn seek<T: Copy + Default>(circles: &Circles<T>, places: Range<usize>, migrant: Migrant) -> usize {
    let Range { mut start, end } = places;
    while start + LANES < end && rank(circles, start + LANES) < migrant {
        start += LANES;
    }
    while start < end && rank(circles, start) < migrant {
        start += 1;
    }
    start
}

/// Some of the new places, in every array.
struct Places<'a, T> {
    numbers: [&'a mut [f32]; 3],
    keys: [&'a mut [i32]; 2],
    items: &'a mut [T],
    order: &'a mut [u32],
}

impl<T: Copy + Default> Places<'_, T> {
    fn take(&mut self, len: usize) -> Self {
        Self {
            numbers: self.numbers.each_mut().map(|it| it.split_off_mut(..len).unwrap_or_default()),
            keys: self.keys.each_mut().map(|it| it.split_off_mut(..len).unwrap_or_default()),
            items: self.items.split_off_mut(..len).unwrap_or_default(),
            order: self.order.split_off_mut(..len).unwrap_or_default(),
        }
    }

    /// Fetches the stayers of a part, with the sorted `arrivals` among them.
    fn fill(mut self, old: &Circles<T>, part: &Migrants, arrivals: &[Migrant]) {
        let (mut from, mut to) = (part.places.start, 0);
        let mut gaps = part.gaps.iter().peekable();
        for arrival in arrivals.iter().map(Some).chain([None]) {
            let end = arrival.map_or(part.places.end, |&it| seek(old, from..part.places.end, it));
            while from < end {
                let gap = gaps.next_if(|gap| (gap.start as usize) < end);
                let run = from..gap.map_or(end, |gap| gap.start as usize);
                (from, to) = (gap.map_or(end, |gap| gap.end as usize), self.copy(old, run, to));
            }
            if let Some(&Migrant { key, place }) = arrival {
                self.copy_one(old, place as usize, to);
                (self.keys[0][to], self.keys[1][to]) = (key.line, key.column);
                to += 1;
            }
        }
    }

    /// Copies a run to the places from `to` on, and may leave rubbish after it. Returns their end.
    #[inline(always)]
    fn copy(&mut self, old: &Circles<T>, run: Range<usize>, to: usize) -> usize {
        let end = to + run.len();
        for (from, to) in run.step_by(LANES).zip((to..).step_by(LANES)) {
            if from + LANES > old.items.len() || to + LANES > self.items.len() {
                (from..).zip(to..end.min(to + LANES)).for_each(|it| self.copy_one(old, it.0, it.1));
                continue;
            }
            let ([x, y, radius], [lines, columns]) = (&mut self.numbers, &mut self.keys);
            let (from, to) = (from..from + LANES, to..to + LANES);
            x[to.clone()].copy_from_slice(&old.x[from.clone()]);
            y[to.clone()].copy_from_slice(&old.y[from.clone()]);
            radius[to.clone()].copy_from_slice(&old.radius[from.clone()]);
            lines[to.clone()].copy_from_slice(&old.lines[from.clone()]);
            columns[to.clone()].copy_from_slice(&old.columns[from.clone()]);
            self.items[to.clone()].copy_from_slice(&old.items[from.clone()]);
            let places = map_lanes(LANE_INDICES, |lane| (from.start + lane) as u32);
            self.order[to].copy_from_slice(&places);
        }
        end
    }

    #[inline(always)]
    fn copy_one(&mut self, old: &Circles<T>, from: usize, to: usize) {
        let ([x, y, radius], [lines, columns]) = (&mut self.numbers, &mut self.keys);
        (x[to], y[to], radius[to]) = (old.x[from], old.y[from], old.radius[from]);
        (lines[to], columns[to]) = (old.lines[from], old.columns[from]);
        (self.items[to], self.order[to]) = (old.items[from], from as u32);
    }
}
