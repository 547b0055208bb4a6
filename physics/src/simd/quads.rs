//! Converts between an array of structures and lanes. A *quad* is a structure of four numbers, and
//! transposing eight of them gives four *columns* of eight lanes.

use std::ops::{Add, Range, Sub};

use fearless_simd::{Simd, f32x4, f32x8, mask32x8, prelude::*};

use super::{LANES, Lanes, map_lanes};

/// Four numbers of one body, which load as one vector.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Quad(pub [f32; 4]);

/// An index for each lane.
pub(crate) type Indices = [u32; LANES];

/// Eight quads in registers, two to a vector. They can be added without transposing.
#[derive(Clone, Copy)]
pub(crate) struct QuadLanes<S: Simd>([f32x8<S>; 4]);

impl<S: Simd> QuadLanes<S> {
    #[inline(always)]
    pub fn from_fn(simd: S, quad: impl Fn(usize) -> Quad) -> Self {
        Self([
            join(simd, quad(0), quad(4)),
            join(simd, quad(1), quad(5)),
            join(simd, quad(2), quad(6)),
            join(simd, quad(3), quad(7)),
        ])
    }

    #[inline(always)]
    pub fn for_each(self, mut write: impl FnMut(usize, Quad)) {
        for lane in 0..LANES / 2 {
            let (low, high) = self.0[lane].split();
            write(lane, Quad(low.into()));
            write(lane + LANES / 2, Quad(high.into()));
        }
    }

    #[inline(always)]
    pub fn from_columns(columns: [f32x8<S>; 4]) -> Self {
        Self(transpose(columns))
    }

    /// Quads whose first two numbers come from these columns, and whose last two are zero.
    #[inline(always)]
    pub fn from_two_columns(first: f32x8<S>, second: f32x8<S>) -> Self {
        let zero = f32x8::splat(first.simd, 0.0);
        let is_xy = xy_mask(first.simd);
        let (low, high) = zip_halves(first, second);
        Self([
            is_xy.select(low, zero),
            low.slide_within_blocks::<2>(zero),
            is_xy.select(high, zero),
            high.slide_within_blocks::<2>(zero),
        ])
    }

    /// Lane `l` of column `c` is number `c` of quad `l`.
    #[inline(always)]
    pub fn columns(self) -> [f32x8<S>; 4] {
        transpose(self.0)
    }
}

impl<S: Simd> Add for QuadLanes<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self([a, b, c, d]): Self) -> Self {
        Self([self.0[0] + a, self.0[1] + b, self.0[2] + c, self.0[3] + d])
    }
}

impl<S: Simd> Sub for QuadLanes<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self([a, b, c, d]): Self) -> Self {
        Self([self.0[0] - a, self.0[1] - b, self.0[2] - c, self.0[3] - d])
    }
}

/// Transposes the eight quads `quad(lane)` into four columns.
#[inline(always)]
pub(crate) fn columns<S: Simd>(simd: S, quad: impl Fn(usize) -> Quad) -> [f32x8<S>; 4] {
    QuadLanes::from_fn(simd, quad).columns()
}

/// The columns of `quads[indices[lane]]`.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, quads: &[Quad], indices: &Indices) -> [f32x8<S>; 4] {
    columns(
        simd,
        #[inline(always)]
        |lane| quads[indices[lane] as usize],
    )
}

/// Gathers `number(indices[lane])` into each lane.
#[inline(always)]
pub(crate) fn pick<S: Simd>(simd: S, indices: &Indices, number: impl Fn(usize) -> f32) -> f32x8<S> {
    map_lanes(*indices, |index| number(index as usize)).simd_into(simd)
}

/// Transposes eight consecutive quads into four columns.
#[inline(always)]
pub(crate) fn load_quads<S: Simd>(simd: S, quads: &[Quad; LANES]) -> [f32x8<S>; 4] {
    columns(
        simd,
        #[inline(always)]
        |lane| quads[lane],
    )
}

/// Loads eight consecutive quads, two to a vector, without transposing them.
#[inline(always)]
pub(crate) fn load_quad_pairs<S: Simd>(simd: S, quads: &[Quad; LANES]) -> [f32x8<S>; 4] {
    let [a, b, c, d, e, f, g, h] = *quads;
    [join(simd, a, b), join(simd, c, d), join(simd, e, f), join(simd, g, h)]
}

