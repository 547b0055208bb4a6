//! Solves the pairs of discs: one point, and a single row unless surfaces matter.

mod batch;
mod prepare;
mod strip;

use super::bodies::SolverBodies;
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
use prepare::{Inputs, material};
use strip::StripSolver;

#[derive(Debug, Default)]
pub(super) struct PairSolver {
    strips: Strips<StripSolver, { PairStrip::DISCS }>,
    rule_inputs: Vec<Quad>,
    materials: Vec<Quad>,
    any_bouncy: bool,
}

impl PairSolver {
    pub fn batch_count(&self) -> usize {
        self.strips.iter().map(|(_, solver)| solver.batches.len()).sum()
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
        let (grid, needs, pairs) = (&discs.grid, discs.needs, &graph.contacts.disc_pairs);
        let len_if =
            |is_needed: bool| if is_needed && pairs.awake_count() > 0 { grid.len() } else { 0 };
        let has_rules = !model.push_rules.is_empty();
        workers.fill(&mut self.rule_inputs, len_if(has_rules), |place| {
            model.drives.motors.prefetch(discs.upcoming(place).map(|it| it.body));
            let state = &discs.states[place];
            modification_input(grid.items()[place].body, (state.velocity, state.flags), model)
        });
        let has_surfaces = needs.intersects(BodyFlags::ROUGH | BodyFlags::BOUNCY);
        workers.fill(&mut self.materials, len_if(has_surfaces), |place| {
            material(
                grid.items()[place].body,
                discs.states[place],
                grid.radius(place),
                &model.bodies,
            )
        });
        self.any_bouncy = needs.contains(BodyFlags::BOUNCY);

        let (rule_inputs, materials) = (&self.rule_inputs[..], &self.materials[..]);
        let inputs = &Inputs { params, model, discs, bodies, rule_inputs, materials };
        self.strips.prepare(workers, pairs.strips(), |pairs, strip, solver| {
            let batches = dispatch!(level, simd => strip.build(simd, pairs.list().columns()));
            solver.make_room(batches.len(), inputs);
            dispatch!(level, simd => solver.fill(simd, batches, pairs, inputs));
            if has_rules {
                dispatch!(level, simd => solver.apply_rules(simd, batches, pairs, inputs));
            }
            if has_surfaces || needs.contains(BodyFlags::HIT_EVENTS) {
                dispatch!(level, simd => solver.fill_surfaces(simd, batches, pairs, inputs));
            }
        });
        self.strips.iter().for_each(|(_, solver)| immovable.extend_from_slice(&solver.immovable));
    }

    pub fn store(&self, workers: &Workers, disc_pairs: &mut DiscPairs) {
        let strips = self.strips.iter().zip(disc_pairs.strips_mut());
        workers.each(strips, |((batches, solver), pairs)| {
            let impulses = pairs.impulses_mut();
            for (index, (batch, lanes)) in solver.batches.iter().zip(batches.lanes()).enumerate() {
                let tangents =
                    solver.frictions.get(index).map_or(Lanes::default(), |it| it.impulse);
                for (lane, pair) in (*lanes).into_iter().enumerate() {
                    let impulse = &mut impulses[pair as usize];
                    (impulse.normal, impulse.tangent) = (batch.impulse.0[lane], tangents.0[lane]);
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
        if !discs.needs.contains(BodyFlags::HIT_EVENTS) {
            return;
        }
        workers.collect(self.strips.iter(), hits, |(batches, solver), hits| {
            let sources = batches.indices().iter().zip(batches.lanes());
            for ((batch, impact), (indices, lanes)) in
                solver.batches.iter().zip(&solver.impacts).zip(sources)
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
        if pass == Pass::Bounce && !self.any_bouncy {
            return;
        }
        let StepParams { level, inverse_h, spring, restitution_threshold, .. } = *params;
        self.strips.solve(workers, bodies.rows(), |solver, run| match pass {
            Pass::WarmStart => dispatch!(level, simd => solver.warm_start(simd, run)),
            Pass::Biased => dispatch!(level, simd => solver.biased(simd, run, spring)),
            Pass::Relax => dispatch!(level, simd => solver.relax(simd, run, inverse_h)),
            Pass::Bounce => {
                dispatch!(level, simd => solver.bounce(simd, run, restitution_threshold))
            }
        });
    }
}
