//! What a character asks of the world: what is in its way, and what it can stand on.

use glam::Vec2;

use super::Ground;
use super::def::Abilities;
use crate::collide::MIN_APPROACH_SINE;
use crate::geometry::CastControl;
use crate::id::{BodyId, ShapeId};
use crate::math::{Transform, max};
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
        self.advance_until(position, way, |hit| self.is_solid(hit, way) && !is_ignored(hit))
    }

    /// Like [`Self::advance`], but the side of a one-way platform stops it too, where that is within a
    /// step's height of `support`.
    pub fn advance_to_step(
        &self,
        position: &mut Vec2,
        way: Vec2,
        support: Option<Vec2>,
    ) -> Option<ShapeHit> {
        let Abilities { up, step_height, .. } = self.abilities;
        self.advance_until(position, way, |hit| {
            let is_low = |it: Vec2| (hit.point - it).dot(up) <= step_height + self.slop();
            self.is_solid(hit, way) || !hit.initial_overlap && support.is_some_and(is_low)
        })
    }

    /// False for a one-way platform, unless the character comes onto its top or down onto its edge.
    fn is_solid(&self, hit: &ShapeHit, way: Vec2) -> bool {
        let Abilities { up, step_height, snap_distance, .. } = self.abilities;
        let is_on_edge = || {
            way.dot(up) < 0.0 && self.top_of_edge(hit, max(step_height, snap_distance)).is_some()
        };
        !self.is_one_way(hit.shape)
            || !hit.initial_overlap && (self.abilities.can_stand_on(hit.normal) || is_on_edge())
    }

    /// Moves `position` along `way` up to the first shape that it approaches and `stops` accepts.
    fn advance_until(
        &self,
        position: &mut Vec2,
        way: Vec2,
        stops: impl Fn(&ShapeHit) -> bool,
    ) -> Option<ShapeHit> {
        let min_approach = MIN_APPROACH_SINE * way.length();
        let blocks = |hit: &ShapeHit| {
            Some(hit.body) != self.abilities.body
                && -hit.normal.dot(way) > min_approach
                && stops(hit)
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

    /// The ground at a hit from above, unless it is too steep. The foot may hang by `max_sag` below the
    /// edge of a step.
    pub fn ground_at(&self, hit: &ShapeHit, max_sag: f32) -> Option<Ground> {
        let normal = Some(hit.normal).filter(|&it| self.abilities.can_stand_on(it));
        Some(self.ground(hit, normal.or_else(|| self.top_of_edge(hit, max_sag))?))
    }

    /// The normal of the step whose edge the side of the foot has hit, if that edge bears it.
    fn top_of_edge(&self, hit: &ShapeHit, max_sag: f32) -> Option<Vec2> {
        let Abilities { up, capsule, .. } = self.abilities;
        let cos = hit.normal.dot(up);
        if cos < MIN_EDGE_COS || (1.0 - cos) * capsule.radius() > max_sag + self.slop() {
            return None;
        }
        self.top_beyond(hit.point, hit.normal).filter(|_| !self.is_in_wall(hit, max_sag))
    }

    /// Whether an edge is only a ledge in a wall. Within a radius of it, the ground then rises by more
    /// than a `step` and the steepest slope together.
    fn is_in_wall(&self, edge: &ShapeHit, step: f32) -> bool {
        let Abilities { up, capsule, max_gradient, .. } = self.abilities;
        let (across, radius) = (self.abilities.across(), capsule.radius());
        let start = edge.point + (step + max_gradient * radius + self.slop()) * up;
        let mut has_wall = false;
        self.query.cast_ray(start, -radius.copysign(edge.normal.dot(across)) * across, |ray| {
            has_wall |= Some(ray.body) != self.abilities.body
                && !(self.is_dynamic(ray.body) || self.is_one_way(ray.shape));
            CastControl::Continue
        });
        has_wall
    }

    /// The normal of the surface just beyond a point of contact, if that can be stood on. On an edge,
    /// the contact's own `normal` is that of the round foot.
    pub fn top_beyond(&self, point: Vec2, normal: Vec2) -> Option<Vec2> {
        let (Abilities { up, .. }, across, slop) =
            (self.abilities, self.abilities.across(), self.slop());
        let beyond = point - slop.copysign(normal.dot(across)) * across;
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

    /// Whether a body's motion along a contact's `normal` is more across `up` than along it, as seen
    /// from a frame that moves at `frame_velocity`.
    pub fn moves_sideways(&self, body: BodyId, normal: Vec2, frame_velocity: Vec2) -> bool {
        let velocity = self.query.model.bodies.motion[body].velocity - frame_velocity;
        let part = |axis: Vec2| (velocity.dot(axis) * normal.dot(axis)).abs();
        part(self.abilities.across()) > part(self.abilities.up)
    }

    pub fn point_velocity(&self, body: BodyId, point: Vec2) -> Vec2 {
        let bodies = &self.query.model.bodies;
        let motion = &bodies.motion[body];
        motion.velocity + bodies.poses[body].angular_velocity * (point - motion.center).perp()
    }
}
