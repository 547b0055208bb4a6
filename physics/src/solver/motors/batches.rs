//! Motors in lanes, and the passes over them.

use super::heading::Course;
use crate::id::BodyId;
use crate::math;
use crate::model::{BodyFlags, Motion, Motor, PoseData, Settings};
use crate::simd::*;
use crate::solver::bodies::BodyRange;
use crate::solver::{StepParams, rows};
use crate::tasks::DisjointMut;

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
pub(super) struct Motors {
    linear: Vec<LinearBatch>,
    angular: Vec<AngularBatch>,
}

impl Motors {
    pub fn clear(&mut self) {
        self.linear.clear();
        self.angular.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.linear.is_empty()
    }

    /// Bodies must come in the order of their places in the stretch.
    #[inline(always)]
    pub fn load(
        &mut self,
        place: usize,
        (motion, frame): (&Motion, &PoseData),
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

    /// Like [`Self::load`], for a whole chunk of bodies that are free to move and cannot turn.
    /// Returns a bit for each that has a target.
    #[inline(always)]
    pub fn load_units<S: Simd>(
        &mut self,
        chunk: usize,
        motors: [&Motor; LANES],
        inverse_mass: f32x8<S>,
        params: &StepParams,
    ) -> u64 {
        let simd = inverse_mass.simd;
        let [x, y, max_force, _] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let Motor { target, max_force, max_torque, .. } = *motors[lane];
                Quad([target.x, target.y, max_force, max_torque])
            },
        );
        let [held_x, held_y, ..] = columns(
            simd,
            #[inline(always)]
            |lane| Quad([motors[lane].impulse.x, motors[lane].impulse.y, 0.0, 0.0]),
        );
        let limit = min(max_force * inverse_mass * params.h, Settings::MAX_SPEED);
        let warm_share = limit
            .simd_gt(0.0)
            .select(f32x8::splat(simd, params.warm_share), f32x8::splat(simd, 0.0));

        let mut batch = LinearBatch { chunk, ..LinearBatch::default() };
        batch.target.store(Vec2x8 { x, y });
        batch.limit.store(limit);
        batch.impulse.store(Vec2x8 { x: held_x, y: held_y } * warm_share);
        self.linear.push(batch);
        (x.simd_ne(0.0) | y.simd_ne(0.0)).to_bitmask()
    }

    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, bodies: &mut BodyRange<'_>) {
        for batch in &self.linear {
            let rows = &mut bodies.linear.as_chunks_mut().0[batch.chunk];
            let ([x, y, dx, dy], impulse) = (load_quads(simd, rows), batch.impulse.load(simd));
            store_quads([x + impulse.x, y + impulse.y, dx, dy], rows);
        }
        for batch in &self.angular {
            let rows = &mut bodies.angular.as_chunks_mut().0[batch.chunk];
            let [spin, cos, sin, mark] = load_quads(simd, rows);
            store_quads([spin + batch.impulse.load(simd), cos, sin, mark], rows);
        }
    }

    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, bodies: &mut BodyRange<'_>) {
        for batch in &mut self.linear {
            let rows = &mut bodies.linear.as_chunks_mut::<LANES>().0[batch.chunk];
            let (loaded, old) =
                (QuadLanes::from_fn(simd, |lane| rows[lane]), batch.impulse.load(simd));
            let [x, y, ..] = loaded.columns();
            let mut new = old + (batch.target.load(simd) - Vec2x8 { x, y });
            let (size_squared, limit) = (new.dot(new), batch.limit.load(simd));
            let is_strained = size_squared.simd_gt(limit * limit);
            if is_strained.any_true() {
                new =
                    new * is_strained.select(limit / size_squared.sqrt(), f32x8::splat(simd, 1.0));
            }
            batch.impulse.store(new);
            let change = QuadLanes::from_two_columns(new.x - old.x, new.y - old.y);
            (loaded + change).for_each(|lane, row| rows[lane] = row);
        }
        for batch in &mut self.angular {
            let rows = &mut bodies.angular.as_chunks_mut().0[batch.chunk];
            let ([spin, cos, sin, mark], old) = (load_quads(simd, rows), batch.impulse.load(simd));
            let excess = spin - batch.target.load(simd);
            let new = rows::friction_impulse(
                old,
                f32x8::splat(simd, 1.0),
                excess,
                batch.limit.load(simd),
            );
            batch.impulse.store(new);
            store_quads([spin + (new - old), cos, sin, mark], rows);
        }
    }

    pub fn store(&self, mut motors: DisjointMut<'_, BodyId, Motor>) {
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
