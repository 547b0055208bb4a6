//! Small pieces of arithmetic.

use physics::Vec2;
use physics::glam::IVec2;

/// This and [`max`] give the same bits on every platform, which `f32::min` and `f32::max` do not.
#[inline]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// A key for a priority queue. The bits of floats that are not negative sort as the floats do, and
/// the index breaks ties, so the order of a queue does not depend on its history.
#[inline]
pub(crate) fn queue_key(priority: f32, index: usize) -> std::cmp::Reverse<u64> {
    std::cmp::Reverse(u64::from(priority.to_bits()) << 32 | index as u64)
}

/// The priority and the index of a [`queue_key`].
#[inline]
pub(crate) fn split_key(key: std::cmp::Reverse<u64>) -> (f32, usize) {
    (f32::from_bits((key.0 >> 32) as u32), key.0 as u32 as usize)
}

/// One step of a hash: a bijection of either argument, so that no single change cancels out.
#[inline]
pub(crate) fn mix(state: u64, word: u64) -> u64 {
    let mixed = (state ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 32
}

/// The square of the unit grid that holds a point. `floor` would be a call to the maths library on
/// some processors.
#[inline]
pub(crate) fn square_of(point: Vec2) -> IVec2 {
    let floor =
        |value: f32| (value as i32).saturating_sub(i32::from((value as i32 as f32) > value));
    IVec2::new(floor(point.x), floor(point.y))
}
