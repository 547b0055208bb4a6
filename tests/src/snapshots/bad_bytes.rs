//! Bytes that are foreign, damaged or inconsistent are refused.

use physics::*;

use super::{HEADER, small_melee, with_valid_envelope};
use crate::support::*;

fn error_of(bytes: &[u8]) -> SnapshotError {
    match World::from_snapshot(bytes) {
        Err(Error::Snapshot(error)) => error,
        other => panic!("{other:?}"),
    }
}

#[test]
fn foreign_newer_short_and_damaged_bytes_are_told_apart() -> Outcome {
    let bytes = small_melee()?.snapshot();
    assert_eq!(error_of(b"type octile\nheight 3"), SnapshotError::Foreign);
    assert_eq!(
        error_of(&[&bytes[..8], &[3, 0, 0, 0], &bytes[12..]].concat()),
        SnapshotError::Newer(3)
    );
    assert_eq!(error_of(&[&bytes[..], &[0]].concat()), SnapshotError::Damaged);
    for offset in 0..bytes.len() {
        assert_eq!(error_of(&bytes[..offset]), SnapshotError::Truncated);
        let mut damaged = bytes.clone();
        damaged[offset] ^= 1 << (offset % 8);
        assert!(error_of(&damaged) == SnapshotError::Damaged || offset < HEADER);
    }
    Ok(())
}

#[test]
fn bytes_with_a_right_checksum_are_refused_or_make_a_sound_world() -> Outcome {
    let (bytes, mut rng) = (small_melee()?.snapshot(), fastrand::Rng::with_seed(3));
    let mut refusals = 0;
    for offset in HEADER..bytes.len() - 4 {
        let mut edited = bytes.clone();
        match rng.u32(..3) {
            0 => edited[offset] ^= 1 << rng.u32(..8),
            1 => edited[offset] = rng.u8(..),
            _ => drop(edited.splice(offset..=offset, [0xff, 0xff, 0xff, 0xff, 0x0f])),
        }
        let (edited, mut opened) = (with_valid_envelope(edited), None);
        let memory = allocation_counter::measure(|| opened = Some(World::from_snapshot(&edited)));
        assert!(memory.bytes_max < 100 * bytes.len() as u64);
        match opened.unwrap() {
            Ok(mut world) => {
                world.run(2);
                world.validate().unwrap_or_else(|error| panic!("{error}, at byte {offset}"));
            }
            Err(Error::Snapshot(SnapshotError::Invalid(_))) => refusals += 1,
            Err(other) => panic!("{other}"),
        }
    }
    assert!(refusals > bytes.len() / 4);
    Ok(())
}

#[test]
fn a_sleeping_island_cannot_hold_the_links_of_other_bodies() -> Outcome {
    let (mut world, watched) = (World::new(&WorldDef::default())?, smooth().contact_events(true));
    world.add(&BodyDef::new(BodyType::Static), &watched, block(20.0, 1.0));
    let sleeper = world.add(&dynamic([-3.0, 1.0]), &watched, block(1.0, 1.0));
    world.run(60);
    assert!(!world.body(sleeper)?.is_awake());
    world.add(&dynamic([3.0, 1.2]), &watched, block(1.0, 1.0));

    // The falling box has the slot after the sleeper's. A contact stores a slot, and a touching pair
    // twice the slot, so adding 1 or 2 to the right byte swaps one box for the other.
    let (bytes, mut refusals) = (world.snapshot(), 0);
    for (offset, change) in (HEADER..bytes.len() - 4).flat_map(|offset| [(offset, 1), (offset, 2)])
    {
        let mut edited = bytes.clone();
        edited[offset] = edited[offset].wrapping_add(change);
        match World::from_snapshot(&with_valid_envelope(edited)) {
            Ok(mut world) => {
                world.run(20);
                world.validate().unwrap_or_else(|error| panic!("{error}, at byte {offset}"));
            }
            Err(error) => refusals += usize::from(error.to_string().contains("its own bodies")),
        }
    }
    assert_eq!(refusals, 2, "the sleeper's contact with the ground, and its touch");
    Ok(())
}

#[test]
fn a_sleeping_pair_of_discs_cannot_name_a_body_outside_its_island() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    world.add(&BodyDef::new(BodyType::Static), &smooth(), block(20.0, 1.0));
    let column = [1.0, 2.0].map(|y| world.add(&unit([0.0, y]), &smooth(), circle(0.5)));
    world.run(120);
    assert!(!world.body(column[1])?.is_awake());
    let other = world.add(&unit([5.0, 9.0]), &smooth(), circle(0.5));

    let (bytes, mut refusals) = (world.snapshot(), 0);
    for offset in HEADER..bytes.len() - 4 {
        let mut edited = bytes.clone();
        edited[offset] = edited[offset].wrapping_add(1);
        match World::from_snapshot(&with_valid_envelope(edited)) {
            Ok(mut world) => {
                // This can fail, as the changed byte may be part of its id.
                _ = world.destroy_body(other);
                World::from_snapshot(&world.snapshot())?;
            }
            Err(error) => refusals += usize::from(error.to_string().contains("its own bodies")),
        }
    }
    assert!(refusals > 0);
    Ok(())
}
