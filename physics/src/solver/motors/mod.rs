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
use crate::simd::{LANES, Vec2Lanes, dispatch};
use crate::tasks::{DisjointMut, Keys, Workers};
use batches::MotorBatches;
use load::RangeLoader;

/// Solves the drives and ground friction of all awake bodies.
#[derive(Debug, Default)]
pub(super) struct MotorSolver {
    /// The id of each solver body. It is null for the ground and for padding, and for all discs if
    /// none has a motor.
    bodies: Keys<BodyId>,
    /// If push rules need them, the target velocities of each eight discs. Those of discs with no drive
    /// mean nothing.
    pub targets: Vec<Vec2Lanes>,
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
        solver_bodies: &mut SolverBodies,
    ) {
        let needs_targets = model.modifies_contacts() && discs.features.contains(BodyFlags::DRIVEN);
        self.targets
            .resize(if needs_targets { discs.state_chunks().len() } else { 0 }, Default::default());
        let Model { bodies, drives, .. } = model;
        (self.is_used, self.has_speed_limits) = (false, drives.avoider_count > 0);
        if drives.motors.is_empty() && drives.frictions.is_empty() {
            return;
        }
        self.list_bodies(workers, discs, &bodies.awake, solver_bodies);

        let len = solver_bodies.range_len(workers);
        self.ranges.resize_with(self.bodies.len().div_ceil(len), Default::default);
        let motions = &bodies.motion;
        let poses = DisjointMut::split_column(workers, &mut bodies.poses, self.bodies.list(), len);
        let mut discs = discs.state_chunks().chunks(len / LANES);
        let mut targets = self.targets.chunks_mut(len / LANES);
        let states = solver_bodies.drive_states.chunks_mut(len / LANES);
        let loaders = poses.zip(states).map(|(poses, drive_states)| {
            let (discs, targets) =
                (discs.next().unwrap_or_default(), targets.next().unwrap_or_default());
            RangeLoader { params, drives, discs, motions, poses, drive_states, targets }
        });
        workers.each(loaders.zip(&mut self.ranges), |(loader, kinds)| {
            dispatch!(params.level, simd => loader.load(simd, kinds));
        });
        self.is_used = self.ranges.as_flattened().iter().any(|it| !it.is_empty());
    }

    fn list_bodies(
        &mut self,
        workers: &Workers,
        discs: &Discs,
        others: &[BodyId],
        solver_bodies: &SolverBodies,
    ) {
        let has_motors =
            discs.features.intersects(BodyFlags::DRIVEN | BodyFlags::HAS_GROUND_FRICTION);
        let discs = if has_motors { discs.grid.items() } else { &[] };
        workers.fill(&mut self.bodies, discs.len(), |index| discs[index].body);
        self.bodies.resize(solver_bodies.ground as usize + 1, BodyId::default());
        self.bodies.extend(others);
        self.bodies.resize(solver_bodies.linear.len(), BodyId::default());
    }

    pub fn store(&self, workers: &Workers, drives: &mut Drives, bodies: &SolverBodies) {
        if !self.is_used {
            return;
        }
        let len = bodies.range_len(workers);
        let [motors, frictions] = [&mut drives.impulses, &mut drives.friction_impulses]
            .map(|impulses| DisjointMut::split_column(workers, impulses, self.bodies.list(), len));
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
