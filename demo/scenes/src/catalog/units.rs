//! The standard unit of the crowd scenes.

use fastrand::Rng;
use physics::Vec2;

use crate::body::{Body, BodyKind, Shape};

/// A unit's radius, in metres.
pub const RADIUS: f32 = 0.5;
/// The distance between neighbours at the start, in metres.
pub const PITCH: f32 = 1.1;
/// The greatest random offset of a starting position on each axis, in metres. Without it, rows meet
/// exactly head-on and never buckle.
pub const JITTER: f32 = 0.04;
/// A unit's walking speed, in m/s.
pub const SPEED: f32 = 3.0;

/// A random offset of at most `amplitude` on each axis.
pub fn jitter(amplitude: f32, rng: &mut Rng) -> Vec2 {
    amplitude * (2.0 * Vec2::new(rng.f32(), rng.f32()) - 1.0)
}

/// A dynamic body with fixed rotation.
pub fn unit(position: Vec2, shape: Shape) -> Body {
    Body { fixed_rotation: true, ..Body::new(BodyKind::Dynamic, position, [shape]) }
}

/// A frictionless circle of the standard radius, with fixed rotation.
pub fn plain_unit(position: Vec2) -> Body {
    unit(position, Shape { friction: 0.0, ..Shape::circle(RADIUS) })
}
