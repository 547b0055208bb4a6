//! A half-plane against the bounded shapes.

use super::contact_points::feature_id;
use super::local_circle::LocalCircle;
use super::{Manifold, ManifoldPoint, Tolerance};
use crate::geometry::{Capsule, Circle, Convex, HalfPlane, Polygon, Segment, SurfaceOffset};
use crate::math::Transform;

/// Collides a half-plane and a circle.
#[inline]
pub fn half_plane_and_circle(
    a: &HalfPlane,
    transform_a: Transform,
    b: &Circle,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let circle = LocalCircle::new(transform_a, b, transform_b);
    let offset = SurfaceOffset { normal: a.normal(), distance: a.signed_distance(circle.center) };
    circle.contact(offset, 0.0, tolerance)
}

/// Collides a half-plane and a capsule.
pub fn half_plane_and_capsule(
    a: &HalfPlane,
    transform_a: Transform,
    b: &Capsule,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    half_plane_and_convex(a, transform_a, b.convex(), transform_b, tolerance)
}

/// Collides a half-plane and a polygon.
pub fn half_plane_and_polygon(
    a: &HalfPlane,
    transform_a: Transform,
    b: &Polygon,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    half_plane_and_convex(a, transform_a, b.convex(), transform_b, tolerance)
}

/// Collides a half-plane and a segment.
pub fn half_plane_and_segment(
    a: &HalfPlane,
    transform_a: Transform,
    b: &Segment,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    half_plane_and_convex(a, transform_a, b.convex(), transform_b, tolerance)
}

/// The contacts are the ends of the edge that faces the plane. One of them is the deepest vertex.
fn half_plane_and_convex(
    a: &HalfPlane,
    transform_a: Transform,
    b: Convex,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let normal = transform_a.rotation * a.normal();
    let origin_height = a.signed_distance(transform_a.local_point(transform_b.position));
    let point = |index: usize| {
        let arm = transform_b.rotation * b.vertices[index];
        let (vertex, height) = (transform_b.position + arm, origin_height + normal.dot(arm));
        ManifoldPoint::new(vertex, normal, height, [0.0, b.radius], feature_id(0, index))
    };
    let edge = b.edge_facing(transform_b.rotation.inverse() * -normal);
    Manifold::from_points(
        normal,
        [point(edge), point(b.next(edge))],
        tolerance.speculative_distance(),
    )
}
