//! Stopping: alone, together, short of the goal, and giving up.

use physics::{BodyId, PushClass, Stance, Vec2};
use throng_nav::{OrderDef, Outcome, Status};

use crate::support::{Battle, SPEED, Settings};

const BOTH: [Settings; 2] = [Settings::USUAL, Settings::PLAIN];

fn stance(battle: &Battle, unit: BodyId) -> Stance {
    battle.world.body(unit).unwrap().push_class().team().unwrap().1
}

/// The radius of a circle that `count` soldiers cover half of.
fn loose_radius(count: usize) -> f32 {
    (0.5 * count as f32).sqrt() + 0.5
}

#[test]
fn a_lone_unit_stops_on_its_goal_at_any_rate_scale_and_tile_size() {
    for (hertz, scale, tile_size) in
        [(60, 1.0, 1.0), (15, 1.0, 1.0), (30, 64.0, 0.25), (15, 0.01, 4.0), (60, 1.0, 8.0)]
    {
        let settings = Settings { hertz, scale, tile_size, ..Settings::USUAL };
        let mut battle =
            Battle::new(settings, [64, 64], |x, y| (24.0..32.0).contains(&x) && y < 40.0);
        let (unit, goal) = (battle.unit([10.0, 10.0], 0.5), Vec2::new(50.3, 12.9));
        battle.send(&[unit], goal);
        battle.play(0.2);
        assert_eq!(
            (battle.navigator.status(unit), stance(&battle, unit)),
            (Some(Status::Walking), Stance::Moving)
        );

        // The taut string round the end of the wall is 73.9 m.
        let time = battle.finish(&[unit], 30.0);
        assert!(time < 1.15 * 73.9 / SPEED + 1.0, "{time} s with {settings:?}");
        assert!(battle.play_until(2.0, |it| it.is_asleep()).is_some());
        assert!(
            battle.spread(&[unit], goal) < 0.2,
            "at {} with {settings:?}",
            battle.position(unit)
        );
        assert_eq!((battle.count(Outcome::Arrived), stance(&battle, unit)), (1, Stance::Idle));
        assert_eq!((battle.navigator.order_count(), battle.navigator.field_count()), (0, 0));
    }
}

#[test]
fn groups_of_any_size_gather_and_sleep() {
    for (settings, count) in
        BOTH.into_iter().flat_map(|it| [2, 5, 30, 600].map(|count| (it, count)))
    {
        let mut battle = Battle::new(settings, [110, 60], |_, _| false);
        let (army, goal) = (battle.army([25.0, 30.0], count), [80.0, 30.0]);
        battle.send(&army, goal);
        battle.finish(&army, 25.0);
        assert!(battle.play_until(5.0, |it| it.is_asleep()).is_some(), "{count} with {settings:?}");
        assert_eq!(battle.count(Outcome::Arrived), count);
        assert!(
            battle.spread(&army, goal) < loose_radius(count),
            "{count}: {} m",
            battle.spread(&army, goal)
        );
    }
}

#[test]
fn a_group_does_not_circle_round_its_goal() {
    for (hertz, count) in [(60, 50), (15, 150), (60, 400)] {
        let mut battle =
            Battle::new(Settings { hertz, ..Settings::USUAL }, [110, 60], |_, _| false);
        let (army, goal) = (battle.army([20.0, 30.0], count), Vec2::new(80.0, 32.0));
        battle.send(&army, goal);
        let mut last: Vec<_> = army.iter().map(|&unit| battle.position(unit)).collect();
        let mut walked = 0.0;
        battle.play_until(25.0, |battle| {
            for (last, &unit) in last.iter_mut().zip(&army) {
                walked += std::mem::replace(last, battle.position(unit)).distance(*last);
            }
            battle.is_asleep()
        });
        // The group's middle moves 60 m. A lap at half its radius would add over three radii.
        let walked = walked / count as f32;
        assert!(walked < 60.0 + loose_radius(count), "{count} walked {walked} m each");
        assert!(battle.is_asleep() && battle.count(Outcome::Arrived) == count, "{count}");
    }
}

