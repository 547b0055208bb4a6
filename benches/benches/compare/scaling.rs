//! One scene at many sizes: what a unit costs as the crowd grows.

use anyhow::Result;
use throng_benches::Engine;
use throng_scenes::Recipe;

use crate::contest::{Contest, Entry};
use crate::options::Options;
use crate::table::{Table, count, figure, megabytes, milliseconds};

const SIZES: [usize; 7] = [1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000];
/// The size that the greatest is compared with.
const USUAL_SIZE: usize = 10_000;
/// A peer takes too long beyond this, and Box2D cannot step more than 262,000 bodies on a worker.
const MOST_FOR_PEERS: usize = 100_000;

/// Holds a contest at each size, and prints them as they end.
pub fn run(recipe: &Recipe, options: &Options) -> Result<Vec<Contest>> {
    let most = options.units.map_or(SIZES[SIZES.len() - 1], |units| units as usize);
    println!("\nA tick of `{}`, from the best run, and peak memory:", recipe.name);
    let figures = ["Runs", "Tick, ms", "Per unit, ns", "Spike", "Memory, MB", "Per unit, bytes"];
    let table = Table::start(&["Units", "Engine"], &figures);

    let mut contests = Vec::new();
    for units in SIZES.into_iter().filter(|&units| units < most).chain([most]) {
        let mut engines = options.engines.clone();
        engines.retain(|engine| !engine.is_peer() || units <= MOST_FOR_PEERS);
        let contest = Contest::hold(recipe, units, &engines, options)?;
        for entry in &contest.entries {
            let (nanoseconds, bytes) = per_unit(entry, units);
            table.row([
                count(units),
                entry.engine.name().into(),
                entry.runs.to_string(),
                milliseconds(entry.timing.tick()),
                figure(Some(nanoseconds), 1),
                figure(entry.timing.spike(), 2),
                megabytes(entry.peak_memory),
                figure(bytes, 0),
            ]);
        }
        contests.push(contest);
    }

    let cost = |units| {
        let contest = contests.iter().find(|contest| contest.units == units)?;
        Some(per_unit(contest.entry(Engine::Throng)?, units))
    };
    if let Some(((time, bytes), (usual_time, usual_bytes))) = cost(most).zip(cost(USUAL_SIZE)) {
        let (most, usual) = (count(most), count(USUAL_SIZE));
        print!("\nIn Throng, a unit among {most} takes {:.2} times the time", time / usual_time);
        if let Some((bytes, usual_bytes)) = bytes.zip(usual_bytes) {
            print!(" and {:.2} times the memory", bytes / usual_bytes);
        }
        println!(" of one among {usual}.");
    }
    Ok(contests)
}

/// Nanoseconds and bytes.
fn per_unit(entry: &Entry, units: usize) -> (f64, Option<f64>) {
    let share = |total: f64| total / units as f64;
    (share(1e9 * entry.timing.tick().as_secs_f64()), entry.peak_memory.map(|it| share(it as f64)))
}
