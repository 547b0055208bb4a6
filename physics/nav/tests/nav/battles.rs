//! Whole scenes: mixed sizes, vehicles, doors, blasts, and armies that swap ends.

use physics::*;
use throng_nav::Outcome;

use crate::support::{Battle, SPEED, Settings, hills};
use crate::swap;

/// A wall at x = 40 with the given doors.
fn divided(settings: Settings, doors: &[std::ops::Range<f32>]) -> Battle {
    Battle::new(settings, [80, 64], |x, y| {
        (40.0..42.0).contains(&x) && !doors.iter().any(|it| it.contains(&y))
    })
}

/// Plays until `units` have stopped, and returns the y at which each passed the wall.
#[track_caller]
fn crossings(battle: &mut Battle, units: &[BodyId], limit: f32) -> Vec<f32> {
    let mut found = vec![None; units.len()];
    battle.play_until(limit, |battle| {
        for (found, &unit) in found.iter_mut().zip(units) {
            *found = found.or(Some(battle.position(unit)).filter(|at| at.x > 41.0).map(|at| at.y));
        }
        battle.moving(units).next().is_none()
    });
    battle.finish(units, 0.01);
    assert_eq!(battle.count(Outcome::Arrived), units.len());
    found.into_iter().map(Option::unwrap).collect()
}

#[test]
fn in_one_order_each_size_takes_a_door_that_it_fits() {
    for settings in [
        Settings::USUAL,
        Settings::PLAIN,
        Settings { hertz: 15, scale: 32.0, tile_size: 0.5, ..Settings::USUAL },
    ] {
        let mut battle = divided(settings, &[10.0..11.0, 26.0..28.0, 50.0..54.0]);
        let units = [(10.0, 0.4), (15.0, 0.5), (20.0, 0.95), (26.0, 1.8)]
            .map(|(x, radius)| battle.unit([x, 10.0], radius));
        battle.send(&units, [60.0, 10.0]);
        let doors: Vec<_> =
            crossings(&mut battle, &units, 45.0).iter().map(|y| (y / 20.0) as u8).collect();
        assert_eq!(doors, [0, 0, 1, 2], "{settings:?}");
    }
}

#[test]
fn a_crowd_walks_to_a_wide_gate_rather_than_queue_at_a_narrow_door() {
    // The wall's place within a sector must not matter.
    for wall in [32.0, 33.0, 38.0, 40.0] {
        let is_door = |y| (15.0..17.0).contains(&y) || (40.0..52.0).contains(&y);
        let mut battle = Battle::new(Settings::USUAL, [80, 64], |x, y| {
            (wall..wall + 1.0).contains(&x) && !is_door(y)
        });
        let army = battle.army([14.0, 16.0], 300);
        battle.send(&army, [62.0, 16.0]);
        let by_the_gate = crossings(&mut battle, &army, 40.0).iter().filter(|&&y| y > 28.0).count();
        assert!(by_the_gate > 270, "{by_the_gate} with the wall at {wall}");
    }
}

#[test]
fn a_mixed_army_passes_a_door_at_15_hertz() {
    let mut battle = divided(Settings { hertz: 15, ..Settings::USUAL }, &[30.0..34.0, 0.0..0.0]);
    let place = |index: usize| [6.0 + 2.0 * (index % 12) as f32, 16.0 + 2.0 * (index / 12) as f32];
    let army: Vec<_> = (0..180)
        .map(|index| battle.unit(place(index), [0.38, 0.5, 0.5, 0.5, 0.95][index % 5]))
        .collect();
    battle.send(&army, [62.0, 20.0]);
    crossings(&mut battle, &army, 60.0);
    assert!(battle.play_until(5.0, |it| it.is_asleep()).is_some());
}

