//! Finishes any one body.

use std::sync::atomic::Ordering;

use glam::Vec2;

use super::{DRIFT_WEIGHT, Extremes, Finish};
use crate::math::{Rot, clamp, max};
use crate::model::{BodyFlags, Motion, PoseData};
use crate::simd::Quad;

impl Finish<'_> {
    /// A disc that cannot turn needs no `frame`.
    #[inline]
    pub(super) fn body(
        self,
        row: usize,
        motion: &mut Motion,
        frame: Option<&mut PoseData>,
    ) -> Extremes {
        let Self { solved, settings, dt, has_strays, .. } = self;
        let (Quad([vx, vy, dx, dy]), Quad([spin, cos, sin, mark])) =
            (solved.linear[row], solved.angular[row]);
        let shift = Vec2::new(dx, dy);
        // Such a body stays where it is, for the world to stop and report.
        if motion.halt_if_invalid(shift, (vx + vy) + (spin + sin) + mark, settings.bound()) {
            has_strays.store(true, Ordering::Relaxed);
            return Extremes::default();
        }

        let moves = !motion.is(BodyFlags::SLEEP_CANDIDATE);
        motion.velocity = settings.limit_speed(Vec2::new(vx, vy));
        motion.force = Vec2::ZERO;
        if moves {
            motion.translate(shift);
        }
        let mut reach = 0.0;
        if let Some(frame) = frame {
            let max_spin = solved.max_spin(row);
            (frame.angular_velocity, frame.torque) = (clamp(spin, -max_spin, max_spin), 0.0);
            let transform = &mut frame.transform;
            if moves && sin != 0.0 {
                transform.rotation = (Rot { cos, sin } * transform.rotation).normalized();
            }
            if moves {
                transform.position = motion.center - transform.rotation * frame.local_center;
            }
            reach = frame.max_extent;
        }

        // A kinematic body goes at the speed that it was given, however low.
        let is_slow = if motion.is(BodyFlags::KINEMATIC) {
            motion.velocity == Vec2::ZERO && spin == 0.0
        } else {
            let speed = motion.velocity.length() + spin.abs() * reach;
            let drift = (shift.length() + sin.abs() * reach) * (DRIFT_WEIGHT / dt);
            max(speed, drift) <= motion.sleep_threshold
        };
        let rests = is_slow & motion.is(BodyFlags::CAN_SLEEP);
        motion.rest_time = if rests { motion.rest_time + dt } else { 0.0 };
        Extremes { rest_time: motion.rest_time, shift_squared: shift.length_squared() }
    }
}
