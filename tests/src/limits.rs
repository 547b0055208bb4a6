//! What happens at and past the limits: the world's edge, overflow, heaps, giants and odd steps.

use physics::*;

use crate::support::*;

/// A pile of both kinds of body, on the ground.
fn pile(world: &mut World) -> Vec<BodyId> {
    world.add_ground(&ShapeDef::default());
    let add = |i| {
        let at = [1.01 * (i % 5) as f32, 0.5 + (i / 5) as f32];
        match i % 2 {
            0 => world.add(&unit(at), &ShapeDef::default(), circle(0.5)),
            _ => world.add(&dynamic(at), &ShapeDef::default(), block(1.0, 1.0)),
        }
    };
    (0..20).map(add).collect()
}

fn stops(world: &World) -> Vec<(BodyId, u64, StopCause)> {
    world.stopped_bodies().iter().map(|it| (it.body, it.user_data, it.cause)).collect()
}

#[test]
fn a_body_that_reaches_the_edge_is_stopped_reported_and_disabled() -> Outcome {
    let start = [999_990.0, 50.0];
    for def in [unit(start), dynamic(start), BodyDef::new(BodyType::Kinematic).position(start)] {
        let mut world = World::new(&WorldDef::default())?;
        let others = pile(&mut world);
        let mut control = world.clone();
        // It goes 4 m in a step, so the third would take it over the edge.
        let def = def.linear_velocity([240.0, 0.0]).gravity_scale(0.0).user_data(9);
        let invalid = world.add(&def, &smooth(), circle(0.5));
        for step in 1..=30 {
            world.run(1);
            control.run(1);
            let expected = (step == 3).then_some((invalid, 9, StopCause::OutOfBounds));
            assert_eq!(stops(&world), Vec::from_iter(expected));
        }
        assert_eq!(
            (world.at(invalid), world.velocity(invalid)),
            ([999_998.0, 50.0].into(), Vec2::ZERO)
        );
        assert!(!world.body(invalid)?.is_enabled());
        others.iter().for_each(|&body| assert_near(world.at(body), control.at(body), 1e-4));

        world.body_mut(invalid)?.set_transform([50.0, 50.0], 0.0)?;
        world.body_mut(invalid)?.set_enabled(true);
        world.body_mut(invalid)?.set_linear_velocity([6.0, 0.0])?;
        world.run(10);
        assert_near(world.at(invalid), [51.0, 50.0], 1e-3);
    }
    Ok(())
}

#[test]
fn the_greatest_force_on_the_least_mass_only_reaches_the_speed_limit() -> Outcome {
    for def in [unit([-9.0, 5.0]), dynamic([-9.0, 5.0])] {
        let mut world = World::new(&WorldDef::default())?;
        let others = pile(&mut world);
        let mut control = world.clone();
        let mote = world.add(&def, &smooth().density(2e-18), circle(0.5));
        for _ in 0..30 {
            (0..1000)
                .try_for_each(|_| world.body_mut(mote)?.apply_force([0.0, 1e18], [0.0, 0.0]))?;
            world.run(1);
            control.run(1);
            world.validate()?;
        }
        assert_near(world.velocity(mote), [0.0, 400.0], 0.01);
        others.iter().for_each(|&body| assert_near(world.at(body), control.at(body), 1e-4));
    }
    Ok(())
}

