//! Sorts the grid's circles by size class, row and column, in linear time.

use glam::Vec2;

use super::classes::{SizeClass, classify, octave};
use super::{Circles, Grid, GridRow};
use crate::math::{self, Aabb};
use crate::simd::*;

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

impl<T: Copy + Default> Grid<T> {
    /// Drops the removed circles, adds `newcomers` (centre, radius, item) and sorts them all, with
    /// cells wide enough to find the pairs that are within `margin` of touching.
    pub fn sort(
        &mut self,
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
        order.extend(0..self.circles.items.len() as u32);
        if self.removed > 0 {
            order.retain(|&index| !self.circles.x[index as usize].is_nan());
        }
        if !order.is_empty() {
            dispatch!(level, simd => self.order_by_cell(simd, margin));
        }
        self.rearrange();
        self.list_rows();
        (self.drift, self.removed) = (0.0, 0);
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

    fn rearrange(&mut self) {
        let Sorter { spare, columns, order, .. } = &mut *self.sorter;
        permute(&self.circles.x, &order.indices, &mut spare.x);
        permute(&self.circles.y, &order.indices, &mut spare.y);
        permute(&self.circles.radius, &order.indices, &mut spare.radius);
        permute(&self.circles.items, &order.indices, &mut spare.items);
        permute(columns, &order.indices, &mut self.columns);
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
                let length = rest.iter().take_while(|&&old| rows[old as usize] == number).count();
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

fn permute<T: Copy>(values: &[T], order: &[u32], out: &mut Vec<T>) {
    out.clear();
    out.extend(order.iter().map(|&old| values[old as usize]));
}

/// A permutation that stable counting sorts refine, least significant key first.
#[derive(Debug, Default)]
struct Order {
    indices: Vec<u32>,
    spare: Vec<u32>,
    starts: Vec<u32>,
}

impl Order {
    /// Sorts by `keys[index]`, which lie in `0..=last`. A range that is wide for the number of
    /// indices is taken a digit at a time, so that the table stays in proportion.
    fn sort_by(&mut self, keys: &[i32], last: u32) {
        let digit_bits = self.indices.len().ilog2().clamp(5, 13) + 1;
        let mask = (1 << digit_bits) - 1;
        self.spare.resize(self.indices.len(), 0);
        for shift in (0..u32::BITS - last.leading_zeros()).step_by(digit_bits as usize) {
            let digit = |index: u32| (keys[index as usize] as u32 >> shift & mask) as usize;
            self.starts.clear();
            self.starts.resize((last >> shift).min(mask) as usize + 1, 0);
            let (starts, sorted) = (&mut self.starts[..], &mut self.spare[..]);
            for &index in &self.indices {
                starts[digit(index)] += 1;
            }
            let mut total = 0;
            for start in starts.iter_mut() {
                (*start, total) = (total, total + *start);
            }
            for &index in &self.indices {
                let start = &mut starts[digit(index)];
                sorted[*start as usize] = index;
                *start += 1;
            }
            std::mem::swap(&mut self.indices, &mut self.spare);
        }
    }
}
