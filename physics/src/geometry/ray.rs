//! Ray casts against one shape.

use glam::Vec2;

use super::any::CollisionForm;
use super::{Convex, Geometry, HalfPlane, SurfaceOffset};
use crate::math::max;

/// Where a ray or a moving shape first meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2CastOutput")]
pub struct CastHit {
    /// The point on the shape that was hit.
    pub point: Vec2,
    /// That shape's outward unit normal there.
    pub normal: Vec2,
    /// The fraction of the translation that was covered.
    pub fraction: f32,
    /// Whether a cast shape began more than a slop deep in the other. The fraction is then zero,
    /// and the normal is the direction of the shortest move that separates them. Never set for a
    /// ray.
    pub initial_overlap: bool,
}

impl Geometry {
    /// Where the local ray `origin + fraction · translation` first enters the shape, for fractions
    /// up to `max_fraction`.
    ///
    /// A ray that starts in a shape or on its surface ignores that shape, and a ray of no length
    /// hits nothing. A chain segment is hit from its front only.
    #[doc(alias = "b2RayCastCircle", alias = "b2RayCastCapsule")]
    #[doc(alias = "b2RayCastSegment", alias = "b2RayCastPolygon")]
    pub fn cast_ray(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        max_fraction: f32,
    ) -> Option<CastHit> {
        let ray = Ray { origin: origin.into(), translation: translation.into() };
        let hit = match (self, self.form()) {
            (Self::ChainSegment(chain_segment), _) if chain_segment.is_behind(ray.origin) => None,
            (_, CollisionForm::Bounded(convex)) if convex.radius == 0.0 => ray.enter_edges(convex),
            _ if self.contains_point(ray.origin) => None,
            (_, CollisionForm::Bounded(convex)) => ray.enter_rounded(convex),
            (_, CollisionForm::Unbounded(plane)) => ray.enter_half_plane(plane),
        };
        hit.filter(|hit| hit.fraction <= max_fraction && hit.point.is_finite())
    }
}

/// The ray `origin + fraction · translation`, in a shape's local frame.
#[derive(Clone, Copy)]
struct Ray {
    origin: Vec2,
    translation: Vec2,
}

impl Ray {
    fn hit(self, fraction: f32, normal: Vec2) -> CastHit {
        let point = self.origin + fraction * self.translation;
        CastHit { point, normal, fraction, initial_overlap: false }
    }

    /// Where the ray crosses a line from its front side. The origin is `height` along `normal` from
    /// the line.
    fn enter_line(self, normal: Vec2, height: f32) -> Option<CastHit> {
        let descent = -normal.dot(self.translation);
        (height > 0.0 && descent > 0.0).then(|| self.hit(height / descent, normal))
    }

    fn enter_half_plane(self, plane: &HalfPlane) -> Option<CastHit> {
        self.enter_line(plane.normal(), plane.signed_distance(self.origin))
    }

    /// Enters through a flat side: an edge of the core, moved out by the radius.
    fn enter_edges(self, convex: Convex) -> Option<CastHit> {
        // Edges that share a vertex agree on its side of the ray, so no ray slips between them.
        let side = |vertex: Vec2| self.translation.perp_dot(vertex - self.origin);
        convex.normals.iter().enumerate().find_map(|(index, &normal)| {
            let [a, b] = convex.edge(index).map(|vertex| vertex + convex.radius * normal);
            let straddles = side(a) >= 0.0 && side(b) <= 0.0;
            straddles.then(|| self.enter_line(normal, normal.dot(self.origin - a)))?
        })
    }

    /// A line enters a convex shape once, so the corners matter only if no flat side is hit.
    fn enter_rounded(self, convex: Convex) -> Option<CastHit> {
        self.enter_edges(convex).or_else(|| {
            let hits = convex.vertices.iter().filter_map(|&v| self.enter_circle(v, convex.radius));
            hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction))
        })
    }

    /// Finds the closest approach to the centre, and steps back by half the chord. Unlike the
    /// quadratic formula, that keeps its precision when the circle is small and far away.
    fn enter_circle(self, center: Vec2, radius: f32) -> Option<CastHit> {
        let length_squared = self.translation.length_squared();
        let closest = self.translation.dot(center - self.origin) / length_squared;
        let miss = self.origin - center + closest * self.translation;
        let half_chord_squared = radius * radius - miss.length_squared();
        (closest > 0.0 && half_chord_squared >= 0.0).then(|| {
            let back = (half_chord_squared / length_squared).sqrt();
            let normal = SurfaceOffset::along(miss - back * self.translation, Vec2::X).normal;
            self.hit(max(closest - back, 0.0), normal)
        })
    }
}
