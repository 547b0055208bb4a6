//! What a sample's script is given in each tick, and what it gives back.

use std::collections::BTreeMap;
use std::ops::Range;

use physics::{Error, Vec2, World};

use crate::control::TIME_STEP;

/// In Hz. Scripts and benchmarks count time in ticks of this rate, whatever the real one is.
pub(crate) const STANDARD_TICK_RATE: f32 = 60.0;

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

/// A number of a sample's own, which can be changed while it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// What it is, with its unit.
    pub name: &'static str,
    /// Its value until it is set.
    pub default: f32,
    /// Its least and greatest values. Any other is clamped.
    pub range: [f32; 2],
    /// The least change that is worth offering.
    pub step: f32,
}

impl Parameter {
    pub(crate) const fn new(name: &'static str, default: f32, range: [f32; 2], step: f32) -> Self {
        Self { name, default, range, step }
    }

    fn value_in(self, values: &BTreeMap<&'static str, f32>) -> f32 {
        let (value, [min, max]) = (values.get(self.name).filter(|it| !it.is_nan()), self.range);
        value.map_or(self.default, |it| it.clamp(min, max))
    }
}

/// A script's input for one tick, and the marks that it adds.
#[derive(Debug, Default)]
pub(crate) struct ScriptContext {
    /// The index of the tick, from zero.
    pub tick: u32,
    /// The length of the tick, in seconds.
    pub dt: f32,
    /// When the tick starts and how long it is, in standard ticks.
    start: f64,
    length: f64,
    pub input: Input,
    pub parameters: BTreeMap<&'static str, f32>,
    /// Those of the last tick.
    last_parameters: BTreeMap<&'static str, f32>,
    /// Whether a wall has been built or erased since the last tick.
    pub have_walls_changed: bool,
    pub marks: Vec<Mark>,
}

impl ScriptContext {
    pub fn set_tick_rate(&mut self, hertz: f32) {
        (self.dt, self.length) = (1.0 / hertz, f64::from(STANDARD_TICK_RATE) / f64::from(hertz));
    }

    pub fn finish_tick(&mut self) {
        (self.tick, self.start, self.have_walls_changed) = (self.tick + 1, self.end(), false);
        self.last_parameters.clone_from(&self.parameters);
    }

    /// The end of the coming step, in standard ticks.
    pub fn end(&self) -> f64 {
        self.start + self.length
    }

    /// The end of the coming step, in seconds.
    pub fn seconds(&self) -> f32 {
        self.end() as f32 * TIME_STEP
    }

    /// The standard ticks that start during this tick: one at 60 Hz, more at a lower rate, and
    /// sometimes none at a higher one.
    pub fn standard_ticks(&self) -> Range<u32> {
        self.start.ceil() as u32..self.end().ceil() as u32
    }

    /// Whether a period of this many seconds starts during this tick, as the first does at once.
    pub fn every(&self, seconds: f32) -> bool {
        let period = (seconds * STANDARD_TICK_RATE).round() as u32;
        self.standard_ticks().any(|tick| tick % period == 0)
    }

    pub fn value(&self, parameter: Parameter) -> f32 {
        parameter.value_in(&self.parameters)
    }

    /// The value, if it is not that of the last tick, or in the first tick not the default.
    pub fn new_value(&self, parameter: Parameter) -> Option<f32> {
        Some(self.value(parameter)).filter(|&it| it != parameter.value_in(&self.last_parameters))
    }
}
