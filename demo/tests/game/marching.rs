//! Orders to move, stop and hold, and who makes way for whom.

use physics::{BodyType, Vec2};
use throng_demo::actors::UnitKind::{Brute, Scout, Soldier};
use throng_demo::actors::Weight;
use throng_demo::{Game, Order, Setup, Team, UnitId};

use crate::support::*;

/// Idle armies in the middle of a plain 240 m wide.
fn parade(units: u32) -> Game {
    Game::new(&Setup::on_map(plain(240, 120), units, 1)).unwrap()
}

fn farthest_blue(game: &Game, from: Vec2) -> f32 {
    positions(game, Team::Blue).iter().map(|at| at.distance(from)).max_by(f32::total_cmp).unwrap()
}

fn awake_bodies(game: &Game) -> usize {
    game.physics()
        .bodies()
        .filter(|it| it.body_type() == BodyType::Dynamic && it.is_awake())
        .count()
}

#[test]
fn without_orders_only_the_gate_is_busy() {
    let mut game = parade(1000);
    let before = positions(&game, Team::Red);
    play(&mut game, 420);
    assert_eq!((awake_bodies(&game), game.busy_actor_count()), (0, 1));
    assert_eq!(positions(&game, Team::Red), before);
}

#[test]
fn a_thousand_units_gather_within_22_metres_and_sleep_within_5_seconds() {
    let (mut game, goal) = (parade(2000), Vec2::new(35.0, 50.0));
    game.order(&units(&game, Team::Blue), Order::Move(goal)).unwrap();
    play_out_orders(&mut game, 1800);
    play(&mut game, 300);
    assert_eq!((awake_bodies(&game), game.army(Team::Blue).len()), (0, 1000));
    assert!(farthest_blue(&game, goal) < 22.0, "{} m", farthest_blue(&game, goal));
}

#[test]
fn a_lone_unit_visits_its_queued_goals_in_turn_and_stops_on_the_last() {
    for kind in [Scout, Soldier, Brute] {
        let mut game = scene(plain(60, 60), &[(Team::Blue, kind, Vec2::splat(30.0))], &[]);
        let (first, last) = (Vec2::new(50.0, 20.0), Vec2::new(40.3, 50.6));
        game.order(&[UnitId(0)], Order::Move(first)).unwrap();
        game.queue(&[UnitId(0)], Order::Move(last)).unwrap();
        play_until(&mut game, 900, |game| farthest_blue(game, first) < 3.0);
        play_out_orders(&mut game, 900);
        play(&mut game, 60);
        assert!(farthest_blue(&game, last) < 0.3, "{kind:?}: {} m", farthest_blue(&game, last));
    }
}

#[test]
fn stop_drops_every_route() {
    let mut game = parade(200);
    let (army, ways_home) = (units(&game, Team::Blue), game.flow_field_count());
    game.order(&army, Order::Move(Vec2::new(10.0, 60.0))).unwrap();
    game.queue(&army, Order::AttackMove(Vec2::new(10.0, 10.0))).unwrap();
    play(&mut game, 60);
    assert_eq!((awake_bodies(&game), game.flow_field_count()), (100, ways_home + 2));
    game.order(&army, Order::Stop).unwrap();
    play(&mut game, 180);
    assert_eq!((awake_bodies(&game), game.flow_field_count()), (0, ways_home));
}

#[test]
fn an_army_finds_its_way_round_a_wall() {
    let map = draw_map(100, 60, |x, y| if (38..40).contains(&x) && y < 50 { '@' } else { '.' });
    let mut game = scene(map, &block(Team::Blue, 300, 15, [60.0, 15.0]), &[]);
    let goal = Vec2::new(18.0, 20.0);
    game.order(&units(&game, Team::Blue), Order::Move(goal)).unwrap();
    play_out_orders(&mut game, 3600);
    assert!(farthest_blue(&game, goal) < 14.0, "{} m", farthest_blue(&game, goal));
}

#[test]
fn each_kind_turns_at_its_own_rate() {
    for (kind, radians_per_second) in [(Scout, 16.0), (Soldier, 9.0), (Brute, 3.0)] {
        let mut game = scene(plain(60, 60), &[(Team::Blue, kind, Vec2::splat(30.5))], &[]);
        game.order(&[UnitId(0)], Order::Move(Vec2::new(5.5, 30.5))).unwrap();
        play(&mut game, 6);
        let turned = inspect(&game, 0, |_, pose| pose.rotation.angle().abs());
        assert!((turned - 0.1 * radians_per_second).abs() < 0.01, "{kind:?} turned by {turned}");
    }
}

/// Sends a brute east along a corridor in which it cannot pass a soldier, who starts at x = 25.
/// Returns the soldier's x after 4 s.
fn meet_a_brute(team: Team, order: Order) -> f32 {
    let map = draw_map(60, 9, |_, y| if y < 7 { '@' } else { '.' });
    let pair = [(Team::Blue, Brute, Vec2::new(20.0, 8.0)), (team, Soldier, Vec2::new(25.0, 8.0))];
    let mut game = scene(map, &pair, &[]);
    game.order(&[UnitId(1)], order).unwrap();
    game.order(&[UnitId(0)], Order::Move(Vec2::new(45.0, 8.0))).unwrap();
    play(&mut game, 240);
    position(&game, 1).x
}

#[test]
fn an_idle_ally_makes_way_but_a_holding_one_and_an_enemy_do_not() {
    assert!(meet_a_brute(Team::Blue, Order::Stop) > 28.0);
    assert!((meet_a_brute(Team::Blue, Order::Hold) - 25.0).abs() < 0.05);
    // A brute is five times as strong, and yet gains no ground.
    assert!(meet_a_brute(Team::Red, Order::Move(Vec2::new(5.0, 8.0))) < 25.0);
}

#[test]
fn a_unit_walks_round_a_heavy_box_and_a_holding_line() {
    let goal = Vec2::new(50.0, 30.0);
    for line in [0, 1, 5, 9] {
        let mut army = block(Team::Blue, 1, 1, [10.0, 30.0]);
        army.extend(block(Team::Blue, line, 1, [22.0, 30.55 - 0.55 * line as f32]));
        let mut game = scene(plain(60, 60), &army, &[(Weight::Huge, [36.0, 30.0])]);
        game.order(&units(&game, Team::Blue), Order::Hold).unwrap();
        game.order(&[UnitId(0)], Order::Move(goal)).unwrap();
        // The straight walk takes 10 s.
        play_until(&mut game, 900, |game| position(game, 0).distance(goal) < 0.5);
    }
}

#[test]
fn bystanders_step_aside_and_return() {
    let mut army = block(Team::Blue, 9, 3, [8.0, 29.0]);
    let places = (0..64u8).map(|index| {
        Vec2::new(25.0, 24.0) + 1.7 * Vec2::new((index % 8).into(), (index / 8).into())
    });
    army.extend(places.map(|at| (Team::Blue, Soldier, at)));
    let mut game = scene(plain(60, 60), &army, &[]);
    game.order(&units(&game, Team::Blue)[..9], Order::Move(Vec2::new(52.0, 30.0))).unwrap();
    let farthest = |game: &Game| {
        let bystanders = positions(game, Team::Blue).into_iter().zip(&army).skip(9);
        bystanders.map(|(at, start)| at.distance(start.2)).max_by(f32::total_cmp).unwrap()
    };
    play_until(&mut game, 600, |game| farthest(game) > 0.4);
    play_out_orders(&mut game, 1200);
    play(&mut game, 300);
    assert!(farthest(&game) < 0.3, "{} m", farthest(&game));
}
