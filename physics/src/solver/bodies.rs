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
use crate::contact::Discs;
use crate::id::BodyId;
use crate::model::{Bodies, BodyFlags, Model};
use crate::simd::*;
use crate::tasks::Team;

/// Fewer rows than this are done before another worker could start on them.
pub(super) const LEAST_ROWS: usize = 1024;

/// The angular row of a body that cannot turn.
pub(super) const UNTURNED: Row = Row([0.0, 1.0, 0.0, 0.0]);

#[derive(Debug, Default)]
pub(super) struct SolverBodies {
    /// Velocity and displacement.
    pub linear: Vec<Row>,
    /// Spin, the cosine and sine of the turn so far, and a mark. That is the inverse inertia until
    /// the constraints are prepared. From then on it only tells, by NaN, that the body has overflowed.
    pub angular: Vec<Row>,
    /// Each disc's centre, radius and inverse mass.
    pub discs: Vec<Row>,
    /// From the ground on.
    masses: Vec<Mass>,
    /// The [`fronts`] of the linear rows before the constraints of the current sub-step.
    unconstrained: Vec<[Lanes; 2]>,
    /// From `first_forced` on.
    linear_forcing: Vec<LinearForcing>,
    /// From `first_turning` on.
    angular_forcing: Vec<AngularForcing>,
    /// False if only constraints can change a velocity.
    pub are_forced: bool,
    /// The ground's row.
    pub ground: u32,
    /// No force acts on a row before this one.
    first_forced: usize,
    /// No row before this one turns.
    first_turning: usize,
    /// So many angular rows are still [`UNTURNED`] from the last step, and need no clearing.
    unturned: usize,
}

/// Some neighbouring rows, for one worker. There are whole chunks of eight.
pub(super) struct Stretch<'a> {
    pub start: usize,
    pub linear: &'a mut [Row],
    pub angular: &'a mut [Row],
    pub unconstrained: &'a mut [[Lanes; 2]],
    /// For its last chunks. Those before are known not to be forced.
    pub linear_forcing: &'a mut [LinearForcing],
    /// For its last chunks. Those before are known not to turn.
    pub angular_forcing: &'a mut [AngularForcing],
}

impl SolverBodies {
    pub fn load(&mut self, team: &Team, params: &StepParams, model: &Model, discs: &Discs) {
        let awake = &model.bodies.awake;
        let ground = discs.grid.len().next_multiple_of(LANES);
        let len = (ground + 1 + awake.len()).next_multiple_of(LANES);
        let unturned = std::mem::take(&mut self.unturned);
        self.ground = ground as u32;
        let are_discs_forced = model.settings.gravity != Vec2::ZERO
            || discs.needs.intersects(BodyFlags::FORCED | BodyFlags::SPINS);
        self.first_forced = if are_discs_forced { 0 } else { ground };
        self.are_forced = are_discs_forced || !awake.is_empty();
        self.first_turning = if discs.needs.contains(BodyFlags::SPINS) { 0 } else { ground };
        self.linear.resize(len, Row::default());
        self.angular.resize(len, UNTURNED);
        self.unconstrained.resize(len / LANES, Default::default());
        self.linear_forcing.resize((len - self.first_forced) / LANES, LinearForcing::default());
        self.angular_forcing.resize((len - self.first_turning) / LANES, AngularForcing::default());

        let (mut circles, mut masses) =
            (std::mem::take(&mut self.discs), std::mem::take(&mut self.masses));
        circles.resize(ground, Row::default());
        masses.resize(len - ground, Mass::default());
        let (mut circles_left, mut masses_left) = (&mut circles[..], &mut masses[..]);
        let parts = self.stretches(team).map(|stretch| {
            let len = stretch.linear.len().min(circles_left.len());
            let masses = masses_left.split_off_mut(..stretch.linear.len() - len);
            (stretch, circles_left.split_off_mut(..len), masses)
        });
        team.each(parts, |(mut stretch, circles, masses)| {
            let circles = circles.unwrap_or_default();
            stretch.clear(unturned);
            stretch.load_others(masses.unwrap_or_default(), ground, params, model);
            stretch.load_discs(circles, params, discs);
            if are_discs_forced {
                stretch.force_discs(params, model, discs);
            }
        });
        (self.discs, self.masses) = (circles, masses);
    }

    /// Only general contacts write the angular rows of discs that cannot turn.
    pub fn note_no_contacts(&mut self) {
        self.unturned = self.first_turning;
    }

    /// How many rows make one of [`Self::stretches`].
    pub fn stretch_len(&self, team: &Team) -> usize {
        team.part_len(self.linear.len(), LEAST_ROWS)
    }

    /// Cuts the rows into parts for `team`.
    pub fn stretches(&mut self, team: &Team) -> impl Iterator<Item = Stretch<'_>> {
        let len = self.stretch_len(team);
        let (first_forced, mut forced) = (self.first_forced, &mut self.linear_forcing[..]);
        let (first_turning, mut turning) = (self.first_turning, &mut self.angular_forcing[..]);
        let rows = self.linear.chunks_mut(len).zip(self.angular.chunks_mut(len));
        let parts = (0..).step_by(len).zip(rows.zip(self.unconstrained.chunks_mut(len / LANES)));
        parts.map(move |(start, ((linear, angular), unconstrained))| {
            let end = start + linear.len();
            let chunks_from = |first: usize| ..end.saturating_sub(first.max(start)) / LANES;
            let linear_forcing =
                forced.split_off_mut(chunks_from(first_forced)).unwrap_or_default();
            let angular_forcing =
                turning.split_off_mut(chunks_from(first_turning)).unwrap_or_default();
            Stretch { start, linear, angular, unconstrained, linear_forcing, angular_forcing }
        })
    }

    /// The linear and angular rows, for a sweep over constraints.
    pub fn rows(&mut self) -> [&mut [Row]; 2] {
        [&mut self.linear, &mut self.angular]
    }

    /// A body that is not awake has the ground's.
    #[inline]
    pub fn row(&self, body: BodyId, bodies: &Bodies) -> u32 {
        let motion = &bodies.motion[body];
        if !motion.is(BodyFlags::AWAKE) {
            self.ground
        } else if motion.is(BodyFlags::DISC) {
            motion.index
        } else {
            self.ground + 1 + motion.index
        }
    }

    #[inline(always)]
    pub fn masses(&self) -> Masses<'_> {
        Masses { first_row: self.ground, masses: &self.masses }
    }

    /// Per axis.
    #[inline(always)]
    pub fn inverse_mass(&self, row: u32) -> Vec2 {
        self.masses()
            .get(row)
            .map_or_else(|| Vec2::splat(self.discs[row as usize].0[3]), |it| it.inverse)
    }

    /// Whether a constraint has overflowed in any of `rows`.
    #[inline(always)]
    pub fn any_overflowed(&self, rows: Range<usize>) -> bool {
        self.angular[rows].iter().any(|Row([.., mark])| mark.is_nan())
    }

    /// The greatest spin of the body in `row`, which must be one that turns.
    #[inline]
    pub fn max_spin(&self, row: usize) -> f32 {
        self.angular_forcing[(row - self.first_turning) / LANES].max_spin.0[row % LANES]
    }
}

impl Stretch<'_> {
    #[inline(always)]
    pub fn unturning_chunks(&self) -> usize {
        self.unconstrained.len() - self.angular_forcing.len()
    }

    #[inline(always)]
    pub fn unforced_chunks(&self) -> usize {
        self.unconstrained.len() - self.linear_forcing.len()
    }
}
