//! Keeps the active contacts current.

use super::{BroadPhase, Contact, Contacts};
use crate::id::BodyId;
use crate::math::both;
use crate::model::{BodyFlags, Model};
use crate::tasks::{DisjointMut, Workers};

/// What this step has found so far.
#[derive(Debug, Default)]
pub(super) struct NarrowPhase {
    /// Those from `part_count` on are kept for their memory.
    parts: Vec<Findings>,
    part_count: usize,
}

/// What one worker found of some contacts.
#[derive(Debug, Default)]
#[repr(align(128))] // Workers fill neighbouring ones.
struct Findings {
    /// Indices of records, with their bodies.
    touching: Vec<(u32, [BodyId; 2])>,
    /// Places among the active contacts.
    over: Vec<usize>,
    sleepers: Vec<BodyId>,
    pressed: Vec<BodyId>,
}

impl Contacts {
    /// Updates the active contacts from `start` on, and drops those that are over. Sleepers that
    /// turn out to be touched go to `to_wake`.
    pub fn update(
        &mut self,
        workers: &Workers,
        start: usize,
        model: &Model,
        broad_phase: &BroadPhase,
        to_wake: &mut Vec<BodyId>,
    ) {
        let (active, mut phase) = (&self.active[start..], std::mem::take(&mut *self.narrow_phase));
        let len = workers.part_len(active.len(), 128);
        // A later round starts from 0 only if those before left no contact, and so found nothing.
        let first_part = if start == 0 { 0 } else { phase.part_count };
        phase.part_count = first_part + active.len().div_ceil(len);
        phase.parts.resize_with(phase.part_count.max(phase.parts.len()), Findings::default);
        let parts = &mut phase.parts[first_part..phase.part_count];

        let shares = DisjointMut::split(workers, self.records.as_mut_slice(), active, len);
        workers.each(
            (start..).step_by(len).zip(shares).zip(&mut *parts),
            |((start, records), part)| {
                part.gather(start, records, model, broad_phase);
            },
        );

        for findings in &mut *parts {
            to_wake.append(&mut findings.sleepers);
            self.pressed.append(&mut findings.pressed);
        }
        self.drop_active(parts.iter_mut().flat_map(|findings| findings.over.drain(..)));
        *self.narrow_phase = phase;
    }

    /// The records and bodies of the contacts that this step found touching, in order, in parts.
    pub fn to_solve(&self) -> impl ExactSizeIterator<Item = &[(u32, [BodyId; 2])]> {
        let NarrowPhase { parts, part_count } = &*self.narrow_phase;
        parts[..*part_count].iter().map(|findings| &findings.touching[..])
    }

    /// Destroys the active contacts at some rising `places`. The others keep their order.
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

impl Findings {
    /// Updates the active contacts from place `start` on.
    fn gather(
        &mut self,
        start: usize,
        mut records: DisjointMut<'_, u32, Contact>,
        model: &Model,
        broad_phase: &BroadPhase,
    ) {
        self.touching.clear();
        for (place, &index) in records.keys().iter().enumerate() {
            records.prefetch(place + 6);
            // One that is recycled reads little, and that was read a moment ago.
            if place + 2 < records.keys().len() && records[place + 2].memo.allowance == 0.0 {
                records[place + 2].prefetch_shapes(model);
            }
            let contact = &mut records[place];
            if !refresh(contact, model, broad_phase) {
                self.over.push(start + place);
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

/// Brings a contact up to date, and tells whether it goes on.
#[inline]
fn refresh(contact: &mut Contact, model: &Model, broad_phase: &BroadPhase) -> bool {
    let [a, b] = both(contact.bodies, |body| model.bodies.motion[body].flags);
    if contact.needs_check || (a | b).contains(BodyFlags::EDITED) {
        let are_live = contact.shapes.iter().all(|&shape| model.shapes.ids.contains_key(shape));
        if !are_live || !Contact::is_allowed(contact.shapes, model) {
            return false;
        }
        contact.read_shapes(model);
    }
    if contact.recycle(&model.bodies) {
        return true;
    }
    // The grid reports a disc's neighbours at every step, so its contacts need not wait around.
    if (a | b).contains(BodyFlags::DISC) {
        contact.collide(model, broad_phase);
        return contact.is_touching();
    }
    let [box_a, box_b] = both(contact.shapes, |shape| broad_phase.fat_aabb(shape));
    let is_near = box_a.overlaps(box_b);
    if is_near {
        contact.collide(model, broad_phase);
    }
    is_near
}
