//! The types of component that a world has seen. `hecs` erases types, so cloning and hashing its
//! world needs a function for each.

use std::any::{TypeId, type_name};
use std::ops::{Deref, DerefMut};

use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, Entity, TypeInfo};
use serde::Serialize;

use crate::actor::State;
use crate::digest::{Digest, Section};
use crate::directory::Directory;
use crate::error::{Error, Result};
use crate::pose::Pose;

/// A component that every actor may [read](crate::Context::read). An actor sets its own with
/// [`Context::publish`](crate::Context::publish), or is given one as it is spawned, by
/// `.with(Public(value))`.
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

/// A component that is left out of the [hash](crate::ActorWorld::state_hash), such as a sprite or a
/// selection. It needs only `Clone`, no actor can read it, and peers may differ in it. It is cloned and
/// rolled back with the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Local<T>(pub T);

impl<T> Deref for Local<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Local<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// What an actor's entity can hold beside the actor: any [`State`], which is hashed, or a [`Local`].
#[diagnostic::on_unimplemented(note = "derive `Clone` and `Serialize`, or wrap it in `Local`")]
pub trait Component: sealed::Column {}

impl<C: State> Component for C {}

impl<T: Clone + Send + Sync + 'static> Component for Local<T> {}

mod sealed {
    use super::{Digest, Entity, Local, Result, Section, State};

    pub struct Hashing<'a>(pub(super) &'a hecs::World, pub(super) &'a mut Digest);

    pub trait Column: Clone + Send + Sync + 'static {
        /// Adds every component of this type to the hash.
        fn hash_all(hashing: Hashing<'_>) -> Result;
    }

    impl<C: State> Column for C {
        fn hash_all(Hashing(entities, digest): Hashing<'_>) -> Result {
            let mut all = entities.query::<(Entity, &C)>();
            all.iter()
                .try_for_each(|(it, value)| digest.add(Section::Component, it.to_bits(), value))
        }
    }

    impl<T: Clone + Send + Sync + 'static> Column for Local<T> {
        fn hash_all(_: Hashing<'_>) -> Result {
            Ok(())
        }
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
    hash_all: fn(sealed::Hashing<'_>) -> Result,
}

/// In the order of their first use, which may differ between peers and decides nothing.
#[derive(Clone)]
pub(crate) struct ComponentTypes(Vec<ComponentType>);

impl ComponentTypes {
    pub fn new() -> Self {
        // Poses are copied from the physics world, which has its own hash.
        Self(vec![ComponentType {
            info: TypeInfo::of::<Pose>(),
            role: Role::Ordinary,
            clone_column: clone_column::<Pose>,
            hash_all: |_| Ok(()),
        }])
    }

    fn role_of<C: Component>(&self) -> Option<Role> {
        self.0.iter().find(|known| known.info.id() == TypeId::of::<C>()).map(|known| known.role)
    }

    /// Refuses a type that already has the other role.
    pub fn check<C: Component>(&self, role: Role) -> Result {
        match self.role_of::<C>() {
            Some(known) if known != role => Err(Error::MixedRoles(type_name::<C>())),
            _ => Ok(()),
        }
    }

    /// The role must have passed [`Self::check`].
    pub fn register<C: Component>(&mut self, role: Role) {
        if self.role_of::<C>().is_none() {
            let (info, clone_column) = (TypeInfo::of::<C>(), clone_column::<C>);
            self.0.push(ComponentType { info, role, clone_column, hash_all: C::hash_all });
        }
    }

    /// A copy of the actors' entities, which queries visit in the same order. It gives out the ids
    /// that `directory` has free, whatever the game has reserved in `source`.
    pub fn clone_entities(&self, source: &hecs::World, directory: &Directory) -> hecs::World {
        let free = directory.free();
        // With every id taken at first, placing an entity needs no search of the free list.
        let mut copy = hecs::World::new();
        copy.reserve_entities(directory.len() + free.len() as u32).for_each(drop);
        copy.flush();

        // `hecs` lists entities archetype by archetype.
        let entities: Vec<_> = source.iter().map(|it| it.entity()).collect();
        let mut rest = &entities[..];
        for archetype in source.archetypes() {
            let members;
            (members, rest) = rest.split_at(archetype.len() as usize);
            assert!(members.iter().map(|it| it.id()).eq(archetype.ids().iter().copied()));
            let columns = || self.0.iter().filter(|it| archetype.has_dynamic(it.info.id()));
            // Only reserved entities have no components.
            if columns().next().is_none() {
                continue;
            }
            let mut layout = ColumnBatchType::new();
            columns().for_each(|column| _ = layout.add_dynamic(column.info));
            let batch = layout.into_batch(archetype.len());
            columns().for_each(|column| (column.clone_column)(archetype, &batch));
            copy.spawn_column_batch_at(members, batch.build().expect("every column was filled"));
        }
        // Repeating the deaths gives the free ids their order and their generations.
        free.iter().for_each(|&dead| copy.spawn_at(dead, ()));
        free.iter().for_each(|&dead| copy.despawn(dead).expect("it was just spawned"));
        copy
    }

    pub fn hash_entities(&self, entities: &hecs::World, digest: &mut Digest) -> Result {
        self.0.iter().try_for_each(|column| (column.hash_all)(sealed::Hashing(entities, digest)))
    }
}

fn clone_column<C: hecs::Component + Clone>(source: &Archetype, batch: &ColumnBatchBuilder) {
    if let (Some(values), Some(mut writer)) = (source.get::<&C>(), batch.writer::<C>()) {
        values.iter().for_each(|value| _ = writer.push(value.clone()));
    }
}
