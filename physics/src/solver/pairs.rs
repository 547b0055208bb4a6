//! Solves the pairs of discs: one point, no rotation, and a single row unless surfaces matter.
//!
//! Impulses here are changes of relative velocity, which each disc takes its share of. So the
//! effective mass is 1, and a pair needs 32 bytes.

use glam::Vec2;

use super::StepParams;
use super::batching::Batcher;
use super::blocks::{Block, Source};
use super::bodies::SolverBodies;
use super::rows::{self, Impact, Spring};
use super::ruling::{Ruling, party};
use crate::contact::{
    ContactGraph, Disc, DiscPairs, Discs, PairImpulse, ordered, parting_direction,
};
use crate::model::{BodyFlags, HitEvent, Model};
use crate::simd::*;
use crate::spatial::Grid;

#[derive(Clone, Copy, Debug, Default)]
struct PairBatch {
    a: Indices,
    b: Indices,
    normal: Vec2Lanes,
    /// At the start of the step.
    separation: Lanes,
    /// Each disc's inverse mass, over the sum of both.
    share_a: Lanes,
    share_b: Lanes,
    impulse: Lanes,
}

/// What a batch also needs for friction, bounces and hit events.
#[derive(Clone, Copy, Debug, Default)]
struct Surfaces {
    friction: Lanes,
    tangent_impulse: Lanes,
    restitution: Lanes,
    impact: Impact,
}

/// The discs of a batch, in registers.
struct Loaded<S: Simd> {
    a: [f32x8<S>; 4],
    b: [f32x8<S>; 4],
    normal: Vec2x8<S>,
    /// Of the second disc against the first.
    velocity: Vec2x8<S>,
    separation: f32x8<S>,
}

impl PairBatch {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, linear: &[Row]) -> Loaded<S> {
        let (a, b) = (gather(simd, linear, &self.a), gather(simd, linear, &self.b));
        let normal = self.normal.load(simd);
        let velocity = Vec2x8 { x: b[0] - a[0], y: b[1] - a[1] };
        let shift = Vec2x8 { x: b[2] - a[2], y: b[3] - a[3] };
        Loaded {
            a,
            b,
            normal,
            velocity,
            separation: self.separation.load(simd) + shift.dot(normal),
        }
    }

    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        Loaded { a, b, .. }: Loaded<S>,
        change: Vec2x8<S>,
        linear: &mut [Row],
    ) {
        let simd = change.x.simd;
        let (to_a, to_b) = (change * self.share_a.load(simd), change * self.share_b.load(simd));
        scatter([a[0] - to_a.x, a[1] - to_a.y, a[2], a[3]], linear, &self.a);
        scatter([b[0] + to_b.x, b[1] + to_b.y, b[2], b[3]], linear, &self.b);
    }

    /// Runs the normal row of the relax pass. Returns the impulse before and after.
    #[inline(always)]
    fn relax<S: Simd>(
        &mut self,
        discs: &Loaded<S>,
        inverse_h: f32,
        limit: Option<&Lanes>,
    ) -> (f32x8<S>, f32x8<S>) {
        let (old, speed) = (self.impulse.load(discs.separation.simd), discs.normal_speed());
        let new = rows::relax(old, unit_mass(old.simd), speed, discs.separation, inverse_h);
        let new = limited(new, limit);
        self.impulse.store(new);
        (old, new)
    }

    /// A lane's discs and the point between them, at the start of the step. An empty lane has none.
    fn meeting(&self, lane: usize, grid: &Grid<Disc>) -> Option<([Disc; 2], Vec2)> {
        let [a, b] = [self.a[lane] as usize, self.b[lane] as usize];
        let discs = [*grid.items().get(a)?, *grid.items().get(b)?];
        let reach = grid.radius(a) + 0.5 * self.separation.0[lane];
        Some((discs, grid.center(a) + self.normal.get(lane) * reach))
    }

    fn block(&self, lane: usize, pair: u32, graph: &ContactGraph) -> Option<Block> {
        let ([a, b], point) = self.meeting(lane, &graph.discs.grid)?;
        let (shapes, normal) = (ordered(a.shape, b.shape), self.normal.get(lane));
        let held = graph.disc_pairs.impulses()[pair as usize];
        Some(Block {
            source: Source::DiscPair(pair),
            shapes,
            point,
            normal: if shapes[0] == a.shape { normal } else { -normal },
            separation: self.separation.0[lane],
            impulses: [held.normal, held.tangent],
        })
    }
}

