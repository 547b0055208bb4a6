//! Pushing and carrying.

use physics::Vec2;
use throng_demo::actors::{Cargo, Pose, Unit, UnitKind, Weight};
use throng_demo::{CargoId, Game, Order, Outcome, Setup, Team, UnitId};

use crate::support::*;

const BOX: [f32; 2] = [40.0, 30.0];

/// Blue's `crew` is sent for a box, whose way home leads round a wall.
fn errand(weight: Weight, crew: &[UnitSpec]) -> Game {
    let map = draw_map(70, 50, |x, y| if (22..24).contains(&x) && y < 25 { '@' } else { '.' });
    let mut game = scene(map, crew, &[(weight, BOX)]);
    game.order(&units(&game, Team::Blue), Order::Carry(CargoId(0))).unwrap();
    game
}

fn soldiers(count: u32) -> Vec<UnitSpec> {
    block(Team::Blue, count, 4, [50.0, 35.0])
}

#[test]
fn a_box_too_heavy_for_9_carriers_comes_home_with_10() {
    let mut game = errand(Weight::Heavy, &soldiers(10));
    game.order(&[UnitId(9)], Order::Stop).unwrap();
    play_until(&mut game, 900, |game| only_box(game).1 == 9.0);
    // The last to arrive may have jolted it.
    play(&mut game, 120);
    let before = only_box(&game).0;
    play(&mut game, 600);
    assert!(only_box(&game).0.distance(before) < 0.01, "{before} to {:?}", only_box(&game));

    game.order(&[UnitId(9)], Order::Carry(CargoId(0))).unwrap();
    play_until(&mut game, 3600, |game| game.scores() == [10, 0]);
    play_out_orders(&mut game, 10);
    assert_eq!(
        (game.outcome(), game.physics().joints().count()),
        (Some(Outcome::Won(Team::Blue)), 0)
    );
}

#[test]
fn every_box_needs_just_the_soldiers_that_it_shows() {
    for weight in [Weight::Light, Weight::Medium, Weight::Huge] {
        let needed = weight.soldiers();
        let mut game = errand(weight, &soldiers(needed - 1));
        play(&mut game, 900);
        let (position, strength) = only_box(&game);
        assert_eq!(strength, (needed - 1) as f32);
        assert!(position.distance(BOX.into()) < 0.3, "{weight:?} got to {position}");

        let mut game = errand(weight, &soldiers(needed));
        play_out_orders(&mut game, 4200);
        assert_eq!(game.scores(), [needed, 0]);
    }
}

#[test]
fn carriers_stand_in_a_ring_and_those_without_a_place_escort_them() {
    let mut game = errand(Weight::Light, &soldiers(20));
    play(&mut game, 600);
    // Nine soldiers fit on a circle that clears the corners of a box of 1.6 m.
    let (center, strength) = only_box(&game);
    let radius = 0.8 * std::f32::consts::SQRT_2 + 0.5;
    let is_on_ring = |at: &&Vec2| (at.distance(center) - radius).abs() < 0.4;
    let on_ring = positions(&game, Team::Blue).iter().filter(is_on_ring).count();
    assert!(strength >= 6.0 && on_ring == strength as usize, "{strength} carry, {on_ring} in ring");
    play_until(&mut game, 2400, |game| game.scores() == [3, 0]);
    let home = game.layout().homes[0];
    assert!(positions(&game, Team::Blue).iter().all(|at| at.distance(home) < 15.0));
    play_out_orders(&mut game, 30);
}

#[test]
fn scouts_that_fill_the_ring_give_their_places_to_soldiers() {
    // The fifteen slots hold only 7.5 soldiers' worth of scouts.
    let scouts = block(Team::Blue, 20, 5, [44.0, 28.0])
        .into_iter()
        .map(|(team, _, at)| (team, UnitKind::Scout, at));
    let crowd: Vec<_> = scouts.chain(block(Team::Blue, 12, 4, [64.0, 44.0])).collect();
    let mut game = errand(Weight::Heavy, &crowd);
    play_until(&mut game, 300, |game| only_box(game).1 >= 6.0);
    play_until(&mut game, 3600, |game| game.scores() == [10, 0]);
}

