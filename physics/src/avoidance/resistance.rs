//! Judges which bodies a mover cannot push out of its way.

use glam::Vec2;

use super::obstacles::Probe;
use crate::id::{BodyId, ShapeId};
use crate::model::{BodyFlags, Model, Push, Steering};

/// A body counts as standing if it goes at less than this share of the mover's speed.
const SLOW: f32 = 0.5;

/// A body is an obstacle if it has this many times the mover's mass, or resists with this share of the
/// mover's strength.
const MASSIVE: f32 = 10.0;
const RESISTANCE: f32 = 0.7;

impl Probe<'_> {
    /// Whether a shape would stop the mover, and stay where it is.
    #[inline]
    pub fn cannot_move(&self, shape: ShapeId) -> bool {
        let (model, agent) = (self.context.model, self.agent);
        let body = model.shapes.info[shape].body;
        let motion = &model.bodies.motion[body];
        let is_slow = motion.velocity.length() < SLOW * agent.speed;
        let is_leaving = motion.velocity.dot(self.forward) > SLOW * agent.speed;
        let resists = || {
            !motion.is(BodyFlags::DYNAMIC) && !is_leaving
                || is_slow && (resists(agent.body, body, model) || self.shares_enemy_with(body))
        };
        Some(body) != agent.target_body && resists() && model.may_touch(agent.shape, shape)
    }

    /// Whether `other` is nearer to a body that both are attacking. Those that push a body need the
    /// strength of the ranks behind them, and so do not spread.
    fn shares_enemy_with(&self, other: BodyId) -> bool {
        let (model, agent) = (self.context.model, self.agent);
        let Some(target) = agent.target_body.filter(|&it| model.target_body(other) == Some(it))
        else {
            return false;
        };
        let motion = &model.bodies.motion[target];
        let is_cargo = motion.flags & (BodyFlags::DYNAMIC | BodyFlags::DRIVEN)
            == BodyFlags::DYNAMIC
            && model.push_rule([agent.body, target]).scales()[1] > 0.0;
        let distance = |point: Vec2| point.distance_squared(motion.center);
        !is_cargo && distance(model.bodies.motion[other].center) < distance(agent.position)
    }
}

/// Whether the dynamic body `other` would hold its ground against a mover.
#[inline]
fn resists(mover: BodyId, other: BodyId, model: &Model) -> bool {
    let (drives, motion) = (&model.drives, &model.bodies.motion[other]);
    let rule = model.push_rule([mover, other]);
    if rule.push != Push::ByMass {
        return rule.push != Push::Shove;
    }
    let gives_way = |it: &Steering| it.wanted != Vec2::ZERO || it.settings.step_aside;
    let force = if motion.is(BodyFlags::AVOIDS) {
        Some(&drives.steering[other]).filter(|it| !gives_way(it)).map_or(0.0, |it| it.max_force)
    } else if motion.is(BodyFlags::DRIVEN) && drives.motors[other].target == Vec2::ZERO {
        drives.motors[other].max_force
    } else {
        0.0
    };
    let friction =
        if motion.is(BodyFlags::HAS_GROUND_FRICTION) { drives.frictions[other].force } else { 0.0 };
    let is_massive = motion.inverse_mass * MASSIVE
        <= model.bodies.motion[mover].inverse_mass * rule.weight.recip();
    is_massive && !motion.is(BodyFlags::AVOIDS)
        || force + friction >= RESISTANCE * rule.weight * drives.steering[mover].max_force
}
