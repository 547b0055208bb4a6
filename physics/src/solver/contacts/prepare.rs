//! Turns the points of a filled batch into rows.

use super::batch::{BatchImpacts, ContactBatch, PointLanes, Rows};
use super::landing::MIN_LANDING_TRAVEL;
use crate::simd::*;
use crate::solver::StepParams;
use crate::solver::bodies::SolverBodies;
use crate::solver::near_miss::{Passing, are_apart};
use crate::solver::rows::Spring;
use crate::solver::schedule::BatchIndices;
use crate::solver::sides::{Pair, Side};

impl ContactBatch {
    /// Looks at the contacts of a filled batch that inherit no impulse. It widens the gaps of the
    /// [near misses](crate::solver::near_miss), and returns the [landings](Self::landings).
    /// `separations` is given a point's index, and returns its new gaps.
    #[inline(always)]
    pub fn survey_arrivals<S: Simd>(
        &self,
        simd: S,
        points: &mut [PointLanes],
        params: &StepParams,
        (indices, bodies): (&BatchIndices, &SolverBodies),
        separations: impl Fn(usize, Passing<S>) -> f32x8<S>,
    ) -> u8 {
        let mut is_apart = mask32x8::splat(simd, true);
        let mut lands = mask32x8::splat(simd, points.len() == 2);
        for point in &*points {
            lands &=
                point.impulses[0].load(simd).simd_eq(0.0) & point.exists.load(simd).simd_gt(0.0);
            is_apart &= are_apart(point.separation.load(simd), point.impulses[0].load(simd))
                | point.exists.load(simd).simd_eq(0.0);
        }
        if !(is_apart | lands).any_true() {
            return 0;
        }
        let Pair { a, b, .. } = Pair::read(simd, &self.sides, indices, bodies);
        let normal = self.normal.load(simd);
        for (index, point) in points.iter_mut().enumerate() {
            let (mut on_a, mut on_b) = (point.anchors[0].load(simd), point.anchors[1].load(simd));
            let (separation, mut radii) = (point.separation.load(simd), f32x8::splat(simd, 0.0));
            if self.has_circles {
                radii = max(self.radii[0].load(simd) + self.radii[1].load(simd) - separation, 0.0);
                on_a = on_a - normal * self.radii[0].load(simd);
                on_b = on_b + normal * self.radii[1].load(simd);
            }
            let velocity =
                (b.velocity - on_b.right() * b.spin) - (a.velocity - on_a.right() * a.spin);
            lands &= (velocity.dot(normal) * -params.dt).simd_gt(MIN_LANDING_TRAVEL * params.slop);
            let is_apart = is_apart & point.exists.load(simd).simd_gt(0.0);
            point.separation.store(separations(
                index,
                Passing { normal, separation, is_apart, radii, velocity },
            ));
        }
        lands.to_bitmask() as u8
    }

    /// Derives the rows of a batch that has been filled.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, points: &[PointLanes], params: &StepParams) {
        let StepParams { contact_warm_start, warm_start_scale, .. } = *params;
        let Self { normal_rows, tangent_rows, sides, .. } = self;
        let normal = self.normal.load(simd);
        normal_rows.set_levers(points, normal);
        normal_rows.prepare(points, (normal, 0), sides, contact_warm_start);
        tangent_rows.set_levers(points, normal.right());
        if self.has_friction {
            tangent_rows.prepare(points, (normal.right(), 1), sides, contact_warm_start);
        } else {
            tangent_rows.impulses = Default::default();
        }
        for (index, point) in points.iter().enumerate() {
            let [a, b] = &tangent_rows.levers[index];
            let between = a.load(simd) - b.load(simd);
            self.separations[index] = point.separation;
            self.base_separations[index].store(point.separation.load(simd) - between);
        }
        if self.resists_rolling {
            self.rolling_impulse.store(self.rolling_impulse.load(simd) * warm_start_scale);
        }
    }

    /// Scales the impulses of a prepared batch for a sub-step that has become `ratio` times as long.
    #[inline(always)]
    pub fn retime<S: Simd>(&mut self, simd: S, spring: &Spring, ratio: f32) {
        let Self { normal_rows, tangent_rows, separations, .. } = self;
        for (point, separation) in separations.iter().enumerate().take(self.point_count) {
            let [normal, tangent] =
                [&mut normal_rows.impulses[point], &mut tangent_rows.impulses[point]];
            let (impulses, mass) =
                ([normal.load(simd), tangent.load(simd)], normal_rows.masses[point].load(simd));
            let impulses = spring.retimed(impulses, mass, separation.load(simd), ratio);
            normal.store(impulses[0]);
            tangent.store(impulses[1]);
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
        for point in 0..self.point_count {
            let speed = pair.speed(self.normal_rows.axis(point, normal));
            impacts.normal[point].start(speed, &self.normal_rows.impulses[point]);
            if self.is_bouncy {
                let sliding = &mut impacts.sliding[point];
                sliding
                    .initial_speed
                    .store(pair.speed(self.tangent_rows.axis(point, normal.right())));
                sliding.total_impulse = Lanes::default();
            }
        }
    }
}

impl Rows {
    /// A lane that lacks a point has stale anchors for it, and gets lever arms of zero.
    #[inline(always)]
    fn set_levers<S: Simd>(&mut self, points: &[PointLanes], direction: Vec2x8<S>) {
        let simd = direction.x.simd;
        for (levers, point) in self.levers.iter_mut().zip(points) {
            let exists = point.exists.load(simd).simd_gt(0.0);
            for (lever, anchor) in levers.iter_mut().zip(&point.anchors) {
                lever.store(
                    exists.select(anchor.load(simd).cross(direction), f32x8::splat(simd, 0.0)),
                );
            }
        }
    }

    /// Sets the rest, once the lever arms are set. `which` of each point's impulses is along `direction`.
    #[inline(always)]
    fn prepare<S: Simd>(
        &mut self,
        points: &[PointLanes],
        (direction, which): (Vec2x8<S>, usize),
        sides: &[Side; 2],
        warm_start: f32,
    ) {
        let simd = direction.x.simd;
        self.impulses[1] = Lanes::default();
        for (index, point) in points.iter().enumerate() {
            let (exists, mass) = (point.exists.load(simd), self.axis(index, direction).mass(sides));
            self.masses[index].store(mass * exists);
            self.impulses[index].store(point.impulses[which].load(simd) * (exists * warm_start));
        }
        if points.len() == 2 {
            self.coupling.store(self.axis(0, direction).coupling(self.axis(1, direction), sides));
        }
    }
}
