//! Whole matches, and how they are set up.

use physics::Vec2;
use throng_demo::actors::{Cargo, Gate, Pose, UnitKind, Weight};
use throng_demo::{CargoId, Commander, Error, Game, Layout, Order, Outcome, Setup, Team, UnitId};

use crate::support::*;

fn battle(units: u32, seed: u64, ticks: u32) -> Game {
    let mut game = Game::new(&Setup::new(units, seed)).unwrap();
    command(&mut game, &mut Team::ALL.map(Commander::new), ticks);
    game
}

#[test]
fn a_seed_gives_the_same_hash_twice_and_another_seed_does_not() {
    let [first, again, other] = [7, 7, 8].map(|seed| battle(400, seed, 500).state_hash());
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn the_opening_moves_the_boxes_and_draws_blood_while_the_gate_turns() {
    let game = battle(2000, 1, 600);
    let (mut slid, mut spun) = (0, 0);
    for (cargo, pose) in &mut game.entities().query::<(&Cargo, &Pose)>() {
        let (before, after) = (game.layout().cargo[cargo.id().0 as usize].1, pose.current());
        slid += usize::from(before.position.distance(after.position) > 1.0);
        spun += usize::from(before.rotation.x_axis().dot(after.rotation.x_axis()) < 0.98);
    }
    let boxes = game.layout().cargo.len();
    assert!(2 * slid > boxes && 2 * spun > boxes, "of {boxes}, {slid} slid and {spun} spun");
    assert!(Team::ALL.iter().all(|&team| game.army(team).len() < 1000));
    let mut gates = game.entities().query::<&Pose>().with::<&Gate>();
    assert!(gates.iter().next().unwrap().current().rotation.angle().abs() > 1.0);
}

/// Plays to the end, and checks the outcome against the scores: a winner has over half of all the
/// cargo, and in a draw each team has half. The cargo that is left counts for an army that has no enemy.
fn winner(game: &mut Game, commanders: &mut [Commander]) -> Option<Team> {
    while game.outcome().is_none() {
        assert!(game.ticks() < 12_000, "still undecided at {:?}", game.scores());
        command(game, commanders, 1);
    }
    let Some(Outcome::Won(team)) = game.outcome() else {
        assert_eq!(game.scores().map(|score| 2 * score), [game.total_cargo(); 2]);
        return None;
    };
    let [own, other] = [team, team.enemy()].map(|it| 2 * game.scores()[it as usize]);
    let has_the_field = game.army(team.enemy()).is_empty() && other <= game.total_cargo();
    assert!(own > game.total_cargo() || has_the_field, "{:?}", game.scores());
    Some(team)
}

#[test]
fn a_match_ends_when_an_army_is_dead_with_or_without_boxes() {
    for cargo in [&[(Weight::Light, [50.0, 50.0])][..], &[]] {
        let armies = [block(Team::Blue, 1, 1, [20.0, 30.0]), block(Team::Red, 6, 2, [23.0, 29.0])];
        let mut game = scene(plain(60, 60), &armies.concat(), cargo);
        play_until(&mut game, 900, |game| game.outcome().is_some());
        assert_eq!(
            (game.outcome(), game.army(Team::Blue)),
            (Some(Outcome::Won(Team::Red)), vec![])
        );
    }
}

#[test]
fn computers_that_are_too_weak_for_the_last_box_fight_it_out() {
    let armies = [block(Team::Blue, 5, 2, [10.0, 30.0]), block(Team::Red, 2, 2, [70.0, 30.0])];
    let mut game = scene(plain(80, 60), &armies.concat(), &[(Weight::Huge, [40.0, 55.0])]);
    let mut commanders = Team::ALL.map(Commander::new);
    // Their opening charge is called off, so that it is not what brings them together.
    command(&mut game, &mut commanders, 1);
    Team::ALL.into_iter().for_each(|team| game.order(&units(&game, team), Order::Stop).unwrap());
    command(&mut game, &mut commanders, 3600);
    assert_eq!(game.outcome(), Some(Outcome::Won(Team::Blue)));
    assert_eq!(game.ending(), Some(throng_demo::Ending::ArmyDead(Team::Red)));
}

#[test]
fn a_clone_and_any_number_of_workers_have_the_same_future() {
    let mut game = battle(6000, 1, 150);
    let mut clone = game.clone();
    clone.set_workers(3).unwrap();
    for game in [&mut game, &mut clone] {
        command(game, &mut Team::ALL.map(Commander::new), 120);
    }
    assert_eq!(game.state_hash(), clone.state_hash());
}

#[test]
fn a_rock_in_the_middle_of_a_symmetric_map_leaves_each_army_on_its_own_side() {
    let is_rock = |x, y| (45..75).contains(&x) && (15..45).contains(&y);
    let map = draw_map(120, 60, |x, y| if is_rock(x, y) { '@' } else { '.' });
    for seed in 0..4 {
        let game = Game::new(&Setup::on_map(map.clone(), 120, seed)).unwrap();
        let Layout { homes, units, .. } = game.layout();
        for &(team, _, at) in units {
            let walk = |home| game.walking_distance(UnitKind::Soldier, at, home).unwrap();
            assert!(walk(homes[team as usize]) < walk(homes[team.enemy() as usize]), "seed {seed}");
        }
    }
}

#[test]
fn on_a_map_with_no_symmetry_the_homes_lie_far_apart_and_the_boxes_favour_neither() {
    // Three rooms of different sizes in a row, with doors of 12 m that are not in line.
    let is_wall =
        |x, y: i32| (x == 50 && !(5..17).contains(&y)) || (x == 130 && !(40..52).contains(&y));
    let map = draw_map(200, 60, |x, y| if is_wall(x, y) { '@' } else { '.' });
    let mut blue_in_the_west = 0;
    for seed in 0..20 {
        let game = Game::new(&Setup::on_map(map.clone(), 200, seed)).unwrap();
        let Layout { homes, cargo, .. } = game.layout();
        let walk = |from, to| game.walking_distance(UnitKind::Soldier, from, to).unwrap();
        assert!(walk(homes[0], homes[1]) > 100.0 && cargo.len() >= 10, "seed {seed}: {homes:?}");
        let [blue, red] =
            homes.map(|home| cargo.iter().map(|it| walk(it.1.position, home)).sum::<f32>());
        assert!((blue / red - 1.0).abs() < 0.15, "seed {seed}: {blue} m and {red} m");
        blue_in_the_west += u32::from(homes[0].x < homes[1].x);
    }
    assert!((3..=17).contains(&blue_in_the_west), "{blue_in_the_west} of 20");
}

#[test]
fn the_computer_beats_a_player_who_does_nothing() {
    for seed in 1..5 {
        let mut game = Game::new(&Setup::new(120, seed)).unwrap();
        game.order(&units(&game, Team::Blue), Order::Move(game.layout().homes[0])).unwrap();
        assert_eq!(winner(&mut game, &mut [Commander::new(Team::Red)]), Some(Team::Red));
    }
}

#[test]
fn matches_between_two_computers_are_played_out_and_not_all_drawn() {
    let play = |seed| {
        winner(&mut Game::new(&Setup::new(200, seed)).unwrap(), &mut Team::ALL.map(Commander::new))
    };
    assert_ne!([1, 2, 3].map(play), [None; 3]);
}

#[test]
fn a_scripted_match_is_won_by_weight_and_not_by_count() {
    let armies = [block(Team::Blue, 12, 4, [20.0, 30.0]), block(Team::Red, 8, 4, [76.0, 30.0])];
    let (heavy, light) = (Weight::Heavy, Weight::Light);
    let cargo = [(heavy, [35.0, 45.0]), (light, [80.0, 20.0]), (light, [85.0, 22.0])];
    let mut game = scene(plain(100, 60), &armies.concat(), &cargo);
    game.order(&units(&game, Team::Blue), Order::Carry(CargoId(0))).unwrap();
    game.order(&units(&game, Team::Red), Order::Carry(CargoId(1))).unwrap();
    game.queue(&units(&game, Team::Red), Order::Carry(CargoId(2))).unwrap();
    assert_eq!(winner(&mut game, &mut []), Some(Team::Blue));
    play_out_orders(&mut game, 1800);
    assert_eq!(game.scores(), [10, 6]);
}

#[test]
fn a_bad_order_is_refused_and_changes_nothing() {
    let start = || {
        scene(plain(40, 40), &block(Team::Blue, 1, 1, [20.0, 20.0]), &[(Weight::Light, [30.0; 2])])
    };
    let (mut game, mut untouched) = (start(), start());
    let mut refuse = |units: &[UnitId], order, cause| {
        for give in [Game::order, Game::queue] {
            let message = give(&mut game, units, order).unwrap_err().to_string();
            assert!(message.contains(cause), "{order:?} gave: {message}");
        }
    };
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, Order::MAX_COORDINATE.next_up()] {
        refuse(&[UnitId(0)], Order::Move(Vec2::new(bad, 5.0)), "from -1000000 to 1000000 m");
        refuse(&[UnitId(0)], Order::AttackMove(Vec2::new(5.0, -bad)), "the goal is [5, ");
    }
    refuse(&[UnitId(1), UnitId(0)], Order::Move(Vec2::ONE), "no unit 1: the game began with 1");
    refuse(&[UnitId(0)], Order::Carry(CargoId(1)), "no box 1: the game began with 1");
    refuse(&[UnitId(0)], Order::Attack(UnitId(1)), "no unit 1: the game began with 1");
    refuse(&[UnitId(0)], Order::Push(CargoId(1), Vec2::ONE), "no box 1: the game began with 1");
    refuse(&[UnitId(0)], Order::Push(CargoId(0), Vec2::NAN), "from -1000000 to 1000000 m");
    play(&mut game, 30);
    play(&mut untouched, 30);
    assert_eq!(game.state_hash(), untouched.state_hash());
    assert_eq!(game.walking_distance(UnitKind::Scout, Vec2::NAN, Vec2::ONE), None);
}

