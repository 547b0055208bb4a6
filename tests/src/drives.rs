//! Drives, turning and ground friction.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use physics::*;

use crate::support::*;

/// The steps until `done`, which must come within ten seconds.
fn steps_until(world: &mut World, done: impl Fn(&World) -> bool) -> f32 {
    (1..600)
        .find(|_| {
            world.run(1);
            done(world)
        })
        .expect("it never happened") as f32
}

#[test]
fn a_unit_reaches_full_speed_as_its_strength_allows_and_keeps_its_target() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let runner = world.add_soldier(soldier([0.0, 0.0]), [2.4, -3.2]);
        assert_near(steps_until(&mut world, |it| it.velocity(runner).length() > 3.999), 24.0, 2.0);
        world.run(100);
        assert_near(world.velocity(runner), [2.4, -3.2], 1e-5);

        world.body_mut(runner)?.set_target_velocity([0.0, 0.0])?;
        assert_near(steps_until(&mut world, |it| it.velocity(runner).length() < 1e-3), 24.0, 2.0);
        assert_near(steps_until(&mut world, |it| !it.awake(runner)), 30.0, 7.0);
        world.body_mut(runner)?.set_target_velocity([1.0, 0.0])?;
        assert!(world.awake(runner));
    }
    Ok(())
}

#[test]
fn a_unit_that_is_stuck_stays_awake_and_goes_on_when_freed() -> Outcome {
    let mut world = World::new(&weightless())?;
    let wall = world.add(&fixed([1.0, 0.0]), &smooth(), block(1.0, 9.0));
    let runner = world.add_soldier(soldier([0.0, 0.0]), [4.0, 0.0]);
    world.run(120);
    assert!(world.awake(runner));
    assert_near(world.at(runner), [0.0, 0.0], 0.001);
    world.destroy_body(wall)?;
    world.run(12);
    assert_near(world.velocity(runner), [2.0, 0.0], 0.01);
    Ok(())
}

#[test]
fn the_stronger_unit_wins_by_the_difference() -> Outcome {
    let mut world = World::new(&weightless())?;
    let strong = world.add_soldier(soldier([0.0, 0.0]).drive(Drive::new(12.0)), [4.0, 0.0]);
    world.add_soldier(soldier([1.0, 0.0]), [-4.0, 0.0]);
    world.run(120);
    assert_near(world.velocity(strong), [2.0, 0.0], 0.01);
    Ok(())
}

#[test]
fn a_half_turn_takes_its_time_on_any_body() -> Outcome {
    for (path, fixed_rotation) in [(true, true), (false, true), (true, false)] {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let def = soldier([0.0, 0.0]).drive(Drive::new(10.0).turn_rate(TAU));
        let turner = world.add_soldier(def.fixed_rotation(fixed_rotation), [-4.0, 0.0]);
        let faces_back = |it: &World| it.body(turner).unwrap().angle().abs() > PI - 0.01;
        assert_near(steps_until(&mut world, faces_back), 30.0, 1.0);
        world.run(30);
        assert!(faces_back(&world));
    }
    Ok(())
}

#[test]
fn a_unit_turns_the_short_way_to_a_given_facing_and_back_to_its_course() -> Outcome {
    let mut world = World::new(&weightless())?;
    let def = soldier([0.0, 0.0]).angle(3.0).drive(Drive::new(10.0).turn_rate(1.0));
    let turner = world.add_soldier(def, [0.0, 0.0]);
    world.body_mut(turner)?.set_target_facing([0.0, -7.0])?;
    world.run(60);
    assert_near(world.body(turner)?.angle(), 4.0 - TAU, 1e-4);
    world.run(120);
    assert_near(world.body(turner)?.angle(), -FRAC_PI_2, 1e-6);
    assert!(!world.awake(turner));

    world.body_mut(turner)?.set_target_velocity([4.0, 0.0])?;
    world.run(30);
    assert_near(world.body(turner)?.angle(), -FRAC_PI_2, 1e-6);
    world.body_mut(turner)?.clear_target_facing()?;
    world.run(30);
    assert_near(world.body(turner)?.angle(), 0.5 - FRAC_PI_2, 1e-4);
    Ok(())
}

