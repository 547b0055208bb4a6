//! Blows, darts and shells.

use physics::Vec2;
use throng_demo::actors::UnitKind::{Brute, Scout, Soldier};
use throng_demo::actors::{Duty, Weight};
use throng_demo::{CargoId, Order, Team, UnitId};

use crate::support::*;

#[test]
fn an_attack_move_kills_what_it_meets_and_goes_on_while_a_move_walks_past() {
    let goal = Vec2::new(70.0, 30.0);
    for (order, survivors) in [(Order::AttackMove(goal), 0), (Order::Move(goal), 1)] {
        let mut army = block(Team::Blue, 6, 2, [20.0, 29.0]);
        army.push((Team::Red, Soldier, Vec2::new(40.0, 34.0)));
        let mut game = scene(plain(80, 60), &army, &[]);
        game.order(&[UnitId(6)], Order::Hold).unwrap();
        game.order(&units(&game, Team::Blue), order).unwrap();
        play(&mut game, 1500);
        assert_eq!(game.army(Team::Red).len(), survivors);
        assert!(positions(&game, Team::Blue).iter().all(|at| at.distance(goal) < 4.0));
    }
}

#[test]
fn an_idle_unit_goes_for_its_attacker_and_a_holding_one_stays() {
    for (order, chases) in [(Order::Stop, true), (Order::Hold, false)] {
        let post = Vec2::new(30.0, 30.0);
        let pair = [(Team::Blue, Scout, Vec2::new(15.0, 30.0)), (Team::Red, Soldier, post)];
        let mut game = scene(plain(60, 60), &pair, &[]);
        game.order(&[UnitId(1)], order).unwrap();
        game.order(&[UnitId(0)], Order::AttackMove(post)).unwrap();
        play_until(&mut game, 400, |game| health(game, 1) < 1.0);
        play(&mut game, 120);
        assert_eq!((position(&game, 1) != post, health(&game, 0) < 1.0), (chases, chases));
    }
}

#[test]
fn a_wall_stops_darts_but_not_shells() {
    for (kind, is_hurt) in [(Scout, false), (Brute, true)] {
        let map = draw_map(60, 60, |x, y| if x == 30 && y > 20 { '@' } else { '.' });
        let pair = [
            (Team::Blue, kind, Vec2::new(28.0, 50.0)),
            (Team::Red, Soldier, Vec2::new(32.0, 50.0)),
        ];
        let mut game = scene(map, &pair, &[]);
        game.order(&[UnitId(0), UnitId(1)], Order::Hold).unwrap();
        play(&mut game, 200);
        assert_eq!(health(&game, 1) < 1.0, is_hurt, "{kind:?}");
    }
}

#[test]
fn the_dead_give_up_their_routes_and_their_places() {
    let mut army = block(Team::Red, 12, 4, [36.0, 30.0]);
    army.push((Team::Blue, Scout, Vec2::new(22.0, 30.0)));
    let mut game = scene(plain(80, 60), &army, &[(Weight::Heavy, [26.0, 30.0])]);
    let ways_home = game.flow_field_count();
    game.order(&[UnitId(12)], Order::Carry(CargoId(0))).unwrap();
    game.queue(&[UnitId(12)], Order::Move(Vec2::splat(10.0))).unwrap();
    play_until(&mut game, 300, |game| only_box(game).1 == 0.5);
    game.order(&units(&game, Team::Red), Order::AttackMove(Vec2::new(21.0, 35.0))).unwrap();
    play_until(&mut game, 1200, |game| game.army(Team::Blue).is_empty());
    play_out_orders(&mut game, 1200);
    play(&mut game, 300);
    assert_eq!(
        (only_box(&game).1, game.flow_field_count(), game.busy_actor_count()),
        (0.0, ways_home, 0)
    );
}

#[test]
fn an_attack_chases_its_one_enemy_round_a_wall_and_past_others() {
    let map = draw_map(80, 60, |x, y| if x == 30 && y < 45 { '@' } else { '.' });
    let mut army = block(Team::Blue, 6, 2, [15.0, 20.0]);
    army.extend([
        (Team::Red, Soldier, Vec2::new(45.0, 20.0)),
        (Team::Red, Soldier, Vec2::new(30.0, 50.0)),
    ]);
    let mut game = scene(map, &army, &[]);
    game.order(&[UnitId(6)], Order::Move(Vec2::new(70.0, 10.0))).unwrap();
    game.order(&[UnitId(7)], Order::Hold).unwrap();
    // Its ally is among those that get the order, and keeps its own.
    game.order(&[0, 1, 2, 3, 4, 5, 7].map(UnitId), Order::Attack(UnitId(6))).unwrap();
    play_until(&mut game, 2400, |game| game.army(Team::Red).len() == 1);
    play(&mut game, 30);
    assert_eq!(inspect(&game, 7, |unit, _| (unit.duty(), unit.health())), (Duty::Hold, 1.0));
    assert_eq!(inspect(&game, 0, |unit, _| unit.duty()), Duty::Idle);
}
