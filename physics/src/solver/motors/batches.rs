//! Motor constraints in batches of eight, with their warm start and solve.

use glam::Vec2;

use crate::id::BodyId;
use crate::math;
use crate::model::{MotorImpulse, Settings, StateLanes};
use crate::simd::*;
use crate::solver::bodies::BodyRange;
use crate::solver::{StepParams, rows};
use crate::tasks::DisjointMut;

/// The linear motors of eight consecutive solver bodies, as the bodies hold them.
pub(super) struct LinearMotors<'a, S: Simd> {
    /// The lanes that have a motor. The values of the others are ignored.
    pub is_used: mask32x8<S>,
    pub target: Vec2x8<S>,
    pub max_force: f32x8<S>,
    pub impulses: [&'a MotorImpulse; LANES],
}

/// The linear motors of eight consecutive solver bodies. Impulses are stored divided by mass, as
/// changes of velocity, so the effective mass is 1.
#[derive(Clone, Copy, Debug, Default)]
struct LinearBatch {
    target: Vec2Lanes,
    /// The greatest impulse per sub-step. Zero in a lane with no motor.
    limit: Lanes,
    impulse: Vec2Lanes,
}

/// Like [`LinearBatch`], for angular velocity.
#[derive(Clone, Copy, Debug, Default)]
struct AngularBatch {
    /// Which chunk of eight bodies this is, within its [`BodyRange`].
    chunk: usize,
    target: Lanes,
    limit: Lanes,
    impulse: Lanes,
}

/// The motors of one kind, drives or ground friction, on the bodies of one [`BodyRange`].
#[derive(Debug, Default)]
pub(super) struct MotorBatches {
    linear: Vec<LinearBatch>,
    /// For each linear batch, which chunk of eight bodies it acts on.
    chunks: Vec<u32>,
    /// For each linear batch, each [`speed_limit`](crate::model::Motor::speed_limit). It is empty if no
    /// body has avoidance.
    speed_limits: Vec<Lanes>,
    angular: Vec<AngularBatch>,
}

impl MotorBatches {
    pub fn clear(&mut self) {
        self.linear.clear();
        self.chunks.clear();
        self.speed_limits.clear();
        self.angular.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.linear.is_empty()
    }

    #[inline(always)]
    pub fn add_linear<S: Simd>(
        &mut self,
        chunk: usize,
        motors: &LinearMotors<'_, S>,
        bodies: &StateLanes<S>,
        params: &StepParams,
    ) {
        let simd = bodies.inverse_mass.simd;
        let zero = Vec2x8::splat(simd, Vec2::ZERO);
        let limit = min(motors.max_force * bodies.inverse_mass * params.h, Settings::MAX_SPEED);
        let limit = motors.is_used.select(limit, zero.x);
        let [x, y, ..] = columns(
            simd,
            #[inline(always)]
            |lane| Quad([motors.impulses[lane].linear.x, motors.impulses[lane].linear.y, 0.0, 0.0]),
        );
        // `store` skips lanes whose limit is zero, so their saved impulse is stale and must not be
        // used to warm start.
        let impulse = Vec2x8 { x, y } * f32x8::splat(simd, params.warm_start_scale);
        let impulse = Vec2x8::select(limit.simd_gt(0.0), impulse, zero);

        let mut batch = LinearBatch::default();
        batch.target.store(bodies.unlocked(Vec2x8::select(motors.is_used, motors.target, zero)));
        batch.limit.store(limit);
        batch.impulse.store(bodies.unlocked(impulse));
        self.linear.push(batch);
        self.chunks.push(chunk as u32);
    }

    /// For the last linear batch.
    #[inline(always)]
    pub fn add_speed_limits<S: Simd>(&mut self, limits: f32x8<S>) {
        self.speed_limits.push(Lanes(limits.into()));
    }

    /// Adds the motor that turns the body at `index` in the range, with at most `acceleration` in
    /// rad/s². Calls must come in order of `index`.
    #[inline]
    pub fn add_angular(
        &mut self,
        index: usize,
        target: f32,
        acceleration: f32,
        impulse: &MotorImpulse,
        params: &StepParams,
    ) {
        let (chunk, lane) = (index / LANES, index % LANES);
        if acceleration == 0.0 {
            return;
        }
        if self.angular.last().is_none_or(|batch| batch.chunk != chunk) {
            self.angular.push(AngularBatch { chunk, ..AngularBatch::default() });
        }
        let batch = self.angular.last_mut().expect("there is a batch for this chunk");
        batch.target.0[lane] = target;
        batch.limit.0[lane] = math::min(params.h * acceleration, Settings::MAX_SPEED);
        batch.impulse.0[lane] = impulse.spin * params.warm_start_scale;
    }

    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, bodies: &mut BodyRange<'_>) {
        for (batch, &chunk) in self.linear.iter().zip(&self.chunks) {
            let quads = &mut bodies.linear.as_chunks_mut().0[chunk as usize];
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
        for (batch, &chunk) in self.linear.iter_mut().zip(&self.chunks) {
            prefetch_next_page(batch);
            let quads = &mut bodies.linear.as_chunks_mut::<LANES>().0[chunk as usize];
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
        for (speed_limits, &chunk) in self.speed_limits.iter().zip(&self.chunks) {
            let states = &mut bodies.as_chunks_mut::<LANES>().0[chunk as usize];
            let too_fast = (0..LANES).fold(0, |mask, lane| {
                let (Quad([x, y, ..]), limit) = (states[lane], speed_limits.0[lane]);
                mask | u64::from((limit > 0.0) & (x * x + y * y > limit * limit)) << lane
            });
            for lane in set_lanes(too_fast) {
                let Quad([x, y, ..]) = &mut states[lane];
                let limit = limit(chunk as usize * LANES + lane);
                [*x, *y] = Vec2::new(*x, *y).clamp_length_max(limit).into();
            }
        }
    }

    pub fn store(&self, mut impulses: DisjointMut<'_, BodyId, MotorImpulse>) {
        for (batch, &chunk) in self.linear.iter().zip(&self.chunks) {
            let first = chunk as usize * LANES;
            impulses.prefetch_eight(first + 3 * LANES);
            if batch.limit.0.iter().fold(true, |all, &limit| all & (limit > 0.0)) {
                impulses.change_eight(first, |lane, it| it.linear = batch.impulse.get(lane));
                continue;
            }
            for lane in (0..LANES).filter(|&lane| batch.limit.0[lane] > 0.0) {
                impulses[first + lane].linear = batch.impulse.get(lane);
            }
        }
        for batch in &self.angular {
            for lane in (0..LANES).filter(|&lane| batch.limit.0[lane] > 0.0) {
                impulses[batch.chunk * LANES + lane].spin = batch.impulse.0[lane];
            }
        }
    }
}
