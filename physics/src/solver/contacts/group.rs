//! Contacts that are coloured together, and the copying from their records to batches and back.

use super::batch::{BatchImpacts, ContactBatch, PointLanes};
use super::interleave::{Interleaver, MAX_INTERLEAVED};
use super::kernels::{self, PointOrder};
use super::record::ContactRecord;
use crate::contact::Context;
use crate::model::{HitEvent, ShapeFlags};
use crate::simd::*;
use crate::solver::bodies::SolverBodies;
use crate::solver::hits::hit_event;
use crate::solver::immovable::ImmovableContact;
use crate::solver::pinches::Pinches;
use crate::solver::schedule::{BatchIndices, Schedule, used_lanes};
use crate::solver::sides::Side;
use crate::solver::{Pass, Stage, StepParams};
use crate::tasks::{DisjointMut, Workers};

/// A smaller task takes less time than passing it to another worker.
const MIN_BATCHES_PER_TASK: usize = 32;

/// The contacts of a [`Group`].
#[derive(Debug, Default)]
#[repr(align(128))] // Workers fill neighbouring ones, which must not share a cache line.
pub(in crate::solver) struct Members {
    /// Indices of records.
    pub contacts: Vec<u32>,
    /// For each, the indices of its two bodies in [`SolverBodies`].
    pub body_indices: Vec<[u32; 2]>,
}

impl Members {
    #[inline(always)]
    pub fn push(&mut self, contact: u32, body_indices: [u32; 2]) {
        self.contacts.push(contact);
        self.body_indices.push(body_indices);
    }

    pub fn append(&mut self, other: &mut Self) {
        self.contacts.append(&mut other.contacts);
        self.body_indices.append(&mut other.body_indices);
    }

    pub fn clear(&mut self) {
        self.contacts.clear();
        self.body_indices.clear();
    }
}

#[derive(Debug, Default)]
pub(in crate::solver) struct Group {
    pub(super) members: Members,
    pub(super) schedule: Schedule,
    pub(super) batches: Vec<ContactBatch>,
    /// One for each batch.
    pub(super) impacts: Vec<BatchImpacts>,
    has_fixed_bodies: bool,
    /// How many of this step's sub-steps are done.
    sub_step: usize,
}

/// Some of a group's batches, for one worker.
struct GroupPart<'a> {
    batches: &'a mut [ContactBatch],
    impacts: &'a mut [BatchImpacts],
}

impl GroupPart<'_> {
    fn take(&mut self, len: usize) -> Self {
        Self {
            batches: self.batches.split_off_mut(..len).unwrap_or_default(),
            impacts: self.impacts.split_off_mut(..len).unwrap_or_default(),
        }
    }
}

/// What a group is filled from.
pub(super) struct Inputs<'a, R> {
    pub params: &'a StepParams,
    pub context: Context<'a>,
    pub records: &'a [R],
    pub bodies: &'a SolverBodies,
    pub pinches: &'a Pinches,
    /// Whether each contact has a static or kinematic body. If so, its spring is the stiffer one, and
    /// no push rule applies.
    pub has_fixed_bodies: bool,
}

impl Group {
    pub(super) fn fill<R: ContactRecord>(
        &mut self,
        workers: &Workers,
        inputs: &Inputs<'_, R>,
        immovable: &mut Vec<ImmovableContact>,
    ) {
        (self.has_fixed_bodies, self.sub_step) = (inputs.has_fixed_bodies, 0);
        let Self { members: Members { contacts, .. }, schedule, batches, impacts, .. } = self;
        batches.resize(schedule.len(), ContactBatch::default());
        impacts.resize(schedule.len(), BatchImpacts::default());
        let mut left = GroupPart { batches, impacts };
        for parts in schedule.stages(workers) {
            let parts = parts.map(|part| (left.take(part.len()), part));
            workers.collect(parts, immovable, |(GroupPart { batches, impacts }, part), immovable| {
                let (indices, lanes) = (&schedule.indices()[part.clone()], &schedule.lanes()[part]);
                let mut points = Default::default();
                let records = |batch: usize| map_lanes(lanes[batch], |at| contacts[at as usize]);
                dispatch!(inputs.params.level, simd => for (at, batch) in batches.iter_mut().enumerate() {
                    // A line of each at a time, as the processor stalls on more requests than that.
                    let upcoming = records(usize::min(at + 3, lanes.len() - 1));
                    map_lanes(upcoming, |index| inputs.records[index as usize].prefetch(0));
                    Side::fill_both(simd, &mut batch.sides, &indices[at], inputs.bodies);
                    map_lanes(upcoming, |index| inputs.records[index as usize].prefetch(1));
                    batch.load(simd, &mut points, &records(at), &indices[at], inputs, immovable);
                    if batch.records_impacts {
                        batch.start_impacts(simd, &mut impacts[at], &indices[at], inputs.bodies);
                    }
                });
            });
        }
    }

