//! The gallery's side of the command line.

use std::fmt::Write;

use throng_scenes::{Exhibit, Input, Show};

use crate::args::Args;
use crate::report::Stopwatch;
use crate::{Result, platform};

pub fn list() -> Result {
    let width = Exhibit::all().map(|exhibit| exhibit.name.len()).max().unwrap_or(0);
    let line = |it: Exhibit| format!("{:width$}  {}\n", it.name, it.summary());
    platform::print(&Exhibit::all().map(line).collect::<String>())
}

pub fn play_headless(exhibit: Exhibit, args: &Args) -> Result {
    let (mut show, mut stopwatch) = (exhibit.start_with(args.settings())?, Stopwatch::default());
    let ticks = args.ticks_to_play();
    for _ in platform::count_with_progress(ticks) {
        stopwatch.time(|| show.tick(Input::default()))?;
    }
    report(&show, &stopwatch)
}

pub(super) fn report(show: &Show, stopwatch: &Stopwatch) -> Result {
    let (world, mut out) = (show.world(), String::new());
    writeln!(out, "scene: {}", show.exhibit().name)?;
    writeln!(out, "bodies: {}", world.counters().bodies)?;
    writeln!(out, "ticks: {}", show.ticks())?;
    writeln!(out, "simd: {}", world.simd_level())?;
    writeln!(out, "time per tick: {:.3} ms", stopwatch.mean_ms())?;
    writeln!(out, "hash: {:016x}", world.state_hash())?;
    platform::print(&out)
}
