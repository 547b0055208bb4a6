//! The gallery's side of the command line.

use std::io::{Write, stdout};

use indicatif::ProgressIterator;
use throng_scenes::{Exhibit, Input, Show};

use crate::Result;
use crate::args::Args;
use crate::report::Stopwatch;

pub fn list() -> Result {
    let width = Exhibit::all().map(|exhibit| exhibit.name.len()).max().unwrap_or(0);
    let line = |it: Exhibit| format!("{:width$}  {}\n", it.name, it.summary());
    // In one write, so that a reader such as `head` may stop early.
    Ok(stdout().write_all(Exhibit::all().map(line).collect::<String>().as_bytes())?)
}

pub fn play_headless(exhibit: Exhibit, args: &Args) -> Result {
    let (mut show, mut stopwatch) = (args.start(exhibit)?, Stopwatch::default());
    let ticks = args.ticks_to_play();
    for _ in (0..ticks).progress_count(ticks) {
        stopwatch.time(|| show.tick(Input::default()))?;
    }
    report(exhibit, &show, &stopwatch)
}

pub(super) fn report(exhibit: Exhibit, show: &Show, stopwatch: &Stopwatch) -> Result {
    let (world, mut out) = (show.world(), stdout().lock());
    writeln!(out, "scene: {}", exhibit.name)?;
    writeln!(out, "bodies: {}", world.counters().bodies)?;
    writeln!(out, "ticks: {}", show.ticks())?;
    writeln!(out, "simd: {}", world.simd_level())?;
    writeln!(out, "time per tick: {:.3} ms", stopwatch.mean_ms())?;
    writeln!(out, "hash: {:016x}", world.state_hash())?;
    Ok(())
}
