//! Lines of sight from a point, and the shadows of the shapes that block them.
//!
//! A shadow must hide nothing that [`Sight::blocker_of`] would let through. Otherwise a target would
//! depend on the order in which the index gives its candidates.

use glam::Vec2;

use crate::geometry::{CollisionForm, Geometry};
use crate::id::{BodyId, ShapeId};
use crate::math::max;
use crate::model::Model;
use crate::query::{Neighbor, Query};
use crate::spatial::{Shadows, SweptBounds};

#[derive(Clone, Copy)]
pub(super) struct Sight<'w> {
    pub blockers: Query<'w>,
    /// The body that looks. Its shapes block nothing.
    pub body: BodyId,
    pub eye: Vec2,
}

impl Sight<'_> {
    /// A shape that hides the nearest point of `target`, if any does.
    pub fn blocker_of(&self, target: &Neighbor) -> Option<ShapeId> {
        let Self { blockers, body, eye } = *self;
        // The line stops short, so that a wall which the target is flush with does not hide it.
        let length = target.distance - self.slop();
        let way = (target.point - eye).try_normalize().filter(|_| length > 0.0)?;
        let half_extent = Vec2::splat(2.0 * self.slop());
        let (swept, mut found) =
            (SweptBounds { origin: eye, translation: length * way, half_extent }, None);
        blockers.broad_phase.cast(blockers.selection(), &swept, |shape, limit| {
            if found.is_none()
                && shape != target.shape
                && blockers.accepts(shape)
                && blockers.model.shapes.info[shape].body != body
                && self.blocks(shape, way, length)
            {
                (found, *limit) = (Some(shape), -1.0);
            }
        });
        found
    }

    /// Whether the body that looks has a shape which would block others.
    pub fn has_own_blocker(&self) -> bool {
        let Model { bodies, shapes, .. } = self.blockers.model;
        shapes.solids(bodies.poses[self.body].first_shape).any(|it| self.blockers.accepts(it))
    }

    /// Whether a shape blocks the line that runs `length` along the unit vector `way`.
    fn blocks(&self, shape: ShapeId, way: Vec2, length: f32) -> bool {
        let (geometry, at) = self.blockers.placed(shape);
        let (eye, way) = (at.local_point(self.eye), at.rotation.inverse() * way);
        if geometry.cast_ray(eye, length * way, 1.0).is_some() {
            return true;
        }
        let CollisionForm::Bounded(convex) = geometry.form() else { return false };
        let is_grazed = |&vertex: &Vec2| {
            way.perp_dot(vertex - eye).abs() <= convex.radius + self.slop()
                && (0.0..=length).contains(&way.dot(vertex - eye))
        };
        convex.vertices.iter().any(is_grazed) && is_seen_from(geometry, eye, 0.0)
    }

    /// Adds the shadow of a shape that has blocked a line.
    pub fn cast_shadow(&self, blocker: ShapeId, shadows: &mut Shadows) {
        let (geometry, at) = self.blockers.placed(blocker);
        let CollisionForm::Bounded(convex) = geometry.form() else { return };
        let eye = at.local_point(self.eye);
        // The outermost vertices. As the eye is outside the shape, they span less than half a turn.
        let ([mut right, mut left], mut extent) = ([convex.vertices[0] - eye; 2], 0.0);
        for offset in convex.vertices.iter().map(|&vertex| vertex - eye) {
            right = if right.perp_dot(offset) < 0.0 { offset } else { right };
            left = if left.perp_dot(offset) > 0.0 { offset } else { left };
            extent = max(offset.abs().element_sum(), extent);
        }
        // The angles of the map are coarser than the coordinates, which the second term covers.
        let error = f32::EPSILON * (4.0 * eye.abs().element_sum() + 16.0 * extent);
        if is_seen_from(geometry, eye, self.slop() + error) {
            let ends = [right, left].map(|offset| at.rotation * offset);
            shadows.add(ends, convex.radius + 0.5 * self.slop(), 2.0 * self.slop(), error);
        }
    }

    fn slop(&self) -> f32 {
        self.blockers.model.settings.tolerance.slop()
    }
}

/// Whether `eye` is more than `clearance` outside a shape, and on the solid side of a chain's segment.
fn is_seen_from(geometry: &Geometry, eye: Vec2, clearance: f32) -> bool {
    let is_in_front = match geometry {
        Geometry::ChainSegment(it) => !it.is_behind(eye),
        _ => true,
    };
    is_in_front
        && !geometry.contains_point(eye)
        && geometry.closest_point(eye).distance(eye) > clearance
}
