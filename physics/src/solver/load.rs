//! Fills a range of the solver's bodies from the world's bodies.

use std::ops::Range;

use glam::Vec2;

use super::StepParams;
use super::bodies::{BodyRange, NO_ROTATION};
use super::masses::Mass;
use crate::broad_phase::Discs;
use crate::id::BodyId;
use crate::math::min;
use crate::model::{ANGLE, BodyDef, BodyFlags, Model, RowFlags, StateLanes};
use crate::simd::*;

/// A jointed body that begins a step at its limit on spin may turn this many times as fast within it. If it
/// went on turning less than its centre swings, its joints would open, and their forces across the gap would
/// spin it up without end. In the step of an impact the limit holds, or limbs would swing deep into each other.
const JOINTED_SPIN_FACTOR: f32 = 3.0;

impl BodyRange<'_> {
    /// Readies the range for loading. The solver's first `clean_angular_count` angular states are
    /// already [`NO_ROTATION`].
    pub fn clear(&mut self, clean_angular_count: usize) {
        let clean = clean_angular_count.saturating_sub(self.start).min(self.angular.len());
        let (clean, stale) = self.angular.split_at_mut(clean);
        debug_assert!(
            clean.iter().all(|state| state.0.map(f32::to_bits) == NO_ROTATION.0.map(f32::to_bits))
        );
        stale.fill(NO_ROTATION);
        self.linear_forcing.iter_mut().for_each(|forcing| forcing.is_forced = false);
        self.angular_forcing.iter_mut().for_each(|forcing| forcing.turns = false);
    }

    /// The grid indices of the range's discs.
    fn disc_indices(&self, discs: &Discs) -> Range<usize> {
        let end = discs.grid.len().min(self.start + self.linear.len());
        self.start.min(end)..end
    }

    /// Fills the states of the range's discs, which come first, and their `circles`.
    pub fn load_discs(&mut self, circles: &mut [Quad], params: &StepParams, discs: &Discs) {
        let indices = self.disc_indices(discs);
        let chunks =
            self.linear.as_chunks_mut::<LANES>().0.iter_mut().zip(circles.as_chunks_mut().0);
        dispatch!(params.level, simd => {
            for (start, (linear, circles)) in indices.step_by(LANES).zip(chunks) {
                let StateLanes { velocity: Vec2x8 { x: vx, y: vy }, inverse_mass, .. } =
                    StateLanes::load(simd, &discs.state_chunks()[start / LANES]);
                let zero = f32x8::splat(simd, 0.0);
                let [x, y, radius] = discs.grid.eight_circles(simd, start);
                store_quads([vx, vy, zero, zero], linear);
                store_quads([x, y, radius, inverse_mass], circles);
            }
        });
    }

    pub fn load_disc_forces(&mut self, params: &StepParams, model: &Model, discs: &Discs) {
        let (indices, has_gravity) =
            (self.disc_indices(discs), model.settings.gravity != Vec2::ZERO);
        let states = discs.states[indices.clone()].iter().zip(&discs.grid.items()[indices]);
        for (index, (state, disc)) in states.enumerate() {
            if has_gravity || state.flags.intersects(BodyFlags::FORCED) {
                self.load_forces(index, disc.body, params, model);
            }
            if state.flags.contains(BodyFlags::SPINS) {
                self.load_spin(index, disc.body, params, model);
            }
        }
    }

    /// Fills the states of the range's other bodies, which come last, and their `masses`.
    pub fn load_others(
        &mut self,
        masses: &mut [Mass],
        ground: usize,
        params: &StepParams,
        model: &Model,
    ) {
        let bodies = &model.bodies;
        for (index, mass) in (self.linear.len() - masses.len()..).zip(masses) {
            let Some(&body) = bodies.awake.get((self.start + index).wrapping_sub(ground + 1))
            else {
                (self.linear[index], *mass) = Default::default();
                continue;
            };
            let motion = &bodies.motion[body];
            let is_dynamic = motion.is(BodyFlags::DYNAMIC);
            self.linear[index] = Quad([motion.velocity.x, motion.velocity.y, 0.0, 0.0]);
            *mass = Mass { inverse: motion.unlocked(Vec2::splat(motion.inverse_mass)), is_dynamic };
            if is_dynamic {
                self.load_forces(index, body, params, model);
            }
            self.load_spin(index, body, params, model);
        }
    }

    #[inline(always)]
    fn load_forces(&mut self, index: usize, body: BodyId, params: &StepParams, model: &Model) {
        let (chunk, motion) = (index / LANES - self.unforced_chunks(), &model.bodies.motion[body]);
        self.linear_forcing[chunk].set(index % LANES, motion, &model.settings, params.h);
    }

    #[inline(always)]
    fn load_spin(&mut self, index: usize, body: BodyId, params: &StepParams, model: &Model) {
        let (motion, pose) = (&model.bodies.motion[body], &model.bodies.poses[body]);
        self.angular[index] = Quad([pose.angular_velocity, 1.0, 0.0, pose.inverse_inertia]);
        let mut max_spin = pose.max_spin(motion, params.dt);
        if pose.angular_velocity.abs() >= max_spin
            && motion.flags.contains(BodyFlags::JOINTED | BodyFlags::DYNAMIC)
            && !is_motor_faster(body, max_spin, model)
        {
            max_spin = min(JOINTED_SPIN_FACTOR * max_spin, BodyDef::MAX_SPIN);
        }
        let chunk = index / LANES - self.unturning_chunks();
        self.angular_forcing[chunk].set(index % LANES, motion, pose, max_spin, params);
    }
}

/// Whether the motor of one of a body's joints aims for more than `spin`. It would keep the body over its
/// limit in every step.
#[cold]
fn is_motor_faster(body: BodyId, spin: f32, Model { joints, .. }: &Model) -> bool {
    joints.of_body(body).iter().any(|&id| {
        let angle = joints.records[id].kind.freedoms()[ANGLE];
        angle.rows.contains(RowFlags::MOTOR) && angle.speed.abs() > spin
    })
}
