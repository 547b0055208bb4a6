//! Pathfinding and group orders for the Throng physics engine.
//!
//! A [`Navigator`] has a [`Terrain`] of tiles. Send bodies somewhere with
//! [`move_to`](Navigator::move_to), and call [`update`](Navigator::update) before each step of the
//! world. It sets their drives' target velocities until they have arrived.
//!
//! ```
//! use physics::{BodyDef, BodyType, Circle, Drive, ShapeDef, World, WorldDef};
//! use throng_nav::{Navigator, Terrain};
//!
//! let mut world = World::new(&WorldDef::default().gravity([0.0, 0.0]))?;
//! let unit = BodyDef::new(BodyType::Dynamic).position([5.0, 5.0]).drive(Drive::new(10.0));
//! let unit = world.create_body(&unit)?;
//! world.create_shape(unit, &ShapeDef::default(), Circle::new([0.0, 0.0], 0.5)?)?;
//!
//! let mut navigator = Navigator::new(Terrain::from_tiles(40, 40, 1.0, |x, y| x == 20 && y < 30)?);
//! navigator.move_to(&world, &[unit], [35.0, 5.0], 4.0)?;
//! while navigator.is_moving(unit) {
//!     navigator.update(&mut world)?;
//!     world.step(1.0 / 60.0, 4)?;
//! }
//! assert!(world.body(unit)?.position().distance([35.0, 5.0].into()) < 0.2);
//! # Ok::<(), throng_nav::Error>(())
//! ```
//!
//! The engine's conventions hold here too. A bad value or a stale id gives an [`Error`] and changes
//! nothing, and the same calls give the same bits on every machine.

// A module imports only from those above it.
mod error;
mod math;
mod pages;
mod wire;

mod budget;
mod terrain;

mod graph;

mod route;

mod order;

mod navigator;

/// The examples of the manual's page, as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/navigation.md")]
mod manual {}

pub use error::{Error, SnapshotError};
pub use navigator::{Navigator, Path};
pub use order::{Course, OrderDef, OrderId, Outcome, Status, StopEvent};
pub use terrain::{Terrain, Tile};
