//! Fills the batches of a strip.

use glam::Vec2;

use super::batch::{Friction, PairBatch, Rolling};
use super::strip::StripSolver;
use crate::contact::{Disc, DiscState, Discs, PairImpulse, PairStrip, ordered, parting_direction};
use crate::id::BodyId;
use crate::model::{Bodies, BodyFlags, Model};
use crate::simd::*;
use crate::solver::StepParams;
use crate::solver::bodies::SolverBodies;
use crate::solver::immovable::{ImmovableContact, Source};
use crate::solver::modification::Modification;
use crate::solver::rows::Impact;
use crate::solver::schedule::{BatchIndices, Batches, used_lanes};
use crate::spatial::Grid;

/// Centres closer than this have no direction between them: the square of their offset underflows.
const COINCIDENT: f32 = 1e-15;

/// What every strip is filled from.
pub(super) struct Inputs<'a> {
    pub params: &'a StepParams,
    pub model: &'a Model,
    pub discs: &'a Discs,
    pub bodies: &'a SolverBodies,
    /// Each disc as the push rules see it, if there are rules.
    pub parties: &'a [Quad],
    /// Each disc's friction and restitution, if any has some.
    pub materials: &'a [Quad],
}

impl StripSolver {
    /// Sizes the lists for `len` batches.
    pub fn make_room(&mut self, len: usize, Inputs { discs, parties, .. }: &Inputs<'_>) {
        let len_if = |is_needed: bool| if is_needed { len } else { 0 };
        let needs = discs.needs;
        self.blocks.clear();
        self.batches.resize(len, PairBatch::default());
        self.limits.resize(len_if(!parties.is_empty()), Lanes::default());
        self.frictions.resize(len_if(needs.contains(BodyFlags::ROUGH)), Friction::default());
        self.rolling.resize(
            len_if(needs.contains(BodyFlags::ROUGH | BodyFlags::SPINS)),
            Rolling::default(),
        );
        self.restitutions.resize(len_if(needs.contains(BodyFlags::BOUNCY)), Lanes::default());
        self.impacts.resize(
            len_if(needs.intersects(BodyFlags::BOUNCY | BodyFlags::HIT_EVENTS)),
            Impact::default(),
        );
    }

    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        batches: &Batches,
        pairs: &PairStrip,
        inputs: &Inputs<'_>,
    ) {
        let (circles, impulses) = (&inputs.bodies.discs[..], pairs.impulses());
        let sources = batches.indices().iter().zip(batches.lanes());
        for (batch, (indices, lanes)) in self.batches.iter_mut().zip(sources) {
            let [xa, ya, radius_a, inverse_mass_a] = gather(simd, circles, &indices.rows(0));
            let [xb, yb, radius_b, inverse_mass_b] = gather(simd, circles, &indices.rows(1));
            let offset = Vec2x8 { x: xb - xa, y: yb - ya };
            let distance = offset.dot(offset).sqrt();
            let held = pick(simd, lanes, |pair| impulses[pair].normal);
            batch.normal.store(offset * reciprocal_or_zero(distance));
            batch.separation.store(distance - (radius_a + radius_b));
            batch.share_out(inverse_mass_a, inverse_mass_b);
            batch.impulse.store(held * inputs.params.warm_share);
            if distance.simd_lt(COINCIDENT).any_true() {
                batch.part_coincident(indices, distance.into(), &inputs.discs.grid);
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
    ) {
        let Inputs { params, model, discs, parties, .. } = *inputs;
        let sources = batches.indices().iter().zip(batches.lanes());
        for ((batch, limit), (indices, lanes)) in
            self.batches.iter_mut().zip(&mut self.limits).zip(sources)
        {
            let (a, b) =
                (gather(simd, parties, &indices.rows(0)), gather(simd, parties, &indices.rows(1)));
            let meeting = (batch.normal.load(simd), batch.separation.load(simd));
            let modification = Modification::new(a, b, meeting, params, model);
            batch.share_out(
                batch.shares[0].load(simd) * modification.scales[0],
                batch.shares[1].load(simd) * modification.scales[1],
            );
            batch.normal.store(modification.normal);
            batch.impulse.store(min(batch.impulse.load(simd), modification.limit));
            limit.store(modification.limit);
            for lane in modification.immovable_lanes().take_while(|&lane| lane < used_lanes(lanes))
            {
                let source = Source::DiscPair(pairs.id(lanes[lane]));
                let held = pairs.impulses()[lanes[lane] as usize];
                self.blocks.push(batch.block(indices, lane, source, held, &discs.grid));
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
            let rows = [indices.rows(0), indices.rows(1)];
            if !materials.is_empty() {
                let [friction_a, restitution_a, radius_a, ease_a] =
                    gather(simd, materials, &rows[0]);
                let [friction_b, restitution_b, radius_b, ease_b] =
                    gather(simd, materials, &rows[1]);
                if let Some(friction) = self.frictions.get_mut(index) {
                    let held = pick(simd, lanes, |pair| pairs.impulses()[pair].tangent);
                    friction.coefficient.store((friction_a * friction_b).sqrt());
                    friction.impulse.store(held * params.warm_share);
                }
                if let Some(rolling) = self.rolling.get_mut(index) {
                    rolling.set(batch, [radius_a, radius_b], [ease_a, ease_b]);
                }
                if let Some(restitution) = self.restitutions.get_mut(index) {
                    restitution.store(max(restitution_a, restitution_b));
                }
            }
            if let Some(impact) = self.impacts.get_mut(index) {
                let [xa, ya, ..] = gather(simd, &bodies.linear, &rows[0]);
                let [xb, yb, ..] = gather(simd, &bodies.linear, &rows[1]);
                impact.start(Vec2x8 { x: xb - xa, y: yb - ya }.dot(batch.normal.load(simd)));
            }
        }
    }
}

/// A disc's friction, restitution and radius, and its mass over its inertia: zero if it cannot turn.
#[inline(always)]
pub(super) fn material(body: BodyId, state: DiscState, radius: f32, bodies: &Bodies) -> Quad {
    let has_surface = state.flags.intersects(BodyFlags::ROUGH | BodyFlags::BOUNCY);
    let [friction, restitution] = if has_surface { bodies.surfaces[body] } else { [0.0; 2] };
    let mut ease = 0.0;
    if state.flags.contains(BodyFlags::SPINS) && state.inverse_mass > 0.0 {
        ease = crate::math::min(bodies.frame[body].inverse_inertia / state.inverse_mass, 1e20);
    }
    Quad([friction, restitution, radius, ease])
}

impl Rolling {
    #[inline(always)]
    fn set<S: Simd>(&mut self, batch: &PairBatch, radii: [f32x8<S>; 2], eases: [f32x8<S>; 2]) {
        let simd = radii[0].simd;
        let mut response = f32x8::splat(simd, 1.0);
        for side in 0..2 {
            let arm = radii[side] + batch.separation.load(simd) * 0.5;
            let gain = batch.shares[side].load(simd) * eases[side] * arm;
            self.arms[side].store(arm);
            self.gains[side].store(gain);
            response += gain * arm;
        }
        self.mass.store(1.0 / response);
    }
}

impl PairBatch {
    #[inline(always)]
    fn share_out<S: Simd>(&mut self, inverse_mass_a: f32x8<S>, inverse_mass_b: f32x8<S>) {
        let mass = reciprocal_or_zero(inverse_mass_a + inverse_mass_b);
        self.shares[0].store(inverse_mass_a * mass);
        self.shares[1].store(inverse_mass_b * mass);
    }

    /// A lane's discs and the point between them, at the start of the step.
    pub fn meeting(
        &self,
        indices: &BatchIndices,
        lane: usize,
        grid: &Grid<Disc>,
    ) -> ([Disc; 2], Vec2) {
        let [a, b] = [0, 1].map(|side| indices.rows(side)[lane] as usize);
        let reach = grid.radius(a) + 0.5 * self.separation.0[lane];
        ([grid.items()[a], grid.items()[b]], grid.center(a) + self.normal.get(lane) * reach)
    }

    fn block(
        &self,
        indices: &BatchIndices,
        lane: usize,
        source: Source,
        held: PairImpulse,
        grid: &Grid<Disc>,
    ) -> ImmovableContact {
        let ([a, b], point) = self.meeting(indices, lane, grid);
        let (shapes, normal) = (ordered(a.shape, b.shape), self.normal.get(lane));
        ImmovableContact {
            source,
            shapes,
            point,
            normal: if shapes[0] == a.shape { normal } else { -normal },
            separation: self.separation.0[lane],
            impulses: [held.normal, held.tangent],
        }
    }

    #[cold]
    fn part_coincident(
        &mut self,
        indices: &BatchIndices,
        distances: [f32; LANES],
        grid: &Grid<Disc>,
    ) {
        for lane in (0..LANES).filter(|&lane| distances[lane] < COINCIDENT) {
            let [a, b] = [0, 1].map(|side| grid.items()[indices.rows(side)[lane] as usize].body);
            self.normal.set(lane, parting_direction(a, b));
        }
    }
}