/// A box of 4×2 m that turns slowly, and moves only forward.
fn tank(battle: &mut Battle, at: [f32; 2]) -> BodyId {
    let drive = battle.drive(8.0).turn_rate(1.0).max_torque(200.0).move_angle(0.4);
    let body = BodyDef::new(BodyType::Dynamic)
        .position(at)
        .drive(drive)
        .push_class(PushClass::of_team(0, Stance::Idle));
    let hull = (body, ShapeDef::default().friction(0.0), Polygon::make_box(2.0, 1.0).unwrap());
    battle.world.create_bodies(&[hull]).unwrap()[0]
}

#[test]
fn tanks_pass_a_door_lengthwise() {
    for (settings, count) in [(Settings::USUAL, 1), (Settings::PLAIN, 1), (Settings::USUAL, 6)] {
        let mut battle = divided(settings, &[10.0..11.0, 30.0..34.0 - f32::from(count == 1)]);
        let tanks: Vec<_> =
            (0..count).map(|index| tank(&mut battle, [30.0, 6.0 + 5.0 * index as f32])).collect();
        battle.send(&tanks, [55.0, 10.0]);
        crossings(&mut battle, &tanks, 60.0);
        let sleep_time = battle.play_until(30.0, |it| it.is_asleep());
        assert!(sleep_time.is_some_and(|it| it < 5.0), "{count}: {sleep_time:?}");
    }
}

#[test]
fn a_tank_turns_round_for_a_goal_just_behind_it() {
    let mut battle = Battle::new(Settings::USUAL, [40, 40], |_, _| false);
    let tank = tank(&mut battle, [20.0, 20.0]);
    battle.send(&[tank], [17.0, 20.0]);
    battle.finish(&[tank], 10.0);
    assert!(battle.spread(&[tank], [17.0, 20.0]) < 0.6, "{}", battle.position(tank));
}

#[test]
fn a_slow_unit_is_not_taken_for_a_stuck_one() {
    let mut battle = Battle::new(Settings { hertz: 15, ..Settings::USUAL }, [20, 20], |_, _| false);
    let unit = battle.unit([5.0, 5.0], 0.5);
    battle.navigator.move_to(&battle.world, &[unit], [7.0, 5.0], 0.02).unwrap();
    battle.finish(&[unit], 110.0);
    assert!(battle.spread(&[unit], [7.0, 5.0]) < 0.15);
}

#[test]
fn units_that_are_thrown_or_moved_far_off_course_still_arrive() {
    let mut battle =
        Battle::new(Settings::USUAL, [160, 120], |x, y| (60.0..62.0).contains(&x) && y > 30.0);
    let army = battle.army([90.0, 15.0], 60);
    battle.send(&army, [140.0, 15.0]);
    battle.play(5.0);
    for (index, &unit) in army.iter().enumerate().skip(1) {
        let direction = Rot::from_angle(index as f32) * Vec2::X;
        battle.world.body_mut(unit).unwrap().set_linear_velocity(20.0 * direction).unwrap();
    }
    battle.world.body_mut(army[0]).unwrap().set_transform([10.0, 110.0], 0.0).unwrap();
    battle.finish(&army, 20.0 + 180.0 / SPEED);
    assert_eq!(battle.count(Outcome::Arrived), 60);
    assert!(battle.spread(&army, [140.0, 15.0]) < 8.0);
}

#[test]
fn two_armies_swap_ends_among_hills_while_buildings_go_up() {
    for (seed, hertz) in [(1, 60), (2, 15), (3, 30)] {
        let (hills, ends) = (hills(seed, 24.0), [Vec2::new(20.0, 20.0), Vec2::new(180.0, 140.0)]);
        let is_solid =
            |x, y| hills(x, y) && ends.iter().all(|end| end.distance(Vec2::new(x, y)) > 25.0);
        let mut battle = Battle::new(Settings { hertz, ..Settings::USUAL }, [200, 160], is_solid);
        let report = swap::play(&mut battle, ends, 300);
        let is_in_time = report.time_ratio.is_some_and(|it| it < 2.5)
            && report.sleep_time.is_some_and(|it| it < 5.0);
        assert!(
            is_in_time && report.arrived == 600 && report.buildings > 5 && report.farthest < 18.0,
            "{report:?}"
        );
    }
}
