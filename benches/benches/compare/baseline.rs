//! Compares this build of Throng with another build of this program, the baseline.

use std::path::Path;

use anyhow::Result;
use throng_benches::{Engine, Outcome, Run};
use throng_scenes::Recipe;

use crate::child::Build;
use crate::options::Options;
use crate::table::{Table, figure, megabytes, milliseconds};

const LEGEND: &str = "\
Times are of a tick, from each build's best run. Speed is the baseline's tick divided by this
build's, and step speed is the same ratio for the step alone. Quality is held to the limits for
equal quality, with the baseline as the reference.";

/// Plays each scene in both builds, and prints a row as each one finishes.
pub fn compare(program: &Path, options: &Options) -> Result<()> {
    let builds = [Build::Other(program), Build::Same];
    for (title, build) in ["Baseline", "This build"].into_iter().zip(builds) {
        println!("- {title}: {}", build.describe(Engine::Throng)?);
    }
    println!("\n{LEGEND}");
    let times = ["Runs", "Baseline, ms", "This build, ms", "Speed", "Step speed"];
    let others = ["Baseline, MB", "This build, MB", "Equal quality"];
    let table = Table::start(&["Scene"], &[&times[..], &others].concat());

    for recipe in options.recipes() {
        let [baseline, current] = best_outcomes(builds, recipe, options)?;
        let shortfalls = current.quality.zip(baseline.quality).map(|(it, of)| it.shortfalls(&of));
        table.row([
            recipe.name.into(),
            options.runs.to_string(),
            milliseconds(baseline.timing.tick()),
            milliseconds(current.timing.tick()),
            figure(Some(baseline.timing.tick().div_duration_f64(current.timing.tick())), 2),
            figure(Some(baseline.timing.step.div_duration_f64(current.timing.step)), 2),
            megabytes(baseline.peak_memory),
            megabytes(current.peak_memory),
            match shortfalls.as_deref() {
                None => String::new(),
                Some([]) => "yes".into(),
                Some(shortfalls) => format!("NO: {}", shortfalls.join(", ")),
            },
        ]);
    }
    Ok(())
}

/// Each build's best times, with the quality and memory of its first run. The builds alternate, and
/// every run has its own process, so that both are measured in the same conditions.
fn best_outcomes(builds: [Build; 2], recipe: &Recipe, options: &Options) -> Result<[Outcome; 2]> {
    let units = options.units.map_or(recipe.units, |units| units as usize);
    let ticks = options.ticks.unwrap_or(recipe.ticks);
    let play = |build: Build, judge| {
        let run = Run { engine: Engine::Throng, workers: options.workers.into(), ticks, judge };
        build.play(recipe, units, options.seed, run)
    };
    let mut best = [play(builds[0], true)?, play(builds[1], true)?];
    for _ in 1..options.runs {
        for (best, build) in best.iter_mut().zip(builds) {
            best.timing.keep_best(play(build, false)?.timing);
        }
    }
    Ok(best)
}
