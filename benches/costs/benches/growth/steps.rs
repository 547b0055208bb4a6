//! The cases that time steps.

use physics::*;

use crate::Trial;
use crate::scenes::*;

fn ticks(world: World, dt: f32) -> Trial {
    Trial::new(world, move |world| (0..5).try_for_each(|_| world.step(dt, 4)))
}

/// At 15 Hz every unit counts as fast.
pub fn fast_sensors(is_slow: bool) -> Result<Trial, Error> {
    let dt = if is_slow { 1.0 / 15.0 } else { 0.05 };
    Ok(ticks(march(4.0, dt, false)?, dt))
}

pub fn ticks_beside_a_fast_disc(has_fast_disc: bool) -> Result<Trial, Error> {
    Ok(ticks(march(1.5, 0.05, has_fast_disc)?, 0.05))
}

/// A large sensor waits for an enemy, over an army that sleeps.
pub fn trigger(is_large: bool) -> Result<Trial, Error> {
    let mut world = empty_world()?;
    for place in square(if is_large { 20_000 } else { 2_000 }) {
        add_unit(&mut world, place, Vec2::ZERO, RED)?;
    }
    let zone = world.create_body(&BodyDef::default())?;
    let sensor = shape_of(1).sensor(true).filter(Filter::default().mask(BLUE));
    world.create_shape(zone, &sensor, Polygon::make_square(100.0)?)?;
    run(&mut world, 60)?;
    Ok(ticks(world, 1.0 / 60.0))
}

/// Units within 0.5 m of a point, which ignore each other by their masks or by a push rule.
pub fn fliers(is_large: bool, has_rule: bool) -> Result<Trial, Error> {
    let (mut world, mut rng) = (empty_world()?, fastrand::Rng::with_seed(1));
    let (class, mut rules) = (PushClass::new(1), PushRules::default());
    rules.set(class, class, Push::PassThrough)?;
    world.set_push_rules(rules);
    for _ in 0..if is_large { 10_000 } else { 1_000 } {
        let body = BodyDef::new(BodyType::Dynamic).position([0.7 * rng.f32(), 0.7 * rng.f32()]);
        let (body, shape) = match has_rule {
            true => (body.push_class(class), shape_of(RED)),
            false => (body, shape_of(RED).filter(Filter::default().category(RED).mask(WALL))),
        };
        let body = world.create_body(&body)?;
        world.create_shape(body, &shape, Circle::new(Vec2::ZERO, 0.5)?)?;
    }
    run(&mut world, 1)?;
    Ok(ticks(world, 1.0 / 60.0))
}

/// 10,000 units that are all fast at 15 Hz, among 100 kinematic doors, and perhaps a body far away.
fn slow_ticks(far: Option<(BodyDef, Polygon)>) -> Result<Trial, Error> {
    let mut world = empty_world()?;
    for place in square(10_000) {
        add_unit(&mut world, place, 4.0 * Vec2::X, RED)?;
    }
    let door = |place: Vec2| BodyDef::new(BodyType::Kinematic).position(place + 80.0 * Vec2::Y);
    let leaf = Polygon::make_square(0.5)?;
    for (body, polygon) in square(100).map(|place| (door(place), leaf)).chain(far) {
        let body = world.create_body(&body)?;
        world.create_shape(body, &shape_of(WALL), polygon)?;
    }
    world.step(1.0 / 15.0, 4)?;
    Ok(ticks(world, 1.0 / 15.0))
}

pub fn ticks_beside_a_bullet(has_bullet: bool) -> Result<Trial, Error> {
    let bullet = BodyDef::new(BodyType::Dynamic).position([5e3, 0.0]).bullet(true);
    slow_ticks(
        has_bullet.then_some((bullet.linear_velocity([0.0, 100.0]), Polygon::make_square(0.1)?)),
    )
}

pub fn ticks_beside_a_rotor(has_rotor: bool) -> Result<Trial, Error> {
    let rotor = BodyDef::new(BodyType::Kinematic).position([5e3, 0.0]).angular_velocity(10.0);
    slow_ticks(has_rotor.then_some((rotor, Polygon::make_box(200.0, 1.0)?)))
}

/// 10,000 boxes rest on the tiles of one static body, and perhaps one tile is replaced in each tick.
pub fn ticks_with_a_tile_edit(is_edited: bool) -> Result<Trial, Error> {
    let mut world = World::new(&WorldDef::default().enable_sleep(false))?;
    let (map, def) = (world.create_body(&BodyDef::default())?, ShapeDef::default());
    let tile = |place: Vec2| Polygon::make_offset_box(1.0, 0.5, place - Vec2::Y, 0.0);
    for place in square(10_000).map(|place| 2.5 * place) {
        world.create_shape(map, &def, tile(place)?)?;
        let body = world.create_body(&BodyDef::new(BodyType::Dynamic).position(place))?;
        world.create_shape(body, &def, Polygon::make_square(0.5)?)?;
    }
    run(&mut world, 10)?;
    Ok(Trial::new(world, move |world| {
        (0..20).try_for_each(|_| {
            if is_edited {
                let added = world.create_shape(map, &def, tile(Vec2::ZERO)?)?;
                run(world, 1)?;
                return world.destroy_shape(added);
            }
            run(world, 1)
        })
    }))
}
