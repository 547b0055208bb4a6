//! A small real-time strategy game on the Throng physics engine, with no graphics in it.
//!
//! The same [`Setup`] and the same orders give the same bits on every platform. Lengths are in
//! metres, one to a map cell, with the origin at the map's upper left and y pointing down.
//!
//! ```
//! use throng_demo::{Game, Order, Setup, Team};
//!
//! let mut game = Game::new(&Setup { units: 200, ..Setup::default() })?;
//! let army: Vec<_> = game.army(Team::Blue).into_iter().map(|(unit, _)| unit).collect();
//! game.order(&army, Order::Move(game.center()));
//! for _ in 0..60 {
//!     game.update()?;
//!     game.step_physics()?;
//! }
//! # Ok::<(), throng_demo::Error>(())
//! ```

pub mod actor;
pub mod actors;
mod deployment;
mod error;
mod game;
pub mod grid;
pub mod map;
pub mod nav;
mod opening;
mod order;
mod team;
mod walls;

pub use error::Error;
pub use game::{Game, Setup};
pub use opening::open_battle;
pub use order::Order;
pub use team::Team;
