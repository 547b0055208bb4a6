//! Sorts the grid's circles by size class, row and column.
//!
//! Few circles change cells in a step, and those that stay are in order already. So only the others
//! are sorted, and then merged in. The result is that of a stable sort of them all.

use std::ops::Range;

use glam::Vec2;

use super::classes::{SizeClass, classify, octave};
use super::key::Key;
use super::radix::Radix;
use super::{Circles, Grid, GridRow};
use crate::math::{self, Aabb};
use crate::simd::*;
use crate::tasks::Team;

/// Fewer circles than this are done before another worker could start on them.
const LEAST_PART: usize = 1024;

/// The buffers of a sort.
#[derive(Debug, Default)]
pub(super) struct Sorter<T> {
    spare: Circles<T>,
    /// The result of some earlier sort. It only has to be in order.
    old_keys: Vec<Key>,
    spare_keys: Vec<Key>,
    /// Each circle's key now, by its old place.
    keys: Vec<Key>,
    /// The old places whose keys are not as in `old_keys`.
    movers: Vec<u32>,
    radix: Radix,
    /// The old place of each circle, in the new order.
    order: Vec<u32>,
}

impl<T: Copy + Default + Send + Sync> Grid<T> {
    /// Drops the removed circles, adds `newcomers` (centre, radius, item) and sorts them all, with
    /// cells wide enough to find the pairs that are within `margin` of touching.
    pub fn sort(
        &mut self,
        team: &Team,
        level: SimdLevel,
        margin: f32,
        newcomers: impl Iterator<Item = (Vec2, f32, T)>,
    ) {
        self.circles.extend(newcomers);
        let class_of = self.choose_cells(team, level, margin);
        self.find_movers(team, level, &class_of);
        self.merge(team);
        self.list_rows();
        (self.drift, self.removed) = (0.0, 0);
    }

    /// Straight after a grid's first sort, has the next break its ties as if this one had not
    /// happened. A restored grid can so answer queries, and still have the original's future.
    pub fn keep_arrival_order(&mut self) {
        self.arrivals.resize(self.len(), 0);
        for (place, &arrival) in (0..).zip(&self.sorter.order) {
            self.arrivals[arrival as usize] = place;
        }
    }

    /// Each circle's index before the last sort. Newcomers had the highest.
    pub fn previous_indices(&self) -> &[u32] {
        &self.sorter.order
    }

    /// Sets the bounds, the origin and the size classes. Returns the class of each octave.
    fn choose_cells(&mut self, team: &Team, level: SimdLevel, margin: f32) -> [u8; 256] {
        let Circles { x, y, radius, .. } = &self.circles;
        let mut ranges = [(f32::INFINITY, f32::NEG_INFINITY); 3];
        team.map(
            team.ranges(self.len(), 4 * LEAST_PART),
            |Range { start, end }| {
                let chunks = start..end.next_multiple_of(LANES);
                [x, y, radius]
                    .map(|it| dispatch!(level, simd => extremes(simd, &it[chunks.clone()])))
            },
            |found| {
                for (range, found) in ranges.iter_mut().zip(found) {
                    *range = (math::min(found.0, range.0), math::max(found.1, range.1));
                }
            },
        );
        let [(left, right), (bottom, top), (smallest, largest)] = ranges;
        let mut class_of = [0; 256];
        self.classes.clear();
        self.bounds = None;
        if self.live_count() == 0 {
            return class_of;
        }
        // Adding zero drops the sign of a zero, which depends on the order of the comparisons.
        let centers = Aabb::new([left + 0.0, bottom + 0.0], [right + 0.0, top + 0.0]);
        self.bounds = Some(centers.expanded(largest));

        // The origin moves in jumps, so that most circles keep their cell from step to step.
        let jump = 128.0 * largest;
        self.origin = ((centers.min / jump).floor() * jump).min(centers.min);
        if largest <= 2.0 * smallest {
            self.classes.push(SizeClass::new(self.live_count(), largest));
        } else {
            class_of = classify(radius, &mut self.classes);
        }

        // Rounding must not put neighbours two cells apart. This also bounds the cell numbers.
        let span = centers.max - self.origin;
        let rounding = 4.0 * f32::EPSILON * math::max(span.x, span.y);
        for class in &mut self.classes {
            class.cells_per_length = 1.0 / (2.0 * class.max_radius + margin + rounding);
        }
        class_of
    }

