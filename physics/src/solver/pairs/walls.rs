//! Solves discs against static shapes, as pairs whose first disc is the ground.
//!
//! The disc takes the whole of each impulse. Only its linear state is loaded unless it rolls, so this
//! costs far less than the two-body solver.

use super::passes::{PairBatches, PairSlices};
use super::prepare::material;
use crate::contact::{Context, DiscContact, DiscContactFlags};
use crate::model::{BodyFlags, HitEvent, ShapeFlags, SolvedPoints};
use crate::simd::*;
use crate::solver::bodies::SolverBodies;
use crate::solver::bounce::{BouncePoint, Bouncy, Place, Selection};
use crate::solver::contacts::{ContactRecord, points_of};
use crate::solver::hits::hit_event;
use crate::solver::near_miss::{Passing, are_apart};
use crate::solver::schedule::{BatchIndices, Schedule, used_lanes};
use crate::solver::{Pass, Stage, StepParams};
use crate::tasks::{DisjointMut, Workers};

/// A smaller task takes less time than passing it to another worker.
const MIN_BATCHES_PER_TASK: usize = 64;

/// Bounds an inherited change of velocity, in m/s. It is reached only after an edit has taken away
/// nearly all of a disc's mass, and keeps the solver's numbers finite.
const MAX_CHANGE: f32 = 1e12;

/// The solver of the contacts that are flagged [`DiscContactFlags::WALL`].
#[derive(Debug, Default)]
pub(in crate::solver) struct WallSolver {
    /// Indices of contacts.
    members: Vec<u32>,
    /// For each, the indices of the ground and of the disc in [`SolverBodies`].
    body_indices: Vec<[u32; 2]>,
    schedule: Schedule,
    batches: PairBatches,
}

/// What the batches are filled from.
#[derive(Clone, Copy)]
struct Inputs<'a> {
    params: &'a StepParams,
    context: Context<'a>,
    bodies: &'a SolverBodies,
}

impl WallSolver {
    pub fn batch_count(&self) -> usize {
        self.schedule.len()
    }

