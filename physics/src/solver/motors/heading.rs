//! Decides, once per step, how a driven body turns and whether it may move.

use glam::Vec2;

use crate::math::{Rot, max, min};
use crate::model::{BodyFlags, HeadingControl, Motion, Motor, PoseData};

/// A body without fixed rotation has finished turning when it is within this many radians of the
/// wanted direction.
const AIM_TOLERANCE: f32 = 0.01;

/// The linear and angular velocity that a motor drives toward during a step.
#[derive(Clone, Copy)]
pub(super) struct MotorTarget {
    pub velocity: Vec2,
    pub spin: f32,
}

impl MotorTarget {
    pub const REST: Self = Self { velocity: Vec2::ZERO, spin: 0.0 };
}

/// Applies each driven body's [`HeadingControl`] for a step of `dt`.
pub(super) struct HeadingSolver {
    dt: f32,
    /// A cache of the last turn rate seen and its rotation per step. It saves a sine and cosine per
    /// body, as most units share a few rates.
    last_turn: (f32, Rot),
}

impl HeadingSolver {
    pub fn new(dt: f32) -> Self {
        Self { dt, last_turn: (0.0, Rot::IDENTITY) }
    }

    /// The motor's target for this step. A body that has a target velocity or is still turning is
    /// kept awake, even if it is stuck.
    #[inline(always)]
    pub fn steer(
        &mut self,
        motor: &Motor,
        heading_control: &HeadingControl,
        motion: &mut Motion,
        pose: &mut PoseData,
    ) -> MotorTarget {
        let mut target = MotorTarget { velocity: motor.target, spin: 0.0 };
        let mut is_active = target.velocity != Vec2::ZERO;
        if motion.flags & (BodyFlags::NEEDS_HEADING_UPDATE | BodyFlags::SLEEP_CANDIDATE)
            == BodyFlags::NEEDS_HEADING_UPDATE
        {
            is_active |= self.aim(motor, heading_control, motion, pose, &mut target);
        }
        if is_active {
            Self::keep_awake(motion, self.dt);
        }
        target
    }

    /// Sets the sleep timer so that it reads zero after the step has added `dt` to it.
    #[inline(always)]
    pub fn keep_awake(motion: &mut Motion, dt: f32) {
        motion.rest_time = -dt;
    }

    /// Rotates a body of fixed rotation directly, and sets the target spin of any other. Zeroes the
    /// target velocity if the body faces outside its `move_angle`. Returns whether it has further
    /// to turn.
    #[inline(always)]
    fn aim(
        &mut self,
        motor: &Motor,
        heading_control: &HeadingControl,
        motion: &mut Motion,
        pose: &mut PoseData,
        target: &mut MotorTarget,
    ) -> bool {
        let is_fixed = motion.is(BodyFlags::LOCK_ANGLE);
        let heading = target.velocity.try_normalize();
        // A copy, as the processor stalls on reading a whole rotation that was just stored in halves.
        let (mut rotation, mut is_turning) = (pose.transform.rotation, false);

        if let Some(rate) = heading_control.drive.turn_rate.filter(|&rate| rate > 0.0)
            && let Some(wanted) = heading_control.facing.or(heading)
        {
            let wanted = Rot { cos: wanted.x, sin: wanted.y };
            let error = rotation.inverse() * wanted;
            if is_fixed {
                let max_turn = self.turn_per_step(rate);
                // Tests |error| > `max_turn`. The cosine is too flat near zero to compare small
                // angles, so the sine is compared too, if `max_turn` is under a quarter turn.
                is_turning = error.cos < max_turn.cos
                    || max_turn.cos > 0.0 && error.sin.abs() > max_turn.sin;
                let turn = if error.sin < 0.0 { max_turn.inverse() } else { max_turn };
                rotation = if is_turning { (turn * rotation).normalized() } else { wanted };
                pose.transform.rotation = rotation;
            } else {
                // Limit the spin so that the torque can stop it within the remaining angle.
                let angle = error.angle();
                let stoppable_spin = (angle.abs() * motor.max_torque * pose.inverse_inertia).sqrt();
                target.spin = min(min(rate, stoppable_spin), angle.abs() / self.dt).copysign(angle);
                is_turning = angle.abs() > AIM_TOLERANCE;
            }
        }

        let facing = rotation.x_axis();
        let may_move = heading
            .is_none_or(|heading| max(facing.dot(heading), -1.0) >= heading_control.min_alignment);
        if !may_move {
            target.velocity = Vec2::ZERO;
        }
        // Only heading control rotates a body of fixed rotation, so it can be skipped until an edit
        // sets the flag again.
        if is_fixed && may_move && !is_turning {
            motion.flags.remove(BodyFlags::NEEDS_HEADING_UPDATE);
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