impl<S: Simd> Loaded<S> {
    #[inline(always)]
    fn normal_speed(&self) -> f32x8<S> {
        self.velocity.dot(self.normal)
    }
}

#[inline(always)]
fn limited<S: Simd>(impulse: f32x8<S>, limit: Option<&Lanes>) -> f32x8<S> {
    match limit {
        Some(limit) => min(impulse, limit.load(impulse.simd)),
        None => impulse,
    }
}

#[inline(always)]
fn unit_mass<S: Simd>(simd: S) -> f32x8<S> {
    f32x8::splat(simd, 1.0)
}

#[derive(Debug, Default)]
pub(super) struct PairSolver {
    /// The pair in each lane.
    pairs: Vec<Indices>,
    batches: Vec<PairBatch>,
    /// One per batch, or none if no awake disc needs them.
    surfaces: Vec<Surfaces>,
    /// The greatest impulses: one per batch, or none if the world has no push rules.
    limits: Vec<Lanes>,
    /// Each disc as the push rules see it.
    parties: Vec<Row>,
    /// Each disc's friction and restitution.
    materials: Vec<Row>,
    any_bouncy: bool,
}

impl PairSolver {
    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    pub fn prepare(
        &mut self,
        params: &StepParams,
        model: &Model,
        graph: &ContactGraph,
        bodies: &SolverBodies,
        batcher: &mut Batcher,
        blocks: &mut Vec<Block>,
    ) {
        let list = graph.disc_pairs.list();
        self.pairs.clear();
        let discs_of = |pair: usize| [list.first[pair], list.second[pair]];
        batcher.batch(list.len(), graph.discs.grid.len(), discs_of, &mut self.pairs);
        self.batches.resize(self.pairs.len(), PairBatch::default());
        dispatch!(params.level, simd => self.fill_batches(simd, params, graph, bodies));

        self.limits.clear();
        if !model.push_rules.is_empty() && !self.is_empty() {
            self.parties.clear();
            self.parties
                .extend(graph.discs.grid.items().iter().map(|disc| party(disc.body, model)));
            self.parties.resize(bodies.discs.len(), Row::default());
            dispatch!(params.level, simd => self.apply_rules(simd, params, model, graph, blocks));
        }

        self.any_bouncy = false;
        if graph.discs.needs.intersects(BodyFlags::ROUGH_OR_BOUNCY | BodyFlags::HIT_EVENTS) {
            self.materials.clear();
            self.materials.extend(graph.discs.grid.items().iter().map(|disc| {
                let material = &model.shapes.info[disc.shape].material;
                self.any_bouncy |= material.restitution > 0.0;
                Row([material.friction, material.restitution, 0.0, 0.0])
            }));
            self.materials.resize(bodies.discs.len(), Row::default());
            self.surfaces.resize(self.pairs.len(), Surfaces::default());
            dispatch!(params.level, simd => self.fill_surfaces(simd, params, graph, bodies));
        } else {
            self.surfaces.clear();
        }
    }

