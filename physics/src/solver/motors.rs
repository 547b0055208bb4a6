//! Solves drives and ground friction: one row per body, toward a velocity, with a limited impulse.
//!
//! A row concerns one body alone, so a pass is a stream over the bodies and needs no colouring.

use super::StepParams;
use super::bodies::SolverBodies;
use super::helm::{Course, Helmsman};
use super::rows;
use crate::contact::Discs;
use crate::id::BodyId;
use crate::math;
use crate::model::{Bodies, BodyFlags, Drives, Model, Motor, Settings};
use crate::simd::*;
use crate::storage::Column;

/// The motors of eight neighbouring rows. Impulses are changes of velocity, so the mass is 1.
#[derive(Clone, Copy, Debug, Default)]
struct LinearBatch {
    /// The first row, over eight.
    chunk: usize,
    target: Vec2Lanes,
    /// Zero in a lane with no motor.
    limit: Lanes,
    impulse: Vec2Lanes,
    bodies: [BodyId; LANES],
}

/// The same for turning.
#[derive(Clone, Copy, Debug, Default)]
struct AngularBatch {
    chunk: usize,
    target: Lanes,
    limit: Lanes,
    impulse: Lanes,
    bodies: [BodyId; LANES],
}

/// One kind of motor, on all the bodies that have it.
#[derive(Debug, Default)]
struct Motors {
    linear: Vec<LinearBatch>,
    angular: Vec<AngularBatch>,
}

/// A body and its row among the solver's bodies.
#[derive(Clone, Copy)]
struct Site {
    body: BodyId,
    row: usize,
    ground: usize,
}

impl Motors {
    /// Bodies must come in the order of their rows.
    #[inline(always)]
    fn load(
        &mut self,
        site: Site,
        motor: &Motor,
        course: Course,
        params: &StepParams,
        bodies: &Bodies,
    ) {
        let (Site { body, row, ground }, lane) = (site, site.row % LANES);
        let limit = |strength: f32| math::min(params.h * strength, Settings::MAX_SPEED);
        // A lane with no strength is not stored, so it must not start from an old impulse.
        let warm_share = |limit: f32| if limit > 0.0 { params.warm_share } else { 0.0 };

        let (motion, chunk) = (&bodies.motion[body], row / LANES);
        if self.linear.last().is_none_or(|batch| batch.chunk != chunk) {
            self.linear.push(LinearBatch { chunk, ..LinearBatch::default() });
        }
        let batch = self.linear.last_mut().expect("there is a batch for this row");
        batch.bodies[lane] = body;
        batch.target.set(lane, motion.unlocked(course.velocity));
        batch.limit.0[lane] = limit(motor.max_force * motion.inverse_mass);
        batch.impulse.set(lane, motion.unlocked(motor.impulse) * warm_share(batch.limit.0[lane]));

        if motor.max_torque > 0.0 && !motion.is(BodyFlags::LOCK_ANGLE) {
            let chunk = (row - ground) / LANES;
            if self.angular.last().is_none_or(|batch| batch.chunk != chunk) {
                self.angular.push(AngularBatch { chunk, ..AngularBatch::default() });
            }
            let batch = self.angular.last_mut().expect("there is a batch for this row");
            batch.bodies[lane] = body;
            batch.target.0[lane] = course.spin;
            batch.limit.0[lane] = limit(motor.max_torque * bodies.frame[body].inverse_inertia);
            batch.impulse.0[lane] = motor.spin_impulse * warm_share(batch.limit.0[lane]);
        }
    }