#[test]
fn a_unit_drops_its_target_as_it_sets_off_and_its_distance_as_it_is_paused() {
    let mut battle = Battle::new(Settings::USUAL, [60, 20], |_, _| false);
    let [unit, enemy] = [10.0, 5.0].map(|x| battle.unit([x, 10.0], 0.5));
    battle.send(&[unit], [50.0, 10.0]);
    for _ in 0..2 {
        battle.world.body_mut(unit).unwrap().set_target_body(enemy).unwrap();
        battle.navigator.set_paused(unit, false);
        battle.play(0.5);
        let body = battle.world.body(unit).unwrap();
        assert_eq!(body.target_body(), None);
        assert!((body.remaining_distance().unwrap() - (50.0 - body.position().x)).abs() < 0.5);

        battle.navigator.set_paused(unit, true);
        battle.tick();
        assert_eq!(battle.world.body(unit).unwrap().remaining_distance(), None);
    }
}

#[test]
fn a_group_fills_a_corner_and_a_dead_end() {
    // 200 soldiers take up 314 m² at half cover: a quarter circle of 20 m, or 79 m of the corridor.
    let is_corridor_wall = |x: f32, y: f32| x > 30.0 && y > 4.0;
    for settings in BOTH {
        for (goal, reach) in [([0.5, 49.5], 21.0), ([119.0, 2.0], 79.0)] {
            let mut battle = Battle::new(settings, [120, 50], is_corridor_wall);
            let army = battle.army([15.0, 12.0], 200);
            battle.send(&army, goal);
            battle.finish(&army, 60.0);
            assert!(
                battle.play_until(5.0, |it| it.is_asleep()).is_some(),
                "{goal:?} with {settings:?}"
            );
            assert_eq!(battle.count(Outcome::Arrived), 200, "{goal:?} with {settings:?}");
            assert!(
                battle.spread(&army, goal) < reach,
                "{goal:?}: {} m",
                battle.spread(&army, goal)
            );
        }
    }
}

#[test]
fn a_thousand_that_press_into_a_corner_fall_asleep() {
    let mut battle = Battle::new(Settings::USUAL, [70, 60], |_, _| false);
    let army = battle.army([40.0, 25.0], 1000);
    battle.send(&army, [69.5, 0.5]);
    battle.finish(&army, 40.0);
    assert_eq!(battle.count(Outcome::Arrived), 1000);
    assert!(battle.play_until(3.0, |it| it.is_asleep()).is_some());
}

#[test]
fn a_queue_at_a_door_does_not_stop_short_of_a_goal_just_behind_it() {
    for settings in BOTH {
        let mut battle = Battle::new(settings, [70, 50], |x, y| {
            (35.0..36.0).contains(&x) && !(24.0..27.0).contains(&y)
        });
        let army = battle.army([18.0, 25.0], 250);
        battle.send(&army, [47.0, 25.0]);
        battle.finish(&army, 70.0);
        let behind = army.iter().filter(|&&unit| battle.position(unit).x < 35.0).count();
        assert_eq!((battle.count(Outcome::Arrived), behind), (250, 0), "{settings:?}");
    }
}

#[test]
fn units_sent_to_one_point_by_separate_calls_are_one_group() {
    let mut battle = Battle::new(Settings::USUAL, [90, 50], |_, _| false);
    let army = battle.army([20.0, 25.0], 150);
    army.iter().for_each(|&unit| battle.send(&[unit], [65.0, 25.0]));
    assert_eq!(battle.navigator.order_count(), 1);
    battle.finish(&army, 20.0);
    assert!(battle.spread(&army, [65.0, 25.0]) < loose_radius(150));
}

#[test]
fn an_order_that_is_repeated_in_every_tick_still_ends() {
    let mut battle = Battle::new(Settings::USUAL, [60, 40], |_, _| false);
    let army = battle.army([10.0, 20.0], 20);
    let time = battle.play_until(20.0, |battle| {
        battle.stops.len() == 20 || {
            battle.send(&army, [45.0, 20.0]);
            false
        }
    });
    assert!(time.is_some());
}

#[test]
fn a_chaser_whose_goal_changes_in_every_tick_goes_round_a_wall() {
    let mut battle =
        Battle::new(Settings::USUAL, [60, 60], |x, y| (30.0..31.0).contains(&x) && y < 40.0);
    let unit = battle.unit([20.0, 10.0], 0.5);
    let time = battle.play_until(25.0, |battle| {
        let prey = Vec2::new(40.0, 10.0 + 0.1 * battle.seconds());
        battle.send(&[unit], prey);
        battle.position(unit).distance(prey) < 1.0
    });
    assert!(time.is_some());
}

