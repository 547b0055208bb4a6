//! Turns real time into ticks.

use physics::{Error, FixedTimestep};
use throng_demo::TIME_STEP;

/// The most real time that a frame may catch up on, in seconds. A slow machine plays in slow motion.
const LONGEST_FRAME: f32 = 0.06;

const SLOWEST: f32 = 0.125;
const FASTEST: f32 = 8.0;

pub struct Clock {
    timestep: FixedTimestep,
    speed: f32,
    pub paused: bool,
    single_steps: u32,
}

impl Clock {
    pub fn new(paused: bool) -> Result<Self, Error> {
        let timestep = FixedTimestep::new(1.0 / TIME_STEP)?.with_max_steps(16)?;
        Ok(Self { timestep, speed: 1.0, paused, single_steps: 0 })
    }

    /// The ticks that are due after `seconds` more of real time.
    pub fn advance(&mut self, seconds: f32) -> Result<u32, Error> {
        if self.paused {
            return Ok(std::mem::take(&mut self.single_steps));
        }
        self.timestep.advance(seconds.clamp(0.0, LONGEST_FRAME) * self.speed)
    }

    /// How far to draw from the last tick but one toward the last.
    pub fn alpha(&self) -> f32 {
        if self.paused { 1.0 } else { self.timestep.alpha() }
    }

    /// Game seconds per real second.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    pub fn scale_speed(&mut self, factor: f32) {
        self.speed = (self.speed * factor).clamp(SLOWEST, FASTEST);
    }

    /// Pauses, and lets one tick through.
    pub fn single_step(&mut self) {
        self.paused = true;
        self.single_steps += 1;
    }
}
