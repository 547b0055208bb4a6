//! What a character asks of the world: what is in its way, what it overlaps and what it can stand on.

use glam::Vec2;

use super::Ground;
use super::def::Abilities;
use crate::collide::MIN_APPROACH_SINE;
use crate::geometry::CastControl;
use crate::id::{BodyId, ShapeId};
use crate::math::{Transform, max};
use crate::model::{BodyFlags, Model};
use crate::mover::{CollisionPlane, solve_planes};
use crate::query::{MoverContact, Query, RayHit, ShapeHit};

/// A character that touches more shapes than this is pushed out of those that it is deepest in.
const MAX_PLANES: usize = 16;

/// The least upward component of the normal at which the edge of a step bears a round foot.
const MIN_EDGE_COS: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Probe<'w> {
    pub query: Query<'w>,
    pub abilities: Abilities,
}

impl Probe<'_> {
    pub fn slop(&self) -> f32 {
        self.query.model.settings.tolerance.slop()
    }

    pub fn is_dynamic(&self, body: BodyId) -> bool {
        self.query.model.bodies.motion[body].is(BodyFlags::DYNAMIC)
    }

    fn is_one_way(&self, shape: ShapeId) -> bool {
        self.query.model.shapes.info[shape].filter.category & self.abilities.one_way != 0
    }

    /// Moves `position` along `way` until something stops it, and returns that.
    pub fn advance(&self, position: &mut Vec2, way: Vec2) -> Option<ShapeHit> {
        self.advance_past(position, way, |_| false)
    }

    /// Like [`Self::advance`], through the shapes that `is_ignored` accepts.
    pub fn advance_past(
        &self,
        position: &mut Vec2,
        way: Vec2,
        is_ignored: impl Fn(&ShapeHit) -> bool,
    ) -> Option<ShapeHit> {
        let min_approach = MIN_APPROACH_SINE * way.length();
        let blocks = |hit: &ShapeHit| {
            let is_from_above = !hit.initial_overlap && self.abilities.can_stand_on(hit.normal);
            Some(hit.body) != self.abilities.body
                && -hit.normal.dot(way) > min_approach
                && (is_from_above || !self.is_one_way(hit.shape))
                && !is_ignored(hit)
        };
        let (mut first, start) = (None::<ShapeHit>, Transform::from_position(*position));
        self.query.cast_shape(&self.abilities.capsule.into(), start, way, |hit| {
            if !blocks(&hit) {
                return CastControl::Continue;
            }
            if first.is_none_or(|it| (hit.fraction, hit.shape) < (it.fraction, it.shape)) {
                first = Some(hit);
            }
            CastControl::Clip
        });
        *position += first.map_or(1.0, |hit| hit.fraction) * way;
        first
    }

    /// The move that takes the character out of what has moved into it in the last `dt` seconds, or
    /// `None` if nothing has. It goes at `velocity` through the world.
    pub fn way_out(&self, position: Vec2, velocity: Vec2, dt: f32) -> Option<Vec2> {
        let (Abilities { capsule, up, body, .. }, slop) = (self.abilities, self.slop());
        let pushes = |contact: &MoverContact| {
            let (normal, depth) = (contact.plane.normal(), -contact.plane.separation());
            let is_ground = self.abilities.can_stand_on(normal);
            if self.is_one_way(contact.shape) {
                // It bears the character only if it was below the feet before it rose.
                let rise = normal.dot(self.point_velocity(contact.body, contact.point));
                is_ground
                    && rise >= velocity.dot(normal)
                    && depth <= max(rise, 0.0) * dt + 2.0 * slop
            } else {
                // A dynamic body gives way itself, unless it is underfoot.
                is_ground || !self.is_dynamic(contact.body)
            }
        };
        // Kept in order, so that the layout of the trees has no effect.
        let mut deepest = [None::<MoverContact>; MAX_PLANES];
        let rank = |contact: &MoverContact| (contact.plane.separation(), contact.shape);
        for contact in self.query.collide_mover(capsule, position) {
            let is_before = |it: &Option<_>| it.as_ref().is_none_or(|it| rank(&contact) < rank(it));
            if Some(contact.body) != body
                && pushes(&contact)
                && let Some(index) = deepest.iter().position(is_before)
            {
                deepest[index..].rotate_right(1);
                deepest[index] = Some(contact);
            }
        }

        let first = deepest[0].filter(|it| it.plane.separation() < -0.25 * slop)?;
        let (mut planes, mut count) = ([first.plane; MAX_PLANES], 0);
        for MoverContact { plane, .. } in deepest.into_iter().flatten() {
            // The ground pushes straight up, or the character would creep down every slope.
            let level = CollisionPlane::new(up, plane.separation() / plane.normal().dot(up)).ok();
            planes[count] =
                level.filter(|_| self.abilities.can_stand_on(plane.normal())).unwrap_or(plane);
            count += 1;
        }
        let tolerance = self.query.model.settings.tolerance;
        Some(solve_planes(Vec2::ZERO, &mut planes[..count], tolerance).translation)
    }

    /// The ground at a hit from above, unless it is too steep.
    pub fn ground_at(&self, hit: &ShapeHit) -> Option<Ground> {
        let normal = Some(hit.normal).filter(|&it| self.abilities.can_stand_on(it));
        Some(self.ground(hit, normal.or_else(|| self.top_of_edge(hit))?))
    }

    /// On the edge of a step, the hit's normal is that of the round foot. A short ray just beyond the
    /// edge finds that of the step.
    fn top_of_edge(&self, hit: &ShapeHit) -> Option<Vec2> {
        let (Abilities { up, .. }, across, slop) =
            (self.abilities, self.abilities.across(), self.slop());
        if hit.normal.dot(up) < MIN_EDGE_COS {
            return None;
        }
        let beyond = hit.point - slop.copysign(hit.normal.dot(across)) * across;
        let reach = (1.0 + self.abilities.max_gradient) * slop;
        let mut top = None::<RayHit>;
        self.query.cast_ray(beyond + reach * up, -2.0 * reach * up, |ray| {
            if Some(ray.body) != self.abilities.body
                && top.is_none_or(|it| (ray.fraction, ray.shape) < (it.fraction, it.shape))
            {
                top = Some(ray);
            }
            CastControl::Continue
        });
        top.map(|it| it.normal).filter(|&it| self.abilities.can_stand_on(it))
    }

    pub fn ground(&self, hit: &ShapeHit, normal: Vec2) -> Ground {
        let ShapeHit { shape, body, user_data, point, .. } = *hit;
        let at = self.query.model.bodies.transform(body);
        let local_point = at.local_point(point);
        // Taken back from the body's frame, so that ground that stays put carries by exactly zero.
        let point = at.world_point(local_point);
        let velocity = self.point_velocity(body, point) + self.belt_velocity(shape, normal);
        Ground { shape, body, user_data, point, normal, velocity, local_point }
    }

    /// How far the ground has carried the character since it stood there, `dt` seconds ago. `None` if
    /// that ground is gone.
    pub fn carried_by(&self, ground: &Ground, dt: f32) -> Option<Vec2> {
        let Model { bodies, shapes, .. } = self.query.model;
        let body = shapes.info[shapes.check(ground.shape).ok()?].body;
        let moved = bodies.transform(body).world_point(ground.local_point) - ground.point;
        (bodies.motion[body].is(BodyFlags::ENABLED))
            .then(|| moved + dt * self.belt_velocity(ground.shape, ground.normal))
    }

    fn belt_velocity(&self, shape: ShapeId, normal: Vec2) -> Vec2 {
        -self.query.model.shapes.info[shape].material.tangent_speed * normal.perp()
    }

    pub fn point_velocity(&self, body: BodyId, point: Vec2) -> Vec2 {
        let bodies = &self.query.model.bodies;
        let motion = &bodies.motion[body];
        motion.velocity + bodies.poses[body].angular_velocity * (point - motion.center).perp()
    }
}
