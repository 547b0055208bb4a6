//! Motor constraints in batches of eight, with their warm start and solve.

use super::heading::MotorTarget;
use crate::id::BodyId;
use crate::math;
use crate::model::{BodyFlags, Motion, Motor, PoseData, Settings};
use crate::simd::*;
use crate::solver::bodies::BodyRange;
use crate::solver::{StepParams, rows};
use crate::tasks::DisjointMut;

/// The linear motors of eight consecutive solver bodies. Impulses are stored divided by mass, as
/// changes of velocity, so the effective mass is 1.
#[derive(Clone, Copy, Debug, Default)]
struct LinearBatch {
    /// Which chunk of eight bodies this is, within its [`BodyRange`].
    chunk: usize,
    target: Vec2Lanes,
    /// The greatest impulse per sub-step. Zero in a lane with no motor.
    limit: Lanes,
    impulse: Vec2Lanes,
    /// [`Motor::speed_limit`], or zero for none.
    speed_limit: Lanes,
}

/// Like [`LinearBatch`], for angular velocity.
#[derive(Clone, Copy, Debug, Default)]
struct AngularBatch {
    chunk: usize,
    target: Lanes,
    limit: Lanes,
    impulse: Lanes,
}

/// The motors of one kind, drives or ground friction, on the bodies of one [`BodyRange`].
#[derive(Debug, Default)]
pub(super) struct MotorBatches {
    linear: Vec<LinearBatch>,
    angular: Vec<AngularBatch>,
}

impl MotorBatches {
    pub fn clear(&mut self) {
        self.linear.clear();
        self.angular.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.linear.is_empty()
    }

    /// Adds the motor of the body at `index` in the range. Calls must come in order of `index`.
    #[inline(always)]
    pub fn load(
        &mut self,
        index: usize,
        (motion, pose): (&Motion, &PoseData),
        motor: &Motor,
        target: MotorTarget,
        params: &StepParams,
    ) {
        let (chunk, lane) = (index / LANES, index % LANES);
        let limit = |strength: f32| math::min(params.h * strength, Settings::MAX_SPEED);
        // `store` skips lanes whose limit is zero, so their saved impulse is stale and must not be
        // used to warm start.
        let warm_start_scale = |limit: f32| if limit > 0.0 { params.warm_start_scale } else { 0.0 };

        if self.linear.last().is_none_or(|batch| batch.chunk != chunk) {
            self.linear.push(LinearBatch { chunk, ..LinearBatch::default() });
        }
        let batch = self.linear.last_mut().expect("there is a batch for this chunk");
        batch.target.set(lane, motion.unlocked(target.velocity));
        batch.limit.0[lane] = limit(motor.max_force * motion.inverse_mass);
        batch.speed_limit.0[lane] = motor.speed_limit;
        batch
            .impulse
            .set(lane, motion.unlocked(motor.impulse) * warm_start_scale(batch.limit.0[lane]));

        if !motion.is(BodyFlags::LOCK_ANGLE) && motor.max_torque > 0.0 {
            if self.angular.last().is_none_or(|batch| batch.chunk != chunk) {
                self.angular.push(AngularBatch { chunk, ..AngularBatch::default() });
            }
            let batch = self.angular.last_mut().expect("there is a batch for this chunk");
            batch.target.0[lane] = target.spin;
            batch.limit.0[lane] = limit(motor.max_torque * pose.inverse_inertia);
            batch.impulse.0[lane] = motor.spin_impulse * warm_start_scale(batch.limit.0[lane]);
        }
    }

