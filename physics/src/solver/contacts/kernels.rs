//! The passes over one batch of contacts.
//!
//! The normal and anchors stay as they were at the start of the step; only the separation follows
//! the bodies.

use super::batch::{BatchImpacts, ContactBatch, PointLanes};
use crate::simd::*;
use crate::solver::StepParams;
use crate::solver::bodies::SolverBodies;
use crate::solver::near_miss::{Passing, are_apart};
use crate::solver::rows::{self, Spring};
use crate::solver::schedule::{Access, BatchIndices};
use crate::solver::sides::{Axis, Pair};

/// Which of a contact's two points is pushed on first.
///
/// The first takes more than its share of a change of load. If that were always the same point, every
/// box of a tower would tilt the same way. So where that matters, the sub-steps take the two orders
/// as ABBA. Against a static or kinematic body they go AABB, as a change right after a landing would
/// leave one corner sunk in.
#[derive(Clone, Copy, Debug)]
pub(in crate::solver) struct PointOrder {
    first: usize,
}

impl PointOrder {
    pub fn new(sub_step: usize, has_fixed_body: bool, params: &StepParams) -> Self {
        let turn = if has_fixed_body { sub_step / 2 } else { sub_step.div_ceil(2) };
        Self { first: if params.alternates_points { turn % 2 } else { 0 } }
    }

