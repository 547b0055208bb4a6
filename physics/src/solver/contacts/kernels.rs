//! The passes over one batch of contacts.
//!
//! A row along direction `d` at anchors `rA`, `rB` has the speed
//! `(vB − vA)·d + wB (rB×d) − wA (rA×d)`. The normal and anchors stay as they were at the start of
//! the step; only the separation follows the bodies.

use super::batch::{ContactBatch, PointLanes, Side};
use crate::simd::*;
use crate::solver::bodies::SolverBodies;
use crate::solver::rows::{self, Spring};

/// One side's bodies, in registers.
pub(in crate::solver) struct Body<'a, S: Simd> {
    side: &'a Side,
    pub velocity: Vec2x8<S>,
    pub shift: Vec2x8<S>,
    pub spin: f32x8<S>,
    pub turn: Vec2x8<S>,
}

impl<'a, S: Simd> Body<'a, S> {
    #[inline(always)]
    fn load(simd: S, side: &'a Side, bodies: &SolverBodies) -> Self {
        let [x, y, dx, dy] = gather(simd, &bodies.linear, &side.linear);
        let [spin, cos, sin, _] = gather(simd, &bodies.angular, &side.angular);
        let (velocity, shift) = (Vec2x8 { x, y }, Vec2x8 { x: dx, y: dy });
        Self { side, velocity, shift, spin, turn: Vec2x8 { x: cos, y: sin } }
    }

    #[inline(always)]
    fn store(self, bodies: &mut SolverBodies) {
        let Self { side, velocity, shift, spin, turn } = self;
        scatter([velocity.x, velocity.y, shift.x, shift.y], &mut bodies.linear, &side.linear);
        scatter([spin, turn.x, turn.y, turn.y], &mut bodies.angular, &side.angular);
    }

    #[inline(always)]
    pub fn inverse_mass(&self) -> Vec2x8<S> {
        self.side.inverse_mass.load(self.spin.simd)
    }

    #[inline(always)]
    pub fn inverse_inertia(&self) -> f32x8<S> {
        self.side.inverse_inertia.load(self.spin.simd)
    }
}

/// A direction at a point, with its lever on each body.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Axis<S: Simd> {
    pub direction: Vec2x8<S>,
    pub lever_a: f32x8<S>,
    pub lever_b: f32x8<S>,
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    fn new(direction: Vec2x8<S>, point: &PointLanes) -> Self {
        let simd = direction.x.simd;
        let lever_a = point.anchors[0].load(simd).cross(direction);
        Self { direction, lever_a, lever_b: point.anchors[1].load(simd).cross(direction) }
    }
}

/// Both sides of a batch.
pub(in crate::solver) struct Pair<'a, S: Simd> {
    pub a: Body<'a, S>,
    pub b: Body<'a, S>,
}

impl<'a, S: Simd> Pair<'a, S> {
    #[inline(always)]
    pub fn load(simd: S, [a, b]: &'a [Side; 2], bodies: &SolverBodies) -> Self {
        Self { a: Body::load(simd, a, bodies), b: Body::load(simd, b, bodies) }
    }

    #[inline(always)]
    pub fn store(self, bodies: &mut SolverBodies) {
        self.a.store(bodies);
        self.b.store(bodies);
    }

    #[inline(always)]
    pub fn speed(&self, axis: Axis<S>) -> f32x8<S> {
        let Self { a, b } = self;
        (b.velocity - a.velocity).dot(axis.direction)
            + (b.spin * axis.lever_b - a.spin * axis.lever_a)
    }

    #[inline(always)]
    pub fn mass(&self, Axis { direction, lever_a, lever_b }: Axis<S>) -> f32x8<S> {
        let Self { a, b } = self;
        let linear = (direction * direction).dot(a.inverse_mass() + b.inverse_mass());
        let angular =
            lever_a * lever_a * a.inverse_inertia() + lever_b * lever_b * b.inverse_inertia();
        reciprocal_or_zero(linear + angular)
    }

    #[inline(always)]
    fn separation(&self, point: &PointLanes, normal: Vec2x8<S>) -> f32x8<S> {
        let (Self { a, b }, simd) = (self, normal.x.simd);
        let anchor_a = point.anchors[0].load(simd).rotated(a.turn);
        let anchor_b = point.anchors[1].load(simd).rotated(b.turn);
        point.base_separation.load(simd) + ((b.shift - a.shift) + (anchor_b - anchor_a)).dot(normal)
    }

    #[inline(always)]
    fn apply(&mut self, axis: Axis<S>, impulse: f32x8<S>) {
        let Self { a, b } = self;
        a.velocity = a.velocity - axis.direction * a.inverse_mass() * impulse;
        b.velocity = b.velocity + axis.direction * b.inverse_mass() * impulse;
        a.spin -= axis.lever_a * a.inverse_inertia() * impulse;
        b.spin += axis.lever_b * b.inverse_inertia() * impulse;
    }

    #[inline(always)]
    fn apply_angular(&mut self, impulse: f32x8<S>) {
        self.a.spin -= self.a.inverse_inertia() * impulse;
        self.b.spin += self.b.inverse_inertia() * impulse;
    }
}

