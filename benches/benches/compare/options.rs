//! The command line.

use std::path::PathBuf;

use clap::builder::{ArgPredicate, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, value_parser};
use throng_benches::Engine;
use throng_scenes::Recipe;

const EXAMPLES: &str = "\
Examples of what follows `--`:
  crowd_clash --phases                one scene, and where Throng's step spends its time
  classics --workers 2                Box2D's ten scenes, and the geometric mean
  crowd_100k --memory                 peak memory
  diagonal_walls --memory             the cost of turning long walls by 45°
  --memory --rapier-v3 --budget 10    everything, with no slow run repeated
  --scaling --chart scaling.svg       from 1,000 to 1,000,000 marching units
  --units 500 --ticks 60 --runs 1     a quick check that everything plays";

/// Plays the same scenes in Throng and its peers, and prints their speed and quality as Markdown.
///
/// The peers need `--features peers`, or `box2d` or `rapier` for one of them.
#[derive(Parser)]
#[command(bin_name = "cargo bench -p throng-benches --features box2d --bench compare --")]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// The scenes to play; `classics` is Box2D's own ten, `diagonal_walls` the straight and
    /// turned pairs, and `crowds` the rest [default: crowds classics]
    #[arg(value_name = "SCENE", value_parser = scenes_by_name())]
    scenes: Vec<&'static [Recipe]>,
    /// The engines to play them in [default: all in this build but throng-general, which has no disc
    /// path]
    #[arg(long, value_delimiter = ',', value_parser = engine_by_name())]
    pub engines: Vec<Engine>,
    /// The threads that each engine may use for a step
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..=32))]
    pub workers: u8,
    /// How often each engine plays each scene; its best time counts. With --baseline, 9 by default
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_if("baseline", ArgPredicate::IsPresent, "9"))]
    pub runs: u32,
    /// Start no more runs of a scene in an engine whose ticks there have taken this long
    #[arg(long, value_name = "SECONDS")]
    pub budget: Option<u32>,
    /// The number of units or other bodies; with --scaling, the most [default: the scene's own]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    pub units: Option<u32>,
    /// The number of ticks [default: the scene's own]
    #[arg(long, value_parser = value_parser!(u32).range(2..))]
    pub ticks: Option<u32>,
    /// The seed of the starting positions
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Also print the mean time of each phase of Throng's step
    #[arg(long, conflicts_with = "scaling")]
    pub phases: bool,
    /// Also print peak memory (Linux only)
    ///
    /// Each run gets a process of its own. The figure is how far building and playing the scene raise
    /// the peak resident size of that process, without its code and the scene's description.
    #[arg(long)]
    pub memory: bool,
    /// Play Rapier in its fastest build, for x86-64-v3, and leave the other engines as they are
    ///
    /// Rapier picks its lanes when it is compiled, and Throng is to be measured without target flags.
    /// So this builds a second copy of the program in target/x86-64-v3, which takes minutes the first
    /// time, and runs Rapier in it. The first copy needs no `rapier` feature.
    #[arg(long)]
    pub rapier_v3: bool,
    /// Print time and memory per unit from 1,000 to 1,000,000 units; the peers stop at 100,000
    ///
    /// It plays one scene, by default crowd_march, and does not measure quality.
    #[arg(long)]
    pub scaling: bool,
    /// Write an SVG chart of time against units here, relative to the root of the repository
    #[arg(long, value_name = "FILE", requires = "scaling")]
    pub chart: Option<PathBuf>,
    /// Compare Throng with the engine in another build of this program, instead of with the peers
    ///
    /// `benches/against-release` makes that build from a release's engine, and passes this option.
    #[arg(long, value_name = "EXECUTABLE")]
    #[arg(conflicts_with_all = ["engines", "budget", "phases", "rapier_v3", "scaling"])]
    pub baseline: Option<PathBuf>,
    /// Play one job for the parent process.
    #[arg(long, hide = true)]
    pub job: Option<String>,
    /// Cargo passes this to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

impl Options {
    /// Reads the command line and fills in the defaults, or else exits with a message.
    pub fn read() -> Self {
        let refuse = |message: &str| Self::command().error(ErrorKind::InvalidValue, message).exit();
        let mut options = Self::parse();
        let rapier_v3 = options.rapier_v3;
        let is_available = |it: Engine| it.is_linked() || (it == Engine::Rapier && rapier_v3);

        if options.engines.is_empty() {
            let usual = [Engine::Throng, Engine::Box2d, Engine::Rapier];
            options.engines.extend(usual.into_iter().filter(|&engine| is_available(engine)));
        }
        if let Some(missing) = options.engines.iter().find(|&&engine| !is_available(engine)) {
            refuse(&format!(
                "{0} is not in this build: give Cargo `--features {0}`",
                missing.name()
            ));
        }
        if options.scenes.is_empty() {
            let march = scenes_named("crowd_march").filter(|_| options.scaling);
            options.scenes.push(march.unwrap_or(Recipe::ALL));
        }
        if options.scaling && options.recipes().count() > 1 {
            refuse("--scaling plays only one scene");
        }
        options
    }

    /// The scenes that were asked for.
    pub fn recipes(&self) -> impl Iterator<Item = &'static Recipe> {
        self.scenes.iter().copied().flatten()
    }
}

fn every_recipe() -> impl Iterator<Item = &'static Recipe> {
    Recipe::ALL.iter().chain(Recipe::DIAGONAL_WALLS)
}

fn scenes_named(name: &str) -> Option<&'static [Recipe]> {
    match name {
        "crowds" => Some(Recipe::CROWDS),
        "diagonal_walls" => Some(Recipe::DIAGONAL_WALLS),
        "classics" => Some(Recipe::CLASSICS),
        _ => every_recipe().find(|it| it.name == name).map(std::slice::from_ref),
    }
}

fn scenes_by_name() -> impl TypedValueParser<Value = &'static [Recipe]> {
    let names = ["crowds", "classics", "diagonal_walls"]
        .into_iter()
        .chain(every_recipe().map(|it| it.name));
    PossibleValuesParser::new(names).try_map(|name| scenes_named(&name).ok_or("no such scene"))
}

fn engine_by_name() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.map(Engine::name)).try_map(|name| {
        Engine::ALL.into_iter().find(|engine| engine.name() == name).ok_or("no such engine")
    })
}
