//! Each actor's kind, body and next update, and each body's actor.

use std::any::TypeId;

use hecs::Entity;
use physics::BodyId;

use crate::address::sealed::Key;
use crate::address::{ActorKey, Address};
use crate::digest::Digest;
use crate::error::{Error, Result};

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

#[derive(Debug, Default)]
pub(crate) struct Directory {
    /// By entity id.
    records: Vec<Record>,
    /// By the slot of a body's id.
    owners: Vec<(BodyId, Entity)>,
    /// Each kind's type and name, in the order in which they were first spawned.
    kinds: Vec<(TypeId, &'static str)>,
    /// How many actors have an update due.
    waking: usize,
}

#[inline]
fn slot_of(body: BodyId) -> usize {
    body.to_bits() as u32 as usize
}

impl Directory {
    pub fn kind_of<A: 'static>(&self) -> Option<u16> {
        self.kinds.iter().position(|kind| kind.0 == TypeId::of::<A>()).map(|index| index as u16)
    }

    pub fn add_kind<A: 'static>(&mut self) -> u16 {
        self.kinds.push((TypeId::of::<A>(), std::any::type_name::<A>()));
        (self.kinds.len() - 1) as u16
    }

    pub fn insert(&mut self, entity: Entity, kind: u16, body: Option<BodyId>) {
        let id = entity.id() as usize;
        self.records.resize(self.records.len().max(id + 1), Record::VACANT);
        self.records[id] = Record { entity, body, kind, ..Record::VACANT };
        if let Some(body) = body {
            let len = self.owners.len().max(slot_of(body) + 1);
            self.owners.resize(len, (BodyId::default(), Entity::DANGLING));
            self.owners[slot_of(body)] = (body, entity);
        }
    }

    pub fn remove(&mut self, entity: Entity) {
        self.set_due(entity, NEVER);
        self.records[entity.id() as usize] = Record::VACANT;
    }

    /// The record of a living actor.
    #[inline]
    pub fn get(&self, key: impl ActorKey) -> Option<&Record> {
        let entity = match key.into_key() {
            Key::Entity(entity) => entity,
            Key::Body(body) => self.owner(body)?,
        };
        self.records.get(entity.id() as usize).filter(|record| record.entity == entity)
    }

    /// The actor that a body was made for, which may be dead.
    #[inline]
    pub fn owner(&self, body: BodyId) -> Option<Entity> {
        self.owners.get(slot_of(body)).filter(|owner| owner.0 == body).map(|owner| owner.1)
    }

    /// The record of a living actor of kind `A`.
    #[inline]
    pub fn get_of_kind<A: 'static>(&self, key: impl ActorKey) -> Option<&Record> {
        self.get(key).filter(|record| self.kinds[usize::from(record.kind)].0 == TypeId::of::<A>())
    }

    #[inline]
    pub fn address<A: 'static>(&self, key: impl ActorKey) -> Option<Address<A>> {
        self.get_of_kind::<A>(key).map(|record| Address::new(record.entity))
    }

    /// `entity` must be alive.
    #[inline]
    pub fn set_due(&mut self, entity: Entity, due: u64) {
        let old = std::mem::replace(&mut self.records[entity.id() as usize].due, due);
        self.waking = self.waking + usize::from(due != NEVER) - usize::from(old != NEVER);
    }

    /// `entity` must be alive.
    pub fn set_dying(&mut self, entity: Entity) {
        self.records[entity.id() as usize].is_dying = true;
    }

    pub fn waking_count(&self) -> usize {
        self.waking
    }

    /// Says which actor an error came from.
    #[cold]
    pub fn blame(&self, entity: Entity, cause: Error) -> Error {
        let kind = self.get(entity).map_or("", |record| self.kinds[usize::from(record.kind)].1);
        Error::Actor { kind, entity, cause: Box::new(cause) }
    }

    pub fn hash(&self, digest: &mut Digest) -> Result {
        digest.next_section();
        let mut living = self.records.iter().filter(|record| record.entity != Entity::DANGLING);
        living.try_for_each(|it| digest.add(it.entity.to_bits(), &(it.kind, it.body, it.due)))
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.records.clone_from(&source.records);
        self.owners.clone_from(&source.owners);
        self.kinds.clone_from(&source.kinds);
        self.waking = source.waking;
    }
}