impl ContactBatch {
    /// Derives the masses and initial speeds of a batch that has been filled.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, bodies: &SolverBodies, warm_share: f32) {
        let (pair, normal) = (Pair::load(simd, &self.sides, bodies), self.normal.load(simd));
        for point in &mut self.points[..self.point_count] {
            let exists = point.normal_mass.load(simd);
            let (along, across) = (Axis::new(normal, point), Axis::new(normal.right(), point));
            let between = point.anchors[1].load(simd) - point.anchors[0].load(simd);
            point.base_separation.store(point.base_separation.load(simd) - between.dot(normal));
            point.normal_mass.store(pair.mass(along) * exists);
            point.tangent_mass.store(pair.mass(across) * exists);
            point.normal_impulse.store(point.normal_impulse.load(simd) * (exists * warm_share));
            point.tangent_impulse.store(point.tangent_impulse.load(simd) * (exists * warm_share));
            point.impact.start(pair.speed(along));
        }
        let resists = self.rolling_arm.load(simd).simd_gt(0.0);
        let held = self.rolling_impulse.load(simd) * warm_share;
        self.rolling_impulse.store(resists.select(held, f32x8::splat(simd, 0.0)));
        self.resists_rolling = resists.any_true();
    }

    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, bodies: &mut SolverBodies) {
        let (mut pair, normal) = (Pair::load(simd, &self.sides, bodies), self.normal.load(simd));
        for point in self.points() {
            pair.apply(Axis::new(normal, point), point.normal_impulse.load(simd));
            pair.apply(Axis::new(normal.right(), point), point.tangent_impulse.load(simd));
        }
        if self.resists_rolling {
            pair.apply_angular(self.rolling_impulse.load(simd));
        }
        pair.store(bodies);
    }

    /// Friction waits for the relax pass: while overlap is being pushed out, it topples stacks.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, spring: &Spring) {
        let (mut pair, normal) = (Pair::load(simd, &self.sides, bodies), self.normal.load(simd));
        for point in &mut self.points[..self.point_count] {
            let (axis, old) = (Axis::new(normal, point), point.normal_impulse.load(simd));
            let mass = point.normal_mass.load(simd);
            let new = spring.push(old, mass, pair.speed(axis), pair.separation(point, normal));
            let new = min(new, self.limit.load(simd) * mass);
            point.normal_impulse.store(new);
            pair.apply(axis, new - old);
        }
        pair.store(bodies);
    }

    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, inverse_h: f32) {
        let (mut pair, normal) = (Pair::load(simd, &self.sides, bodies), self.normal.load(simd));
        let mut load = f32x8::splat(simd, 0.0);
        for point in &mut self.points[..self.point_count] {
            let (axis, old) = (Axis::new(normal, point), point.normal_impulse.load(simd));
            let (mass, separation) = (point.normal_mass.load(simd), pair.separation(point, normal));
            let new = rows::relax(old, mass, pair.speed(axis), separation, inverse_h);
            let new = min(new, self.limit.load(simd) * mass);
            point.normal_impulse.store(new);
            point.impact.note(old, new);
            pair.apply(axis, new - old);
            load += new;
        }
        for point in &mut self.points[..self.point_count] {
            let (axis, old) = (Axis::new(normal.right(), point), point.tangent_impulse.load(simd));
            let slip = pair.speed(axis) - self.tangent_speed.load(simd);
            let limit = self.friction.load(simd) * point.normal_impulse.load(simd);
            let new = rows::grip(old, point.tangent_mass.load(simd), slip, limit);
            point.tangent_impulse.store(new);
            pair.apply(axis, new - old);
        }
        if self.resists_rolling {
            let mass = reciprocal_or_zero(pair.a.inverse_inertia() + pair.b.inverse_inertia());
            let (old, limit) =
                (self.rolling_impulse.load(simd), self.rolling_arm.load(simd) * load);
            let new = rows::grip(old, mass, pair.b.spin - pair.a.spin, limit);
            self.rolling_impulse.store(new);
            pair.apply_angular(new - old);
        }
        pair.store(bodies);
    }

    #[inline(always)]
    pub fn bounce<S: Simd>(&self, simd: S, bodies: &mut SolverBodies, threshold: f32) {
        let restitution = self.restitution.load(simd);
        if !restitution.simd_gt(0.0).any_true() {
            return;
        }
        let (mut pair, normal) = (Pair::load(simd, &self.sides, bodies), self.normal.load(simd));
        // The two points of a face disturb each other. One sweep would leave a flat box spinning.
        let sweeps = if self.point_count == 2 { 4 } else { 1 };
        let mut added = [f32x8::splat(simd, 0.0); 2];
        for _ in 0..sweeps {
            for (point, added) in self.points().iter().zip(&mut added) {
                let (axis, mass) = (Axis::new(normal, point), point.normal_mass.load(simd));
                let impulse = point.normal_impulse.load(simd) + *added;
                let extra =
                    point.impact.bounce(impulse, mass, pair.speed(axis), restitution, threshold);
                pair.apply(axis, extra);
                *added += extra;
            }
        }
        pair.store(bodies);
    }
}
