//! Decides, once per step, how a driven body turns and whether it may move.

use glam::Vec2;

use crate::math::{Rot, max, min};
use crate::model::{BodyFlags, HeadingControl, Motion, Motor, PoseData};

/// A body that is free to turn counts as facing a direction within this many radians of it.
const AIM_TOLERANCE: f32 = 0.01;

/// What a motor strives for during a step.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub velocity: Vec2,
    pub spin: f32,
}

impl Course {
    pub const REST: Self = Self { velocity: Vec2::ZERO, spin: 0.0 };
}

pub(super) struct HeadingSolver {
    dt: f32,
    /// The last turn rate met, and the turn that it makes in a step. Units mostly share a few.
    last_turn: (f32, Rot),
}

impl HeadingSolver {
    pub fn new(dt: f32) -> Self {
        Self { dt, last_turn: (0.0, Rot::IDENTITY) }
    }

    /// A body that is still striving is kept from sleep, even if it is stuck.
    #[inline(always)]
    pub fn steer(
        &mut self,
        motor: &Motor,
        heading_control: &HeadingControl,
        motion: &mut Motion,
        frame: &mut PoseData,
    ) -> Course {
        let mut course = Course { velocity: motor.target, spin: 0.0 };
        let mut is_striving = course.velocity != Vec2::ZERO;
        if motion.flags & (BodyFlags::AIMING | BodyFlags::SLEEP_CANDIDATE) == BodyFlags::AIMING {
            is_striving |= self.aim(motor, heading_control, motion, frame, &mut course);
        }
        if is_striving {
            Self::keep_awake(motion, self.dt);
        }
        course
    }

    /// Has the body's rest timer read zero at the end of a step of `dt`.
    #[inline(always)]
    pub fn keep_awake(motion: &mut Motion, dt: f32) {
        motion.rest_time = -dt;
    }

    /// Turns the body, or sets its course's spin. Returns whether it has further to turn.
    fn aim(
        &mut self,
        motor: &Motor,
        heading_control: &HeadingControl,
        motion: &mut Motion,
        frame: &mut PoseData,
        course: &mut Course,
    ) -> bool {
        let is_fixed = motion.is(BodyFlags::LOCK_ANGLE);
        let heading = course.velocity.try_normalize();
        let mut is_turning = false;

        if let Some(rate) = heading_control.drive.turn_rate.filter(|&rate| rate > 0.0)
            && let Some(wanted) = heading_control.facing.or(heading)
        {
            let (rotation, wanted) =
                (&mut frame.transform.rotation, Rot { cos: wanted.x, sin: wanted.y });
            let error = rotation.inverse() * wanted;
            if is_fixed {
                let most = self.turn_per_step(rate);
                // Near zero only the sine tells two angles apart, and near a half turn only the cosine.
                is_turning = error.cos < most.cos || most.cos > 0.0 && error.sin.abs() > most.sin;
                let turn = if error.sin < 0.0 { most.inverse() } else { most };
                *rotation = if is_turning { (turn * *rotation).normalized() } else { wanted };
            } else {
                // No faster than the torque can stop it in the angle that is left.
                let angle = error.angle();
                let stoppable = (angle.abs() * motor.max_torque * frame.inverse_inertia).sqrt();
                course.spin = min(min(rate, stoppable), angle.abs() / self.dt).copysign(angle);
                is_turning = angle.abs() > AIM_TOLERANCE;
            }
        }

        let facing = frame.transform.rotation.x_axis();
        let may_move = heading
            .is_none_or(|heading| max(facing.dot(heading), -1.0) >= heading_control.min_alignment);
        if !may_move {
            course.velocity = Vec2::ZERO;
        }
        // Nothing but its helm turns such a body, so it can be left alone until its orders change.
        if is_fixed && may_move && !is_turning {
            motion.flags.remove(BodyFlags::AIMING);
        }
        is_turning
    }

    fn turn_per_step(&mut self, rate: f32) -> Rot {
        if self.last_turn.0 != rate {
            self.last_turn = (rate, Rot::from_angle(min(rate * self.dt, std::f32::consts::PI)));
        }
        self.last_turn.1
    }
}
