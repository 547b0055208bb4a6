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
