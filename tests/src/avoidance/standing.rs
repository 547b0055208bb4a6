//! Standing units that make way.

use super::*;

/// A block of 20 by 20 idle allies from x = 0 on, asleep, and their places.
fn add_camp(world: &mut World, stance: Stance) -> Vec<(BodyId, Vec2)> {
    let places = formation(400, 20, [0.0, 0.0], -Vec2::X, 1.15);
    let camp = places
        .into_iter()
        .map(|it| (world.add_soldier(walker(it, 0, stance), [0.0; 2]), it))
        .collect();
    world.run(60);
    assert_eq!(world.counters().sleeping_bodies, 400);
    camp
}

fn assert_back_and_asleep(world: &World, camp: &[(BodyId, Vec2)]) {
    let shifts = || camp.iter().map(|&(unit, place)| world.at(unit).distance(place));
    let greatest = shifts().max_by(f32::total_cmp).unwrap();
    assert!(greatest < 0.3, "{greatest}");
    assert_eq!(camp.iter().filter(|it| world.awake(it.0)).count(), 0);
}

#[test]
fn a_camp_parts_for_a_column_and_then_returns_and_sleeps() {
    for disc_path in PATHS {
        let mut world = battlefield(disc_path);
        let camp = add_camp(&mut world, Stance::Idle);
        let column = add_column(&mut world, [24, 4], [-5.0, 0.3], Vec2::X, 0);
        assert!(time_until(&mut world, &column, is_past(25.0)) < 1.15 * 35.75 / SPEED);
        world.run(600);
        assert_back_and_asleep(&world, &camp);
    }
}

#[test]
fn a_lone_mover_wakes_only_those_near_its_way() {
    for track in [0.0, 0.3, 0.575, 2.0] {
        let mut world = battlefield(true);
        let camp = add_camp(&mut world, Stance::Idle);
        let mover = add_column(&mut world, [1, 1], [-5.0, track], Vec2::X, 0)[0];
        let mut woken = std::collections::BTreeSet::new();
        for _ in 0..450 {
            world.run(1);
            woken.extend((0..400).filter(|&it| world.awake(camp[it].0)));
        }
        assert!(world.at(mover).x > 23.0);
        // It has to move a file on each side by 0.43 m or more, and the gaps between files are 0.15 m.
        // So three or four files of twenty must move on each side.
        assert!(woken.len() <= 2 * 4 * 20, "{}", woken.len());
        world.run(300);
        assert_back_and_asleep(&world, &camp);
    }
}

#[test]
fn nobody_makes_way_for_what_cannot_push_it() {
    let cases = [(Stance::Holding, 0, false), (Stance::Idle, 1, false), (Stance::Idle, 0, true)];
    for (stance, team, has_wall) in cases {
        let mut world = battlefield(true);
        if has_wall {
            world.add(&fixed([0.0, 11.6]), &smooth(), block(200.0, 0.2));
        }
        let camp = add_camp(&mut world, stance);
        add_column(&mut world, [40, 4], [-5.0, 14.0], Vec2::X, team);
        for _ in 0..50 {
            world.run(10);
            assert!(camp.iter().all(|it| !world.awake(it.0)), "{stance:?}");
        }
    }
}

#[test]
fn a_unit_that_is_thrown_or_placed_stays_where_it_lands() -> Outcome {
    let mut world = battlefield(true);
    let [thrown, placed] =
        [0.0, 20.0].map(|y| world.add_soldier(walker([0.0, y], 0, Stance::Idle), [0.0; 2]));
    world.run(60);
    world.body_mut(thrown)?.set_linear_velocity([10.0, 0.0])?;
    world.body_mut(placed)?.set_transform([3.0, 20.0], 0.0)?;
    world.run(300);
    // v² / 2a
    assert_near(world.at(thrown), [5.0, 0.0], 0.05);
    assert_near(world.at(placed), [3.0, 20.0], 0.0);
    assert!(!world.awake(thrown) && !world.awake(placed));
    Ok(())
}

#[test]
fn units_whose_places_are_taken_give_up_and_sleep() -> Outcome {
    let mut world = battlefield(true);
    let places = formation(25, 5, [0.0, 0.0], -Vec2::X, 1.15);
    places.into_iter().for_each(|it| _ = world.add_soldier(walker(it, 0, Stance::Idle), [0.0; 2]));
    let column = add_column(&mut world, [25, 5], [-6.0, 0.0], Vec2::X, 0);
    time_until(&mut world, &column, is_past(-0.8));
    for unit in column {
        world.body_mut(unit)?.set_target_velocity(Vec2::ZERO)?;
        world.body_mut(unit)?.set_push_class(PushClass::of_team(0, Stance::Idle));
    }
    let all: Vec<_> = world.bodies().map(|it| it.id()).collect();
    let time = time_until(&mut world, &all, |it| !it.is_awake());
    assert!(time < 5.0, "{time}");
    Ok(())
}

#[test]
fn a_camp_saved_while_parted_returns_in_another_release() -> Outcome {
    let mut world = battlefield(true);
    let camp = add_camp(&mut world, Stance::Idle);
    add_column(&mut world, [24, 4], [-5.0, 0.3], Vec2::X, 0);
    world.run(240);
    assert!(camp.iter().any(|&(unit, place)| world.at(unit).distance(place) > 2.0));
    let mut later =
        World::from_snapshot(&crate::snapshots::from_another_release(&world.snapshot()))?;
    later.run(900);
    assert_back_and_asleep(&later, &camp);
    Ok(())
}

#[test]
fn a_building_does_not_shoot_a_standing_unit_out_past_an_enemy() {
    // The building pushes it along y at 3 m/s, and the enemy's side turns that into 3 / tan(slant).
    for (disc_path, slant) in PATHS.into_iter().flat_map(|it| [0.1, 0.2, 0.3].map(|at| (it, at))) {
        let mut world = battlefield(disc_path);
        let unit = world.add_soldier(walker([0.0, -0.2], 0, Stance::Idle), [0.0; 2]);
        let place = world.at(unit) + Rot::from_angle(slant).y_axis();
        world.add_soldier(walker(place, 1, Stance::Holding), [0.0; 2]);
        world.add(&fixed([0.0, -2.5]), &smooth(), block(20.0, 5.0));
        for _ in 0..120 {
            world.run(1);
            assert!(world.velocity(unit).length() < 3.01, "{}", world.velocity(unit));
        }
        assert!(world.at(unit).y > 0.48);
    }
}
