//! Runs one scene in several engines. Their runs alternate, so that the machine's noise affects all.

use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use throng_benches::{Engine, Outcome, Quality, Run, Timing};
use throng_scenes::Recipe;

use crate::child::Build;
use crate::options::Options;

/// The results of all engines on one scene.
pub struct Comparison {
    pub recipe: Recipe,
    pub units: usize,
    /// One for each engine that can play the scene.
    pub measurements: Vec<Measurement>,
}

/// An engine's best times on a scene, and the quality and memory of its first run.
pub struct Measurement {
    pub engine: Engine,
    pub runs: u32,
    pub timing: Timing,
    pub quality: Option<Quality>,
    /// In bytes.
    pub peak_memory: Option<u64>,
    /// The total time of the ticks of all its runs.
    spent: Duration,
}

impl Comparison {
    pub fn run(
        recipe: &Recipe,
        units: usize,
        engines: &[Engine],
        options: &Options,
    ) -> Result<Self> {
        let scene = recipe.scene(units, options.seed);
        let ticks = options.ticks.unwrap_or(recipe.ticks);
        let wants_memory = options.memory || options.scaling;
        let play = |engine: Engine, judge| -> Result<Outcome> {
            let run = Run { engine, workers: options.workers.into(), ticks, judge };
            let message = format!("{} of {units} in {}", recipe.name, engine.name());
            let build = build_for(engine, options);
            if wants_memory || build != Build::Same {
                let _progress = progress_bar("{msg} ...", message, ticks)?;
                build.play(recipe, units, options.seed, run)
            } else {
                let progress = progress_bar("{msg:44} {wide_bar} {elapsed}", message, ticks)?;
                Ok(run.play(&scene, || progress.inc(1))?)
            }
        };

        // Every engine is deterministic, so quality is measured in the first run only.
        let mut measurements = Vec::new();
        for &engine in engines.iter().filter(|engine| engine.can_play(&scene)) {
            let Outcome { timing, quality, peak_memory } = play(engine, !options.scaling)?;
            let peak_memory = peak_memory.filter(|_| wants_memory);
            let spent = ticks * timing.tick();
            measurements.push(Measurement { engine, runs: 1, timing, quality, peak_memory, spent });
        }
        let budget = options.budget.map_or(Duration::MAX, |it| Duration::from_secs(it.into()));
        for _ in 1..options.runs {
            for measurement in
                measurements.iter_mut().filter(|measurement| measurement.spent < budget)
            {
                let timing = play(measurement.engine, false)?.timing;
                measurement.runs += 1;
                measurement.spent += ticks * timing.tick();
                measurement.timing.keep_best(timing);
            }
        }
        Ok(Self { recipe: *recipe, units, measurements })
    }

    pub fn measurement(&self, engine: Engine) -> Option<&Measurement> {
        self.measurements.iter().find(|measurement| measurement.engine == engine)
    }

    /// How many times as fast `engine` is as `other`.
    pub fn speed(&self, engine: Engine, other: Engine) -> Option<f64> {
        Some(
            self.measurement(other)?
                .timing
                .tick()
                .div_duration_f64(self.measurement(engine)?.timing.tick()),
        )
    }

    /// The ways in which the quality of `engine` is below Box2D's.
    pub fn shortfalls(&self, engine: Engine) -> Option<Vec<&'static str>> {
        Some(
            self.measurement(engine)?
                .quality?
                .shortfalls(&self.measurement(Engine::Box2d)?.quality?),
        )
    }
}

/// The build in which an engine is run.
pub fn build_for(engine: Engine, options: &Options) -> Build<'static> {
    if engine == Engine::Rapier && options.rapier_v3 {
        Build::RapierV3 { has_threads: options.workers > 1 }
    } else {
        Build::Same
    }
}

fn progress_bar(template: &str, message: String, ticks: u32) -> Result<ProgressBar> {
    let bar = ProgressBar::new(ticks.into()).with_style(ProgressStyle::with_template(template)?);
    bar.set_message(message);
    Ok(bar.with_finish(ProgressFinish::AndClear))
}
