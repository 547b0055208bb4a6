//! Turns the best separating edge of two convex shapes into contact points.
//!
//! That edge is the *reference*. The other shape's edge that faces it is the *incident* edge, and
//! the contacts are the ends of the part of it that lies over the reference. The scheme is Erin
//! Catto's, from Box2D.

use glam::Vec2;

use super::contact_points::feature_id;
use super::segment_distance::{segment_distance, share};
use super::{Manifold, ManifoldPoint, Tolerance};
use crate::geometry::{Convex, Offset};
use crate::math::{Transform, both, max, min};

/// An edge of one core, and how far outside its line all of the other core lies.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub edge: usize,
    pub separation: f32,
}

/// Collides two shapes, given the best separating edge of each. A's wins a tie.
#[inline]
pub(super) fn collide_by_axes(
    (a, transform_a): (Convex, Transform),
    (b, transform_b): (Convex, Transform),
    tolerance: Tolerance,
    [axis_a, axis_b]: [Axis; 2],
) -> Manifold {
    let separation = max(axis_a.separation, axis_b.separation);
    if separation > a.radius + b.radius + tolerance.speculative_distance() {
        return Manifold::EMPTY;
    }
    if axis_a.separation + tolerance.tie() >= separation {
        let edges = FacingEdges::new(a, axis_a.edge, b, transform_a.local_transform(transform_b));
        // Only the very best edge is sure to hold the closest points.
        let is_best = axis_a.separation == separation;
        if is_best || edges.reaches(separation, tolerance) {
            return edges.contact(separation, tolerance).placed(transform_a);
        }
    }
    let edges = FacingEdges::new(b, axis_b.edge, a, transform_b.local_transform(transform_a));
    edges.contact(separation, tolerance).placed(transform_b).reversed()
}

/// A reference edge and its incident edge, in the frame of the reference shape. The usual path is
/// inlined by force, which keeps all this in registers.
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
        let lowest = self.lowest(points);
        if separation > 0.0 && lowest > separation + tolerance.tie() {
            let closest = segment_distance(self.reference, self.incident);
            if lowest > closest.distance_squared.sqrt() + tolerance.tie() {
                return self.corner_contact(tolerance);
            }
        }
        self.keep(points, tolerance)
    }

    /// Whether the incident edge comes down to `height` somewhere over the reference.
    #[inline]
    fn reaches(&self, height: f32, tolerance: Tolerance) -> bool {
        self.clipped(tolerance)
            .is_some_and(|points| self.lowest(points) <= height + tolerance.tie())
    }

    /// The smaller gap between the cores at two contact points.
    #[inline]
    fn lowest(&self, points: [ManifoldPoint; 2]) -> f32 {
        min(points[0].separation, points[1].separation) + self.radii[0] + self.radii[1]
    }

    /// The manifold along the reference normal, even if two corners are closer.
    pub fn face_contact(&self, tolerance: Tolerance) -> Manifold {
        self.clipped(tolerance).map_or(Manifold::EMPTY, |points| self.keep(points, tolerance))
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
        if high < -tolerance.tie() || low > length + tolerance.tie() {
            return None;
        }
        let span = high - low;
        let first_kept = if low < 0.0 { first.lerp(last, share(-low, span)) } else { first };
        let last_kept =
            if high > length { last.lerp(first, share(high - length, span)) } else { last };
        let point = |core: Vec2, end: usize| {
            let height = self.normal.dot(core - start);
            ManifoldPoint::new(core, self.normal, height, self.radii, self.id(end, end))
        };
        Some([point(first_kept, 0), point(last_kept, 1)])
    }

    /// Keeps the points that are near enough. Two that coincide count once.
    #[inline(always)]
    fn keep(&self, points: [ManifoldPoint; 2], tolerance: Tolerance) -> Manifold {
        if points[0].point == points[1].point {
            Manifold::from_point(self.normal, points[0], tolerance.speculative_distance())
        } else {
            Manifold::from_points(self.normal, points, tolerance.speculative_distance())
        }
    }

    /// One contact, along the line between the closest points of the edges.
    fn corner_contact(&self, tolerance: Tolerance) -> Manifold {
        let closest = segment_distance(self.reference, self.incident);
        let mut offset = Offset::along(closest.point_b - closest.point_a, self.normal);
        if offset.distance < 0.1 * tolerance.tie() {
            // So short a line points wherever rounding sends it.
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
