//! What an agent does until its next update, and how that reaches its motor.

use glam::Vec2;

use super::agent::Agent;
use super::traffic::TrafficField;
use crate::contact::Context;
use crate::id::BodyId;
use crate::math::max;
use crate::model::{Activity, BodyFlags, Model, Moving, SPEED_MARGIN};

/// A mover that goes at less than this share of the speed that it tries for has stalled.
const STALL_SPEED: f32 = 0.15;

/// What decisions are made from.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub context: Context<'a>,
    pub traffic: &'a TrafficField,
    /// Seconds since the agents' last update.
    pub elapsed: f32,
    /// The number of this cycle.
    pub cycle: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Decision {
    pub activity: Activity,
    pub velocity: Vec2,
    /// The share of its drive's force that it uses.
    pub effort: f32,
    /// The speed of the traffic around it.
    pub traffic_speed: f32,
}

impl Surroundings<'_> {
    #[inline]
    pub fn decide(self, agent: &Agent) -> Decision {
        match agent.activity {
            Activity::Moving(moving) => self.steer_mover(agent, moving),
            Activity::Standing(standing) => self.steer_standing(agent, standing),
        }
    }

    fn steer_mover(self, agent: &Agent, mut moving: Moving) -> Decision {
        let tried = moving.bend.length() * agent.speed;
        let has_stalled = agent.velocity.length() < STALL_SPEED * tried;
        moving.stall_time = if has_stalled { moving.stall_time + self.elapsed } else { 0.0 };

        let course = self.keep_right(agent, moving.last_heading);
        let course = self.go_round(agent, course, &mut moving);
        let (course, effort) = self.loosen_jam(agent, course, &mut moving);
        moving.bend = Vec2::new(agent.heading.dot(course), agent.heading.perp_dot(course));
        moving.last_heading = agent.heading;
        let velocity = moving.bend.rotate(agent.wanted);
        Decision { activity: Activity::Moving(moving), velocity, effort, traffic_speed: 0.0 }
    }
}

impl Decision {
    /// Stores the decision, and lists a sleeper that is to move. Returns false, and does nothing, for a
    /// sleeper that stays.
    #[inline]
    pub fn apply(&self, agent: &Agent, model: &mut Model, to_wake: &mut Vec<BodyId>) -> bool {
        let motion = &mut model.bodies.motion[agent.body];
        if !motion.is_awake_to_user() {
            if self.velocity == Vec2::ZERO {
                return false;
            }
            to_wake.push(agent.body);
        }
        let steering = &mut model.drives.steering[agent.body];
        steering.activity = self.activity;
        // A body must not fall asleep while it is making way.
        if steering.standing().is_some_and(|it| it.traffic_speed > 0.0) {
            motion.rest_time = 0.0;
        }
        motion.flags.set(BodyFlags::SLIPS, agent.is_moving() && agent.target_body.is_none());

        let motor = &mut model.drives.motors[agent.body];
        if std::mem::replace(&mut motor.target, self.velocity) != self.velocity {
            motion.request_heading_update();
        }
        motor.max_force = self.effort * steering.max_force;
        motor.speed_limit = SPEED_MARGIN * max(agent.speed, self.traffic_speed);
        true
    }
}
