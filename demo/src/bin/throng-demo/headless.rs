//! Plays with no window, as fast as it can.

use indicatif::ProgressIterator;
use throng_demo::Game;

use crate::Result;
use crate::report::{self, Timings};

pub fn play(mut game: Game, ticks: u64) -> Result {
    let mut timings = Timings::default();
    for _ in (0..ticks).progress_count(ticks) {
        timings.update.time(|| game.update())?;
        timings.physics.time(|| game.step_physics())?;
    }
    report::print(&game, &timings)
}
