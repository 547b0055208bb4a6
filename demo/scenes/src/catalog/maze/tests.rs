use physics::WorldDef;

use super::*;
use crate::simulation::Simulation;
use crate::stage::Stage;
use crate::tiles::square;

fn dungeons() -> impl Iterator<Item = (TileMap, Tile)> {
    (0..8).map(|seed| dungeon::generate(2 + seed as usize % 3, &mut Rng::with_seed(seed)))
}

#[test]
fn the_field_leads_from_every_floor_tile_to_the_goal() {
    for (map, goal) in dungeons() {
        let field = FlowField::new(map.clone(), goal);
        assert!(map.is_floor(goal));
        // Each step lowers the cost, and only the goal has no step, so every path ends there.
        for tile in map.tiles().filter(|&tile| map.is_floor(tile) && tile != goal) {
            let here = center_of(tile);
            let next = here + field.direction(here).round();
            assert!(field.cost(next).unwrap() < field.cost(here).unwrap(), "{tile:?}");
            assert!(map.is_floor_at([here.x, next.y].into()), "{tile:?} cuts a corner");
            assert!(map.is_floor_at([next.x, here.y].into()), "{tile:?} cuts a corner");
        }
    }
}

#[test]
fn a_square_of_four_metres_can_reach_every_room() {
    for (map, goal) in dungeons() {
        let fits = |&[x, y]: &Tile| square([x - 2, y - 2], 4).all(|tile| map.is_floor(tile));
        let mut eroded = TileMap::solid(map.side());
        // The square moves diagonally too, which the field allows only between 2 by 2 floor tiles.
        eroded.carve(map.tiles().filter(fits).flat_map(|tile| square(tile, 2)));
        let field = FlowField::new(eroded, goal);
        assert!(map.tiles().filter(fits).all(|tile| field.cost(center_of(tile)).is_some()));
    }
}

#[test]
fn walls_are_one_metre_segments_on_every_edge_between_floor_and_rock() {
    for (map, _) in dungeons() {
        let loops = map.wall_loops();
        for points in &loops {
            for (&start, &end) in points.iter().zip(points.iter().cycle().skip(1)) {
                let (middle, left) = (start.midpoint(end), 0.5 * (end - start).perp());
                assert_eq!(start.distance(end), 1.0);
                assert!(map.is_floor_at(middle - left) && !map.is_floor_at(middle + left));
            }
        }
        let floor = map.tiles().filter(|&tile| map.is_floor(tile));
        let neighbors = floor.flat_map(|[x, y]| [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]);
        let edges = neighbors.filter(|&tile| !map.is_floor(tile)).count();
        assert_eq!(loops.iter().map(Vec::len).sum::<usize>(), edges);
    }
}

#[test]
fn units_press_along_the_walls_and_reach_the_goal() {
    let scene = maze(100, &mut Rng::with_seed(0));
    let mut stage = Stage::new(&scene, WorldDef::default()).unwrap();
    (0..600).for_each(|tick| stage.tick(&scene, tick).unwrap());
    let walls = stage.world.body(stage.bodies[0]).unwrap();
    assert!(walls.contacts().filter(|contact| contact.force != Vec2::ZERO).count() >= 5);

    (600..4200).for_each(|tick| stage.tick(&scene, tick).unwrap());
    for unit in &scene.units {
        let Goal::Point { target, .. } = unit.goal else { panic!("{unit:?} has no target") };
        let position = stage.position(unit.body).unwrap();
        assert!(scene.encloses(position) && position.distance(target) < 10.0, "{position}");
    }
}

#[test]
fn events_do_not_change_the_motion() {
    let [plain, with_events] = [maze, maze_events].map(|make| {
        let scene = make(100, &mut Rng::with_seed(0));
        let mut stage = Stage::new(&scene, WorldDef::default()).unwrap();
        let mut begun = 0;
        for tick in 0..120 {
            stage.tick(&scene, tick).unwrap();
            begun += stage.read_contact_events().begin;
        }
        (begun, stage.transforms().unwrap())
    });
    assert!(plain.0 == 0 && with_events.0 > 0);
    assert_eq!(plain.1, with_events.1);
}
