//! Bodies that are slower than the sleep threshold, and yet not at rest.

use physics::*;

use crate::support::*;

/// A bar of 1 m, joined at its middle to the ground.
fn joined_bar(def: &WorldDef, kind: impl Into<JointKind>) -> Result<(World, BodyId), Error> {
    let mut world = World::new(def)?;
    let ground = world.create_body(&fixed([0.0, 0.0]))?;
    let bar = world.add(&dynamic([0.0, 0.0]), &smooth(), block(1.0, 0.1));
    world.create_joint(&JointDef::new(ground, bar, kind))?;
    Ok((world, bar))
}

#[test]
fn a_slow_motor_keeps_running() -> Outcome {
    let pull = MotorJoint::default().max_velocity_force(100.0).max_velocity_torque(100.0);
    let legs = MoverJoint::default().max_velocity_force([100.0, 100.0]);
    // Each with the shift and the turn that it makes in a second.
    let motors: [(JointKind, [f32; 2]); 7] = [
        (RevoluteJoint::default().motor(0.04, 100.0).into(), [0.0, 0.04]),
        (RevoluteJoint::default().motor(-0.001, 100.0).into(), [0.0, -0.001]),
        (WheelJoint::default().motor(0.04, 100.0).into(), [0.0, 0.04]),
        (PrismaticJoint::default().motor(0.02, 100.0).into(), [0.02, 0.0]),
        (pull.linear_velocity([0.02, 0.0]).into(), [0.02, 0.0]),
        (pull.angular_velocity(0.03).into(), [0.0, 0.03]),
        (legs.linear_velocity([0.01, 0.0]).into(), [0.01, 0.0]),
    ];
    for ((kind, rates), def) in
        motors.into_iter().flat_map(|it| [(it, weightless()), (it, WorldDef::default())])
    {
        let (mut world, bar) = joined_bar(&def, kind)?;
        world.run(1200);
        let (moved, expected) =
            (Vec2::new(world.at(bar).x, world.body(bar)?.angle()), 20.0 * Vec2::from(rates));
        assert_near(moved, expected, 0.01 * expected.length());
    }
    Ok(())
}

#[test]
fn a_motor_sleeps_once_it_has_stalled() -> Outcome {
    for torque in [1.0, f32::INFINITY] {
        let hinge = RevoluteJoint::default().motor(0.04, torque).limits(0.0, 0.2);
        let (mut world, bar) = joined_bar(&WorldDef::default(), hinge)?;
        world.run(360);
        assert_near(world.body(bar)?.angle(), 0.2, 0.005);
        assert!(!world.awake(bar));
    }
    Ok(())
}

#[test]
fn a_soft_spring_reaches_its_target_before_it_sleeps() -> Outcome {
    let closer = RevoluteJoint::default().spring(0.2, 2.0).target_angle(0.5);
    let (mut world, door) = joined_bar(&weightless(), closer)?;
    world.run(1800);
    assert_near(world.body(door)?.angle(), 0.5, 0.02);
    assert!(!world.awake(door));
    Ok(())
}

#[test]
fn a_damped_spring_of_any_softness_closes_to_within_a_millimetre_and_then_sleeps() -> Outcome {
    for (hertz, ratio) in [(0.1, 1.0), (0.1, 3.0), (0.5, 10.0), (0.05, 1.0), (0.1, 0.2)] {
        let springs: [JointKind; 2] = [
            RevoluteJoint::default().spring(hertz, ratio).target_angle(0.3).into(),
            PrismaticJoint::default().spring(hertz, ratio).target_translation(0.3).into(),
        ];
        for spring in springs {
            let (mut world, bar) = joined_bar(&weightless(), spring)?;
            world.run(4000);
            assert_near(world.at(bar).x + world.body(bar)?.angle(), 0.3, 0.003);
            assert!(!world.awake(bar), "{spring:?}");
        }
    }
    Ok(())
}

#[test]
fn a_spring_that_bears_a_load_or_is_held_back_sleeps() -> Outcome {
    let springs: [JointKind; 2] = [
        PrismaticJoint::default().spring(2.0, 0.7).into(),
        RevoluteJoint::default().spring(2.0, 0.7).target_angle(1.0).limits(-0.1, 0.1).into(),
    ];
    for spring in springs {
        let (mut world, bar) = joined_bar(&WorldDef::default().gravity([10.0, 0.0]), spring)?;
        world.run(90);
        assert!(!world.awake(bar), "{spring:?}");
    }
    Ok(())
}

#[test]
fn a_slow_conveyor_keeps_its_load_moving_up_to_a_wall() -> Outcome {
    let loads = [
        (true, circle(0.5).into()),
        (false, circle(0.5).into()),
        (true, Geometry::from(block(1.0, 1.0))),
    ];
    for (path, geometry) in loads {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        world.add_ground(
            &ShapeDef::default().material(SurfaceMaterial::default().tangent_speed(0.03)),
        );
        world.add(&fixed([1.3, 0.5]), &smooth(), block(1.0, 1.0));
        let load = world.add(&unit([0.0, 0.5]), &ShapeDef::default(), geometry);
        world.run(720);
        assert_near(world.at(load).x, 0.3, 0.005);
        assert!(!world.awake(load));
    }
    Ok(())
}

