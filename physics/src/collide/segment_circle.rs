//! A segment, plain or with a radius (a capsule), against a circle.

use super::local_circle::LocalCircle;
use super::{Manifold, Tolerance};
use crate::geometry::{Capsule, Circle, Convex, Segment, SurfaceOffset};
use crate::math::Transform;

/// Collides a segment and a circle. A centre on the segment is pushed to the segment's right.
#[inline]
#[doc(alias = "b2CollideSegmentAndCircle")]
pub fn segment_and_circle(
    a: &Segment,
    transform_a: Transform,
    b: &Circle,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    axis_and_circle(a.convex(), transform_a, b, transform_b, tolerance)
}

/// Collides a capsule and a circle. A centre on the axis is pushed to the axis's right.
#[inline]
#[doc(alias = "b2CollideCapsuleAndCircle")]
pub fn capsule_and_circle(
    a: &Capsule,
    transform_a: Transform,
    b: &Circle,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    axis_and_circle(a.convex(), transform_a, b, transform_b, tolerance)
}

#[inline]
fn axis_and_circle(
    a: Convex,
    transform_a: Transform,
    b: &Circle,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let circle = LocalCircle::new(transform_a, b, transform_b);
    let offset = SurfaceOffset::from_edge(a.edge(0), a.normals[0], circle.center);
    circle.contact(offset, a.radius, tolerance)
}
