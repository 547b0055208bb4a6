//! The tick rate, and the count of ticks.

use crate::error::{Error, Result};

/// The sub-steps a second that keep a crowd's contacts stiff.
const SUB_STEP_RATE: f32 = 240.0;

/// The longest delay, in seconds: some thirty years.
const MAX_DELAY: f32 = 1e9;

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Clock {
    hertz: f32,
    pub sub_steps: u32,
    /// The updates from one bulk search for targets to the next.
    pub search_period: u64,
    /// The number of the update that is running, or else of the next. Timers count in these.
    pub update: u64,
    /// The physics steps so far.
    pub steps: u64,
}

impl Clock {
    pub fn new(hertz: f32) -> Result<Self> {
        if !(1.0..=10_000.0).contains(&hertz) {
            return Err(Error::invalid("tick_rate", hertz, "from 1 to 10,000 Hz"));
        }
        let sub_steps = (SUB_STEP_RATE / hertz).ceil() as u32;
        Ok(Self { hertz, sub_steps, search_period: 1, update: 0, steps: 0 })
    }

    pub fn set_sub_steps(&mut self, sub_steps: u32) -> Result {
        if !(1..=1024).contains(&sub_steps) {
            return Err(Error::invalid("sub_steps", sub_steps, "from 1 to 1,024"));
        }
        self.sub_steps = sub_steps;
        Ok(())
    }

    pub fn time_step(&self) -> f32 {
        1.0 / self.hertz
    }

    pub fn ticks_per_second(&self) -> u64 {
        self.hertz.round() as u64
    }

    /// The nearest whole number of ticks.
    #[inline]
    pub fn ticks_in(&self, seconds: f32) -> Result<u64> {
        if !(0.0..=MAX_DELAY).contains(&seconds) {
            return Err(Error::invalid("seconds", seconds, "from 0 to 10⁹"));
        }
        Ok((f64::from(seconds) * f64::from(self.hertz) + 0.5) as i64 as u64)
    }
}