    /// Copies the impulses to the records. It iterates over contacts and not batches, as the
    /// records lie in memory in nearly that order.
    pub(super) fn store<R: ContactRecord>(&self, workers: &Workers, records: &mut [R]) {
        let len = workers.part_len(self.members.contacts.len(), MIN_BATCHES_PER_TASK * LANES);
        let parts = DisjointMut::split(workers, records, &self.members.contacts, len);
        workers.each(
            parts.zip(self.schedule.constraint_lanes().chunks(len)),
            |(mut records, places)| {
                for (at, &place) in places.iter().enumerate() {
                    if let Some(&upcoming) = places.get(at + 2 * LANES) {
                        records[at + 2 * LANES].prefetch(0);
                        self.batches[upcoming as usize / LANES].prefetch_impulses();
                    }
                    records[at]
                        .store(&self.batches[place as usize / LANES], place as usize % LANES);
                }
            },
        );
    }

    pub(super) fn report_hits<R: ContactRecord>(
        &self,
        workers: &Workers,
        (context, records): (Context<'_>, &[R]),
        hits: &mut Vec<HitEvent>,
    ) {
        workers.collect(
            workers.ranges(self.batches.len(), MIN_BATCHES_PER_TASK),
            hits,
            |part, hits| {
                for index in part {
                    let (batch, lanes) = (&self.batches[index], &self.schedule.lanes()[index]);
                    hits.extend((0..used_lanes(lanes)).filter_map(|lane| {
                        hit_event(
                            &self.impacts[index].normal[..batch.point_count],
                            lane,
                            context.model,
                            |point| {
                                records[self.members.contacts[lanes[lane] as usize] as usize]
                                    .site(point, context)
                            },
                        )
                    }));
                }
            },
        );
    }
}

impl Stage for Group {
    fn solve(
        &mut self,
        workers: &Workers,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        let StepParams { level, inverse_h, .. } = *params;
        let spring = if self.has_fixed_bodies { params.fixed_spring } else { params.spring };
        let order = PointOrder::new(self.sub_step, self.has_fixed_bodies, params);
        self.sub_step += usize::from(pass == Pass::Relax);
        let mut left = GroupPart { batches: &mut self.batches, impacts: &mut self.impacts };
        let take = |len| left.take(len);
        self.schedule.solve_ranges(workers, bodies.states(), take, |mut part, range, mut run| {
            let mut interleaver = Interleaver::default();
            let groups = self.schedule.independent_groups(range, MAX_INTERLEAVED);
            let groups = groups.map(|len| part.take(len));
            match pass {
                Pass::WarmStart => dispatch!(level, simd => for GroupPart { batches, .. } in groups {
                    interleaver.solve(simd, batches, &mut run, false, #[inline(always)] |batches, pairs| {
                        kernels::warm_start(simd, batches, pairs);
                    });
                }),
                Pass::Biased => dispatch!(level, simd => for GroupPart { batches, .. } in groups {
                    interleaver.solve(simd, batches, &mut run, false, #[inline(always)] |batches, pairs| {
                        kernels::biased(simd, batches, pairs, &spring, order);
                    });
                }),
                Pass::Relax => dispatch!(level, simd => for GroupPart { batches, impacts } in groups {
                    interleaver.solve(simd, batches, &mut run, true, #[inline(always)] |batches, pairs| {
                        kernels::relax(simd, (batches, impacts), pairs, inverse_h, order);
                    });
                }),
            }
        });
    }
}

impl ContactBatch {
    /// Fills all but the sides. `lanes` holds the indices of the eight records, and `indices` those of their bodies. `points` is
    /// working memory.
    #[inline(always)]
    fn load<S: Simd, R: ContactRecord>(
        &mut self,
        simd: S,
        points: &mut [PointLanes; 2],
        lanes: &Indices,
        indices: &BatchIndices,
        inputs: &Inputs<'_, R>,
        immovable: &mut Vec<ImmovableContact>,
    ) {
        let Inputs { params, context, bodies, has_fixed_bodies, .. } = *inputs;
        let model = context.model;
        let records = map_lanes(*lanes, |index| &inputs.records[index as usize]);
        R::fill(simd, &records, context, self, points);
        let points = &mut points[..self.point_count];
        self.landings = self.survey_arrivals(
            simd,
            points,
            params,
            (indices, bodies),
            #[inline(always)]
            |point, passing| {
                passing.of_shapes(|lane| records[lane].site(point, context), params, context)
            },
        );
        if !has_fixed_bodies && model.modifies_contacts() {
            self.apply_rules(
                simd,
                points,
                params,
                (context, inputs.pinches),
                (lanes, &records),
                immovable,
            );
        }
        self.prepare(simd, points, params);
        if let Some(ratio) = params.sub_step_ratio {
            let spring = if has_fixed_bodies { &params.fixed_spring } else { &params.spring };
            self.retime(simd, spring, ratio);
        }
        self.records_impacts = self.is_bouncy
            | model.settings.enable_solved_points
            | model.shapes.flags_in_use.contains(ShapeFlags::HIT_EVENTS);
    }
}
