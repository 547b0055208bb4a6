//! Clones, snapshots and hashes.

use physics::{BodyId, Levels, World};
use throng_nav::{Error, Navigator, OrderDef, Outcome, SnapshotError, Terrain, Tile};

use crate::support::{Battle, SPEED, Settings};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1.snapshot");

/// Three orders: a crowd's, a shared one with two goals, and one that cannot be reached. Planning is slow,
/// so that most ticks end in the middle of it.
fn skirmish() -> (Battle, Vec<BodyId>) {
    let is_wall = |x: usize, y: usize| x == 30 && y < 36 || x.abs_diff(50).max(y.abs_diff(38)) == 3;
    let mut terrain = Terrain::from_tiles(64, 48, 1.0, is_wall).unwrap();
    terrain
        .add_layer(
            Levels::UPPER,
            |x, y| if x < 4 && y < 4 { Tile::RAMP.cost(3) } else { Tile::SOLID },
        )
        .unwrap();
    let mut battle = Battle::on(Settings::USUAL, terrain);
    battle.navigator.set_work_rate(6000).unwrap();
    let mut units = battle.army([12.0, 12.0], 16);
    units.extend([
        battle.unit([20.0, 30.0], 0.9),
        battle.unit([50.0, 5.0], 0.5),
        battle.unit([5.0, 40.0], 0.5),
    ]);
    battle.send(&units[..17], [45.0, 15.0]);
    let order = battle
        .navigator
        .create_order(&OrderDef::nearest_of([[5.0, 25.0], [5.0, 5.0]]).range(2.0))
        .unwrap();
    battle.navigator.assign(&battle.world, &units[17..18], order, SPEED).unwrap();
    battle.send(&units[18..], [51.0, 38.0]);
    (battle, units)
}

fn scripted_tick(battle: &mut Battle) {
    match battle.ticks {
        100 => drop(battle.build(24..27, 22..32)),
        300 | 301 => battle.set_solid(40..44, 28..29, battle.ticks == 300),
        _ => {}
    }
    battle.tick();
}

fn hashes(battle: &Battle) -> [u64; 2] {
    [battle.world.state_hash(), battle.navigator.state_hash()]
}

fn reseal(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn a_clone_and_a_snapshot_of_any_tick_have_the_same_future() {
    let (mut battle, units) = skirmish();
    let mut restored = battle.clone();
    while battle.moving(&units).next().is_some() {
        assert!(battle.seconds() < 60.0);
        let mut clone = battle.clone();
        for _ in 0..7 {
            [&mut battle, &mut restored].into_iter().for_each(scripted_tick);
            let bytes = restored.navigator.snapshot();
            restored.navigator = Navigator::from_snapshot(&bytes).unwrap();
            assert_eq!(hashes(&restored), hashes(&battle), "in tick {}", battle.ticks);
        }
        restored.world = World::from_snapshot(&restored.world.snapshot()).unwrap();
        (0..7).for_each(|_| scripted_tick(&mut clone));
        assert!(
            hashes(&clone) == hashes(&battle)
                && clone.navigator.snapshot() == restored.navigator.snapshot()
        );
    }
    assert_eq!(restored.stops, battle.stops);
    assert_eq!((battle.count(Outcome::Arrived), battle.count(Outcome::Unreachable)), (18, 1));
}

#[test]
fn every_call_that_decides_the_future_changes_the_hash() {
    let (battle, units) = skirmish();
    let calls: [&dyn Fn(&mut Battle); 8] = [
        &|_| {},
        &|it| it.set_solid(60..61, 1..2, true),
        &|it| it.navigator.set_tile(0, 60, 1, Tile::OPEN.cost(2)).unwrap(),
        &|it| it.send(&units[..1], [45.0, 15.5]),
        &|it| it.navigator.set_paused(units[0], true),
        &|it| it.navigator.stop(&mut it.world, &units[..1]).unwrap(),
        &|it| it.navigator.set_work_rate(6001).unwrap(),
        &|it| it.navigator.prepare(2.0).unwrap(),
    ];
    let hashes = calls.map(|call| {
        let mut battle = battle.clone();
        call(&mut battle);
        battle.navigator.state_hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), calls.len());
}

#[test]
fn damaged_bytes_are_refused() {
    let (battle, _) = skirmish();
    let bytes = battle.navigator.snapshot();
    let error = |bytes: &[u8]| match Navigator::from_snapshot(bytes) {
        Err(Error::Snapshot(error)) => error,
        other => panic!("{other:?}"),
    };
    (0..bytes.len()).for_each(|length| assert_eq!(error(&bytes[..length]), SnapshotError::Damaged));
    assert_eq!(error(&[&bytes[..], &[0]].concat()), SnapshotError::Damaged);
    assert_eq!(error(&battle.world.snapshot()), SnapshotError::Foreign);
    assert_eq!(error(&[&bytes[..8], &[2], &bytes[9..]].concat()), SnapshotError::Newer(2));
}

#[test]
fn forged_bytes_are_refused_or_sound() {
    let (mut battle, _) = skirmish();
    let (mut random, mut opened) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..6 {
        battle.play(0.25);
        let bytes = battle.navigator.snapshot();
        for _ in 0..400 {
            // The fields take up most of the bytes, and come late.
            let (mut forged, end) = (bytes.clone(), random.usize(13..bytes.len()));
            forged[random.usize(12..end)] = [0, 1, 0x7f, 0xff, random.u8(..)][random.usize(..5)];
            if let Ok(mut navigator) = Navigator::from_snapshot(&reseal(forged)) {
                let mut world = battle.world.clone();
                navigator.set_work_rate(1_000_000).unwrap();
                navigator.set_solid(20, 20, true).unwrap();
                (0..8).for_each(|_| navigator.update(&mut world).unwrap());
                opened += 1;
            }
        }
    }
    assert!(opened > 500);
}

/// The skirmish's navigator before its first update, as another release would have written it.
fn from_another_release() -> Vec<u8> {
    let mut bytes = skirmish().0.navigator.snapshot();
    let name = bytes.windows(10).position(|it| it == b"throng-nav").unwrap();
    bytes[name] = b'T';
    reseal(bytes)
}

#[test]
fn format_1_opens_with_every_order() {
    for bytes in [std::fs::read(FIXTURE).unwrap(), from_another_release()] {
        let (mut battle, units) = skirmish();
        battle.navigator = Navigator::from_snapshot(&bytes).unwrap();
        assert_eq!(battle.navigator.terrain().tile(1, 3, 3), Ok(Tile::RAMP.cost(3)));
        assert_eq!((battle.navigator.order_count(), battle.navigator.work_rate()), (3, 6000));
        battle.finish(&units, 60.0);
        assert_eq!((battle.count(Outcome::Arrived), battle.count(Outcome::Unreachable)), (18, 1));
        assert!(battle.spread(&units[..17], [45.0, 15.0]) < 5.0);
    }
}

#[test]
#[ignore = "writes the fixture, which must not change once it is released"]
fn write_the_fixture() {
    std::fs::write(FIXTURE, from_another_release()).unwrap();
}
