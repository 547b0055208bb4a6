//! Scenes written once, as plain data, for the gallery, the tests and the benchmarks.
//!
//! A [`Recipe`] makes a [`Scene`] of any size from a seed. A [`Simulation`] plays it in some
//! engine; [`Stage`] is the one for Throng. An [`Exhibit`] of the gallery is a recipe, or a sample
//! that is written against Throng's API.
//!
//! ```
//! use throng_scenes::{Recipe, Simulation, Stage};
//!
//! let scene = Recipe::named("crowd_clash").unwrap().scene(400, 7);
//! let mut stage = Stage::new(&scene, physics::WorldDef::default())?;
//! for tick in 0..60 {
//!     stage.tick(&scene, tick)?;
//! }
//! # Ok::<(), physics::Error>(())
//! ```

mod body;
mod catalog;
mod control;
mod exhibit;
mod flow_field;
mod hand;
mod joint;
mod samples;
mod scene;
mod simulation;
mod stage;
mod tactics;
mod tiles;
mod wave;

pub use body::{Body, BodyKind, Outline, Shape};
pub use catalog::Recipe;
pub use control::{Goal, Mover, SUB_STEPS, TIME_STEP, Unit};
pub use exhibit::{Exhibit, Piece, Settings, Show};
pub use flow_field::FlowField;
pub use hand::Hand;
pub use joint::Joint;
pub use samples::{Input, Mark, Parameter};
pub use scene::{Enclosure, Scene};
pub use simulation::{EventCounts, Simulation, keep_id};
pub use stage::Stage;
pub use tactics::Tactics;
pub use wave::Wave;
