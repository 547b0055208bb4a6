//! The passes over some independent batches of contacts, in [stages](super::interleave).
//!
//! The normal and anchors stay as they were at the start of the step; only the separation follows
//! the bodies.

use super::batch::{BatchImpacts, ContactBatch, Rows};
use crate::simd::*;
use crate::solver::StepParams;
use crate::solver::rows::{self, Spring};
use crate::solver::sides::{Axis, Body, Pair, PairLanes};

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
    const FIXED: Self = Self { first: 0 };

    pub fn new(sub_step: usize, has_fixed_body: bool, params: &StepParams) -> Self {
        let turn = if has_fixed_body { sub_step / 2 } else { sub_step.div_ceil(2) };
        Self { first: if params.alternates_points { turn % 2 } else { 0 } }
    }

    /// The two points' indices in order, or `None` if there is only one point.
    #[inline(always)]
    fn of(self, point_count: usize) -> Option<[usize; 2]> {
        (point_count == 2).then_some([self.first % 2, 1 - self.first % 2])
    }
}

impl Rows {
    #[inline(always)]
    pub(super) fn axis<S: Simd>(&self, point: usize, direction: Vec2x8<S>) -> Axis<S> {
        let ([a, b], simd) = (&self.levers[point], direction.x.simd);
        Axis { direction, lever_a: a.load(simd), lever_b: b.load(simd) }
    }

    /// Applies the accumulated impulses.
    #[inline(always)]
    fn warm_start<S: Simd>(&self, pair: &mut Pair<'_, S>, direction: Vec2x8<S>, count: usize) {
        let (first, [a, b], simd) = (self.axis(0, direction), &self.impulses, direction.x.simd);
        if count == 1 {
            pair.apply(first, a.load(simd));
        } else {
            pair.apply_both([first, self.axis(1, direction)], [a.load(simd), b.load(simd)]);
        }
    }

    /// Solves the rows in the [order](PointOrder::of) of their points. `change` is given a point's
    /// index, and its accumulated impulse, mass and speed. It returns the impulse to add.
    ///
    /// The second point learns of the first one's impulse through their coupling, which is sooner than
    /// through the bodies' velocities.
    #[inline(always)]
    fn solve<S: Simd>(
        &mut self,
        pair: &mut Pair<'_, S>,
        direction: Vec2x8<S>,
        order: Option<[usize; 2]>,
        mut change: impl FnMut(usize, [f32x8<S>; 3]) -> f32x8<S>,
    ) {
        let (point, simd) = (order.map_or(0, |it| it[0]), direction.x.simd);
        let (first, old) = (self.axis(point, direction), self.impulses[point].load(simd));
        let on_first = change(point, [old, self.masses[point].load(simd), pair.speed(first)]);
        self.impulses[point].store(old + on_first);

        let Some([_, point]) = order else { return pair.apply(first, on_first) };
        let (second, old) = (self.axis(point, direction), self.impulses[point].load(simd));
        let speed = pair.speed(second) + self.coupling.load(simd) * on_first;
        let on_second = change(point, [old, self.masses[point].load(simd), speed]);
        self.impulses[point].store(old + on_second);
        pair.apply_both([first, second], [on_first, on_second]);
    }
}

#[inline(always)]
pub(super) fn warm_start<S: Simd>(simd: S, batches: &[ContactBatch], pairs: &mut [PairLanes]) {
    for (batch, lanes) in batches.iter().zip(pairs) {
        let (mut pair, normal) = (Pair::resume(simd, &batch.sides, lanes), batch.normal.load(simd));
        batch.normal_rows.warm_start(&mut pair, normal, batch.point_count);
        if batch.has_friction {
            batch.tangent_rows.warm_start(&mut pair, normal.right(), batch.point_count);
        }
        if batch.resists_rolling {
            pair.apply_angular(batch.rolling_impulse.load(simd));
        }
        pair.save(lanes);
    }
}

/// Friction waits for the relax pass: while overlap is being pushed out, it topples stacks.
#[inline(always)]
pub(super) fn biased<S: Simd>(
    simd: S,
    batches: &mut [ContactBatch],
    pairs: &mut [PairLanes],
    spring: &Spring,
    order: PointOrder,
) {
    for (batch, lanes) in batches.iter_mut().zip(pairs) {
        if batch.landings != 0 {
            batch.solve_landings(simd, lanes, spring.inverse_h);
        }
        let (mut pair, normal) = (Pair::resume(simd, &batch.sides, lanes), batch.normal.load(simd));
        let (separations, limit) = (&batch.separations, batch.is_limited.then_some(&batch.limit));
        batch.normal_rows.solve(
            &mut pair,
            normal,
            order.of(batch.point_count),
            #[inline(always)]
            |point, [old, mass, speed]| {
                let wanted = spring.biased(old, mass, speed, separations[point].load(simd));
                limited(wanted, old, mass, limit)
            },
        );
        pair.save(lanes);
    }
}

#[inline(always)]
pub(super) fn relax<S: Simd>(
    simd: S,
    (batches, impacts): (&mut [ContactBatch], &mut [BatchImpacts]),
    pairs: &mut [PairLanes],
    inverse_h: f32,
    order: PointOrder,
) {
    for (batch, lanes) in batches.iter_mut().zip(&*pairs) {
        batch.update_separations(simd, lanes);
    }
    for ((batch, lanes), impacts) in batches.iter_mut().zip(&mut *pairs).zip(&mut *impacts) {
        if batch.landings != 0 {
            let biased = batch.normal_rows.impulses;
            batch.solve_landings(simd, lanes, inverse_h);
            // `relax_normals` takes the impulses that it finds for those of the biased pass.
            for (point, impact) in impacts.normal.iter_mut().enumerate() {
                let added = batch.normal_rows.impulses[point].load(simd) - biased[point].load(simd);
                impact.biased_impulse.store(impact.biased_impulse.load(simd) - added);
            }
        }
        batch.relax_normals(simd, lanes, inverse_h, impacts, order);
    }
    for ((batch, lanes), impacts) in batches.iter_mut().zip(pairs).zip(impacts) {
        if batch.has_friction {
            batch.resist_sliding(simd, lanes, impacts);
        }
        if batch.resists_rolling {
            batch.resist_rolling(simd, lanes);
        }
    }
}