#[test]
fn a_group_arrives_where_another_stands() {
    for (settings, stance) in
        BOTH.into_iter().flat_map(|it| [(it, Stance::Idle), (it, Stance::Holding)])
    {
        let mut battle = Battle::new(settings, [80, 50], |_, _| false);
        let goal = [55.0, 25.0];
        for unit in battle.army(goal, 40) {
            battle.world.body_mut(unit).unwrap().set_push_class(PushClass::of_team(0, stance));
        }
        let army = battle.army([15.0, 25.0], 100);
        battle.send(&army, goal);
        battle.finish(&army, 25.0);
        assert!(
            battle.play_until(5.0, |it| it.is_asleep()).is_some(),
            "{stance:?} with {settings:?}"
        );
        assert_eq!(battle.count(Outcome::Arrived), 100, "{stance:?} with {settings:?}");
    }
}

#[test]
fn a_group_stops_at_the_wall_nearest_to_an_unreachable_goal() {
    // The crowd is chaotic, so one start could pass by luck.
    for shift in 0..12 {
        let mut battle = Battle::new(Settings::USUAL, [80, 50], |x, _| (50.0..52.0).contains(&x));
        let army = battle.army([15.0 + 0.07 * shift as f32, 10.0], 60);
        battle.send(&army, [60.0, 30.0]);
        battle.finish(&army, 20.0);
        assert_eq!(battle.count(Outcome::Unreachable), 60);
        let spread = battle.spread(&army, [50.0, 30.0]);
        // A half circle, round any of the nodes within 2.5 m, which are all about as near to the goal.
        assert!(spread < loose_radius(120) + 2.5, "{spread} m");
        assert!(battle.play_until(5.0, |it| it.is_asleep()).is_some());
    }
}

#[test]
fn units_give_up_at_a_line_of_enemies_unless_they_are_fighting() {
    for settings in BOTH {
        let mut battle = Battle::new(settings, [60, 6], |_, _| false);
        for y in 0..6 {
            let enemy = battle.unit([30.0, 0.5 + y as f32], 0.5);
            battle
                .world
                .body_mut(enemy)
                .unwrap()
                .set_push_class(PushClass::of_team(1, Stance::Holding));
        }
        let army = battle.army([10.0, 3.0], 10);
        battle.send(&army, [55.0, 3.0]);
        battle.navigator.set_paused(army[0], true);
        battle.play(30.0);
        assert_eq!(
            (battle.stops.len(), battle.navigator.status(army[0])),
            (0, Some(Status::Paused))
        );
        assert_eq!(battle.world.body(army[0]).unwrap().target_velocity(), Vec2::ZERO);

        battle.navigator.set_paused(army[0], false);
        assert!(battle.finish(&army, 25.0) > 10.0);
        assert_eq!(battle.count(Outcome::GaveUp), 10);
        assert!(battle.play_until(5.0, |it| it.is_asleep()).is_some());
    }
}

#[test]
fn an_army_that_churns_against_a_line_of_enemies_gives_up() {
    // The walk takes under 10 s and the wait 11 s. Two groups take ground from each other, and each
    // waits while the other gains.
    for (hertz, orders, limit) in [(60, 1, 21.0), (15, 1, 21.0), (30, 2, 120.0)] {
        let mut battle = Battle::new(Settings { hertz, ..Settings::USUAL }, [60, 20], |_, _| false);
        for y in 0..20 {
            let enemy = battle.unit([40.0, 0.5 + y as f32], 0.5);
            let holding = PushClass::of_team(1, Stance::Holding);
            battle.world.body_mut(enemy).unwrap().set_push_class(holding);
        }
        let army = battle.army([17.0, 10.0], 208);
        for (index, units) in army.chunks(208 / orders).enumerate() {
            battle.send(units, [55.0, 10.0 + index as f32]);
        }
        let time = battle.finish(&army, limit);
        assert!(time > 15.0 && battle.count(Outcome::GaveUp) == 208, "{time} s at {hertz} Hz");
        assert!(battle.play_until(12.0, |it| it.is_asleep()).is_some(), "at {hertz} Hz");
    }
}

