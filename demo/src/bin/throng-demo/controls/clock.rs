//! Turns real time into ticks.

use macroquad::input::KeyCode;
use physics::{Error, FixedTimestep};
use throng_demo::TIME_STEP;

/// The most real time that a frame may catch up on, in seconds. A slow machine plays in slow
/// motion.
const MAX_FRAME_TIME: f32 = 0.06;

const MIN_SPEED: f32 = 0.125;
const MAX_SPEED: f32 = 8.0;

/// A fixed-timestep accumulator, with pause, single steps and a speed factor.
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

    /// Sets the ticks per second of game time.
    pub fn set_tick_rate(&mut self, hertz: f32) -> Result<(), Error> {
        self.timestep =
            FixedTimestep::new(hertz)?.with_max_steps((16.0 * hertz * TIME_STEP).ceil() as u32)?;
        Ok(())
    }

    /// The ticks that are due after `seconds` more of real time.
    pub fn advance(&mut self, seconds: f32) -> Result<u32, Error> {
        if self.paused {
            return Ok(std::mem::take(&mut self.single_steps));
        }
        self.timestep.advance(seconds.clamp(0.0, MAX_FRAME_TIME) * self.speed)
    }

    /// The interpolation factor for drawing: 0 at the previous tick, and 1 at the latest.
    pub fn alpha(&self) -> f32 {
        if self.paused { 1.0 } else { self.timestep.alpha() }
    }

    /// Game seconds per real second.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    pub fn scale_speed(&mut self, factor: f32) {
        self.speed = (self.speed * factor).clamp(MIN_SPEED, MAX_SPEED);
    }

    /// Acts on a key, if it is one of the clock's.
    pub fn handle_key(&mut self, key: KeyCode) {
        match key {
            KeyCode::Space => self.paused ^= true,
            KeyCode::Period => self.single_step(),
            KeyCode::Equal | KeyCode::KpAdd => self.scale_speed(2.0),
            KeyCode::Minus | KeyCode::KpSubtract => self.scale_speed(0.5),
            _ => {}
        }
    }

    /// Pauses, and lets one tick through.
    pub fn single_step(&mut self) {
        self.paused = true;
        self.single_steps += 1;
    }
}
