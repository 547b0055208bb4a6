//! Any bytes are refused, or open as a sound world that can be played on and saved again.

#![no_main]

use physics::{BodyType, QueryFilter, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(World::from_snapshot(bytes));
    // Few changes would get past the length and the checksum, so those are put right.
    let Some(contents) = bytes.get(20..bytes.len().saturating_sub(4)) else { return };
    let mut sealed = [&bytes[..12], &(contents.len() as u64).to_le_bytes(), contents].concat();
    sealed.extend(crc32fast::hash(&sealed).to_le_bytes());
    if let Ok(world) = World::from_snapshot(&sealed) {
        play(world, sealed[sealed.len() - 1]).unwrap();
    }
});

fn play(mut world: World, whim: u8) -> Result<(), physics::Error> {
    let bodies: Vec<_> = world.bodies().map(|body| body.id()).collect();
    for (turn, &body) in bodies.iter().cycle().skip(whim.into()).step_by(5).take(2).enumerate() {
        world.cast_ray_closest([-9.0, -9.0], [30.0, 3.0], &QueryFilter::default())?;
        world.body(body)?.contacts().for_each(drop);
        match usize::from(whim) >> (2 * turn) & 3 {
            0 => world.set_gravity([0.0, turn as f32])?,
            1 => drop(world.body_mut(body)?.set_type(BodyType::Dynamic)),
            2 if turn == 1 => world.destroy_body(body)?,
            _ => {}
        }
        world.step(1.0 / 60.0, 2)?;
        world.validate()?;
    }
    World::from_snapshot(&world.snapshot()).map(drop)
}
