//! Discs against other shapes: walls, crates and doors.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use physics::*;

use crate::shapes::random::{Random, TYPES};
use crate::support::*;

/// Discs that ignore each other, so that each has only the shape to meet.
fn loner() -> ShapeDef {
    smooth().filter(Filter::default().group(-1)).contact_events(true).hit_events(true)
}

fn force(world: &World, of: BodyId, on: BodyId) -> Option<Vec2> {
    Some(world.contact_between(world.shape_of(of), world.shape_of(on)).unwrap()?.force)
}

/// The step tests eight discs at a time. It must find what the routines for one pair find, and push
/// each disc along the same normal.
#[test]
fn each_shape_touches_the_discs_that_its_manifold_says() -> Outcome {
    let mut contacts = 0;
    for (seed, shape_type) in (0..).zip(TYPES.into_iter().cycle().take(20 * TYPES.len())) {
        let (mut world, mut random) = (World::new(&weightless())?, Random::new(seed));
        let (geometry, pose) = (random.shape(shape_type), random.pose(50.0));
        let wall =
            world.add(&fixed(pose.position).angle(pose.rotation.angle()), &smooth(), geometry);
        let pose = world.body(wall)?.transform();
        let discs: Vec<_> = (0..200)
            .map(|_| (pose.position + random.vector(3.0), circle(random.range(0.1, 0.8))))
            .map(|(at, circle)| (world.add(&unit(at), &loner(), circle), at, circle))
            .collect();
        world.enable_continuous(false);
        world.run(1);

        assert_eq!(world.counters().discs, discs.len());
        let begun: BTreeSet<_> =
            world.contact_events().begin().iter().map(|it| it.shape_b).collect();
        assert!(world.contact_events().begin().iter().all(|it| it.shape_a == world.shape_of(wall)));
        for (disc, at, circle) in discs {
            let at_disc = Transform::from_position(at);
            let manifold =
                collide::manifold(&geometry, pose, &circle.into(), at_disc, Tolerance::DEFAULT);
            assert_eq!(begun.contains(&world.shape_of(disc)), !manifold.is_empty(), "seed {seed}");
            if manifold.points().iter().any(|it| it.separation < -0.05) {
                assert_near((world.at(disc) - at).normalize(), manifold.normal, 2e-3);
                contacts += 1;
            }
        }
    }
    assert!(contacts > 2000);
    Ok(())
}

#[test]
fn a_disc_rolls_down_a_slope_at_two_thirds_of_the_sliding_rate() -> Outcome {
    let mut world = World::new(&WorldDef::default().gravity([0.0, -10.0]))?;
    let slope = Rot::from_angle(-0.3);
    world.add(&fixed([0.0, 0.0]).angle(-0.3), &ShapeDef::default(), HalfPlane::below(0.0)?);
    let wheel = world.add(&dynamic(slope * Vec2::new(0.0, 0.5)), &ShapeDef::default(), circle(0.5));
    world.run(120);
    let speed = 2.0 / 3.0 * 10.0 * -slope.x_axis().y * 2.0;
    assert_eq!(world.counters().discs, 1);
    assert_near(world.velocity(wheel), speed * slope.x_axis(), 0.01 * speed);
    assert_near(world.body(wheel)?.angular_velocity(), -speed / 0.5, 0.02 * speed);
    Ok(())
}

#[test]
fn a_disc_bounces_by_the_greater_restitution_and_reports_its_hit() -> Outcome {
    for (of_wall, of_disc) in [(0.0, 0.5), (0.5, 0.0), (0.8, 0.3), (0.0, 0.0)] {
        let mut world = World::new(&weightless())?;
        let wall = world.add_ground(&smooth().restitution(of_wall).hit_events(true));
        let def = unit([0.0, 0.75]).linear_velocity([1.0, -4.0]);
        let disc = world.add(&def, &smooth().restitution(of_disc), circle(0.5));
        let mut hits = Vec::new();
        for _ in 0..20 {
            world.run(1);
            hits.extend_from_slice(world.contact_events().hit());
        }
        let restitution = if of_wall > of_disc { of_wall } else { of_disc };
        assert_near(world.velocity(disc), [1.0, 4.0 * restitution], 0.02);
        let [hit] = hits[..] else { panic!("{hits:?}") };
        assert_eq!([hit.shape_a, hit.shape_b], [wall, disc].map(|it| world.shape_of(it)));
        assert_near(hit.normal, [0.0, 1.0], 1e-6);
        assert_near(hit.approach_speed, 4.0, 1e-4);
        assert_near(hit.point.y, 0.0, 0.02);
    }
    Ok(())
}

#[test]
fn a_conveyor_and_a_moving_platform_carry_a_disc() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    let belt = SurfaceMaterial::default().tangent_speed(2.0);
    world.add_ground(&ShapeDef::default().material(belt));
    let platform =
        BodyDef::new(BodyType::Kinematic).position([0.0, 9.5]).linear_velocity([-1.0, 0.0]);
    world.add(&platform, &ShapeDef::default(), block(20.0, 1.0));
    let riders = [0.5, 10.5].map(|y| world.add(&unit([0.0, y]), &ShapeDef::default(), circle(0.5)));
    world.run(90);
    assert_eq!(world.counters().discs, 2);
    assert_near(world.velocity(riders[0]), [2.0, 0.0], 1e-3);
    assert_near(world.velocity(riders[1]), [-1.0, 0.0], 1e-3);
    Ok(())
}

