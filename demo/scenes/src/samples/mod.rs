//! Small worlds that each show one thing, written against the engine's public API.
//!
//! A sample is one file, whose `build` fills a world and returns the script to run before each step.

mod body_types;
mod bullets;
mod car;
mod crowds;
pub(crate) mod helpers;
mod joints;
mod platformer;
mod player;
mod pyramid;
mod queries;
mod ragdoll;
mod script;
mod sensors;
mod shape_pairs;
mod stasis;

use physics::{Aabb, Error, World};

pub(crate) use crowds::CROWD_SAMPLES;
pub(crate) use joints::JOINT_SAMPLES;
pub use script::{Input, Mark, Parameter};
pub(crate) use script::{STANDARD_TICK_RATE, Script, ScriptContext};

/// In the order of the menu.
pub(crate) const SAMPLES: &[Sample] = &[
    shape_pairs::SAMPLE,
    body_types::SAMPLE,
    player::SAMPLE,
    pyramid::SAMPLE,
    ragdoll::SAMPLE,
    car::SAMPLE,
    bullets::SAMPLE,
    sensors::SAMPLE,
    queries::SAMPLE,
    platformer::SAMPLE,
    stasis::SAMPLE,
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub name: &'static str,
    pub summary: &'static str,
    /// The lower and upper corners of the initial view.
    view: [[f32; 2]; 2],
    pub parameters: &'static [Parameter],
    pub build: Build,
}

/// Fills an empty world, and returns the script.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Build {
    /// The world has the default gravity.
    Fixed(fn(&mut World) -> Result<Script, Error>),
    /// The world is seen from above, and gets from 1 to `max_units` units; by default `units`.
    Crowd { build: fn(&mut World, usize) -> Result<Script, Error>, units: usize, max_units: usize },
}

impl Sample {
    pub fn view(&self) -> Aabb {
        Aabb::new(self.view[0], self.view[1])
    }
}
