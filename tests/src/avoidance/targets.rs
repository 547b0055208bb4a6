//! Units that make for a body.

use super::*;

/// Names `target` for each of `units`, and keeps them heading for it for ten seconds.
fn close_in(world: &mut World, units: &[BodyId], target: BodyId) -> Outcome {
    units.iter().try_for_each(|&it| world.body_mut(it)?.set_target_body(target))?;
    (0..600).try_for_each(|_| {
        let goal = world.at(target);
        world.steer(|it| it.target_body().map(|_| SPEED * (goal - it.position()).normalize()))?;
        world.step(DT, 4)
    })
}

#[test]
fn a_gang_that_names_a_box_pushes_it_with_all_its_strength() -> Outcome {
    for (count, names_it, moves_it) in [(9, true, false), (12, true, true), (12, false, false)] {
        let mut world = battlefield(true);
        let cargo = unit([0.0, 0.0]).ground_friction(GroundFriction::new(95.0, 0.0));
        let cargo = world.add(&cargo, &smooth(), block(2.0, 8.0));
        for unit in add_column(&mut world, [count, 4], [-4.0, 0.0], Vec2::X, 0) {
            world.body_mut(unit)?.set_target_body(names_it.then_some(cargo))?;
        }
        world.run(600);
        assert_near(world.velocity(cargo), [if moves_it { SPEED } else { 0.0 }, 0.0], 0.01);
    }
    Ok(())
}

#[test]
fn attackers_spread_round_their_target() -> Outcome {
    // A ring of units of radius 0.5 round one of radius r has room for π / asin(0.5 / (r + 0.5)).
    for (body, radius, count, room) in [
        (walker([0.0, 0.0], 1, Stance::Holding), 0.5, 8, 6),
        (fixed([0.0, 0.0]), 2.0, 20, 15),
        (walker([0.0, 0.0], 1, Stance::Idle), 2.0, 40, 15),
    ] {
        let mut world = battlefield(true);
        let target = world.add(&body, &smooth(), circle(radius));
        let attackers = add_column(&mut world, [count, 2], [-8.0, 0.0], Vec2::X, 0);
        close_in(&mut world, &attackers, target)?;
        let in_reach = attackers.iter().filter(|&&it| world.at(it).length() < radius + 0.6).count();
        // Those that take their places at random fill three quarters of it, by Rényi's parking constant.
        assert!(4 * in_reach >= 3 * room, "{in_reach} of {room}");
        let is_behind = |&it: &BodyId| world.at(it).distance((radius + 0.5) * Vec2::X) < 1.2;
        assert!(attackers.iter().any(is_behind));
        assert_near(world.at(target), [0.0, 0.0], 0.01);
    }
    Ok(())
}

#[test]
fn attackers_go_round_a_box_and_meet_an_oncoming_enemy() -> Outcome {
    let mut world = battlefield(true);
    world.add(&fixed([-8.0, 0.0]), &smooth(), block(1.0, 3.0));
    let ours = add_column(&mut world, [9, 3], [-15.0, 0.0], Vec2::X, 0);
    let theirs = add_column(&mut world, [9, 3], [15.0, 0.0], -Vec2::X, 1);
    for (&a, &b) in ours.iter().zip(&theirs) {
        world.body_mut(a)?.set_target_body(theirs[1])?;
        world.body_mut(b)?.set_target_body(ours[1])?;
    }
    for _ in 0..360 {
        let goals = [world.at(ours[1]), world.at(theirs[1])];
        let goal = |it: &BodyRef| goals[usize::from(ours.contains(&it.id()))];
        world.steer(|it| Some(SPEED * (goal(&it) - it.position()).normalize()))?;
        world.run(1);
    }
    let gap = world.at(ours[1]).distance(world.at(theirs[1]));
    assert!(gap < 2.5, "{gap}");
    Ok(())
}

#[test]
fn a_target_is_checked_and_is_forgotten_when_destroyed() -> Outcome {
    let mut world = battlefield(true);
    let [unit, target] =
        [0.0, 5.0].map(|x| world.add_soldier(walker([x, 0.0], 0, Stance::Idle), [0.0; 2]));
    let undriven = world.add(&dynamic([9.0, 0.0]), &smooth(), circle(0.5));
    world.body_mut(unit)?.set_target_body(target)?;
    assert!(world.body_mut(unit)?.set_target_body(unit).is_err());
    assert!(world.body_mut(undriven)?.set_target_body(target).is_err());
    assert_eq!(World::from_snapshot(&world.snapshot())?.body(unit)?.target_body(), Some(target));

    world.destroy_body(target)?;
    world.add(&dynamic([5.0, 0.0]), &smooth(), circle(0.5));
    assert_eq!(world.body(unit)?.target_body(), None);
    assert!(world.body_mut(unit)?.set_target_body(target).is_err());
    assert_eq!(World::from_snapshot(&world.snapshot())?.state_hash(), world.state_hash());
    Ok(())
}
