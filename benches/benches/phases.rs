//! Times the making of a long chain, and the phases of a step that serve sensors and fast bodies.

use std::time::{Duration, Instant};

use physics::*;

fn main() -> Result<(), Error> {
    time_long_chain()?;
    for (speed, hertz) in [(3.0, 60.0), (4.0, 20.0), (4.0, 15.0), (30.0, 60.0)] {
        for sensor_radius in [None, Some(1.5), Some(4.0)] {
            time_crowd(speed, hertz, sensor_radius)?;
        }
    }
    Ok(())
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
fn time_crowd(speed: f32, hertz: f32, sensor_radius: Option<f32>) -> Result<(), Error> {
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
    let steps = (0..41).map(|_| world.step(1.0 / hertz, 4).map(|()| world.profile()));
    let mut profiles = steps.collect::<Result<Vec<_>, _>>()?;
    let mut median =
        |phase: fn(&Profile) -> Duration| phase(profiles.select_nth_unstable_by_key(20, phase).1);
    let (step, continuous, sensors) =
        (median(|it| it.step), median(|it| it.continuous), median(|it| it.sensors));
    let overlaps: usize = world.shapes().map(|shape| shape.sensor_overlaps().count()).sum();
    let sensors_of = sensor_radius.map_or(String::new(), |it| format!(", sensors of radius {it}"));
    println!(
        "{speed} m/s at {hertz} Hz{sensors_of}: step {step:.1?}, continuous {continuous:.1?}, sensors {sensors:.1?} for {overlaps} overlaps"
    );
    Ok(())
}
