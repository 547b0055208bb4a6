//! Prints what a rollback costs, over its steps alone.
//!
//! Driven units cross a map of pillars. A rollback restores a saved world and plays 8 ticks again, and
//! saves and hashes each. The two ways to play take turns, and each one's least time counts.

use std::f32::consts::PI;
use std::hint::black_box;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use physics::*;
use throng_costs::DT;

/// The ticks of one rollback.
const TICKS: usize = 8;
/// The side of a pillar, in metres and in segments.
const PILLAR_SIDE: u32 = 5;
/// From one pillar to the next, in metres.
const PITCH: f32 = 12.0;

/// Measures a rollback in a large map.
#[derive(Parser)]
struct Options {
    /// The maps to play on [default: all]
    maps: Vec<Map>,
    /// How many units there are
    #[arg(long, default_value_t = 5_000)]
    units: u32,
    /// How many segments the map has
    #[arg(long, default_value_t = 50_000)]
    segments: u32,
    /// How often to roll back
    #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Map {
    /// Each pillar is a chain, and all are on one body.
    Chains,
    /// Each segment is a body of its own.
    Bodies,
    /// The chains, with a door that is enabled or disabled in every tick.
    Door,
    /// The chains, with a building that is made or destroyed in every tick.
    Building,
}

#[derive(Clone)]
struct Game {
    world: World,
    map: Map,
    /// The door, or the building while it stands.
    edited: Option<BodyId>,
}

impl Game {
    fn new(map: Map, options: &Options) -> Result<Self, Error> {
        let mut world = World::new(&WorldDef::default().gravity(Vec2::ZERO))?;
        add_pillars(&mut world, map, options.segments / (4 * PILLAR_SIDE))?;
        add_units(&mut world, options.units)?;
        let edited = (map == Map::Door).then(|| add_building(&mut world)).transpose()?;
        Ok(Self { world, map, edited })
    }

    fn copy(&mut self, source: &Self) {
        self.world.clone_from(&source.world);
        self.edited = source.edited;
    }

    /// Gives the orders and makes the edit of a tick. Returns how long its step took.
    fn tick(&mut self) -> Result<Duration, Error> {
        let world = &mut self.world;
        world.steer(|unit| Some(-4.0 * unit.position().normalize_or_zero()))?;
        match (self.map, self.edited) {
            (Map::Door, Some(door)) => {
                let is_shut = world.body(door)?.is_enabled();
                world.body_mut(door)?.set_enabled(!is_shut);
            }
            (Map::Building, Some(building)) => {
                world.destroy_body(building)?;
                self.edited = None;
            }
            (Map::Building, None) => self.edited = Some(add_building(world)?),
            _ => {}
        }
        let (stepped, time) = timed(|| world.step(DT, 4));
        stepped.map(|()| time)
    }
}

/// A square of pillars. A corridor runs along each axis.
fn add_pillars(world: &mut World, map: Map, count: u32) -> Result<(), Error> {
    let (ground, columns) = (world.create_body(&BodyDef::default())?, count.isqrt().max(1));
    let side = PILLAR_SIDE as f32;
    for pillar in 0..count {
        let cell = Vec2::new((pillar % columns) as f32, (pillar / columns) as f32);
        let mut point = PITCH * (cell - (columns / 2) as f32 + 0.5) - 0.5 * side;
        let mut outline = Vec::new();
        for direction in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
            for _ in 0..PILLAR_SIDE {
                outline.push(point);
                if map == Map::Bodies {
                    let body = world.create_body(&BodyDef::default().position(point))?;
                    let segment = Segment::new(Vec2::ZERO, direction)?;
                    world.create_shape(body, &ShapeDef::default(), segment)?;
                }
                point += direction;
            }
        }
        if map != Map::Bodies {
            world.create_chain(ground, &ChainDef::closed(outline))?;
        }
    }
    Ok(())
}

/// Places units 1.2 m apart in the corridors nearest to the origin, in shuffled order.
fn add_units(world: &mut World, count: u32) -> Result<(), Error> {
    let reach = count.isqrt() as i32 + 1;
    let lattice = (-reach..reach).flat_map(|y| (-reach..reach).map(move |x| [x, y]));
    let is_free = |place: &Vec2| {
        let from_pillar = place.rem_euclid(Vec2::splat(PITCH)) - 0.5 * PITCH;
        from_pillar.abs().max_element() > 0.5 * PILLAR_SIDE as f32 + 0.5
    };
    let mut places: Vec<_> =
        lattice.map(|it| 1.2 * Vec2::from(it.map(|it| it as f32))).filter(is_free).collect();
    places.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    places.truncate(count as usize);
    fastrand::Rng::with_seed(1).shuffle(&mut places);
    let drive = Drive::new(10.0 * PI * 0.25).turn_rate(6.0);
    for place in places {
        let def = BodyDef::new(BodyType::Dynamic).position(place).fixed_rotation(true).drive(drive);
        let (body, shape) = (world.create_body(&def)?, ShapeDef::default().friction(0.0));
        world.create_shape(body, &shape, Circle::new(Vec2::ZERO, 0.5)?)?;
    }
    Ok(())
}

/// A slab across a corridor, in the crowd.
fn add_building(world: &mut World) -> Result<BodyId, Error> {
    let body = world.create_body(&BodyDef::default().position([2.5 * PITCH, 0.0]))?;
    world.create_shape(body, &ShapeDef::default(), Polygon::make_box(0.25, 3.5)?)?;
    Ok(body)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

/// Rolls back to the first of `saves`. Returns the time of the steps, of the copies and of the hashes.
fn roll_back(game: &mut Game, saves: &mut [Game]) -> Result<[Duration; 3], Error> {
    let mut steps = Duration::ZERO;
    let (mut copies, mut hashes) = (timed(|| game.copy(&saves[0])).1, Duration::ZERO);
    for save in &mut saves[1..] {
        steps += game.tick()?;
        hashes += timed(|| black_box(game.world.state_hash())).1;
        copies += timed(|| save.copy(game)).1;
    }
    Ok([steps, copies, hashes])
}

fn main() -> Result<(), Error> {
    let options = Options::parse();
    println!(
        "| Map | Steps alone | In a rollback: steps | Copies | Hashes | Over the steps alone |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for &map in if options.maps.is_empty() { Map::value_variants() } else { &options.maps } {
        let mut game = Game::new(map, &options)?;
        (0..120).try_for_each(|_| game.tick().map(drop))?;
        let mut saves = vec![game.clone(); TICKS + 1];
        let (mut alone, mut parts) = (Duration::MAX, [Duration::MAX; 3]);
        for _ in 0..options.runs {
            game.copy(&saves[0]);
            alone = alone.min((0..TICKS).map(|_| game.tick()).sum::<Result<_, _>>()?);
            let times = roll_back(&mut game, &mut saves)?;
            parts = std::array::from_fn(|part| parts[part].min(times[part]));
        }
        let ratio = parts.iter().sum::<Duration>().div_duration_f64(alone);
        let [steps, copies, hashes] = parts;
        println!(
            "| {map:?} | {alone:.2?} | {steps:.2?} | {copies:.2?} | {hashes:.2?} | {ratio:.2} |"
        );
    }
    Ok(())
}
