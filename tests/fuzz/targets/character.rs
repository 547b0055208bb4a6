//! Any bytes are refused, or are a character that can be moved and saved again.

#![no_main]

use physics::{BodyDef, BodyType, Character, CharacterDef, Polygon, ShapeDef, World, WorldDef};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(character) = Character::from_bytes(bytes) {
        play(character).unwrap();
    }
});

fn play(mut character: Character) -> Result<(), physics::Error> {
    let mut world = World::new(&WorldDef::default())?;
    let (floor, block) = (Polygon::make_box(9.0, 0.5)?, Polygon::make_square(0.5)?);
    world.create_bodies(&[
        (BodyDef::new(BodyType::Kinematic).position([0.0, -0.5]), ShapeDef::default(), floor),
        (BodyDef::new(BodyType::Dynamic).position([1.0, 0.5]), ShapeDef::default(), block),
    ])?;
    for _ in 0..2 {
        // A position or a velocity may be out of range.
        drop(world.move_character(&mut character, &CharacterDef::default(), 0.05));
        assert_eq!(Character::from_bytes(&character.to_bytes())?, character);
        world.step(0.05, 1)?;
    }
    world.validate()
}
