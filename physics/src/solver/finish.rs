//! Writes the solver's results to the bodies, and times how long each has been at rest.

use glam::Vec2;

use super::bodies::SolverBodies;
use crate::contact::Disc;
use crate::math::{Rot, clamp, max};
use crate::model::{BodyFlags, Model, Motion};
use crate::simd::{LANES, Row};
use crate::spatial::Grid;

/// Overlap that is being pushed apart moves a body without giving it speed. Such motion counts
/// against rest at this weight.
const DRIFT_WEIGHT: f32 = 0.5;

/// Advances or restarts a body's rest timer, and returns it.
#[inline(always)]
fn time_rest(motion: &mut Motion, is_slow: bool, dt: f32) -> f32 {
    let rests = is_slow & motion.is(BodyFlags::CAN_SLEEP);
    motion.rest_time = if rests { motion.rest_time + dt } else { 0.0 };
    motion.rest_time
}

/// Returns the longest that a disc has rested.
pub(super) fn move_discs(
    solved: &SolverBodies,
    dt: f32,
    Model { settings, bodies, .. }: &mut Model,
    grid: &mut Grid<Disc>,
) -> f32 {
    let (mut longest_rest, mut farthest_squared) = (0.0, 0.0);
    let drift_rate = DRIFT_WEIGHT / dt;
    for ((disc, (x, y)), &Row([vx, vy, dx, dy])) in grid.centers_mut().zip(&solved.linear) {
        let motion = &mut bodies.motion[disc.body];
        let (velocity, shift) = (Vec2::new(vx, vy), Vec2::new(dx, dy));
        motion.velocity = settings.limit_speed(velocity);
        motion.force = Vec2::ZERO;
        if !motion.is(BodyFlags::DROWSY) {
            motion.translate(shift);
            [*x, *y] = motion.center.into();
        }
        farthest_squared = max(farthest_squared, shift.length_squared());
        let drift_squared = shift.length_squared() * (drift_rate * drift_rate);
        let speed_squared = max(velocity.length_squared(), drift_squared);
        let is_slow = speed_squared <= motion.sleep_threshold * motion.sleep_threshold;
        longest_rest = max(longest_rest, time_rest(motion, is_slow, dt));
    }
    grid.add_drift(farthest_squared.sqrt());
    longest_rest
}

/// Returns the longest that one of these bodies has rested.
pub(super) fn move_others(
    solved: &SolverBodies,
    dt: f32,
    Model { settings, bodies, .. }: &mut Model,
) -> f32 {
    let mut longest_rest = 0.0;
    for (index, &body) in (1..).zip(&bodies.awake) {
        let (motion, frame) = (&mut bodies.motion[body], &mut bodies.frame[body]);
        let Row([vx, vy, dx, dy]) = solved.linear[solved.ground as usize + index];
        let Row([spin, cos, sin, _]) = solved.angular[index];
        let max_spin = solved.angular_forcing[index / LANES].max_spin.0[index % LANES];
        let shift = Vec2::new(dx, dy);

        motion.velocity = settings.limit_speed(Vec2::new(vx, vy));
        frame.angular_velocity = clamp(spin, -max_spin, max_spin);
        (motion.force, frame.torque) = (Vec2::ZERO, 0.0);
        if !motion.is(BodyFlags::DROWSY) {
            motion.translate(shift);
            if sin != 0.0 {
                frame.transform.rotation =
                    (Rot { cos, sin } * frame.transform.rotation).normalized();
            }
            frame.transform.position =
                motion.center - frame.transform.rotation * frame.local_center;
        }

        let speed = motion.velocity.length() + spin.abs() * frame.max_extent;
        let drift = (shift.length() + sin.abs() * frame.max_extent) * (DRIFT_WEIGHT / dt);
        // A kinematic body goes at the speed that it was given, however low.
        let is_slow = if motion.is(BodyFlags::KINEMATIC) {
            motion.velocity == Vec2::ZERO && spin == 0.0
        } else {
            max(speed, drift) <= motion.sleep_threshold
        };
        longest_rest = max(longest_rest, time_rest(motion, is_slow, dt));
    }
    longest_rest
}
