//! An actor-style ECS on `hecs` and the Throng physics engine.
//!
//! An [`Actor`] is a `hecs` component with behaviour. In its *turn* it may change its own state, and
//! read the world as it was at the start of the tick. Everything else is a message, or a command that
//! its [`Context`] defers until all actors have run. So an [`ActorWorld`] runs them in parallel, with
//! the same bits for any number of workers, and can be cloned and hashed for rollback.
//!
//! ```
//! use physics::{World, WorldDef};
//! use throng_actors::{Actor, ActorDef, ActorWorld, Context, Receive, Result};
//!
//! #[derive(Clone, serde::Serialize)]
//! struct Score(u32);
//!
//! impl Actor for Score {}
//!
//! impl Receive for Score {
//!     type Message = u32;
//!
//!     fn receive(&mut self, points: u32, _: &mut Context<Self>) -> Result {
//!         self.0 += points;
//!         Ok(())
//!     }
//! }
//!
//! let mut world = ActorWorld::new(World::new(&WorldDef::default())?, (), 60.0)?;
//! let score = world.spawn(ActorDef::new(Score(0)))?;
//! world.send(score, 3);
//! world.tick()?;
//! assert_eq!(world.get(score).map(|it| it.0), Some(3));
//! # Ok::<(), throng_actors::Error>(())
//! ```
//!
//! `docs/actors.md` in the repository teaches it by a whole game.

mod actor;
mod address;
mod clock;
mod commands;
mod components;
mod context;
mod def;
mod digest;
mod directory;
mod disjoint;
mod encode;
mod error;
mod event;
mod inbox;
mod joints;
mod mailbox;
mod pass;
mod pool;
mod pose;
mod scene;
mod search;
mod slots;
mod timers;
mod world;

/// The examples of the manual's page, as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/actors.md")]
mod manual {}

#[cfg(doctest)]
mod isolation;

pub use actor::{Actor, Receive, State};
pub use address::{ActorKey, Address};
pub use components::{Component, Local, Public};
pub use context::Context;
pub use def::{ActorDef, Parts};
pub use error::{Error, Result};
pub use event::{Event, Hit, Touch};
pub use hecs;
pub use pose::Pose;
pub use search::{SearchDef, SearchResult};
pub use world::ActorWorld;
