//! The passes over one batch of contacts.
//!
//! The normal and anchors stay as they were at the start of the step; only the separation follows
//! the bodies.

use super::batch::{ContactBatch, PointLanes};
use crate::simd::*;
use crate::solver::bodies::SolverBodies;
use crate::solver::rows::{self, Spring};
use crate::solver::schedule::{Access, BatchIndices};
use crate::solver::sides::{Axis, Pair};

impl PointLanes {
    #[inline(always)]
    fn axis<S: Simd>(&self, direction: Vec2x8<S>) -> Axis<S> {
        let simd = direction.x.simd;
        let lever_a = self.anchors[0].load(simd).cross(direction);
        Axis { direction, lever_a, lever_b: self.anchors[1].load(simd).cross(direction) }
    }

    #[inline(always)]
    fn separation<S: Simd>(&self, Pair { a, b, .. }: &Pair<'_, S>, normal: Vec2x8<S>) -> f32x8<S> {
        let simd = normal.x.simd;
        let anchor_a = self.anchors[0].load(simd).rotated(a.turn);
        let anchor_b = self.anchors[1].load(simd).rotated(b.turn);
        self.base_separation.load(simd)
            + ((b.translation - a.translation) + (anchor_b - anchor_a)).dot(normal)
    }
}

impl ContactBatch {
    /// Derives the masses of a batch that has been filled.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, warm_start_scale: f32) {
        let normal = self.normal.load(simd);
        for point in &mut self.points[..self.point_count] {
            let exists = point.normal_mass.load(simd);
            let between = point.anchors[1].load(simd) - point.anchors[0].load(simd);
            point.base_separation.store(point.base_separation.load(simd) - between.dot(normal));
            point.normal_mass.store(point.axis(normal).mass(&self.sides) * exists);
            point
                .normal_impulse
                .store(point.normal_impulse.load(simd) * (exists * warm_start_scale));
            if self.has_friction {
                let impulse = point.tangent_impulse.load(simd) * (exists * warm_start_scale);
                point.tangent_mass.store(point.axis(normal.right()).mass(&self.sides) * exists);
                point.tangent_impulse.store(impulse);
            } else {
                point.tangent_impulse = Lanes::default();
            }
        }
        if self.resists_rolling {
            self.rolling_impulse.store(self.rolling_impulse.load(simd) * warm_start_scale);
        }
    }

    #[inline(always)]
    pub fn start_impacts<S: Simd>(
        &mut self,
        simd: S,
        indices: &BatchIndices,
        bodies: &SolverBodies,
    ) {
        let (pair, normal) =
            (Pair::read(simd, &self.sides, indices, bodies), self.normal.load(simd));
        for (point, impact) in self.points[..self.point_count].iter().zip(&mut self.impacts) {
            impact.start(pair.speed(point.axis(normal)));
        }
    }

    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, access: Access<'_>) {
        let (mut pair, normal) = (Pair::load(simd, &self.sides, access), self.normal.load(simd));
        for point in self.points() {
            pair.apply(point.axis(normal), point.normal_impulse.load(simd));
            if self.has_friction {
                pair.apply(point.axis(normal.right()), point.tangent_impulse.load(simd));
            }
        }
        if self.resists_rolling {
            pair.apply_angular(self.rolling_impulse.load(simd));
        }
        pair.store(access);
    }

    /// Friction waits for the relax pass: while overlap is being pushed out, it topples stacks.
    #[inline(always)]
    pub fn biased<S: Simd>(&mut self, simd: S, access: Access<'_>, spring: &Spring) {
        let (mut pair, normal) = (Pair::load(simd, &self.sides, access), self.normal.load(simd));
        for point in &mut self.points[..self.point_count] {
            let (axis, old) = (point.axis(normal), point.normal_impulse.load(simd));
            let mass = point.normal_mass.load(simd);
            let wanted =
                spring.biased(old, mass, pair.speed(axis), point.separation(&pair, normal));
            let change = min(wanted, self.limit.load(simd) * mass - old);
            point.normal_impulse.store(old + change);
            pair.apply(axis, change);
        }
        pair.store(access);
    }

    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, access: Access<'_>, inverse_h: f32) {
        let (mut pair, normal) = (Pair::load(simd, &self.sides, access), self.normal.load(simd));
        let mut load = f32x8::splat(simd, 0.0);
        for (point, impact) in self.points[..self.point_count].iter_mut().zip(&mut self.impacts) {
            let (axis, old) = (point.axis(normal), point.normal_impulse.load(simd));
            let (mass, separation) =
                (point.normal_mass.load(simd), point.separation(&pair, normal));
            let wanted = rows::relax(old, mass, pair.speed(axis), separation, inverse_h);
            let change = min(wanted, self.limit.load(simd) * mass - old);
            let new = old + change;
            point.normal_impulse.store(new);
            if self.records_impacts {
                impact.note(old, new);
            }
            pair.apply(axis, change);
            load += new;
        }
        for point in &mut self.points[..if self.has_friction { self.point_count } else { 0 }] {
            let (axis, old) = (point.axis(normal.right()), point.tangent_impulse.load(simd));
            let slip = pair.speed(axis) - self.tangent_speed.load(simd);
            let limit = self.friction.load(simd) * point.normal_impulse.load(simd);
            let new = rows::friction_impulse(old, point.tangent_mass.load(simd), slip, limit);
            point.tangent_impulse.store(new);
            pair.apply(axis, new - old);
        }
        if self.resists_rolling {
            let mass = reciprocal_or_zero(pair.a.inverse_inertia() + pair.b.inverse_inertia());
            let (old, limit) =
                (self.rolling_impulse.load(simd), self.rolling_arm.load(simd) * load);
            let new = rows::friction_impulse(old, mass, pair.b.spin - pair.a.spin, limit);
            self.rolling_impulse.store(new);
            pair.apply_angular(new - old);
        }
        pair.store(access);
    }

    #[inline(always)]
    pub fn bounce<S: Simd>(&self, simd: S, access: Access<'_>, threshold: f32) {
        if !self.is_bouncy {
            return;
        }
        let restitution = self.restitution.load(simd);
        let (mut pair, normal) = (Pair::load(simd, &self.sides, access), self.normal.load(simd));
        // The two points of a face disturb each other. One iteration would leave a flat box spinning.
        let iterations = if self.point_count == 2 { 4 } else { 1 };
        let mut added = [f32x8::splat(simd, 0.0); 2];
        for _ in 0..iterations {
            for ((point, impact), added) in self.points().iter().zip(&self.impacts).zip(&mut added)
            {
                let (axis, mass) = (point.axis(normal), point.normal_mass.load(simd));
                let impulse = point.normal_impulse.load(simd) + *added;
                let extra = impact.bounce(impulse, mass, pair.speed(axis), restitution, threshold);
                pair.apply(axis, extra);
                *added += extra;
            }
        }
        pair.store(access);
    }
}
