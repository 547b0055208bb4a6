//! The settings of local avoidance, and what it remembers of each body.

use glam::Vec2;

use super::definition::definition;
use super::{BodyFlags, Model, Motor};
use crate::error::{Result, check};
use crate::id::BodyId;
use crate::math::max;

/// Contacts may carry a unit along at up to this many times the speed that it, or the traffic around
/// it, wants.
pub(crate) const SPEED_MARGIN: f32 = 1.4;

definition! {
    /// Local avoidance for a [`Drive`](super::Drive). The body's target velocity is then what it
    /// wants, and the engine bends that to get it past other bodies.
    ///
    /// Distances follow from the body's size, speed and strength, so the default suits any unit. It
    /// finds no paths: the target velocity must lead round walls.
    #[derive(Copy)]
    pub struct Avoidance {
        /// How far ahead the body looks for oncoming and crossing traffic, in seconds of travel: from
        /// 0 to 10, by default 2.5. With 0 it forms no lanes, and still goes round obstacles.
        look_ahead: f32 = 2.5,
        /// Whether the body, while its target velocity is zero, makes way for traffic that could push
        /// it and then returns to its place. By default it does.
        step_aside: bool = true,
    }
}

impl Avoidance {
    pub(crate) fn validate(&self) -> Result<()> {
        check::range("look_ahead", self.look_ahead, 0.0, 10.0).map(drop)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

/// The state of a body with avoidance. Its [`Motor`] holds the velocity that avoidance has chosen.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Steering {
    pub settings: Avoidance,
    /// The drive's `max_force`, of which the motor may get only a part.
    pub max_force: f32,
    /// The user's target velocity.
    pub wanted: Vec2,
    /// How far a mover has to go before it stops, if the user has said so.
    pub remaining_distance: Option<f32>,
    /// False if the drive names no body. It saves an update a read of the `DriveInfo`.
    pub has_target_body: bool,
    /// It is `Standing` if and only if `wanted` is zero.
    pub activity: Activity,
}

const _: () = assert!(size_of::<Steering>() == 64);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Activity {
    Moving(Moving),
    Standing(Standing),
}

impl Default for Activity {
    fn default() -> Self {
        Self::Standing(Standing::default())
    }
}

/// What a mover remembers between updates.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moving {
    /// The complex number that turns and scales the wanted velocity into the motor's target.
    pub bend: Vec2,
    /// The direction that it wanted at its last update, or zero before the first.
    pub last_heading: Vec2,
    /// The way that it has turned to pass the obstacles ahead.
    pub side: Option<Side>,
    /// Seconds since it last had an obstacle ahead.
    pub clear_time: f32,
    /// Seconds for which it has hardly moved, though it tried.
    pub stall_time: f32,
    /// How long it has been jammed, in seconds, less what its progress since has made up for.
    pub jam_time: f32,
}

/// What a standing body remembers between updates.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    /// Where it belongs. `None` until it has braked.
    pub home: Option<Vec2>,
    /// While it makes way or returns, the speed of the traffic that caused that. Otherwise zero.
    pub traffic_speed: f32,
    /// Seconds for which it keeps trying to get home, though it is blocked.
    pub patience: f32,
}

impl Steering {
    #[inline]
    pub fn standing(&self) -> Option<&Standing> {
        if let Activity::Standing(standing) = &self.activity { Some(standing) } else { None }
    }

    /// Forgets all but the settings and the order.
    fn reset(&mut self, home: Option<Vec2>, motor: &mut Motor) {
        self.activity = if self.wanted == Vec2::ZERO {
            self.remaining_distance = None;
            Activity::Standing(Standing { home, ..Standing::default() })
        } else {
            Activity::Moving(Moving { bend: Vec2::X, ..Moving::default() })
        };
        (motor.target, motor.max_force) = (self.wanted, self.max_force);
        motor.speed_limit = SPEED_MARGIN * self.wanted.length();
    }

    /// Takes a new order. The last bend serves until the body's next update, unless the order turns it
    /// by over 45°.
    #[inline]
    fn set_wanted(&mut self, wanted: Vec2, motor: &mut Motor) {
        let (old, speed) = (std::mem::replace(&mut self.wanted, wanted), wanted.length());
        let speed_limit = max(SPEED_MARGIN * speed, motor.speed_limit);
        match &mut self.activity {
            Activity::Moving(moving) if wanted != Vec2::ZERO => {
                if old.dot(wanted) < old.perp_dot(wanted).abs() {
                    let last_heading = moving.last_heading;
                    *moving = Moving { bend: Vec2::X, last_heading, ..Moving::default() };
                    motor.max_force = self.max_force;
                }
                motor.target = moving.bend.rotate(wanted);
            }
            _ => self.reset(None, motor),
        }
        motor.speed_limit = speed_limit;
    }
}

impl Model {
    /// The target velocity that the user gave a driven body.
    #[inline]
    pub fn wanted_velocity(&self, body: BodyId) -> Vec2 {
        if self.bodies.motion[body].is(BodyFlags::AVOIDS) {
            self.drives.steering[body].wanted
        } else {
            self.drives.motors[body].target
        }
    }

    #[inline]
    pub fn set_wanted_velocity(&mut self, body: BodyId, velocity: Vec2) {
        let motor = &mut self.drives.motors[body];
        if self.bodies.motion[body].is(BodyFlags::AVOIDS) {
            self.drives.steering[body].set_wanted(velocity, motor);
        } else {
            motor.target = velocity;
        }
    }

    /// The live body that a body's drive is making for.
    #[inline]
    pub fn target_body(&self, body: BodyId) -> Option<BodyId> {
        let is_driven = self.bodies.motion[body].is(BodyFlags::DRIVEN);
        let target = is_driven.then(|| self.drives.info[body].target_body)?;
        target.filter(|&it| self.bodies.ids.contains_key(it))
    }

    pub fn set_target_body(&mut self, body: BodyId, target: Option<BodyId>) {
        self.drives.info[body].target_body = target;
        if self.bodies.motion[body].is(BodyFlags::AVOIDS) {
            self.drives.steering[body].has_target_body = target.is_some();
        }
    }

    /// Makes a body that has avoidance start afresh from where it is.
    pub fn reset_steering(&mut self, body: BodyId) {
        let motion = &self.bodies.motion[body];
        if motion.is(BodyFlags::AVOIDS) {
            let steering = &mut self.drives.steering[body];
            let is_still = motion.velocity == Vec2::ZERO;
            steering.reset(is_still.then_some(motion.center), &mut self.drives.motors[body]);
        }
    }
}
