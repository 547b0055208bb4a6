//! Rotations, transforms and bounds, with the same bits on every platform.

mod aabb;
mod rot;
mod transform;

pub use aabb::Aabb;
pub use rot::Rot;
pub use transform::Transform;

/// The smaller value, or `b` on a tie or a NaN. `f32::min` leaves signed zeros to the platform.
#[inline(always)]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The greater value, or `b` on a tie or a NaN.
#[inline(always)]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// `value` held within `low..=high`. Unlike `f32::clamp`, it never panics.
#[inline(always)]
pub(crate) fn clamp(value: f32, low: f32, high: f32) -> f32 {
    min(max(value, low), high)
}

/// Like `array::map`, which is not always inlined.
#[inline(always)]
pub(crate) fn both<T, U>([a, b]: [T; 2], map: impl Fn(T) -> U) -> [U; 2] {
    [map(a), map(b)]
}
