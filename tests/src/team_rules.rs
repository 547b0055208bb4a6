//! The rules of teams under load: nobody gains strength from a stance, or sinks into a neighbour.

use physics::Stance::{Holding, Idle, Moving};
use physics::*;

use crate::support::*;

fn with_teams(disc_path: bool) -> World {
    let mut world = World::new(&weightless().enable_disc_path(disc_path)).unwrap();
    world.set_push_rules(PushRules::for_teams(2));
    world
}

fn member(at: [f32; 2], team: u8, stance: Stance) -> BodyDef {
    soldier(at).push_class(PushClass::of_team(team, stance))
}

#[test]
fn no_stance_lets_a_unit_move_an_enemy() {
    let stances = [Idle, Moving, Holding];
    for (path, ours) in PATHS.into_iter().flat_map(|path| stances.map(|it| (path, it))) {
        for theirs in stances {
            let mut world = with_teams(path);
            let unit = world
                .add_soldier(member([-1.2, 0.0], 0, ours).linear_velocity([8.0, 0.0]), [0.0; 2]);
            let tank = smooth().density(1000.0 * UNIT_DENSITY);
            let tank = world.add(&member([0.0, 0.0], 1, theirs), &tank, circle(0.5));
            world.run(60);
            assert_near(world.at(tank), [0.0, 0.0], 0.01);
            assert_near(world.at(unit), [-1.0, 0.0], 0.1);
        }
    }
}

#[test]
fn a_line_with_gaps_leaks_no_enemy_in_any_stance() {
    for (path, stance) in PATHS.into_iter().flat_map(|path| [(path, Idle), (path, Holding)]) {
        let mut world = with_teams(path);
        for plane in [HalfPlane::below(-0.6), HalfPlane::above(14.1)] {
            world.add(&fixed([0.0, 0.0]), &smooth(), plane.unwrap());
        }
        (0..10_u8).for_each(|y| {
            _ = world.add_soldier(member([0.0, 1.5 * f32::from(y)], 1, stance), [0.0; 2])
        });
        let place =
            |index| [-5.0 - 1.1 * f32::from(index / 12), 0.1 + 1.17 * f32::from(index % 12)];
        let attackers: Vec<_> = (0..200_u8)
            .map(|it| world.add_soldier(member(place(it), 0, Moving), [4.0, 0.0]))
            .collect();
        world.run(900);
        assert_eq!(attackers.iter().filter(|&&it| world.at(it).x > 0.0).count(), 0, "{stance:?}");
    }
}

#[test]
fn a_shove_does_not_sink_a_mover_into_an_ally_that_cannot_give_way() {
    for (path, movers) in PATHS.into_iter().flat_map(|path| [(path, 1_u8), (path, 10)]) {
        let mut world = with_teams(path);
        let dead_end = [HalfPlane::below(-0.5), HalfPlane::above(0.5), HalfPlane::right_of(0.5)];
        dead_end
            .into_iter()
            .for_each(|it| _ = world.add(&fixed([0.0, 0.0]), &smooth(), it.unwrap()));
        let mut row = vec![world.add_soldier(member([0.0, 0.0], 0, Idle), [0.0; 2])];
        row.extend((0..movers).map(|it| {
            world.add_soldier(member([-3.0 - 1.1 * f32::from(it), 0.0], 0, Moving), [4.0, 0.0])
        }));
        for tick in 0..300 {
            world.run(1);
            let (_, deepest) = overlaps(&world, &row, 0.5);
            // A tick of travel is 7 cm.
            assert!(
                deepest < if tick < 200 { 0.15 } else { 0.06 },
                "{movers} at {tick}: {deepest}"
            );
        }
        let resting_place = world.at(row[1]);
        for _ in 0..30 {
            world.run(1);
            assert_near(world.at(row[1]), resting_place, 0.01);
        }
    }
}

#[test]
fn discs_that_stop_blocking_each_other_get_no_sideways_kick() -> Outcome {
    for path in PATHS {
        let mut world = with_teams(path);
        let rough = ShapeDef::default().friction(1.0).density(UNIT_DENSITY);
        let pair = [(-1.0, 0), (1.0, 1)].map(|(side, team)| {
            let unit = world.add(&member([0.5 * side, 0.0], team, Idle), &rough, circle(0.5));
            world.body_mut(unit).unwrap().set_target_velocity([-4.0 * side, 0.0]).unwrap();
            unit
        });
        for class in [PushClass::NEUTRAL, PushClass::of_team(1, Idle), PushClass::NEUTRAL] {
            world.run(30);
            world.body_mut(pair[1])?.set_push_class(class);
            world.run(1);
            pair.iter()
                .for_each(|&it| assert_eq!((world.at(it).y, world.velocity(it).y), (0.0, 0.0)));
        }
    }
    Ok(())
}