    pub fn prepare(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        (context, contacts): (Context<'_>, &[DiscContact]),
        bodies: &SolverBodies,
    ) {
        let Self { members, body_indices, schedule, batches } = self;
        members.clear();
        body_indices.clear();
        for (index, contact) in (0..).zip(contacts) {
            if contact.flags.contains(DiscContactFlags::WALL) {
                members.push(index);
                body_indices.push([bodies.ground, contact.disc]);
            }
        }
        schedule.build(body_indices, bodies.linear.len(), bodies.masses());

        let mut features = context.broad_phase.discs.features;
        let has_hit_events = context.model.shapes.flags_in_use.contains(ShapeFlags::HIT_EVENTS);
        features.set(
            BodyFlags::HIT_EVENTS,
            has_hit_events | context.model.settings.enable_solved_points,
        );
        batches.resize(schedule.len(), features, false);
        let (mut left, inputs) = (batches.slices(), Inputs { params, context, bodies });
        let parts = workers.ranges(schedule.len(), MIN_BATCHES_PER_TASK);
        workers.each(parts.map(|part| (left.take(part.len()), part)), |(mut slices, part)| {
            let sources =
                schedule.lanes()[part.clone()].iter().zip(&schedule.indices()[part.clone()]);
            dispatch!(params.level, simd => for (batch, (lanes, indices)) in sources.enumerate() {
                let contacts = map_lanes(*lanes, |at| &contacts[members[at as usize] as usize]);
                slices.fill_wall(simd, batch, &contacts, indices, inputs);
            });
            slices.mix_by_hooks(context.model, |batch, lane| {
                let member = schedule.lanes()[part.start + batch][lane];
                contacts[members[member as usize] as usize].shapes
            });
            if let Some(ratio) = params.sub_step_ratio {
                dispatch!(params.level, simd => slices.retime(simd, &params.fixed_spring, ratio));
            }
        });
    }

    /// Keeps the impulses for the next step.
    pub fn store(&self, workers: &Workers, contacts: &mut [DiscContact], bodies: &SolverBodies) {
        let len = workers.part_len(self.members.len(), MIN_BATCHES_PER_TASK * LANES);
        let parts = DisjointMut::split(workers, contacts, &self.members, len);
        workers.each(
            parts.zip(self.schedule.constraint_lanes().chunks(len)),
            |(mut contacts, places)| {
                for (at, &place) in places.iter().enumerate() {
                    let contact = &mut contacts[at];
                    let Quad([.., inverse_mass]) = bodies.discs[contact.disc as usize];
                    let [normal, tangent] =
                        self.batches.impulses(place as usize / LANES).map(|changes| {
                            let impulse = changes.0[place as usize % LANES] / inverse_mass;
                            if impulse.is_finite() { impulse } else { 0.0 }
                        });
                    let impulses = &mut contact.impulses;
                    (impulses.normal, impulses.tangent, impulses.rolling) = (normal, tangent, 0.0);
                }
            },
        );
    }

    pub fn list_points(
        &self,
        (context, contacts): (Context<'_>, &[DiscContact]),
        bodies: &SolverBodies,
        list: &mut SolvedPoints,
    ) {
        for (&member, &place) in self.members.iter().zip(self.schedule.constraint_lanes()) {
            let (contact, place) = (&contacts[member as usize], place as usize);
            let (impact, Quad([.., inverse_mass])) =
                (&self.batches.impacts()[place / LANES], bodies.discs[contact.disc as usize]);
            points_of(contact, context)
                .for_each(|it| list.push(impact.added_to(it, place % LANES, inverse_mass)));
        }
    }

    pub fn report_hits(
        &self,
        workers: &Workers,
        (context, contacts): (Context<'_>, &[DiscContact]),
        hits: &mut Vec<HitEvent>,
    ) {
        let (impacts, lanes) = (self.batches.impacts(), self.schedule.lanes());
        workers.collect(workers.ranges(impacts.len(), MIN_BATCHES_PER_TASK), hits, |part, hits| {
            for (impact, lanes) in impacts[part.clone()].iter().zip(&lanes[part]) {
                hits.extend((0..used_lanes(lanes)).filter_map(|lane| {
                    let contact = &contacts[self.members[lanes[lane] as usize] as usize];
                    let site = |point| contact.site(point, context);
                    hit_event(std::slice::from_ref(impact), lane, context.model, site)
                }));
            }
        });
    }
}

impl Stage for WallSolver {
    fn solve(
        &mut self,
        workers: &Workers,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        let mut left = self.batches.slices();
        self.schedule.solve(
            workers,
            bodies.states(),
            |len| left.take(len),
            |slices, run| {
                slices.solve(run, pass, params.fixed_spring, params);
            },
        );
    }
}

impl Bouncy for WallSolver {
    fn list(&self, selection: Selection, bodies: &SolverBodies, points: &mut Vec<BouncePoint>) {
        self.batches.list_bounces((0, &self.schedule), selection, bodies, points);
    }

    fn forget_impact(&mut self, place: Place) {
        self.batches.forget_impact(place);
    }
}

impl PairSlices<'_> {
    #[inline(always)]
    fn fill_wall<S: Simd>(
        &mut self,
        simd: S,
        index: usize,
        contacts: &[&DiscContact; LANES],
        indices: &BatchIndices,
        Inputs { params, context, bodies }: Inputs<'_>,
    ) {
        let Context { model, broad_phase } = context;
        let (batch, discs, zero) =
            (&mut self.batches[index], indices.bodies(1), f32x8::splat(simd, 0.0));
        let [x, y, separation, impulse] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let DiscContact { normal, separation, impulses, .. } = *contacts[lane];
                Quad([normal.x, normal.y, separation, impulses.normal])
            },
        );
        let scale = pick(simd, &discs, |disc| bodies.discs[disc].0[3]) * params.contact_warm_start;
        let [vx, vy, ..] = gather(simd, &bodies.linear, &discs);
        let passing = Passing {
            normal: Vec2x8 { x, y },
            separation,
            is_apart: are_apart(separation, impulse),
            radii: pick(simd, &discs, |disc| bodies.discs[disc].0[2]),
            velocity: Vec2x8 { x: vx, y: vy },
        };
        batch.normal.store(passing.normal);
        batch.separation.store(passing.of_shapes(
            |lane| contacts[lane].site(0, context),
            params,
            context,
        ));
        batch.shares = [Lanes([0.0; LANES]), Lanes([1.0; LANES])];
        batch.impulse.store(min(impulse * scale, MAX_CHANGE));

        if !self.frictions.is_empty() || !self.restitutions.is_empty() {
            let materials =
                map_lanes(discs, |disc| material(disc as usize, &broad_phase.discs, &model.bodies));
            let [disc_friction, restitution, radius, spin_gain] = load_quads(simd, &materials);
            if let Some(friction) = self.frictions.get_mut(index) {
                let own =
                    map_lanes(*contacts, |it| model.shapes.info[it.shapes[0]].material.friction);
                let impulse =
                    f32x8::simd_from(simd, map_lanes(*contacts, |it| it.impulses.tangent));
                friction.coefficient.store((f32x8::simd_from(simd, own) * disc_friction).sqrt());
                friction.impulse.store(max(min(impulse * scale, MAX_CHANGE), -MAX_CHANGE));
            }
            if let Some(rolling) = self.rolling.get_mut(index) {
                rolling.set(batch, [zero, radius], [zero, spin_gain]);
            }
            if let Some(restitutions) = self.restitutions.get_mut(index) {
                restitutions.store(restitution);
            }
        }
        if let Some(impact) = self.impacts.get_mut(index) {
            impact.start(vx * x + vy * y, &batch.impulse);
        }
    }
}
