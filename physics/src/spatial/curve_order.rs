//! Sorts points by layer, and then along a Hilbert curve, so that neighbours in the order are near in
//! space.

use glam::Vec2;

use crate::math::{self, Aabb};
use crate::simd::*;
use crate::storage::RadixSorter;

/// The most bits of a cell's column or row. With a layer's eight, a key then has 32.
const MAX_AXIS_BITS: u32 = 12;

/// The cells that the curve runs through. Points in one cell keep their order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    origin: Vec2,
    cells_per_length: f32,
    axis_bits: u32,
}

impl Lattice {
    /// Cells over `bounds`, with sides of `cell_size` unless that would make too many.
    pub fn new(bounds: Aabb, cell_size: f32) -> Self {
        let (span, last_cell) = (bounds.size().max_element(), (1 << MAX_AXIS_BITS) - 1);
        let cells_per_length = 1.0 / math::max(span / last_cell as f32, cell_size);
        let last_cell = ((span * cells_per_length) as u32).clamp(1, last_cell);
        Self { origin: bounds.min, cells_per_length, axis_bits: last_cell.ilog2() + 1 }
    }

    /// How far along the curve the cells of eight points are. A point outside takes the nearest cell.
    #[inline(always)]
    fn distances<S: Simd>(&self, points: Vec2x8<S>) -> u32x8<S> {
        let (simd, last_cell) = (points.x.simd, ((1 << self.axis_bits) - 1) as f32);
        let Vec2x8 { x, y } = points - Vec2x8::splat(simd, self.origin);
        let x = min(max(x * self.cells_per_length, 0.0), last_cell).to_int::<i32x8<S>>();
        let y = min(max(y * self.cells_per_length, 0.0), last_cell).to_int::<i32x8<S>>();
        // Each round reads the sign bits, which say which quadrant holds the cell. The curve takes the
        // lower left, upper left, upper right and lower right in turn. Its first quadrant is reflected
        // in one diagonal, and its last in the other.
        let (mut x, mut y) = (x << (32 - self.axis_bits), y << (32 - self.axis_bits));
        let mut distance = i32x8::splat(simd, 0);
        for _ in 0..self.axis_bits {
            let (is_right, is_upper) = (x >> 31, y >> 31);
            distance = (distance << 2) | ((is_right & 3) ^ (is_upper & 1));
            let reflection = (x ^ y ^ is_right) & !is_upper;
            (x, y) = ((x ^ reflection) << 1, (y ^ reflection) << 1);
        }
        distance.cast_unsigned()
    }
}

#[derive(Debug, Default)]
pub(crate) struct CurveSorter {
    /// By point: its layer, above its distance along the curve.
    keys: Vec<u32>,
    curve_bits: u32,
    sorter: RadixSorter<u32>,
}

impl CurveSorter {
    pub fn reserve(&mut self, len: usize) {
        self.keys.reserve(len.saturating_sub(self.keys.len()));
        self.sorter.reserve(len);
    }

    /// Sets `order` to the indices in `members`, sorted. Each comes with its layer, which must be less
    /// than 256.
    #[inline]
    pub fn sort(
        &mut self,
        coordinates: [&[f32]; 2],
        lattice: Lattice,
        members: impl Iterator<Item = (u32, u32)>,
        order: &mut Vec<u32>,
    ) {
        self.find_distances(coordinates, lattice);
        let (keys, curve_bits) = (&mut self.keys[..], self.curve_bits);
        order.clear();
        order.extend(members.map(|(index, layer)| {
            keys[index as usize] |= layer << curve_bits;
            index
        }));
        self.sorter.sort_by(order, |&index| keys[index as usize]);
    }

    /// How many indices each layer has in the `order` of the last sort, if any.
    pub fn layer_lens(&self, mut order: &[u32]) -> impl Iterator<Item = usize> {
        let layer = |&index: &u32| self.keys[index as usize] >> self.curve_bits;
        std::iter::from_fn(move || {
            let first = layer(order.first()?);
            order.split_off(..order.partition_point(|it| layer(it) == first)).map(<[u32]>::len)
        })
    }

    fn find_distances(&mut self, [x, y]: [&[f32]; 2], lattice: Lattice) {
        self.curve_bits = 2 * lattice.axis_bits;
        self.keys.resize(x.len(), 0);
        let parts = self.keys.chunks_mut(LANES).zip(x.chunks(LANES).zip(y.chunks(LANES)));
        dispatch!(SimdLevel::detect(), simd => for (keys, (x, y)) in parts {
            let points = Vec2x8 { x: padded(x).simd_into(simd), y: padded(y).simd_into(simd) };
            let distances: [u32; LANES] = lattice.distances(points).into();
            match keys.first_chunk_mut() {
                Some(keys) => *keys = distances,
                None => keys.copy_from_slice(&distances[..keys.len()]),
            }
        });
    }
}

/// One to eight values as eight, with the last repeated.
#[inline(always)]
pub(super) fn padded<T: Copy>(values: &[T]) -> [T; LANES] {
    let repeat_last = || std::array::from_fn(|lane| values[lane.min(values.len() - 1)]);
    values.first_chunk().copied().unwrap_or_else(repeat_last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layer_is_walked_by_steps_of_one_cell() {
        const SIDE: u32 = 64;
        let cell = |index: u32| Vec2::new((index % SIDE) as f32, (index / SIDE % SIDE) as f32);
        let indices = 0..3 * SIDE * SIDE;
        let (x, y): (Vec<_>, Vec<_>) = indices.clone().map(|it| cell(it).into()).unzip();
        let lattice = Lattice::new(Aabb::new(Vec2::ZERO, Vec2::splat(SIDE as f32 - 1.0)), 1.0);
        let (mut sorter, mut order) = (CurveSorter::default(), Vec::new());
        let members = indices.map(|index| (index, 200 - index / (SIDE * SIDE)));
        sorter.sort([&x, &y], lattice, members, &mut order);

        assert!(sorter.layer_lens(&order).eq([(SIDE * SIDE) as usize; 3]));
        assert!(order.is_sorted_by_key(|index| 3 - index / (SIDE * SIDE)));
        for layer in order.chunks((SIDE * SIDE) as usize) {
            assert!(layer.windows(2).all(|it| cell(it[0]).distance_squared(cell(it[1])) == 1.0));
        }
    }
}
