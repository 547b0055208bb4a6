//! Contacts that are coloured together, on their way from records to batches and back.

use super::batch::ContactBatch;
use crate::contact::{Contact, Contacts};
use crate::model::{HitEvent, Model, ShapeFlags};
use crate::simd::*;
use crate::solver::bodies::SolverBodies;
use crate::solver::immovable::ImmovableContact;
use crate::solver::rows::Spring;
use crate::solver::schedule::{BatchIndices, Schedule, used_lanes};
use crate::solver::sides::Side;
use crate::solver::{Pass, StepParams};
use crate::tasks::{DisjointMut, Workers};

/// Fewer batches than this are emptied before another worker could start on them.
const LEAST_BATCHES: usize = 32;

#[derive(Debug, Default)]
#[repr(align(128))] // Workers fill neighbouring ones.
pub(super) struct Members {
    /// Indices of records.
    pub contacts: Vec<u32>,
    /// The rows of each one's bodies.
    pub rows: Vec<[u32; 2]>,
}

impl Members {
    #[inline(always)]
    pub fn push(&mut self, contact: u32, rows: [u32; 2]) {
        self.contacts.push(contact);
        self.rows.push(rows);
    }

    pub fn append(&mut self, other: &mut Self) {
        self.contacts.append(&mut other.contacts);
        self.rows.append(&mut other.rows);
    }

    pub fn clear(&mut self) {
        self.contacts.clear();
        self.rows.clear();
    }
}

#[derive(Debug, Default)]
pub(super) struct Group {
    pub members: Members,
    pub schedule: Schedule,
    batches: Vec<ContactBatch>,
}

/// What a group is filled from.
pub(super) struct Inputs<'a> {
    pub params: &'a StepParams,
    pub model: &'a Model,
    pub contacts: &'a Contacts,
    pub bodies: &'a SolverBodies,
    pub is_ruled: bool,
}

impl Group {
    pub fn fill(
        &mut self,
        workers: &Workers,
        inputs: &Inputs<'_>,
        blocks: &mut Vec<ImmovableContact>,
    ) {
        let Self { members: Members { contacts, .. }, schedule, batches } = self;
        batches.resize(schedule.len(), ContactBatch::default());
        let mut left = &mut batches[..];
        for parts in schedule.stages(workers) {
            let parts =
                parts.map(|part| (left.split_off_mut(..part.len()).unwrap_or_default(), part));
            workers.collect(parts, blocks, |(batches, part), blocks| {
                let (indices, lanes) = (&schedule.indices()[part.clone()], &schedule.lanes()[part]);
                let records = |batch: usize| map_lanes(lanes[batch], |at| contacts[at as usize]);
                dispatch!(inputs.params.level, simd => for (at, batch) in batches.iter_mut().enumerate() {
                    if at + 2 < lanes.len() {
                        map_lanes(records(at + 2), |index| inputs.contacts.records[index].prefetch());
                    }
                    batch.load(simd, &records(at), &indices[at], inputs, blocks);
                });
            });
        }
    }

    pub fn solve(
        &mut self,
        workers: &Workers,
        pass: Pass,
        (params, spring): (&StepParams, Spring),
        bodies: &mut SolverBodies,
    ) {
        if pass == Pass::Bounce && !self.batches.iter().any(|batch| batch.is_bouncy) {
            return;
        }
        let StepParams { level, inverse_h, restitution_threshold, .. } = *params;
        let mut left = &mut self.batches[..];
        let take = |len| left.split_off_mut(..len).unwrap_or_default();
        self.schedule.solve(workers, bodies.rows(), take, |batches, run| {
            let batches = batches.iter_mut().zip(run);
            match pass {
                Pass::WarmStart => dispatch!(level, simd => for (batch, access) in batches {
                    batch.warm_start(simd, access);
                }),
                Pass::Biased => dispatch!(level, simd => for (batch, access) in batches {
                    batch.biased(simd, access, &spring);
                }),
                Pass::Relax => dispatch!(level, simd => for (batch, access) in batches {
                    batch.relax(simd, access, inverse_h);
                }),
                Pass::Bounce => dispatch!(level, simd => for (batch, access) in batches {
                    batch.bounce(simd, access, restitution_threshold);
                }),
            }
        });
    }

