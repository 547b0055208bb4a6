//! A small real-time strategy game on the Throng physics engine, with no graphics in it.
//!
//! The same [`Setup`] and the same orders give bit-identical results on every platform. Lengths are
//! in metres, one to a map cell, with the origin at the map's upper left and y pointing down.
//!
//! The default feature `program` builds the window and the command line. Turn it off to embed the
//! game.
//!
//! ```
//! use throng_demo::{CargoId, Commander, Game, Order, Setup, Team};
//!
//! let mut game = Game::new(&Setup::new(200, 1))?;
//! let mut opponent = Commander::new(Team::Red);
//! let army: Vec<_> = game.army(Team::Blue).into_iter().map(|(unit, _)| unit).collect();
//! game.order(&army, Order::Carry(CargoId(0)))?;
//! for _ in 0..60 {
//!     opponent.play(&mut game)?;
//!     game.update()?;
//!     game.step_physics()?;
//! }
//! # Ok::<(), throng_demo::Error>(())
//! ```

pub mod actors;
mod commander;
mod deployment;
mod error;
mod game;
mod grid;
mod ground;
mod layout;
pub mod map;
mod order;
mod outcome;
mod random;
mod replay;
mod routes;
mod rules;
mod team;
mod text;
mod walls;

pub use commander::Commander;
pub use error::Error;
pub use game::{Game, Leg};
pub use layout::{Layout, Setup};
pub use order::{CargoId, Order, UnitId};
pub use outcome::{Ending, MATCH_TICKS, Outcome};
pub use replay::{Divergence, Replay, SaveError};
pub use rules::TIME_STEP;
pub use team::Team;
pub use text::{LoadError, SyntaxError};

// Re-exported because their types appear in this API, so a user needs the same versions.
pub use {hecs, physics};
