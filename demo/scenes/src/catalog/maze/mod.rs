//! A crowd that follows a flow field through a dungeon.

mod dungeon;

use std::cmp::Reverse;

use fastrand::Rng;
use physics::{Aabb, Vec2};

use super::layout::{cells, ground, square_side};
use super::units::{JITTER, PITCH, RADIUS, SPEED, jitter, plain_unit};
use crate::body::{Outline, Shape};
use crate::control::Goal;
use crate::flow_field::FlowField;
use crate::scene::{Enclosure, Scene};
use crate::tiles::{Tile, TileMap};

/// Units fill the parts of a dungeon that are furthest from its middle room, and walk to that room.
/// The dungeon grows with their number, so that they take at most two thirds of its floor.
pub fn maze(count: usize, rng: &mut Rng) -> Scene {
    const UNITS_PER_ROOM: usize = 380;
    let mut rooms_per_side = square_side(count / UNITS_PER_ROOM).max(2);
    let (map, goal, mut positions) = loop {
        let (map, goal) = dungeon::generate(rooms_per_side, rng);
        let positions = free_positions(&map);
        if 2 * positions.len() >= 3 * count {
            break (map, goal, positions);
        }
        rooms_per_side += 1;
    };

    let mut scene = Scene::default();
    scene.add(ground(map.wall_loops().into_iter().map(|it| Shape::new(Outline::Loop(it)))));
    scene.enclosure = Some(Enclosure::Box(Aabb::new(Vec2::ZERO, Vec2::splat(map.side() as f32))));

    let field = FlowField::new(map, goal);
    positions.sort_by_key(|&position| Reverse(field.cost(position)));
    positions.truncate(count);
    // Units are created row by row, as in the other crowds.
    positions.sort_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
    for position in positions {
        let goal = Goal::Point { target: center_of(goal), speed: SPEED };
        scene.add_unit(plain_unit(position + jitter(JITTER, rng)), goal);
    }
    Scene { flow_field: Some(field), ..scene }
}

/// The maze, with contact events on every unit, which are read in each tick.
pub fn maze_events(count: usize, rng: &mut Rng) -> Scene {
    let mut scene = maze(count, rng);
    for unit in &scene.units {
        scene.bodies[unit.body].shapes[0].contact_events = true;
    }
    Scene { reads_contact_events: true, ..scene }
}

/// The points of a square lattice at which a unit is clear of the walls, however it is jittered.
fn free_positions(map: &TileMap) -> Vec<Vec2> {
    let side = (map.side() as f32 / PITCH) as usize;
    // A unit spans up to three tiles on each axis, and these nine points sample them all.
    let is_free = |&position: &Vec2| {
        cells(9, 3).all(|cell| map.is_floor_at(position + (RADIUS + JITTER) * (cell - 1.0)))
    };
    cells(side * side, side).map(|cell| PITCH * cell).filter(is_free).collect()
}

fn center_of([x, y]: Tile) -> Vec2 {
    Vec2::new(x as f32, y as f32) + 0.5
}

#[cfg(test)]
mod tests;
