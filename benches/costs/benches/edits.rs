//! Prints how the cost of many edits grows with their number. Ten times as many, in a world ten times
//! as large, should cost at most 30 times as much.

use std::time::{Duration, Instant};

use clap::Parser;
use physics::*;
use throng_costs::DT;

type Outcome<T = ()> = Result<T, Error>;

/// Builds a scene of a given size in an empty world, and edits it.
type Case = fn(&mut World, u32) -> Outcome;

const CASES: &[(&str, Case)] = &[
    ("heap of units, far sleeper", |world, size| heap(world, size, 7_000.0, unit())),
    ("heap of boxes, far sleeper", |world, size| heap(world, size, 7_000.0, tile(0))),
    ("heap of units, near sleeper", |world, size| heap(world, size, 1.5, unit())),
    ("heap that has taken a step", stepped_heap),
    ("heap that is made asleep", sleeping_heap),
    ("compound of tiles", |world, size| compound(world, size, BodyType::Dynamic, false)),
    ("kinematic compound", |world, size| compound(world, size, BodyType::Kinematic, false)),
    ("static compound", |world, size| compound(world, size, BodyType::Static, false)),
    ("compound of sensors", |world, size| compound(world, size, BodyType::Dynamic, true)),
    ("each tile of a compound changed", changed_compound),
    ("joints on a compound", jointed_compound),
    ("chains on one body", chains),
    ("each sleeper changed", changed_sleepers),
];

/// Measures how the cost of edits grows.
#[derive(Parser)]
struct Options {
    /// The smaller size. The other is ten times that
    #[arg(long, default_value_t = 2_000)]
    size: u32,
    /// How often to play each case; its least time counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn dynamic(position: impl Into<Vec2>) -> BodyDef {
    BodyDef::new(BodyType::Dynamic).position(position)
}

fn unit() -> Geometry {
    Circle::new(Vec2::ZERO, 0.5).expect("the radius is valid").into()
}

fn cell(index: u32) -> Vec2 {
    Vec2::new((index % 100) as f32, (index / 100) as f32)
}

fn tile(index: u32) -> Geometry {
    let square = Polygon::make_box(0.5, 0.5).expect("the size is valid");
    square.transformed(Transform::new(cell(index), 0.0)).expect("the cell is near").into()
}

fn add(world: &mut World, def: &BodyDef, geometry: Geometry) -> Outcome<BodyId> {
    let body = world.create_body(def)?;
    world.create_shape(body, &ShapeDef::default(), geometry).map(|_| body)
}

fn add_many(world: &mut World, size: u32, def: &BodyDef, shape: Geometry) -> Outcome<Vec<BodyId>> {
    (0..size).map(|_| add(world, def, shape)).collect()
}

fn add_tiles(world: &mut World, body: BodyId, size: u32, def: &ShapeDef) -> Outcome<Vec<ShapeId>> {
    (0..size).map(|index| world.create_shape(body, def, tile(index))).collect()
}

fn destroy(world: &mut World, bodies: Vec<BodyId>) -> Outcome {
    bodies.into_iter().try_for_each(|body| world.destroy_body(body))
}

/// Bodies are made on one point and destroyed, while one sleeps at a distance.
fn heap(world: &mut World, size: u32, distance: f32, geometry: Geometry) -> Outcome {
    add(world, &dynamic([distance, 0.0]).awake(false), unit())?;
    world.step(DT, 4)?;
    let bodies = add_many(world, size, &dynamic(Vec2::ZERO), geometry)?;
    destroy(world, bodies)
}

fn stepped_heap(world: &mut World, size: u32) -> Outcome {
    add(world, &dynamic([7_000.0, 0.0]).awake(false), unit())?;
    let bodies = add_many(world, size, &dynamic(Vec2::ZERO), unit())?;
    world.step(DT, 4)?;
    bodies.iter().try_for_each(|&body| world.body_mut(body)?.set_transform(Vec2::ZERO, 0.0))?;
    destroy(world, bodies)
}

