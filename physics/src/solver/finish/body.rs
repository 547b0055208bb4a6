//! Writes the solver's results to one body of any kind.

use std::sync::atomic::Ordering;

use glam::Vec2;

use super::{Finish, Maxima, POSITION_SPEED_WEIGHT};
use crate::math::{Rot, clamp, max};
use crate::model::{BodyFlags, Motion, PoseData};
use crate::simd::{LANES, Quad};

impl Finish<'_> {
    /// A disc that cannot turn needs no `pose`.
    #[inline]
    pub(super) fn body(
        self,
        index: usize,
        motion: &mut Motion,
        pose: Option<&mut PoseData>,
    ) -> Maxima {
        let Self { solved, settings, dt, has_invalid, .. } = self;
        let (Quad([vx, vy, dx, dy]), Quad([spin, cos, sin, mark])) =
            (solved.linear[index], solved.angular[index]);
        let translation = Vec2::new(dx, dy);
        let (drive, lane_bit) = (solved.drive_states[index / LANES], 1 << (index % LANES));
        if drive.is_aimed & lane_bit != 0 {
            motion.flags.remove(BodyFlags::NEEDS_HEADING_UPDATE);
        }
        // Such a body stays where it is, for the world to stop and report.
        if motion.halt_if_invalid(translation, (vx + vy) + (spin + sin) + mark, settings.bound()) {
            has_invalid.store(true, Ordering::Relaxed);
            // Heading control has already turned a body of fixed rotation about its centre.
            let may_have_turned = motion.is(BodyFlags::DRIVEN) && motion.is(BodyFlags::LOCK_ANGLE);
            if let Some(PoseData { transform, local_center, .. }) = pose.filter(|_| may_have_turned)
            {
                transform.position = motion.center - transform.rotation * *local_center;
            }
            return Maxima::default();
        }

        let moves = !motion.is(BodyFlags::SLEEP_CANDIDATE);
        motion.velocity = settings.limit_speed(Vec2::new(vx, vy));
        motion.force = Vec2::ZERO;
        if moves {
            motion.translate(translation);
        }
        let mut reach = 0.0;
        if let Some(pose) = pose {
            let max_spin = pose.max_spin(motion, dt);
            (pose.angular_velocity, pose.torque) = (clamp(spin, -max_spin, max_spin), 0.0);
            let transform = &mut pose.transform;
            if moves && sin != 0.0 {
                transform.rotation = (Rot { cos, sin } * transform.rotation).normalized();
            }
            if moves {
                transform.position = motion.center - transform.rotation * pose.local_center;
            }
            reach = pose.max_extent;
        }

        // A kinematic body goes at the speed that it was given, however low.
        let is_slow = if motion.is(BodyFlags::KINEMATIC) {
            motion.velocity == Vec2::ZERO && spin == 0.0
        } else {
            let speed = motion.velocity.length() + spin.abs() * reach;
            let position_speed =
                (translation.length() + sin.abs() * reach) * (POSITION_SPEED_WEIGHT / dt);
            max(speed, position_speed) <= motion.sleep_threshold
        };
        let rests = is_slow & motion.is(BodyFlags::CAN_SLEEP) & (drive.is_active & lane_bit == 0);
        motion.rest_time = if rests { motion.rest_time + dt } else { 0.0 };
        Maxima { rest_time: motion.rest_time, translation_squared: translation.length_squared() }
    }
}