#[test]
fn a_weak_torque_turns_a_free_body_without_overshooting() -> Outcome {
    let mut world = World::new(&weightless())?;
    // Inertia 8/3, so it gains at most 1.5 rad/s².
    let drive = Drive::new(10.0).turn_rate(10.0).max_torque(4.0);
    let tank = world.add(&dynamic([0.0, 0.0]).drive(drive), &smooth(), block(2.0, 2.0));
    world.body_mut(tank)?.set_target_facing([0.0, 1.0])?;
    world.run(30);
    assert_near(world.body(tank)?.angular_velocity(), 0.75, 1e-3);
    for _ in 0..300 {
        world.run(1);
        assert!(world.body(tank)?.angle() < FRAC_PI_2 + 0.01);
    }
    assert_near(world.body(tank)?.angle(), FRAC_PI_2, 0.01);
    assert!(!world.awake(tank));
    Ok(())
}

#[test]
fn a_unit_may_wait_until_it_faces_its_course() -> Outcome {
    for move_angle in [0.0, 0.2, 1.0] {
        let mut world = World::new(&weightless())?;
        let drive = Drive::new(10.0).turn_rate(TAU).move_angle(move_angle);
        let turner = world.add_soldier(soldier([0.0, 0.0]).drive(drive), [-4.0, 0.1]);
        let started = steps_until(&mut world, |it| it.velocity(turner) != Vec2::ZERO);
        assert_near(started, (PI - move_angle) / TAU / DT, 1.0);
    }
    Ok(())
}

#[test]
fn contacts_never_turn_a_unit_of_fixed_rotation() -> Outcome {
    let mut world = World::new(&weightless())?;
    let rough = ShapeDef::default().friction(1.0);
    let target = world.add(
        &soldier([0.0, 0.0]).angle(1.0).drive(Drive::new(1.0).turn_rate(1.0)),
        &rough,
        circle(0.5),
    );
    world.add(
        &dynamic([-3.0, 0.7]).linear_velocity([9.0, 0.0]).angular_velocity(9.0),
        &rough,
        block(1.0, 1.0),
    );
    world.run(60);
    assert!(world.at(target).length() > 0.5);
    assert_near(world.body(target)?.angle(), 1.0, 1e-6);
    Ok(())
}

#[test]
fn a_box_holds_against_nine_units_and_yields_to_ten() -> Outcome {
    for (path, count) in PATHS.into_iter().flat_map(|path| [(path, 9), (path, 10)]) {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let def = dynamic([0.0, 0.0]).ground_friction(GroundFriction::new(95.0, 72.0));
        let cargo = world.add(&def, &smooth(), block(2.0, 2.0));
        for place in 0..count {
            world.add_soldier(soldier([-1.5 - place as f32, 0.0]), [4.0, 0.0]);
        }
        world.run(600);
        match count {
            9 => assert_near(world.at(cargo), [0.0, 0.0], 0.01),
            _ => assert_near(world.at(cargo), [17.9, 0.0], 1.2),
        }
    }
    Ok(())
}

#[test]
fn ground_friction_brakes_evenly_and_holds_below_its_threshold() -> Outcome {
    let mut world = World::new(&weightless())?;
    // Mass 4 and inertia 8/3, so it loses 2 m/s² and 1.5 rad/s².
    let def = dynamic([0.0, 0.0]).ground_friction(GroundFriction::new(8.0, 4.0));
    let cargo = world.add(
        &def.linear_velocity([0.0, 4.0]).angular_velocity(1.5),
        &smooth(),
        block(2.0, 2.0),
    );
    world.run(180);
    assert_near(world.at(cargo), [0.0, 4.0], 0.02);
    assert_near(world.body(cargo)?.angle(), 0.75, 0.01);
    assert!(!world.awake(cargo));

    for (share, gain) in [(0.99, 0.0), (1.5, 1.0)] {
        for _ in 0..60 {
            world.body_mut(cargo)?.apply_force_to_center([8.0 * share, 0.0])?;
            world.body_mut(cargo)?.apply_torque(4.0 * share)?;
            world.run(1);
        }
        assert_near(world.velocity(cargo), [gain, 0.0], 1e-3);
        assert_near(world.body(cargo)?.angular_velocity(), 0.75 * gain, 1e-3);
    }
    Ok(())
}

