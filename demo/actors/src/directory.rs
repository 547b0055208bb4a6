//! Each actor's kind, body and next update, and each body's actor.

use std::any::TypeId;

use hecs::Entity;
use physics::BodyId;

use crate::address::sealed::Key;
use crate::address::{ActorKey, Address};
use crate::digest::{Digest, Section};
use crate::error::{Error, Result};
use crate::slots::SlotTable;

/// The update number of an actor that has asked for none.
pub(crate) const NEVER: u64 = u64::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    /// Dangling if the slot is vacant.
    pub entity: Entity,
    pub body: Option<BodyId>,
    /// The number of the update in which it next wakes.
    pub due: u64,
    /// The index of its kind, and so of its pool.
    pub kind: u16,
    /// Whether it has asked to be despawned, and gets no more turns.
    pub is_dying: bool,
}

impl Record {
    const VACANT: Self =
        Self { entity: Entity::DANGLING, body: None, due: NEVER, kind: 0, is_dying: false };
}

#[derive(Clone, Copy, Debug)]
struct Kind {
    id: TypeId,
    /// The full name, for errors.
    type_name: &'static str,
    /// The name that is the same with every compiler, for the hash.
    serde_name: &'static str,
}

#[derive(Debug, Default)]
pub(crate) struct Directory {
    /// By entity id.
    records: Vec<Record>,
    /// The dead whose ids are free. The last is reused first.
    free: Vec<Entity>,
    /// Each body's actor.
    owners: SlotTable<Entity>,
    /// In the order in which they were first spawned.
    kinds: Vec<Kind>,
}

impl Directory {
    pub fn kind_of<A: 'static>(&self) -> Option<u16> {
        self.kinds.iter().position(|kind| kind.id == TypeId::of::<A>()).map(|index| index as u16)
    }

    pub fn add_kind<A: 'static>(&mut self, serde_name: &'static str) -> u16 {
        let (id, type_name) = (TypeId::of::<A>(), std::any::type_name::<A>());
        self.kinds.push(Kind { id, type_name, serde_name });
        (self.kinds.len() - 1) as u16
    }

    /// The number of living actors.
    pub fn len(&self) -> u32 {
        (self.records.len() - self.free.len()) as u32
    }

    pub fn free(&self) -> &[Entity] {
        &self.free
    }

    /// `entity` must have the last free id, or a new one if none is free, as `hecs` gives them.
    pub fn insert(&mut self, entity: Entity, kind: u16, body: Option<BodyId>) {
        let id = self.free.pop().map_or(self.records.len(), |dead| dead.id() as usize);
        assert_eq!(id, entity.id() as usize);
        self.records.resize(self.records.len().max(id + 1), Record::VACANT);
        self.records[id] = Record { entity, body, kind, ..Record::VACANT };
        if let Some(body) = body {
            self.owners.insert(body.to_bits(), entity);
        }
    }

    pub fn remove(&mut self, entity: Entity) {
        self.records[entity.id() as usize] = Record::VACANT;
        self.free.push(entity);
    }

    /// The record of a living actor.
    #[inline]
    pub fn get(&self, key: impl ActorKey) -> Option<&Record> {
        let (entity, kind) = match key.into_key() {
            Key::Address(entity, kind) => (entity, Some(kind)),
            Key::Entity(entity) => (entity, None),
            Key::Body(body) => (self.owner(body)?, None),
        };
        let record = self.records.get(entity.id() as usize).filter(|it| it.entity == entity)?;
        // After a rollback, an actor of another kind may have been given the same entity.
        kind.is_none_or(|kind| self.kinds[usize::from(record.kind)].id == kind).then_some(record)
    }

    /// The actor that a body was made for, which may be dead.
    #[inline]
    pub fn owner(&self, body: BodyId) -> Option<Entity> {
        self.owners.get(body.to_bits())
    }

    /// The address of a living actor of kind `A`.
    #[inline]
    pub fn address<A: 'static>(&self, key: impl ActorKey) -> Option<Address<A>> {
        let record = self.get(key)?;
        let is_of_kind = self.kinds[usize::from(record.kind)].id == TypeId::of::<A>();
        is_of_kind.then(|| Address::new(record.entity))
    }

    /// `entity` must be alive.
    #[inline]
    pub fn set_due(&mut self, entity: Entity, due: u64) {
        self.records[entity.id() as usize].due = due;
    }

    /// `entity` must be alive.
    pub fn set_dying(&mut self, entity: Entity) {
        self.records[entity.id() as usize].is_dying = true;
    }

    /// How many actors have an update due before the one numbered `end`.
    pub fn count_due_before(&self, end: u64) -> usize {
        self.records.iter().filter(|record| record.due < end).count()
    }

    /// Says which actor an error came from.
    #[cold]
    pub fn blame(&self, entity: Entity, cause: Error) -> Error {
        let kind =
            self.get(entity).map_or("", |record| self.kinds[usize::from(record.kind)].type_name);
        Error::Actor { kind, entity, cause: Box::new(cause) }
    }

    pub fn hash(&self, digest: &mut Digest) -> Result {
        for (place, kind) in self.kinds.iter().enumerate() {
            digest.add(Section::Kind, place, &kind.serde_name)?;
        }
        for (place, dead) in self.free.iter().enumerate() {
            digest.add(Section::FreeId, place, &dead.to_bits())?;
        }
        let mut living = self.records.iter().filter(|record| record.entity != Entity::DANGLING);
        living.try_for_each(|it| {
            digest.add(Section::Record, it.entity.to_bits(), &(it.kind, it.body, it.due))
        })
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.records.clone_from(&source.records);
        self.free.clone_from(&source.free);
        self.owners.copy_from(&source.owners);
        self.kinds.clone_from(&source.kinds);
    }
}
