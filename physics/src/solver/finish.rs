//! Writes the solver's results to the bodies, and times how long each has been at rest.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec2;

use super::bodies::{LEAST_ROWS, SolverBodies};
use crate::contact::{Disc, Discs};
use crate::id::BodyId;
use crate::math::{Rot, clamp, max};
use crate::model::{BodyFlags, Frame, Model, Motion, Settings};
use crate::simd::Row;
use crate::tasks::{Share, Team};

/// Overlap that is being pushed apart moves a body without giving it speed. Such motion counts
/// against rest at this weight.
const DRIFT_WEIGHT: f32 = 0.5;

/// Returns the longest that a disc has rested.
pub(super) fn move_discs(
    team: &Team,
    solved: &SolverBodies,
    dt: f32,
    Model { settings, bodies, .. }: &mut Model,
    Discs { grid, needs, .. }: &mut Discs,
) -> f32 {
    let len = team.part_len(grid.len(), LEAST_ROWS);
    let (discs, centers) = grid.centers_mut(len);
    let spinners = if needs.contains(BodyFlags::SPINS) { discs } else { &[] };
    let mut frames = Share::split(bodies.frame.as_mut_slice(), spinners, len);
    let motions = Share::split(bodies.motion.as_mut_slice(), discs, len);
    let parts = (0..).step_by(len).zip(motions.zip(centers)).map(move |part| (part, frames.next()));

    let [mut longest_rest, mut farthest_squared] = [0.0; 2];
    let step = Step { solved, settings, dt, has_strays: &bodies.has_strays };
    team.map(
        parts,
        |((start, (motions, centers)), frames)| step.move_discs(start, motions, frames, centers),
        |[rest, squared]| {
            [longest_rest, farthest_squared] =
                [max(longest_rest, rest), max(farthest_squared, squared)]
        },
    );
    grid.add_drift(farthest_squared.sqrt());
    longest_rest
}

/// Returns the longest that one of these bodies has rested.
pub(super) fn move_others(
    team: &Team,
    solved: &SolverBodies,
    dt: f32,
    Model { settings, bodies, .. }: &mut Model,
) -> f32 {
    let len = team.part_len(bodies.awake.len(), LEAST_ROWS / 4);
    let motions = Share::split(bodies.motion.as_mut_slice(), &bodies.awake, len);
    let frames = Share::split(bodies.frame.as_mut_slice(), &bodies.awake, len);
    let mut longest_rest = 0.0;
    let step = Step { solved, settings, dt, has_strays: &bodies.has_strays };
    team.map(
        (solved.ground as usize + 1..).step_by(len).zip(motions.zip(frames)),
        |(start, (motions, frames))| step.move_others(start, motions, frames),
        |rest| longest_rest = max(longest_rest, rest),
    );
    longest_rest
}

/// What is the same for every body. Each method takes the bodies from row `start` on.
#[derive(Clone, Copy)]
struct Step<'a> {
    solved: &'a SolverBodies,
    settings: &'a Settings,
    dt: f32,
    has_strays: &'a AtomicBool,
}

