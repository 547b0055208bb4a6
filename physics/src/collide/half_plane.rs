//! A half-plane against the bounded shapes.

use super::contact_points::feature_id;
use super::local_circle::LocalCircle;
use super::{Manifold, ManifoldPoint, Tolerance};
use crate::geometry::{Capsule, Circle, Convex, HalfPlane, Offset, Polygon, Segment};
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
    let offset = Offset { normal: a.normal(), distance: a.signed_distance(circle.center) };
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
    let b_in_a = transform_a.local_transform(transform_b);
    let edge = b.edge_facing(b_in_a.rotation.inverse() * -a.normal());
    let points = [edge, b.next(edge)].map(|index| {
        let vertex = b_in_a.world_point(b.vertices[index]);
        let height = a.signed_distance(vertex);
        ManifoldPoint::new(vertex, a.normal(), height, [0.0, b.radius], feature_id(0, index))
    });
    Manifold::from_points(a.normal(), points, tolerance.speculative_distance()).placed(transform_a)
}
