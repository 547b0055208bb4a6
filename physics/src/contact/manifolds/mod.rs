//! The contacts between two shapes of which neither is a disc. Each is a record with a manifold, and
//! lives for as long as the shapes' padded bounds overlap.

mod narrow_phase;
mod record;
mod recycle;
mod search;
mod validate;

use glam::Vec2;

use narrow_phase::NarrowPhase;
pub(crate) use record::{Contact, ContactPoint, ManifoldCache};

use super::{ContactKind, Context, Impulses, SavedContacts, ShapePair, Touching, awake_index};
use crate::error::Result;
use crate::id::BodyId;
use crate::model::{BodyFlags, Model, ShapeFlags};
use crate::storage::{Lookup, Scratch, Slab, fieldwise_clone};
use crate::tasks::Workers;

#[derive(Debug, Default)]
pub(crate) struct Manifolds {
    pub records: Slab<Contact>,
    /// The contacts that have an awake body, in the order in which they are solved. The others
    /// belong to sleeping islands.
    pub active: Vec<u32>,
    /// The bodies that this step found pressed into a static one, some more than once.
    pressed: Scratch<Vec<BodyId>>,
    narrow_phase: Scratch<NarrowPhase>,
    new_pairs: Scratch<Vec<ShapePair>>,
    /// It is never iterated, so no result depends on its order.
    by_shapes: Lookup<ShapePair, u32>,
}

fieldwise_clone!(Manifolds: records, active, pressed, narrow_phase, new_pairs, by_shapes);

impl Manifolds {
    #[inline]
    pub fn contains(&self, shapes: &ShapePair) -> bool {
        self.by_shapes.contains_key(shapes)
    }

    /// Stores a contact. The caller must add the returned index to `active` or to an island.
    pub fn insert(&mut self, contact: Contact) -> u32 {
        let index = self.records.insert(contact);
        self.by_shapes.insert(contact.shapes, index);
        index
    }

    /// Frees a contact's record. The caller must take its index out of `active`.
    fn destroy(&mut self, index: u32) {
        self.by_shapes.remove(&self.records[index].shapes);
        self.records.remove(index);
    }

    /// The active contacts that have points.
    #[inline]
    fn touching(&self) -> impl Iterator<Item = &Contact> {
        self.active.iter().map(|&index| &self.records[index]).filter(|it| it.is_touching())
    }
}

impl ContactKind for Manifolds {
    /// The index of a record. The record itself stays in `records` while it sleeps.
    type Saved = u32;

    fn list_in(lists: &mut SavedContacts) -> &mut Vec<u32> {
        &mut lists.manifolds
    }

    fn awake_count(&self) -> usize {
        self.active.len()
    }

    fn list_with_events(&self, _: &Workers, _: Context<'_>, found: &mut Vec<ShapePair>) {
        let contacts = self.touching().filter(|it| it.flags.contains(ShapeFlags::CONTACT_EVENTS));
        found.extend(contacts.map(|it| it.shapes));
    }

    #[inline(always)]
    fn for_each_touching(&self, context: Context<'_>, mut visit: impl FnMut(Touching)) {
        let awake_index = |body| awake_index(body, context.model, &context.broad_phase.discs);
        for Contact { shapes, bodies: [a, b], .. } in self.touching() {
            visit(Touching { shapes: *shapes, awake_indices: [awake_index(*a), awake_index(*b)] });
        }
    }

    fn for_each_pressed(&self, _: Context<'_>, visit: impl FnMut(BodyId)) {
        self.pressed.iter().copied().for_each(visit);
    }

    fn for_each_point(&self, context: Context<'_>, mut visit: impl FnMut(Vec2, Vec2)) {
        for contact in self.touching() {
            let center = context.model.bodies.motion[contact.bodies[0]].center;
            contact.points().iter().for_each(|it| visit(center + it.anchors[0], contact.normal));
        }
    }

    fn impulses(&self, shapes: ShapePair, _: &[u32], context: Context<'_>) -> Option<Impulses> {
        let contact = &self.records[*self.by_shapes.get(&shapes)?];
        contact.is_touching().then(|| contact.impulses(context.model))
    }

    /// Contacts that do not touch are dropped, and found again when a body wakes.
    fn sleep(&mut self, context: Context<'_>, mut keep: impl FnMut([BodyId; 2], u32) -> bool) {
        let is_awake = |body| context.model.bodies.motion[body].is(BodyFlags::AWAKE);
        let mut active = std::mem::take(&mut self.active);
        active.retain(|&index| {
            let contact = &self.records[index];
            let stays = contact.bodies.into_iter().any(is_awake);
            if !(stays || contact.is_touching() && keep(contact.bodies, index)) {
                self.destroy(index);
            }
            stays
        });
        self.active = active;
    }

    fn wake(&mut self, asleep: &[u32]) {
        asleep.iter().for_each(|&index| self.records[index].needs_check = true);
        self.active.extend(asleep);
    }

    fn save(&self, context: Context<'_>) -> impl Iterator<Item = u32> {
        self.active.iter().copied().filter(move |&it| self.records[it].is_live(context.model))
    }

    fn restore(&mut self, awake: &[u32], _: Context<'_>) {
        self.active.extend(awake);
    }

    fn forget_invalid_impulses(&mut self, model: &Model) {
        for &index in &self.active {
            let contact = &mut self.records[index];
            if contact.bodies.iter().any(|&it| model.bodies.motion[it].is(BodyFlags::INVALID)) {
                (contact.rolling_impulse, contact.immovable_impulses) = (0.0, [0.0; 2]);
                for point in &mut contact.points {
                    (point.normal_impulse, point.tangent_impulse) = (0.0, 0.0);
                }
            }
        }
    }

    fn validate(&self, &index: &u32, island: u32, model: &Model) -> Result<()> {
        self.records[index].validate(island, model)
    }
}