impl ContactBatch {
    #[inline(always)]
    fn relax_normals<S: Simd>(
        &mut self,
        simd: S,
        lanes: &mut PairLanes,
        inverse_h: f32,
        impacts: &mut BatchImpacts,
        order: PointOrder,
    ) {
        let (mut pair, normal) = (Pair::resume(simd, &self.sides, lanes), self.normal.load(simd));
        let (separations, limit) = (&self.separations, self.is_limited.then_some(&self.limit));
        self.normal_rows.solve(
            &mut pair,
            normal,
            order.of(self.point_count),
            #[inline(always)]
            |point, [old, mass, speed]| {
                let wanted =
                    rows::relax(old, mass, speed, separations[point].load(simd), inverse_h);
                let change = limited(wanted, old, mass, limit);
                if self.records_impacts {
                    impacts.normal[point].note(old, old + change);
                }
                change
            },
        );
        pair.save(lanes);
    }

    #[inline(always)]
    fn resist_sliding<S: Simd>(
        &mut self,
        simd: S,
        lanes: &mut PairLanes,
        impacts: &mut BatchImpacts,
    ) {
        let (mut pair, normal) = (Pair::resume(simd, &self.sides, lanes), self.normal.load(simd));
        let order = PointOrder::FIXED.of(self.point_count);
        self.tangent_rows.solve(
            &mut pair,
            normal.right(),
            order,
            #[inline(always)]
            |point, [old, mass, speed]| {
                let limit = self.friction.load(simd) * self.normal_rows.impulses[point].load(simd);
                let new =
                    rows::friction_impulse(old, mass, speed - self.tangent_speed.load(simd), limit);
                if self.is_bouncy {
                    let total = &mut impacts.sliding[point].total_impulse;
                    total.store(total.load(simd) + new);
                }
                new - old
            },
        );
        pair.save(lanes);
    }

    #[inline(always)]
    fn resist_rolling<S: Simd>(&mut self, simd: S, lanes: &mut PairLanes) {
        let (mut pair, [first, second]) =
            (Pair::resume(simd, &self.sides, lanes), &self.normal_rows.impulses);
        let mass = reciprocal_or_zero(pair.a.inverse_inertia() + pair.b.inverse_inertia());
        let limit = self.rolling_arm.load(simd) * (first.load(simd) + second.load(simd));
        let old = self.rolling_impulse.load(simd);
        let new = rows::friction_impulse(old, mass, pair.b.spin - pair.a.spin, limit);
        self.rolling_impulse.store(new);
        pair.apply_angular(new - old);
        pair.save(lanes);
    }

    #[inline(always)]
    fn update_separations<S: Simd>(&mut self, simd: S, lanes: &PairLanes) {
        let pair = Pair::resume(simd, &self.sides, lanes);
        let shift = self.shift(&pair, self.normal.load(simd));
        self.separations[0].store(self.separation(0, &pair, shift));
        if self.point_count == 2 {
            self.separations[1].store(self.separation(1, &pair, shift));
        }
    }

    /// The change of separation that all the points share.
    #[inline(always)]
    fn shift<S: Simd>(&self, Pair { a, b, .. }: &Pair<'_, S>, normal: Vec2x8<S>) -> f32x8<S> {
        let (shift, simd) = ((b.translation - a.translation).dot(normal), normal.x.simd);
        if !self.has_circles {
            return shift;
        }
        // The separation follows anchors that turn with the bodies, but a circle's nearest point does
        // not travel round its rim. A fast wheel would otherwise sink.
        let [radius_a, radius_b] = &self.radii;
        shift + (radius_a.load(simd) * (a.turn.x - 1.0) + radius_b.load(simd) * (b.turn.x - 1.0))
    }

    #[inline(always)]
    fn separation<S: Simd>(&self, point: usize, pair: &Pair<'_, S>, shift: f32x8<S>) -> f32x8<S> {
        let between = self.height(point, 1, &pair.b) - self.height(point, 0, &pair.a);
        self.base_separations[point].load(shift.simd) + (shift + between)
    }

    /// How far along the normal `n` an anchor `r` lies, now that its body has turned. That is
    /// `cos · r·n + sin · r×n`, where `r·n` is minus the lever arm of the tangent.
    #[inline(always)]
    fn height<S: Simd>(&self, point: usize, side: usize, body: &Body<'_, S>) -> f32x8<S> {
        let (Vec2x8 { x: cos, y: sin }, simd) = (body.turn, body.spin.simd);
        sin * self.normal_rows.levers[point][side].load(simd)
            - cos * self.tangent_rows.levers[point][side].load(simd)
    }
}

/// The change of a normal impulse, held to what a push rule allows.
#[inline(always)]
fn limited<S: Simd>(
    change: f32x8<S>,
    old: f32x8<S>,
    mass: f32x8<S>,
    limit: Option<&Lanes>,
) -> f32x8<S> {
    match limit {
        Some(limit) => min(change, limit.load(change.simd) * mass - old),
        None => change,
    }
}
