//! What the benchmarks share: engines that play the same scenes, and measures of time and quality.

mod engines;
mod memory;
mod quality;
mod run;
mod timing;

pub use engines::{Contender, Engine};
pub use quality::Quality;
pub use run::{Outcome, Run};
pub use timing::Timing;

/// The numbers of bodies at which the criterion benchmarks run.
pub const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
