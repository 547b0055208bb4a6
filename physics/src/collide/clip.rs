//! Turns the best separating edge of two convex shapes into contact points.
//!
//! That edge is the *reference*. The other shape's edge that faces it is the *incident* edge, and
//! the contacts are the ends of the part of it that lies over the reference. The scheme is Erin
//! Catto's, from Box2D.

use glam::Vec2;

use super::contact_points::feature_id;
use super::segment_distance::{clamped_ratio, segment_distance};
use super::{Manifold, ManifoldPoint, Tolerance};
use crate::geometry::{Convex, SurfaceOffset};
use crate::math::{Transform, both, max, min};

/// A candidate separating axis: an edge of one shape's [core](Convex), and the distance of the
/// other core from that edge's line, which is negative if they overlap along its normal.
#[derive(Clone, Copy)]
pub(super) struct SeparatingAxis {
    pub edge: usize,
    pub separation: f32,
}

/// Collides two shapes, given the best separating edge of each. On a tie, A's edge is the
/// reference.
#[inline]
pub(super) fn collide_by_axes(
    (a, transform_a): (Convex, Transform),
    (b, transform_b): (Convex, Transform),
    tolerance: Tolerance,
    [axis_a, axis_b]: [SeparatingAxis; 2],
) -> Manifold {
    let separation = max(axis_a.separation, axis_b.separation);
    if separation > a.radius + b.radius + tolerance.speculative_distance() {
        return Manifold::EMPTY;
    }
    if axis_a.separation + tolerance.tie_margin() >= separation {
        let edges = FacingEdges::new(a, axis_a.edge, b, transform_a.local_transform(transform_b));
        // Only the edge of greatest separation is sure to hold the closest points. If A's merely
        // ties, use it only if its clipped points are as close.
        let is_best = axis_a.separation == separation;
        if is_best || edges.comes_within(separation, tolerance) {
            return edges.contact(separation, tolerance).to_world(transform_a);
        }
    }
    let edges = FacingEdges::new(b, axis_b.edge, a, transform_b.local_transform(transform_a));
    edges.contact(separation, tolerance).to_world(transform_b).reversed()
}

/// A reference edge and its incident edge, in the frame of the reference shape. The common path is
/// `inline(always)`, which keeps these fields in registers.
pub(super) struct FacingEdges {
    normal: Vec2,
    reference: [Vec2; 2],
    /// Listed backwards, so that it runs the same way as the reference.
    incident: [Vec2; 2],
    reference_vertices: [usize; 2],
    incident_vertices: [usize; 2],
    radii: [f32; 2],
}

impl FacingEdges {
    /// `pose` places `other` in the frame of `shape`.
    #[inline(always)]
    pub fn new(shape: Convex, edge: usize, other: Convex, pose: Transform) -> Self {
        let normal = shape.normals[edge];
        let facing = other.edge_facing(pose.rotation.inverse() * -normal);
        let incident_vertices = [other.next(facing), facing];
        Self {
            normal,
            reference: shape.edge(edge),
            incident: both(incident_vertices, |index| pose.world_point(other.vertices[index])),
            reference_vertices: [edge, shape.next(edge)],
            incident_vertices,
            radii: [shape.radius, other.radius],
        }
    }

    /// The manifold, given the best `separation` of the cores along any edge's normal.
    #[inline(always)]
    fn contact(&self, separation: f32, tolerance: Tolerance) -> Manifold {
        let Some(points) = self.clipped(tolerance) else { return self.corner_contact(tolerance) };
        // The distance between the cores lies between `separation` and the lowest clipped point.
        // Where those differ, two corners may be closer than anything over the reference.
        let min_gap = self.min_gap(points);
        if separation > 0.0 && min_gap > separation + tolerance.tie_margin() {
            let closest = segment_distance(self.reference, self.incident);
            if min_gap > closest.distance_squared.sqrt() + tolerance.tie_margin() {
                return self.corner_contact(tolerance);
            }
        }
        self.manifold(points, tolerance)
    }

    /// Whether some point of the clipped incident edge is at most `height` above the reference
    /// edge.
    #[inline]
    fn comes_within(&self, height: f32, tolerance: Tolerance) -> bool {
        self.clipped(tolerance)
            .is_some_and(|points| self.min_gap(points) <= height + tolerance.tie_margin())
    }

    /// The smaller gap between the cores at two contact points.
    #[inline]
    fn min_gap(&self, points: [ManifoldPoint; 2]) -> f32 {
        min(points[0].separation, points[1].separation) + self.radii[0] + self.radii[1]
    }

    /// The manifold along the reference normal, even if two corners are closer.
    pub fn face_contact(&self, tolerance: Tolerance) -> Manifold {
        self.clipped(tolerance).map_or(Manifold::EMPTY, |points| self.manifold(points, tolerance))
    }

    /// The ends of the part of the incident edge that lies over the reference, if any does.
    ///
    /// Each id pairs the two vertices at that end of the overlap. It is the same whichever of them
    /// bounds the overlap, and whichever shape is the reference.
    #[inline(always)]
    fn clipped(&self, tolerance: Tolerance) -> Option<[ManifoldPoint; 2]> {
        let ([start, end], [first, last]) = (self.reference, self.incident);
        let tangent = self.normal.perp();
        let [length, low, high] = [end, first, last].map(|point| tangent.dot(point - start));
        if high < -tolerance.tie_margin() || low > length + tolerance.tie_margin() {
            return None;
        }
        let span = high - low;
        let first_kept =
            if low < 0.0 { first.lerp(last, clamped_ratio(-low, span)) } else { first };
        let last_kept =
            if high > length { last.lerp(first, clamped_ratio(high - length, span)) } else { last };
        let point = |core: Vec2, end: usize| {
            let height = self.normal.dot(core - start);
            ManifoldPoint::new(core, self.normal, height, self.radii, self.id(end, end))
        };
        Some([point(first_kept, 0), point(last_kept, 1)])
    }

    /// The manifold of the clipped points, or an empty one if neither is within the speculative
    /// distance. Two points that coincide count once.
    #[inline(always)]
    fn manifold(&self, points: [ManifoldPoint; 2], tolerance: Tolerance) -> Manifold {
        if points[0].point == points[1].point {
            Manifold::from_point(self.normal, points[0], tolerance.speculative_distance())
        } else {
            Manifold::from_points(self.normal, points, tolerance.speculative_distance())
        }
    }

    /// One contact, along the line between the closest points of the edges.
    fn corner_contact(&self, tolerance: Tolerance) -> Manifold {
        let closest = segment_distance(self.reference, self.incident);
        let mut offset = SurfaceOffset::along(closest.point_b - closest.point_a, self.normal);
        if offset.distance < 0.1 * tolerance.tie_margin() {
            // The direction between points this close is mostly rounding error.
            offset.normal = self.normal;
        }
        let id =
            self.id(usize::from(closest.fraction_a > 0.5), usize::from(closest.fraction_b > 0.5));
        let point =
            ManifoldPoint::new(closest.point_b, offset.normal, offset.distance, self.radii, id);
        Manifold::from_point(offset.normal, point, tolerance.speculative_distance())
    }

    #[inline]
    fn id(&self, reference_end: usize, incident_end: usize) -> u16 {
        feature_id(self.reference_vertices[reference_end], self.incident_vertices[incident_end])
    }
}