    /// Like [`Self::load`], for a whole chunk of bodies with fixed rotation and no linear lock.
    /// Returns a bit mask of the lanes whose target velocity is not zero.
    #[inline(always)]
    pub fn load_chunk<S: Simd>(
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
        let [impulse_x, impulse_y, _, speed_limit] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let Motor { impulse, spin_impulse, speed_limit, .. } = *motors[lane];
                Quad([impulse.x, impulse.y, spin_impulse, speed_limit])
            },
        );
        let limit = min(max_force * inverse_mass * params.h, Settings::MAX_SPEED);
        let warm_start_scale = limit
            .simd_gt(0.0)
            .select(f32x8::splat(simd, params.warm_start_scale), f32x8::splat(simd, 0.0));

        let mut batch = LinearBatch { chunk, ..LinearBatch::default() };
        batch.target.store(Vec2x8 { x, y });
        batch.limit.store(limit);
        batch.speed_limit.store(speed_limit);
        batch.impulse.store(Vec2x8 { x: impulse_x, y: impulse_y } * warm_start_scale);
        self.linear.push(batch);
        (x.simd_ne(0.0) | y.simd_ne(0.0)).to_bitmask()
    }

    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, bodies: &mut BodyRange<'_>) {
        for batch in &self.linear {
            let quads = &mut bodies.linear.as_chunks_mut().0[batch.chunk];
            let ([x, y, dx, dy], impulse) = (load_quads(simd, quads), batch.impulse.load(simd));
            store_quads([x + impulse.x, y + impulse.y, dx, dy], quads);
        }
        for batch in &self.angular {
            let quads = &mut bodies.angular.as_chunks_mut().0[batch.chunk];
            let [spin, cos, sin, mark] = load_quads(simd, quads);
            store_quads([spin + batch.impulse.load(simd), cos, sin, mark], quads);
        }
    }

    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, bodies: &mut BodyRange<'_>) {
        for batch in &mut self.linear {
            let quads = &mut bodies.linear.as_chunks_mut::<LANES>().0[batch.chunk];
            let (loaded, old) =
                (QuadLanes::from_fn(simd, |lane| quads[lane]), batch.impulse.load(simd));
            let [x, y, ..] = loaded.columns();
            let mut new = old + (batch.target.load(simd) - Vec2x8 { x, y });
            let (length_squared, limit) = (new.dot(new), batch.limit.load(simd));
            let exceeds_limit = length_squared.simd_gt(limit * limit);
            if exceeds_limit.any_true() {
                new = new
                    * exceeds_limit.select(limit / length_squared.sqrt(), f32x8::splat(simd, 1.0));
            }
            batch.impulse.store(new);
            let change = QuadLanes::from_two_columns(new.x - old.x, new.y - old.y);
            (loaded + change).for_each(|lane, quad| quads[lane] = quad);
        }
        for batch in &mut self.angular {
            let quads = &mut bodies.angular.as_chunks_mut().0[batch.chunk];
            let ([spin, cos, sin, mark], old) = (load_quads(simd, quads), batch.impulse.load(simd));
            let speed_error = spin - batch.target.load(simd);
            let new = rows::friction_impulse(
                old,
                f32x8::splat(simd, 1.0),
                speed_error,
                batch.limit.load(simd),
            );
            batch.impulse.store(new);
            store_quads([spin + (new - old), cos, sin, mark], quads);
        }
    }

    /// Slows each body that is over its motor's speed limit to `limit(index)`.
    pub fn limit_speeds(&self, bodies: &mut [Quad], limit: impl Fn(usize) -> f32) {
        for batch in &self.linear {
            let states = &mut bodies.as_chunks_mut::<LANES>().0[batch.chunk];
            let too_fast = (0..LANES).fold(0, |mask, lane| {
                let (Quad([x, y, ..]), limit) = (states[lane], batch.speed_limit.0[lane]);
                mask | u64::from((limit > 0.0) & (x * x + y * y > limit * limit)) << lane
            });
            for lane in set_lanes(too_fast) {
                let Quad([x, y, ..]) = &mut states[lane];
                let limit = limit(batch.chunk * LANES + lane);
                [*x, *y] = glam::Vec2::new(*x, *y).clamp_length_max(limit).into();
            }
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
