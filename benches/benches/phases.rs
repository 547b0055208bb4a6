//! Times the making of a long chain, and the phases of a step that serve sensors and fast bodies.

use std::time::{Duration, Instant};

use physics::*;

fn main() -> Result<(), Error> {
    time_long_chain()?;
    time_crowd("walking", 3.0, None)?;
    time_crowd("walking, sensors of radius 1.5", 3.0, Some(1.5))?;
    time_crowd("walking, sensors of radius 4", 3.0, Some(4.0))?;
    time_crowd("all fast", 30.0, None)
}

fn time_long_chain() -> Result<(), Error> {
    let mut world = World::new(&WorldDef::default())?;
    let ground = world.create_body(&BodyDef::default())?;
    let def = ChainDef::open((0..=50_000).map(|index| [-index as f32, (index % 7) as f32]));
    let start = Instant::now();
    world.create_chain(ground, &def)?;
    world.step(1.0 / 60.0, 4)?;
    println!("a chain of 50,000 segments, and its first step: {:.1?}", start.elapsed());
    Ok(())
}

/// 10,000 units of radius 0.5, 1.2 apart, march along a wall.
fn time_crowd(name: &str, speed: f32, sensor_radius: Option<f32>) -> Result<(), Error> {
    let mut world = World::new(&WorldDef::default().gravity([0.0, 0.0]))?;
    let ground = world.create_body(&BodyDef::default())?;
    world.create_chain(ground, &ChainDef::open((0..300).rev().map(|x| [x as f32, -0.5])))?;
    let solid = ShapeDef::default().sensor_events(true);
    for index in 0..10_000 {
        let position = 1.2 * Vec2::new((index % 100) as f32, (index / 100) as f32);
        let unit = BodyDef::new(BodyType::Dynamic).position(position).fixed_rotation(true);
        let unit = world.create_body(&unit.linear_velocity([speed, 0.0]))?;
        world.create_shape(unit, &solid, Circle::new(Vec2::ZERO, 0.5)?)?;
        if let Some(radius) = sensor_radius {
            world.create_shape(
                unit,
                &solid.clone().sensor(true),
                Circle::new(Vec2::ZERO, radius)?,
            )?;
        }
    }
    let steps = (0..101).map(|_| world.step(1.0 / 60.0, 4).map(|()| world.profile()));
    let mut profiles = steps.collect::<Result<Vec<_>, _>>()?;
    let mut median =
        |phase: fn(&Profile) -> Duration| phase(profiles.select_nth_unstable_by_key(50, phase).1);
    let (step, continuous, sensors) =
        (median(|it| it.step), median(|it| it.continuous), median(|it| it.sensors));
    let overlaps: usize = world.shapes().map(|shape| shape.sensor_overlaps().count()).sum();
    println!(
        "{name}: step {step:.1?}, continuous {continuous:.1?}, sensors {sensors:.1?} for {overlaps} overlaps"
    );
    Ok(())
}
