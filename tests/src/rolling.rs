//! Circles that are free to turn, on the disc path and off it.

use physics::*;

use crate::support::*;

/// A world of two circles, of which the first may be `fixed_rotation`.
fn glancing_blow(
    path: bool,
    fixed_rotation: bool,
    friction: f32,
) -> Result<(World, [BodyId; 2]), Error> {
    let mut world = World::new(&weightless().enable_disc_path(path))?;
    let shape = ShapeDef::default().friction(friction);
    let first = dynamic([-1.0, 0.0]).linear_velocity([2.0, 0.0]).fixed_rotation(fixed_rotation);
    let second = dynamic([0.5, 0.0]).angular_velocity(1.0);
    let bodies = [world.add(&first, &shape, circle(0.5)), world.add(&second, &shape, circle(1.0))];
    assert_eq!(world.counters().discs, if path { 2 } else { 0 });
    Ok((world, bodies))
}

#[test]
fn rough_circles_leave_a_blow_with_no_slip() -> Outcome {
    for (path, fixed_rotation) in PATHS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (mut world, [a, b]) = glancing_blow(path, fixed_rotation, 1.0)?;
        world.run(1);
        // The second's rim moves at −1 m/s where they meet. An impulse P along it changes a
        // circle's speed by P/m, and that of its rim by 2P/m more if it is free to turn.
        let [mass_a, mass_b] = [a, b].map(|body| world.body(body).unwrap().mass());
        let rim_a = if fixed_rotation { 0.0 } else { 2.0 };
        let impulse = 1.0 / ((1.0 + rim_a) / mass_a + 3.0 / mass_b);
        let (a, b) = (world.body(a)?, world.body(b)?);
        assert_near(a.linear_velocity(), [0.4, -impulse / mass_a], 0.01);
        assert_near(b.linear_velocity(), [0.4, impulse / mass_b], 0.01);
        let spins = [-rim_a * impulse / mass_a / 0.5, 1.0 - 2.0 * impulse / mass_b];
        assert_near(Vec2::new(a.angular_velocity(), b.angular_velocity()), spins, 0.01);
    }
    Ok(())
}

#[test]
fn smooth_circles_keep_their_spin() -> Outcome {
    for path in PATHS {
        let (mut world, [a, b]) = glancing_blow(path, false, 0.0)?;
        world.run(60);
        assert_eq!(
            (world.body(a)?.angular_velocity(), world.body(b)?.angular_velocity()),
            (0.0, 1.0)
        );
        assert!((world.body(b)?.angle() - 1.0).abs() < 1e-3);
    }
    Ok(())
}

#[test]
fn a_spinning_circle_stays_awake_until_damping_stops_it() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&weightless().enable_disc_path(path))?;
        let top = dynamic([0.0, 0.0]).angular_velocity(5.0).angular_damping(1.0);
        let top = world.add(&top, &smooth(), circle(1.0));
        // Its rim slows to 0.05 m/s in ln 100 = 4.6 s, and it then rests for half a second.
        world.run(300);
        assert!(world.awake(top));
        world.run(20);
        assert!(!world.awake(top));
    }
    Ok(())
}

#[test]
fn a_ball_rolls_on_at_any_speed() -> Outcome {
    let cases = [(0.1, 8.0, DT), (0.05, 10.0, DT), (0.4, 30.0, DT), (0.1, 8.0, 1.0 / 30.0)];
    for (path, (radius, speed, dt)) in PATHS.into_iter().flat_map(|path| cases.map(|it| (path, it)))
    {
        // The disc path has another solver for ground that can bounce.
        for restitution in [0.0, 0.2] {
            let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
            world.add_ground(&ShapeDef::default().restitution(restitution));
            let def = dynamic([-90.0, radius])
                .linear_velocity([speed, 0.0])
                .angular_velocity(-speed / radius);
            let ball = world.add(&def, &ShapeDef::default(), circle(radius));
            for _ in 0..(5.0 / dt) as u32 {
                world.step(dt, 4)?;
                assert_near(world.at(ball).y, radius, 0.001);
            }
            assert_near(world.velocity(ball), [speed, 0.0], 0.005 * speed);
        }
    }
    Ok(())
}

#[test]
fn a_sliding_marble_ends_rolling_at_two_thirds_of_its_speed() -> Outcome {
    for (path, center) in PATHS.into_iter().flat_map(|path| [(path, 0.0), (path, 0.3)]) {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        world.add_ground(&ShapeDef::default());
        let def = dynamic([-50.0, 0.1]).linear_velocity([15.0, 0.0]);
        let marble = world.add(&def, &ShapeDef::default(), Circle::new([center, 0.0], 0.1)?);
        world.run(180);
        assert_near(world.velocity(marble), [10.0, 0.0], 0.05);
    }
    Ok(())
}

#[test]
fn a_fast_roller_carries_a_ball_without_letting_it_sink() -> Outcome {
    for path in PATHS {
        let mut world = World::new(&WorldDef::default().enable_disc_path(path))?;
        world.add(
            &BodyDef::new(BodyType::Kinematic).angular_velocity(40.0),
            &smooth(),
            circle(1.0),
        );
        let ball = world.add(&unit([0.0, 1.5]), &smooth(), circle(0.5));
        world.run(30);
        assert_near(world.at(ball), [0.0, 1.5], 0.001);
    }
    Ok(())
}

#[test]
fn a_body_that_is_not_round_keeps_its_spin_limit() -> Outcome {
    let mut world = World::new(&weightless())?;
    let bar = world.add(&dynamic([0.0, 0.0]).angular_velocity(80.0), &smooth(), block(1.0, 0.2));
    world.run(1);
    assert_near(world.body(bar)?.angular_velocity(), std::f32::consts::FRAC_PI_4 / DT, 1e-3);
    Ok(())
}
