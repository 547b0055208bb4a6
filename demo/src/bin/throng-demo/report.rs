//! Measures a run, and sums it up at the end.

use std::fmt::Write;

use throng_demo::actors::{Cargo, Pose};
use throng_demo::{Ending, Game, Outcome, Team};

use crate::Result;
use crate::platform::{self, Instant};

/// A box counts as moved beyond this distance, in metres.
const MOVED: f32 = 0.5;

pub const NO_CARGO: &str = "This map has no room for boxes. The last army wins.";

/// Times a piece of work that is done again and again.
#[derive(Default)]
pub struct Stopwatch {
    laps_ms: Vec<f64>,
    recent_ms: f64,
}

impl Stopwatch {
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let outcome = work();
        let ms = 1e3 * start.elapsed().as_secs_f64();
        self.laps_ms.push(ms);
        self.recent_ms += (ms - self.recent_ms) / self.laps_ms.len().min(20) as f64;
        outcome
    }

    /// A moving average, steady enough to read.
    pub fn recent_ms(&self) -> f64 {
        self.recent_ms
    }

    pub fn mean_ms(&self) -> f64 {
        self.laps_ms.iter().sum::<f64>() / self.laps_ms.len().max(1) as f64
    }

    fn longest_ms(&self) -> f64 {
        self.laps_ms.iter().copied().fold(0.0, f64::max)
    }
}

/// The time taken by the game's update, the physics step and drawing.
#[derive(Default)]
pub struct Timings {
    pub update: Stopwatch,
    pub physics: Stopwatch,
    /// Preparing a frame, without the time spent in the graphics driver.
    pub frame: Stopwatch,
}

impl Timings {
    /// The tick after the first second that cost most against the mean of the half second on each side,
    /// and that ratio.
    fn worst_spike(&self) -> Option<(usize, f64)> {
        let laps = self.update.laps_ms.iter().zip(&self.physics.laps_ms);
        let ticks: Vec<_> = laps.map(|(update, physics)| update + physics).collect();
        let ratios = (60..ticks.len()).map(|index| {
            let window = &ticks[index - 30..ticks.len().min(index + 31)];
            let others = (window.iter().sum::<f64>() - ticks[index]) / (window.len() - 1) as f64;
            (index + 1, ticks[index] / others)
        });
        ratios.max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

pub fn print(game: &Game, timings: &Timings) -> Result {
    let Timings { update, physics, frame } = timings;
    let world = game.physics();
    let boxes = cargo_displacements(game);
    let moved = boxes.iter().filter(|&&distance| distance > MOVED).count();
    let mean = boxes.iter().fold(0.0, |sum, distance| sum + distance) / boxes.len().max(1) as f32;
    let farthest = boxes.iter().copied().fold(0.0, f32::max);

    let mut out = String::new();
    writeln!(out, "units: {}", game.layout().units.len())?;
    writeln!(out, "ticks: {}", game.ticks())?;
    writeln!(out, "simd: {}", world.simd_level())?;
    writeln!(out, "time per tick: {:.3} ms", update.mean_ms() + physics.mean_ms())?;
    let parts = [("  physics", physics), ("  game", update), ("preparing a frame", frame)];
    for (name, watch) in parts.into_iter().filter(|(_, watch)| !watch.laps_ms.is_empty()) {
        writeln!(out, "{name}: {:.3} ms, at most {:.3} ms", watch.mean_ms(), watch.longest_ms())?;
    }
    if let Some((tick, ratio)) = timings.worst_spike() {
        writeln!(out, "worst spike: tick {tick}, {ratio:.2} times the mean of those round it")?;
    }
    let total = boxes.len();
    writeln!(out, "boxes moved: {moved} of {total}, mean {mean:.2} m, farthest {farthest:.2} m")?;
    let ([blue, red], total) = (game.scores(), game.total_cargo());
    writeln!(out, "cargo home: blue {blue}, red {red}, of {total}")?;
    if total == 0 {
        writeln!(out, "{NO_CARGO}")?;
    }
    let [blue, red] = Team::ALL.map(|team| game.army(team).len());
    writeln!(out, "survivors: blue {blue}, red {red}")?;
    writeln!(out, "outcome: {}", game.outcome().map_or("undecided", outcome_text))?;
    if let Some(reason) = reason_text(game) {
        writeln!(out, "reason: {reason}")?;
    }
    writeln!(out, "hash: {:016x}", game.state_hash())?;
    platform::print(&out)
}

pub fn outcome_text(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Won(Team::Blue) => "Blue wins",
        Outcome::Won(Team::Red) => "Red wins",
        Outcome::Drawn => "A draw",
    }
}

/// Why the match ended as it did, once it has.
pub fn reason_text(game: &Game) -> Option<&'static str> {
    let has_cargo = game.total_cargo() > 0;
    Some(match (game.ending()?, game.outcome()?) {
        (Ending::CargoHome, Outcome::Won(Team::Blue)) => "blue brought over half of the cargo home",
        (Ending::CargoHome, Outcome::Won(Team::Red)) => "red brought over half of the cargo home",
        (Ending::CargoHome, Outcome::Drawn) => "each side brought half of the cargo home",
        (Ending::ArmyDead(Team::Blue), _) if has_cargo => {
            "blue's army is dead, so red gets the cargo left"
        }
        (Ending::ArmyDead(Team::Red), _) if has_cargo => {
            "red's army is dead, so blue gets the cargo left"
        }
        (Ending::ArmyDead(Team::Blue), _) => "blue's army is dead",
        (Ending::ArmyDead(Team::Red), _) => "red's army is dead",
        (Ending::BothDead, _) if has_cargo => "both armies are dead, so the cargo home decides",
        (Ending::BothDead, _) => "both armies are dead",
        _ if has_cargo => "time ran out, so the cargo home decides",
        _ => "time ran out",
    })
}

/// How far each box is from where it started, in metres. A delivered box counts as being at the
/// home nearer to its start.
fn cargo_displacements(game: &Game) -> Vec<f32> {
    let (layout, [blue, red]) = (game.layout(), game.layout().homes);
    let starts = || layout.cargo.iter().map(|(_, pose)| pose.position);
    let mut metres: Vec<_> = starts().map(|at| at.distance(blue).min(at.distance(red))).collect();
    for (cargo, pose) in &mut game.entities().query::<(&Cargo, &Pose)>() {
        let index = cargo.id().0 as usize;
        metres[index] = pose.current().position.distance(layout.cargo[index].1.position);
    }
    metres
}
