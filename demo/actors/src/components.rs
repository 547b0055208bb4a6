//! The types of component that a world has seen. `hecs` erases types, so cloning and hashing its
//! world needs a function for each.

use std::any::{TypeId, type_name};
use std::ops::{Deref, DerefMut};

use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, Component, Entity, TypeInfo};
use serde::Serialize;

use crate::actor::State;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::pose::Pose;

/// A component that every actor may [read](crate::Context::read). An actor sets its own with
/// [`Context::publish`](crate::Context::publish), or is given one as it is spawned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Public<T>(pub T);

impl<T> Deref for Public<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Public<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Actor,
    Ordinary,
}

#[derive(Clone, Copy)]
struct ComponentType {
    info: TypeInfo,
    role: Role,
    clone_column: fn(&Archetype, &ColumnBatchBuilder),
    hash_all: fn(&hecs::World, &mut Digest) -> Result,
}

/// In the order of their first use.
#[derive(Clone)]
pub(crate) struct ComponentTypes(Vec<ComponentType>);

impl ComponentTypes {
    pub fn new() -> Self {
        // Poses are copied from the physics world, which has its own hash.
        Self(vec![ComponentType {
            info: TypeInfo::of::<Pose>(),
            role: Role::Ordinary,
            clone_column: clone_column::<Pose>,
            hash_all: |_, _| Ok(()),
        }])
    }

    pub fn register<C: State>(&mut self, role: Role) -> Result {
        match self.0.iter().find(|known| known.info.id() == TypeId::of::<C>()) {
            Some(known) if known.role != role => return Err(Error::MixedRoles(type_name::<C>())),
            Some(_) => {}
            None => self.0.push(ComponentType {
                info: TypeInfo::of::<C>(),
                role,
                clone_column: clone_column::<C>,
                hash_all: hash_all::<C>,
            }),
        }
        Ok(())
    }

    /// A copy that gives out the same entities next, and that queries visit in the same order.
    pub fn clone_entities(&self, source: &hecs::World) -> hecs::World {
        let free: Vec<_> = source.freelist().collect();
        // With every id taken at first, placing an entity needs no search of the free list.
        let mut copy = hecs::World::new();
        let blanks: Vec<_> = copy.reserve_entities(source.len() + free.len() as u32).collect();
        copy.flush();

        // `hecs` lists entities archetype by archetype.
        let entities: Vec<_> = source.iter().map(|it| it.entity()).collect();
        let mut rest = &entities[..];
        for archetype in source.archetypes() {
            let columns = || self.0.iter().filter(|it| archetype.has_dynamic(it.info.id()));
            let mut layout = ColumnBatchType::new();
            columns().for_each(|column| _ = layout.add_dynamic(column.info));
            let batch = layout.into_batch(archetype.len());
            columns().for_each(|column| (column.clone_column)(archetype, &batch));

            let members;
            (members, rest) = rest.split_at(archetype.len() as usize);
            assert!(members.iter().map(|it| it.id()).eq(archetype.ids().iter().copied()));
            copy.spawn_column_batch_at(members, batch.build().expect("every column was filled"));
        }
        for entity in &free {
            copy.despawn(blanks[entity.id() as usize]).expect("no entity has taken a free id");
        }
        copy.set_freelist(&free);
        copy
    }

    pub fn hash_entities(&self, entities: &hecs::World, digest: &mut Digest) -> Result {
        digest.next_section();
        for (place, entity) in entities.freelist().enumerate() {
            digest.add(place, &entity.to_bits())?;
        }
        self.0.iter().try_for_each(|column| (column.hash_all)(entities, digest))
    }
}

fn clone_column<C: Component + Clone>(source: &Archetype, batch: &ColumnBatchBuilder) {
    if let (Some(values), Some(mut writer)) = (source.get::<&C>(), batch.writer::<C>()) {
        values.iter().for_each(|value| _ = writer.push(value.clone()));
    }
}

fn hash_all<C: State>(entities: &hecs::World, digest: &mut Digest) -> Result {
    digest.next_section();
    let mut all = entities.query::<(Entity, &C)>();
    all.iter().try_for_each(|(entity, value)| digest.add(entity.to_bits(), value))
}
