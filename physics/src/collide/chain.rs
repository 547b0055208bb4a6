//! A chain segment against the solid shapes, free of ghost collisions.
//!
//! A plain segment has normals all round its ends, so a sliding shape catches on the vertex that
//! two segments share. A chain segment gives only the normals that the chain as a whole has there.
//! The idea is Erin Catto's, from Box2D.

use glam::Vec2;

use super::clip::FacingEdges;
use super::convex_convex::convexes;
use super::local_circle::LocalCircle;
use super::{Manifold, Tolerance};
use crate::geometry::{Capsule, ChainSegment, Circle, Convex, Geometry, Polygon, SurfaceOffset};
use crate::math::Transform;

/// Collides a chain segment and a circle. A circle whose centre is behind the segment passes
/// through.
#[inline]
#[doc(alias = "b2CollideChainSegmentAndCircle")]
pub fn chain_segment_and_circle(
    a: &ChainSegment,
    transform_a: Transform,
    b: &Circle,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let circle = LocalCircle::new(transform_a, b, transform_b);
    let (points, normal) = (a.segment().points(), a.segment().normal());
    let [before, after] = a.neighbor_normals();
    // How far the centre is past one end, along the direction of the segment that has `normal`.
    let past = |end: usize, normal: Vec2| normal.perp().dot(circle.center - points[end]);
    let over_previous = past(0, normal) < 0.0 && past(0, before) <= 0.0;
    let over_next = past(1, normal) > 0.0 && past(1, after) >= 0.0;
    if a.is_behind(circle.center) || over_previous || over_next {
        return Manifold::EMPTY;
    }
    let offset = SurfaceOffset::from_edge(points, normal, circle.center);
    circle.contact(offset, 0.0, tolerance)
}

/// Collides a chain segment and a capsule. A capsule whose middle is behind the segment passes
/// through.
#[doc(alias = "b2CollideChainSegmentAndCapsule")]
pub fn chain_segment_and_capsule(
    a: &ChainSegment,
    transform_a: Transform,
    b: &Capsule,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let pose = transform_a.local_transform(transform_b);
    chain_segment_and_convex(a, b.convex(), b.centroid(), pose, tolerance).to_world(transform_a)
}

/// Collides a chain segment and a polygon. A polygon whose centroid is behind the segment passes
/// through.
#[doc(alias = "b2CollideChainSegmentAndPolygon")]
pub fn chain_segment_and_polygon(
    a: &ChainSegment,
    transform_a: Transform,
    b: &Polygon,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let pose = transform_a.local_transform(transform_b);
    chain_segment_and_convex(a, b.convex(), b.centroid(), pose, tolerance).to_world(transform_a)
}

/// Works in the chain segment's frame, in which `shape` has `pose`.
fn chain_segment_and_convex(
    chain_segment: &ChainSegment,
    shape: Convex,
    centroid: Vec2,
    pose: Transform,
    tolerance: Tolerance,
) -> Manifold {
    if chain_segment.is_behind(pose.world_point(centroid)) {
        return Manifold::EMPTY;
    }
    let segment = chain_segment.segment();
    let normal = segment.normal();
    let two_sided = convexes(segment.convex(), Transform::IDENTITY, shape, pose, tolerance);
    if two_sided.is_empty() || two_sided.normal == normal {
        return two_sided;
    }

    // The contact normal leans toward one end. `turn` is positive for a rotation from the segment's
    // normal toward that end.
    let end = usize::from(normal.perp_dot(two_sided.normal) > 0.0);
    let turn = |from: Vec2, to: Vec2| if end == 1 { from.perp_dot(to) } else { to.perp_dot(from) };
    let neighbor = chain_segment.neighbor_normals()[end];
    let is_convex = turn(normal, neighbor) > 0.0 || neighbor == -normal;
    if is_convex && two_sided.normal != -normal {
        if turn(two_sided.normal, neighbor) >= 0.0 {
            return two_sided;
        }
        // The normal is outside this convex vertex's range of normals. Leave the contact to the
        // neighbouring segment if the shape penetrates its face less than this one's.
        let corner = pose.local_point(segment.points()[end]);
        let depth = |normal: Vec2| {
            let inward = pose.rotation.inverse() * -normal;
            shape.support_distance(inward) - inward.dot(corner)
        };
        if depth(normal) > depth(neighbor) + tolerance.tie_margin() {
            return Manifold::EMPTY;
        }
    }
    FacingEdges::new(segment.convex(), 0, shape, pose).face_contact(tolerance)
}

/// Whether `shape` is a chain segment with the centroid of `other` behind it, so that `other`
/// passes through. `pose` places `other` in the frame of `shape`.
pub(super) fn starts_behind_chain_segment(
    shape: &Geometry,
    other: &Geometry,
    pose: Transform,
) -> bool {
    let Geometry::ChainSegment(chain_segment) = shape else { return false };
    chain_segment.is_behind(pose.world_point(other.centroid()))
}
