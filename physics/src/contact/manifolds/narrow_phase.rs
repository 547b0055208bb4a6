//! Keeps the active contacts current.

use super::{Contact, Manifolds};
use crate::broad_phase::ShapeTrees;
use crate::id::BodyId;
use crate::math::both;
use crate::model::{BodyFlags, Model};
use crate::tasks::{DisjointMut, Workers};

/// What this step has found so far.
#[derive(Debug, Default)]
pub(super) struct NarrowPhase {
    /// Those from `part_count` on are kept for their memory.
    parts: Vec<PartResults>,
    part_count: usize,
}

/// What one worker found while updating a range of the active contacts.
#[derive(Debug, Default)]
#[repr(align(128))] // Workers fill neighbouring ones, which must not share a cache line.
struct PartResults {
    /// Indices of records, with their bodies.
    touching: Vec<(u32, [BodyId; 2])>,
    /// The contacts to drop, by their places in the active list.
    ended: Vec<usize>,
    sleepers: Vec<BodyId>,
    pressed: Vec<BodyId>,
}

impl Manifolds {
    /// Updates the active contacts from `start` on, and drops those that have ended. Sleepers that
    /// turn out to be touched go to `to_wake`.
    pub fn update(
        &mut self,
        workers: &Workers,
        start: usize,
        model: &Model,
        trees: &ShapeTrees,
        to_wake: &mut Vec<BodyId>,
    ) {
        let (active, mut phase) = (&self.active[start..], std::mem::take(&mut *self.narrow_phase));
        let len = workers.part_len(active.len(), 128);
        // A later round starts from 0 only if those before left no contact, and so found nothing.
        let first_part = if start == 0 { 0 } else { phase.part_count };
        phase.part_count = first_part + active.len().div_ceil(len);
        phase.parts.resize_with(phase.part_count.max(phase.parts.len()), PartResults::default);
        let parts = &mut phase.parts[first_part..phase.part_count];

        let records = DisjointMut::split(workers, self.records.as_mut_slice(), active, len);
        workers.each(
            (start..).step_by(len).zip(records).zip(&mut *parts),
            |((start, records), part)| {
                part.update(start, records, model, trees);
            },
        );

        for results in &mut *parts {
            to_wake.append(&mut results.sleepers);
            self.pressed.append(&mut results.pressed);
        }
        self.drop_active(parts.iter_mut().flat_map(|results| results.ended.drain(..)));
        *self.narrow_phase = phase;
    }

    /// The records and bodies of the contacts that this step found touching, in order, in parts.
    pub fn to_solve(&self) -> impl ExactSizeIterator<Item = &[(u32, [BodyId; 2])]> {
        let NarrowPhase { parts, part_count } = &*self.narrow_phase;
        parts[..*part_count].iter().map(|results| &results.touching[..])
    }

    /// Destroys the active contacts at `places`, which are in increasing order. The others keep their order.
    fn drop_active(&mut self, places: impl Iterator<Item = usize>) {
        let (mut places, mut dropped) = (places.peekable(), 0);
        while let Some(place) = places.next() {
            self.destroy(self.active[place]);
            let next = places.peek().copied().unwrap_or(self.active.len());
            self.active.copy_within(place + 1..next, place - dropped);
            dropped += 1;
        }
        self.active.truncate(self.active.len() - dropped);
    }
}

impl PartResults {
    /// Updates the active contacts from place `start` on.
    fn update(
        &mut self,
        start: usize,
        mut records: DisjointMut<'_, u32, Contact>,
        model: &Model,
        trees: &ShapeTrees,
    ) {
        self.touching.clear();
        for (place, &index) in records.keys().iter().enumerate() {
            records.prefetch(place + 6);
            // A contact that will be recycled reads only its bodies, which are in the cache.
            if place + 2 < records.keys().len() && records[place + 2].cached.allowance == 0.0 {
                records[place + 2].prefetch_shapes(model);
            }
            let contact = &mut records[place];
            if !refresh(contact, model, trees) {
                self.ended.push(start + place);
            } else if contact.is_touching() {
                let motion = |body| &model.bodies.motion[body];
                self.touching.push((index, contact.bodies));
                if !contact.bodies.iter().all(|&body| motion(body).is(BodyFlags::AWAKE)) {
                    self.sleepers.extend(contact.bodies.iter().find(|&&it| motion(it).is_asleep()));
                    self.pressed.extend(contact.pressed_body(&model.bodies));
                }
            }
        }
    }
}

/// Brings a contact up to date, and returns whether to keep it.
#[inline]
fn refresh(contact: &mut Contact, model: &Model, trees: &ShapeTrees) -> bool {
    let [a, b] = both(contact.bodies, |body| model.bodies.motion[body].flags);
    if contact.needs_check || (a | b).contains(BodyFlags::EDITED) {
        if !contact.is_live(model) || !Contact::is_allowed(contact.shapes, model) {
            return false;
        }
        contact.read_shapes(model);
    }
    if contact.recycle(&model.bodies) {
        return true;
    }
    // The grid reports a disc's neighbours at every step, so its contacts need not wait around.
    if (a | b).contains(BodyFlags::DISC) {
        contact.collide(model, trees);
        return contact.is_touching();
    }
    let [box_a, box_b] = both(contact.shapes, |shape| trees.fat_aabb(shape));
    let is_near = box_a.overlaps(box_b);
    if is_near {
        contact.collide(model, trees);
    }
    is_near
}
