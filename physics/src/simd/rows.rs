//! Moves eight rows of four numbers between memory and lanes, by transposing them.

use fearless_simd::{Simd, f32x4, f32x8, prelude::*};

use super::LANES;

/// Four numbers of one body, which load as one vector.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Row(pub [f32; 4]);

/// The row of each lane.
pub(crate) type Indices = [u32; LANES];

/// Lane `l` of column `c` becomes number `c` of `rows[indices[l]]`.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, rows: &[Row], indices: &Indices) -> [f32x8<S>; 4] {
    transpose([
        join(simd, rows[indices[0] as usize], rows[indices[4] as usize]),
        join(simd, rows[indices[1] as usize], rows[indices[5] as usize]),
        join(simd, rows[indices[2] as usize], rows[indices[6] as usize]),
        join(simd, rows[indices[3] as usize], rows[indices[7] as usize]),
    ])
}

/// Undoes [`gather`]. Lanes that share a row must hold the same numbers.
#[inline(always)]
pub(crate) fn scatter<S: Simd>(columns: [f32x8<S>; 4], rows: &mut [Row], indices: &Indices) {
    let joined = transpose(columns);
    for lane in 0..LANES / 2 {
        let (low, high) = joined[lane].split();
        rows[indices[lane] as usize] = Row(low.into());
        rows[indices[lane + LANES / 2] as usize] = Row(high.into());
    }
}

const IN_ORDER: Indices = [0, 1, 2, 3, 4, 5, 6, 7];

/// [`gather`] for eight rows side by side.
#[inline(always)]
pub(crate) fn load_rows<S: Simd>(simd: S, rows: &[Row; LANES]) -> [f32x8<S>; 4] {
    gather(simd, rows, &IN_ORDER)
}

/// [`scatter`] for eight rows side by side.
#[inline(always)]
pub(crate) fn store_rows<S: Simd>(columns: [f32x8<S>; 4], rows: &mut [Row; LANES]) {
    scatter(columns, rows, &IN_ORDER);
}

#[inline(always)]
fn join<S: Simd>(simd: S, low: Row, high: Row) -> f32x8<S> {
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
