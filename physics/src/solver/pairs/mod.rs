//! Solves the pairs of discs: one point, with a normal row, and a tangent row if any has friction.

mod batch;
mod passes;
mod prepare;
mod walls;

use super::bodies::SolverBodies;
use super::bounce::{BouncePoint, Bouncy, Place, Selection};
use super::hits::hit_event;
use super::immovable::ImmovableContact;
use super::modification::modification_input;
use super::schedule::{Strips, used_lanes};
use super::{Pass, Stage, StepParams};
use crate::broad_phase::Discs;
use crate::contact::{ContactGraph, ContactKind, DiscPairs, PairStrip};
use crate::model::{BodyFlags, HitEvent, Model};
use crate::simd::*;
use crate::tasks::Workers;
use passes::PairBatches;
use prepare::{Inputs, material};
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

    /// The pairs in which neither disc may move the other go to `immovable`, and do nothing here.
    pub fn prepare(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        (model, graph): (&Model, &ContactGraph),
        bodies: &SolverBodies,
        immovable: &mut Vec<ImmovableContact>,
    ) {
        let (discs, level) = (&graph.broad_phase.discs, params.level);
        let (grid, features, pairs) = (&discs.grid, discs.features, &graph.contacts.disc_pairs);
        let len_if =
            |is_needed: bool| if is_needed && pairs.awake_count() > 0 { grid.len() } else { 0 };
        let has_rules = model.modifies_contacts();
        workers.fill(&mut self.rule_inputs, len_if(has_rules), |index| {
            model.drives.motors.prefetch(discs.upcoming(index).map(|it| it.body));
            let state = &discs.states[index];
            modification_input(
                grid.items()[index].body,
                (state.velocity, state.flags),
                || grid.radius(index),
                model,
            )
        });
        let has_surfaces =
            features.intersects(BodyFlags::HAS_FRICTION | BodyFlags::HAS_RESTITUTION);
        workers.fill(&mut self.materials, len_if(has_surfaces), |index| {
            material(index, discs, &model.bodies)
        });

        let (rule_inputs, materials) = (&self.rule_inputs[..], &self.materials[..]);
        let inputs = &Inputs { params, model, discs, bodies, rule_inputs, materials };
        self.strips.prepare(workers, pairs.strips(), |pairs, strip, solver| {
            let batches = dispatch!(level, simd => strip.build(simd, pairs.list().columns()));
            solver.immovable.clear();
            solver.batches.resize(batches.len(), features, !rule_inputs.is_empty());
            let (mut slices, immovable) = (solver.batches.slices(), &mut solver.immovable);
            dispatch!(level, simd => slices.fill(simd, batches, pairs, inputs));
            if has_rules {
                dispatch!(level, simd => slices.apply_rules(simd, batches, pairs, inputs, immovable));
            }
            if has_surfaces || features.contains(BodyFlags::HIT_EVENTS) {
                dispatch!(level, simd => slices.fill_surfaces(simd, batches, pairs, inputs));
            }
            if let Some(ratio) = params.sub_step_ratio {
                dispatch!(level, simd => slices.retime(simd, &params.spring, ratio));
            }
        });
        self.strips.iter().for_each(|(_, solver)| immovable.extend_from_slice(&solver.immovable));
    }

    pub fn store(&self, workers: &Workers, disc_pairs: &mut DiscPairs) {
        let strips = self.strips.iter().zip(disc_pairs.strips_mut());
        workers.each(strips, |((batches, solver), pairs)| {
            let impulses = pairs.impulses_mut();
            for (index, lanes) in batches.lanes().iter().enumerate() {
                let [normals, tangents] = solver.batches.impulses(index).map(|it| *it);
                for (lane, pair) in (*lanes).into_iter().enumerate() {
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
        workers.collect(self.strips.iter(), hits, |(batches, solver), hits| {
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
