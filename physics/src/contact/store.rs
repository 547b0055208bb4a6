//! The store of contacts.

use super::narrow_phase::NarrowPhase;
use super::{Contact, ShapePair};
use crate::id::BodyId;
use crate::model::Model;
use crate::storage::{Lookup, Scratch, Slab, fieldwise_clone};

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    pub records: Slab<Contact>,
    /// The contacts that have an awake body, in the order in which they are solved. The others
    /// belong to sleeping islands.
    pub active: Vec<u32>,
    /// The bodies that this step found deep in a static one, some more than once.
    pub pressed: Scratch<Vec<BodyId>>,
    pub(super) narrow_phase: Scratch<NarrowPhase>,
    /// Only ever looked up: its order decides nothing.
    by_shapes: Lookup<ShapePair, u32>,
}

fieldwise_clone!(Contacts: records, active, pressed, narrow_phase, by_shapes);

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
}
