//! Bad values are refused with their names, and change nothing.

use physics::{BodyDef, BodyId, BodyType, Levels};
use throng_nav::{Error, OrderDef, OrderId, Terrain, Tile};

use crate::support::{Battle, Settings};

#[track_caller]
fn assert_names<T: std::fmt::Debug>(result: Result<T, Error>, expected: &str) {
    assert!(
        matches!(&result, Err(Error::InvalidValue { name, .. }) if *name == expected),
        "{result:?}"
    );
}

#[test]
fn a_bad_terrain_is_refused() {
    let terrain =
        |width, height, tile_size| Terrain::from_tiles(width, height, tile_size, |_, _| false);
    [0, 40_000, usize::MAX]
        .into_iter()
        .for_each(|side| assert_names(terrain(side, 4, 1.0), "width"));
    [0, 30_000, usize::MAX]
        .into_iter()
        .for_each(|side| assert_names(terrain(30_000, side, 1.0), "height"));
    [0.0, -1.0, f32::NAN, f32::INFINITY, 1e8]
        .into_iter()
        .for_each(|size| assert_names(terrain(4, 4, size), "tile_size"));

    let mut terrain = terrain(4, 4, 1.0).unwrap();
    assert_names(terrain.add_layer(Levels::NONE, |_, _| Tile::OPEN), "levels");
    assert_names(terrain.add_layer(Levels::ALL, |_, _| Tile::OPEN), "levels");
    assert_names(terrain.add_layer(Levels::UPPER, |x, _| Tile::OPEN.cost(3 - x as u8)), "cost");
    (1..8).for_each(|layer| {
        assert_eq!(terrain.add_layer(Levels::from_bits(1 << layer), |_, _| Tile::RAMP), Ok(layer))
    });
    assert_names(
        terrain.add_layer(Levels::from_bits(1 << 8), |_, _| Tile::OPEN),
        "number of layers",
    );
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut battle = Battle::new(Settings::USUAL, [30, 20], |_, _| false);
    let (unit, giant, gone) = (
        battle.unit([5.0, 5.0], 0.5),
        battle.unit([500.0, 500.0], 60.0),
        battle.unit([9.0, 9.0], 0.5),
    );
    battle.send(&[unit], [20.0, 10.0]);
    let Battle { world, navigator, .. } = &mut battle;
    let cargo = world.create_body(&BodyDef::new(BodyType::Dynamic)).unwrap();
    world.destroy_body(gone).unwrap();
    let (def, before) = (OrderDef::new([1.0, 1.0]), navigator.snapshot());

    assert_names(navigator.set_solid(30, 0, true), "x");
    assert_names(navigator.set_solid(0, usize::MAX, true), "y");
    assert_names(navigator.set_tile(1, 0, 0, Tile::OPEN), "layer");
    assert_names(navigator.set_tile(0, 0, 0, Tile::OPEN.cost(0)), "cost");
    assert_names(navigator.set_tile(0, 0, 0, Tile::RAMP), "is_ramp");
    assert_names(navigator.set_work_rate(0), "work_rate");
    assert_names(navigator.move_to(world, &[unit, giant], [1.0, 1.0], 4.0), "radius");
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        assert_names(navigator.move_to(world, &[unit], [1.0, bad], 4.0), "goal");
        assert_names(navigator.move_to(world, &[unit], [1.0, 1.0], bad), "speed");
        assert_names(navigator.prepare(bad), "radius");
        assert_names(navigator.create_order(&def.clone().range(bad)), "range");
        assert_names(navigator.create_order(&def.clone().radius(bad)), "radius");
        assert_names(navigator.find_path(&def, [bad, 0.0], Levels::GROUND, 0.5), "point");
    }
    assert_names(navigator.move_to(world, &[unit], [1.0, 1.0], 0.0), "speed");
    assert_names(navigator.create_order(&def.clone().patience(f32::NAN)), "patience");
    assert_names(navigator.create_order(&def.clone().goal_levels(Levels::UPPER)), "goal_levels");
    assert_names(navigator.create_order(&OrderDef::nearest_of([[0.0; 2]; 0])), "goals");

    use physics::Error::{NoDrive, StaleBody};
    for (body, error) in [
        (gone, StaleBody(gone)),
        (BodyId::default(), StaleBody(BodyId::default())),
        (cargo, NoDrive(cargo)),
    ] {
        assert_eq!(navigator.move_to(world, &[unit, body], [1.0, 1.0], 4.0), Err(error.into()));
    }
    assert_eq!(navigator.stop(world, &[unit, gone]), Err(StaleBody(gone).into()));
    assert_eq!(
        navigator.assign(world, &[unit], OrderId::from_bits(9), 4.0),
        Err(Error::StaleOrder(9))
    );
    assert_eq!(navigator.release_order(OrderId::from_bits(9)), Err(Error::StaleOrder(9)));
    assert!(navigator.snapshot() == before);
}

#[test]
fn odd_but_valid_orders_end() {
    let mut battle =
        Battle::new(Settings { hertz: 15, ..Settings::USUAL }, [30, 20], |x, _| x > 20.0);
    let body = |kind, at: [f32; 2]| BodyDef::new(kind).position(at).drive(physics::Drive::new(0.0));
    let mut units = vec![
        battle.unit([-40.0, 5.0], 0.5),
        battle.unit([25.0, 5.0], 0.5),
        battle.unit([9e5, -9e5], 0.5),
    ];
    for def in [body(BodyType::Static, [2.0, 2.0]), body(BodyType::Dynamic, [4.0, 2.0])] {
        units.push(battle.world.create_body(&def).unwrap());
    }
    battle.send(&[], [5.0, 5.0]);
    for (goal, speed) in [([1e18, -1e18], 1e18), ([10.0, 10.0], 1e-18), ([10.0, 10.0], 4.0)] {
        battle
            .navigator
            .move_to(&battle.world, &[&units[..], &units].concat(), goal, speed)
            .unwrap();
        battle.play(1.0);
    }
    battle.world.destroy_body(units.remove(2)).unwrap();
    battle.finish(&units, 120.0);
}
