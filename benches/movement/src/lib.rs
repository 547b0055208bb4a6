//! Scenes that measure how well crowds get where they are sent.
//!
//! A [`Scene`] lays out units and walls, and gives each mover the simplest order: go straight there.
//! [`play`] runs it on a [`Crowd`], which is Throng or ORCA, and returns the [`Score`].

mod crowd;
#[cfg(feature = "orca")]
mod orca;
mod scenes;
mod score;

pub use crowd::{Crowd, Setup, Throng};
#[cfg(feature = "orca")]
pub use orca::Orca;
pub use scenes::{Layout, Order, SCENES, Scene};
pub use score::{Score, play};

/// Of every unit, in metres.
pub const RADIUS: f32 = 0.5;

/// At which every mover wants to go, in m/s.
pub const SPEED: f32 = 4.0;
