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
const UNTURNED: Row = Row([0.0, 1.0, 0.0, 0.0]);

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
    pub linear_forcing: Vec<LinearForcing>,
    /// From `first_turning` on.
    angular_forcing: Vec<AngularForcing>,
    /// False if only constraints can change a velocity.
    pub are_forced: bool,
    /// The ground's row.
    pub ground: u32,
    /// No row before this one turns.
    first_turning: usize,
    /// So many angular rows are still [`UNTURNED`] from the last step, and need no clearing.
    unturned: usize,
}

/// Some neighbouring rows, for one worker. There are whole chunks of eight.
pub(super) struct Stretch<'a> {
    start: usize,
    pub linear: &'a mut [Row],
    pub angular: &'a mut [Row],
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
        self.first_turning = if discs.needs.contains(BodyFlags::SPINS) { 0 } else { ground };
        self.linear.resize(len, Row::default());
        self.angular.resize(len, UNTURNED);
        self.linear_forcing.resize(len / LANES, LinearForcing::default());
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
        let mut are_forced = !awake.is_empty();
        let load = |(mut stretch, circles, masses): (Stretch<'_>, Option<_>, Option<_>)| {
            stretch.clear(unturned);
            stretch.load_others(masses.unwrap_or_default(), ground, params, model);
            stretch.load_discs(circles.unwrap_or_default(), params, model, discs)
        };
        team.map(parts, load, |any_forced| are_forced |= any_forced);
        (self.discs, self.masses, self.are_forced) = (circles, masses, are_forced);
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
        let (first_turning, mut turning) = (self.first_turning, &mut self.angular_forcing[..]);
        let rows = self.linear.chunks_mut(len).zip(self.angular.chunks_mut(len));
        let parts = (0..).step_by(len).zip(rows.zip(self.linear_forcing.chunks_mut(len / LANES)));
        parts.map(move |(start, ((linear, angular), linear_forcing))| {
            let turning_rows = (start + linear.len()).saturating_sub(first_turning.max(start));
            let angular_forcing = turning.split_off_mut(..turning_rows / LANES).unwrap_or_default();
            Stretch { start, linear, angular, linear_forcing, angular_forcing }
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
        self.linear_forcing.len() - self.angular_forcing.len()
    }

    fn clear(&mut self, unturned: usize) {
        let clean = unturned.saturating_sub(self.start).min(self.angular.len());
        let (clean, stale) = self.angular.split_at_mut(clean);
        debug_assert!(
            clean.iter().all(|row| row.0.map(f32::to_bits) == UNTURNED.0.map(f32::to_bits))
        );
        stale.fill(UNTURNED);
        self.linear_forcing.iter_mut().for_each(|forcing| forcing.is_forced = false);
        self.angular_forcing.iter_mut().for_each(|forcing| forcing.turns = false);
    }

    /// Fills the stretch's first rows, one per circle. Returns whether any is forced.
    fn load_discs(
        &mut self,
        circles: &mut [Row],
        params: &StepParams,
        model: &Model,
        discs: &Discs,
    ) -> bool {
        let Model { settings, bodies, .. } = model;
        let end = discs.grid.len().min(self.start + circles.len());
        let places: Range<usize> = self.start.min(end)..end;
        let states = &discs.states[places.clone()];
        self.linear[states.len()..circles.len()].fill(Row::default());
        for (linear, state) in self.linear.iter_mut().zip(states) {
            *linear = Row([state.velocity.x, state.velocity.y, 0.0, 0.0]);
        }
        dispatch!(params.level, simd => {
            for (start, circles) in places.clone().step_by(LANES).zip(circles.as_chunks_mut().0) {
                let [x, y, radius] = discs.grid.eight_circles(simd, start);
                let states = &discs.states[start..];
                let inverse_masses =
                    map_lanes(LANE_INDICES, |lane| states.get(lane).map_or(0.0, |it| it.inverse_mass));
                store_rows([x, y, radius, inverse_masses.simd_into(simd)], circles);
            }
        });

        let (has_gravity, mut any_forced) = (settings.gravity != Vec2::ZERO, false);
        if has_gravity || discs.needs.intersects(BodyFlags::FORCED | BodyFlags::SPINS) {
            for (place, state) in states.iter().enumerate() {
                if has_gravity || state.flags.intersects(BodyFlags::FORCED | BodyFlags::SPINS) {
                    let body = discs.grid.items()[self.start + place].body;
                    self.linear_forcing[place / LANES].set(
                        place % LANES,
                        &bodies.motion[body],
                        settings,
                        params.h,
                    );
                    if state.flags.contains(BodyFlags::SPINS) {
                        self.load_spin(place, body, params, bodies);
                    }
                    any_forced = true;
                }
            }
        }
        any_forced
    }

    /// Fills the stretch's last rows, one per mass.
    fn load_others(
        &mut self,
        masses: &mut [Mass],
        ground: usize,
        params: &StepParams,
        model: &Model,
    ) {
        let Model { settings, bodies, .. } = model;
        for (place, mass) in (self.linear.len() - masses.len()..).zip(masses) {
            let Some(&body) = bodies.awake.get((self.start + place).wrapping_sub(ground + 1))
            else {
                (self.linear[place], *mass) = Default::default();
                continue;
            };
            let motion = &bodies.motion[body];
            let is_dynamic = motion.is(BodyFlags::DYNAMIC);
            self.linear[place] = Row([motion.velocity.x, motion.velocity.y, 0.0, 0.0]);
            *mass = Mass { inverse: motion.unlocked(Vec2::splat(motion.inverse_mass)), is_dynamic };
            if is_dynamic {
                self.linear_forcing[place / LANES].set(place % LANES, motion, settings, params.h);
            }
            self.load_spin(place, body, params, bodies);
        }
    }

    #[inline(always)]
    fn load_spin(&mut self, place: usize, body: BodyId, params: &StepParams, bodies: &Bodies) {
        let frame = &bodies.frame[body];
        self.angular[place] = Row([frame.angular_velocity, 1.0, 0.0, frame.inverse_inertia]);
        let chunk = place / LANES - self.unturning_chunks();
        self.angular_forcing[chunk].set(place % LANES, &bodies.motion[body], frame, params);
    }
}
