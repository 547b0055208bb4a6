//! Updates the manifolds of the active contacts.

use super::{Contact, Manifolds};
use crate::broad_phase::ShapeTrees;
use crate::id::{BodyId, ShapeId};
use crate::math::both;
use crate::model::{BodyFlags, Model};
use crate::tasks::{DisjointMut, Workers};

/// The results of this step's updates, by task.
#[derive(Debug, Default)]
pub(super) struct NarrowPhase {
    /// Those from `part_count` on are unused, and kept to reuse their allocations.
    parts: Vec<PartResults>,
    part_count: usize,
}

/// What one worker found while updating a range of the active contacts.
#[derive(Debug, Default)]
#[repr(align(128))] // Workers fill neighbouring ones, which must not share a cache line.
struct PartResults {
    /// Indices of records, with their bodies.
    touching: Vec<(u32, [BodyId; 2])>,
    /// The contacts to drop, by their positions in the active list.
    ended: Vec<usize>,
    sleepers: Vec<BodyId>,
    pressed: Vec<BodyId>,
    /// The moving shape and the static one of each contact that has no points.
    near_misses: Vec<[ShapeId; 2]>,
}

impl Manifolds {
    /// Updates the active contacts from `start` on, and drops those that have ended. Sleepers that
    /// turn out to be touched go to `to_wake`. `on_end` sees each contact before it is dropped.
    pub fn update(
        &mut self,
        workers: &Workers,
        start: usize,
        (model, trees): (&Model, &ShapeTrees),
        to_wake: &mut Vec<BodyId>,
        mut on_end: impl FnMut(&Contact),
    ) {
        if start == 0 {
            self.pressed.clear();
        }
        let (active, mut phase) = (&self.active[start..], std::mem::take(&mut *self.narrow_phase));
        let len = workers.part_len(active.len(), 128);
        // This runs again after each waking of islands. `start` is 0 in such a call only if the
        // earlier calls left no active contact, so their results can be overwritten.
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
            results.ended.iter().for_each(|&at| on_end(&self.records[self.active[at]]));
        }
        self.drop_active(parts.iter_mut().flat_map(|results| results.ended.drain(..)));
        *self.narrow_phase = phase;
    }

    /// The records and bodies of the contacts that this step found touching, in order, in parts.
    pub fn to_solve(&self) -> impl ExactSizeIterator<Item = &[(u32, [BodyId; 2])]> {
        let NarrowPhase { parts, part_count } = &*self.narrow_phase;
        parts[..*part_count].iter().map(|results| &results.touching[..])
    }

    /// The moving and the static shape of each contact that this step found not to touch.
    pub fn near_misses(&self) -> impl Iterator<Item = [ShapeId; 2]> {
        let NarrowPhase { parts, part_count } = &*self.narrow_phase;
        parts[..*part_count].iter().flat_map(|results| results.near_misses.iter().copied())
    }

    /// Destroys the active contacts at `positions`, which are in increasing order. The others keep their order.
    fn drop_active(&mut self, positions: impl Iterator<Item = usize>) {
        let (mut positions, mut dropped) = (positions.peekable(), 0);
        while let Some(position) = positions.next() {
            self.destroy(self.active[position]);
            let next = positions.peek().copied().unwrap_or(self.active.len());
            self.active.copy_within(position + 1..next, position - dropped);
            dropped += 1;
        }
        self.active.truncate(self.active.len() - dropped);
    }
}

impl PartResults {
    /// Updates the active contacts from position `start` on.
    fn update(
        &mut self,
        start: usize,
        mut records: DisjointMut<'_, u32, Contact>,
        model: &Model,
        trees: &ShapeTrees,
    ) {
        self.touching.clear();
        self.near_misses.clear();
        for (position, &index) in records.keys().iter().enumerate() {
            records.prefetch(position + 6);
            // A contact that will be recycled reads only its bodies, which are in the cache.
            if position + 2 < records.keys().len() && records[position + 2].cached.allowance == 0.0
            {
                records[position + 2].prefetch_shapes(model);
            }
            let contact = &mut records[position];
            if !refresh(contact, model, trees) {
                self.ended.push(start + position);
            } else if contact.is_touching() {
                let motion = |body| &model.bodies.motion[body];
                self.touching.push((index, contact.bodies));
                if !contact.bodies.iter().all(|&body| motion(body).is(BodyFlags::AWAKE)) {
                    self.sleepers.extend(contact.bodies.iter().find(|&&it| motion(it).is_asleep()));
                    self.pressed.extend(contact.pressed_body(&model.bodies));
                }
            } else if let Some(wall) =
                contact.bodies.iter().position(|&it| !model.bodies.motion[it].can_move())
            {
                self.near_misses.push([contact.shapes[1 - wall], contact.shapes[wall]]);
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
    let [bounds_a, bounds_b] = both(contact.shapes, |shape| trees.fat_bounds(shape));
    let is_near = bounds_a.overlaps(bounds_b);
    if is_near {
        contact.collide(model, trees);
    }
    is_near
}
