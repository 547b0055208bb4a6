//! Solves drives and ground friction: one row per body, toward a velocity, with a limited impulse.
//!
//! A row concerns one body alone, so a pass is a stream over the bodies and needs no colouring.

use slotmap::Key;

use super::bodies::{SolverBodies, Stretch};
use super::helm::{Course, Helmsman};
use super::{Pass, StepParams, rows};
use crate::contact::Discs;
use crate::id::BodyId;
use crate::math;
use crate::model::{BodyFlags, Drives, Frame, Model, Motion, Motor, Settings};
use crate::simd::*;
use crate::tasks::{Share, Team};

/// The motors of eight neighbouring rows. Impulses are changes of velocity, so the mass is 1.
#[derive(Clone, Copy, Debug, Default)]
struct LinearBatch {
    /// The first row within its stretch, over eight.
    chunk: usize,
    target: Vec2Lanes,
    /// Zero in a lane with no motor.
    limit: Lanes,
    impulse: Vec2Lanes,
}

/// The same for turning.
#[derive(Clone, Copy, Debug, Default)]
struct AngularBatch {
    chunk: usize,
    target: Lanes,
    limit: Lanes,
    impulse: Lanes,
}

/// One kind of motor, on the bodies of one stretch that have it.
#[derive(Debug, Default)]
struct Motors {
    linear: Vec<LinearBatch>,
    angular: Vec<AngularBatch>,
}

impl Motors {
    /// Bodies must come in the order of their places in the stretch.
    #[inline(always)]
    fn load(
        &mut self,
        place: usize,
        (motion, frame): (&Motion, &Frame),
        motor: &Motor,
        course: Course,
        params: &StepParams,
    ) {
        let (chunk, lane) = (place / LANES, place % LANES);
        let limit = |strength: f32| math::min(params.h * strength, Settings::MAX_SPEED);
        // A lane with no strength is not stored, so it must not start from an old impulse.
        let warm_share = |limit: f32| if limit > 0.0 { params.warm_share } else { 0.0 };

        if self.linear.last().is_none_or(|batch| batch.chunk != chunk) {
            self.linear.push(LinearBatch { chunk, ..LinearBatch::default() });
        }
        let batch = self.linear.last_mut().expect("there is a batch for this row");
        batch.target.set(lane, motion.unlocked(course.velocity));
        batch.limit.0[lane] = limit(motor.max_force * motion.inverse_mass);
        batch.impulse.set(lane, motion.unlocked(motor.impulse) * warm_share(batch.limit.0[lane]));

        if !motion.is(BodyFlags::LOCK_ANGLE) && motor.max_torque > 0.0 {
            if self.angular.last().is_none_or(|batch| batch.chunk != chunk) {
                self.angular.push(AngularBatch { chunk, ..AngularBatch::default() });
            }
            let batch = self.angular.last_mut().expect("there is a batch for this row");
            batch.target.0[lane] = course.spin;
            batch.limit.0[lane] = limit(motor.max_torque * frame.inverse_inertia);
            batch.impulse.0[lane] = motor.spin_impulse * warm_share(batch.limit.0[lane]);
        }
    }

