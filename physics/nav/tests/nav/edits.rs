//! Buildings that come and go, and what planning costs.

use physics::Vec2;
use throng_nav::{Navigator, Outcome, Status, Terrain, Tile};

use crate::paths::compare_with_dijkstra;
use crate::support::{Battle, Settings, hills};

#[test]
fn after_random_edits_paths_still_agree_with_brute_force() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut navigator = Navigator::new(Terrain::from_tiles(90, 70, 1.0, |_, _| false).unwrap());
    for _ in 0..40 {
        (2..=3).for_each(|side| navigator.prepare(0.5 * side as f32).unwrap());
        let (x, y, is_solid) = (random.usize(0..90), random.usize(0..70), random.f32() < 0.7);
        let [width, height] = if random.bool() { [40, 2] } else { [1, 40] };
        for (x, y) in
            (x..90.min(x + width)).flat_map(|x| (y..70.min(y + height)).map(move |y| (x, y)))
        {
            navigator.set_solid(x, y, is_solid).unwrap();
        }
        compare_with_dijkstra(&navigator, random.i32(1..=3), &mut random);
    }
}

#[test]
fn a_building_keeps_the_cost_of_its_ground() {
    let mut navigator = Navigator::new(Terrain::from_tiles(4, 4, 1.0, |_, _| false).unwrap());
    navigator.set_tile(0, 1, 2, Tile::OPEN.cost(7)).unwrap();
    [true, false].into_iter().for_each(|solid| navigator.set_solid(1, 2, solid).unwrap());
    assert_eq!(navigator.terrain().tile(0, 1, 2), Ok(Tile::OPEN.cost(7)));
}

#[test]
fn a_group_turns_back_when_its_door_is_shut_and_again_when_it_opens() {
    let is_door = |y| (8.0..14.0).contains(&y) || (100.0..106.0).contains(&y);
    let mut battle =
        Battle::new(Settings::USUAL, [120, 110], |x, y| (80.0..82.0).contains(&x) && !is_door(y));
    let army = battle.army([15.0, 11.0], 40);
    let course = |battle: &Battle| {
        army.iter().map(|&it| battle.world.body(it).unwrap().target_velocity()).sum::<Vec2>() / 40.0
    };
    battle.send(&army, [105.0, 11.0]);
    battle.play(3.0);
    assert!(course(&battle).y.abs() < 0.5);
    let gate = battle.build(80..82, 8..14);
    battle.play(0.5);
    assert!(course(&battle).y > 2.5, "{}", course(&battle));
    battle.play(3.0);
    battle.world.destroy_body(gate).unwrap();
    battle.set_solid(80..82, 8..14, false);
    battle.play(0.5);
    assert!(course(&battle).y < 0.0, "{}", course(&battle));
    // About 80 m are left, which takes 20 s alone.
    battle.finish(&army, 30.0);
    assert_eq!(battle.count(Outcome::Arrived), 40);
}

#[test]
fn a_group_stops_round_a_building_that_goes_up_on_its_goal() {
    let mut battle = Battle::new(Settings::USUAL, [80, 50], |_, _| false);
    let army = battle.army([15.0, 25.0], 80);
    battle.send(&army, [60.0, 25.0]);
    battle.play(5.0);
    battle.build(57..63, 22..28);
    battle.finish(&army, 20.0);
    assert_eq!(battle.count(Outcome::Unreachable), 80);
    assert!(battle.spread(&army, [60.0, 25.0]) < 13.0, "{} m", battle.spread(&army, [60.0, 25.0]));
    assert!(battle.play_until(5.0, |it| it.is_asleep()).is_some());
}

#[test]
fn units_walk_out_of_a_building_that_goes_up_on_them() {
    let mut battle = Battle::new(Settings::USUAL, [80, 50], |_, _| false);
    let army = battle.army([15.0, 25.0], 80);
    battle.send(&army, [65.0, 25.0]);
    battle.play(3.0);
    battle.build(24..28, 23..27);
    battle.finish(&army, 25.0);
    assert_eq!(battle.count(Outcome::Arrived), 80);
}

