//! Actors on `hecs`: entities that own their state and affect each other only by messages.
//!
//! A kind of actor is a component that implements [`Actor`]. The [`Stage`] learns of it when the
//! first one is spawned, and from then on runs the whole kind in one loop, with one mailbox and
//! one dynamic call a tick. An idle actor is not visited until something is sent to it.

mod pose;
mod post;
mod stage;
#[cfg(test)]
mod tests;
mod troupe;

pub use pose::Pose;
pub(crate) use post::{Address, Post};
pub(crate) use stage::Stage;

use hecs::{Component, Entity};
use physics::{BodyId, Error, World};

/// The length of a tick, in seconds.
pub const TIME_STEP: f32 = 1.0 / 60.0;

/// The behaviour of one kind of entity.
///
/// In a tick an actor feels its touches, then receives its messages in the order they were sent,
/// then updates if it is its turn. Whatever it sends arrives in the next tick.
pub(crate) trait Actor: Component + Sized {
    /// What all the actors of its stage work with, besides the worlds and the mail.
    type Shared: 'static;

    /// What can be sent to it.
    type Message: Component;

    /// The ticks from one update to the next. The actors of a kind take turns, to spread the work.
    const PERIOD: u32 = 1;

    /// Handles one message.
    fn receive(
        &mut self,
        message: Self::Message,
        me: Me,
        cx: &mut Context<Self::Shared>,
    ) -> Result<(), Error>;

    /// Handles one of the engine's events.
    fn feel(&mut self, _touch: Touch, _me: Me, _cx: &mut Context<Self::Shared>) {}

    /// Acts, and says whether it needs its next turn.
    fn update(&mut self, _me: Me, _cx: &mut Context<Self::Shared>) -> Result<Activity, Error> {
        Ok(Activity::Idle)
    }
}

/// The actor that is acting.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Me {
    pub entity: Entity,
    pub body: BodyId,
}

/// Whether an actor has more to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    Busy,
    /// Leave it alone until a message or a touch arrives.
    Idle,
    /// Remove it and its body, once all have acted.
    Dead,
}

/// A contact or sensor event, with the other party. That may be dead by now, and is
/// [`Entity::DANGLING`] for a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Touch {
    /// Their shapes met, or the other entered this actor's sensor.
    Began(Entity),
    /// They parted.
    Ended(Entity),
}

/// Adds an actor to the stage.
type Entrance<S> = Box<dyn FnOnce(&mut Stage<S>) -> Result<(), Error>>;

/// What an actor can reach while it acts.
pub(crate) struct Context<'a, S> {
    /// For moving the actor's own body, and for looking round.
    pub physics: &'a mut World,
    pub shared: &'a mut S,
    /// The way to affect other actors.
    pub post: &'a mut Post,
    /// For reading what anyone can see of another actor, such as its [`Pose`]. The actors of the
    /// running kind are borrowed.
    pub entities: &'a hecs::World,
    entrances: Vec<Entrance<S>>,
    exits: &'a mut Vec<Entity>,
}

impl<S> Context<'_, S> {
    /// Has `spawn` add an actor, once all have acted.
    pub fn spawn(&mut self, spawn: impl FnOnce(&mut Stage<S>) -> Result<(), Error> + 'static) {
        self.entrances.push(Box::new(spawn));
    }
}
