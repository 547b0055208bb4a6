//! Turns frames of any length into steps of one length.

use crate::error::{Error, Result, check};

/// Accumulates frame time and consumes it in equal steps, as in Glenn Fiedler's "Fix Your
/// Timestep!".
///
/// ```
/// # use physics::{FixedTimestep, World, WorldDef};
/// # let mut world = World::new(&WorldDef::default())?;
/// let mut clock = FixedTimestep::new(60.0)?;
///
/// // Once per frame, with the seconds since the last:
/// for _ in 0..clock.advance(0.025)? {
///     world.step(clock.dt(), 4)?;
/// }
/// // Draw each body this fraction of the way from its previous pose to its current one.
/// assert!((clock.alpha() - 0.5).abs() < 1e-4);
/// # Ok::<(), physics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FixedTimestep {
    hertz: f32,
    max_steps: u32,
    /// The time not yet simulated, in steps.
    accumulator: f64,
}

impl FixedTimestep {
    /// A clock of `hertz` steps per second, which catches up by at most 5 steps in a frame.
    ///
    /// # Errors
    /// `hertz` is not from 0.1 to 10⁶.
    pub fn new(hertz: f32) -> Result<Self> {
        Ok(Self { hertz: check::range("hertz", hertz, 0.1, 1e6)?, max_steps: 5, accumulator: 0.0 })
    }

    /// Sets the most steps that one frame may run. Time beyond that is dropped, so that a slow
    /// machine plays slowly and does not fall ever further behind.
    ///
    /// # Errors
    /// `max_steps` is zero.
    pub fn with_max_steps(self, max_steps: u32) -> Result<Self> {
        if max_steps == 0 {
            return Err(Error::invalid("max_steps", 0, "at least 1"));
        }
        Ok(Self { max_steps, ..self })
    }

    /// Adds a frame's time, and returns how many steps are now due.
    ///
    /// # Errors
    /// `seconds` is negative or not finite.
    pub fn advance(&mut self, seconds: f32) -> Result<u32> {
        self.accumulator +=
            f64::from(check::non_negative("seconds", seconds)?) * f64::from(self.hertz);
        let due = self.accumulator.floor();
        self.accumulator -= due;
        Ok((due as u32).min(self.max_steps))
    }

    /// The most steps that one frame may run.
    pub fn max_steps(&self) -> u32 {
        self.max_steps
    }

    /// The length of a step, in seconds.
    pub fn dt(&self) -> f32 {
        1.0 / self.hertz
    }

    /// How far the present is between the last step and the next, from 0 to 1.
    pub fn alpha(&self) -> f32 {
        self.accumulator as f32
    }
}
