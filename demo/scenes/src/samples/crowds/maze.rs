//! `throng-nav` leads a group to and fro, and plans again when a wall is built or erased.

use physics::*;
use throng_nav::{Navigator, OrderDef, Terrain};

use super::helpers::*;
use crate::samples::ScriptContext;

pub const SAMPLE: Sample = Sample {
    name: "maze",
    summary: "A group finds its way between two corners, round the walls that you draw",
    view: [[-1.0, -1.0], [49.0, 29.0]],
    parameters: &[SPEED],
    build: Build::Crowd { build, units: 40, max_units: 100 },
};

const SPEED: Parameter = Parameter::new("Speed, m/s", 5.0, [1.0, 8.0], 0.5);
const TILE: f32 = 0.5;
const TILES: [usize; 2] = [96, 56];
const GOALS: [Vec2; 2] = [Vec2::new(42.0, 22.0), Vec2::new(6.0, 6.0)];
const SEALED: &str = "There is no way through. Erase a wall to open one.";

fn build(world: &mut World, count: usize) -> Result<Script, Error> {
    world.set_push_rules(PushRules::for_teams(2));
    let room = add_room(world, Vec2::new(24.0, 14.0))?;
    world.body_mut(room)?.set_transform([24.0, 14.0], 0.0)?;
    // Walls are in pieces of 1 m, so that a gap can be erased.
    for (x, rows) in [(13.0, 0..20), (24.0, 8..28), (35.0, 0..20)] {
        for y in rows.map(|y| y as f32) {
            add_erasable_wall(world, Vec2::new(x, y), Vec2::new(x, y + 1.0))?;
        }
    }
    add_ranks(world, BLUE, count, 10, [6.0, 12.0], Vec2::Y)?;
    let notice = add_label(world, [24.0, 26.0], "")?;

    let terrain = Terrain::from_tiles(TILES[0], TILES[1], TILE, |_, _| false);
    let mut navigator = Navigator::new(terrain.map_err(engine_error)?);
    let (mut leg, mut ordered) = (0, Vec::new());
    let mut script = move |world: &mut World, context: &mut ScriptContext| {
        if context.tick == 0 || context.have_walls_changed {
            copy_walls(world, &mut navigator)?;
        }
        let units = all_units(world);
        let have_stopped = !units.iter().any(|&unit| navigator.is_moving(unit));
        let turns_back = have_stopped && context.tick > 0 && context.every(1.0);
        leg = (leg + usize::from(turns_back)) % GOALS.len();
        if turns_back || units != ordered || context.new_value(SPEED).is_some() {
            navigator.move_to(world, &units, GOALS[leg], context.value(SPEED))?;
            ordered = units;
        }
        navigator.update(world)?;

        let from = world.body(ordered[0])?.position();
        let path_to = |goal| navigator.find_path(&OrderDef::new(goal), from, Levels::GROUND, 0.5);
        let path = path_to(GOALS[leg])?;
        if context.have_walls_changed || context.every(1.0) {
            let is_open = path.reaches_goal && path_to(GOALS[1 - leg])?.reaches_goal;
            world.body_mut(notice)?.set_name(if is_open { "" } else { SEALED });
        }
        context.marks.extend(path.points.windows(2).map(|leg| Mark::Line(leg[0], leg[1])));
        context.marks.push(Mark::Ring(GOALS[leg], 1.5));
        Ok(())
    };
    Ok(Box::new(move |world, context| script(world, context).map_err(engine_error)))
}

/// Makes a tile solid if a wall covers its centre, or nearly.
fn copy_walls(world: &World, navigator: &mut Navigator) -> Result<(), throng_nav::Error> {
    let is_wall =
        |it: &Neighbor| world.body(it.body).is_ok_and(|it| it.body_type() == BodyType::Static);
    for (x, y) in (0..TILES[0]).flat_map(|x| (0..TILES[1]).map(move |y| (x, y))) {
        let center = TILE * (Vec2::new(x as f32, y as f32) + 0.5);
        let wall = world.nearest(center, 0.15, &QueryFilter::default(), is_wall)?;
        navigator.set_solid(x, y, wall.is_some())?;
    }
    Ok(())
}

/// A script fails with the engine's error. The navigator's own errors are for bad constants here.
fn engine_error(error: throng_nav::Error) -> Error {
    match error {
        throng_nav::Error::Physics(error) => error,
        _ => Error::Inconsistent("the maze's tiles and goals are valid"),
    }
}
