//! Solves the contacts in which a body may turn: up to two points, with friction and rolling.

mod batch;
mod kernels;
mod rules;

use super::blocks::Block;
use super::bodies::SolverBodies;
use super::schedule::{Batches, Link, used_lanes};
use super::sides::Side;
use super::{Pass, StepParams};
use crate::contact::{Contact, Contacts};
use crate::model::{HitEvent, Model, ShapeFlags};
use crate::simd::*;
use crate::tasks::{Share, Team};
use batch::ContactBatch;

/// Fewer batches than this are emptied before another worker could start on them.
const LEAST_BATCHES: usize = 32;

#[derive(Debug, Default)]
pub(super) struct ContactSolver {
    /// The rows of each touching contact's bodies.
    rows: Vec<[u32; 2]>,
    /// Contacts between two dynamic bodies, then those with a static or kinematic one.
    groups: [Group; 2],
}

#[derive(Debug, Default)]
struct Group {
    /// Indices of records.
    contacts: Vec<u32>,
    rows: Vec<[u32; 2]>,
    schedule: Batches,
    batches: Vec<ContactBatch>,
    /// The lane of each contact, counting through all the batches.
    seats: Vec<u32>,
}

impl ContactSolver {
    pub fn is_empty(&self) -> bool {
        self.groups.iter().all(|group| group.batches.is_empty())
    }

    /// The contacts whose bodies block each other go to `blocks`, and do nothing here.
    pub fn prepare(
        &mut self,
        team: &Team,
        params: &StepParams,
        (model, contacts): (&Model, &Contacts),
        bodies: &SolverBodies,
        blocks: &mut Vec<Block>,
    ) {
        let touching = &contacts.to_solve[..];
        team.fill(&mut self.rows, touching.len(), |at| {
            touching[at].1.map(|body| bodies.row(body, &model.bodies))
        });
        for group in &mut self.groups {
            group.contacts.clear();
            group.rows.clear();
        }
        for (&(contact, _), &[a, b]) in touching.iter().zip(&self.rows) {
            let group = &mut self.groups[usize::from(bodies.is_fixed(a) | bodies.is_fixed(b))];
            group.contacts.push(contact);
            group.rows.push([a, b]);
        }
        let [free, anchored] = &mut self.groups;
        free.schedule.build(&free.rows, bodies.linear.len(), |_| false);
        anchored.schedule.build(&anchored.rows, bodies.linear.len(), |row| bodies.is_fixed(row));

        for (group, is_ruled) in [(free, !model.push_rules.is_empty()), (anchored, false)] {
            group.fill(team, &Inputs { params, model, contacts, bodies, is_ruled }, blocks);
        }
    }

    pub fn sweep(
        &mut self,
        team: &Team,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        let StepParams { level, inverse_h, springs, restitution_threshold, .. } = *params;
        for (Group { schedule, batches, .. }, spring) in self.groups.iter_mut().zip(springs) {
            if pass == Pass::Bounce && !batches.iter().any(|batch| batch.is_bouncy) {
                continue;
            }
            let mut left = &mut batches[..];
            let take = |len| left.split_off_mut(..len).unwrap_or_default();
            schedule.sweep(team, bodies.rows(), take, |batches, run| {
                let batches = batches.iter_mut().zip(run);
                match pass {
                    Pass::WarmStart => dispatch!(level, simd => for (batch, access) in batches {
                        batch.warm_start(simd, access);
                    }),
                    Pass::Push => dispatch!(level, simd => for (batch, access) in batches {
                        batch.push(simd, access, &spring);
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
    }

    /// Goes by contact and not by batch, as the records lie nearly in that order.
    pub fn store(&mut self, team: &Team, contacts: &mut Contacts) {
        for Group { contacts: indices, schedule, batches, seats, .. } in &mut self.groups {
            schedule.find_seats(indices.len(), seats);
            let len = team.part_len(indices.len(), LEAST_BATCHES * LANES);
            let shares = Share::split(contacts.records.as_mut_slice(), indices, len);
            team.each(shares.zip(seats.chunks(len)), |(mut records, seats)| {
                for (place, &seat) in seats.iter().enumerate() {
                    if place + 8 < seats.len() {
                        records[place + 8].prefetch();
                    }
                    batches[seat as usize / LANES]
                        .store(seat as usize % LANES, &mut records[place]);
                }
            });
        }
    }

    pub fn report_hits(
        &self,
        team: &Team,
        model: &Model,
        contacts: &Contacts,
        hits: &mut Vec<HitEvent>,
    ) {
        if !model.shapes.flags_in_use.contains(ShapeFlags::HIT_EVENTS) {
            return;
        }
        for Group { contacts: indices, schedule, batches, .. } in &self.groups {
            let len = team.part_len(batches.len(), LEAST_BATCHES);
            team.collect(
                batches.chunks(len).zip(schedule.lanes().chunks(len)),
                hits,
                |(batches, lanes), hits| {
                    for (batch, lanes) in batches.iter().zip(lanes) {
                        let contact = |lane| &contacts.records[indices[lanes[lane] as usize]];
                        hits.extend(
                            (0..used_lanes(lanes))
                                .filter_map(|lane| batch.hit(lane, contact, model)),
                        );
                    }
                },
            );
        }
    }
}

/// What a group is filled from.
struct Inputs<'a> {
    params: &'a StepParams,
    model: &'a Model,
    contacts: &'a Contacts,
    bodies: &'a SolverBodies,
    is_ruled: bool,
}

impl Group {
    fn fill(&mut self, team: &Team, inputs: &Inputs<'_>, blocks: &mut Vec<Block>) {
        let Self { contacts, schedule, batches, .. } = self;
        batches.resize(schedule.len(), ContactBatch::default());
        let mut left = &mut batches[..];
        for parts in schedule.stages(team) {
            let parts =
                parts.map(|part| (left.split_off_mut(..part.len()).unwrap_or_default(), part));
            team.collect(parts, blocks, |(batches, part), blocks| {
                let (links, lanes) = (&schedule.links()[part.clone()], &schedule.lanes()[part]);
                let indices = |batch: usize| map_lanes(lanes[batch], |at| contacts[at as usize]);
                dispatch!(inputs.params.level, simd => for (at, batch) in batches.iter_mut().enumerate() {
                    if at + 2 < lanes.len() {
                        map_lanes(indices(at + 2), |index| inputs.contacts.records[index].prefetch());
                    }
                    batch.load(simd, &indices(at), &links[at], inputs, blocks);
                });
            });
        }
    }
}

impl ContactBatch {
    #[inline(always)]
    fn load<S: Simd>(
        &mut self,
        simd: S,
        indices: &Indices,
        link: &Link,
        inputs: &Inputs<'_>,
        blocks: &mut Vec<Block>,
    ) {
        let Inputs { params, model, contacts, bodies, is_ruled } = *inputs;
        let records = map_lanes(*indices, |index| &contacts.records[index]);
        Side::fill_both(simd, &mut self.sides, link, bodies);
        self.fill(simd, &records);
        if is_ruled {
            self.apply_rules(simd, params, model, (indices, &records), blocks);
        }
        self.prepare(simd, params.warm_share);
        self.minds_impacts =
            self.is_bouncy | model.shapes.flags_in_use.contains(ShapeFlags::HIT_EVENTS);
        if self.minds_impacts {
            self.start_impacts(simd, link, bodies);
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
