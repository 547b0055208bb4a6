//! Typed addresses, and the queues of messages between actors.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use hecs::Entity;

use super::Actor;

/// An entity known to be an actor of kind `A`, so that only its own messages can be sent to it.
pub(crate) struct Address<A>(Entity, PhantomData<fn() -> A>);

impl<A> Address<A> {
    /// The address of `entity`. If that is not an `A`, messages to it are dropped.
    pub fn new(entity: Entity) -> Self {
        Self(entity, PhantomData)
    }

    /// The address in the user data of an actor's body or shape.
    pub fn from_user_data(user_data: u64) -> Self {
        Self::new(entity_of(user_data))
    }

    pub fn entity(self) -> Entity {
        self.0
    }
}

// Implemented by hand, because deriving them would require `A` to implement them too.
impl<A> Copy for Address<A> {}

impl<A> Clone for Address<A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> fmt::Debug for Address<A> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<A> PartialEq for Address<A> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// The entity in a body's or shape's user data. A wall has user data 0, which gives
/// [`Entity::DANGLING`].
pub(super) fn entity_of(user_data: u64) -> Entity {
    Entity::from_bits(user_data).unwrap_or(Entity::DANGLING)
}

/// The messages for all actors of one kind, in the order they were sent.
pub(super) type Mailbox<A> = Vec<(Address<A>, <A as Actor>::Message)>;

/// Holds messages until the next tick, in one mailbox per kind of actor. A message to a dead actor
/// is dropped.
#[derive(Default)]
pub(crate) struct MessageBus {
    mailboxes: Vec<Box<dyn Any + Send + Sync>>,
}

impl MessageBus {
    /// Sends `message` to one actor.
    pub fn send<A: Actor>(&mut self, to: Address<A>, message: A::Message) {
        self.mailbox().push((to, message));
    }

    /// Sends a copy of `message` to each actor in `to`.
    pub fn broadcast<A: Actor<Message: Clone>>(
        &mut self,
        to: impl IntoIterator<Item = Address<A>>,
        message: A::Message,
    ) {
        self.mailbox().extend(to.into_iter().map(|actor| (actor, message.clone())));
    }

    pub(super) fn mailbox<A: Actor>(&mut self) -> &mut Mailbox<A> {
        let known = self.mailboxes.iter().position(|mailbox| mailbox.is::<Mailbox<A>>());
        let index = known.unwrap_or_else(|| {
            self.mailboxes.push(Box::new(Mailbox::<A>::new()));
            self.mailboxes.len() - 1
        });
        self.mailboxes[index].downcast_mut().expect("the mailbox was chosen by its type")
    }
}
