//! What the cases build their worlds from.

use physics::*;

pub const RED: u64 = 2;
pub const BLUE: u64 = 4;
pub const WALL: u64 = 8;
pub const SHOT: u64 = 16;

pub fn empty_world() -> Result<World, Error> {
    World::new(&WorldDef::default().gravity(Vec2::ZERO))
}

pub fn shape_of(category: u64) -> ShapeDef {
    let filter = Filter::default().category(category);
    ShapeDef::default().friction(0.0).sensor_events(true).filter(filter)
}

pub fn seeing(mask: u64) -> QueryFilter {
    QueryFilter::default().mask(mask)
}

/// `count` places in a square about the origin, 1.2 m apart.
pub fn square(count: u32) -> impl Iterator<Item = Vec2> {
    let side = count.isqrt();
    let cell = move |index| Vec2::new((index % side) as f32, (index / side) as f32);
    (0..count).map(move |index| 1.2 * (cell(index) - 0.5 * (side - 1) as f32))
}

/// Adds a disc of radius 0.5.
pub fn add_unit(
    world: &mut World,
    at: Vec2,
    velocity: Vec2,
    category: u64,
) -> Result<BodyId, Error> {
    let body = BodyDef::new(BodyType::Dynamic).position(at).linear_velocity(velocity);
    let body = world.create_body(&body.fixed_rotation(true))?;
    world.create_shape(body, &shape_of(category), Circle::new(Vec2::ZERO, 0.5)?)?;
    Ok(body)
}

pub fn add_wall(world: &mut World, [from, to]: [Vec2; 2]) -> Result<(), Error> {
    let body = world.create_body(&BodyDef::default())?;
    world.create_shape(body, &shape_of(WALL), Segment::new(from, to)?).map(drop)
}

/// Steps at 60 Hz. After one step the units are in the grid, and after 60 those at rest sleep.
pub fn run(world: &mut World, steps: u32) -> Result<(), Error> {
    (0..steps).try_for_each(|_| world.step(1.0 / 60.0, 4))
}

/// 10,000 units that march at 4 m/s, each with a sensor, and perhaps a very fast disc far away.
pub fn march(sight: f32, dt: f32, has_fast_disc: bool) -> Result<World, Error> {
    let mut world = empty_world()?;
    for place in square(10_000) {
        let unit = add_unit(&mut world, place, 4.0 * Vec2::X, RED)?;
        world.create_shape(unit, &shape_of(1).sensor(true), Circle::new(Vec2::ZERO, sight)?)?;
    }
    if has_fast_disc {
        add_unit(&mut world, Vec2::new(5000.0, 0.0), 400.0 * Vec2::X, RED)?;
    }
    (0..3).try_for_each(|_| world.step(dt, 4))?;
    Ok(world)
}
