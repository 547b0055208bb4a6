//! The scenes of `benches/tick.c`, played straight through Rust, to show what the C interface costs.

use std::time::Instant;

use physics::{BodyDef, BodyId, BodyType, Circle, Error, Polygon, ShapeDef, Vec2, World, WorldDef};

const SIDE: usize = 100;
const DT: f32 = 1.0 / 60.0;

fn add_box(
    world: &mut World,
    body: BodyType,
    at: [f32; 2],
    half: [f32; 2],
) -> Result<BodyId, Error> {
    let body = world.create_body(&BodyDef::new(body).position(at))?;
    world.create_shape(body, &ShapeDef::default(), Polygon::make_box(half[0], half[1])?)?;
    Ok(body)
}

/// Returns each unit with its goal.
fn crowd_clash(world: &mut World) -> Result<Vec<(BodyId, Vec2)>, Error> {
    world.set_gravity(Vec2::ZERO)?;
    let (mut state, mut units) = (1u32, Vec::new());
    let mut jitter = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        0.04 * ((state >> 8) as f32 / (1 << 23) as f32 - 1.0)
    };
    for index in 0..SIDE * SIDE {
        let forward = if index % SIDE < SIDE / 2 { 1.0 } else { -1.0 };
        let x = 1.1 * ((index % SIDE) as f32 - 49.5) - 2.0 * forward + jitter();
        let y = 1.1 * ((index / SIDE) as f32 - 49.5) + jitter();
        let unit = world
            .create_body(&BodyDef::new(BodyType::Dynamic).position([x, y]).fixed_rotation(true))?;
        world.create_shape(
            unit,
            &ShapeDef::default().friction(0.0),
            Circle::new(Vec2::ZERO, 0.5)?,
        )?;
        units.push((unit, 3.0 * forward * Vec2::X));
    }
    for at in [-115.0, 115.0] {
        add_box(world, BodyType::Static, [at, 0.0], [1.0, 115.0])?;
        add_box(world, BodyType::Static, [0.0, at], [115.0, 1.0])?;
    }
    Ok(units)
}

/// Returns the top box.
fn large_pyramid(world: &mut World) -> Result<BodyId, Error> {
    world.enable_sleep(false);
    let mut last = add_box(world, BodyType::Static, [0.0, -1.0], [SIDE as f32, 1.0])?;
    for row in 0..SIDE {
        for column in 0..SIDE - row {
            let position = [column as f32 - 0.5 * (SIDE - row) as f32 + 0.5, row as f32 + 0.5];
            last = add_box(world, BodyType::Dynamic, position, [0.5, 0.5])?;
        }
    }
    Ok(last)
}

fn main() -> Result<(), Error> {
    let mut world = World::new(&WorldDef::default())?;
    let is_crowd = std::env::args().nth(1).as_deref() != Some("large_pyramid");
    let units = if is_crowd { crowd_clash(&mut world)? } else { Vec::new() };
    let last = units.last().map_or_else(|| large_pyramid(&mut world), |unit| Ok(unit.0))?;

    let ticks = if is_crowd { 300 } else { 500 };
    world.step(DT, 4)?;
    let start = Instant::now();
    for _ in 0..ticks {
        for &(unit, goal) in &units {
            let mut body = world.body_mut(unit)?;
            let velocity = body.linear_velocity();
            let (size, most) = ((goal - velocity).length(), 10.0 * DT);
            let share = if size > most { most / size } else { 1.0 };
            body.set_linear_velocity(velocity + share * (goal - velocity))?;
        }
        world.step(DT, 4)?;
    }
    let (time, end) = (start.elapsed() / ticks, world.body(last)?.position());
    println!("{:.4} {:.4} {:.4}", 1e3 * time.as_secs_f64(), end.x, end.y);
    Ok(())
}
