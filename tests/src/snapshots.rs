//! Clones and snapshots have the original's future, and bad bytes are refused.

use physics::*;

use crate::melee::{Melee, events};
use crate::support::*;

const FORMAT_1: &[u8] = include_bytes!("../fixtures/format-1.snapshot");
const HEADER: usize = 20;

/// Gives changed bytes the right length and checksum.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    let length = (bytes.len() - HEADER) as u64;
    bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The snapshot with another release's name on its cache.
pub fn from_another_release(bytes: &[u8]) -> Vec<u8> {
    let release = concat!(env!("CARGO_PKG_VERSION"), "/").as_bytes();
    let place = bytes.windows(release.len()).position(|it| it == release).unwrap();
    let mut bytes = bytes.to_vec();
    bytes[place] = b'~';
    resealed(bytes)
}

fn refusal(bytes: &[u8]) -> SnapshotError {
    match World::from_snapshot(bytes) {
        Err(Error::Snapshot(error)) => error,
        other => panic!("{other:?}"),
    }
}

fn small_melee() -> Result<World, Error> {
    let melee = Melee::new(17);
    let mut world = melee.build(WorldDef::default())?;
    melee.play(&mut world, 0..58)?;
    // A unit that is owed an end event, and whose ids are left vacant.
    let is_watched = |it: &ShapeRef| it.are_contact_events_enabled() && it.contacts().count() > 0;
    let doomed = world.shapes().filter(is_watched).last().unwrap().body();
    world.destroy_body(doomed)?;
    Ok(world)
}

