//! Writes the solver's results to the bodies, and times how long each has been at rest.

mod body;
mod units;

use std::sync::atomic::AtomicBool;

use super::StepParams;
use super::bodies::{LEAST_ROWS, SolverBodies};
use crate::broad_phase::{Disc, Discs};
use crate::math::max;
use crate::model::{BodyFlags, Model, Motion, PoseData, Settings};
use crate::simd::{LANES, Simd, dispatch};
use crate::tasks::{DisjointMut, Workers};

/// Overlap that is being pushed apart moves a body without giving it speed. Such motion counts
/// against rest at this weight.
const DRIFT_WEIGHT: f32 = 0.5;

/// What is the same for every body.
#[derive(Clone, Copy)]
struct Finish<'a> {
    solved: &'a SolverBodies,
    settings: &'a Settings,
    dt: f32,
    /// If not, no disc can have been marked as overflowed.
    has_contacts: bool,
    has_strays: &'a AtomicBool,
}

/// The greatest of some bodies' results.
#[derive(Clone, Copy, Default)]
struct Extremes {
    rest_time: f32,
    shift_squared: f32,
}

impl Extremes {
    #[inline(always)]
    fn include(&mut self, other: Self) {
        self.rest_time = max(other.rest_time, self.rest_time);
        self.shift_squared = max(other.shift_squared, self.shift_squared);
    }
}

/// Returns the longest that a body has rested.
pub(super) fn move_bodies(
    workers: &Workers,
    params: &StepParams,
    solved: &SolverBodies,
    has_contacts: bool,
    Model { settings, bodies, .. }: &mut Model,
    Discs { grid, needs, .. }: &mut Discs,
) -> f32 {
    let finish =
        Finish { solved, settings, dt: params.dt, has_contacts, has_strays: &bodies.has_strays };
    let mut extremes = Extremes::default();

    let len = workers.part_len(grid.len(), LEAST_ROWS);
    let (discs, centers) = grid.centers_mut(len);
    let spinners = if needs.contains(BodyFlags::SPINS) { discs } else { &[] };
    let mut frames = DisjointMut::split(workers, bodies.frame.as_mut_slice(), spinners, len);
    let motions = DisjointMut::split(workers, bodies.motion.as_mut_slice(), discs, len);
    workers.map(
        (0..).step_by(len).zip(motions.zip(centers)).map(move |part| (part, frames.next())),
        |((start, (motions, centers)), frames)| {
            dispatch!(params.level, simd => finish.discs(simd, start, motions, frames, centers))
        },
        |found| extremes.include(found),
    );
    grid.add_drift(extremes.shift_squared.sqrt());

    let len = workers.part_len(bodies.awake.len(), LEAST_ROWS / 4);
    let motions = DisjointMut::split(workers, bodies.motion.as_mut_slice(), &bodies.awake, len);
    let frames = DisjointMut::split(workers, bodies.frame.as_mut_slice(), &bodies.awake, len);
    workers.map(
        (solved.ground as usize + 1..).step_by(len).zip(motions.zip(frames)),
        |(start, (mut motions, mut frames))| {
            let mut extremes = Extremes::default();
            for place in 0..motions.keys().len() {
                extremes.include(finish.body(
                    start + place,
                    &mut motions[place],
                    Some(&mut frames[place]),
                ));
            }
            extremes
        },
        |found| extremes.include(found),
    );
    extremes.rest_time
}

impl Finish<'_> {
    /// Moves the discs from row `start` on, and their centres in the grid.
    #[inline(always)]
    fn discs<S: Simd>(
        self,
        simd: S,
        start: usize,
        mut motions: DisjointMut<'_, Disc, Motion>,
        mut frames: Option<DisjointMut<'_, Disc, PoseData>>,
        [xs, ys]: [&mut [f32]; 2],
    ) -> Extremes {
        let (mut extremes, mut units) = (Extremes::default(), units::Units::new(simd));
        for (first, (xs, ys)) in
            (0..).step_by(LANES).zip(xs.chunks_mut(LANES).zip(ys.chunks_mut(LANES)))
        {
            motions.prefetch_eight(first + 2 * LANES);
            if let (Some(xs), Some(ys)) = (xs.first_chunk_mut(), ys.first_chunk_mut())
                && units.try_finish(self, start + first, (&mut motions, first), [xs, ys])
            {
                continue;
            }
            for (place, (x, y)) in (first..).zip(xs.iter_mut().zip(ys)) {
                let motion = &mut motions[place];
                let frame = frames.as_mut().filter(|_| motion.is(BodyFlags::SPINS));
                extremes.include(self.body(start + place, motion, frame.map(|it| &mut it[place])));
                [*x, *y] = motion.center.into();
            }
        }
        extremes.include(units.extremes());
        extremes
    }
}
