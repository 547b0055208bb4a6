//! Solves the pairs of discs: one point, with a normal row, and a tangent row if any has friction.

mod batch;
mod hooked;
mod passes;
mod prepare;
mod solved_points;
mod walls;

use super::bodies::{MIN_BODIES_PER_TASK, SolverBodies};
use super::bounce::{BouncePoint, Bouncy, Place, Selection};
use super::hits::hit_event;
use super::immovable::ImmovableContact;
use super::modification::modification_input;
use super::schedule::{Strips, used_lanes};
use super::{Pass, Stage, StepParams};
use crate::broad_phase::Discs;
use crate::contact::{ContactGraph, ContactKind, DiscPairs, PairStrip};
use crate::model::{BodyFlags, HitEvent, Model, StateLanes};
use crate::simd::*;
use crate::tasks::Workers;
use passes::PairBatches;
use prepare::{Inputs, SURFACE, material};
pub(super) use walls::WallSolver;

/// The pairs of one strip of discs.
#[derive(Debug, Default)]
struct StripSolver {
    batches: PairBatches,
    /// The pairs in which neither disc may move the other, which have a solver of their own.
    immovable: Vec<ImmovableContact>,
}

#[derive(Debug, Default)]
pub(super) struct PairSolver {
    strips: Strips<StripSolver, { PairStrip::DISCS }>,
    rule_inputs: Vec<Quad>,
    materials: Vec<Quad>,
}

impl PairSolver {
    pub fn batch_count(&self) -> usize {
        self.strips.iter().map(|(batches, _)| batches.len()).sum()
    }

    /// `targets` are those of the discs' drives. The pairs in which neither disc may move the other go to
    /// `immovable`, and do nothing here.
    pub fn prepare(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        (model, graph): (&Model, &ContactGraph),
        (bodies, targets): (&SolverBodies, &[Vec2Lanes]),
        immovable: &mut Vec<ImmovableContact>,
    ) {
        let (discs, level) = (&graph.broad_phase.discs, params.level);
        let (pairs, has_rules) = (&graph.contacts.disc_pairs, model.modifies_contacts());
        if pairs.awake_count() > 0 {
            if has_rules {
                self.load_rule_inputs(workers, level, (model, discs), targets);
            }
            if discs.features.intersects(SURFACE) {
                self.load_materials(workers, model, discs);
            }
        }

        let (rule_inputs, materials) = (&self.rule_inputs[..], &self.materials[..]);
        let inputs = &Inputs { params, model, discs, bodies, rule_inputs, materials };
        self.strips.prepare(workers, pairs.strips(), |pairs, strip, solver| {
            let batches = dispatch!(level, simd => strip.build(simd, pairs.list().columns()));
            solver.immovable.clear();
            let mut features = pairs.features;
            if model.settings.enable_solved_points {
                features |= BodyFlags::HIT_EVENTS;
            }
            solver.batches.resize(batches.len(), features, has_rules);
            let (mut slices, immovable) = (solver.batches.slices(), &mut solver.immovable);
            dispatch!(level, simd => slices.fill(simd, batches, pairs, inputs));
            if has_rules {
                dispatch!(level, simd => slices.apply_rules(simd, batches, pairs, inputs, immovable));
            }
            if features.intersects(SURFACE | BodyFlags::HIT_EVENTS) {
                dispatch!(level, simd => slices.fill_surfaces(simd, batches, pairs, inputs));
                slices.mix_by_hooks(model, |batch, lane| {
                    let disc = |side| batches.indices()[batch].bodies(side)[lane] as usize;
                    [0, 1].map(|side| discs.grid.items()[disc(side)].shape)
                });
            }
            if let Some(ratio) = params.sub_step_ratio {
                dispatch!(level, simd => slices.retime(simd, &params.spring, ratio));
            }
            dispatch!(level, simd => solver.batches.compare_shares(simd));
        });
        self.strips.iter().for_each(|(_, solver)| immovable.extend_from_slice(&solver.immovable));
    }

