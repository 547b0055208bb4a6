//! Prints how much faster a crowd's step is on several workers, and how much of it stays serial.
//!
//! One worker and several take turns, and each tick's least times count.

use std::ops::Range;
use std::time::{Duration, Instant};

use clap::Parser;
use physics::Error;
use throng_costs::{Battle, Crowd, Feature};

const TIMED_TICKS: Range<u32> = 90..120;

/// Measures the gain from workers.
#[derive(Parser)]
struct Options {
    /// What the crowd has
    #[arg(default_value = "army")]
    feature: Feature,
    /// How many units converge
    #[arg(long, default_value_t = 100_000)]
    units: u32,
    /// How often to play the timed ticks
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The workers to compare with one
    #[arg(long, default_value_t = 2)]
    workers: usize,
    #[command(flatten)]
    battle: Battle,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// The times of the tick, the step and the step's serial part.
type Times = [Duration; 3];

struct Trial {
    start: Crowd,
    crowd: Crowd,
    /// By tick.
    least: Vec<Times>,
}

impl Trial {
    fn new(options: &Options, workers: usize) -> Result<Self, Error> {
        let mut crowd = Crowd::in_battle(options.battle, options.feature, options.units, workers)?;
        (0..TIMED_TICKS.start).try_for_each(|_| crowd.tick())?;
        Ok(Self { start: crowd.clone(), crowd, least: vec![[Duration::MAX; 3]; TIMED_TICKS.len()] })
    }

    fn run(&mut self) -> Result<(), Error> {
        self.crowd.world.clone_from(&self.start.world);
        for least in &mut self.least {
            let start = Instant::now();
            self.crowd.tick()?;
            let profile = self.crowd.world.profile();
            let times = [start.elapsed(), profile.step, profile.serial];
            *least = std::array::from_fn(|index| least[index].min(times[index]));
        }
        Ok(())
    }

    fn means(&self) -> Times {
        let sum = |index| self.least.iter().map(|times| times[index]).sum::<Duration>();
        std::array::from_fn(|index| sum(index) / self.least.len() as u32)
    }
}

fn main() -> Result<(), Error> {
    let options = Options::parse();
    let mut trials = [Trial::new(&options, 1)?, Trial::new(&options, options.workers)?];
    for _ in 0..options.runs {
        trials.iter_mut().try_for_each(Trial::run)?;
    }

    let [one, several] = trials.map(|trial| trial.means());
    println!("| | One worker | {} workers | Gain |\n|---|--:|--:|--:|", options.workers);
    for (name, (one, several)) in ["Tick", "Step"].iter().zip(one.into_iter().zip(several)) {
        println!("| {name} | {one:.2?} | {several:.2?} | {:.2} |", one.div_duration_f64(several));
    }
    let ([_, step, _], [.., serial]) = (one, several);
    let share = 100.0 * serial.div_duration_f64(step);
    println!("\nThe serial sections take {serial:.2?}, which is {share:.1}% of one worker's step.");
    Ok(())
}
