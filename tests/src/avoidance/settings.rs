//! Turning avoidance, and its parts, on and off.

use super::*;

#[test]
fn a_unit_alone_moves_just_as_without_avoidance() -> Outcome {
    let mut world = battlefield(true);
    let units = [soldier([0.0, 0.0]), walker([0.0, 200.0], 0, Stance::Moving)]
        .map(|it| world.add_soldier(it, [0.0; 2]));
    for tick in 0..400_u16 {
        let target =
            f32::from(tick / 50 % 3) * 3.0 * Rot::from_angle(0.03 * f32::from(tick)).x_axis();
        world.steer(|_| Some(target))?;
        world.run(1);
        assert_near(world.velocity(units[1]), world.velocity(units[0]), 1e-3);
        assert_eq!(world.body(units[1])?.target_velocity(), target);
    }
    Ok(())
}

#[test]
fn taking_avoidance_away_restores_the_wanted_velocity() -> Outcome {
    let mut world = battlefield(true);
    world.add(&fixed([0.0, 0.0]), &smooth(), block(1.0, 6.0));
    let mover = add_column(&mut world, [1, 1], [-4.0, 0.0], Vec2::X, 0)[0];
    world.run(40);
    assert!(world.velocity(mover).y.abs() > 1.0);
    world.body_mut(mover)?.set_drive(Drive::new(10.0))?;
    assert_eq!(world.body(mover)?.target_velocity(), SPEED * Vec2::X);
    world.run(120);
    assert_near(world.at(mover).x, -1.0, 0.01);
    Ok(())
}

#[test]
fn a_bad_look_ahead_is_refused() -> Outcome {
    let mut world = battlefield(true);
    let unit = world.add_soldier(soldier([0.0, 0.0]), [0.0; 2]);
    for seconds in [-1.0, 11.0, f32::NAN] {
        let drive = Drive::new(5.0).avoidance(Avoidance::default().look_ahead(seconds));
        let error = world.body_mut(unit)?.set_drive(drive).unwrap_err();
        assert!(error.to_string().contains("look_ahead"), "{error}");
        assert_eq!(world.body(unit)?.drive(), Some(Drive::new(10.0)));
    }
    Ok(())
}

#[test]
fn a_mover_ignores_what_lies_beyond_its_remaining_distance() -> Outcome {
    let mut world = battlefield(true);
    world.add(&fixed([1.1, 0.0]), &smooth(), block(1.0, 3.0));
    add_column(&mut world, [20, 4], [16.0, 0.0], -Vec2::X, 0);
    let mover = add_column(&mut world, [1, 1], [-6.0, 0.0], Vec2::X, 0)[0];
    while world.at(mover).x < -0.1 {
        let distance = -world.at(mover).x;
        world.body_mut(mover)?.set_remaining_distance(distance)?;
        world.run(1);
        assert_eq!(world.at(mover).y, 0.0);
    }
    let distance = world.body(mover)?.remaining_distance();
    assert!(distance.is_some() && world.body_mut(mover)?.set_remaining_distance(-1.0).is_err());
    assert_eq!(
        World::from_snapshot(&world.snapshot())?.body(mover)?.remaining_distance(),
        distance
    );
    world.body_mut(mover)?.set_target_velocity(Vec2::ZERO)?;
    assert_eq!(world.body(mover)?.remaining_distance(), None);
    Ok(())
}

#[test]
fn streams_form_lanes_unless_they_share_a_group_that_never_collides() -> Outcome {
    for is_shared in [true, false] {
        let mut world = battlefield(true);
        let units = [Vec2::X, -Vec2::X]
            .map(|it| add_column(&mut world, [25, 5], (-10.0 * it).into(), it, 0));
        for (number, unit) in (1..).zip(units.concat()) {
            let filter = Filter::default().group(if is_shared { -1 } else { -number });
            world.shape_mut(world.shape_of(unit))?.set_filter(filter);
        }
        world.run(140);
        assert_eq!(world.at(units[0][2]).y == 0.0, is_shared);
    }
    Ok(())
}

#[test]
fn each_part_can_be_turned_off() {
    let with = |avoidance, body: BodyDef| body.drive(Drive::new(10.0).avoidance(avoidance));
    let mut world = battlefield(true);
    let blind = with(Avoidance::default().look_ahead(0.0), walker([-10.0, 0.0], 0, Stance::Moving));
    let stubborn =
        with(Avoidance::default().step_aside(false), walker([2.0, 3.0], 0, Stance::Idle));
    let (blind, stubborn) =
        (world.add_soldier(blind, [SPEED, 0.0]), world.add_soldier(stubborn, [0.0; 2]));
    add_column(&mut world, [40, 8], [10.0, 0.0], -Vec2::X, 0);
    world.run(90);
    assert_eq!(world.at(blind).y, 0.0);
    assert_eq!(world.at(stubborn), Vec2::new(2.0, 3.0));
}