    fn load_rule_inputs(
        &mut self,
        workers: &Workers,
        level: SimdLevel,
        (model, discs): (&Model, &Discs),
        targets: &[Vec2Lanes],
    ) {
        let (states, items) = (discs.state_chunks(), discs.grid.items());
        self.rule_inputs.resize(states.len() * LANES, Quad::default());
        let len = workers.part_len(states.len(), MIN_BODIES_PER_TASK / LANES);
        let parts = (0..).step_by(len).zip(self.rule_inputs.as_chunks_mut().0.chunks_mut(len));
        workers.each(parts, |(first, inputs)| {
            dispatch!(level, simd => for (chunk, inputs) in (first..).zip(inputs) {
                let start = chunk * LANES;
                let ids = map_lanes(LANE_INDICES, |lane| items[(start + lane).min(items.len() - 1)].body);
                let target = targets.get(chunk).copied().unwrap_or_default().load(simd);
                let [.., radius] = discs.grid.eight_circles(simd, start);
                let states = StateLanes::load(simd, &states[chunk]);
                store_quads(modification_input(ids, states, (target, radius), model), inputs);
            });
        });
    }

    /// A strip in which no disc has friction or restitution gets zeros. Its discs' other numbers only
    /// serve friction, which takes two that have it.
    fn load_materials(&mut self, workers: &Workers, model: &Model, discs: &Discs) {
        self.materials.resize(discs.grid.len(), Quad::default());
        let strips = self.materials.chunks_mut(PairStrip::DISCS).zip(&*discs.strip_features);
        workers.each(
            (0..).step_by(PairStrip::DISCS).zip(strips),
            |(start, (materials, features))| {
                if !features.intersects(SURFACE) {
                    return materials.fill(Quad::default());
                }
                for (own, index) in materials.iter_mut().zip(start..) {
                    *own = material(index, discs, &model.bodies);
                }
            },
        );
    }

    pub fn store(&self, workers: &Workers, disc_pairs: &mut DiscPairs) {
        let strips = self.strips.iter().zip(disc_pairs.strips_mut());
        workers.each(strips, |((batches, solver), pairs)| {
            let impulses = pairs.impulses_mut();
            for (index, lanes) in batches.lanes().iter().enumerate() {
                let [normals, tangents] = solver.batches.impulses(index).map(|it| *it);
                // The padding repeats the first pair, but has not had its bounce, so it is written first.
                for (lane, pair) in (*lanes).into_iter().enumerate().rev() {
                    let impulse = &mut impulses[pair as usize];
                    (impulse.normal, impulse.tangent) = (normals.0[lane], tangents.0[lane]);
                }
            }
        });
    }

    pub fn report_hits(
        &self,
        workers: &Workers,
        model: &Model,
        discs: &Discs,
        hits: &mut Vec<HitEvent>,
    ) {
        if !discs.features.contains(BodyFlags::HIT_EVENTS) {
            return;
        }
        let strips = self.strips.iter().filter(|(_, solver)| !solver.batches.impacts().is_empty());
        workers.collect(strips, hits, |(batches, solver), hits| {
            let sources = batches.indices().iter().zip(batches.lanes());
            for ((batch, impact), (indices, lanes)) in
                solver.batches.batches().iter().zip(solver.batches.impacts()).zip(sources)
            {
                hits.extend((0..used_lanes(lanes)).filter_map(|lane| {
                    let site = |_| batch.site(indices, lane, &discs.grid);
                    hit_event(std::slice::from_ref(impact), lane, model, site)
                }));
            }
        });
    }
}

impl Stage for PairSolver {
    fn solve(
        &mut self,
        workers: &Workers,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        self.strips.solve(workers, bodies.states(), |solver, run| {
            solver.batches.slices().solve(run, pass, params.spring, params);
        });
    }
}

impl Bouncy for PairSolver {
    fn list(&self, selection: Selection, bodies: &SolverBodies, points: &mut Vec<BouncePoint>) {
        for (strip, (sources, solver)) in (0..).zip(self.strips.iter()) {
            solver.batches.list_bounces((strip, sources), selection, bodies, points);
        }
    }

    fn forget_impact(&mut self, place: Place) {
        self.strips.data_mut(place.strip as usize).batches.forget_impact(place);
    }
}