    /// Goes by contact and not by batch, as the records lie nearly in that order.
    pub fn store(&self, workers: &Workers, contacts: &mut Contacts) {
        let len = workers.part_len(self.members.contacts.len(), LEAST_BATCHES * LANES);
        let shares = DisjointMut::split(
            workers,
            contacts.records.as_mut_slice(),
            &self.members.contacts,
            len,
        );
        workers.each(shares.zip(self.schedule.places().chunks(len)), |(mut records, places)| {
            for (at, &place) in places.iter().enumerate() {
                if at + LANES < places.len() {
                    records[at + LANES].prefetch();
                }
                self.batches[place as usize / LANES]
                    .store(place as usize % LANES, &mut records[at]);
            }
        });
    }

    pub fn report_hits(
        &self,
        workers: &Workers,
        model: &Model,
        contacts: &Contacts,
        hits: &mut Vec<HitEvent>,
    ) {
        workers.collect(workers.ranges(self.batches.len(), LEAST_BATCHES), hits, |part, hits| {
            for (batch, lanes) in
                self.batches[part.clone()].iter().zip(&self.schedule.lanes()[part])
            {
                let contact = |lane| &contacts.records[self.members.contacts[lanes[lane] as usize]];
                hits.extend(
                    (0..used_lanes(lanes)).filter_map(|lane| batch.hit(lane, contact, model)),
                );
            }
        });
    }
}

impl ContactBatch {
    #[inline(always)]
    fn load<S: Simd>(
        &mut self,
        simd: S,
        lanes: &Indices,
        indices: &BatchIndices,
        inputs: &Inputs<'_>,
        blocks: &mut Vec<ImmovableContact>,
    ) {
        let Inputs { params, model, contacts, bodies, is_ruled } = *inputs;
        let records = map_lanes(*lanes, |index| &contacts.records[index]);
        Side::fill_both(simd, &mut self.sides, indices, bodies);
        self.fill(simd, &records);
        if is_ruled {
            self.apply_rules(simd, params, model, (lanes, &records), blocks);
        }
        self.prepare(simd, params.warm_share);
        self.minds_impacts =
            self.is_bouncy | model.shapes.flags_in_use.contains(ShapeFlags::HIT_EVENTS);
        if self.minds_impacts {
            self.start_impacts(simd, indices, bodies);
        }
    }

    #[inline]
    fn store(&self, lane: usize, contact: &mut Contact) {
        contact.rolling_impulse =
            if self.resists_rolling { self.rolling_impulse.0[lane] } else { 0.0 };
        for (point, solved) in contact.points.iter_mut().zip(self.points()) {
            point.normal_impulse = solved.normal_impulse.0[lane];
            point.tangent_impulse = solved.tangent_impulse.0[lane];
        }
    }

    /// A contact's hit is that of its fastest point.
    fn hit<'a>(
        &self,
        lane: usize,
        contact: impl Fn(usize) -> &'a Contact,
        model: &Model,
    ) -> Option<HitEvent> {
        let impacts = self.impacts[..self.point_count].iter().enumerate();
        let threshold = model.settings.hit_event_threshold;
        let speeds = impacts.filter_map(|(at, it)| Some((at, it.hit_speed(lane, threshold)?)));
        let (at, speed) = speeds.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let contact = Some(contact(lane)).filter(|it| it.flags.contains(ShapeFlags::HIT_EVENTS))?;
        let point = model.bodies.motion[contact.bodies[0]].center + contact.points[at].anchors[0];
        Some(HitEvent::new(contact.shapes, &model.shapes, point, contact.normal, speed))
    }
}
