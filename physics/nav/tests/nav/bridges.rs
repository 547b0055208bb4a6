//! Layers, and the ramps between them.

use physics::*;
use throng_nav::{Navigator, OrderDef, Outcome, Terrain, Tile};

use crate::support::{Battle, Settings};

/// A lane runs from south to north between two walls that span the map. A bridge crosses all three,
/// from x = 25 to 55 and y = 20 to 26, with a ramp of 5 m at each end.
fn crossing() -> Terrain {
    let is_ramp = |x: usize| (25..30).contains(&x) || (50..55).contains(&x);
    let is_wall = |x: usize, y: usize| {
        (30..33).contains(&x) || (47..50).contains(&x) || is_ramp(x) && (y == 19 || y == 26)
    };
    let mut terrain = Terrain::from_tiles(80, 50, 1.0, is_wall).unwrap();
    let deck = |x, y| match (25..55).contains(&x) && (20..26).contains(&y) {
        true if is_ramp(x) => Tile::RAMP,
        true => Tile::OPEN,
        false => Tile::SOLID,
    };
    assert_eq!(terrain.add_layer(Levels::UPPER, deck), Ok(1));
    terrain
}

fn battle() -> Battle {
    let mut battle = Battle::on(Settings::USUAL, crossing());
    let rail = |y| {
        let body = BodyDef::new(BodyType::Static).position([40.0, y]);
        (body, ShapeDef::default().levels(Levels::UPPER), Polygon::make_box(15.0, 0.5).unwrap())
    };
    battle.world.create_bodies(&[rail(19.5), rail(26.5)]).unwrap();
    battle
}

/// Changes levels as a game would. A unit leaves the ground halfway up a ramp, before it can touch
/// the wall under the ramp's head.
fn change_levels(battle: &mut Battle, units: &[BodyId]) {
    for &unit in units {
        let (at, shape) =
            (battle.position(unit), battle.world.body(unit).unwrap().shapes().next().unwrap());
        let (id, levels) = (shape.id(), battle.navigator.terrain().levels_at(at, shape.levels()));
        let is_high = levels.intersects(Levels::UPPER) && (27.5..52.5).contains(&at.x);
        battle.world.shape_mut(id).unwrap().set_levels(if is_high {
            Levels::UPPER
        } else {
            levels
        });
    }
}

#[test]
fn armies_cross_on_and_under_a_bridge_at_once() {
    let mut battle = battle();
    let mut over = battle.army([10.0, 35.0], 80);
    over.push(battle.unit([5.0, 10.0], 1.4));
    let under = battle.army([40.0, 6.0], 80);
    battle.send(&over, [68.0, 10.0]);
    battle.send(&under, [40.0, 43.0]);
    let all = [&over[..], &under].concat();
    battle.play_until(45.0, |battle| {
        change_levels(battle, &all);
        battle.moving(&all).next().is_none()
    });
    assert_eq!(battle.count(Outcome::Arrived), 161);
    assert!(battle.spread(&over, [68.0, 10.0]) < 9.0 && battle.spread(&under, [40.0, 43.0]) < 9.0);
}

#[test]
fn a_goal_on_a_bridge_means_its_deck_unless_the_order_says_otherwise() {
    let (navigator, middle) = (Navigator::new(crossing()), OrderDef::new([40.0, 23.0]));
    let reaches = |def: &OrderDef, from: [f32; 2], levels| {
        navigator.find_path(def, from, levels, 0.5).unwrap().reaches_goal
    };
    let below = middle.clone().goal_levels(Levels::GROUND);
    assert!(
        reaches(&middle, [5.0, 5.0], Levels::GROUND)
            && reaches(&middle, [35.0, 23.0], Levels::UPPER)
    );
    assert!(!reaches(&middle, [40.0, 5.0], Levels::GROUND));
    assert!(
        reaches(&below, [40.0, 5.0], Levels::GROUND)
            && !reaches(&below, [35.0, 23.0], Levels::UPPER)
    );
}

#[test]
fn a_bridge_can_be_barred_broken_and_mended() {
    let (mut navigator, far_bank) = (Navigator::new(crossing()), OrderDef::new([75.0, 23.0]));
    let length = |navigator: &Navigator, def: &OrderDef| {
        let path = navigator.find_path(def, [5.0, 23.0], Levels::GROUND, 0.5).unwrap();
        path.reaches_goal.then(|| path.length().round())
    };
    assert_eq!(length(&navigator, &far_bank), Some(70.0));
    assert_eq!(length(&navigator, &far_bank.clone().use_ramps(false)), None);
    for (xs, broken, whole) in [(40..41, Tile::SOLID, Tile::OPEN), (50..55, Tile::OPEN, Tile::RAMP)]
    {
        for (tile, expected) in [(broken, None), (whole, Some(70.0))] {
            for (x, y) in xs.clone().flat_map(|x| (20..26).map(move |y| (x, y))) {
                navigator.set_tile(1, x, y, tile).unwrap();
            }
            assert_eq!(length(&navigator, &far_bank), expected);
            navigator.prepare(0.5).unwrap();
        }
    }
}
