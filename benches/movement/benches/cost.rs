//! Prints what avoidance adds to the tick of an army.
//!
//! The units converge on a point. They are of two teams and three sizes, are made in shuffled order,
//! and have drives that turn them. A tick is `steer` and the step. The worlds with and without
//! avoidance take turns, so that both meet the same noise.

use std::time::{Duration, Instant};

use clap::Parser;
use physics::*;
use throng_movement::SPEED;

const TIMED_TICKS: std::ops::Range<u32> = 90..150;

/// Measures the cost of avoidance.
#[derive(Parser)]
struct Options {
    /// How many units converge.
    #[arg(long, default_value_t = 40_000)]
    units: u32,
    /// How often to play the timed ticks. Each tick's least time counts.
    #[arg(long, default_value_t = 7)]
    runs: u32,
    /// The worlds' workers.
    #[arg(long, default_value_t = 1)]
    workers: usize,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn army(options: &Options, avoidance: Option<Avoidance>) -> Result<World, Error> {
    let mut world = World::new(&WorldDef::default().gravity(Vec2::ZERO).workers(options.workers))?;
    world.set_push_rules(PushRules::for_teams(2));
    let (side, mut rng) = (options.units.isqrt().max(1), fastrand::Rng::with_seed(1));
    let mut cells: Vec<_> = (0..options.units).collect();
    rng.shuffle(&mut cells);
    for (number, cell) in cells.into_iter().enumerate() {
        let place = Vec2::new((cell % side) as f32, (cell / side) as f32) - 0.5 * (side - 1) as f32;
        let position = 1.2 * place + 0.1 * Vec2::new(rng.f32(), rng.f32()) - 0.05;
        let team = u8::from(place.x > 0.0);
        let radius = match number % 100 {
            0 => 0.95,
            1..=25 => 0.38,
            _ => 0.5,
        };
        let mut drive = Drive::new(10.0 * std::f32::consts::PI * radius * radius).turn_rate(6.0);
        drive.avoidance = avoidance;
        let body =
            BodyDef::new(BodyType::Dynamic).position(position).fixed_rotation(true).drive(drive);
        let body = world.create_body(&body.push_class(PushClass::of_team(team, Stance::Moving)))?;
        let shape = ShapeDef::default().friction(0.0).filter(Filter::default().category(2 << team));
        world.create_shape(body, &shape, Circle::new(Vec2::ZERO, radius)?)?;
    }
    (0..TIMED_TICKS.start).try_for_each(|_| tick(&mut world).map(drop))?;
    Ok(world)
}

fn tick(world: &mut World) -> Result<Duration, Error> {
    let start = Instant::now();
    world.steer(|unit| Some(-SPEED * unit.position().normalize_or_zero()))?;
    world.step(1.0 / 60.0, 4)?;
    Ok(start.elapsed())
}

fn main() -> Result<(), Error> {
    let options = Options::parse();
    let starts = [army(&options, None)?, army(&options, Some(Avoidance::default()))?];
    let mut worlds = starts.clone();
    let mut times = [(); 2].map(|()| vec![Duration::MAX; TIMED_TICKS.len()]);
    for _ in 0..options.runs.max(1) {
        for ((world, start), times) in worlds.iter_mut().zip(&starts).zip(&mut times) {
            world.clone_from(start);
            for least in times {
                *least = tick(world)?.min(*least);
            }
        }
    }

    let means = times.each_ref().map(|it| it.iter().sum::<Duration>() / it.len() as u32);
    println!("| | Mean tick | Longest tick |\n|---|--:|--:|");
    for ((name, mean), times) in ["Without", "With avoidance"].iter().zip(means).zip(&times) {
        println!("| {name} | {mean:.2?} | {:.2?} |", times.iter().max().unwrap_or(&mean));
    }
    println!("\nAvoidance adds {:.0}%.", 100.0 * (means[1].div_duration_f64(means[0]) - 1.0));
    Ok(())
}
