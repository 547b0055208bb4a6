//! Circle against circle, and the steps that every routine with a circle shares.

use glam::Vec2;

use super::{Manifold, ManifoldPoint, Tolerance};
use crate::geometry::{Circle, Offset};
use crate::math::Transform;

/// Collides two circles. If their centres coincide, the normal is +x.
#[inline]
#[doc(alias = "b2CollideCircles")]
pub fn circles(
    a: &Circle,
    transform_a: Transform,
    b: &Circle,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    // Working from A's origin keeps the precision of shapes that are far from the world's.
    let center = transform_b.position - transform_a.position + transform_b.rotation * b.center();
    let between = center - transform_a.rotation * a.center();
    let reach = a.radius() + b.radius() + tolerance.speculative_distance();
    if between.length_squared() > reach * reach {
        return Manifold::EMPTY;
    }
    let offset = Offset::along(between, Vec2::X);
    circle_contact(transform_a.position + center, offset, [a.radius(), b.radius()], tolerance)
}

/// A circle's centre in A's local frame.
#[inline]
pub(super) fn local_center(transform_a: Transform, b: &Circle, transform_b: Transform) -> Vec2 {
    let from_a = transform_b.position - transform_a.position + transform_b.rotation * b.center();
    transform_a.rotation.inverse() * from_a
}

/// The contact of circle B, whose centre lies at `offset` from A's core. Its id is always zero, so
/// a circle keeps its warm start while it rolls round a corner.
#[inline]
pub(super) fn circle_contact(
    center: Vec2,
    offset: Offset,
    radii: [f32; 2],
    tolerance: Tolerance,
) -> Manifold {
    let point = ManifoldPoint::new(center, offset.normal, offset.distance, radii, 0);
    Manifold::from_point(offset.normal, point, tolerance.speculative_distance())
}
