//! Fills a stretch of the solver's rows from the world's bodies.

use std::ops::Range;

use glam::Vec2;

use super::StepParams;
use super::bodies::{BodyRange, UNTURNED};
use super::masses::Mass;
use crate::broad_phase::Discs;
use crate::id::BodyId;
use crate::model::{Bodies, BodyFlags, Model};
use crate::simd::*;

impl BodyRange<'_> {
    /// Readies it for loading. The first `unturned` angular rows of all are clear already.
    pub fn clear(&mut self, unturned: usize) {
        let clean = unturned.saturating_sub(self.start).min(self.angular.len());
        let (clean, stale) = self.angular.split_at_mut(clean);
        debug_assert!(
            clean.iter().all(|row| row.0.map(f32::to_bits) == UNTURNED.0.map(f32::to_bits))
        );
        stale.fill(UNTURNED);
        self.linear_forcing.iter_mut().for_each(|forcing| forcing.is_forced = false);
        self.angular_forcing.iter_mut().for_each(|forcing| forcing.turns = false);
    }

    /// The places in the grid of its discs.
    fn disc_places(&self, discs: &Discs) -> Range<usize> {
        let end = discs.grid.len().min(self.start + self.linear.len());
        self.start.min(end)..end
    }

    /// Fills the stretch's first rows, one per circle.
    pub fn load_discs(&mut self, circles: &mut [Quad], params: &StepParams, discs: &Discs) {
        let places = self.disc_places(discs);
        let rows = self.linear.as_chunks_mut::<LANES>().0.iter_mut().zip(circles.as_chunks_mut().0);
        dispatch!(params.level, simd => {
            for (start, (linear, circles)) in places.step_by(LANES).zip(rows) {
                let [vx, vy, inverse_mass, zero] = columns(simd, #[inline(always)] |lane| {
                    let state = discs.states.get(start + lane).copied().unwrap_or_default();
                    Quad([state.velocity.x, state.velocity.y, state.inverse_mass, 0.0])
                });
                let [x, y, radius] = discs.grid.eight_circles(simd, start);
                store_quads([vx, vy, zero, zero], linear);
                store_quads([x, y, radius, inverse_mass], circles);
            }
        });
    }

    pub fn force_discs(&mut self, params: &StepParams, model: &Model, discs: &Discs) {
        let (places, has_gravity) = (self.disc_places(discs), model.settings.gravity != Vec2::ZERO);
        let states = discs.states[places.clone()].iter().zip(&discs.grid.items()[places]);
        for (place, (state, disc)) in states.enumerate() {
            if has_gravity || state.flags.intersects(BodyFlags::FORCED) {
                self.load_forces(place, disc.body, params, model);
            }
            if state.flags.contains(BodyFlags::SPINS) {
                self.load_spin(place, disc.body, params, &model.bodies);
            }
        }
    }

    /// Fills the stretch's last rows, one per mass.
    pub fn load_others(
        &mut self,
        masses: &mut [Mass],
        ground: usize,
        params: &StepParams,
        model: &Model,
    ) {
        let bodies = &model.bodies;
        for (place, mass) in (self.linear.len() - masses.len()..).zip(masses) {
            let Some(&body) = bodies.awake.get((self.start + place).wrapping_sub(ground + 1))
            else {
                (self.linear[place], *mass) = Default::default();
                continue;
            };
            let motion = &bodies.motion[body];
            let is_dynamic = motion.is(BodyFlags::DYNAMIC);
            self.linear[place] = Quad([motion.velocity.x, motion.velocity.y, 0.0, 0.0]);
            *mass = Mass { inverse: motion.unlocked(Vec2::splat(motion.inverse_mass)), is_dynamic };
            if is_dynamic {
                self.load_forces(place, body, params, model);
            }
            self.load_spin(place, body, params, bodies);
        }
    }

    #[inline(always)]
    fn load_forces(&mut self, place: usize, body: BodyId, params: &StepParams, model: &Model) {
        let (chunk, motion) = (place / LANES - self.unforced_chunks(), &model.bodies.motion[body]);
        self.linear_forcing[chunk].set(place % LANES, motion, &model.settings, params.h);
    }

    #[inline(always)]
    fn load_spin(&mut self, place: usize, body: BodyId, params: &StepParams, bodies: &Bodies) {
        let frame = &bodies.frame[body];
        self.angular[place] = Quad([frame.angular_velocity, 1.0, 0.0, frame.inverse_inertia]);
        let chunk = place / LANES - self.unturning_chunks();
        self.angular_forcing[chunk].set(place % LANES, &bodies.motion[body], frame, params);
    }
}