#[test]
fn a_drive_works_against_the_bodys_own_ground_friction() -> Outcome {
    let mut world = World::new(&weightless())?;
    let def = soldier([0.0, 0.0]).ground_friction(GroundFriction::new(7.0, 0.0));
    let runner = world.add_soldier(def, [4.0, 0.0]);
    world.run(60);
    assert_near(world.velocity(runner), [3.0, 0.0], 0.02);
    world.body_mut(runner)?.set_drive(None)?;
    world.run(12);
    assert_near(world.velocity(runner), [1.6, 0.0], 0.02);
    Ok(())
}

#[test]
fn steering_a_moving_squad_is_all_or_nothing_and_equals_single_orders() -> Outcome {
    let mut world = World::new(&weightless())?;
    let turning = |x| soldier([x, 0.0]).drive(Drive::new(10.0).turn_rate(6.0));
    let squad: Vec<_> =
        (0..5).map(|i| world.add_soldier(turning(3.0 * i as f32), [0.0, 1.0])).collect();
    world.run(60);

    let (before, mut single) = (world.snapshot(), world.clone());
    assert!(world.steer(|body| Some(Vec2::X / (12.0 - body.position().x))).is_err());
    assert_eq!(world.snapshot(), before);

    // A new target, the old one with a negative zero, one over the speed limit, a halt, and none.
    let targets = [Vec2::X, Vec2::new(-0.0, 1.0), 1e9 * Vec2::X, Vec2::ZERO];
    let mut left = targets.into_iter();
    world.steer(|_| left.next())?;
    for (&body, target) in squad.iter().zip(targets) {
        single.body_mut(body)?.set_target_velocity(target)?;
    }
    assert_eq!(world.snapshot(), single.snapshot());
    Ok(())
}

#[test]
fn targets_are_set_in_bulk_all_or_nothing() -> Outcome {
    let mut world = World::new(&weightless())?;
    let squad: Vec<_> =
        (0..5).map(|i| world.add_soldier(soldier([3.0 * i as f32, 0.0]), [0.0, 0.0])).collect();
    let bystander = world.add(&unit([0.0, 9.0]), &smooth(), circle(0.5));
    world.run(60);

    let hash = world.state_hash();
    assert!(world.steer(|body| Some(Vec2::X / (12.0 - body.position().x))).is_err());
    let refused = world.set_target_velocities(&[(squad[0], Vec2::X), (bystander, Vec2::X)]);
    assert_eq!(refused, Err(Error::NoDrive(bystander)));
    assert!(world.body_mut(squad[0])?.set_target_facing([0.0, 0.0]).is_err());
    assert!(world.body_mut(squad[0])?.set_drive(Drive::new(f32::NAN)).is_err());
    assert!(world.body_mut(squad[0])?.set_ground_friction(GroundFriction::new(-1.0, 0.0)).is_err());
    assert_eq!(world.state_hash(), hash);

    world.steer(|body| (body.position().x > 4.0).then_some(Vec2::Y))?;
    world.set_target_velocities(&[(squad[0], -Vec2::Y)])?;
    world.run(60);
    let speeds: Vec<_> = squad.iter().map(|&body| world.velocity(body).y).collect();
    assert_eq!(speeds, [-1.0, 0.0, 1.0, 1.0, 1.0]);
    assert!(!world.awake(squad[1]));
    Ok(())
}