#[test]
fn a_goal_far_off_the_map_means_the_nearest_open_place() {
    let mut game = scene(plain(40, 40), &block(Team::Blue, 1, 1, [20.0, 20.0]), &[]);
    let goal = Vec2::splat(-Order::MAX_COORDINATE);
    game.order(&[UnitId(0), UnitId(0)], Order::Move(goal)).unwrap();
    play_out_orders(&mut game, 900);
    assert!(position(&game, 0).length() < 2.0, "{}", position(&game, 0));
}

#[test]
fn armies_stand_on_connected_ground() {
    // The western third is an island, and the rest is strewn with rocks.
    let is_wall = |x, y| x == 30 || (x % 9 == 0 && y % 7 == 0);
    let map = draw_map(90, 60, |x, y| if is_wall(x, y) { '@' } else { '.' });
    let game = Game::new(&Setup::on_map(map, 1201, 1)).unwrap();
    let armies = Team::ALL.map(|team| positions(&game, team));
    assert_eq!((armies[0].len(), armies[1].len()), (601, 600));
    assert!(armies.concat().iter().map(|at| at.as_ivec2()).all(|c| c.x > 30 && !is_wall(c.x, c.y)));
}

#[test]
fn a_game_that_cannot_be_set_up_is_refused() {
    let start =
        |units, symbol| Game::new(&Setup::on_map(draw_map(12, 12, |_, _| symbol), units, 1)).err();
    assert!(matches!(start(500, '.'), Some(Error::NoRoom { units: 500, room: 1.., .. })));
    assert!(matches!(start(1, '@'), Some(Error::NoRoom { units: 1, room: 0, .. })));
    assert!(matches!(start(0, '.'), Some(Error::UnitCount { .. })));
    assert!(matches!(start(u32::MAX, '.'), Some(Error::UnitCount { .. })));
    assert!(start(10, '.').is_none());

    for stray in [Vec2::splat(13.0), Vec2::NAN] {
        let mut layout = Layout::new([Vec2::ONE; 2]);
        layout.units.push((Team::Red, UnitKind::Scout, stray));
        assert!(matches!(Game::with_layout(plain(12, 12), layout), Err(Error::OffTheGround(_))));
    }
    for bad in [0.0, -1.0, 1e8, f32::NAN] {
        let mut layouts = [(); 2].map(|()| Layout::new([Vec2::ONE; 2]));
        layouts[0].home_radius = bad;
        layouts[1].gate = Some((Vec2::splat(6.0), bad));
        for layout in layouts {
            assert!(matches!(Game::with_layout(plain(12, 12), layout), Err(Error::Length { .. })));
        }
    }
}
