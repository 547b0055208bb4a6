//! Actors on `hecs`: entities that own their state and affect each other only by messages.
//!
//! A kind of actor is a component that implements [`Actor`]. The [`Stage`] learns of it when the
//! first one is spawned, and from then on runs the whole kind in one loop, with one mailbox and
//! one dynamic call a tick. An idle actor is not visited until something is sent to it.

mod pose;
mod post;
mod stage;
mod troupe;

pub use pose::Pose;
pub use post::{Address, Post};
pub use stage::Stage;

use hecs::{Component, Entity};
use physics::{Error, World};

use crate::nav::Navigator;

/// The length of a tick, in seconds.
pub const DT: f32 = 1.0 / 60.0;

/// The behaviour of one kind of entity.
///
/// In a tick an actor feels its touches, then receives its messages in the order they were sent,
/// then updates. Whatever it sends arrives in the next tick.
pub trait Actor: Component + Sized {
    /// What can be sent to it.
    type Message: Component;

    /// Handles one message.
    fn receive(&mut self, message: Self::Message, context: &mut Context) -> Result<(), Error>;

    /// Handles one of the engine's contact events.
    fn feel(&mut self, _touch: Touch, _context: &mut Context) {}

    /// Acts, and says whether it needs the next tick too.
    fn update(&mut self, context: &mut Context) -> Result<Activity, Error>;
}

/// Whether an actor has more to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Update it in the next tick.
    Busy,
    /// Leave it alone until a message or a touch arrives.
    Idle,
}

/// The start or the end of a contact with another actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    /// Their shapes met.
    Began(Entity),
    /// Their shapes parted. The other actor may be dead.
    Ended(Entity),
}

/// What an actor can reach while it acts.
pub struct Context<'a> {
    /// The physics world, for the actor's own body.
    pub physics: &'a mut World,
    /// The routes.
    pub navigator: &'a mut Navigator,
    /// The way to affect other actors.
    pub post: &'a mut Post,
    /// For reading what anyone can see of another actor, such as its [`Pose`] or its team. The
    /// actors of the running kind are borrowed.
    pub entities: &'a hecs::World,
}
