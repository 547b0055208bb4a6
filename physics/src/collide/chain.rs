//! A link of a chain against the solid shapes, free of ghost collisions.
//!
//! A bare segment pushes outward all round its ends, so a sliding shape catches on the joint
//! between two. A link gives only the normals that the chain as a whole has there. The idea is
//! Erin Catto's, from Box2D.

use glam::Vec2;

use super::clip::FacingEdges;
use super::convex_convex::convexes;
use super::local_circle::LocalCircle;
use super::{Manifold, Tolerance};
use crate::geometry::{Capsule, ChainSegment, Circle, Convex, Geometry, Offset, Polygon};
use crate::math::Transform;

/// Collides a link and a circle. A circle whose centre is behind the link passes through.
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
    // How far the centre is past a joint, in the direction of the link that has this normal.
    let past = |joint: usize, normal: Vec2| normal.perp().dot(circle.center - points[joint]);
    let over_previous = past(0, normal) < 0.0 && past(0, before) <= 0.0;
    let over_next = past(1, normal) > 0.0 && past(1, after) >= 0.0;
    if a.is_behind(circle.center) || over_previous || over_next {
        return Manifold::EMPTY;
    }
    let offset = Offset::from_edge(points, normal, circle.center);
    circle.contact(offset, 0.0, tolerance)
}

/// Collides a link and a capsule. A capsule whose middle is behind the link passes through.
#[doc(alias = "b2CollideChainSegmentAndCapsule")]
pub fn chain_segment_and_capsule(
    a: &ChainSegment,
    transform_a: Transform,
    b: &Capsule,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let pose = transform_a.local_transform(transform_b);
    link_and_convex(a, b.convex(), b.centroid(), pose, tolerance).placed(transform_a)
}

/// Collides a link and a polygon. A polygon whose centroid is behind the link passes through.
#[doc(alias = "b2CollideChainSegmentAndPolygon")]
pub fn chain_segment_and_polygon(
    a: &ChainSegment,
    transform_a: Transform,
    b: &Polygon,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let pose = transform_a.local_transform(transform_b);
    link_and_convex(a, b.convex(), b.centroid(), pose, tolerance).placed(transform_a)
}

/// Works in the link's frame, in which `shape` has `pose`.
fn link_and_convex(
    link: &ChainSegment,
    shape: Convex,
    centroid: Vec2,
    pose: Transform,
    tolerance: Tolerance,
) -> Manifold {
    if link.is_behind(pose.world_point(centroid)) {
        return Manifold::EMPTY;
    }
    let segment = link.segment();
    let normal = segment.normal();
    let bare = convexes(segment.convex(), Transform::IDENTITY, shape, pose, tolerance);
    if bare.is_empty() || bare.normal == normal {
        return bare;
    }

    // The normal leans toward one joint. `turn` is positive from the link's normal toward it.
    let joint = usize::from(normal.perp_dot(bare.normal) > 0.0);
    let turn =
        |from: Vec2, to: Vec2| if joint == 1 { from.perp_dot(to) } else { to.perp_dot(from) };
    let neighbor = link.neighbor_normals()[joint];
    let is_convex = turn(normal, neighbor) > 0.0 || neighbor == -normal;
    if is_convex && bare.normal != -normal {
        if turn(bare.normal, neighbor) >= 0.0 {
            return bare;
        }
        // The normal is none of this corner's. Of the two faces, the shape belongs to the one that
        // it is less deep behind.
        let corner = pose.local_point(segment.points()[joint]);
        let depth = |normal: Vec2| {
            let inward = pose.rotation.inverse() * -normal;
            shape.reach(inward) - inward.dot(corner)
        };
        if depth(normal) > depth(neighbor) + tolerance.tie() {
            return Manifold::EMPTY;
        }
    }
    FacingEdges::new(segment.convex(), 0, shape, pose).face_contact(tolerance)
}

/// Whether `shape` is a link that lets `other`, which has `pose` in its frame, pass from behind.
pub(super) fn starts_behind_link(shape: &Geometry, other: &Geometry, pose: Transform) -> bool {
    let Geometry::ChainSegment(link) = shape else { return false };
    link.is_behind(pose.world_point(other.centroid()))
}