    /// Gives each circle its key, and sorts those whose keys are new.
    fn find_movers(&mut self, team: &Team, level: SimdLevel, class_of: &[u8; 256]) {
        let (len, part_len) = (self.len(), team.part_len(self.len(), LEAST_PART));
        let Sorter { old_keys, keys, movers, .. } = &mut *self.sorter;
        let cells = Cells { origin: self.origin, classes: &self.classes, class_of };
        if !self.arrivals.is_empty() {
            // All count as movers, so that the order of arrival can decide every tie.
            old_keys.clear();
            self.arrivals.extend(self.arrivals.len() as u32..len as u32);
        }
        old_keys.resize(len, Key::UNSEEN);
        keys.resize(len.next_multiple_of(LANES), Key::REMOVED);
        movers.clear();
        let parts = (0..).step_by(part_len).zip(keys.chunks_mut(part_len));
        team.collect(
            parts.zip(old_keys.chunks(part_len)),
            movers,
            |((start, keys), old), movers| {
                dispatch!(level, simd => cells.fill_keys(simd, &self.circles, start, keys));
                for (place, (key, old)) in (start as u32..).zip(keys.iter().zip(old)) {
                    if key != old {
                        movers.push(place);
                    }
                }
            },
        );
    }

    /// Moves every circle to its new place.
    fn merge(&mut self, team: &Team) {
        let (len, count) = (self.len(), self.live_count());
        let Sorter { spare, old_keys, spare_keys, keys, movers, radix, order } = &mut *self.sorter;
        for numbers in [&mut spare.x, &mut spare.y, &mut spare.radius] {
            numbers.resize(count, 0.0);
        }
        spare.items.resize(count, T::default());
        self.columns.resize(count, 0);
        spare_keys.resize(count, Key::REMOVED);
        order.resize(count, 0);

        let sorted =
            radix.sort(if self.arrivals.is_empty() { movers } else { &self.arrivals }, keys);
        self.arrivals.clear();
        let (mut sorted_left, mut movers_left) = (sorted, &movers[..]);
        let mut left = Places {
            numbers: [&mut spare.x, &mut spare.y, &mut spare.radius],
            items: &mut spare.items,
            columns: &mut self.columns,
            keys: spare_keys,
            order,
        };
        // Each part takes its own stayers, and the movers that sort before the next part's.
        let parts = team.ranges(len, LEAST_PART).map(|places| {
            let next_key = old_keys.get(places.end).copied().unwrap_or(Key::UNSEEN);
            let next = (next_key, places.end as u32);
            let arrived = sorted_left.partition_point(|&it| (keys[it as usize], it) < next);
            let gone = movers_left.partition_point(|&it| (it as usize) < places.end);
            let arrivals = sorted_left.split_off(..arrived).unwrap_or_default();
            let departures = movers_left.split_off(..gone).unwrap_or_default();
            (left.take(places.len() - gone + arrived), places, [arrivals, departures])
        });
        team.each(parts, |(new, places, [arrivals, departures])| {
            interleave(places, arrivals, departures, keys, new.order);
            new.fill(&self.circles, keys);
        });

        std::mem::swap(&mut self.circles, spare);
        std::mem::swap(old_keys, spare_keys);
        self.circles.pad();
        self.columns.extend([i32::MAX; LANES]);
    }

    fn list_rows(&mut self) {
        let (keys, mut start) = (&self.sorter.old_keys, 0);
        self.rows.clear();
        for class in &mut self.classes {
            let (first_row, class_end) = (self.rows.len(), start + class.count);
            while start < class_end {
                let (rest, number) = (&keys[start..class_end], keys[start].row());
                let mut reach = 1;
                while rest.get(reach).is_some_and(|key| key.row() == number) {
                    reach *= 4;
                }
                let length =
                    rest[..reach.min(rest.len())].partition_point(|key| key.row() == number);
                self.rows.push(GridRow { number, circles: start..start + length });
                start += length;
            }
            class.rows = first_row..self.rows.len();
        }
    }
}

/// What decides a circle's key.
struct Cells<'a> {
    origin: Vec2,
    classes: &'a [SizeClass],
    class_of: &'a [u8; 256],
}

