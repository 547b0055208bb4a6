//! Eight numbers or vectors, in memory and in registers.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*, u32x8};
use glam::Vec2;

/// The width of every kernel. It is the same for every instruction set, because it decides the
/// solve order.
pub(crate) const LANES: usize = 8;

pub(crate) const LANE_INDICES: [usize; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// The eight values from `start` on.
#[inline(always)]
pub(crate) fn window<T: Copy>(values: &[T], start: usize) -> [T; LANES] {
    *values[start..start + LANES].first_chunk().expect("the slice has eight values")
}

/// Like `array::map`, which is not always inlined.
#[inline(always)]
pub(crate) fn map_lanes<T, U>(
    [a, b, c, d, e, f, g, h]: [T; LANES],
    map: impl Fn(T) -> U,
) -> [U; LANES] {
    [map(a), map(b), map(c), map(d), map(e), map(f), map(g), map(h)]
}

/// The indices of the bits that are set in `mask`, from the lowest.
#[inline(always)]
pub(crate) fn set_lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = mask.trailing_zeros() as usize;
        mask &= mask.checked_sub(1)?;
        Some(lane)
    })
}

/// The indices of the bits that are set in `byte`, from the lowest, followed by zeros.
#[inline(always)]
pub(crate) fn set_bits<S: Simd>(simd: S, byte: u8) -> u32x8<S> {
    static TABLE: [[u32; LANES]; 256] = {
        let (mut table, mut entry) = ([[0; LANES]; 256], 0);
        while entry < 256 * LANES {
            let (byte, bit) = (entry / LANES, entry % LANES);
            if byte >> bit & 1 == 1 {
                table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u32;
            }
            entry += 1;
        }
        table
    };
    TABLE[usize::from(byte)].simd_into(simd)
}

/// The smaller of each lane, or `b` on a tie or a NaN.
#[inline(always)]
pub(crate) fn min<S: Simd>(a: f32x8<S>, b: impl SimdInto<f32x8<S>, S>) -> f32x8<S> {
    let b = b.simd_into(a.simd);
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(avx2) = a.simd.level() {
        return min_max_avx2(avx2, a.into(), b.into()).0.simd_into(a.simd);
    }
    a.simd_lt(b).select(a, b)
}

/// The greater of each lane, or `b` on a tie or a NaN.
#[inline(always)]
pub(crate) fn max<S: Simd>(a: f32x8<S>, b: impl SimdInto<f32x8<S>, S>) -> f32x8<S> {
    let b = b.simd_into(a.simd);
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(avx2) = a.simd.level() {
        return min_max_avx2(avx2, a.into(), b.into()).1.simd_into(a.simd);
    }
    a.simd_gt(b).select(a, b)
}

// x86 defines its minimum and maximum as exactly the comparison and selection above. Other processors
// treat NaN and signed zeros differently, so they cannot use their own instructions.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn min_max_avx2(avx2: Avx2, a: [f32; 8], b: [f32; 8]) -> ([f32; 8], [f32; 8]) {
        use std::arch::x86_64::{_mm256_max_ps, _mm256_min_ps};
        let (a, b) = (f32x8::simd_from(avx2, a).into(), f32x8::simd_from(avx2, b).into());
        let least = f32x8::simd_from(avx2, _mm256_min_ps(a, b));
        (least.into(), f32x8::simd_from(avx2, _mm256_max_ps(a, b)).into())
    }
);

/// `1 / x` in the lanes where `x` is positive, and zero in the others.
#[inline(always)]
pub(crate) fn reciprocal_or_zero<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    x.simd_gt(0.0).select(1.0 / x, f32x8::splat(x.simd, 0.0))
}

/// Eight numbers in memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        self.0.simd_into(simd)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x8<S>) {
        self.0 = value.into();
    }
}

/// Eight vectors in memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vec2Lanes {
    pub x: Lanes,
    pub y: Lanes,
}

impl Vec2Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vec2x8<S> {
        Vec2x8 { x: self.x.load(simd), y: self.y.load(simd) }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: Vec2x8<S>) {
        self.x.store(value.x);
        self.y.store(value.y);
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x.0[lane], self.y.0[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Vec2) {
        self.x.0[lane] = value.x;
        self.y.0[lane] = value.y;
    }
}

/// Eight vectors in registers.
#[derive(Clone, Copy)]
pub(crate) struct Vec2x8<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
}

impl<S: Simd> Vec2x8<S> {
    #[inline(always)]
    pub fn splat(simd: S, Vec2 { x, y }: Vec2) -> Self {
        Self { x: f32x8::splat(simd, x), y: f32x8::splat(simd, y) }
    }

    /// `a` in the lanes where `mask` is set, and `b` in the others.
    #[inline(always)]
    pub fn select(mask: mask32x8<S>, a: Self, b: Self) -> Self {
        Self { x: mask.select(a.x, b.x), y: mask.select(a.y, b.y) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> f32x8<S> {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn is_nonzero(self) -> mask32x8<S> {
        self.x.simd_ne(0.0) | self.y.simd_ne(0.0)
    }

    /// Rotated 90° clockwise.
    #[inline(always)]
    pub fn right(self) -> Self {
        Self { x: self.y, y: -self.x }
    }

    /// Rotated by the rotation whose cosine and sine are `by`.
    #[inline(always)]
    pub fn rotated(self, by: Self) -> Self {
        Self { x: by.x * self.x - by.y * self.y, y: by.y * self.x + by.x * self.y }
    }
}

macro_rules! componentwise {
    ($($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait for Vec2x8<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { x: self.x.$method(other.x), y: self.y.$method(other.y) }
            }
        }
    )*};
}
componentwise!(Add add, Sub sub, Mul mul);

impl<S: Simd> Mul<f32x8<S>> for Vec2x8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32x8<S>) -> Self {
        Self { x: self.x * scale, y: self.y * scale }
    }
}
