//! Two levels in one place.

use physics::Vec2;
use throng_demo::actors::UnitKind::{self, Brute, Scout, Soldier};
use throng_demo::actors::{Pose, Unit, Weight};
use throng_demo::map::{Cell, Map};
use throng_demo::{Game, Order, Team, UnitId};

use crate::support::*;

/// The middle of the bridge.
const CROSSING: Vec2 = Vec2::new(50.0, 40.0);

/// A bridge from west to east, over a lane between two ridges.
fn crossing() -> Map {
    let is_ridge =
        |x: i32, y| (y > 15 && y < 65) && ((41..44).contains(&x) || (56..59).contains(&x));
    let mut map = draw_map(100, 80, |x, y| if is_ridge(x, y) { '@' } else { '.' });
    map.add_bridge(Cell::new(36, 36), Cell::new(28, 8)).unwrap();
    map
}

#[test]
fn two_armies_cross_on_and_under_the_bridge_at_once() {
    let armies = [block(Team::Blue, 150, 15, [8.0, 35.0]), block(Team::Red, 150, 10, [45.0, 1.0])];
    let mut game = scene(crossing(), &armies.concat(), &[]);
    let goals = [Vec2::new(85.0, 40.0), Vec2::new(50.0, 70.0)];
    for (team, goal) in Team::ALL.into_iter().zip(goals) {
        game.order(&units(&game, team), Order::Move(goal)).unwrap();
    }
    let is_crossing = |game: &Game, team, is_aloft| {
        let mut all = game.entities().query::<(&Unit, &Pose)>();
        let there = all.iter().filter(|(_, pose)| pose.current().position.distance(CROSSING) < 2.5);
        there.filter(|(unit, _)| unit.team() == team && unit.is_aloft() == is_aloft).count() >= 8
    };
    play_until(&mut game, 900, |game| {
        is_crossing(game, Team::Blue, true) && is_crossing(game, Team::Red, false)
    });
    play_out_orders(&mut game, 1500);
    for (team, goal) in Team::ALL.into_iter().zip(goals) {
        assert!(positions(&game, team).iter().all(|at| at.distance(goal) < 11.0), "{team:?}");
    }
    assert!(game.entities().query::<&Unit>().iter().all(|it| !it.is_aloft() && it.health() == 1.0));
}

/// Unit 0 is a red soldier on the bridge, 1 another right beneath it, and 2 the blue attacker, which
/// is far off in the lane. A box lies beside the lower soldier.
fn stacked_targets(attacker: UnitKind) -> Game {
    let units = [
        (Team::Red, Soldier, Vec2::new(70.0, 40.0)),
        (Team::Red, Soldier, CROSSING),
        (Team::Blue, attacker, Vec2::new(50.0, 18.0)),
    ];
    let mut game = scene(crossing(), &units, &[(Weight::Light, [51.6, 40.0])]);
    game.order(&[UnitId(0)], Order::Move(CROSSING)).unwrap();
    play_out_orders(&mut game, 600);
    assert!(position(&game, 0).distance(CROSSING) < 0.3 && position(&game, 1) == CROSSING);
    game.order(&[UnitId(0), UnitId(1)], Order::Hold).unwrap();
    game.order(&[UnitId(2)], Order::AttackMove(Vec2::new(50.0, 60.0))).unwrap();
    game
}

#[test]
fn blows_and_darts_stay_on_their_level() {
    for attacker in [Soldier, Scout] {
        let mut game = stacked_targets(attacker);
        play_until(&mut game, 900, |game| health(game, 1) < 0.6);
        assert_eq!(health(&game, 0), 1.0);
    }
}

#[test]
fn a_blast_reaches_both_levels_and_throws_a_box() {
    let mut game = stacked_targets(Brute);
    play_until(&mut game, 900, |game| health(game, 1) < 1.0);
    assert!(health(&game, 0) < 1.0);
    play(&mut game, 90);
    assert!(only_box(&game).0.x > 53.5, "the box is at {}", only_box(&game).0);
}
