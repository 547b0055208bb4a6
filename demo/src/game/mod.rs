//! The battle's state, and its tick.

mod inspect;
mod orders;
mod start;

use crate::actor::{Address, TIME_STEP};
use crate::actors::{ActorWorld, Cargo, Home, Shared, Unit};
use crate::error::Error;
use crate::ground::Ground;
use crate::layout::Layout;
use crate::map::Map;
use crate::order::IssuedOrder;
use crate::outcome::Outcome;

const SUB_STEPS: u32 = 4;

/// A battle. A tick is [`update`](Self::update) and then [`step_physics`](Self::step_physics).
pub struct Game {
    map: Map,
    ground: Ground,
    layout: Layout,
    actors: ActorWorld,
    shared: Shared,
    /// Indexed by id. Dead units keep their entries.
    units: Vec<Address<Unit>>,
    cargo: Vec<Address<Cargo>>,
    homes: Vec<Address<Home>>,
    /// The orders that wait for the next update, and those that the last update sent to the units.
    new_orders: Vec<IssuedOrder>,
    last_orders: Vec<IssuedOrder>,
    outcome: Option<Outcome>,
}

/// Playing.
impl Game {
    /// The game's tick: sends the pending orders to the units, runs the actors, and steers those
    /// that have routes.
    ///
    /// # Errors
    /// The engine or the navigator refused a call, which is a bug in the game.
    pub fn update(&mut self) -> Result<(), Error> {
        self.send_orders()?;
        self.actors.update(&mut self.shared)?;
        self.shared.routes.update(self.actors.physics_mut())?;
        if self.outcome.is_none() {
            self.outcome = Outcome::decide(self.scores(), self.total_cargo(), self.ticks());
        }
        Ok(())
    }

    /// The physics tick: moves every body on by [`TIME_STEP`].
    ///
    /// # Errors
    /// The engine refused the step, which is a bug in the game.
    pub fn step_physics(&mut self) -> Result<(), Error> {
        Ok(self.actors.step_physics(TIME_STEP, SUB_STEPS)?)
    }

    /// Sets the most threads that a physics step may use. The results are the same with any number.
    ///
    /// # Errors
    /// [`physics::World::set_workers`] refuses the number.
    pub fn set_workers(&mut self, workers: usize) -> Result<(), Error> {
        Ok(self.actors.set_workers(workers)?)
    }
}