impl Step<'_> {
    /// Whether a body must stay where it is, for the world to stop and report.
    #[inline(always)]
    fn halts(self, motion: &mut Motion, Row([vx, vy, dx, dy]): Row, angular: Option<Row>) -> bool {
        let turn = angular.map_or(0.0, |Row([spin, _, sin, _])| spin + sin);
        let halts = motion.halt_if_astray(Vec2::new(dx, dy), vx + vy + turn, self.settings.bound());
        if halts {
            self.has_strays.store(true, Ordering::Relaxed);
        }
        halts
    }

    /// Returns the longest rest, and the square of the farthest displacement.
    #[inline(never)]
    fn move_discs(
        self,
        start: usize,
        mut motions: Share<'_, Disc, Motion>,
        mut frames: Option<Share<'_, Disc, Frame>>,
        [xs, ys]: [&mut [f32]; 2],
    ) -> [f32; 2] {
        let Self { solved, settings, dt, .. } = self;
        let drift_rate = DRIFT_WEIGHT / dt;
        let [mut longest_rest, mut farthest_squared] = [0.0; 2];
        for (place, ((x, y), &row)) in
            xs.iter_mut().zip(ys).zip(&solved.linear[start..]).enumerate()
        {
            motions.prefetch(place + 16);
            let motion = &mut motions[place];
            let spins = motion.is(BodyFlags::SPINS);
            if self.halts(motion, row, spins.then(|| solved.angular[start + place])) {
                continue;
            }
            let shift = travel(motion, row, settings);
            let is_slow = match &mut frames {
                Some(frames) if motion.is(BodyFlags::SPINS) => {
                    turn(motion, &mut frames[place], shift, (solved, start + place), drift_rate)
                }
                _ => {
                    let drift_squared = shift.length_squared() * (drift_rate * drift_rate);
                    max(motion.velocity.length_squared(), drift_squared)
                        <= motion.sleep_threshold * motion.sleep_threshold
                }
            };
            [*x, *y] = motion.center.into();
            farthest_squared = max(farthest_squared, shift.length_squared());
            longest_rest = max(longest_rest, time_rest(motion, is_slow, dt));
        }
        [longest_rest, farthest_squared]
    }

    /// Returns the longest rest.
    #[inline(never)]
    fn move_others(
        self,
        start: usize,
        mut motions: Share<'_, BodyId, Motion>,
        mut frames: Share<'_, BodyId, Frame>,
    ) -> f32 {
        let Self { solved, settings, dt, .. } = self;
        let mut longest_rest = 0.0;
        for place in 0..motions.keys().len() {
            let motion = &mut motions[place];
            let row = solved.linear[start + place];
            if self.halts(motion, row, Some(solved.angular[start + place])) {
                continue;
            }
            let shift = travel(motion, row, settings);
            let is_slow =
                turn(motion, &mut frames[place], shift, (solved, start + place), DRIFT_WEIGHT / dt);
            longest_rest = max(longest_rest, time_rest(motion, is_slow, dt));
        }
        longest_rest
    }
}

/// Gives a body its new velocity and centre. Returns its displacement.
#[inline(always)]
fn travel(motion: &mut Motion, Row([vx, vy, dx, dy]): Row, settings: &Settings) -> Vec2 {
    let shift = Vec2::new(dx, dy);
    motion.velocity = settings.limit_speed(Vec2::new(vx, vy));
    motion.force = Vec2::ZERO;
    if !motion.is(BodyFlags::DROWSY) {
        motion.translate(shift);
    }
    shift
}

/// Gives a body that has travelled its new spin and transform. Returns whether it was slow.
#[inline(always)]
fn turn(
    motion: &Motion,
    frame: &mut Frame,
    shift: Vec2,
    (solved, row): (&SolverBodies, usize),
    drift_rate: f32,
) -> bool {
    let (Row([spin, cos, sin, _]), max_spin) = (solved.angular[row], solved.max_spin(row));
    frame.angular_velocity = clamp(spin, -max_spin, max_spin);
    frame.torque = 0.0;
    if !motion.is(BodyFlags::DROWSY) {
        if sin != 0.0 {
            frame.transform.rotation = (Rot { cos, sin } * frame.transform.rotation).normalized();
        }
        frame.transform.position = motion.center - frame.transform.rotation * frame.local_center;
    }

    // A kinematic body goes at the speed that it was given, however low.
    if motion.is(BodyFlags::KINEMATIC) {
        return motion.velocity == Vec2::ZERO && spin == 0.0;
    }
    let speed = motion.velocity.length() + spin.abs() * frame.max_extent;
    let drift = (shift.length() + sin.abs() * frame.max_extent) * drift_rate;
    max(speed, drift) <= motion.sleep_threshold
}

/// Advances or restarts a body's rest timer, and returns it.
#[inline(always)]
fn time_rest(motion: &mut Motion, is_slow: bool, dt: f32) -> f32 {
    let rests = is_slow & motion.is(BodyFlags::CAN_SLEEP);
    motion.rest_time = if rests { motion.rest_time + dt } else { 0.0 };
    motion.rest_time
}
