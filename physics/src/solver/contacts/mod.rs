//! Solves the contacts in which a body may turn: up to two points, with friction and rolling.

mod batch;
mod kernels;
mod rules;

use super::StepParams;
use super::batching::Batcher;
use super::blocks::Block;
use super::bodies::{Handle, SolverBodies};
use super::rows::Spring;
use crate::contact::Contacts;
use crate::model::{HitEvent, Model, ShapeFlags};
use crate::simd::*;
use crate::storage::NONE;
use batch::ContactBatch;
pub(super) use batch::Side;
pub(super) use kernels::{Axis, Pair};

/// A touching contact on its way into a batch.
#[derive(Clone, Copy, Debug)]
struct Entry {
    contact: u32,
    bodies: [Handle; 2],
}

/// The rows that solving a constraint changes. A body that cannot yield may be in every lane.
#[inline]
pub(super) fn changed_rows([a, b]: [Handle; 2]) -> [u32; 2] {
    [if a.is_dynamic { a } else { b }.linear, if b.is_dynamic { b } else { a }.linear]
}

#[derive(Debug, Default)]
pub(super) struct ContactSolver {
    /// Contacts between two dynamic bodies, then those with a static or kinematic one.
    groups: [Group; 2],
    any_bouncy: bool,
}

#[derive(Debug, Default)]
struct Group {
    entries: Vec<Entry>,
    /// The entry in each lane.
    lanes: Vec<Indices>,
    batches: Vec<ContactBatch>,
}

impl ContactSolver {
    pub fn is_empty(&self) -> bool {
        self.groups.iter().all(|group| group.batches.is_empty())
    }

    pub fn prepare(
        &mut self,
        params: &StepParams,
        model: &Model,
        contacts: &Contacts,
        bodies: &SolverBodies,
        batcher: &mut Batcher,
        blocks: &mut Vec<Block>,
    ) {
        self.groups.iter_mut().for_each(|group| group.entries.clear());
        self.any_bouncy = false;
        for (index, contact) in contacts.touching() {
            let handles = contact.bodies.map(|body| bodies.handle(body, &model.bodies));
            let is_anchored = !(handles[0].is_dynamic && handles[1].is_dynamic);
            self.groups[usize::from(is_anchored)]
                .entries
                .push(Entry { contact: index, bodies: handles });
            self.any_bouncy |= contact.mix.restitution > 0.0;
        }
        let are_ruled = [!model.push_rules.is_empty(), false];
        for (Group { entries, lanes, batches }, is_ruled) in self.groups.iter_mut().zip(are_ruled) {
            lanes.clear();
            batcher.batch(
                entries.len(),
                bodies.linear.len(),
                |at| changed_rows(entries[at].bodies),
                lanes,
            );
            batches.resize(lanes.len(), ContactBatch::default());
            dispatch!(params.level, simd => {
                for (batch, lanes) in batches.iter_mut().zip(&*lanes) {
                    batch.fill(lanes.map(|at| entries.get(at as usize)), contacts, bodies);
                    if is_ruled {
                        batch.apply_rules(simd, params, model, contacts, blocks);
                    }
                    batch.prepare(simd, bodies, params.warm_share);
                }
            });
        }
    }

    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, bodies: &mut SolverBodies) {
        for batch in self.batches() {
            batch.warm_start(simd, bodies);
        }
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, springs: [Spring; 2]) {
        for (group, spring) in self.groups.iter_mut().zip(springs) {
            for batch in &mut group.batches {
                batch.push(simd, bodies, &spring);
            }
        }
    }

    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, inverse_h: f32) {
        for batch in self.groups.iter_mut().flat_map(|group| &mut group.batches) {
            batch.relax(simd, bodies, inverse_h);
        }
    }

    #[inline(always)]
    pub fn bounce<S: Simd>(&self, simd: S, bodies: &mut SolverBodies, threshold: f32) {
        if self.any_bouncy {
            for batch in self.batches() {
                batch.bounce(simd, bodies, threshold);
            }
        }
    }

    pub fn store(&self, contacts: &mut Contacts) {
        for (batch, lane, index) in self.lanes() {
            let contact = &mut contacts.records[index];
            contact.rolling_impulse = batch.rolling_impulse.0[lane];
            for (point, solved) in contact.points.iter_mut().zip(batch.points()) {
                point.normal_impulse = solved.normal_impulse.0[lane];
                point.tangent_impulse = solved.tangent_impulse.0[lane];
            }
        }
    }

    /// A contact's hit is that of its fastest point.
    pub fn report_hits(&self, model: &Model, contacts: &Contacts, hits: &mut Vec<HitEvent>) {
        if !model.shapes.flags_in_use.contains(ShapeFlags::HIT_EVENTS) {
            return;
        }
        let threshold = model.settings.hit_event_threshold;
        for (batch, lane, index) in self.lanes() {
            let points = batch.points().iter().enumerate();
            let speeds =
                points.filter_map(|(at, it)| Some((at, it.impact.hit_speed(lane, threshold)?)));
            let Some((at, speed)) = speeds.max_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
            let contact = &contacts.records[index];
            if contact.flags.contains(ShapeFlags::HIT_EVENTS) {
                let point =
                    model.bodies.motion[contact.bodies[0]].center + contact.points[at].anchors[0];
                hits.push(HitEvent::new(
                    contact.shapes,
                    &model.shapes,
                    point,
                    contact.normal,
                    speed,
                ));
            }
        }
    }

    #[inline(always)]
    fn batches(&self) -> impl Iterator<Item = &ContactBatch> {
        self.groups.iter().flat_map(|group| &group.batches)
    }

    /// Each contact's batch, lane and index.
    #[inline]
    fn lanes(&self) -> impl Iterator<Item = (&ContactBatch, usize, u32)> {
        self.batches().flat_map(|batch| {
            let lanes = batch.contacts.iter().enumerate().take_while(|&(_, &index)| index != NONE);
            lanes.map(move |(lane, &index)| (batch, lane, index))
        })
    }
}
