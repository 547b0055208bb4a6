//! Times queries and steps in pairs of scenes, to show that their cost is local.
//!
//! The second scene of a pair is ten times the size, or has something more that should not matter.

mod queries;
mod scenes;
mod steps;

use std::time::{Duration, Instant};

use clap::Parser;
use physics::{Error, World};

/// Times each case in two scenes, and prints the ratio.
#[derive(Parser)]
struct Options {
    /// Run only the cases whose names have this in them
    #[arg(default_value = "")]
    filter: String,
    /// How often to time each scene. The least time counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// What to time in a world.
type Work = Box<dyn Fn(&mut World) -> Result<(), Error>>;

/// A world, and the work to time in a fresh copy of it.
struct Trial(World, Work);

impl Trial {
    fn new(world: World, work: impl Fn(&mut World) -> Result<(), Error> + 'static) -> Self {
        Self(world, Box::new(work))
    }

    fn time(&self, copy: &mut World) -> Result<Duration, Error> {
        copy.clone_from(&self.0);
        let start = Instant::now();
        self.1(copy)?;
        Ok(start.elapsed())
    }
}

/// A name, how the second scene differs, and a function that makes the first scene or the second.
type Case = (&'static str, &'static str, fn(bool) -> Result<Trial, Error>);

const CASES: &[Case] = &[
    ("fast-sensors", "15 Hz for 20", steps::fast_sensors),
    ("one-fast-disc, ticks", "A disc at 400 m/s, 5 km off", steps::ticks_beside_a_fast_disc),
    ("one-bullet", "A bullet, 5 km off", steps::ticks_beside_a_bullet),
    ("one-fast-door", "A large rotor, 5 km off", steps::ticks_beside_a_rotor),
    ("one-tile", "A tile of the map is edited in each tick", steps::ticks_with_a_tile_edit),
    ("trigger", "Ten times the units that it masks out", steps::trigger),
    ("fliers, masked", "Ten times the size", |large| steps::fliers(large, false)),
    ("fliers, passing through", "Ten times the size", |large| steps::fliers(large, true)),
    ("one-fast-disc, rays", "A disc at 400 m/s, 5 km off", queries::rays_beside_a_fast_disc),
    ("aim-and-shoot", "Shots are made at once", queries::aim_and_shoot),
    ("aim-and-convert", "Units change sides at once", queries::aim_and_convert),
    ("surrounded", "Ten times the size", |large| queries::surrounded(large, 1)),
    ("surrounded, asleep", "Ten times the size", |large| queries::surrounded(large, 60)),
    ("rank-all", "Ten times the size", queries::rank_all),
    ("wall-rays", "20,000 units, masked out", |crowded| queries::wall_rays(crowded, false)),
    ("wall-rays, boulders", "The same, and discs that they see", |it| queries::wall_rays(it, true)),
    ("level-rays", "20,000 units on another level", queries::level_rays),
    ("unit-rays", "20,000 walls, masked out", queries::unit_rays),
    ("masked-radius", "20,000 units, masked out", queries::masked_radius),
    ("diagonal-walls, rays", "Turned by 45°", queries::rays_between_walls),
    ("diagonal-walls, nearest", "Turned by 45°", queries::nearest_between_walls),
    ("diagonal-cast", "Turned by 45°", queries::long_cast),
    ("tower", "Ten times the hidden enemies", queries::tower),
    ("siege", "A wall of tiles blocks their sight", |it| queries::siege(10_000, 10.0, it)),
    ("siege, any range", "Ten times the size", |large| {
        queries::siege(if large { 10_000 } else { 1_000 }, f32::INFINITY, true)
    }),
];

fn main() -> Result<(), Error> {
    let options = Options::parse();
    println!("| Case | Second scene | First | Second | Ratio |\n|---|---|--:|--:|--:|");
    for (name, difference, make) in CASES.iter().filter(|case| case.0.contains(&options.filter)) {
        let trials = [make(false)?, make(true)?];
        let mut copies = trials.each_ref().map(|trial| trial.0.clone());
        let mut least = [Duration::MAX; 2];
        for index in (0..options.runs).flat_map(|_| [0, 1]) {
            least[index] = least[index].min(trials[index].time(&mut copies[index])?);
        }
        let ([first, second], ratio) = (least, least[1].div_duration_f64(least[0]));
        println!("| {name} | {difference} | {first:.2?} | {second:.2?} | {ratio:.2} |");
    }
    Ok(())
}