/// Undoes [`load_quad_pairs`].
#[inline(always)]
pub(crate) fn store_quad_pairs<S: Simd>(pairs: [f32x8<S>; 4], quads: &mut [Quad; LANES]) {
    for (pair, quads) in pairs.into_iter().zip(quads.as_chunks_mut().0) {
        let [a, b, c, d, e, f, g, h] = pair.into();
        *quads = [Quad([a, b, c, d]), Quad([e, f, g, h])];
    }
}

/// The first two numbers of each quad of [`load_quad_pairs`], packed into two vectors.
#[inline(always)]
pub(crate) fn packed_xy<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 2] {
    let (is_xy, zero) = (xy_mask(a.simd), f32x8::splat(a.simd, 0.0));
    [
        is_xy.select(a, zero.slide_within_blocks::<2>(b)),
        is_xy.select(c, zero.slide_within_blocks::<2>(d)),
    ]
}

/// The vector of [`packed_xy`] that holds the first two numbers of `quad`, and their lanes in it.
#[inline(always)]
pub(crate) fn packed_xy_lanes(quad: usize) -> (usize, Range<usize>) {
    let start = 4 * (quad & 1) + (quad & 2);
    (quad / 4, start..start + 2)
}

/// Replaces the first two numbers of each quad with values in the layout of [`packed_xy`].
#[inline(always)]
pub(crate) fn with_packed_xy<S: Simd>(
    [a, b, c, d]: [f32x8<S>; 4],
    [low, high]: [f32x8<S>; 2],
) -> [f32x8<S>; 4] {
    let is_xy = xy_mask(a.simd);
    [
        is_xy.select(low, a),
        is_xy.select(low.slide_within_blocks::<2>(low), b),
        is_xy.select(high, c),
        is_xy.select(high.slide_within_blocks::<2>(high), d),
    ]
}

/// A mask of the first two numbers of each of a vector's two quads.
#[inline(always)]
fn xy_mask<S: Simd>(simd: S) -> mask32x8<S> {
    mask32x8::from_bitmask(simd, 0b0011_0011)
}

/// Undoes [`load_quads`].
#[inline(always)]
pub(crate) fn store_quads<S: Simd>(columns: [f32x8<S>; 4], quads: &mut [Quad; LANES]) {
    QuadLanes::from_columns(columns).for_each(|lane, quad| quads[lane] = quad);
}

#[inline(always)]
fn join<S: Simd>(simd: S, low: Quad, high: Quad) -> f32x8<S> {
    f32x4::simd_from(simd, low.0).combine(f32x4::simd_from(simd, high.0))
}

/// Transposes the low halves as one 4×4 matrix, and the high halves as another.
#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (ac_low, ac_high) = zip_halves(a, c);
    let (bd_low, bd_high) = zip_halves(b, d);
    let (first, second) = zip_halves(ac_low, bd_low);
    let (third, fourth) = zip_halves(ac_high, bd_high);
    [first, second, third, fourth]
}

/// Two numbers for each lane, side by side in memory.
#[derive(Clone, Copy, Default)]
pub(crate) struct ZippedLanes([Lanes; 2]);

impl ZippedLanes {
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, first: f32x8<S>, second: f32x8<S>) {
        let (low, high) = zip_halves(first, second);
        self.0[0].store(low);
        self.0[1].store(high);
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> [f32; 2] {
        self.0[lane / 2 % 2].0.as_chunks().0[lane / 4 * 2 + lane % 2]
    }
}

/// Interleaves `a` and `b` within each half.
#[inline(always)]
fn zip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    // AVX2 does both halves in one instruction, which has no portable name.
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(avx2) = a.simd.level() {
        let (low, high) = zip_halves_avx2(avx2, a.into(), b.into());
        return (low.simd_into(a.simd), high.simd_into(a.simd));
    }
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    (
        a_low.zip_low(b_low).combine(a_high.zip_low(b_high)),
        a_low.zip_high(b_low).combine(a_high.zip_high(b_high)),
    )
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn zip_halves_avx2(avx2: Avx2, a: [f32; 8], b: [f32; 8]) -> ([f32; 8], [f32; 8]) {
        use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let (a, b) = (f32x8::simd_from(avx2, a).into(), f32x8::simd_from(avx2, b).into());
        let low = f32x8::simd_from(avx2, _mm256_unpacklo_ps(a, b));
        let high = f32x8::simd_from(avx2, _mm256_unpackhi_ps(a, b));
        (low.into(), high.into())
    }
);
