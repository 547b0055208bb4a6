//! What the benchmarks share: engines that play the same scenes, a clock, and a judge of quality.

mod engines;
mod quality;
mod run;

pub use engines::{Contender, Engine};
pub use quality::Quality;
pub use run::{Run, Timing};

/// The numbers of bodies at which the criterion benchmarks run.
pub const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