    #[inline(always)]
    fn indices(self, count: usize) -> impl Iterator<Item = usize> {
        let first = if count == 2 { self.first } else { 0 };
        (0..count).map(move |index| (first + index) % 2)
    }
}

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
    /// What to add to the separation for circles. It follows anchors that turn with the bodies, but a
    /// circle's nearest point does not travel round its rim. A fast wheel would otherwise sink.
    #[inline(always)]
    fn rim_correction<S: Simd>(&self, Pair { a, b, .. }: &Pair<'_, S>) -> f32x8<S> {
        let simd = a.spin.simd;
        if !self.has_circles {
            return f32x8::splat(simd, 0.0);
        }
        self.radii[0].load(simd) * (a.turn.x - 1.0) + self.radii[1].load(simd) * (b.turn.x - 1.0)
    }

    /// Widens the gaps of the [near misses](crate::solver::near_miss) in a batch that has been filled.
    /// `separations` is given a point's index, and returns its new gaps.
    #[inline(always)]
    pub fn let_pass<S: Simd>(
        &mut self,
        simd: S,
        (indices, bodies): (&BatchIndices, &SolverBodies),
        separations: impl Fn(usize, Passing<S>) -> f32x8<S>,
    ) {
        let mut is_apart = mask32x8::splat(simd, true);
        for point in self.points() {
            is_apart &=
                are_apart(point.base_separation.load(simd), point.normal_impulse.load(simd))
                    | point.normal_mass.load(simd).simd_eq(0.0);
        }
        if !is_apart.any_true() {
            return;
        }
        let Pair { a, b, .. } = Pair::read(simd, &self.sides, indices, bodies);
        let normal = self.normal.load(simd);
        for (index, point) in self.points[..self.point_count].iter_mut().enumerate() {
            let (mut on_a, mut on_b) = (point.anchors[0].load(simd), point.anchors[1].load(simd));
            let (separation, mut radii) =
                (point.base_separation.load(simd), f32x8::splat(simd, 0.0));
            if self.has_circles {
                radii = max(self.radii[0].load(simd) + self.radii[1].load(simd) - separation, 0.0);
                on_a = on_a - normal * self.radii[0].load(simd);
                on_b = on_b + normal * self.radii[1].load(simd);
            }
            let velocity =
                (b.velocity - on_b.right() * b.spin) - (a.velocity - on_a.right() * a.spin);
            let is_apart = is_apart & point.normal_mass.load(simd).simd_gt(0.0);
            point.base_separation.store(separations(
                index,
                Passing { normal, separation, is_apart, radii, velocity },
            ));
        }
    }

    /// Derives the masses of a batch that has been filled.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, params: &StepParams) {
        let StepParams { contact_warm_start, warm_start_scale, .. } = *params;
        let normal = self.normal.load(simd);
        for point in &mut self.points[..self.point_count] {
            let exists = point.normal_mass.load(simd);
            let between = point.anchors[1].load(simd) - point.anchors[0].load(simd);
            point.base_separation.store(point.base_separation.load(simd) - between.dot(normal));
            point.normal_mass.store(point.axis(normal).mass(&self.sides) * exists);
            point
                .normal_impulse
                .store(point.normal_impulse.load(simd) * (exists * contact_warm_start));
            if self.has_friction {
                let impulse = point.tangent_impulse.load(simd) * (exists * contact_warm_start);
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

    /// Scales the impulses of a prepared batch for a sub-step that has become `ratio` times as long.
    #[inline(always)]
    pub fn retime<S: Simd>(&mut self, simd: S, spring: &Spring, ratio: f32) {
        let normal = self.normal.load(simd);
        for point in &mut self.points[..self.point_count] {
            let between = point.anchors[1].load(simd) - point.anchors[0].load(simd);
            let separation = point.base_separation.load(simd) + between.dot(normal);
            let impulses = [point.normal_impulse.load(simd), point.tangent_impulse.load(simd)];
            let impulses =
                spring.retimed(impulses, point.normal_mass.load(simd), separation, ratio);
            point.normal_impulse.store(impulses[0]);
            point.tangent_impulse.store(impulses[1]);
        }
    }

    #[inline(always)]
    pub fn start_impacts<S: Simd>(
        &self,
        simd: S,
        impacts: &mut BatchImpacts,
        indices: &BatchIndices,
        bodies: &SolverBodies,
    ) {
        let (pair, normal) =
            (Pair::read(simd, &self.sides, indices, bodies), self.normal.load(simd));
        for (point, impact) in self.points[..self.point_count].iter().zip(&mut impacts.normal) {
            impact.start(pair.speed(point.axis(normal)), &point.normal_impulse);
        }
        if self.is_bouncy {
            for (point, sliding) in self.points[..self.point_count].iter().zip(&mut impacts.sliding)
            {
                sliding.initial_speed.store(pair.speed(point.axis(normal.right())));
                sliding.total_impulse = Lanes::default();
            }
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
    pub fn biased<S: Simd>(
        &mut self,
        simd: S,
        access: Access<'_>,
        spring: &Spring,
        order: PointOrder,
    ) {
        let (mut pair, normal) = (Pair::load(simd, &self.sides, access), self.normal.load(simd));
        let rim_correction = self.rim_correction(&pair);
        for index in order.indices(self.point_count) {
            let point = &mut self.points[index];
            let (axis, old) = (point.axis(normal), point.normal_impulse.load(simd));
            let mass = point.normal_mass.load(simd);
            let wanted = spring.biased(
                old,
                mass,
                pair.speed(axis),
                point.separation(&pair, normal) + rim_correction,
            );
            let change = min(wanted, self.limit.load(simd) * mass - old);
            point.normal_impulse.store(old + change);
            pair.apply(axis, change);
        }
        pair.store(access);
    }

    #[inline(always)]
    pub fn relax<S: Simd>(
        &mut self,
        simd: S,
        access: Access<'_>,
        inverse_h: f32,
        impacts: &mut BatchImpacts,
        order: PointOrder,
    ) {
        let (mut pair, normal) = (Pair::load(simd, &self.sides, access), self.normal.load(simd));
        let (mut load, rim_correction) = (f32x8::splat(simd, 0.0), self.rim_correction(&pair));
        for index in order.indices(self.point_count) {
            let (point, impact) = (&mut self.points[index], &mut impacts.normal[index]);
            let (axis, old) = (point.axis(normal), point.normal_impulse.load(simd));
            let (mass, separation) =
                (point.normal_mass.load(simd), point.separation(&pair, normal) + rim_correction);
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
        if self.is_bouncy {
            for (point, sliding) in self.points[..self.point_count].iter().zip(&mut impacts.sliding)
            {
                let total = &mut sliding.total_impulse;
                total.store(total.load(simd) + point.tangent_impulse.load(simd));
            }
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
}
