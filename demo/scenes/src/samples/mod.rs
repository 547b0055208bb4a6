//! Small worlds that each show one thing, written against the engine's public API.
//!
//! A sample is one file, whose `build` fills a world and returns the script to run before each step.

mod body_types;
mod bullets;
mod car;
mod helpers;
mod joints;
mod platformer;
mod player;
mod pyramid;
mod queries;
mod ragdoll;
mod sensors;
mod shape_pairs;
mod stasis;

use physics::{Aabb, Error, Vec2, World};

use crate::control::TIME_STEP;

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
pub(crate) use joints::JOINT_SAMPLES;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub name: &'static str,
    pub summary: &'static str,
    /// The lower and upper corners of the initial view.
    view: [[f32; 2]; 2],
    /// Fills an empty world, which has the default gravity, and returns the script.
    pub build: fn(&mut World) -> Result<Script, Error>,
}

impl Sample {
    pub fn view(&self) -> Aabb {
        Aabb::new(self.view[0], self.view[1])
    }
}

pub(crate) type Script = Box<dyn FnMut(&mut World, &mut ScriptContext) -> Result<(), Error>>;

/// The player's input. With the default, a sample controls its own character.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Input {
    /// The arrow keys, from −1 to 1 on each axis, once the player has pressed one.
    pub steer: Option<Vec2>,
    /// Where the pointer is in the world, in metres, once it has moved.
    pub pointer: Option<Vec2>,
}

impl Input {
    /// Sets the field `steer`.
    pub fn steer(self, steer: impl Into<Vec2>) -> Self {
        Self { steer: Some(steer.into()), ..self }
    }

    /// Sets the field `pointer`.
    pub fn pointer(self, pointer: impl Into<Vec2>) -> Self {
        Self { pointer: Some(pointer.into()), ..self }
    }
}

/// An annotation that a sample draws over its world. Coordinates are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mark {
    /// From one point to another.
    Line(Vec2, Vec2),
    /// A centre and a radius.
    Ring(Vec2, f32),
    /// A point.
    Dot(Vec2),
}

/// A script's input for one tick, and the marks that it adds.
#[derive(Debug, Default)]
pub(crate) struct ScriptContext {
    /// The index of the tick, from zero.
    pub tick: u32,
    pub input: Input,
    pub marks: Vec<Mark>,
}

impl ScriptContext {
    /// The time at the end of the coming step.
    fn seconds(&self) -> f32 {
        (self.tick + 1) as f32 * TIME_STEP
    }
}
