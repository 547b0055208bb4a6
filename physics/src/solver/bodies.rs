//! The solver's copy of the awake bodies.
//!
//! It holds velocities and this step's displacement, never positions, so that it keeps its
//! precision far from the origin. Discs come first, in grid order; then the ground, which stands
//! for every static body; then the other bodies.

use std::ops::Range;

use glam::Vec2;

use super::StepParams;
use super::forcing::{AngularForcing, LinearForcing};
use super::masses::{Mass, Masses};
use super::schedule::BatchIndices;
use crate::broad_phase::Discs;
use crate::id::BodyId;
use crate::math::{Rot, both};
use crate::model::{Bodies, BodyFlags, Model};
use crate::simd::*;
use crate::tasks::Workers;

/// A smaller task takes less time than passing it to another worker.
pub(super) const MIN_BODIES_PER_TASK: usize = 1024;

/// The angular state of a body that cannot turn.
pub(super) const NO_ROTATION: Quad = Quad([0.0, 1.0, 0.0, 0.0]);

#[derive(Debug, Default)]
pub(super) struct SolverBodies {
    /// Velocity and displacement.
    pub linear: Vec<Quad>,
    /// Angular velocity, the cosine and sine of the rotation so far, and a fourth number. That holds
    /// the inverse inertia until the constraints are prepared. From then on it is the overflow mark:
    /// NaN if a constraint has overflowed on the body.
    pub angular: Vec<Quad>,
    /// Each disc's centre, radius and inverse mass. The centres only serve to prepare the contacts.
    pub discs: Vec<Quad>,
    /// One per body from the ground on.
    masses: Vec<Mass>,
    /// The [`packed_xy`] of the linear states before the constraints of the current sub-step.
    unconstrained: Vec<[Lanes; 2]>,
    /// One per eight bodies from `first_forced` on.
    linear_forcing: Vec<LinearForcing>,
    /// One per eight bodies from `first_turning` on.
    angular_forcing: Vec<AngularForcing>,
    /// One per eight bodies.
    pub drive_states: Vec<DriveStates>,
    /// False if only constraints can change a velocity.
    pub are_forced: bool,
    /// The ground's index.
    pub ground: u32,
    /// No force acts on a body before this index.
    first_forced: usize,
    /// No body before this index turns.
    pub first_turning: usize,
    /// This many angular states are still [`NO_ROTATION`] from the last step, and need no clearing.
    clean_angular_count: usize,
}

/// What the drives of eight bodies have found, with a bit for each body. It is written to the bodies
/// when they are moved, which saves a pass over their records.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DriveStates {
    /// It has a target velocity or is still turning, and so stays awake even if it is stuck.
    pub is_active: u8,
    /// It needs no more [heading updates](BodyFlags::NEEDS_HEADING_UPDATE).
    pub is_aimed: u8,
}

/// A range of consecutive bodies, for one worker. Its length is a multiple of eight.
pub(super) struct BodyRange<'a> {
    pub start: usize,
    pub linear: &'a mut [Quad],
    pub angular: &'a mut [Quad],
    pub unconstrained: &'a mut [[Lanes; 2]],
    /// One for each of the range's last chunks of eight. No force acts on the chunks before those.
    pub linear_forcing: &'a mut [LinearForcing],
    /// One for each of the range's last chunks of eight. No body in the chunks before those turns.
    pub angular_forcing: &'a mut [AngularForcing],
}

impl SolverBodies {
    pub fn load(&mut self, workers: &Workers, params: &StepParams, model: &Model, discs: &Discs) {
        let awake = &model.bodies.awake;
        let ground = discs.grid.len().next_multiple_of(LANES);
        let len = (ground + 1 + awake.len()).next_multiple_of(LANES);
        let clean_angular_count = std::mem::take(&mut self.clean_angular_count);
        self.ground = ground as u32;
        let are_discs_forced = model.settings.gravity != Vec2::ZERO
            || discs.features.intersects(BodyFlags::FORCED | BodyFlags::SPINS);
        self.first_forced = if are_discs_forced { 0 } else { ground };
        self.are_forced = are_discs_forced || !awake.is_empty();
        self.first_turning = if discs.features.contains(BodyFlags::SPINS) { 0 } else { ground };
        self.linear.resize(len, Quad::default());
        self.angular.resize(len, NO_ROTATION);
        self.unconstrained.resize(len / LANES, Default::default());
        self.drive_states.clear();
        self.drive_states.resize(len / LANES, DriveStates::default());
        self.linear_forcing.resize((len - self.first_forced) / LANES, LinearForcing::default());
        self.angular_forcing.resize((len - self.first_turning) / LANES, AngularForcing::default());

        let (mut circles, mut masses) =
            (std::mem::take(&mut self.discs), std::mem::take(&mut self.masses));
        circles.resize(ground, Quad::default());
        masses.resize(len - ground, Mass::default());
        let (mut circles_left, mut masses_left) = (&mut circles[..], &mut masses[..]);
        let parts = self.ranges(workers).map(|range| {
            let len = range.linear.len().min(circles_left.len());
            let masses = masses_left.split_off_mut(..range.linear.len() - len);
            (range, circles_left.split_off_mut(..len), masses)
        });
        workers.each(parts, |(mut range, circles, masses)| {
            let circles = circles.unwrap_or_default();
            range.clear(clean_angular_count);
            range.load_others(masses.unwrap_or_default(), ground, params, model);
            range.load_discs(circles, params, discs);
            if are_discs_forced {
                range.load_disc_forces(params, model, discs);
            }
        });
        (self.discs, self.masses) = (circles, masses);
    }

