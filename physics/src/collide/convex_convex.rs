//! Polygons, capsules and segments against each other, by the separating axis test. A capsule is
//! a rounded polygon of two vertices, and a segment is one with no radius.

use super::clip::{SeparatingAxis, collide_by_axes};
use super::{Manifold, Tolerance};
use crate::geometry::{Capsule, Convex, Polygon, Segment, greatest};
use crate::math::Transform;

/// Collides two polygons.
#[doc(alias = "b2CollidePolygons")]
pub fn polygons(
    a: &Polygon,
    transform_a: Transform,
    b: &Polygon,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    convexes(a.convex(), transform_a, b.convex(), transform_b, tolerance)
}

/// Collides a polygon and a capsule.
#[doc(alias = "b2CollidePolygonAndCapsule")]
pub fn polygon_and_capsule(
    a: &Polygon,
    transform_a: Transform,
    b: &Capsule,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    convexes(a.convex(), transform_a, b.convex(), transform_b, tolerance)
}

/// Collides two capsules. Those that lie side by side get two points.
#[doc(alias = "b2CollideCapsules")]
pub fn capsules(
    a: &Capsule,
    transform_a: Transform,
    b: &Capsule,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    convexes(a.convex(), transform_a, b.convex(), transform_b, tolerance)
}

/// Collides a segment and a capsule.
#[doc(alias = "b2CollideSegmentAndCapsule")]
pub fn segment_and_capsule(
    a: &Segment,
    transform_a: Transform,
    b: &Capsule,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    convexes(a.convex(), transform_a, b.convex(), transform_b, tolerance)
}

/// Collides a segment and a polygon.
#[doc(alias = "b2CollideSegmentAndPolygon")]
pub fn segment_and_polygon(
    a: &Segment,
    transform_a: Transform,
    b: &Polygon,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    convexes(a.convex(), transform_a, b.convex(), transform_b, tolerance)
}

pub(super) fn convexes(
    a: Convex,
    transform_a: Transform,
    b: Convex,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let axis_a = best_axis(a, b, transform_b.local_transform(transform_a));
    if axis_a.separation > a.radius + b.radius + tolerance.speculative_distance() {
        return Manifold::EMPTY;
    }
    let axis_b = best_axis(b, a, transform_a.local_transform(transform_b));
    collide_by_axes((a, transform_a), (b, transform_b), tolerance, [axis_a, axis_b])
}

/// The edge of `shape` with the greatest separation from `other`. `pose` places `shape` in the
/// frame of `other`.
#[inline]
pub(super) fn best_axis(shape: Convex, other: Convex, pose: Transform) -> SeparatingAxis {
    let separations = shape.normals.iter().zip(shape.vertices).map(|(&normal, &vertex)| {
        let inward = pose.rotation * -normal;
        inward.dot(pose.position) - normal.dot(vertex) - other.support_distance(inward)
    });
    let (edge, separation) = greatest(separations);
    SeparatingAxis { edge, separation }
}
