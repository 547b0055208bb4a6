//! Actors on `hecs`: entities that own their state and affect each other only by messages.
//!
//! A kind of actor is a component that implements [`Actor`]. The [`ActorWorld`] registers the kind
//! when the first one is spawned, and from then on runs all actors of that kind in one loop, with
//! one mailbox and one dynamically dispatched call per tick. An idle actor is skipped until it gets
//! a message or a touch event.

mod bus;
mod pool;
mod pose;
#[cfg(test)]
mod tests;
mod world;

pub(crate) use bus::{Address, MessageBus};
pub use pose::Pose;
pub(crate) use world::ActorWorld;

use hecs::{Component, Entity};
use physics::{BodyId, Error, World};

/// The length of a tick, in seconds.
pub const TIME_STEP: f32 = 1.0 / 60.0;

/// The behaviour of one kind of entity.
///
/// In a tick an actor handles its touch events, then its messages in the order they were sent, and
/// then updates if it is busy and due. Whatever it sends arrives in the next tick.
pub(crate) trait Actor: Component + Sized {
    /// The game state that all actors in an [`ActorWorld`] can use, through [`Context::shared`].
    type Shared: 'static;

    /// The type of the messages that it receives.
    type Message: Component;

    /// The ticks from one update to the next. The actors of a kind are spread over this many ticks,
    /// to even out the work.
    const PERIOD: u32 = 1;

    /// Handles one message.
    fn receive(
        &mut self,
        message: Self::Message,
        me: ActorIds,
        cx: &mut Context<Self::Shared>,
    ) -> Result<(), Error>;

    /// Handles one contact or sensor event.
    fn on_touch(&mut self, _touch: Touch, _me: ActorIds, _cx: &mut Context<Self::Shared>) {}

    /// Runs once every [`PERIOD`](Self::PERIOD) ticks while the actor is busy, and returns whether
    /// it needs further updates.
    fn update(
        &mut self,
        _me: ActorIds,
        _cx: &mut Context<Self::Shared>,
    ) -> Result<Activity, Error> {
        Ok(Activity::Idle)
    }
}

/// The entity and the body of the actor that is running.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ActorIds {
    pub entity: Entity,
    pub body: BodyId,
}

/// Whether an actor has more to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    /// Update it again after its period.
    Busy,
    /// Skip its updates until a message or a touch event arrives.
    Idle,
    /// Remove it and its body, after all actors have run in this tick.
    Dead,
}

/// A contact or sensor event, with the other entity. That entity may be dead by now, and is
/// [`Entity::DANGLING`] for a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Touch {
    /// Their shapes met, or the other entered this actor's sensor.
    Began(Entity),
    /// The contact ended, or the other left the sensor.
    Ended(Entity),
}

/// A closure that adds an actor, to be called after all actors have run in this tick.
type DeferredSpawn<S> = Box<dyn FnOnce(&mut ActorWorld<S>) -> Result<(), Error>>;

/// What an actor has access to while it runs.
pub(crate) struct Context<'a, S> {
    /// For moving the actor's own body, and for spatial queries.
    pub physics: &'a mut World,
    pub shared: &'a mut S,
    /// The way to affect other actors.
    pub bus: &'a mut MessageBus,
    /// For reading other actors' components, such as their [`Pose`]. The actors of the running kind
    /// are mutably borrowed, so their own component cannot be read.
    pub entities: &'a hecs::World,
    spawns: Vec<DeferredSpawn<S>>,
    despawns: &'a mut Vec<Entity>,
}

impl<S> Context<'_, S> {
    /// Defers `spawn`, which adds an actor, until all actors have run in this tick.
    pub fn spawn(&mut self, spawn: impl FnOnce(&mut ActorWorld<S>) -> Result<(), Error> + 'static) {
        self.spawns.push(Box::new(spawn));
    }
}
