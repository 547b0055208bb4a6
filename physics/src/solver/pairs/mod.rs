//! Solves the pairs of discs: one point, and a single row unless surfaces matter.

mod batch;
mod prepare;
mod strip;

use super::bodies::SolverBodies;
use super::immovable::ImmovableContact;
use super::modification::modification_input;
use super::schedule::{Strips, used_lanes};
use super::{Pass, StepParams};
use crate::contact::{ContactGraph, DiscPairs, Discs, PairStrip};
use crate::model::{BodyFlags, HitEvent, Model};
use crate::simd::*;
use crate::tasks::Workers;
use prepare::{Inputs, material};
use strip::StripSolver;

#[derive(Debug, Default)]
pub(super) struct PairSolver {
    strips: Strips<StripSolver, { PairStrip::DISCS }>,
    parties: Vec<Quad>,
    materials: Vec<Quad>,
    any_bouncy: bool,
}

impl PairSolver {
    pub fn batch_count(&self) -> usize {
        self.strips.iter().map(|(_, solver)| solver.batches.len()).sum()
    }

    /// The pairs that block each other go to `blocks`, and do nothing here.
    pub fn prepare(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        (model, graph): (&Model, &ContactGraph),
        bodies: &SolverBodies,
        blocks: &mut Vec<ImmovableContact>,
    ) {
        let (discs, level) = (&graph.discs, params.level);
        let (grid, needs) = (&discs.grid, discs.needs);
        let len_if =
            |is_needed: bool| if is_needed && graph.disc_pairs.len() > 0 { grid.len() } else { 0 };
        let is_ruled = !model.push_rules.is_empty();
        workers.fill(&mut self.parties, len_if(is_ruled), |place| {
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

        let (parties, materials) = (&self.parties[..], &self.materials[..]);
        let inputs = &Inputs { params, model, discs, bodies, parties, materials };
        self.strips.prepare(workers, graph.disc_pairs.strips(), |pairs, strip, solver| {
            let batches = dispatch!(level, simd => strip.build(simd, pairs.list().columns()));
            solver.make_room(batches.len(), inputs);
            dispatch!(level, simd => solver.fill(simd, batches, pairs, inputs));
            if is_ruled {
                dispatch!(level, simd => solver.apply_rules(simd, batches, pairs, inputs));
            }
            if has_surfaces || needs.contains(BodyFlags::HIT_EVENTS) {
                dispatch!(level, simd => solver.fill_surfaces(simd, batches, pairs, inputs));
            }
        });
        self.strips.iter().for_each(|(_, solver)| blocks.extend_from_slice(&solver.blocks));
    }

    pub fn solve(
        &mut self,
        workers: &Workers,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        if pass == Pass::Bounce && !self.any_bouncy {
            return;
        }
        let StepParams { level, inverse_h, springs: [spring, _], restitution_threshold, .. } =
            *params;
        self.strips.solve(workers, bodies.rows(), |solver, run| match pass {
            Pass::WarmStart => dispatch!(level, simd => solver.warm_start(simd, run)),
            Pass::Biased => dispatch!(level, simd => solver.push(simd, run, spring)),
            Pass::Relax => dispatch!(level, simd => solver.relax(simd, run, inverse_h)),
            Pass::Bounce => {
                dispatch!(level, simd => solver.bounce(simd, run, restitution_threshold))
            }
        });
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
        let threshold = model.settings.hit_event_threshold;
        workers.collect(self.strips.iter(), hits, |(batches, solver), hits| {
            let sources = batches.indices().iter().zip(batches.lanes());
            for ((batch, impact), (indices, lanes)) in
                solver.batches.iter().zip(&solver.impacts).zip(sources)
            {
                for lane in 0..used_lanes(lanes) {
                    let Some(speed) = impact.hit_speed(lane, threshold) else { continue };
                    let (pair, point) = batch.meeting(indices, lane, &discs.grid);
                    if pair.iter().any(|it| model.bodies.motion[it.body].is(BodyFlags::HIT_EVENTS))
                    {
                        let (shapes, normal) =
                            (pair.map(|disc| disc.shape), batch.normal.get(lane));
                        hits.push(HitEvent::new(shapes, &model.shapes, point, normal, speed));
                    }
                }
            }
        });
    }
}
