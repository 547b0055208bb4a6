//! What a character asks of the world: what is in its way, and what it can stand on.

use glam::Vec2;

use super::Ground;
use super::def::Abilities;
use crate::collide::MIN_APPROACH_SINE;
use crate::geometry::CastControl;
use crate::id::{BodyId, ShapeId};
use crate::math::Transform;
use crate::model::{BodyFlags, Model};
use crate::query::{Query, RayHit, ShapeHit};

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

    pub fn is_one_way(&self, shape: ShapeId) -> bool {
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
