//! An actor's orders to the navigator, for its own body.

use physics::{BodyId, Vec2, World};
use throng_nav::{Navigator, OrderId};

use super::Context;
use crate::actor::{Actor, State};
use crate::error::{Error, Result};

/// Navigation. When the navigator is done with the body, the actor gets an
/// [`Event::Stopped`](crate::Event::Stopped).
///
/// # Errors
/// Each fails if the world has no [navigator](crate::ActorWorld::set_navigator), and each command if
/// the actor has no body.
impl<'a, A: Actor<S>, S: State> Context<'a, A, S> {
    /// The navigator, as it was at the start of the tick.
    pub fn navigator(&self) -> Result<&'a Navigator> {
        match &self.scene.navigator {
            Some(navigator) => Ok(navigator),
            None => Err(Error::NoNavigator),
        }
    }

    /// Walks to `goal` at `speed`, as by [`Navigator::move_to`]. Actors that name the very same point
    /// share a route, and gather there as a group.
    pub fn move_to(&mut self, goal: impl Into<Vec2>, speed: f32) -> Result {
        let goal = goal.into();
        self.navigate(move |navigator, physics, body| {
            navigator.move_to(physics, &[body], goal, speed).map(drop)
        })
    }

    /// Follows an order that the game has made and holds, as by [`Navigator::assign`].
    pub fn follow(&mut self, order: OrderId, speed: f32) -> Result {
        self.navigate(move |navigator, physics, body| {
            navigator.assign(physics, &[body], order, speed)
        })
    }

    /// Leaves its order, as by [`Navigator::stop`].
    pub fn stop(&mut self) -> Result {
        self.navigate(|navigator, physics, body| navigator.stop(physics, &[body]))
    }

    /// Takes its drive from the navigator for a while, or gives it back, as by
    /// [`Navigator::set_paused`].
    pub fn set_paused(&mut self, paused: bool) -> Result {
        self.navigate(move |navigator, _, body| {
            navigator.set_paused(body, paused);
            Ok(())
        })
    }

    fn navigate<F>(&mut self, command: F) -> Result
    where
        F: FnOnce(&mut Navigator, &mut World, BodyId) -> Result<(), throng_nav::Error>,
        F: Send + Sync + 'static,
    {
        self.navigator()?;
        let body = self.body_id()?;
        self.defer(move |world, _| {
            let navigator = world.scene.navigator.as_mut().ok_or(Error::NoNavigator)?;
            Ok(command(navigator, &mut world.physics, body)?)
        });
        Ok(())
    }
}
