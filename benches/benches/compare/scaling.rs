//! One scene at many sizes: what a unit costs as the crowd grows.

use anyhow::Result;
use throng_benches::Engine;
use throng_scenes::Recipe;

use crate::comparison::{Comparison, Measurement};
use crate::options::Options;
use crate::table::{Table, count, figure, megabytes, milliseconds};

const SIZES: [usize; 7] = [1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000];
/// The size that the largest is compared with.
const REFERENCE_SIZE: usize = 10_000;
/// A peer takes too long beyond this, and Box2D cannot step more than 262,000 bodies on a worker.
const MAX_PEER_UNITS: usize = 100_000;

/// Runs a comparison at each size, and prints each as it finishes.
pub fn run(recipe: &Recipe, options: &Options) -> Result<Vec<Comparison>> {
    let most = options.units.map_or(SIZES[SIZES.len() - 1], |units| units as usize);
    println!("\nA tick of `{}`, from the best run, and peak memory:", recipe.name);
    let figures = ["Runs", "Tick, ms", "Per unit, ns", "Spike", "Memory, MB", "Per unit, bytes"];
    let table = Table::start(&["Units", "Engine"], &figures);

    let mut comparisons = Vec::new();
    for units in SIZES.into_iter().filter(|&units| units < most).chain([most]) {
        let mut engines = options.engines.clone();
        engines.retain(|engine| !engine.is_peer() || units <= MAX_PEER_UNITS);
        let comparison = Comparison::run(recipe, units, &engines, options)?;
        for measurement in &comparison.measurements {
            let (nanoseconds, bytes) = per_unit(measurement, units);
            table.row([
                count(units),
                measurement.engine.name().into(),
                measurement.runs.to_string(),
                milliseconds(measurement.timing.tick()),
                figure(Some(nanoseconds), 1),
                figure(measurement.timing.spike(), 2),
                megabytes(measurement.peak_memory),
                figure(bytes, 0),
            ]);
        }
        comparisons.push(comparison);
    }

    let cost = |units| {
        let comparison = comparisons.iter().find(|comparison| comparison.units == units)?;
        Some(per_unit(comparison.measurement(Engine::Throng)?, units))
    };
    if let Some(((time, bytes), (usual_time, usual_bytes))) = cost(most).zip(cost(REFERENCE_SIZE)) {
        let (most, usual) = (count(most), count(REFERENCE_SIZE));
        print!("\nIn Throng, a unit among {most} takes {:.2} times the time", time / usual_time);
        if let Some((bytes, usual_bytes)) = bytes.zip(usual_bytes) {
            print!(" and {:.2} times the memory", bytes / usual_bytes);
        }
        println!(" of one among {usual}.");
    }
    Ok(comparisons)
}

/// The time of a tick in nanoseconds and the peak memory in bytes, each per unit.
fn per_unit(measurement: &Measurement, units: usize) -> (f64, Option<f64>) {
    let share = |total: f64| total / units as f64;
    (
        share(1e9 * measurement.timing.tick().as_secs_f64()),
        measurement.peak_memory.map(|it| share(it as f64)),
    )
}
