//! The store of contacts, and the narrow phase that keeps them current.

use super::{BroadPhase, Contact, ShapePair};
use crate::id::BodyId;
use crate::math::both;
use crate::model::{BodyFlags, Model};
use crate::storage::{Lookup, Scratch, Slab, fieldwise_clone};
use crate::tasks::{Share, Team};

/// What the narrow phase found of a contact.
#[derive(Clone, Copy, Debug, Default)]
enum Fate {
    #[default]
    Over,
    Apart,
    Touching {
        bodies: [BodyId; 2],
        /// A body is asleep, or deep in a wall.
        is_unusual: bool,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    pub records: Slab<Contact>,
    /// The contacts that have an awake body, in the order in which they are solved. The others
    /// belong to sleeping islands.
    pub active: Vec<u32>,
    /// The bodies that this step found deep in a static one, some more than once.
    pub pressed: Scratch<Vec<BodyId>>,
    /// The active contacts that this step found touching, in order, with their bodies.
    pub to_solve: Scratch<Vec<(u32, [BodyId; 2])>>,
    fates: Scratch<Vec<Fate>>,
    /// Only ever looked up: its order decides nothing.
    by_shapes: Lookup<ShapePair, u32>,
}

fieldwise_clone!(Contacts: records, active, pressed, to_solve, fates, by_shapes);

impl Contacts {
    #[inline]
    pub fn contains(&self, shapes: &ShapePair) -> bool {
        self.by_shapes.contains_key(shapes)
    }

    pub fn get(&self, shapes: &ShapePair) -> Option<&Contact> {
        self.by_shapes.get(shapes).map(|&index| &self.records[index])
    }

    pub fn create(&mut self, shapes: ShapePair, model: &Model) {
        let index = self.insert(Contact::new(shapes, model));
        self.active.push(index);
    }

    /// Stores a contact that the caller lists, in `active` or in an island.
    pub fn insert(&mut self, contact: Contact) -> u32 {
        let index = self.records.insert(contact);
        self.by_shapes.insert(contact.shapes, index);
        index
    }

    /// Forgets a contact that the caller takes out of `active`.
    pub fn destroy(&mut self, index: u32) {
        self.by_shapes.remove(&self.records[index].shapes);
        self.records.remove(index);
    }

    /// The active contacts that have points, with their indices.
    pub fn touching(&self) -> impl Iterator<Item = (u32, &Contact)> {
        let active = self.active.iter().map(|&index| (index, &self.records[index]));
        active.filter(|(_, contact)| contact.is_touching())
    }

    /// Updates the active contacts from `start` on, and drops those that are over. Sleepers that
    /// turn out to be touched go to `to_wake`.
    pub fn update(
        &mut self,
        team: &Team,
        start: usize,
        model: &Model,
        broad_phase: &BroadPhase,
        to_wake: &mut Vec<BodyId>,
    ) {
        let active = &self.active[start..];
        self.fates.resize(active.len(), Fate::default());
        let len = team.part_len(active.len(), 128);
        let shares = Share::split(self.records.as_mut_slice(), active, len);
        team.each(shares.zip(self.fates.chunks_mut(len)), |(mut records, fates)| {
            for (place, fate) in fates.iter_mut().enumerate() {
                records.prefetch(place + 6);
                // One that is recycled reads little, and that was read a moment ago.
                if place + 2 < records.keys().len() && records[place + 2].memo.allowance == 0.0 {
                    records[place + 2].prefetch_shapes(model);
                }
                *fate = judge(&mut records[place], model, broad_phase);
            }
        });

        if start == 0 {
            self.to_solve.clear();
        }
        let mut kept = start;
        for place in start..self.active.len() {
            let index = self.active[place];
            match self.fates[place - start] {
                Fate::Over => {
                    self.destroy(index);
                    continue;
                }
                Fate::Apart => {}
                Fate::Touching { bodies, is_unusual } => {
                    self.to_solve.push((index, bodies));
                    if is_unusual {
                        to_wake.extend(sleeper(bodies, model));
                        self.pressed.extend(self.records[index].pressed_body(&model.bodies));
                    }
                }
            }
            self.active[kept] = index;
            kept += 1;
        }
        self.active.truncate(kept);
    }
}

#[inline]
fn sleeper(bodies: [BodyId; 2], model: &Model) -> Option<BodyId> {
    bodies.into_iter().find(|&body| model.bodies.motion[body].is_asleep())
}

#[inline]
fn judge(contact: &mut Contact, model: &Model, broad_phase: &BroadPhase) -> Fate {
    if !refresh(contact, model, broad_phase) {
        return Fate::Over;
    }
    if !contact.is_touching() {
        return Fate::Apart;
    }
    let bodies = contact.bodies;
    let [a, b] = both(bodies, |body| model.bodies.motion[body].flags);
    let is_unusual = !(a & b).contains(BodyFlags::AWAKE)
        && sleeper(bodies, model).or(contact.pressed_body(&model.bodies)).is_some();
    Fate::Touching { bodies, is_unusual }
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