#[test]
fn groups_wait_their_turn_at_a_door_for_longer_than_their_patience() {
    let mut battle = Battle::new(Settings { hertz: 30, ..Settings::USUAL }, [100, 50], |x, y| {
        (50.0..51.0).contains(&x) && !(24.0..26.0).contains(&y)
    });
    let army = battle.army([35.0, 25.0], 240);
    let (first, last) = army.split_at(200);
    battle.send(first, [85.0, 12.0]);
    battle.send(last, [85.0, 38.0]);
    assert!(battle.finish(&army, 120.0) > 30.0);
    assert_eq!(battle.count(Outcome::Arrived), 240);
}

#[test]
fn a_range_counts_from_the_edge_of_a_building_unless_that_is_walled_in() {
    let center = Vec2::new(42.0, 30.0);
    for (range, radius, is_walled_in) in
        [(8.0, 0.5, false), (0.1, 0.5, false), (2.0, 1.4, false), (2.0, 0.5, true)]
    {
        let mut battle = Battle::new(Settings::USUAL, [70, 60], |x, y| {
            is_walled_in && (6.0..7.0).contains(&(Vec2::new(x, y) - center).abs().max_element())
        });
        battle.build(40..44, 28..32);
        let unit = battle.unit([10.0, 30.0], radius);
        let order = battle.navigator.create_order(&OrderDef::new(center).range(range)).unwrap();
        battle.navigator.assign(&battle.world, &[unit], order, SPEED).unwrap();
        battle.finish(&[unit], 12.0);
        let (outcome, edge) =
            if is_walled_in { (Outcome::Unreachable, 35.0) } else { (Outcome::Arrived, 40.0) };
        let gap = edge - battle.position(unit).x - radius;
        assert_eq!(battle.count(outcome), 1, "with a range of {range}");
        // The range counts from its centre, and a route's length can be out by a tile.
        assert!(
            (range - radius - 1.0..range + 0.5).contains(&gap),
            "{gap} m with a range of {range}"
        );
    }
}

#[test]
fn a_horde_shares_one_order_and_each_stops_in_range_of_its_nearest_base() {
    let mut battle = Battle::new(Settings::USUAL, [120, 40], |_, _| false);
    let bases = [Vec2::new(10.0, 20.0), Vec2::new(110.0, 20.0)];
    let order = battle.navigator.create_order(&OrderDef::nearest_of(bases).range(5.0)).unwrap();
    for (x, base) in [(45.0, 0), (70.0, 1), (58.0, 0)] {
        let unit = battle.unit([x, 8.0], 0.5);
        battle.navigator.assign(&battle.world, &[unit], order, SPEED).unwrap();
        battle.finish(&[unit], 15.0);
        assert!(
            (battle.spread(&[unit], bases[base]) - 4.8).abs() < 0.5,
            "{}",
            battle.position(unit)
        );
        assert_eq!(
            battle.stops.last().map(|it| (it.body, it.order, it.outcome)),
            Some((unit, order, Outcome::Arrived))
        );
        battle.world.destroy_body(unit).unwrap();
    }
    battle.navigator.release_order(order).unwrap();
    battle.tick();
    assert_eq!(battle.navigator.order_count(), 0);
}

#[test]
fn stopped_and_destroyed_bodies_are_dropped_silently_and_a_lost_drive_is_reported() {
    let mut battle = Battle::new(Settings::USUAL, [60, 20], |_, _| false);
    let army = battle.army([10.0, 10.0], 4);
    battle.send(&army, [50.0, 10.0]);
    battle.play(1.0);
    battle.navigator.stop(&mut battle.world, &army[..1]).unwrap();
    battle.world.destroy_body(army[1]).unwrap();
    battle.world.body_mut(army[2]).unwrap().set_drive(None).unwrap();
    // This takes the destroyed body's slot.
    let newcomer = battle.unit([5.0, 2.0], 0.5);
    battle.tick();
    assert!(![army[0], army[1], newcomer].iter().any(|&it| battle.navigator.is_moving(it)));
    battle.finish(&army, 15.0);
    let stops: Vec<_> = battle.stops.iter().map(|it| (it.body, it.outcome)).collect();
    assert_eq!(stops, [(army[2], Outcome::LostDrive), (army[3], Outcome::Arrived)]);
    assert_eq!(
        (stance(&battle, army[0]), battle.position(newcomer)),
        (Stance::Idle, Vec2::new(5.0, 2.0))
    );
}
