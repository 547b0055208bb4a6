//! Any bytes are refused, or open as a navigator that can steer, be edited and be saved again.

#![no_main]

use physics::{BodyDef, BodyType, Circle, Drive, ShapeDef, World, WorldDef};
use throng_nav::Navigator;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(Navigator::from_snapshot(bytes));
    // Few changes would get past the checksum, so it is put right.
    let contents = &bytes[..bytes.len().saturating_sub(4)];
    let checksum = crc32fast::hash(contents);
    if let Ok(navigator) = Navigator::from_snapshot(&[contents, &checksum.to_le_bytes()].concat()) {
        play(navigator, checksum as usize).unwrap();
    }
});

fn play(mut navigator: Navigator, whim: usize) -> Result<(), throng_nav::Error> {
    // A new world gives out the same ids as the one that the seeds were saved beside.
    let mut world = World::new(&WorldDef::default().gravity([0.0, 0.0]))?;
    for index in 0..20 {
        let position = [3.0 * index as f32, 12.0];
        let unit = BodyDef::new(BodyType::Dynamic).position(position).drive(Drive::new(10.0));
        world.create_bodies(&[(unit, ShapeDef::default(), Circle::new([0.0, 0.0], 0.5)?)])?;
    }
    navigator.set_work_rate(100_000)?;
    for tick in 0..4 {
        navigator.update(&mut world)?;
        world.step(0.1, 1)?;
        let (width, height) = (navigator.terrain().width(), navigator.terrain().height());
        navigator.set_solid(whim % width, (whim >> 8) % height, tick % 2 == 0)?;
    }
    Navigator::from_snapshot(&navigator.snapshot()).map(drop)
}