    #[inline(always)]
    fn fill_batches<S: Simd>(
        &mut self,
        simd: S,
        params: &StepParams,
        graph: &ContactGraph,
        bodies: &SolverBodies,
    ) {
        let (list, impulses) = (graph.disc_pairs.list(), graph.disc_pairs.impulses());
        for (batch, pairs) in self.batches.iter_mut().zip(&self.pairs) {
            // An empty lane reads the list's padding, which lies past the ground.
            batch.a = pairs.map(|pair| list.first[pair as usize].min(bodies.ground));
            batch.b = pairs.map(|pair| list.second[pair as usize].min(bodies.ground));
            let impulse = f32x8::simd_from(simd, pairs.map(|pair| impulses[pair as usize].normal));

            let [xa, ya, radius_a, inverse_mass_a] = gather(simd, &bodies.discs, &batch.a);
            let [xb, yb, radius_b, inverse_mass_b] = gather(simd, &bodies.discs, &batch.b);
            let offset = Vec2x8 { x: xb - xa, y: yb - ya };
            let distance = offset.dot(offset).sqrt();
            let mass = reciprocal_or_zero(inverse_mass_a + inverse_mass_b);
            batch.normal.store(offset * reciprocal_or_zero(distance));
            batch.separation.store(distance - (radius_a + radius_b));
            batch.share_a.store(inverse_mass_a * mass);
            batch.share_b.store(inverse_mass_b * mass);
            batch.impulse.store(impulse * params.warm_share);
            if distance.simd_lt(COINCIDENT).any_true() {
                part_coincident(batch, distance.into(), &graph.discs);
            }
        }
    }

    #[inline(always)]
    fn apply_rules<S: Simd>(
        &mut self,
        simd: S,
        params: &StepParams,
        model: &Model,
        graph: &ContactGraph,
        blocks: &mut Vec<Block>,
    ) {
        for (batch, pairs) in self.batches.iter_mut().zip(&self.pairs) {
            let (a, b) =
                (gather(simd, &self.parties, &batch.a), gather(simd, &self.parties, &batch.b));
            let ruling = Ruling::new(a, b, batch.normal.load(simd), params, model);
            let share_a = batch.share_a.load(simd) * ruling.scales[0];
            let share_b = batch.share_b.load(simd) * ruling.scales[1];
            let mass = reciprocal_or_zero(share_a + share_b);
            batch.share_a.store(share_a * mass);
            batch.share_b.store(share_b * mass);
            batch.normal.store(ruling.normal);
            batch.impulse.store(min(batch.impulse.load(simd), ruling.limit));
            self.limits.push(Lanes(ruling.limit.into()));
            blocks.extend(
                ruling.blocked_lanes().filter_map(|lane| batch.block(lane, pairs[lane], graph)),
            );
        }
    }