impl Cells<'_> {
    /// For whole chunks of circles, from `start` on.
    #[inline(always)]
    fn fill_keys<S: Simd, T>(&self, simd: S, circles: &Circles<T>, start: usize, keys: &mut [Key]) {
        let first_scale = self.classes.first().map_or(0.0, |class| class.cells_per_length);
        for (start, keys) in (start..).step_by(LANES).zip(keys.as_chunks_mut::<LANES>().0) {
            let (mut classes, mut scales) = ([0; LANES], f32x8::splat(simd, first_scale));
            if self.classes.len() > 1 {
                classes = map_lanes(window(&circles.radius, start), |it| {
                    u32::from(self.class_of[usize::from(octave(it))])
                });
                scales = pick(simd, &classes, |class| self.classes[class].cells_per_length);
            }
            let x = f32x8::simd_from(simd, window(&circles.x, start));
            let y = f32x8::simd_from(simd, window(&circles.y, start));
            let columns: [i32; LANES] = ((x - self.origin.x) * scales).to_int::<i32x8<S>>().into();
            let rows: [i32; LANES] = ((y - self.origin.y) * scales).to_int::<i32x8<S>>().into();
            for (lane, key) in keys.iter_mut().enumerate() {
                let is_removed = circles.x[start + lane].is_nan();
                *key = if is_removed {
                    Key::REMOVED
                } else {
                    Key::new(classes[lane], rows[lane], columns[lane])
                };
            }
        }
    }
}

/// Fills `order` with the `places` but the `departures`, and the sorted `arrivals` among them.
fn interleave(
    places: Range<usize>,
    arrivals: &[u32],
    departures: &[u32],
    keys: &[Key],
    order: &mut [u32],
) {
    let rank = |place: u32| (keys[place as usize], place);
    let (mut arrivals, mut departures) = (arrivals.iter().copied(), departures.iter().copied());
    let mut next_rank = || arrivals.next().map_or((Key::REMOVED, u32::MAX), rank);
    let (mut arrival, mut departure) = (next_rank(), departures.next());
    let mut place = places.start as u32;
    for slot in order {
        while departure == Some(place) {
            (place, departure) = (place + 1, departures.next());
        }
        if (place as usize) < places.end && rank(place) < arrival {
            (*slot, place) = (place, place + 1);
        } else {
            (*slot, arrival) = (arrival.1, next_rank());
        }
    }
}

/// Some of the new places, in every array.
struct Places<'a, T> {
    numbers: [&'a mut [f32]; 3],
    items: &'a mut [T],
    columns: &'a mut [i32],
    keys: &'a mut [Key],
    order: &'a mut [u32],
}

impl<T: Copy> Places<'_, T> {
    fn take(&mut self, len: usize) -> Self {
        Self {
            numbers: self.numbers.each_mut().map(|it| it.split_off_mut(..len).unwrap_or_default()),
            items: self.items.split_off_mut(..len).unwrap_or_default(),
            columns: self.columns.split_off_mut(..len).unwrap_or_default(),
            keys: self.keys.split_off_mut(..len).unwrap_or_default(),
            order: self.order.split_off_mut(..len).unwrap_or_default(),
        }
    }

    /// Fetches the circles that `order` names.
    fn fill(self, old: &Circles<T>, old_keys: &[Key]) {
        let Self { numbers: [x, y, radius], items, columns, keys, order } = self;
        // Cut to two lengths, so that one check serves for all.
        let (from, to) = (..old.items.len(), ..order.len());
        let (old_x, old_y, old_radius, old_keys) =
            (&old.x[from], &old.y[from], &old.radius[from], &old_keys[from]);
        let (x, y, radius, items, keys) =
            (&mut x[to], &mut y[to], &mut radius[to], &mut items[to], &mut keys[to]);
        for (to, from) in order.iter().map(|&from| from as usize).enumerate() {
            (x[to], y[to], radius[to]) = (old_x[from], old_y[from], old_radius[from]);
            (items[to], keys[to]) = (old.items[from], old_keys[from]);
        }
        columns.iter_mut().zip(keys).for_each(|(column, key)| *column = key.column());
    }
}

impl<T> Circles<T> {
    fn extend(&mut self, circles: impl Iterator<Item = (Vec2, f32, T)>) {
        for numbers in [&mut self.x, &mut self.y, &mut self.radius] {
            numbers.truncate(self.items.len());
        }
        for (center, radius, item) in circles {
            self.x.push(center.x);
            self.y.push(center.y);
            self.radius.push(radius);
            self.items.push(item);
        }
        self.pad();
    }

    fn pad(&mut self) {
        for numbers in [&mut self.x, &mut self.y, &mut self.radius] {
            numbers.extend([f32::NAN; LANES]);
        }
    }
}

/// The least and greatest of whole chunks of `values`, leaving out NaN.
#[inline(always)]
fn extremes<S: Simd>(simd: S, values: &[f32]) -> (f32, f32) {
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
}