#[test]
fn a_body_that_overflows_is_stopped_and_reported_and_harms_no_other() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    let others = pile(&mut world);
    let mut control = world.clone();
    // Almost no inertia, and a lever arm of 1,000 km.
    let invalid = world.add(&dynamic([-9.0, 0.5]).user_data(9), &smooth(), block(1.0, 1.0));
    let mass = MassData { mass: 1.0, rotational_inertia: 1e-18, ..MassData::default() };
    world.body_mut(invalid)?.set_mass_data(mass)?;
    let ground = world.bodies().next().unwrap().id();
    let slider = JointDef::new(ground, invalid, PrismaticJoint::default());
    let slider = world.create_joint(&slider.local_anchors([1e6, 0.0], [1e6, 1e6]))?;
    for _ in 0..20 {
        world.run(1);
        control.run(1);
        world.validate()?;
        assert_eq!(stops(&world), [(invalid, 9, StopCause::Overflow)]);
    }
    assert_eq!((world.at(invalid), world.velocity(invalid)), ([-9.0, 0.5].into(), Vec2::ZERO));
    others.iter().for_each(|&body| assert_near(world.at(body), control.at(body), 1e-4));

    world.destroy_joint(slider)?;
    world.run(1);
    assert_eq!(stops(&world), []);
    Ok(())
}

#[test]
fn bodies_that_touch_or_hang_on_one_that_overflows_play_on() -> Outcome {
    let mut world = World::new(&WorldDef::default())?;
    let ground = world.create_body(&physics::BodyDef::new(physics::BodyType::Static))?;
    let invalid = world.add(&dynamic([0.0, 0.0]).user_data(9), &smooth(), block(4.0, 1.0));
    let mass = MassData { mass: 1e9, rotational_inertia: 1e-18, ..MassData::default() };
    world.body_mut(invalid)?.set_mass_data(mass)?;
    world.body_mut(invalid)?.set_gravity_scale(0.0)?;
    let slider = JointDef::new(ground, invalid, PrismaticJoint::default());
    world.create_joint(&slider.local_anchors([1e6, 0.0], [1e6, 1e6]))?;
    // Two units are stacked on its centre, and a pendulum hangs from there.
    let column = [1.0, 2.0].map(|y| world.add(&unit([0.0, y]), &smooth(), circle(0.5)));
    let bob = world.add(&dynamic([0.0, -3.0]), &smooth(), circle(0.5));
    let pin = JointDef::new(invalid, bob, physics::RevoluteJoint::default());
    world.create_joint(&pin.local_anchors([0.0, 0.0], [0.0, 3.0]))?;
    // This unit rests off centre. A body with no inertia cannot support it, and must not launch it.
    let off_center = world.add(&unit([1.5, 1.0]), &smooth(), circle(0.5));

    for _ in 0..60 {
        world.run(1);
        world.validate()?;
        assert_eq!(stops(&world), [(invalid, 9, StopCause::Overflow)]);
    }
    for (body, height) in [(column[0], 1.0), (column[1], 2.0), (bob, -3.0)] {
        assert_near(world.at(body), Vec2::new(0.0, height), 0.02);
    }
    assert_near(world.velocity(off_center), Vec2::new(0.0, -10.0), 0.02);
    Ok(())
}

#[test]
fn twenty_thousand_units_on_one_point_spread_in_memory_that_follows_their_number() -> Outcome {
    let peak_bytes = |count: usize, steps| {
        let mut world = World::new(&weightless()).unwrap();
        let memory = allocation_counter::measure(|| {
            for _ in 0..count {
                world.add(&unit([3.0, 4.0]).linear_damping(5.0), &smooth(), circle(0.5));
            }
            world.run(steps);
        });
        (memory.bytes_max as usize / count, world)
    };
    let ((few, _), (many, world)) = (peak_bytes(2_000, 20), peak_bytes(20_000, 20));
    assert!(many < 2 * few && many < 10_000);
    // Overlap is removed at up to 3 m/s, so in a third of a second most move more than 0.1 m.
    let have_left =
        world.poses().filter(|it| it.transform.position.distance([3.0, 4.0].into()) > 0.1);
    assert!(have_left.count() > 10_000);
    world.validate()
}

