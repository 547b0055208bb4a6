//! How far the bodies went in the step that has just been solved.

use std::ops::Range;

use glam::Vec2;

use super::{Solver, StepParams};
use crate::collide::Sweep;
use crate::id::BodyId;
use crate::math::Rot;
use crate::model::{Bodies, BodyFlags};
use crate::simd::*;

impl Solver {
    /// The displacement of the disc at an index in the grid.
    #[inline]
    pub fn disc_translation(&self, index: usize) -> Vec2 {
        let Quad([_, _, dx, dy]) = self.bodies.linear[index];
        Vec2::new(dx, dy)
    }

    /// The displacements of eight discs, from a multiple of eight on.
    #[inline(always)]
    pub fn disc_translations<S: Simd>(&self, simd: S, start: usize) -> Vec2x8<S> {
        let [_, _, x, y] = load_quads(simd, &self.bodies.linear.as_chunks().0[start / LANES]);
        Vec2x8 { x, y }
    }

    /// Visits the discs in a range of the grid that moved more than `distance`, with their displacements.
    pub fn for_each_disc_beyond(
        &self,
        distance: f32,
        indices: Range<usize>,
        params: &StepParams,
        mut visit: impl FnMut(usize, Vec2),
    ) {
        let chunks = indices.start / LANES..indices.end.div_ceil(LANES);
        dispatch!(params.level, simd => for chunk in chunks {
            let moves = self.disc_translations(simd, chunk * LANES);
            let beyond = set_lanes(moves.dot(moves).simd_gt(distance * distance).to_bitmask());
            for index in beyond.map(|lane| chunk * LANES + lane).filter(|it| indices.contains(it)) {
                visit(index, self.disc_translation(index));
            }
        });
    }

    /// Like [`Self::travel`], by an index in the list of awake bodies. It reads no body, and so does
    /// not know of those that were kept from moving.
    #[inline]
    pub fn awake_travel(&self, index: usize) -> (Vec2, Rot) {
        self.bodies.travel(self.bodies.ground as usize + 1 + index)
    }

    /// The displacement of a body's centre, and its turn.
    #[inline]
    pub fn travel(&self, body: BodyId, bodies: &Bodies) -> (Vec2, Rot) {
        if bodies.motion[body].is(BodyFlags::SLEEP_CANDIDATE | BodyFlags::INVALID) {
            return (Vec2::ZERO, Rot::IDENTITY);
        }
        self.bodies.travel(self.bodies.index_of(body, bodies) as usize)
    }

    /// Whether only forces acted on a body in the last sub-step. The world must have gravity.
    #[inline]
    pub fn is_unconstrained(&self, body: BodyId, bodies: &Bodies) -> bool {
        self.bodies.is_unconstrained(self.bodies.index_of(body, bodies) as usize)
    }

    /// What gravity and the applied forces added to a body's velocity in each sub-step.
    pub fn velocity_change(&self, body: BodyId, bodies: &Bodies) -> Vec2 {
        self.bodies.forced_change(self.bodies.index_of(body, bodies) as usize)
    }

    /// A body's sweep through the step, from its old pose to the one that the solver gave it.
    pub fn sweep(&self, body: BodyId, bodies: &Bodies) -> Sweep {
        let (translation, turn) = self.travel(body, bodies);
        let (end_center, end_rotation) = (bodies.motion[body].center, bodies.rotation(body));
        Sweep {
            local_center: bodies.poses[body].local_center,
            start_center: end_center - translation,
            end_center,
            start_rotation: if turn.sin == 0.0 {
                end_rotation
            } else {
                (turn.inverse() * end_rotation).normalized()
            },
            end_rotation,
        }
    }
}
