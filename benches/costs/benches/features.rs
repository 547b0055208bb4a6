//! Prints the tick of a crowd with each feature, over the tick of the bare crowd.
//!
//! The crowds take turns, so that all meet the same noise, and each tick's least time counts.

use std::ops::Range;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use physics::Error;
use throng_costs::{Battle, Crowd, Feature};

const TIMED_TICKS: Range<u32> = 90..150;

/// Measures what each feature adds to the tick of a converging crowd.
#[derive(Parser)]
struct Options {
    /// The features to compare with the bare crowd [default: all]
    features: Vec<Feature>,
    /// How many units converge
    #[arg(long, default_value_t = 40_000)]
    units: u32,
    /// How often to play the timed ticks
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The workers of each world
    #[arg(long, default_value_t = 1)]
    workers: usize,
    #[command(flatten)]
    battle: Battle,
    /// Also print the mean time of each phase of the step, in µs
    #[arg(long)]
    phases: bool,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// The fastest run of one tick.
#[derive(Clone)]
struct Sample {
    time: Duration,
    phases: Vec<(&'static str, Duration)>,
}

/// A crowd as it is before the timed ticks, and their samples.
struct Trial {
    feature: Feature,
    start: Crowd,
    crowd: Crowd,
    samples: Vec<Sample>,
}

impl Trial {
    fn new(feature: Feature, options: &Options) -> Result<Self, Error> {
        let mut crowd = Crowd::in_battle(options.battle, feature, options.units, options.workers)?;
        (0..TIMED_TICKS.start).try_for_each(|_| crowd.tick())?;
        let samples = vec![Sample { time: Duration::MAX, phases: Vec::new() }; TIMED_TICKS.len()];
        Ok(Self { feature, start: crowd.clone(), crowd, samples })
    }

    fn run(&mut self) -> Result<(), Error> {
        self.crowd.world.clone_from(&self.start.world);
        for best in &mut self.samples {
            let start = Instant::now();
            self.crowd.tick()?;
            let time = start.elapsed();
            if time < best.time {
                *best = Sample { time, phases: self.crowd.world.profile().phases().collect() };
            }
        }
        Ok(())
    }

    fn mean(&self, time: impl Fn(&Sample) -> Duration) -> Duration {
        self.samples.iter().map(time).sum::<Duration>() / self.samples.len() as u32
    }
}

fn main() -> Result<(), Error> {
    let options = Options::parse();
    let is_wanted = |feature: &&Feature| {
        **feature == Feature::Bare
            || options.features.is_empty()
            || options.features.contains(feature)
    };
    let features = Feature::value_variants().iter().filter(is_wanted);
    let mut trials =
        features.map(|&feature| Trial::new(feature, &options)).collect::<Result<Vec<_>, _>>()?;
    for _ in 0..options.runs {
        trials.iter_mut().try_for_each(Trial::run)?;
    }

    println!("| Feature | Mean tick | Longest tick | Over the bare tick |\n|---|--:|--:|--:|");
    let bare = trials[0].mean(|it| it.time);
    for trial in &trials {
        let (mean, longest) =
            (trial.mean(|it| it.time), trial.samples.iter().map(|it| it.time).max());
        let (longest, ratio) = (longest.unwrap_or(mean), mean.div_duration_f64(bare));
        println!("| {:?} | {mean:.2?} | {longest:.2?} | {ratio:.2} |", trial.feature);
    }
    if options.phases {
        print_phases(&trials);
    }
    Ok(())
}

fn print_phases(trials: &[Trial]) {
    let row = |title: &str, cell: &dyn Fn(&Trial) -> String| {
        println!("| {title} | {} |", trials.iter().map(cell).collect::<Vec<_>>().join(" | "));
    };
    println!();
    row("Phase", &|trial| format!("{:?}", trial.feature));
    row("---", &|_| "--:".into());
    for (index, (name, _)) in trials[0].samples[0].phases.iter().enumerate() {
        row(name, &|trial| trial.mean(|it| it.phases[index].1).as_micros().to_string());
    }
    let outside = |it: &Sample| it.time - it.phases.iter().map(|it| it.1).sum::<Duration>();
    row("outside the step", &|trial| trial.mean(outside).as_micros().to_string());
}
