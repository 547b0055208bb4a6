//! What happens at an obstacle: the character pushes it if it is dynamic, and slows to its speed.

use glam::Vec2;

use super::def::Abilities;
use super::movement::Movement;
use super::state::Pushed;
use crate::id::BodyId;
use crate::math::{clamp, max, min};
use crate::query::ShapeHit;

/// In m/s². It is above that of sliding friction, as too high a guess only takes longer to settle.
const ASSUMED_RESISTANCE: f32 = 20.0;

/// What a character exerts on the dynamic body in its way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thrust {
    pub body: BodyId,
    pub point: Vec2,
    /// Brings the body to the character's speed.
    pub impulse: Vec2,
    /// Holds it at that speed through the next step, against friction and whatever is behind it.
    pub force: Vec2,
}

impl Movement<'_> {
    /// Slows to the speed of what is in the way, having pushed it if it is dynamic.
    pub(super) fn stop_at(&mut self, hit: &ShapeHit, forward: Vec2) {
        let (speed, obstacle_speed) = (self.velocity.dot(forward), self.push(hit, forward));
        // What it has inherited is kept as far as the obstacle allows, and as a train's own wall does.
        let inherited = min(self.inherited.dot(forward), max(obstacle_speed, 0.0));
        self.inherited = inherited * forward;
        self.velocity += (clamp(obstacle_speed, min(inherited, 0.0), speed) - speed) * forward;
    }

    /// Goes on pushing a body that is just ahead. One that has the character's speed is never hit.
    pub(super) fn keep_pushing(&mut self, forward: Vec2) {
        let Some(pushed) = self.was_pushing.filter(|_| self.velocity.dot(forward) > 0.0) else {
            return;
        };
        let way = self.probe.query.model.settings.speculative_distance() * forward;
        let is_other = |hit: &ShapeHit| hit.body != pushed.body;
        if let Some(hit) = self.probe.advance_past(&mut { self.position }, way, is_other) {
            self.push(&hit, forward);
        }
    }

    /// Pushes an obstacle toward the character's speed, if it can. Returns its speed after that.
    fn push(&mut self, hit: &ShapeHit, forward: Vec2) -> f32 {
        let (bodies, body) = (&self.probe.query.model.bodies, hit.body);
        let (motion, pose, point) =
            (&bodies.motion[body], &bodies.poses[body], self.push_point(hit));
        let speed = (self.probe.point_velocity(body, point) - self.frame_velocity).dot(forward);
        let lever = (point - motion.center).perp_dot(forward);
        let inverse_mass = motion.inverse_mass * motion.unlocked(forward).dot(forward)
            + pose.inverse_inertia * lever * lever;
        if !self.probe.is_dynamic(body) || inverse_mass == 0.0 {
            return speed;
        }

        // All of these are changes of the free body's speed. More resistance than its inner radius in a
        // step would press a pebble deep into a wall.
        let last = self.was_pushing.filter(|it| it.body == body);
        let resistance = last.map_or(0.0, |it| self.resistance(it, speed, forward));
        let resistance = min(resistance, pose.min_extent / self.dt);
        let strength = self.probe.abilities.push_force * self.dt * inverse_mass;
        let total = clamp(resistance + self.velocity.dot(forward) - speed, 0.0, strength);
        let steady = min(resistance, total);
        if total > 0.0 {
            let impulse = (total - steady) / inverse_mass * forward;
            let force = steady / (inverse_mass * self.dt) * forward;
            self.thrust = Some(Thrust { body, point, impulse, force });
            let velocity = self.frame_velocity + speed * forward;
            self.pushing = Some(Pushed { body, velocity, free_change: total * forward });
        }
        speed + (total - steady)
    }

    /// How much of the last push was lost to friction and the like, now that the body has `speed`.
    ///
    /// What the body itself did not gain may also have accelerated others, whose mass is unknown. If that
    /// counted in full, a light crate with a heavy one behind it would surge and stall. A load that
    /// accelerates at a against a resistance of r for each kilogram gives r / (r + a) of the push to that.
    fn resistance(&self, last: Pushed, speed: f32, forward: Vec2) -> f32 {
        let gain = speed - (last.velocity - self.frame_velocity).dot(forward);
        let assumed = ASSUMED_RESISTANCE * self.probe.query.model.settings.length_scale * self.dt;
        max(last.free_change.dot(forward) - gain, 0.0) * assumed / (assumed + max(gain, 0.0))
    }

    /// The capsule's straight side touches a crate's along a line, on which the hit is anywhere. The push
    /// is as near to the height of the crate's centre as it can be, so that the crate does not tip.
    fn push_point(&self, hit: &ShapeHit) -> Vec2 {
        let Abilities { up, capsule, .. } = self.probe.abilities;
        if hit.normal.dot(up).abs() > 0.1 {
            return hit.point;
        }
        let [a, b] = capsule.centers().map(|center| (self.position + center - hit.point).dot(up));
        let center = (self.probe.query.model.bodies.motion[hit.body].center - hit.point).dot(up);
        hit.point + clamp(center, min(a, b), max(a, b)) * up
    }
}
