//! Movers that make no progress ease off, and at last shuffle.
//!
//! An arch across a door is held up by the crowd that presses on it. Less pressure lets its members
//! slip, and pressure that keeps changing direction leaves no arch stable.

use glam::Vec2;

use super::agent::Agent;
use super::decision::Surroundings;
use crate::math::{clamp, max};
use crate::model::Moving;
use crate::storage::slot;

/// A mover is jammed while it makes less than this share of the speed that it tries for.
const JAM_SPEED: f32 = 0.02;

/// Between these times in a jam, in seconds, a mover's effort falls to [`MIN_EFFORT`].
const EASING: [f32; 2] = [1.5, 2.5];
const MIN_EFFORT: f32 = 0.5;

/// After this many seconds, a quarter of the jammed movers at a time push sideways.
const SHUFFLE_AFTER: f32 = 4.0;

impl Surroundings<'_> {
    /// Returns the course to take in place of `course`, and the share of its force to use.
    pub(super) fn loosen_jam(
        self,
        agent: &Agent,
        course: Vec2,
        moving: &mut Moving,
    ) -> (Vec2, f32) {
        if agent.target_body.is_some() {
            moving.jam_time = 0.0;
            return (course, 1.0);
        }
        // Progress is signed, so that shaking on the spot adds up to none.
        let enough = max(JAM_SPEED * agent.speed * course.length_squared(), f32::MIN_POSITIVE);
        let progress = clamp(agent.velocity.dot(course) / enough, -3.0, 3.0);
        let time =
            clamp(moving.jam_time + self.elapsed * (1.0 - progress), 0.0, SHUFFLE_AFTER + 1.0);
        moving.jam_time = time;

        let easing = clamp((time - EASING[0]) / (EASING[1] - EASING[0]), 0.0, 1.0);
        let effort = 1.0 - (1.0 - MIN_EFFORT) * easing;
        if time < SHUFFLE_AFTER {
            return (course, effort);
        }
        // Three bits of a hash of the body and the time, which stay the same for three cycles.
        let hash = (slot(agent.body) ^ (self.cycle / 3) << 16).wrapping_mul(0x9e37_79b9);
        match (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b) >> 29 {
            0 => (course.perp(), 1.0),
            1 => (-course.perp(), 1.0),
            _ => (course, effort),
        }
    }
}
