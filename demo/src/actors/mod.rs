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

pub use crate::actor::Pose;

use crate::occupancy::OccupancyGrid;
use crate::routes::Routes;

/// The state that all the game's actors share, for finding paths and nearby actors.
pub(crate) struct Shared {
    pub routes: Routes,
    pub occupancy: OccupancyGrid,
}

pub(crate) type ActorWorld = crate::actor::ActorWorld<Shared>;
type Context<'a> = crate::actor::Context<'a, Shared>;
