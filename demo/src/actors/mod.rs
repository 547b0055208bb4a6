//! The game's actors, one kind to a module. Query them in [`Game::entities`](crate::Game::entities).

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

use crate::nav::{Navigator, Presence};

/// What the game's actors use to find their way, and each other.
pub(crate) struct Shared {
    pub navigator: Navigator,
    pub presence: Presence,
}

pub(crate) type Stage = crate::actor::Stage<Shared>;
type Context<'a> = crate::actor::Context<'a, Shared>;