    #[inline(always)]
    fn warm_start<S: Simd>(&self, simd: S, bodies: &mut Stretch<'_>) {
        for batch in &self.linear {
            let rows = &mut bodies.linear.as_chunks_mut().0[batch.chunk];
            let ([x, y, dx, dy], impulse) = (load_rows(simd, rows), batch.impulse.load(simd));
            store_rows([x + impulse.x, y + impulse.y, dx, dy], rows);
        }
        for batch in &self.angular {
            let rows = &mut bodies.angular.as_chunks_mut().0[batch.chunk];
            let [spin, cos, sin, mark] = load_rows(simd, rows);
            store_rows([spin + batch.impulse.load(simd), cos, sin, mark], rows);
        }
    }

    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, bodies: &mut Stretch<'_>) {
        for batch in &mut self.linear {
            let rows = &mut bodies.linear.as_chunks_mut::<LANES>().0[batch.chunk];
            let (loaded, old) =
                (RowLanes::from_fn(simd, |lane| rows[lane]), batch.impulse.load(simd));
            let [x, y, ..] = loaded.columns();
            let mut new = old + (batch.target.load(simd) - Vec2x8 { x, y });
            let (size_squared, limit) = (new.dot(new), batch.limit.load(simd));
            let is_strained = size_squared.simd_gt(limit * limit);
            if is_strained.any_true() {
                new =
                    new * is_strained.select(limit / size_squared.sqrt(), f32x8::splat(simd, 1.0));
            }
            batch.impulse.store(new);
            let change = RowLanes::from_two_columns(new.x - old.x, new.y - old.y);
            (loaded + change).for_each(|lane, row| rows[lane] = row);
        }
        for batch in &mut self.angular {
            let rows = &mut bodies.angular.as_chunks_mut().0[batch.chunk];
            let ([spin, cos, sin, mark], old) = (load_rows(simd, rows), batch.impulse.load(simd));
            let excess = spin - batch.target.load(simd);
            let new = rows::grip(old, f32x8::splat(simd, 1.0), excess, batch.limit.load(simd));
            batch.impulse.store(new);
            store_rows([spin + (new - old), cos, sin, mark], rows);
        }
    }

    fn store(&self, mut motors: Share<'_, BodyId, Motor>) {
        for batch in &self.linear {
            (2 * LANES..3 * LANES).for_each(|ahead| motors.prefetch(batch.chunk * LANES + ahead));
            for lane in (0..LANES).filter(|&lane| batch.limit.0[lane] > 0.0) {
                motors[batch.chunk * LANES + lane].impulse = batch.impulse.get(lane);
            }
        }
        for batch in &self.angular {
            for lane in (0..LANES).filter(|&lane| batch.limit.0[lane] > 0.0) {
                motors[batch.chunk * LANES + lane].spin_impulse = batch.impulse.0[lane];
            }
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct MotorSolver {
    /// The body in each row, or the null id.
    bodies: Vec<BodyId>,
    /// Per stretch of rows: the drives, then the ground friction.
    stretches: Vec<[Motors; 2]>,
    is_used: bool,
}

impl MotorSolver {
    pub fn is_empty(&self) -> bool {
        !self.is_used
    }

    /// Loads the motors, and turns the driven bodies of fixed rotation.
    pub fn prepare(
        &mut self,
        team: &Team,
        params: &StepParams,
        model: &mut Model,
        discs: &Discs,
        solver_bodies: &SolverBodies,
    ) {
        let Model { bodies, drives, .. } = model;
        self.is_used = false;
        if drives.motors.is_empty() && drives.frictions.is_empty() {
            return;
        }
        self.bodies.clear();
        if discs.needs.intersects(BodyFlags::DRIVEN | BodyFlags::GROUNDED) {
            self.bodies.extend(discs.grid.items().iter().map(|disc| disc.body));
        }
        self.bodies.resize(solver_bodies.ground as usize + 1, BodyId::default());
        self.bodies.extend(&bodies.awake);

        let len = solver_bodies.stretch_len(team);
        self.stretches.resize_with(self.bodies.len().div_ceil(len), Default::default);
        let motions = Share::split(team, bodies.motion.as_mut_slice(), &self.bodies, len);
        let frames = Share::split(team, bodies.frame.as_mut_slice(), &self.bodies, len);
        let parts = self.stretches.iter_mut().zip(motions.zip(frames));
        team.map(
            parts,
            |(kinds, shares)| load(kinds, shares, drives, params),
            |any| self.is_used |= any,
        );
    }

    pub fn sweep(
        &mut self,
        team: &Team,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        // A motor has no error of position to relax. It is solved just before the bodies move.
        if !self.is_used || pass == Pass::Relax {
            return;
        }
        team.each(self.stretches.iter_mut().zip(bodies.stretches(team)), |(kinds, mut rows)| {
            for motors in kinds {
                if pass == Pass::WarmStart {
                    dispatch!(params.level, simd => motors.warm_start(simd, &mut rows));
                } else {
                    dispatch!(params.level, simd => motors.solve(simd, &mut rows));
                }
            }
        });
    }

    pub fn store(&self, team: &Team, drives: &mut Drives, bodies: &SolverBodies) {
        if !self.is_used {
            return;
        }
        let len = bodies.stretch_len(team);
        let motors = Share::split(team, drives.motors.as_mut_slice(), &self.bodies, len);
        let frictions = Share::split(team, drives.frictions.as_mut_slice(), &self.bodies, len);
        team.each(
            self.stretches.iter().zip(motors.zip(frictions)),
            |(kinds, (motors, frictions))| {
                kinds[0].store(motors);
                kinds[1].store(frictions);
            },
        );
    }
}

/// Loads the motors of one stretch. Returns whether it has any.
fn load(
    kinds: &mut [Motors; 2],
    (mut motions, mut frames): (Share<'_, BodyId, Motion>, Share<'_, BodyId, Frame>),
    drives: &Drives,
    params: &StepParams,
) -> bool {
    for kind in &mut *kinds {
        kind.linear.clear();
        kind.angular.clear();
    }
    let mut helmsman = Helmsman::new(params.dt);
    for (place, &body) in motions.keys().iter().enumerate().filter(|(_, body)| !body.is_null()) {
        motions.prefetch(place + 16);
        drives.motors.prefetch(motions.keys().get(place + 16).copied());
        if let Some(&soon) = motions.keys().get(place + 8).filter(|it| !it.is_null())
            && motions[place + 8].is(BodyFlags::AIMING)
        {
            frames.prefetch(place + 8);
            drives.helms.prefetch(Some(soon));
        }
        let (motion, frame) = (&mut motions[place], &mut frames[place]);
        if motion.flags.contains(BodyFlags::DRIVEN | BodyFlags::DYNAMIC) {
            let motor = &drives.motors[body];
            let course = helmsman.steer(motor, &drives.helms[body], motion, frame);
            kinds[0].load(place, (motion, frame), motor, course, params);
        }
        if motion.flags.contains(BodyFlags::GROUNDED | BodyFlags::DYNAMIC) {
            kinds[1].load(place, (motion, frame), &drives.frictions[body], Course::REST, params);
        }
    }
    kinds.iter().any(|kind| !kind.linear.is_empty())
}
