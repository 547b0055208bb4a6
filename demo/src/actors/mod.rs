//! The game's actors, one kind to a file.

mod cargo;
mod gate;
mod unit;

pub use cargo::Cargo;
pub use gate::Gate;
pub use unit::{Command, Unit, UnitKind};
