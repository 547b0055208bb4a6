//! Solves drives and ground friction. Each is a motor: a velocity constraint on one body, with a
//! clamped impulse.
//!
//! As no constraint links two bodies, a pass runs straight through the bodies and needs no
//! colouring.

mod batches;
mod heading;
mod load;

use super::bodies::SolverBodies;
use super::{Pass, Stage, StepParams};
use crate::broad_phase::Discs;
use crate::id::BodyId;
use crate::model::{BodyFlags, Drives, Model};
use crate::simd::dispatch;
use crate::tasks::{DisjointMut, Workers};
use batches::MotorBatches;
use load::load;

/// Solves the drives and ground friction of all awake bodies.
#[derive(Debug, Default)]
pub(super) struct MotorSolver {
    /// The id of each solver body. It is null for the ground and for padding, and for all discs if
    /// none has a motor.
    bodies: Vec<BodyId>,
    /// For each worker's range of solver bodies: the drives, then the ground friction.
    ranges: Vec<[MotorBatches; 2]>,
    is_used: bool,
    /// Whether any awake body may have avoidance.
    has_speed_limits: bool,
}

impl MotorSolver {
    pub fn is_empty(&self) -> bool {
        !self.is_used
    }

    /// Loads the motors, and turns the driven bodies of fixed rotation.
    pub fn prepare(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        model: &mut Model,
        discs: &Discs,
        solver_bodies: &SolverBodies,
    ) {
        let Model { bodies, drives, .. } = model;
        (self.is_used, self.has_speed_limits) = (false, drives.avoider_count > 0);
        if drives.motors.is_empty() && drives.frictions.is_empty() {
            return;
        }
        self.bodies.clear();
        if discs.features.intersects(BodyFlags::DRIVEN | BodyFlags::HAS_GROUND_FRICTION) {
            self.bodies.extend(discs.grid.items().iter().map(|disc| disc.body));
        }
        self.bodies.resize(solver_bodies.ground as usize + 1, BodyId::default());
        self.bodies.extend(&bodies.awake);

        let len = solver_bodies.range_len(workers);
        self.ranges.resize_with(self.bodies.len().div_ceil(len), Default::default);
        let motions = DisjointMut::split_column(workers, &mut bodies.motion, &self.bodies, len);
        let poses = DisjointMut::split_column(workers, &mut bodies.poses, &self.bodies, len);
        let parts = self.ranges.iter_mut().zip(motions.zip(poses));
        workers.map(
            parts,
            |(kinds, data)| dispatch!(params.level, simd => load(simd, kinds, data, drives, params)),
            |any| self.is_used |= any,
        );
    }

    pub fn store(&self, workers: &Workers, drives: &mut Drives, bodies: &SolverBodies) {
        if !self.is_used {
            return;
        }
        let len = bodies.range_len(workers);
        let motors = DisjointMut::split_column(workers, &mut drives.motors, &self.bodies, len);
        let frictions =
            DisjointMut::split_column(workers, &mut drives.frictions, &self.bodies, len);
        workers.each(
            self.ranges.iter().zip(motors.zip(frictions)),
            |(kinds, (motors, frictions))| {
                kinds[0].store(motors);
                kinds[1].store(frictions);
            },
        );
    }

    /// Slows each body that is over its drive's speed limit to `limit(body)`.
    pub fn limit_speeds(
        &self,
        workers: &Workers,
        bodies: &mut SolverBodies,
        limit: impl Fn(BodyId) -> f32 + Sync,
    ) {
        if self.is_used && self.has_speed_limits {
            workers.each(self.ranges.iter().zip(bodies.ranges(workers)), |([drives, _], range)| {
                drives.limit_speeds(range.linear, |index| limit(self.bodies[range.start + index]));
            });
        }
    }
}

impl Stage for MotorSolver {
    fn solve(
        &mut self,
        workers: &Workers,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        // A motor has no position error, so the relax pass has nothing to undo. It is solved in the
        // biased solve, just before positions are integrated.
        if !self.is_used || pass == Pass::Relax {
            return;
        }
        workers.each(self.ranges.iter_mut().zip(bodies.ranges(workers)), |(kinds, mut range)| {
            for motors in kinds {
                if pass == Pass::WarmStart {
                    dispatch!(params.level, simd => motors.warm_start(simd, &mut range));
                } else {
                    dispatch!(params.level, simd => motors.solve(simd, &mut range));
                }
            }
        });
    }
}
