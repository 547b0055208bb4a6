//! Snapshots that another release wrote open with all their contents.

use physics::*;

use super::{describe, from_another_release, small_melee};
use crate::melee::Melee;
use crate::support::*;

const FORMAT_1: &[u8] = include_bytes!("../../fixtures/format-1.snapshot");
const FORMAT_2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/format-2");

#[test]
fn another_release_gets_the_same_world_and_owes_the_same_events() -> Outcome {
    let mut world = small_melee()?;
    let mut later = World::from_snapshot(&from_another_release(&world.snapshot()))?;
    assert_eq!(describe(&later), describe(&world));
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
fn numbers_as_text(world: &World) -> String {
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

/// The text file was written with the fixture. A reader and a writer that both swapped two fields
/// would pass every round trip, and fail here.
#[test]
fn a_snapshot_of_format_1_holds_the_numbers_that_it_was_saved_with() -> Outcome {
    let numbers_as_text = numbers_as_text(&World::from_snapshot(FORMAT_1)?);
    assert_eq!(numbers_as_text, include_str!("../../fixtures/format-1.txt"));
    Ok(())
}

/// As [`numbers_as_text`], for what format 2 added.
fn format_2_as_text(world: &World) -> String {
    let drives = world.bodies().filter_map(|it| {
        let avoidance = it.drive()?.avoidance.map(|it| (it.look_ahead, it.step_aside));
        Some(format!("drive {avoidance:?} {:?}\n", it.target_body().map(|it| it.to_bits())))
    });
    format!("{}{}step {}\n", numbers_as_text(world), drives.collect::<String>(), world.time_step())
}

#[test]
fn a_snapshot_of_format_2_holds_the_numbers_that_it_was_saved_with() -> Outcome {
    let mut world = World::from_snapshot(&std::fs::read(format!("{FORMAT_2}.snapshot")).unwrap())?;
    assert_eq!(
        format_2_as_text(&world),
        std::fs::read_to_string(format!("{FORMAT_2}.txt")).unwrap()
    );
    assert!(world.bodies().any(|it| it.target_body().is_some()));
    Melee::new(17).play(&mut world, 58..120)?;
    world.validate()
}

#[test]
#[ignore = "it writes the fixture of the newest format, which must not change once released"]
fn write_the_newest_fixture() -> Result<(), Box<dyn std::error::Error>> {
    let world = small_melee()?;
    std::fs::write(format!("{FORMAT_2}.snapshot"), from_another_release(&world.snapshot()))?;
    Ok(std::fs::write(format!("{FORMAT_2}.txt"), format_2_as_text(&world))?)
}

/// Each release wrote its snapshot of `small_melee`, and the `numbers_as_text` of that world beside it.
#[test]
fn a_snapshot_of_each_release_opens_with_its_numbers_and_plays_on() -> Outcome {
    let releases = include_str!("../../../.ci/releases").lines().filter(|it| !it.starts_with('#'));
    for (release, _commit) in releases.map(|line| line.split_once(' ').unwrap()) {
        let path = format!("{}/fixtures/release-{release}", env!("CARGO_MANIFEST_DIR"));
        let mut world = World::from_snapshot(&std::fs::read(format!("{path}.snapshot")).unwrap())?;
        assert_eq!(
            numbers_as_text(&world),
            std::fs::read_to_string(format!("{path}.txt")).unwrap()
        );
        Melee::new(17).play(&mut world, 58..59)?;
        assert!(!world.contact_events().end().is_empty(), "the destroyed unit is owed an event");
        Melee::new(17).play(&mut world, 59..120)?;
        world.validate()?;
    }
    Ok(())
}

/// Never regenerate the fixture: it represents the saves that users have.
#[test]
fn a_snapshot_of_format_1_opens() -> Outcome {
    let mut world = World::from_snapshot(FORMAT_1)?;
    let Counters { bodies, joints, sleeping_bodies, .. } = world.counters();
    // The ground, the paddle, nine links, six sleeping bodies, and all the units but one.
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
