//! A character controller, built on the mover's planes and casts.
//!
//! A move is split into its parts along `up` and across it. The part across follows the ground and
//! stops at anything steeper, and the part along `up` stops on the ground and slides on anything
//! steeper. So a character neither creeps down a slope that it may stand on, nor climbs one that it
//! may not.

mod def;
mod movement;
mod obstacle;
mod overlap;
mod probe;
mod state;
mod vertical;
mod walk;

pub use def::CharacterDef;
pub(crate) use movement::advance;
pub(crate) use obstacle::Thrust;
pub use state::{Character, Ground};
