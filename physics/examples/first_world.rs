//! A box falls on the ground, comes to rest and falls asleep.

use physics::{BodyDef, BodyType, Error, Polygon, ShapeDef, World, WorldDef};

fn main() -> Result<(), Error> {
    let mut world = World::new(&WorldDef::default())?;

    let ground = world.create_body(&BodyDef::new(BodyType::Static).position([0.0, -1.0]))?;
    world.create_shape(ground, &ShapeDef::default(), Polygon::make_box(50.0, 1.0)?)?;

    let cargo = BodyDef::new(BodyType::Dynamic).position([0.0, 4.0]).angle(0.3);
    let cargo = world.create_body(&cargo)?;
    world.create_shape(cargo, &ShapeDef::default().friction(0.3), Polygon::make_square(0.5)?)?;

    for tick in 1..=135 {
        world.step(1.0 / 60.0, 4)?;
        if tick % 15 == 0 {
            let body = world.body(cargo)?;
            let (seconds, height, angle) = (tick as f32 / 60.0, body.position().y, body.angle());
            let state = if body.is_awake() { "awake" } else { "asleep" };
            println!("{seconds:.2} s: height {height:.2} m, angle {angle:5.2}, {state}");
        }
    }

    for contact in world.body(ground)?.contacts() {
        println!("the ground holds it up with {:.1} N", contact.force.y);
    }
    Ok(())
}
