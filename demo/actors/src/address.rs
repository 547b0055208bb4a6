//! How actors are named.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use hecs::Entity;
use physics::BodyId;
use serde::{Serialize, Serializer};

/// Names an actor of kind `A`, in the world that spawned it and in the clones made since.
///
/// Only a world makes addresses, and only for living actors of that kind. Once the actor is dead its
/// address names nothing, and messages to it are dropped.
///
/// Addresses are given out in a fixed order, so a rollback gives the same ones out again. An address
/// from the undone future may then name a different actor of kind `A`, though never one of another
/// kind. Keep addresses inside the world, where they are rolled back too.
pub struct Address<A>(Entity, PhantomData<fn() -> A>);

impl<A> Address<A> {
    pub(crate) fn new(entity: Entity) -> Self {
        Self(entity, PhantomData)
    }

    /// The actor's entity in [`ActorWorld::entities`](crate::ActorWorld::entities).
    #[inline]
    pub fn entity(self) -> Entity {
        self.0
    }

    fn sort_key(self) -> (u32, u64) {
        (self.0.id(), self.0.to_bits().get())
    }
}

// Written out, because a derive would ask the same traits of `A`.
impl<A> Copy for Address<A> {}

impl<A> Clone for Address<A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Eq for Address<A> {}

impl<A> PartialEq for Address<A> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<A> Ord for Address<A> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.sort_key().cmp(&other.sort_key())
    }
}

impl<A> PartialOrd for Address<A> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<A> Hash for Address<A> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl<A> fmt::Debug for Address<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Address({:?})", self.0)
    }
}

impl<A> Serialize for Address<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.0.to_bits().get())
    }
}

/// Something by which an actor can be looked up: its [`Address`], its [`BodyId`] or its [`Entity`].
pub trait ActorKey: Copy + sealed::IntoKey {}

impl<T: Copy + sealed::IntoKey> ActorKey for T {}

pub(crate) mod sealed {
    use std::any::TypeId;

    use super::{Address, BodyId, Entity};

    pub enum Key {
        /// With the type of its kind.
        Address(Entity, TypeId),
        Entity(Entity),
        Body(BodyId),
    }

    pub trait IntoKey {
        fn into_key(self) -> Key;
    }

    impl<A: 'static> IntoKey for Address<A> {
        #[inline]
        fn into_key(self) -> Key {
            Key::Address(self.0, TypeId::of::<A>())
        }
    }

    impl IntoKey for Entity {
        #[inline]
        fn into_key(self) -> Key {
            Key::Entity(self)
        }
    }

    impl IntoKey for BodyId {
        #[inline]
        fn into_key(self) -> Key {
            Key::Body(self)
        }
    }
}