    fn store(&self, motors: &mut Column<BodyId, Motor>) {
        for batch in &self.linear {
            for lane in (0..LANES).filter(|&lane| batch.limit.0[lane] > 0.0) {
                motors[batch.bodies[lane]].impulse = batch.impulse.get(lane);
            }
        }
        for batch in &self.angular {
            for lane in (0..LANES).filter(|&lane| batch.limit.0[lane] > 0.0) {
                motors[batch.bodies[lane]].spin_impulse = batch.impulse.0[lane];
            }
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct MotorSolver {
    /// The drives, then the ground friction.
    kinds: [Motors; 2],
}

impl MotorSolver {
    pub fn is_empty(&self) -> bool {
        self.kinds.iter().all(|kind| kind.linear.is_empty())
    }

    /// Loads the motors, and turns the driven bodies of fixed rotation.
    pub fn prepare(&mut self, params: &StepParams, model: &mut Model, discs: &Discs, ground: u32) {
        for kind in &mut self.kinds {
            kind.linear.clear();
            kind.angular.clear();
        }
        let Model { bodies, drives, .. } = model;
        if drives.motors.is_empty() && drives.frictions.is_empty() {
            return;
        }
        let (mut helmsman, ground) = (Helmsman::new(params.dt), ground as usize);
        let uses_discs = discs.needs.intersects(BodyFlags::DRIVEN | BodyFlags::GROUNDED);
        let discs = if uses_discs { discs.grid.items() } else { &[] };
        for row in (0..discs.len()).chain(ground + 1..ground + 1 + bodies.awake.len()) {
            let body =
                discs.get(row).map_or_else(|| bodies.awake[row - ground - 1], |disc| disc.body);
            let flags = bodies.motion[body].flags;
            let site = Site { body, row, ground };
            if flags.contains(BodyFlags::DRIVEN | BodyFlags::DYNAMIC) {
                let course = helmsman.steer(body, drives, bodies);
                self.kinds[0].load(site, &drives.motors[body], course, params, bodies);
            }
            if flags.contains(BodyFlags::GROUNDED | BodyFlags::DYNAMIC) {
                self.kinds[1].load(site, &drives.frictions[body], Course::REST, params, bodies);
            }
        }
    }

    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, bodies: &mut SolverBodies) {
        for kind in &self.kinds {
            for batch in &kind.linear {
                let rows = &mut bodies.linear.as_chunks_mut().0[batch.chunk];
                let ([x, y, dx, dy], impulse) = (load_rows(simd, rows), batch.impulse.load(simd));
                store_rows([x + impulse.x, y + impulse.y, dx, dy], rows);
            }
            for batch in &kind.angular {
                let rows = &mut bodies.angular.as_chunks_mut().0[batch.chunk];
                let [spin, cos, sin, spare] = load_rows(simd, rows);
                store_rows([spin + batch.impulse.load(simd), cos, sin, spare], rows);
            }
        }
    }

    /// A motor has no position error, so this serves both passes.
    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies) {
        for kind in &mut self.kinds {
            for batch in &mut kind.linear {
                let rows = &mut bodies.linear.as_chunks_mut().0[batch.chunk];
                let ([x, y, dx, dy], old) = (load_rows(simd, rows), batch.impulse.load(simd));
                let wanted = old + (batch.target.load(simd) - Vec2x8 { x, y });
                let (size, limit) = (wanted.dot(wanted).sqrt(), batch.limit.load(simd));
                let new =
                    wanted * size.simd_gt(limit).select(limit / size, f32x8::splat(simd, 1.0));
                batch.impulse.store(new);
                store_rows([x + (new.x - old.x), y + (new.y - old.y), dx, dy], rows);
            }
            for batch in &mut kind.angular {
                let rows = &mut bodies.angular.as_chunks_mut().0[batch.chunk];
                let ([spin, cos, sin, spare], old) =
                    (load_rows(simd, rows), batch.impulse.load(simd));
                let excess = spin - batch.target.load(simd);
                let new = rows::grip(old, f32x8::splat(simd, 1.0), excess, batch.limit.load(simd));
                batch.impulse.store(new);
                store_rows([spin + (new - old), cos, sin, spare], rows);
            }
        }
    }

    pub fn store(&self, drives: &mut Drives) {
        self.kinds[0].store(&mut drives.motors);
        self.kinds[1].store(&mut drives.frictions);
    }
}