/// A light disc under a heavy crate needs its impulses: from a cold start the crate would sag.
#[test]
fn a_load_is_kept_through_sleep_snapshots_and_changes_of_path() -> Outcome {
    let mut world = World::new(&WorldDef::default().gravity([0.0, -10.0]))?;
    // The disc's id lies between the others, so that it is first in one pair and second in the other.
    let ground = world.add_ground(&ShapeDef::default());
    let disc =
        world.add(&unit([0.0, 0.5]), &ShapeDef::default().density(UNIT_DENSITY), circle(0.5));
    let cargo = world.add(&unit([0.0, 1.5]), &ShapeDef::default().density(50.0), block(1.0, 1.0));
    // It would fall asleep while it is still settling.
    world.enable_sleep(false);
    world.run(300);
    world.enable_sleep(true);
    world.run(60);
    assert!(!world.awake(disc));

    let edits: [fn(&mut World, BodyId) -> Outcome; 5] = [
        |_, _| Ok(()),
        |world, disc| world.body_mut(disc).map(|mut it| it.set_awake(true)),
        |world, disc| world.body_mut(disc).map(|mut it| it.set_bullet(true)),
        |world, disc| world.body_mut(disc).map(|mut it| it.set_bullet(false)),
        |world, disc| world.shape_mut(world.shape_of(disc))?.set_friction(0.3),
    ];
    for edit in edits {
        edit(&mut world, disc)?;
        for _ in 0..2 {
            world = World::from_snapshot(&world.snapshot())?;
            assert_eq!(world.counters().contacts, 2);
            assert_near(force(&world, ground, disc).unwrap(), [0.0, 510.0], 2.0);
            assert_near(force(&world, cargo, disc).unwrap(), [0.0, -500.0], 2.0);
            world.run(1);
            assert_near(world.velocity(cargo), [0.0, 0.0], 2e-3);
        }
    }
    Ok(())
}

#[test]
fn a_disc_and_a_crate_wake_each_other_in_the_step_that_they_touch() -> Outcome {
    let geometries: [Geometry; 2] = [circle(0.5).into(), block(1.0, 1.0).into()];
    for (sleeper, mover) in [(geometries[0], geometries[1]), (geometries[1], geometries[0])] {
        let mut world = World::new(&weightless())?;
        let sleeper = world.add(&unit([0.0, 0.0]), &smooth().contact_events(true), sleeper);
        world.run(60);
        world.add(&unit([-2.0, 0.0]).linear_velocity([1.0, 0.0]), &smooth(), mover);
        for _ in 0..70 {
            let was_awake = world.awake(sleeper);
            world.run(1);
            let has_begun = !world.contact_events().begin().is_empty();
            assert_eq!(world.awake(sleeper), was_awake || has_begun);
        }
        assert!(world.velocity(sleeper).x > 0.4);
    }
    Ok(())
}

#[test]
fn a_contact_that_the_custom_filter_allowed_lasts_until_an_edit() -> Outcome {
    for path in PATHS {
        let mut world =
            World::new(&WorldDef::default().enable_disc_path(path).enable_sleep(false))?;
        let is_solid = Arc::new(AtomicBool::new(true));
        let answer = Arc::clone(&is_solid);
        world.set_hooks(Hooks::default().custom_filter(move |_, _| answer.load(Ordering::Relaxed)));
        let floor = world.add_ground(&smooth().custom_filter(true));
        let disc = world.add(&unit([0.0, 0.5]), &smooth(), circle(0.5));
        world.run(10);
        is_solid.store(false, Ordering::Relaxed);
        world.run(30);
        assert_near(world.at(disc).y, 0.5, 0.01);
        world.shape_mut(world.shape_of(floor))?.set_friction(0.1)?;
        world.run(60);
        assert!(world.at(disc).y < -3.0);
    }
    Ok(())
}

/// A restored world never knew the tile that was destroyed, so nothing that is left of it may count.
#[test]
fn a_destroyed_tile_leaves_no_trace_in_how_discs_round_its_neighbour() -> Outcome {
    let (mut world, mut random) = (World::new(&weightless())?, Random::new(1));
    let pose = Transform::new([3.0, 7.0], 0.4);
    let [_, neighbor] = [0.0, 1.0].map(|x| {
        let tile = fixed(pose.world_point(Vec2::new(x, 0.0))).angle(0.4);
        world.add(&tile, &smooth(), block(1.0, 1.0))
    });
    for _ in 0..50 {
        let outward = Rot::from_angle(random.range(1.7, 3.0)).x_axis();
        let at = pose.world_point(Vec2::new(-0.5, 0.5) + 0.5 * outward);
        let disc = world.add(&soldier(at), &loner(), circle(0.5));
        world.body_mut(disc)?.set_target_velocity(pose.rotation * -outward)?;
    }
    world.run(1);
    world.destroy_body(neighbor)?;

    let mut restored = World::from_snapshot(&world.snapshot())?;
    for _ in 0..10 {
        world.run(1);
        restored.run(1);
        assert_eq!(world.counters().contacts, 50);
        assert_eq!(world.state_hash(), restored.state_hash());
    }
    Ok(())
}
