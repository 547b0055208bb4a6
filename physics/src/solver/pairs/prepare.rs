//! Fills the batches of a strip.

use super::batch::{PairBatch, Rolling};
use super::passes::PairSlices;
use crate::broad_phase::{Disc, Discs};
use crate::contact::{PairStrip, coincident_normal, ordered};
use crate::model::{Bodies, BodyFlags, Model};
use crate::simd::*;
use crate::solver::StepParams;
use crate::solver::bodies::SolverBodies;
use crate::solver::hits::ContactSite;
use crate::solver::immovable::{ImmovableContact, Source};
use crate::solver::modification::{Modification, Unmodified};
use crate::solver::near_miss::{Passing, are_apart};
use crate::solver::schedule::{BatchIndices, Batches};
use crate::spatial::Grid;

/// Centres closer than this have no direction between them: the square of their offset underflows.
const COINCIDENT: f32 = 1e-15;

/// The flags of a disc that has a [`material`].
pub(super) const SURFACE: BodyFlags = BodyFlags::HAS_FRICTION.union(BodyFlags::HAS_RESTITUTION);

/// What every strip is filled from.
pub(super) struct Inputs<'a> {
    pub params: &'a StepParams,
    pub model: &'a Model,
    pub discs: &'a Discs,
    pub bodies: &'a SolverBodies,
    /// Each disc as the push rules see it, if there are rules.
    pub rule_inputs: &'a [Quad],
    /// Each disc's [`material`], if any has friction or restitution.
    pub materials: &'a [Quad],
}

impl PairSlices<'_> {
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        batches: &Batches,
        pairs: &PairStrip,
        inputs: &Inputs<'_>,
    ) {
        let Inputs { params, bodies, .. } = *inputs;
        let (circles, states) = (batches.gatherer(&bodies.discs), batches.gatherer(&bodies.linear));
        let impulses = pairs.impulses();
        for (index, (batch, lanes)) in self.batches.iter_mut().zip(batches.lanes()).enumerate() {
            let [xa, ya, radius_a, inverse_mass_a] = circles.load(simd, index, 0).columns();
            let [xb, yb, radius_b, inverse_mass_b] = circles.load(simd, index, 1).columns();
            let offset = Vec2x8 { x: xb - xa, y: yb - ya };
            let distance = offset.dot(offset).sqrt();
            let accumulated = pick(simd, lanes, |pair| impulses[pair].normal);
            let (normal, radii) = (offset * reciprocal_or_zero(distance), radius_a + radius_b);
            let mut separation = distance - radii;
            let is_apart = are_apart(separation, accumulated);
            if is_apart.any_true() {
                let [x, y, ..] =
                    (states.load(simd, index, 1) - states.load(simd, index, 0)).columns();
                let velocity = Vec2x8 { x, y };
                separation =
                    Passing { normal, separation, is_apart, radii, velocity }.of_circles(params);
            }
            batch.normal.store(normal);
            batch.separation.store(separation);
            batch.set_shares(inverse_mass_a, inverse_mass_b);
            batch.impulse.store(accumulated.abs() * params.contact_warm_start);
            if distance.simd_lt(COINCIDENT).any_true() {
                batch.set_coincident_normals(
                    &batches.indices()[index],
                    distance.into(),
                    &inputs.discs.grid,
                );
            }
        }
    }

    #[inline(always)]
    pub fn apply_rules<S: Simd>(
        &mut self,
        simd: S,
        batches: &Batches,
        pairs: &PairStrip,
        inputs: &Inputs<'_>,
        immovable: &mut Vec<ImmovableContact>,
    ) {
        let Inputs { params, model, discs, rule_inputs, .. } = *inputs;
        let sources = batches.indices().iter().zip(batches.lanes());
        let rule_inputs = batches.gatherer(rule_inputs);
        for (index, ((batch, limit), (indices, lanes))) in
            self.batches.iter_mut().zip(&mut *self.limits).zip(sources).enumerate()
        {
            let (a, b) = (
                rule_inputs.load(simd, index, 0).columns(),
                rule_inputs.load(simd, index, 1).columns(),
            );
            let contacts = Unmodified {
                stays_straight: mask32x8::splat(simd, false),
                normal: batch.normal.load(simd),
                separation: batch.separation.load(simd),
                inverse_masses: [batch.shares[0].load(simd), batch.shares[1].load(simd)],
            };
            let modification = Modification::new(a, b, contacts, params, model);
            batch.set_shares(
                batch.shares[0].load(simd) * modification.scales[0],
                batch.shares[1].load(simd) * modification.scales[1],
            );
            batch.normal.store(modification.normal);
            batch.impulse.store(min(batch.impulse.load(simd), modification.limit));
            limit.store(modification.limit);
            for lane in modification.immovable_lanes(lanes) {
                immovable.push(ImmovableContact {
                    source: Source::DiscPair(pairs.id(lanes[lane])),
                    site: batch.site(indices, lane, &discs.grid),
                    separation: batch.separation.0[lane],
                    impulses: pairs.impulses()[lanes[lane] as usize].immovable(),
                });
            }
        }
    }

    /// Fills what friction, bounces and hit events need.
    #[inline(always)]
    pub fn fill_surfaces<S: Simd>(
        &mut self,
        simd: S,
        batches: &Batches,
        pairs: &PairStrip,
        inputs: &Inputs<'_>,
    ) {
        let Inputs { params, bodies, materials, .. } = *inputs;
        let sources = batches.indices().iter().zip(batches.lanes());
        for (index, (batch, (indices, lanes))) in self.batches.iter().zip(sources).enumerate() {
            if !(self.frictions.is_empty() && self.restitutions.is_empty()) {
                let materials = batches.gatherer(materials);
                let [friction_a, restitution_a, radius_a, spin_gain_a] =
                    materials.load(simd, index, 0).columns();
                let [friction_b, restitution_b, radius_b, spin_gain_b] =
                    materials.load(simd, index, 1).columns();
                if let Some(friction) = self.frictions.get_mut(index) {
                    let accumulated = pick(simd, lanes, |pair| pairs.impulses()[pair].friction());
                    friction.coefficient.store((friction_a * friction_b).sqrt());
                    friction.impulse.store(accumulated * params.contact_warm_start);
                }
                if let Some(rolling) = self.rolling.get_mut(index) {
                    rolling.set(batch, [radius_a, radius_b], [spin_gain_a, spin_gain_b]);
                }
                if let Some(restitution) = self.restitutions.get_mut(index) {
                    restitution.store(max(restitution_a, restitution_b));
                }
            }
            if let Some(impact) = self.impacts.get_mut(index) {
                impact.start(
                    bodies.relative_velocities(simd, indices).dot(batch.normal.load(simd)),
                    &batch.impulse,
                );
            }
        }
    }
}