#[test]
fn a_brute_that_comes_late_takes_a_place_from_a_crew_that_is_ample_already() {
    let mut crowd = block(Team::Blue, 20, 4, [74.0, 35.0]);
    crowd.push((Team::Blue, UnitKind::Brute, Vec2::new(55.0, 15.0)));
    let mut game = scene(plain(90, 50), &crowd, &[(Weight::Light, [70.0, 30.0])]);
    let army = units(&game, Team::Blue);
    game.order(&army[..20], Order::Carry(CargoId(0))).unwrap();
    play_until(&mut game, 600, |game| only_box(game).1 >= 6.0);
    game.order(&army[20..], Order::Carry(CargoId(0))).unwrap();
    play_until(&mut game, 900, |game| {
        let mut boxes = game.entities().query::<&Cargo>();
        let mut carriers = boxes.iter().flat_map(Cargo::carriers);
        carriers.any(|it| game.entities().get::<&Unit>(it).unwrap().kind() == UnitKind::Brute)
    });
}

#[test]
fn a_crowd_brings_home_a_box_whose_ring_reaches_over_a_thin_wall_or_round_a_post() {
    type Obstacle = fn(i32, i32) -> bool;
    let obstacles: [Obstacle; 3] = [
        |x, y| x == 37 && (27..32).contains(&y),
        |x, y| [(37, 29), (40, 32)].contains(&(x, y)),
        |x, y| (x == 37 && (28..33).contains(&y)) || (y == 27 && (37..42).contains(&x)),
    ];
    for (index, is_solid) in obstacles.into_iter().enumerate() {
        for corner in [[50.0, 35.0], [22.0, 35.0], [36.0, 12.0]] {
            let map = draw_map(70, 50, |x, y| if is_solid(x, y) { '@' } else { '.' });
            let mut game = scene(map, &block(Team::Blue, 40, 6, corner), &[(Weight::Heavy, BOX)]);
            game.order(&units(&game, Team::Blue), Order::Carry(CargoId(0))).unwrap();
            play(&mut game, 3600);
            assert_eq!(game.scores(), [10, 0], "obstacle {index}, from {corner:?}");
        }
    }
}

#[test]
fn a_whole_army_brings_each_box_home_within_a_minute() {
    for seed in 1..=2 {
        let setup = Setup::new(300, seed);
        let mut layout = Game::new(&setup).unwrap().layout().clone();
        layout.units.retain(|unit| unit.0 == Team::Blue);
        let mut game = Game::with_layout(setup.map, layout).unwrap();
        for id in (0..game.layout().cargo.len() as u32).map(CargoId) {
            game.order(&units(&game, Team::Blue), Order::Carry(id)).unwrap();
            play_until(&mut game, 3600, |game| {
                game.entities().query::<&Cargo>().iter().all(|it| it.id() != id)
            });
        }
        assert_eq!(game.scores(), [game.total_cargo(), 0]);
    }
}

#[test]
fn a_gang_pushes_a_box_to_a_point_from_any_side_and_too_few_give_up() {
    for (weight, gang) in [(Weight::Light, 6), (Weight::Heavy, 24), (Weight::Huge, 60)] {
        for goal in [[20.0, 28.0], [58.0, 40.0], [42.0, 12.0]].map(Vec2::from) {
            let mut game = scene(plain(80, 60), &soldiers(gang), &[(weight, BOX)]);
            game.order(&units(&game, Team::Blue), Order::Push(CargoId(0), goal)).unwrap();
            play_out_orders(&mut game, 3600);
            let (position, carried_by) = only_box(&game);
            assert!(
                position.distance(goal) < 1.5 && carried_by == 0.0,
                "{weight:?} to {goal}: {position}"
            );
        }
    }
    let mut game = scene(plain(80, 60), &soldiers(4), &[(Weight::Heavy, BOX)]);
    game.order(&units(&game, Team::Blue), Order::Push(CargoId(0), Vec2::splat(10.0))).unwrap();
    play_out_orders(&mut game, 1800);
    assert!(only_box(&game).0.distance(BOX.into()) < 0.5);
}

