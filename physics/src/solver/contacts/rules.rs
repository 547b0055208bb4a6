//! Applies the push rules to a batch of contacts between dynamic bodies.

use super::batch::{ContactBatch, PointLanes};
use super::record::ContactRecord;
use crate::contact::Context;
use crate::id::BodyId;
use crate::model::{BodyFlags, BodyState, Model, StateLanes};
use crate::simd::*;
use crate::solver::StepParams;
use crate::solver::immovable::ImmovableContact;
use crate::solver::modification::{Modification, Unmodified, modification_input};
use crate::solver::pinches::{Pinches, is_retreating};

impl ContactBatch {
    /// For a batch that is filled and not yet prepared. A lane in which neither body may move the
    /// other goes to `immovable`, and does nothing here. `indices` are those of the `records`.
    #[inline(always)]
    pub fn apply_rules<S: Simd, R: ContactRecord>(
        &mut self,
        simd: S,
        points: &[PointLanes],
        params: &StepParams,
        (context, pinches): (Context<'_>, &Pinches),
        (indices, records): (&Indices, &[&R; LANES]),
        immovable: &mut Vec<ImmovableContact>,
    ) {
        let (model, bodies) = (context.model, map_lanes(*records, |it| it.bodies(context)));
        let mut a = rule_input(simd, map_lanes(bodies, |[a, _]| a), model);
        let mut b = rule_input(simd, map_lanes(bodies, |[_, b]| b), model);
        if Pinches::may_occur(model) {
            for (lane, pair) in bodies.into_iter().enumerate() {
                let is_by_mass = pinches.overrides_rule(pair);
                let away = [-self.normal.get(lane), self.normal.get(lane)];
                for (own, [x, y, _, class]) in [&mut a, &mut b].into_iter().enumerate() {
                    if is_by_mass {
                        // The table's last line is that of the classes with no rules.
                        class[lane] = (model.push_rules.stride() - 1) as f32;
                    } else if is_retreating(pair[own], away[own], model) {
                        // A body that wants no velocity presses on nothing, and so feels nothing.
                        (x[lane], y[lane]) = (0.0, 0.0);
                    }
                }
            }
        }
        let separations = f32x8::simd_from(simd, map_lanes(*records, R::separation));
        let inverse_mass = |side: usize| {
            let Vec2x8 { x, y } = self.sides[side].inverse_mass.load(simd);
            max(x, y)
        };
        let inverse_masses = [inverse_mass(0), inverse_mass(1)];
        // A slanted normal leaves some speed into the surface, which would carry a fast bullet through.
        let mut bullets = 0;
        if !context.broad_phase.trees.bullets.is_empty() {
            for (lane, pair) in bodies.into_iter().enumerate() {
                bullets |=
                    u64::from(pair.iter().any(|&it| is_fast_bullet(it, params, model))) << lane;
            }
        }
        let stays_straight = mask32x8::from_bitmask(simd, bullets);
        let contacts = Unmodified {
            normal: self.normal.load(simd),
            separation: separations,
            inverse_masses,
            stays_straight,
        };
        let modification = Modification::new(a, b, contacts, params, model);
        for (side, scale) in self.sides.iter_mut().zip(modification.scales) {
            side.inverse_mass.store(side.inverse_mass.load(simd) * scale);
            side.inverse_inertia.store(side.inverse_inertia.load(simd) * scale);
        }
        self.normal.store(modification.normal);
        self.limit.store(modification.limit);
        self.is_limited = true;

        immovable.extend(modification.immovable_lanes(indices).map(|lane| {
            let mut contact = records[lane].to_immovable(indices[lane], context);
            contact.site.normal = self.normal.get(lane);
            // The batch has the wider gap of a near miss.
            let points = points.iter().filter(|point| point.exists.0[lane] > 0.0);
            contact.separation =
                points.map(|it| it.separation.0[lane]).fold(f32::MAX, crate::math::min);
            contact
        }));
    }
}

fn is_fast_bullet(body: BodyId, params: &StepParams, Model { bodies, .. }: &Model) -> bool {
    let motion = &bodies.motion[body];
    motion.is(BodyFlags::BULLET)
        && motion.velocity.length() * params.dt > bodies.fast_distance(body)
}

#[inline(always)]
fn rule_input<S: Simd>(simd: S, ids: [BodyId; LANES], model: &Model) -> [f32x8<S>; 4] {
    let Model { bodies, drives, .. } = model;
    let states = map_lanes(ids, |body| BodyState::of(&bodies.motion[body]));
    let [x, y, radius, _] = columns(simd, |lane| {
        let (body, has) = (ids[lane], |flag| states[lane].flags.contains(flag));
        let target =
            if has(BodyFlags::DRIVEN) { drives.motors[body].target } else { Default::default() };
        let radius = if has(BodyFlags::SLIPS) { bodies.poses[body].min_extent } else { 0.0 };
        Quad([target.x, target.y, radius, 0.0])
    });
    modification_input(ids, StateLanes::load(simd, &states), (Vec2x8 { x, y }, radius), model)
}