    #[inline(always)]
    fn fill_surfaces<S: Simd>(
        &mut self,
        simd: S,
        params: &StepParams,
        graph: &ContactGraph,
        bodies: &SolverBodies,
    ) {
        let impulses = graph.disc_pairs.impulses();
        for ((surfaces, batch), pairs) in
            self.surfaces.iter_mut().zip(&self.batches).zip(&self.pairs)
        {
            let [friction_a, restitution_a, ..] = gather(simd, &self.materials, &batch.a);
            let [friction_b, restitution_b, ..] = gather(simd, &self.materials, &batch.b);
            let impulse = f32x8::simd_from(simd, pairs.map(|pair| impulses[pair as usize].tangent));
            surfaces.friction.store((friction_a * friction_b).sqrt());
            surfaces.restitution.store(max(restitution_a, restitution_b));
            surfaces.tangent_impulse.store(impulse * params.warm_share);
            surfaces.impact.start(batch.load(simd, &bodies.linear).normal_speed());
        }
    }

    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, bodies: &mut SolverBodies) {
        let linear = &mut bodies.linear[..];
        for (index, batch) in self.batches.iter().enumerate() {
            let discs = batch.load(simd, linear);
            let mut change = discs.normal * batch.impulse.load(simd);
            if let Some(surfaces) = self.surfaces.get(index) {
                change = change + discs.normal.right() * surfaces.tangent_impulse.load(simd);
            }
            batch.apply(discs, change, linear);
        }
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, spring: Spring) {
        let linear = &mut bodies.linear[..];
        for (index, batch) in self.batches.iter_mut().enumerate() {
            let discs = batch.load(simd, linear);
            let old = batch.impulse.load(simd);
            let new = spring.push(old, unit_mass(simd), discs.normal_speed(), discs.separation);
            let new = limited(new, self.limits.get(index));
            batch.impulse.store(new);
            let change = discs.normal * (new - old);
            batch.apply(discs, change, linear);
        }
    }

    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, inverse_h: f32) {
        let linear = &mut bodies.linear[..];
        for (index, batch) in self.batches.iter_mut().enumerate() {
            let discs = batch.load(simd, linear);
            let (old, new) = batch.relax(&discs, inverse_h, self.limits.get(index));
            let mut change = discs.normal * (new - old);
            if let Some(surfaces) = self.surfaces.get_mut(index) {
                // Without rotation the two rows are independent, so one load serves both.
                let (tangent, held) = (discs.normal.right(), surfaces.tangent_impulse.load(simd));
                let limit = surfaces.friction.load(simd) * new;
                let grip = rows::grip(held, unit_mass(simd), discs.velocity.dot(tangent), limit);
                surfaces.tangent_impulse.store(grip);
                surfaces.impact.note(old, new);
                change = change + tangent * (grip - held);
            }
            batch.apply(discs, change, linear);
        }
    }

    #[inline(always)]
    pub fn bounce<S: Simd>(&self, simd: S, bodies: &mut SolverBodies, threshold: f32) {
        if !self.any_bouncy {
            return;
        }
        for (batch, surfaces) in self.batches.iter().zip(&self.surfaces) {
            let discs = batch.load(simd, &bodies.linear);
            let (impulse, restitution) =
                (batch.impulse.load(simd), surfaces.restitution.load(simd));
            let speed = discs.normal_speed();
            let extra =
                surfaces.impact.bounce(impulse, unit_mass(simd), speed, restitution, threshold);
            let change = discs.normal * extra;
            batch.apply(discs, change, &mut bodies.linear);
        }
    }

    pub fn store(&self, disc_pairs: &mut DiscPairs) {
        let impulses = disc_pairs.impulses_mut();
        for (index, (batch, pairs)) in self.batches.iter().zip(&self.pairs).enumerate() {
            let tangents =
                self.surfaces.get(index).map_or(Lanes::default(), |it| it.tangent_impulse);
            for (lane, &pair) in pairs.iter().enumerate() {
                let (normal, tangent) = (batch.impulse.0[lane], tangents.0[lane]);
                impulses[pair as usize] = PairImpulse { normal, tangent };
            }
        }
    }

    pub fn report_hits(&self, model: &Model, discs: &Discs, hits: &mut Vec<HitEvent>) {
        if !discs.needs.contains(BodyFlags::HIT_EVENTS) {
            return;
        }
        let (grid, threshold) = (&discs.grid, model.settings.hit_event_threshold);
        for (batch, surfaces) in self.batches.iter().zip(&self.surfaces) {
            for lane in 0..LANES {
                let Some(speed) = surfaces.impact.hit_speed(lane, threshold) else { continue };
                if let Some((pair, point)) = batch.meeting(lane, grid)
                    && pair
                        .iter()
                        .any(|disc| model.bodies.motion[disc.body].is(BodyFlags::HIT_EVENTS))
                {
                    let (shapes, normal) = (pair.map(|disc| disc.shape), batch.normal.get(lane));
                    hits.push(HitEvent::new(shapes, &model.shapes, point, normal, speed));
                }
            }
        }
    }
}

/// Centres closer than this have no direction between them: the square of their offset underflows.
const COINCIDENT: f32 = 1e-15;

#[cold]
fn part_coincident(batch: &mut PairBatch, distances: [f32; LANES], discs: &Discs) {
    for lane in (0..LANES).filter(|&lane| distances[lane] < COINCIDENT) {
        let body = |place: u32| discs.grid.items().get(place as usize).map(|disc| disc.body);
        let bodies = body(batch.a[lane]).zip(body(batch.b[lane]));
        batch.normal.set(lane, bodies.map_or(Vec2::ZERO, |(a, b)| parting_direction(a, b)));
    }
}
