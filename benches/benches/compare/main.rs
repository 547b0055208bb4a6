//! Plays the same scenes in Throng and its peers, and prints their speed and quality.

mod report;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use physics::Error;
use throng_benches::{Engine, Run};
use throng_scenes::Recipe;

use report::Entry;

/// Plays the same scenes in Throng and its peers, and prints speed and quality.
///
/// The peers need `--features peers`, or `box2d` or `rapier` for one of them.
#[derive(Parser)]
#[command(bin_name = "cargo bench -p throng-benches --features peers --bench compare --")]
struct Options {
    /// The scenes to play [default: all]
    #[arg(value_name = "SCENE", value_parser = one_of(Recipe::ALL, |recipe| recipe.name))]
    scenes: Vec<Recipe>,
    /// The engines to play them in [default: all but throng-general, which has no disc path]
    #[arg(long, value_delimiter = ',', value_parser = one_of(Engine::ALL, Engine::name))]
    engines: Vec<Engine>,
    /// How often each engine plays each scene; its best time counts
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    runs: u32,
    /// The number of units or other bodies [default: the scene's own]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    units: Option<u32>,
    /// The number of ticks [default: the scene's own]
    #[arg(long, value_parser = value_parser!(u32).range(2..))]
    ticks: Option<u32>,
    /// The threads that each engine may use for a step
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..=32))]
    workers: u8,
    /// The seed of the starting positions
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Also print the mean time of each phase of Throng's step
    #[arg(long)]
    phases: bool,
    /// Cargo passes this to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

/// Parses one of `choices` by its name.
fn one_of<T: Copy + Send + Sync>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(name)).try_map(move |given| {
        choices.iter().copied().find(|&choice| name(choice) == given).ok_or("no such choice")
    })
}

fn main() -> Result<(), Error> {
    let mut options = Options::parse();
    if options.scenes.is_empty() {
        options.scenes.extend(Recipe::ALL);
    }
    if options.engines.is_empty() {
        options.engines.extend(Engine::ALL.iter().filter(|&&it| it != Engine::ThrongGeneral));
    }

    for engine in &options.engines {
        println!("{}: {}", engine.name(), engine.build()?);
    }
    report::print_header(options.runs);
    for recipe in &options.scenes {
        let entries = compare(recipe, &options)?;
        report::print_scene(recipe.name, &entries, options.phases);
    }
    Ok(())
}

/// Lets the engines take turns, so that a slow spell of the machine falls on all of them.
fn compare(recipe: &Recipe, options: &Options) -> Result<Vec<Entry>, Error> {
    let units = options.units.map_or(recipe.units, |units| units as usize);
    let ticks = options.ticks.unwrap_or(recipe.ticks);
    let scene = recipe.scene(units, options.seed);

    let engines: Vec<_> =
        options.engines.iter().copied().filter(|it| it.can_play(&scene)).collect();

    let turns = u64::from(options.runs) * engines.len() as u64;
    let style = ProgressStyle::with_template("{msg:32} {wide_bar} {elapsed}");
    let progress = ProgressBar::new(turns * u64::from(ticks))
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear);
    let play = |engine: Engine| {
        progress.set_message(format!("{} in {}", recipe.name, engine.name()));
        Run::play(engine, &scene, ticks, options.workers.into(), || progress.inc(1))
    };

    // Every engine is deterministic, so one run tells its quality.
    let mut entries = Vec::new();
    for engine in engines {
        let run = play(engine)?;
        entries.push(Entry { engine, quality: run.quality(&scene), timing: run.timing });
    }
    for _ in 1..options.runs {
        for entry in &mut entries {
            entry.keep_best(play(entry.engine)?.timing);
        }
    }
    Ok(entries)
}
