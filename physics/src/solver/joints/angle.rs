//! SIMD angle functions, built from basic arithmetic so that every platform gives the same bits.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::simd::*;

/// `atan(t) / t` for `t` from 0 to 1, as a polynomial in `t²` with the highest power first. These
/// are the coefficients of Abramowitz and Stegun's formula 4.4.49.
const ARCTANGENT: [f32; 9] = [
    0.002_866_225_7,
    -0.016_165_737,
    0.042_909_615,
    -0.075_289_64,
    0.106_562_64,
    -0.142_089,
    0.199_935_51,
    -0.333_331_47,
    1.0,
];

/// The `atan2` of each vector, from −π to π. A zero vector gives zero.
#[inline(always)]
pub(super) fn angle_of<S: Simd>(vector: Vec2x8<S>) -> f32x8<S> {
    let (x, y) = (vector.x.abs(), vector.y.abs());
    let tangent = min(x, y) * reciprocal_or_zero(max(x, y));
    let mut ratio = f32x8::splat(x.simd, 0.0);
    for coefficient in ARCTANGENT {
        ratio = ratio * (tangent * tangent) + coefficient;
    }
    let in_octant = ratio * tangent;
    let in_quadrant = y.simd_gt(x).select(FRAC_PI_2 - in_octant, in_octant);
    let in_half = vector.x.simd_lt(0.0).select(PI - in_quadrant, in_quadrant);
    vector.y.simd_lt(0.0).select(-in_half, in_half)
}

/// Wraps an angle from the range ±2π into ±π.
#[inline(always)]
pub(super) fn unwind_angle<S: Simd>(angle: f32x8<S>) -> f32x8<S> {
    angle.simd_gt(PI).select(angle - TAU, angle.simd_lt(-PI).select(angle + TAU, angle))
}

/// Adds whole turns to `angle`, to bring it nearest to `reference`.
#[inline(always)]
pub(super) fn nearest_angle<S: Simd>(angle: f32x8<S>, reference: f32x8<S>) -> f32x8<S> {
    // An `f32` of this size has no fraction, so adding it rounds to a whole number.
    const ROUNDING: f32 = 12_582_912.0;
    angle + (((reference - angle) * (1.0 / TAU) + ROUNDING) - ROUNDING) * TAU
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_are_right_all_round_the_circle() {
        let simd = fearless_simd::Fallback::new();
        for step in -3141..=3141 {
            let angle = step as f32 / 1000.0;
            let (sin, cos) = libm::sincosf(angle);
            let vector = Vec2x8 { x: f32x8::splat(simd, cos), y: f32x8::splat(simd, sin) };
            assert!((angle_of(vector)[0] - angle).abs() < 5e-7, "{angle}");
        }
    }
}
