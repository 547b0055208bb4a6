//! The traits that a game implements.

use serde::Serialize;

use crate::context::Context;
use crate::error::Result;
use crate::event::Event;

/// A part of a game's state: an actor, a message, a component or the shared data.
///
/// Derive `Clone` for rollback, and `Serialize` for the [hash](crate::ActorWorld::state_hash).
/// No call that takes a `State` will come to need `Deserialize`.
pub trait State: Clone + Serialize + Send + Sync + 'static {}

impl<T: Clone + Serialize + Send + Sync + 'static> State for T {}

/// The behaviour of one kind of entity. `S` is the data that all actors of a world
/// [share](Context::shared).
///
/// In a tick an actor gets its events, then its [messages](Receive), and then its update if one is
/// due. Each of those calls is a *turn*. An actor with none of them costs nothing.
///
/// A turn that fails does not stop the tick: see [`ActorWorld::update`](crate::ActorWorld::update).
pub trait Actor<S: State = ()>: State {
    /// Runs in the actor's first tick, and from then on when it has asked to be
    /// [woken](Context::wake_after). If it fails before it has asked, it runs again in the next tick.
    fn update(&mut self, cx: &mut Context<'_, Self, S>) -> Result {
        let _ = cx;
        Ok(())
    }

    /// Handles something that happened to its body in the last tick.
    fn on_event(&mut self, event: Event, cx: &mut Context<'_, Self, S>) -> Result {
        let _ = (event, cx);
        Ok(())
    }
}

/// An actor that takes messages.
pub trait Receive<S: State = ()>: Actor<S> {
    /// What can be sent to it, usually an enum.
    type Message: State;

    /// Handles one message. Those that arrive in one tick come in the order in which they were sent.
    fn receive(&mut self, message: Self::Message, cx: &mut Context<'_, Self, S>) -> Result;
}