/// A disc's friction, restitution and radius, and its mass over its inertia: zero if it cannot turn.
#[inline(always)]
pub(super) fn material(index: usize, discs: &Discs, bodies: &Bodies) -> Quad {
    let (body, state) = (discs.grid.items()[index].body, discs.states[index]);
    let has_surface = state.flags.intersects(SURFACE);
    let [friction, restitution] = if has_surface { bodies.surfaces[body] } else { [0.0; 2] };
    let mut spin_gain = 0.0;
    if state.flags.contains(BodyFlags::SPINS) && state.inverse_mass > 0.0 {
        spin_gain = crate::math::min(bodies.poses[body].inverse_inertia / state.inverse_mass, 1e20);
    }
    Quad([friction, restitution, discs.grid.radius(index), spin_gain])
}

impl Rolling {
    #[inline(always)]
    pub fn set<S: Simd>(
        &mut self,
        batch: &PairBatch,
        radii: [f32x8<S>; 2],
        spin_gains: [f32x8<S>; 2],
    ) {
        let simd = radii[0].simd;
        let mut response = f32x8::splat(simd, 1.0);
        for side in 0..2 {
            let arm = radii[side] + batch.separation.load(simd) * 0.5;
            let gain = batch.shares[side].load(simd) * spin_gains[side] * arm;
            self.arms[side].store(arm);
            self.gains[side].store(gain);
            response += gain * arm;
        }
        self.mass.store(1.0 / response);
    }
}

impl PairBatch {
    #[inline(always)]
    fn set_shares<S: Simd>(&mut self, inverse_mass_a: f32x8<S>, inverse_mass_b: f32x8<S>) {
        let mass = reciprocal_or_zero(inverse_mass_a + inverse_mass_b);
        self.shares[0].store(inverse_mass_a * mass);
        self.shares[1].store(inverse_mass_b * mass);
    }

    /// A lane's shapes, the lesser id first, and where they touch.
    pub fn site(&self, indices: &BatchIndices, lane: usize, grid: &Grid<Disc>) -> ContactSite {
        let [a, b] = [0, 1].map(|side| indices.bodies(side)[lane] as usize);
        let (normal, first) = (self.normal.get(lane), grid.items()[a].shape);
        let point = grid.center(a) + normal * (grid.radius(a) + 0.5 * self.separation.0[lane]);
        let shapes = ordered(first, grid.items()[b].shape);
        ContactSite { shapes, point, normal: if shapes[0] == first { normal } else { -normal } }
    }

    #[cold]
    fn set_coincident_normals(
        &mut self,
        indices: &BatchIndices,
        distances: [f32; LANES],
        grid: &Grid<Disc>,
    ) {
        for lane in (0..LANES).filter(|&lane| distances[lane] < COINCIDENT) {
            let [a, b] = [0, 1].map(|side| grid.items()[indices.bodies(side)[lane] as usize].body);
            self.normal.set(lane, coincident_normal(a, b));
        }
    }
}