#[test]
fn coincident_general_bodies_part_without_a_blast() -> Outcome {
    let capsule = Capsule::new([-0.3, 0.0], [0.3, 0.0], 0.2)?;
    for geometry in [Geometry::from(block(1.0, 1.0)), circle(0.5).into(), capsule.into()] {
        let mut world = World::new(&weightless())?;
        let def = dynamic([3.0, 4.0]).linear_damping(5.0).angular_damping(5.0);
        let bodies = [(); 40].map(|()| world.add(&def, &smooth(), geometry));
        world.run(300);
        world.validate()?;
        for body in bodies {
            // The bound is the length of all the bodies laid in a line.
            assert_near(world.at(body), [3.0, 4.0], 21.0);
            let deepest = world
                .body(body)?
                .contacts()
                .map(|it| it.points()[0].separation)
                .min_by(f32::total_cmp);
            assert!(deepest.unwrap_or(0.0) > -0.1, "{geometry:?}: {deepest:?}");
        }
    }
    Ok(())
}

#[test]
fn a_huge_circle_among_small_ones_pushes_them_out_gently() -> Outcome {
    for def in [unit([0.0, -1000.0]), dynamic([0.0, -1000.0])] {
        let mut world = World::new(&weightless())?;
        let giant = world.add(&def, &smooth(), circle(1000.0));
        let at = |i: u32| [0.5 * (i % 50) as f32 - 12.0, -0.2 - 0.5 * (i / 50) as f32];
        let add = |i| world.add(&unit(at(i)).linear_damping(5.0), &smooth(), circle(0.1));
        let small: Vec<_> = (0..200).map(add).collect();
        world.run(120);
        assert_near(world.at(giant), [0.0, -1000.0], 0.01);
        for body in small {
            let height = world.at(body).distance(world.at(giant)) - 1000.0;
            assert!((0.08..3.0).contains(&height), "{height}");
        }
    }
    Ok(())
}

#[test]
fn the_shortest_and_longest_steps_stay_finite_and_bounded() -> Outcome {
    for steps in [[1e-9; 2], [10.0; 2], [1e-9, 10.0], [1e-9, DT]] {
        for sub_steps in [1, 4] {
            let mut world = World::new(&WorldDef::default())?;
            let bodies = pile(&mut world);
            world.run(20);
            for dt in steps.repeat(5) {
                let before = bodies.iter().map(|&body| world.at(body)).collect::<Vec<_>>();
                world.step(dt, sub_steps)?;
                world.validate()?;
                assert_eq!(stops(&world), []);
                for (&body, before) in bodies.iter().zip(before) {
                    // The bound is a step at the speed limit, plus the push out of the ground.
                    assert_near(world.at(body), before, 400.1 * dt + 0.5);
                }
            }
        }
    }
    Ok(())
}

#[test]
fn spin_keeps_to_its_limit_in_a_step_too_short_to_turn_far() -> Outcome {
    let mut world = World::new(&weightless())?;
    let top = world.add(&dynamic([0.0, 0.0]), &smooth(), block(1.0, 1.0));
    world.body_mut(top)?.apply_torque(1e18)?;
    world.step(1e-8, 4)?;
    assert_eq!(world.body(top)?.angular_velocity(), 1e6);
    world.validate()
}

#[test]
fn a_vehicle_that_is_stopped_as_it_turns_keeps_its_origin_and_centre_together() -> Outcome {
    let mut world = World::new(&weightless())?;
    let def = unit([0.0, 0.0]).drive(Drive::new(10.0).turn_rate(30.0));
    let vehicle = world.add(&def, &smooth(), Circle::new([40.0, 0.0], 0.5)?);
    let mut body = world.body_mut(vehicle)?;
    body.set_transform([0.0, 999_999.0], 0.0)?;
    body.set_target_velocity([0.0, 240.0])?;
    body.set_linear_velocity([0.0, 240.0])?;
    world.run(1);
    assert_eq!(stops(&world), [(vehicle, 0, StopCause::OutOfBounds)]);
    let body = world.body(vehicle)?;
    assert_near(body.world_point([40.0, 0.0]), body.world_center(), 0.2);
    world.validate()
}