#[test]
fn weak_gravity_keeps_pulling() -> Outcome {
    for (path, dt) in PATHS.into_iter().flat_map(|path| [DT, 0.05, 0.25].map(|dt| (path, dt))) {
        let mut world =
            World::new(&WorldDef::default().gravity([0.0, -0.02]).enable_disc_path(path))?;
        let dropped = world.add(&unit([0.0, 0.0]), &smooth(), circle(0.5));
        let thrown =
            world.add(&dynamic([5.0, 0.0]).linear_velocity([0.0, 0.1]), &smooth(), block(1.0, 1.0));
        let feather = world.add(&unit([10.0, 0.0]).linear_damping(2.0), &smooth(), circle(0.5));
        (0..(10.0 / dt).round() as u32).try_for_each(|_| world.step(dt, 4))?;
        assert_near(world.velocity(dropped).y, -0.2, 1e-3);
        assert_near(world.velocity(thrown).y, -0.1, 1e-3);
        assert_near(world.velocity(feather).y, -0.01, 2e-3);
    }
    Ok(())
}

#[test]
fn a_ball_rolls_down_the_gentlest_slope() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        world.add(&fixed([0.0, 0.0]).angle(-0.002), &ShapeDef::default(), HalfPlane::below(0.0)?);
        let ball = world.add(&dynamic([0.0, 0.6]), &ShapeDef::default(), circle(0.5));
        world.run(600);
        assert_near(world.velocity(ball).x, 10.0 * 0.02 * 2.0 / 3.0, 0.005);
    }
    Ok(())
}

#[test]
fn a_pole_that_is_barely_off_balance_falls() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    world.add_ground(&ShapeDef::default());
    let pole = Capsule::new([0.0, 0.0], [0.0, 4.0], 0.1)?;
    let pole = world.add(&dynamic([0.0, 0.1]).angle(0.001), &ShapeDef::default(), pole);
    world.run(600);
    assert_near(world.body(pole)?.angle(), std::f32::consts::FRAC_PI_2, 0.01);
    assert!(!world.awake(pole));
    Ok(())
}

#[test]
fn a_long_pendulum_does_not_stop_at_the_end_of_its_swing() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    let ceiling = world.create_body(&fixed([0.0, 20.0]))?;
    let bob = world.add(&dynamic([0.25, 0.0]), &smooth(), circle(0.5));
    world.create_joint(&JointDef::new(ceiling, bob, DistanceJoint::rod(20.0)))?;
    world.run(1200);
    // It is one of 0.71 rad/s.
    assert_near(world.at(bob).x, 0.25 * libm::cosf(20.0 * 0.5_f32.sqrt()), 0.02);
    assert!(world.awake(bob));
    Ok(())
}

#[test]
fn what_rests_or_coasts_under_gravity_sleeps_after_half_a_second() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        world.add_ground(&smooth());
        world.add(&dynamic([0.0, 0.5]), &smooth(), block(1.0, 1.0));
        world.add(&dynamic([0.0, 1.5]), &smooth(), circle(0.5));
        world.add(&unit([5.0, 0.5]).linear_velocity([0.04, 0.0]), &smooth(), circle(0.5));
        world.add(
            &unit([9.0, 0.5]).linear_velocity([0.04, 0.0]).linear_damping(0.5),
            &smooth(),
            circle(0.5),
        );
        world.run(40);
        assert_eq!(world.counters().awake_bodies, 0);
    }
    Ok(())
}

#[test]
fn a_restored_world_knows_what_was_accelerating() -> Outcome {
    let mut world = World::new(&WorldDef::default().gravity([0.0, -0.02]))?;
    world.add(&unit([0.0, 0.0]), &smooth(), circle(0.5));
    world.add(&unit([5.0, 0.0]).gravity_scale(1e-3), &smooth(), circle(0.5));
    world.run(27);
    let mut twins = [World::from_snapshot(&world.snapshot())?, world.clone()];
    for _ in 0..30 {
        world.run(1);
        for twin in &mut twins {
            twin.run(1);
            assert_eq!(twin.state_hash(), world.state_hash());
        }
    }
    Ok(())
}

/// The hinge passes the trailer's momentum to the cart, which so slows less than its damping explains.
#[test]
fn hinged_bodies_that_only_coast_sleep_after_half_a_second() -> Outcome {
    let mut world = World::new(&weightless())?;
    let coasting = |x| dynamic([x, 0.0]).linear_velocity([0.04, 0.0]);
    let cart = world.add(&coasting(0.7).linear_damping(0.5), &smooth(), block(1.2, 0.8));
    let trailer = world.add(&coasting(-0.7), &smooth(), block(1.2, 0.8));
    let hinge = JointDef::new(cart, trailer, RevoluteJoint::default());
    world.create_joint(&hinge.world_anchor([0.0, 0.0]))?;
    world.run(40);
    assert!(!world.awake(cart) && !world.awake(trailer));
    Ok(())
}