fn sleeping_heap(world: &mut World, size: u32) -> Outcome {
    let bodies = add_many(world, size, &dynamic(Vec2::ZERO).awake(false), unit())?;
    destroy(world, bodies)
}

/// Tiles are added to one body, and removed.
fn compound(world: &mut World, size: u32, body_type: BodyType, are_sensors: bool) -> Outcome {
    let body = world.create_body(&BodyDef::new(body_type))?;
    let tiles = add_tiles(world, body, size, &ShapeDef::default().sensor(are_sensors))?;
    world.step(DT, 4)?;
    tiles.into_iter().try_for_each(|tile| world.destroy_shape(tile))
}

fn changed_compound(world: &mut World, size: u32) -> Outcome {
    let body = world.create_body(&dynamic(Vec2::ZERO))?;
    for (index, id) in (1..).zip(add_tiles(world, body, size, &ShapeDef::default())?) {
        let mut shape = world.shape_mut(id)?;
        shape.set_density(2.0)?;
        shape.set_geometry(tile(index))?;
        shape.set_friction(0.1)?;
        shape.set_filter(Filter::default().category(2));
        shape.enable_contact_events(true);
        let mut body = world.body_mut(body)?;
        body.set_mass_data(MassData { mass: 1.0, ..MassData::default() })?;
        body.apply_mass_from_shapes();
    }
    Ok(())
}

fn jointed_compound(world: &mut World, size: u32) -> Outcome {
    let ship = world.create_body(&dynamic(Vec2::ZERO))?;
    add_tiles(world, ship, size, &ShapeDef::default())?;
    for index in 0..size {
        let turret = add(world, &dynamic(cell(index)), unit())?;
        let joint = world.create_joint(&JointDef::new(ship, turret, RevoluteJoint::default()))?;
        world.joint_mut(joint)?.set_collide_connected(true);
    }
    world.destroy_body(ship)
}

fn chains(world: &mut World, size: u32) -> Outcome {
    let body = world.create_body(&dynamic(Vec2::ZERO))?;
    let outline = |index| [Vec2::ZERO, Vec2::X, Vec2::Y].map(|it| 2.0 * cell(index) + it);
    let chains = (0..size).map(|index| world.create_chain(body, &ChainDef::closed(outline(index))));
    for chain in chains.collect::<Outcome<Vec<_>>>()? {
        world.chain_mut(chain)?.set_levels(Levels::UPPER);
        world.destroy_chain(chain)?;
    }
    Ok(())
}

fn changed_sleepers(world: &mut World, size: u32) -> Outcome {
    let sleepers = (0..size).map(|it| add(world, &dynamic(2.0 * cell(it)).awake(false), unit()));
    let sleepers = sleepers.collect::<Outcome<Vec<_>>>()?;
    world.step(DT, 4)?;
    for id in sleepers {
        let mut body = world.body_mut(id)?;
        body.set_type(BodyType::Static)?;
        body.set_type(BodyType::Dynamic)?;
        body.set_enabled(false);
        body.set_enabled(true);
        body.set_bullet(true);
        body.set_push_class(PushClass::new(1));
        body.set_drive(Drive::new(1.0))?;
        body.set_awake(false);
    }
    Ok(())
}

fn time(case: Case, size: u32) -> Outcome<Duration> {
    let mut world = World::new(&WorldDef::default().gravity(Vec2::ZERO))?;
    let start = Instant::now();
    case(&mut world, size).map(|()| start.elapsed())
}

fn main() -> Outcome {
    let Options { size, runs, .. } = Options::parse();
    println!("| Case | {size} | {} | Ratio |\n|---|--:|--:|--:|", 10 * size);
    for &(name, case) in CASES {
        let (mut small, mut large) = (Duration::MAX, Duration::MAX);
        for _ in 0..runs {
            (small, large) = (small.min(time(case, size)?), large.min(time(case, 10 * size)?));
        }
        println!("| {name} | {small:.2?} | {large:.2?} | {:.1} |", large.div_duration_f64(small));
    }
    Ok(())
}
