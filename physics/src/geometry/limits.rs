//! The range of sizes that shapes may have. It is set by `f32`, not by any unit of length.

use glam::Vec2;

use crate::error::{Error, Result, check};

/// The least size. Inertia goes with the fourth power of size, and must not underflow.
pub(crate) const MIN_LENGTH: f32 = 1e-6;

/// The greatest size or local coordinate. Inertia must not overflow.
pub(super) const MAX_LENGTH: f32 = 1e8;

/// Accepts a radius or half-extent.
pub(crate) fn length(name: &'static str, value: f32) -> Result<f32> {
    check::range(name, value, MIN_LENGTH, MAX_LENGTH)
}

/// `value` clamped to the range of a valid radius or half-extent.
pub(crate) fn clamp_length(value: f32) -> f32 {
    crate::math::clamp(value, MIN_LENGTH, MAX_LENGTH)
}

/// Accepts a point in a shape's local frame.
pub(crate) fn point(name: &'static str, value: impl Into<Vec2>) -> Result<Vec2> {
    check::vector_within(name, value, MAX_LENGTH)
}

/// Accepts two distinct points, and gives the unit normal to the right of the way from `a` to `b`.
pub(super) fn edge_normal(name: &'static str, a: Vec2, b: Vec2) -> Result<Vec2> {
    let length = check::range(name, a.distance(b), MIN_LENGTH, 4.0 * MAX_LENGTH)?;
    Ok((a - b).perp() / length)
}

/// Accepts a unit vector, with room for the drift of many products of rotations.
pub(crate) fn direction(name: &'static str, value: Vec2) -> Result<Vec2> {
    let is_unit = (0.8..=1.2).contains(&value.length_squared());
    if is_unit { Ok(value) } else { Err(Error::invalid(name, value, "of length 1")) }
}
