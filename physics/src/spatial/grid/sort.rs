//! Sorts the grid's circles by size class, row and column, in linear time.

use glam::Vec2;

use super::classes::{SizeClass, classify, octave};
use super::{Circles, Grid, GridRow};
use crate::math::{self, Aabb};
use crate::simd::*;
use crate::tasks::Team;

/// The buffers of a sort.
#[derive(Debug, Default)]
pub(super) struct Sorter<T> {
    spare: Circles<T>,
    classes: Vec<i32>,
    scales: Vec<f32>,
    rows: Vec<i32>,
    columns: Vec<i32>,
    order: Order,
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
        self.classes.clear();
        self.rows.clear();
        self.bounds = None;

        let order = &mut self.sorter.order.indices;
        order.clear();
        order.append(&mut self.arrivals);
        order.extend(order.len() as u32..self.circles.items.len() as u32);
        if self.removed > 0 {
            order.retain(|&index| !self.circles.x[index as usize].is_nan());
        }
        if order.is_empty() {
            self.sorter.columns.resize(self.circles.x.len(), 0);
        } else {
            dispatch!(level, simd => self.order_by_cell(simd, margin));
        }
        self.rearrange(team);
        self.list_rows();
        (self.drift, self.removed) = (0.0, 0);
    }

    /// Straight after a grid's first sort, has the next break its ties as if this one had not
    /// happened. A restored grid can so answer queries, and still have the original's future.
    pub fn keep_arrival_order(&mut self) {
        self.arrivals.resize(self.len(), 0);
        for (place, &arrival) in (0..).zip(&self.sorter.order.indices) {
            self.arrivals[arrival as usize] = place;
        }
    }

    /// Each circle's index before the last sort. Newcomers had the highest.
    pub fn previous_indices(&self) -> &[u32] {
        &self.sorter.order.indices
    }

    #[inline(always)]
    fn order_by_cell<S: Simd>(&mut self, simd: S, margin: f32) {
        let (left, right) = extremes(simd, &self.circles.x);
        let (bottom, top) = extremes(simd, &self.circles.y);
        let (smallest, largest) = extremes(simd, &self.circles.radius);
        let centers = Aabb::new([left, bottom], [right, top]);
        self.bounds = Some(centers.expanded(largest));

        // The origin moves in jumps, so that most circles keep their cell from step to step.
        let jump = 32.0 * largest;
        self.origin = ((centers.min / jump).floor() * jump).min(centers.min);
        let span = centers.max - self.origin;
        self.choose_cells(smallest, largest, margin, math::max(span.x, span.y));

        let Sorter { classes, scales, rows, columns, order, .. } = &mut *self.sorter;
        cells(simd, &self.circles.x, self.origin.x, scales, columns);
        cells(simd, &self.circles.y, self.origin.y, scales, rows);
        let last = (span * self.classes[0].cells_per_length).as_uvec2();
        order.sort_by(columns, last.x);
        order.sort_by(rows, last.y);
        order.sort_by(classes, self.classes.len() as u32 - 1);
    }

    /// Sets up the size classes, and notes each circle's class and cells per unit of length.
    fn choose_cells(&mut self, smallest: f32, largest: f32, margin: f32, span: f32) {
        let Sorter { classes, scales, order, .. } = &mut *self.sorter;
        let radii = &self.circles.radius;
        classes.clear();
        scales.clear();
        if largest <= 2.0 * smallest {
            self.classes.push(SizeClass::new(order.indices.len(), largest));
        } else {
            let class_of = classify(radii, &mut self.classes);
            classes.extend(radii.iter().map(|&r| i32::from(class_of[octave(r) as usize])));
        }

        // Rounding must not put neighbours two cells apart. This also bounds the cell numbers.
        let rounding = 4.0 * f32::EPSILON * span;
        for class in &mut self.classes {
            class.cells_per_length = 1.0 / (2.0 * class.max_radius + margin + rounding);
        }
        scales.extend(classes.iter().map(|&class| self.classes[class as usize].cells_per_length));
        scales.resize(radii.len(), self.classes[0].cells_per_length);
    }

    fn rearrange(&mut self, team: &Team) {
        let Sorter { spare, columns, order, .. } = &mut *self.sorter;
        let (count, old) = (order.indices.len(), &self.circles);
        for numbers in [&mut spare.x, &mut spare.y, &mut spare.radius] {
            numbers.resize(count, 0.0);
        }
        spare.items.resize(count, T::default());
        self.columns.resize(count, 0);

        let len = team.part_len(count, 1024);
        let numbers =
            spare.x.chunks_mut(len).zip(spare.y.chunks_mut(len)).zip(spare.radius.chunks_mut(len));
        let others = spare.items.chunks_mut(len).zip(self.columns.chunks_mut(len));
        team.each(
            order.indices.chunks(len).zip(numbers.zip(others)),
            |(order, (((x, y), radius), (items, new_columns)))| {
                // Cut to two lengths, so that one check serves for all.
                let (from, to) = (..old.items.len(), ..order.len());
                let (old_x, old_y, old_radius, columns) =
                    (&old.x[from], &old.y[from], &old.radius[from], &columns[from]);
                let (x, y, radius, items, new_columns) =
                    (&mut x[to], &mut y[to], &mut radius[to], &mut items[to], &mut new_columns[to]);
                for (to, from) in order.iter().map(|&from| from as usize).enumerate() {
                    (x[to], y[to], radius[to]) = (old_x[from], old_y[from], old_radius[from]);
                    (items[to], new_columns[to]) = (old.items[from], columns[from]);
                }
            },
        );
        std::mem::swap(&mut self.circles, spare);
        self.circles.pad();
        self.columns.extend([i32::MAX; LANES]);
    }

    fn list_rows(&mut self) {
        let Sorter { rows, order, .. } = &*self.sorter;
        let mut start = 0;
        for class in &mut self.classes {
            let (first_row, class_end) = (self.rows.len(), start + class.count);
            while start < class_end {
                let rest = &order.indices[start..class_end];
                let number = rows[rest[0] as usize];
                let length = rest.partition_point(|&old| rows[old as usize] == number);
                self.rows.push(GridRow { number, circles: start..start + length });
                start += length;
            }
            class.rows = first_row..self.rows.len();
        }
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

/// The least and greatest of padded `values`, leaving out NaN.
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

/// Turns padded coordinates along one axis into cell numbers.
#[inline(always)]
fn cells<S: Simd>(simd: S, coordinates: &[f32], origin: f32, scales: &[f32], out: &mut Vec<i32>) {
    out.resize(coordinates.len(), 0);
    let inputs = coordinates.as_chunks::<LANES>().0.iter().zip(scales.as_chunks::<LANES>().0);
    for (out, (&at, &scale)) in out.as_chunks_mut::<LANES>().0.iter_mut().zip(inputs) {
        let cell = (f32x8::simd_from(simd, at) - origin) * f32x8::simd_from(simd, scale);
        *out = cell.to_int::<i32x8<S>>().into();
    }
}

/// A permutation that stable counting sorts refine, least significant key first.
#[derive(Debug, Default)]
struct Order {
    indices: Vec<u32>,
    spare: Vec<u32>,
    digits: Vec<u16>,
    starts: Vec<u32>,
}

impl Order {
    /// Sorts by `keys[index]`, which lie in `0..=last`. A range that is wide for the number of
    /// indices is taken a digit at a time, so that the table stays in proportion.
    fn sort_by(&mut self, keys: &[i32], last: u32) {
        let digit_bits = self.indices.len().ilog2().clamp(5, 13) + 1;
        let mask = (1 << digit_bits) - 1;
        for shift in (0..u32::BITS - last.leading_zeros()).step_by(digit_bits as usize) {
            // The padding gets a digit of its own, so that it sorts last.
            let (count, padding) = (self.indices.len(), (last >> shift).min(mask) as u16 + 1);
            let digit = |&index: &u32| (keys[index as usize] as u32 >> shift & mask) as u16;
            self.digits.clear();
            self.digits.extend(self.indices.iter().map(digit));
            self.digits.resize(count.next_multiple_of(LANES), padding);
            self.indices.resize(self.digits.len(), 0);
            self.sort_by_digits(usize::from(padding) + 1);
            self.indices.truncate(count);
        }
    }

    /// It works out eight addresses and then stores to them: many processors hold back every load
    /// until they know where the earlier stores go.
    fn sort_by_digits(&mut self, digit_count: usize) {
        self.spare.resize(self.indices.len(), 0);
        self.starts.clear();
        self.starts.resize(digit_count, 0);
        let (starts, sorted) = (&mut self.starts[..], &mut self.spare[..]);
        let chunks = self.digits.as_chunks::<LANES>().0;
        for &digits in chunks {
            for digit in digits {
                starts[usize::from(digit)] += 1;
            }
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            (*start, total) = (total, total + *start);
        }
        for (&digits, &indices) in chunks.iter().zip(self.indices.as_chunks::<LANES>().0) {
            let mut places = [0; LANES];
            for (place, digit) in places.iter_mut().zip(digits) {
                *place = starts[usize::from(digit)];
                starts[usize::from(digit)] += 1;
            }
            for (place, index) in places.into_iter().zip(indices) {
                sorted[place as usize] = index;
            }
        }
        std::mem::swap(&mut self.indices, &mut self.spare);
    }
}
