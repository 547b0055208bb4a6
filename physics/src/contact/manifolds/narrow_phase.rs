//! Updates the manifolds of the active contacts.

use super::recycle::{Poses, Recycled, Status};
use super::{Contact, Manifolds};
use crate::broad_phase::ShapeTrees;
use crate::id::{BodyId, ShapeId};
use crate::math::both;
use crate::model::{Bodies, BodyFlags, Model};
use crate::simd::*;
use crate::tasks::{DisjointMut, Workers};

/// How many contacts a [`Block`] has. Their records fit the first-level cache.
const BLOCK: usize = u64::BITS as usize;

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

        let records = DisjointMut::split(workers, self.records.slice_for(active), active, len);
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
        let keys = records.keys();
        for first in (0..keys.len()).step_by(BLOCK) {
            let Block { outdated, mut touching, awake } = dispatch!(model.settings.simd_level, simd => {
                Block::recycle(simd, first, &mut records, &model.bodies)
            });
            let positions = |mask| set_lanes(mask).map(|bit| first + bit);
            positions(outdated).for_each(|at| records[at].prefetch_shapes(model, trees));
            let mut ended = 0;
            for bit in set_lanes(outdated) {
                let contact = &mut records[first + bit];
                let is_kept = refresh(contact, model, trees);
                ended |= u64::from(!is_kept) << bit;
                touching =
                    touching & !(1 << bit) | u64::from(is_kept & contact.is_touching()) << bit;
            }
            self.ended.extend(positions(ended).map(|at| start + at));
            let mut listed = positions(touching);
            // Of a known length, which makes the loop tight.
            self.touching.extend((0..touching.count_ones()).map(|_| {
                let at = listed.next().unwrap_or(first);
                (keys[at], records[at].bodies)
            }));
            positions(!(awake | ended)).for_each(|at| self.note_resting_body(&records[at], model));
        }
    }

    /// For a contact in which one body is static or asleep.
    #[inline]
    fn note_resting_body(&mut self, contact: &Contact, Model { bodies, .. }: &Model) {
        if contact.is_touching() {
            self.sleepers.extend(contact.bodies.iter().find(|&&it| bodies.motion[it].is_asleep()));
            self.pressed.extend(contact.pressed_body(bodies));
        } else if let Some(wall) =
            contact.bodies.iter().position(|&it| !bodies.motion[it].can_move())
        {
            self.near_misses.push([contact.shapes[1 - wall], contact.shapes[wall]]);
        }
    }
}

/// A bit for each of [`BLOCK`] consecutive contacts. Whether a contact is recycled or
/// touches is unpredictable, so each kind of work is done in a loop of its own.
struct Block {
    outdated: u64,
    touching: u64,
    /// Also set past the last contact.
    awake: u64,
}

impl Block {
    /// Recycles those that it can of the contacts from `first` on.
    #[inline(always)]
    fn recycle<S: Simd>(
        simd: S,
        first: usize,
        records: &mut DisjointMut<'_, u32, Contact>,
        bodies: &Bodies,
    ) -> Self {
        let (mut block, len) =
            (Self { outdated: 0, touching: 0, awake: u64::MAX }, records.keys().len());
        for start in (first..len.min(first + BLOCK)).step_by(LANES) {
            let eight = |start: usize| {
                map_lanes(LANE_INDICES, |lane| &records[usize::min(start + lane, len - 1)])
            };
            let (contacts, upcoming) = (eight(start), eight(start + 2 * LANES));
            // A line of each at a time, as the processor stalls on more requests than that.
            map_lanes(upcoming, |it| it.prefetch_line(1));
            let status = Status::new(simd, contacts, bodies);
            map_lanes(upcoming, |it| it.prefetch_line(2));
            let poses = Poses::new(simd, contacts, bodies);
            map_lanes(upcoming, |it| it.prefetch_line(0));
            let recycled = Recycled::new(simd, contacts, &status, poses);

            let (used, touching) =
                ((1 << LANES.min(len - start)) - 1, status.has_point[0].to_bitmask());
            for lane in set_lanes(used & recycled.valid & touching) {
                recycled.store(lane, &mut records[start + lane]);
            }
            block.outdated |= (used & !recycled.valid) << (start - first);
            block.touching |= (used & touching) << (start - first);
            block.awake ^= (used & !status.is_awake.to_bitmask()) << (start - first);
        }
        block
    }
}

/// Computes a contact's manifold again, and returns whether to keep the contact.
#[inline]
fn refresh(contact: &mut Contact, model: &Model, trees: &ShapeTrees) -> bool {
    let [a, b] = both(contact.bodies, |body| model.bodies.motion[body].flags);
    if contact.needs_check
        || (a | b).contains(BodyFlags::EDITED)
        || contact.shapes.iter().any(|&shape| model.shapes.is_edited(shape))
    {
        if !contact.is_live(model) || !Contact::is_allowed(contact.shapes, model) {
            return false;
        }
        contact.read_shapes(model);
    }
    let [bounds_a, bounds_b] = both(contact.shapes, |shape| trees.fat_bounds(shape));
    let is_near = bounds_a.overlaps(bounds_b);
    if is_near {
        contact.collide(model, trees);
    }
    is_near
}