    /// Call this in a step with no two-body contacts. Only those write the angular states of discs
    /// that cannot turn, so the next step need not clear them.
    pub fn note_no_contacts(&mut self) {
        self.clean_angular_count = self.first_turning;
    }

    /// How many bodies make one of [`Self::ranges`].
    pub fn range_len(&self, workers: &Workers) -> usize {
        workers.part_len(self.linear.len(), MIN_BODIES_PER_TASK)
    }

    /// Splits the bodies into ranges for `workers`.
    pub fn ranges(&mut self, workers: &Workers) -> impl Iterator<Item = BodyRange<'_>> {
        let len = self.range_len(workers);
        let (first_forced, mut forced) = (self.first_forced, &mut self.linear_forcing[..]);
        let (first_turning, mut turning) = (self.first_turning, &mut self.angular_forcing[..]);
        let states = self.linear.chunks_mut(len).zip(self.angular.chunks_mut(len));
        let parts = (0..).step_by(len).zip(states.zip(self.unconstrained.chunks_mut(len / LANES)));
        parts.map(move |(start, ((linear, angular), unconstrained))| {
            let end = start + linear.len();
            let chunks_from = |first: usize| ..end.saturating_sub(first.max(start)) / LANES;
            let linear_forcing =
                forced.split_off_mut(chunks_from(first_forced)).unwrap_or_default();
            let angular_forcing =
                turning.split_off_mut(chunks_from(first_turning)).unwrap_or_default();
            BodyRange { start, linear, angular, unconstrained, linear_forcing, angular_forcing }
        })
    }

    /// The linear and angular states, for a pass over constraints.
    pub fn states(&mut self) -> [&mut [Quad]; 2] {
        [&mut self.linear, &mut self.angular]
    }

    /// A body's index in these arrays. One that is not awake has the ground's.
    #[inline]
    pub fn index_of(&self, body: BodyId, bodies: &Bodies) -> u32 {
        let motion = &bodies.motion[body];
        if !motion.is(BodyFlags::AWAKE) {
            self.ground
        } else if motion.is(BodyFlags::DISC) {
            motion.index
        } else {
            self.ground + 1 + motion.index
        }
    }

    /// The body at an index. The ground is none.
    #[inline]
    pub fn body_at(&self, index: u32, bodies: &Bodies, discs: &Discs) -> Option<BodyId> {
        match index.checked_sub(self.ground) {
            None => Some(discs.grid.items()[index as usize].body),
            Some(rank) => Some(bodies.awake[rank.checked_sub(1)? as usize]),
        }
    }

    #[inline(always)]
    pub fn masses(&self) -> Masses<'_> {
        Masses { first_body: self.ground, masses: &self.masses }
    }

    /// The inverse mass along each axis, as one may be locked.
    #[inline(always)]
    pub fn inverse_mass(&self, index: u32) -> Vec2 {
        self.masses()
            .get(index)
            .map_or_else(|| Vec2::splat(self.discs[index as usize].0[3]), |it| it.inverse)
    }

    /// The velocity of the centre of each lane's second body, relative to that of its first.
    #[inline(always)]
    pub fn relative_velocities<S: Simd>(&self, simd: S, indices: &BatchIndices) -> Vec2x8<S> {
        let [a, b] = both(
            [0, 1],
            #[inline(always)]
            |side| {
                let bodies = indices.bodies(side);
                QuadLanes::from_fn(
                    simd,
                    #[inline(always)]
                    |lane| self.linear[bodies[lane] as usize],
                )
            },
        );
        let [x, y, ..] = (b - a).columns();
        Vec2x8 { x, y }
    }

    /// The displacement and the turn so far of the body at `index`.
    #[inline]
    pub fn travel(&self, index: usize) -> (Vec2, Rot) {
        let (Quad([_, _, dx, dy]), Quad([_, cos, sin, _])) =
            (self.linear[index], self.angular[index]);
        (Vec2::new(dx, dy), Rot { cos, sin })
    }

    /// Whether no constraint changed the velocity of the body at `index` in the last sub-step. Only for a
    /// step in which [forces act](Self::are_forced).
    #[inline]
    pub fn is_unconstrained(&self, index: usize) -> bool {
        let (half, lanes) = packed_xy_lanes(index % LANES);
        self.unconstrained[index / LANES][half].0[lanes] == self.linear[index].0[..2]
    }

    /// What forces add to the velocity of the body at `index` in a sub-step.
    pub fn forced_change(&self, index: usize) -> Vec2 {
        let chunk = index.checked_sub(self.first_forced).map(|it| &self.linear_forcing[it / LANES]);
        let (half, lanes) = packed_xy_lanes(index % LANES);
        (chunk.filter(|forcing| forcing.is_forced))
            .map_or(Vec2::ZERO, |forcing| Vec2::from_slice(&forcing.change[half].0[lanes]))
    }

    /// Whether a constraint has overflowed in any of `bodies`.
    #[inline(always)]
    pub fn any_overflowed(&self, bodies: Range<usize>) -> bool {
        self.angular[bodies].iter().any(|Quad([.., mark])| mark.is_nan())
    }

    /// The fastest that the body at `index` may turn within the step. It must be one that turns.
    #[inline]
    pub fn max_spin(&self, index: usize) -> f32 {
        self.angular_forcing[(index - self.first_turning) / LANES].max_spin.0[index % LANES]
    }
}

impl BodyRange<'_> {
    #[inline(always)]
    pub fn unturning_chunks(&self) -> usize {
        self.unconstrained.len() - self.angular_forcing.len()
    }

    #[inline(always)]
    pub fn unforced_chunks(&self) -> usize {
        self.unconstrained.len() - self.linear_forcing.len()
    }
}
