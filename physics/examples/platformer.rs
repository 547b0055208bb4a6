//! A character, which has no rigid body, runs up a ramp, jumps a gap and stops at a wall.

use physics::{
    BodyDef, ChainDef, Character, CharacterDef, Error, QueryFilter, Vec2, World, WorldDef,
};

const DT: f32 = 1.0 / 60.0;
const RUN_SPEED: f32 = 5.0;
const JUMP_SPEED: f32 = 6.0;

fn sees_ground_ahead(hero: &Character, world: &World) -> Result<bool, Error> {
    let ahead = hero.position + Vec2::new(0.3, 1.0);
    Ok(world.cast_ray_closest(ahead, [0.0, -2.0], &QueryFilter::default())?.is_some())
}

fn main() -> Result<(), Error> {
    let mut world = World::new(&WorldDef::default())?;
    let level = world.create_body(&BodyDef::default())?;
    // A chain is solid on its left, so floors run from right to left.
    let ramp = [[12.0, 1.0], [8.0, 1.0], [4.0, 0.0], [-2.0, 0.0]];
    world.create_chain(level, &ChainDef::open(ramp))?;
    world.create_chain(level, &ChainDef::open([[22.0, 6.0], [22.0, 1.5], [15.0, 1.5]]))?;

    let (mut hero, def) = (Character::new([0.0, 0.0]), CharacterDef::default());
    for tick in 1..=300 {
        world.step(DT, 4)?;
        hero.velocity.x = RUN_SPEED;
        if hero.is_on_ground() && !sees_ground_ahead(&hero, &world)? {
            hero.velocity.y = JUMP_SPEED;
            println!("jumps from {:.2}", hero.position);
        }
        hero.velocity += DT * world.gravity();
        world.move_character(&mut hero, &def, DT)?;
        if tick % 30 == 0 {
            let state = if hero.is_on_ground() { "on the ground" } else { "in the air" };
            println!("{:.1} s: {state} at {:.2}", tick as f32 * DT, hero.position);
        }
    }
    Ok(())
}
