//! Snapshots and clones.

mod bad_bytes;
mod other_releases;
mod round_trips;

use physics::*;

use crate::melee::Melee;

const HEADER: usize = 20;

/// Gives changed bytes the right length and checksum.
fn with_valid_envelope(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    let length = (bytes.len() - HEADER) as u64;
    bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The snapshot with another release's name on its cache.
pub fn from_another_release(bytes: &[u8]) -> Vec<u8> {
    let release = concat!(env!("CARGO_PKG_VERSION"), "/").as_bytes();
    let offset = bytes.windows(release.len()).position(|it| it == release).unwrap();
    let mut bytes = bytes.to_vec();
    bytes[offset] = b'~';
    with_valid_envelope(bytes)
}

fn small_melee() -> Result<World, Error> {
    let melee = Melee::new(17);
    let mut world = melee.build(WorldDef::default())?;
    melee.play(&mut world, 0..58)?;
    // Destroying this unit leaves a pending end event, and vacant id slots.
    let is_watched = |it: &ShapeRef| it.are_contact_events_enabled() && it.contacts().count() > 0;
    let destroyed = world.shapes().filter(is_watched).last().unwrap().body();
    world.destroy_body(destroyed)?;
    Ok(world)
}

/// Everything that a user can read of a world's bodies, shapes, chains and joints.
fn describe(world: &World) -> String {
    let bodies = world.bodies().map(|it| {
        let state = (it.transform(), it.linear_velocity(), it.angular_velocity(), it.is_awake());
        let kind =
            (it.body_type(), it.mass_data(), it.motion_locks(), it.is_enabled(), it.is_bullet());
        let power = (
            it.drive(),
            it.target_velocity(),
            it.target_facing(),
            it.target_body(),
            it.ground_friction(),
        );
        let tags = (it.id(), it.name(), it.user_data(), it.push_class());
        format!("{tags:?} {state:?} {kind:?} {power:?}\n")
    });
    let shapes = world.shapes().map(|it| {
        let surface = (it.density(), it.material(), it.filter(), it.levels(), it.user_data());
        let visitors: Vec<_> = it.sensor_overlaps().collect();
        format!("{it:?} {surface:?} {:?} {visitors:?}\n", it.parent_chain())
    });
    let joints = world.joints().map(|it| {
        let reading = (it.world_frames(), it.constraint_force(), it.user_data());
        format!("{:?} {reading:?}\n", (it.id(), it.kind(), it.body_a(), it.body_b()))
    });
    bodies.chain(shapes).chain(joints).collect()
}
