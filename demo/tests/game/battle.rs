use physics::{BodyId, Vec2};
use throng_demo::actor::Pose;
use throng_demo::actors::{Cargo, Gate, Unit};
use throng_demo::grid::cell_at;
use throng_demo::{Error, Game, Order, Setup, Team, open_battle};

use crate::support::{draw_map, play, play_out_orders, positions, units};

fn battle(units: u32, seed: u64) -> Game {
    let mut game = Game::new(&Setup { units, seed, map: None }).unwrap();
    open_battle(&mut game);
    game
}

/// Idle armies in the middle of a plain 240 m wide.
fn parade(units: u32) -> Game {
    let map = Some(draw_map(240, 120, |_, _| '.'));
    Game::new(&Setup { units, map, ..Setup::default() }).unwrap()
}

fn farthest_blue(game: &Game, from: Vec2) -> f32 {
    positions(game, Team::Blue).iter().map(|at| at.distance(from)).max_by(f32::total_cmp).unwrap()
}

fn awake_units(game: &Game) -> usize {
    let mut bodies = game.stage().entities().query::<&BodyId>().with::<&Unit>();
    bodies.iter().filter(|&&body| game.stage().physics().body(body).unwrap().is_awake()).count()
}

fn rotations<Kind: hecs::Component>(game: &Game) -> Vec<Vec2> {
    let mut poses = game.stage().entities().query::<&Pose>().with::<&Kind>();
    poses.iter().map(|pose| pose.current().rotation.x_axis()).collect()
}

#[test]
fn a_seed_gives_the_same_hash_twice_and_another_seed_does_not() {
    let [first, again, other] = [7, 7, 8].map(|seed| {
        let mut game = battle(600, seed);
        play(&mut game, 300);
        game.stage().physics().state_hash()
    });
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn the_opening_charge_slides_and_spins_the_boxes() {
    let mut game = battle(2000, 1);
    let before = rotations::<Cargo>(&game);
    play(&mut game, 600);

    let slid = game.cargo_displacements().iter().filter(|&&metres| metres > 1.0).count();
    let spun =
        rotations::<Cargo>(&game).iter().zip(&before).filter(|(a, b)| a.dot(**b) < 0.98).count();
    assert!(2 * slid > before.len() && 2 * spun > before.len(), "{slid} slid and {spun} spun");
    let mut boxes = game.stage().entities().query::<&Cargo>();
    let holders: Vec<_> = boxes.iter().filter_map(Cargo::holder).collect();
    assert!(Team::ALL.iter().all(|team| holders.contains(team)));
}

#[test]
fn without_orders_only_the_gate_moves() {
    let mut game = parade(1000);
    play(&mut game, 420);
    assert_eq!((awake_units(&game), game.stage().busy_actors()), (0, 1));
    assert!(game.cargo_displacements().iter().all(|&metres| metres < 0.001));
    assert!(rotations::<Gate>(&game)[0].abs_diff_eq(Vec2::Y, 0.001));
}

#[test]
fn a_thousand_units_gather_within_22_metres_and_sleep_within_5_seconds() {
    let (mut game, goal) = (parade(2000), Vec2::new(35.0, 50.0));
    game.order(&units(&game, Team::Blue), Order::Move(goal));
    play_out_orders(&mut game, 1800);
    play(&mut game, 300);
    assert_eq!(awake_units(&game), 0);
    assert!(farthest_blue(&game, goal) < 22.0, "{} m", farthest_blue(&game, goal));
}

#[test]
fn a_lone_unit_visits_its_queued_goals_in_turn_and_stops_on_the_last() {
    let mut game = parade(1);
    let (unit, first, last) =
        (units(&game, Team::Blue), Vec2::new(90.0, 40.0), Vec2::new(80.3, 70.6));
    game.order(&unit, Order::Move(first));
    game.order(&unit, Order::QueueMove(last));
    let reaches_first = (0..900).any(|_| {
        play(&mut game, 1);
        farthest_blue(&game, first) < 3.0
    });
    assert!(reaches_first);
    play_out_orders(&mut game, 900);
    play(&mut game, 60);
    assert!(farthest_blue(&game, last) < 0.3, "{} m", farthest_blue(&game, last));
}

#[test]
fn stop_drops_every_route() {
    let mut game = parade(200);
    let army = units(&game, Team::Blue);
    game.order(&army, Order::Move(Vec2::new(10.0, 60.0)));
    game.order(&army, Order::QueueMove(Vec2::new(10.0, 10.0)));
    play(&mut game, 60);
    assert_eq!((awake_units(&game), game.navigator().routes().count()), (100, 2));
    game.order(&army, Order::Stop);
    play(&mut game, 180);
    assert_eq!((awake_units(&game), game.navigator().routes().count()), (0, 0));
}

#[test]
fn an_army_finds_its_way_round_a_wall() {
    let map = draw_map(160, 80, |x, y| if (38..40).contains(&x) && y < 70 { '@' } else { '.' });
    let mut game = Game::new(&Setup { units: 600, seed: 1, map: Some(map) }).unwrap();
    let goal = Vec2::new(18.0, 20.0);
    game.order(&units(&game, Team::Blue), Order::Move(goal));
    play_out_orders(&mut game, 3600);
    assert!(farthest_blue(&game, goal) < 14.0, "{} m", farthest_blue(&game, goal));
}

#[test]
fn armies_stand_on_connected_ground() {
    // The western third is an island, and the rest is strewn with rocks.
    let is_wall = |x, y| x == 30 || (x % 9 == 0 && y % 7 == 0);
    let map = draw_map(90, 60, |x, y| if is_wall(x, y) { '@' } else { '.' });
    let game = Game::new(&Setup { units: 1201, seed: 1, map: Some(map) }).unwrap();
    let armies = Team::ALL.map(|team| positions(&game, team));
    assert_eq!((armies[0].len(), armies[1].len()), (601, 600));
    assert!(armies.concat().iter().map(|&at| cell_at(at)).all(|c| c.x > 30 && !is_wall(c.x, c.y)));
}

#[test]
fn a_game_that_cannot_be_set_up_is_refused() {
    let start = |units, symbol| {
        Game::new(&Setup { units, seed: 1, map: Some(draw_map(12, 12, |_, _| symbol)) }).err()
    };
    assert!(matches!(start(500, '.'), Some(Error::NoRoom { units: 500, room: 1.. })));
    assert!(matches!(start(1, '@'), Some(Error::NoRoom { units: 1, room: 0 })));
    assert!(matches!(start(0, '.'), Some(Error::UnitCount { .. })));
    assert!(matches!(start(u32::MAX, '.'), Some(Error::UnitCount { .. })));
    assert!(start(10, '.').is_none());
}
