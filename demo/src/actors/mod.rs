//! The game's actors, one kind to a module. Query them in
//! [`Game::entities`](crate::Game::entities).

pub(crate) mod cargo;
mod dart;
mod gate;
mod home;
mod ramp;
mod shell;
pub(crate) mod unit;

pub use cargo::{Cargo, Weight};
pub use dart::Dart;
pub use gate::Gate;
pub use home::Home;
pub(crate) use ramp::Ramp;
pub use shell::{Shell, ShellPhase};
pub use unit::{Duty, Unit, UnitKind};

pub use throng_actors::Pose;

use serde::Serialize;
use throng_actors::Address;

use crate::routes::Routes;

/// What all the game's actors can read. Each array is in the order of [`Team::ALL`](crate::Team::ALL).
#[derive(Clone, Default, Serialize)]
pub(crate) struct Shared {
    pub routes: Routes,
    /// By id. Dead units keep their entries.
    pub units: Vec<Address<Unit>>,
    /// By id. Delivered boxes keep their entries.
    pub cargo: Vec<CargoEntry>,
    /// The weight that each team has brought home, in soldiers.
    pub scores: [u32; 2],
    /// How many units each team has lost.
    pub losses: [u32; 2],
}

#[derive(Clone, Serialize)]
pub(crate) struct CargoEntry {
    pub address: Address<Cargo>,
    pub weight: Weight,
    /// The direction to each team's home, while that team has carriers on the box.
    pub headings: [physics::Vec2; 2],
}

pub(crate) type ActorWorld = throng_actors::ActorWorld<Shared>;
type Context<'a, A> = throng_actors::Context<'a, A, Shared>;
