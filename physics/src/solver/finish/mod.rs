//! Writes the solver's results to the bodies, and times how long each has been at rest.

mod body;
mod lanes;

use std::sync::atomic::AtomicBool;

use super::StepParams;
use super::bodies::{MIN_BODIES_PER_TASK, SolverBodies};
use crate::broad_phase::{Disc, Discs};
use crate::math::max;
use crate::model::{BodyFlags, Model, Motion, PoseData, Settings};
use crate::simd::{LANES, Simd, dispatch};
use crate::tasks::{DisjointMut, Workers};

/// Overlap that is being pushed apart moves a body without giving it speed. So the sleep test also
/// takes its displacement over the step's time, times this weight, as Box2D's does.
const POSITION_SPEED_WEIGHT: f32 = 0.5;

/// The inputs that the finishing of every body shares.
#[derive(Clone, Copy)]
struct Finish<'a> {
    solved: &'a SolverBodies,
    settings: &'a Settings,
    dt: f32,
    /// Whether the two-body solver had contacts. If not, no disc can have been marked as
    /// overflowed.
    has_contacts: bool,
    has_invalid: &'a AtomicBool,
}

/// The longest rest time and the greatest translation among some bodies.
#[derive(Clone, Copy, Default)]
struct Maxima {
    rest_time: f32,
    translation_squared: f32,
}

impl Maxima {
    #[inline(always)]
    fn include(&mut self, other: Self) {
        self.rest_time = max(other.rest_time, self.rest_time);
        self.translation_squared = max(other.translation_squared, self.translation_squared);
    }
}

/// Returns the longest that a body has rested.
pub(super) fn move_bodies(
    workers: &Workers,
    params: &StepParams,
    solved: &SolverBodies,
    has_contacts: bool,
    Model { settings, bodies, .. }: &mut Model,
    Discs { grid, features, .. }: &mut Discs,
) -> f32 {
    let finish =
        Finish { solved, settings, dt: params.dt, has_contacts, has_invalid: &bodies.has_invalid };
    let mut maxima = Maxima::default();

    let len = workers.part_len(grid.len(), MIN_BODIES_PER_TASK);
    let (discs, centers) = grid.centers_mut(len);
    let spinning = if features.contains(BodyFlags::SPINS) { discs } else { (&[]).into() };
    let mut poses = DisjointMut::split_column(workers, &mut bodies.poses, spinning, len);
    let motions = DisjointMut::split_column(workers, &mut bodies.motion, discs, len);
    workers.map(
        (0..).step_by(len).zip(motions.zip(centers)).map(move |part| (part, poses.next())),
        |((start, (motions, centers)), poses)| {
            dispatch!(params.level, simd => finish.discs(simd, start, motions, poses, centers))
        },
        |found| maxima.include(found),
    );
    grid.add_drift(maxima.translation_squared.sqrt());

    let len = workers.part_len(bodies.awake.len(), MIN_BODIES_PER_TASK / 4);
    let motions = DisjointMut::split_column(workers, &mut bodies.motion, &bodies.awake, len);
    let poses = DisjointMut::split_column(workers, &mut bodies.poses, &bodies.awake, len);
    workers.map(
        (solved.ground as usize + 1..).step_by(len).zip(motions.zip(poses)),
        |(start, (mut motions, mut poses))| {
            let mut maxima = Maxima::default();
            for index in 0..motions.keys().len() {
                maxima.include(finish.body(
                    start + index,
                    &mut motions[index],
                    Some(&mut poses[index]),
                ));
            }
            maxima
        },
        |found| maxima.include(found),
    );
    maxima.rest_time
}

impl Finish<'_> {
    /// Moves the discs from `start` on, and their centres in the grid.
    #[inline(always)]
    fn discs<S: Simd>(
        self,
        simd: S,
        start: usize,
        mut motions: DisjointMut<'_, Disc, Motion>,
        mut poses: Option<DisjointMut<'_, Disc, PoseData>>,
        [xs, ys]: [&mut [f32]; 2],
    ) -> Maxima {
        let (mut maxima, mut lanes) = (Maxima::default(), lanes::MaximaLanes::new(simd));
        for (first, (xs, ys)) in
            (0..).step_by(LANES).zip(xs.chunks_mut(LANES).zip(ys.chunks_mut(LANES)))
        {
            motions.prefetch_eight(first + 2 * LANES);
            if let (Some(xs), Some(ys)) = (xs.first_chunk_mut(), ys.first_chunk_mut())
                && lanes.try_finish(self, start + first, (&mut motions, first), [xs, ys])
            {
                continue;
            }
            for (index, (x, y)) in (first..).zip(xs.iter_mut().zip(ys)) {
                let motion = &mut motions[index];
                let pose = poses.as_mut().filter(|_| motion.is(BodyFlags::SPINS));
                maxima.include(self.body(start + index, motion, pose.map(|it| &mut it[index])));
                [*x, *y] = motion.center.into();
            }
        }
        maxima.include(lanes.maxima());
        maxima
    }
}
