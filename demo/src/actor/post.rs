use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use hecs::Entity;

use super::Actor;

/// An entity known to be an actor of kind `A`, so that only its own messages can be sent to it.
pub struct Address<A>(Entity, PhantomData<fn() -> A>);

impl<A> Address<A> {
    /// The address of `entity`. If that is not an `A`, messages to it are dropped.
    pub fn new(entity: Entity) -> Self {
        Self(entity, PhantomData)
    }

    /// The entity.
    pub fn entity(self) -> Entity {
        self.0
    }
}

// Deriving these would demand them of `A` too.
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

/// The messages for all actors of one kind, in the order they were sent.
pub(super) type Mailbox<A> = Vec<(Address<A>, <A as Actor>::Message)>;

/// The messages that wait for the next tick. One to a dead actor is dropped.
#[derive(Default)]
pub struct Post {
    mailboxes: Vec<Box<dyn Any + Send + Sync>>,
}

impl Post {
    /// Sends `message` to one actor.
    pub fn send<A: Actor>(&mut self, to: Address<A>, message: A::Message) {
        self.mailbox().push((to, message));
    }

    /// Sends `message` to each of many.
    pub fn broadcast<A: Actor<Message: Clone>>(&mut self, to: &[Address<A>], message: A::Message) {
        self.mailbox().extend(to.iter().map(|&actor| (actor, message.clone())));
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