/// Everything that a user can read of a world's bodies, shapes, chains and joints.
fn portrait(world: &World) -> String {
    let bodies = world.bodies().map(|it| {
        let state = (it.transform(), it.linear_velocity(), it.angular_velocity(), it.is_awake());
        let kind =
            (it.body_type(), it.mass_data(), it.motion_locks(), it.is_enabled(), it.is_bullet());
        let power = (it.drive(), it.target_velocity(), it.target_facing(), it.ground_friction());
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

#[test]
fn a_restored_crowd_has_the_same_hashes_events_and_ids() -> Outcome {
    let mut world = World::new(&weightless())?;
    let pen = world.create_body(&BodyDef::default())?;
    let corners = [[-20.0, -50.0], [-20.0, 50.0], [20.0, 50.0], [20.0, -50.0]];
    world.create_chain(pen, &ChainDef::closed(corners))?;
    let shape = ShapeDef::default().friction(0.5).contact_events(true);
    for i in 0..20 {
        world.add(
            &dynamic([5.0 + 3.0 * (i / 10) as f32, 3.0 * (i % 10) as f32 - 14.0]),
            &shape,
            block(2.0, 2.0),
        );
    }
    // Enough units for a step to use its workers.
    for i in 0..2_000 {
        let at = [0.9 * (i % 25) as f32 - 19.0, 1.1 * (i / 25) as f32 - 44.0];
        world.add(&unit(at), &shape, circle(0.45));
    }
    let tick = |world: &mut World, tick: usize| {
        let units = world.bodies().filter(|it| it.motion_locks().angular).map(|it| it.id());
        let units: Vec<_> = units.collect();
        units.iter().try_for_each(|&it| world.body_mut(it)?.apply_force_to_center([5.0, 0.0]))?;
        let mut recruit = None;
        if tick.is_multiple_of(10) {
            world.destroy_body(units[tick * 7 % units.len()])?;
            recruit = Some(world.add(&unit([-19.0, 48.0]), &shape, circle(0.5)));
        }
        world.run(1);
        let events = world.contact_events();
        Ok::<_, Error>((
            world.state_hash(),
            recruit,
            events.begin().to_vec(),
            events.end().to_vec(),
        ))
    };
    (0..150).try_for_each(|number| tick(&mut world, number).map(drop))?;

    let mut twins = Vec::new();
    for workers in [1, 8] {
        for mut twin in [world.clone(), World::from_snapshot(&world.snapshot())?] {
            twin.set_workers(workers)?;
            assert_eq!(next_step_uses_threads(&twin), workers > 1);
            twins.push(twin);
        }
    }
    for number in 150..900 {
        let expected = tick(&mut world, number)?;
        for twin in &mut twins {
            assert_eq!(tick(twin, number)?, expected, "at step {number}");
        }
    }
    assert!(twins.last().is_some_and(next_step_uses_threads));
    Ok(())
}

#[test]
fn a_world_restored_at_every_tick_keeps_up_with_the_original() -> Outcome {
    let melee = Melee::new(150);
    let mut world = melee.build(WorldDef::default())?;
    world.set_hooks(Melee::hooks());
    let mut twin = world.clone();
    for tick in 0..240 {
        for is_step in [false, true] {
            // Both between the edits and the step, and after the step.
            twin.restore(&twin.snapshot())?;
            for world in [&mut world, &mut twin] {
                if is_step { world.step(DT, 4)? } else { melee.edit(world, tick)? }
            }
            assert_eq!(world.state_hash(), twin.state_hash(), "at tick {tick}");
        }
        assert_eq!(events(&world), events(&twin));
    }
    assert_eq!(portrait(&world), portrait(&twin));
    Ok(())
}

#[test]
fn ids_are_issued_in_the_same_order_after_a_restore() -> Outcome {
    let mut world = World::new(&weightless())?;
    let bodies = [0.0; 6].map(|x| world.add(&unit([x, 0.0]), &smooth(), circle(0.5)));
    [4, 1, 5, 2].into_iter().try_for_each(|index| world.destroy_body(bodies[index]))?;
    let mut twin = World::from_snapshot(&world.snapshot())?;
    assert_eq!(twin.body(bodies[4]).err(), Some(Error::StaleBody(bodies[4])));
    for _ in 0..6 {
        let [a, b] = [&mut world, &mut twin].map(|world| {
            let body = world.add(&unit([0.0, 0.0]), &smooth(), circle(0.5));
            (body, world.shape_of(body))
        });
        assert_eq!(a, b);
    }
    Ok(())
}

#[test]
fn hooks_and_workers_belong_to_the_host() -> Outcome {
    let mut world = World::new(&WorldDef::default().workers(3))?;
    world.set_hooks(Hooks::default().friction(|_, _| 0.0));
    world.add_ground(&smooth());
    let body = world.add(&unit([0.0, 0.5]), &smooth(), circle(0.5));
    world.run(60);
    let (bytes, hash) = (world.snapshot(), world.state_hash());

    let bare = World::from_snapshot(&bytes)?;
    assert_eq!((bare.workers(), bare.counters().discs, bare.awake(body)), (1, 1, true));
    assert_ne!(bare.state_hash(), hash);

    world.destroy_body(body)?;
    world.restore(&bytes)?;
    assert_eq!((world.workers(), world.state_hash(), world.awake(body)), (3, hash, false));
    assert!(world.restore(&bytes[..50]).is_err());
    assert_eq!(world.state_hash(), hash);
    Ok(())
}

/// Units that press on each other, with all that makes one's record long.
fn packed_crowd(side: u32) -> Result<World, Error> {
    let mut world = World::new(&weightless())?;
    for number in 0..side * side {
        let (column, row) = ((number % side) as f32, (number / side) as f32);
        let at = 0.98 * Vec2::new(column + 0.5 * (row % 2.0), 0.866 * row);
        let body = unit(at).drive(Drive::new(9.7).turn_rate(3.3)).linear_damping(0.1);
        let entity = 1 << 32 | u64::from(number);
        let shape =
            ShapeDef::default().density(UNIT_DENSITY).contact_events(true).user_data(entity);
        world.add(&body.user_data(entity), &shape, circle(0.5));
    }
    world.steer(|unit| Some(0.1 * (0.45 * side as f32 - unit.position())))?;
    world.run(10);
    Ok(world)
}

#[test]
fn a_packed_crowd_takes_at_most_250_bytes_a_unit() -> Outcome {
    let world = packed_crowd(150)?;
    let Counters { bodies, disc_pairs, .. } = world.counters();
    assert!(disc_pairs as f32 > 2.9 * bodies as f32, "{disc_pairs} pairs");
    let size = world.snapshot().len() / bodies;
    println!("{size} bytes a unit");
    assert!(size <= 250);
    Ok(())
}

#[test]
fn a_rollback_does_not_allocate_once_warm() -> Outcome {
    let melee = Melee::new(150);
    let mut world = melee.build(WorldDef::default())?;
    let mut states = Vec::new();
    for start in (0..200).step_by(20) {
        melee.play(&mut world, start..start + 20)?;
        states.push(world.clone());
    }
    states.iter().for_each(|state| world.clone_from(state));
    for state in states.iter().rev().chain(&states) {
        let allocations = allocation_counter::measure(|| world.clone_from(state));
        assert_eq!(allocations.count_total, 0);
        assert!(world.snapshot() == state.snapshot());
    }
    Ok(())
}

#[test]
fn a_rollback_undoes_edits_to_what_seldom_changes() -> Outcome {
    let make = |radius| {
        let mut world = World::new(&weightless()).unwrap();
        let body = world.add(&unit([0.0, 0.0]), &smooth(), circle(radius));
        (world, body)
    };
    let ((mut saved, body), (mut stranger, _)) = (make(0.5), make(0.7));
    let (mut world, shape) = (saved.clone(), saved.shape_of(body));
    // A world of another line, with as many edits and copies behind it.
    drop(stranger.clone());
    for (round, radius) in [0.2, 0.3, 0.4].into_iter().enumerate() {
        // The target is edited, then the source, then both.
        for (edited, skips) in [(&mut world, 1), (&mut saved, 0)] {
            if round != skips {
                edited.shape_mut(shape)?.set_geometry(circle(radius + skips as f32))?;
            }
        }
        stranger.clone_from(&world);
        assert!(stranger.snapshot() == world.snapshot());
        world.clone_from(&saved);
        assert!(world.snapshot() == saved.snapshot());
    }
    Ok(())
}

#[test]
fn another_release_gets_the_same_world_and_owes_the_same_events() -> Outcome {
    let mut world = small_melee()?;
    let mut later = World::from_snapshot(&from_another_release(&world.snapshot()))?;
    assert_eq!(portrait(&later), portrait(&world));
    world.run(1);
    later.run(1);
    assert!(!world.contact_events().end().is_empty());
    assert_eq!(later.contact_events().end(), world.contact_events().end());
    assert_eq!(later.contact_events().begin(), world.contact_events().begin());
    assert_eq!(later.sensor_events().begin(), world.sensor_events().begin());
    Ok(())
}

#[test]
fn a_stack_from_another_release_does_not_sag() -> Outcome {
    let mut world = World::new(&WorldDef::default().enable_sleep(false))?;
    world.add_ground(&smooth());
    let heights = || (0..10).map(|level| 0.5 + level as f32);
    let boxes =
        heights().map(|y| world.add(&dynamic([0.0, y]), &ShapeDef::default(), block(1.0, 1.0)));
    let top_box = boxes.last().unwrap();
    let top_disc =
        heights().map(|y| world.add(&unit([5.0, y]), &smooth(), circle(0.5))).last().unwrap();
    world.run(300);
    let mut later = World::from_snapshot(&from_another_release(&world.snapshot()))?;
    for _ in 0..10 {
        later.run(1);
        for top in [top_box, top_disc] {
            assert_near(later.at(top), world.at(top), 1e-3);
        }
    }
    Ok(())
}

/// The numbers of the fixture's bodies, shapes and joints, in a form that no later field can change.
fn ledger(world: &World) -> String {
    let bodies = world.bodies().map(|it| {
        let vectors = [it.position(), it.linear_velocity(), it.local_center()];
        let spin = [it.angle(), it.angular_velocity()];
        let masses = [it.mass(), it.rotational_inertia(), it.gravity_scale(), it.safety_factor()];
        let drags = [it.linear_damping(), it.angular_damping(), it.sleep_threshold()];
        let locks = it.motion_locks();
        let flags = [it.is_awake(), it.is_enabled(), it.is_bullet(), locks.linear_x, locks.linear_y, locks.angular];
        let drive = it.drive().map(|drive| (drive.max_force, drive.turn_rate, drive.move_angle));
        let friction = [it.ground_friction().force, it.ground_friction().torque];
        let tags = (it.id().to_bits(), it.name(), it.user_data());
        let (vectors, target) = (vectors.map(<[f32; 2]>::from), it.target_velocity());
        format!("body {tags:?} {vectors:?} {spin:?} {masses:?} {drags:?} {flags:?} {drive:?} {target:?} {friction:?}\n")
    });
    let shapes = world.shapes().map(|it| {
        let (material, filter) = (it.material(), it.filter());
        let surface = [
            it.density(),
            material.friction,
            material.restitution,
            material.rolling_resistance,
            material.tangent_speed,
        ];
        let tags =
            [it.id().to_bits(), it.body().to_bits(), it.user_data(), filter.category, filter.mask];
        let loads: f32 = it.contacts().map(|contact| contact.force.length()).sum();
        format!("shape {tags:?} {} {surface:?} {loads:.1}\n", filter.group)
    });
    let joints = world.joints().map(|it| {
        let tags =
            [it.id().to_bits(), it.body_a().to_bits(), it.body_b().to_bits(), it.user_data()];
        format!("joint {tags:?} {:.2} {:.2}\n", it.constraint_force(), it.constraint_torque())
    });
    bodies.chain(shapes).chain(joints).collect()
}

/// The ledger was written down beside the fixture. A reader that mixed up two fields would pass
/// every round trip, and fail here.
#[test]
fn a_snapshot_of_format_1_holds_the_numbers_that_it_was_saved_with() -> Outcome {
    let ledger = ledger(&World::from_snapshot(FORMAT_1)?);
    assert_eq!(ledger, include_str!("../fixtures/format-1.txt"));
    Ok(())
}

/// Each release wrote its snapshot of `small_melee`, and the `ledger` of that world beside it.
#[test]
fn a_snapshot_of_each_release_opens_with_its_numbers_and_plays_on() -> Outcome {
    let releases = include_str!("../../.ci/releases").lines().filter(|it| !it.starts_with('#'));
    for (release, _commit) in releases.map(|line| line.split_once(' ').unwrap()) {
        let path = format!("{}/fixtures/release-{release}", env!("CARGO_MANIFEST_DIR"));
        let mut world = World::from_snapshot(&std::fs::read(format!("{path}.snapshot")).unwrap())?;
        assert_eq!(ledger(&world), std::fs::read_to_string(format!("{path}.txt")).unwrap());
        Melee::new(17).play(&mut world, 58..59)?;
        assert!(!world.contact_events().end().is_empty(), "the destroyed unit is owed an event");
        Melee::new(17).play(&mut world, 59..120)?;
        world.validate()?;
    }
    Ok(())
}

/// The fixture is never to be made again: it stands for the saves that users have.
#[test]
fn a_snapshot_of_format_1_opens() -> Outcome {
    let mut world = World::from_snapshot(FORMAT_1)?;
    let Counters { bodies, joints, sleeping_bodies, .. } = world.counters();
    // The ground, the paddle, nine links, six bodies in the camp, and all the units but one.
    assert_eq!((bodies, joints, sleeping_bodies), (2 + 9 + 6 + 16, 10, 6));
    assert_eq!((world.gravity(), world.user_data()), (Vec2::new(0.0, -0.5), 7));
    assert_eq!(world.bodies().next().unwrap().name(), "ground");
    assert!(
        world.chains().map(|it| (it.is_looped(), it.segments().len())).eq([(false, 2), (true, 3)])
    );
    let [idle_a, idle_b] = [0, 1].map(|team| PushClass::of_team(team, Stance::Idle));
    assert_eq!(world.push_rules().get(idle_a, idle_b).push, Push::PassThrough);
    assert_eq!(world.push_rules().get(idle_a, PushClass::NEUTRAL).weight, 3.0);

    let fresh = Melee::new(17).build(WorldDef::default())?;
    for (saved, made) in world.joints().zip(fresh.joints()) {
        assert_eq!((saved.kind(), saved.local_frame_b()), (made.kind(), made.local_frame_b()));
    }
    for made in fresh.shapes().filter(|it| world.shape(it.id()).is_ok()) {
        let look =
            |it: ShapeRef| (it.geometry(), it.material(), it.filter(), it.levels(), it.user_data());
        assert_eq!(look(world.shape(made.id())?), look(made));
    }
    Melee::new(17).play(&mut world, 58..120)?;
    world.validate()
}

#[test]
fn foreign_newer_short_and_damaged_bytes_are_told_apart() -> Outcome {
    let bytes = small_melee()?.snapshot();
    assert_eq!(refusal(b"type octile\nheight 3"), SnapshotError::Foreign);
    assert_eq!(
        refusal(&[&bytes[..8], &[2, 0, 0, 0], &bytes[12..]].concat()),
        SnapshotError::Newer(2)
    );
    assert_eq!(refusal(&[&bytes[..], &[0]].concat()), SnapshotError::Damaged);
    for place in 0..bytes.len() {
        assert_eq!(refusal(&bytes[..place]), SnapshotError::Truncated);
        let mut damaged = bytes.clone();
        damaged[place] ^= 1 << (place % 8);
        assert!(refusal(&damaged) == SnapshotError::Damaged || place < HEADER);
    }
    Ok(())
}

#[test]
fn bytes_with_a_right_checksum_are_refused_or_make_a_sound_world() -> Outcome {
    let (bytes, mut rng) = (small_melee()?.snapshot(), fastrand::Rng::with_seed(3));
    let mut refusals = 0;
    for place in HEADER..bytes.len() - 4 {
        let mut forged = bytes.clone();
        match rng.u32(..3) {
            0 => forged[place] ^= 1 << rng.u32(..8),
            1 => forged[place] = rng.u8(..),
            _ => drop(forged.splice(place..=place, [0xff, 0xff, 0xff, 0xff, 0x0f])),
        }
        let (forged, mut opened) = (resealed(forged), None);
        let memory = allocation_counter::measure(|| opened = Some(World::from_snapshot(&forged)));
        assert!(memory.bytes_max < 100 * bytes.len() as u64);
        match opened.unwrap() {
            Ok(mut world) => {
                world.run(2);
                world.validate().unwrap_or_else(|error| panic!("{error}, at byte {place}"));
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

    // The falling box has the slot after the sleeper's. Contacts name a slot, and touches twice it.
    let (bytes, mut strays) = (world.snapshot(), 0);
    for (place, change) in (HEADER..bytes.len() - 4).flat_map(|place| [(place, 1), (place, 2)]) {
        let mut forged = bytes.clone();
        forged[place] = forged[place].wrapping_add(change);
        match World::from_snapshot(&resealed(forged)) {
            Ok(mut world) => {
                world.run(20);
                world.validate().unwrap_or_else(|error| panic!("{error}, at byte {place}"));
            }
            Err(error) => strays += usize::from(error.to_string().contains("its own bodies")),
        }
    }
    assert_eq!(strays, 2, "the sleeper's contact with the ground, and its touch");
    Ok(())
}

#[test]
fn a_sleeping_pair_of_discs_cannot_name_a_stranger() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    world.add(&BodyDef::new(BodyType::Static), &smooth(), block(20.0, 1.0));
    let column = [1.0, 2.0].map(|y| world.add(&unit([0.0, y]), &smooth(), circle(0.5)));
    world.run(120);
    assert!(!world.body(column[1])?.is_awake());
    let stranger = world.add(&unit([5.0, 9.0]), &smooth(), circle(0.5));

    let (bytes, mut strays) = (world.snapshot(), 0);
    for place in HEADER..bytes.len() - 4 {
        let mut forged = bytes.clone();
        forged[place] = forged[place].wrapping_add(1);
        match World::from_snapshot(&resealed(forged)) {
            Ok(mut world) => {
                // The change may have been to its id.
                _ = world.destroy_body(stranger);
                World::from_snapshot(&world.snapshot())?;
            }
            Err(error) => strays += usize::from(error.to_string().contains("its own bodies")),
        }
    }
    assert!(strays > 0);
    Ok(())
}
