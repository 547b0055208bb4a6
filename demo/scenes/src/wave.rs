//! Bodies that appear while a scene is played.

use std::ops::Range;

/// Bodies and joints that are created together, and then destroyed and created again periodically.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wave {
    /// Indices among the scene's bodies.
    pub bodies: Range<usize>,
    /// Indices among the scene's joints. Each holds at least one of the wave's bodies.
    pub joints: Range<usize>,
    /// The tick in which it first appears.
    pub first_tick: u32,
    /// The ticks from one appearance to the next.
    pub period: u32,
}

impl Wave {
    /// Whether it appears in `tick`.
    pub(crate) fn is_due(&self, tick: u32) -> bool {
        tick.checked_sub(self.first_tick).is_some_and(|age| age.is_multiple_of(self.period))
    }
}