#[test]
fn legs_show_at_once_go_when_reached_and_follow_their_box() {
    let mut game =
        scene(plain(70, 50), &block(Team::Blue, 4, 2, [60.0, 40.0]), &[(Weight::Light, BOX)]);
    let (army, halfway) = (units(&game, Team::Blue), Vec2::new(50.0, 30.0));
    game.order(&army, Order::Move(halfway)).unwrap();
    game.queue(&army, Order::Carry(CargoId(0))).unwrap();
    let legs =
        |game: &Game| game.legs(&army).iter().map(|leg| (leg.from, leg.to)).collect::<Vec<_>>();
    assert!(legs(&game)[0].0.distance([60.55, 40.55].into()) < 1e-3);
    assert_eq!((legs(&game)[0].1, legs(&game)[1]), (halfway, (halfway, BOX.into())));
    play_until(&mut game, 1800, |game| only_box(game).0.x < 30.0);
    assert!(matches!(legs(&game)[..], [(_, to)] if to == only_box(&game).0));
    assert_eq!(game.goals(&army), [only_box(&game).0]);
}

#[test]
fn two_brutes_are_worth_ten_soldiers() {
    let brutes = [50.0, 53.0].map(|x| (Team::Blue, UnitKind::Brute, Vec2::new(x, 35.0)));
    play_until(&mut errand(Weight::Heavy, &brutes), 3600, |game| game.scores() == [10, 0]);
}

#[test]
fn a_box_stops_when_a_carrier_lets_go() {
    let mut game = errand(Weight::Medium, &soldiers(6));
    play_until(&mut game, 1200, |game| only_box(game).0.distance(BOX.into()) > 3.0);
    game.order(&[UnitId(0)], Order::Move(Vec2::new(60.0, 40.0))).unwrap();
    play(&mut game, 300);
    let stopped = only_box(&game);
    play(&mut game, 120);
    assert!(stopped.1 == 5.0 && only_box(&game).0.distance(stopped.0) < 0.01);
}

#[test]
fn a_file_of_three_pushes_a_light_box_and_one_of_two_does_not() {
    let pushed = |count| {
        // The corridor keeps them from walking round it.
        let map = draw_map(70, 9, |_, y| if y < 7 { '@' } else { '.' });
        let file = block(Team::Blue, count, count, [20.0, 8.0]);
        let mut game = scene(map, &file, &[(Weight::Light, [25.0, 8.0])]);
        game.order(&units(&game, Team::Blue), Order::Move(Vec2::new(50.0, 8.0))).unwrap();
        // After that, the momentum of their approach no longer moves the box.
        play(&mut game, 240);
        let before = only_box(&game).0;
        play(&mut game, 120);
        only_box(&game).0.distance(before)
    };
    assert!(pushed(2) < 0.01 && pushed(3) > 2.0, "{} m and {} m", pushed(2), pushed(3));
}

#[test]
fn one_scout_shoves_a_huge_box_only_on_the_way_to_its_slot() {
    let shoved = |order, other: [f32; 2]| {
        let scout = (Team::Blue, UnitKind::Scout, Vec2::new(58.0, 30.0));
        let mut game =
            scene(plain(70, 50), &[scout], &[(Weight::Light, BOX), (Weight::Huge, other)]);
        game.order(&[UnitId(0)], order).unwrap();
        play(&mut game, 600);
        let mut boxes = game.entities().query::<(&Cargo, &Pose)>();
        let (_, pose) = boxes.iter().find(|(cargo, _)| cargo.id() == CargoId(1)).unwrap();
        pose.current().position.distance(other.into())
    };
    // It gets its slot 7.5 m from the light box, which is between these two places.
    let (near, far) = ([45.0, 30.0], [52.0, 30.0]);
    assert!(shoved(Order::Carry(CargoId(0)), near) > 0.3);
    assert!(shoved(Order::Carry(CargoId(0)), far) < 0.01);
    assert!(shoved(Order::Move(Vec2::new(41.6, 30.0)), near) < 0.01);
}