#[test]
fn a_way_that_opens_is_taken_by_a_unit_that_had_none() {
    let mut battle = Battle::new(Settings::USUAL, [200, 60], |_, _| false);
    battle.build(150..152, 0..50);
    let (gate, unit) = (battle.build(150..152, 50..60), battle.unit([10.0, 10.0], 0.5));
    battle.send(&[unit], [190.0, 10.0]);
    battle.play(5.0);
    battle.world.destroy_body(gate).unwrap();
    battle.set_solid(150..152, 50..60, false);
    battle.finish(&[unit], 55.0);
    assert_eq!(battle.count(Outcome::Arrived), 1);
}

#[test]
fn units_arrive_though_the_terrain_changes_in_every_tick_and_planning_is_slow() {
    let mut battle =
        Battle::new(Settings::USUAL, [200, 100], |x, y| (100.0..101.0).contains(&x) && y < 70.0);
    battle.navigator.set_work_rate(20_000).unwrap();
    let unit = battle.unit([70.0, 20.0], 0.5);
    battle.send(&[unit], [130.0, 20.0]);
    let time = battle.play_until(45.0, |battle| {
        let is_solid = battle.ticks % 2 == 0;
        [90, 120].into_iter().for_each(|x| battle.navigator.set_solid(x, 30, is_solid).unwrap());
        !battle.navigator.is_moving(unit)
    });
    assert_eq!((time.is_some(), battle.count(Outcome::Arrived)), (true, 1));
}

#[test]
fn a_lone_order_plans_little_and_a_far_edit_disturbs_nothing() {
    let mut battle = Battle::new(Settings::USUAL, [1024, 1024], |_, _| false);
    let unit = battle.unit([100.0, 100.0], 0.5);
    // A thirtieth of what a field over the whole terrain would take in a second.
    battle.navigator.set_work_rate(1024 * 1024 / 30).unwrap();
    battle.send(&[unit], [900.0, 300.0]);
    assert!(
        battle.play_until(0.5, |it| it.navigator.status(unit) == Some(Status::Walking)).is_some()
    );
    assert!(battle.navigator.field_count() <= 2);

    // Once the tile is open again, only planning that the edit caused could tell the two apart.
    let disturbs = |x, y| {
        let [mut edited, mut untouched] = [battle.clone(), battle.clone()];
        for (battle, [x, y]) in [(&mut edited, [x, y]), (&mut untouched, [1000, 1000])] {
            [true, false]
                .into_iter()
                .for_each(|solid| battle.navigator.set_solid(x, y, solid).unwrap());
            battle.navigator.prepare(0.5).unwrap();
            battle.play(0.5);
        }
        edited.navigator.state_hash() != untouched.navigator.state_hash()
    };
    assert_eq!((disturbs(500, 200), disturbs(500, 700)), (true, false));
}

#[test]
fn two_hundred_orders_on_a_large_map_all_have_routes_within_half_a_second() {
    for hertz in [60, 15] {
        let mut battle =
            Battle::new(Settings { hertz, ..Settings::USUAL }, [1024, 1024], hills(1, 48.0));
        let mut random = fastrand::Rng::with_seed(4);
        let places = std::iter::repeat_with(|| 1024.0 * Vec2::new(random.f32(), random.f32()));
        let places: Vec<_> = places.filter(|&at| battle.has_room(at, 1.0)).take(400).collect();
        let mut waiting = Vec::new();
        for trip in places.chunks(2) {
            waiting.push(battle.unit(trip[0], 0.5));
            battle.send(&waiting[waiting.len() - 1..], trip[1]);
        }
        let time = battle.play_until(2.0, |battle| {
            waiting.retain(|&unit| battle.navigator.status(unit) == Some(Status::Planning));
            waiting.is_empty()
        });
        assert!(time.is_some_and(|time| time <= 0.5), "{time:?} at {hertz} Hz");
    }
}

#[test]
fn steering_along_known_fields_does_not_allocate() {
    let mut battle = Battle::new(Settings::USUAL, [100, 16], |_, _| false);
    let army = battle.army([3.0, 8.0], 20);
    battle.send(&army, [95.0, 8.0]);
    battle.play(0.5);
    let counts = allocation_counter::measure(|| {
        (0..30).for_each(|_| battle.navigator.update(&mut battle.world).unwrap());
    });
    assert_eq!(counts.count_total, 0);
}
