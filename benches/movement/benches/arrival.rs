//! Prints how each scene goes in Throng, with and without avoidance, and under ORCA.

use clap::{Parser, ValueEnum};
use physics::Error;
use throng_movement::*;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Method {
    Avoidance,
    Plain,
    #[cfg(feature = "orca")]
    Orca,
}

/// Measures how well crowds get where they are sent.
#[derive(Parser)]
struct Options {
    /// The scenes to play. By default, all.
    #[arg(value_parser = SCENES.map(|it| it.name))]
    scenes: Vec<String>,
    /// The methods to play them with. By default, all.
    #[arg(long, value_delimiter = ',')]
    methods: Vec<Method>,
    /// How many seeds to play.
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// The first of them.
    #[arg(long, default_value_t = 1)]
    first_seed: u32,
    /// Throng's ticks per second.
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u16).range(4..=240))]
    tick_rate: u16,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<(), Error> {
    let Options { scenes, methods, seeds, first_seed, tick_rate, .. } = Options::parse();
    let methods = if methods.is_empty() { Method::value_variants() } else { &methods };
    let seeds = || (first_seed.into()..).take(seeds as usize);
    let setup = Setup { tick_rate, ..Setup::default() };

    println!(
        "| Scene | Method | Stranded | Delay | Speed | Overlap | Reversals | Shift | Limits |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|---|");
    for scene in SCENES.iter().filter(|it| scenes.is_empty() || scenes.contains(&it.name.into())) {
        for method in methods {
            let score = match method {
                Method::Avoidance => play(scene, seeds(), |it| Throng::new(it, setup)),
                Method::Plain => {
                    play(scene, seeds(), |it| Throng::new(it, Setup { avoidance: None, ..setup }))
                }
                #[cfg(feature = "orca")]
                Method::Orca => play(scene, seeds(), |it| Ok(Orca::new(it))),
            }?;
            let Score { stranded, delay, speed, overlap, shift, .. } = score;
            println!(
                "| `{}` | {method:?} | {stranded} | {delay:.2} | {speed:.1} | {overlap:.2} | {:.2} | {shift:.2} | {} |",
                scene.name,
                score.reversal_rate(),
                if score.meets(scene) { "met" } else { "missed" },
            );
        }
    }
    Ok(())
}
