//! Turns everything that is not open ground into static shapes.

use physics::{Aabb, BodyDef, BodyType, Error, Polygon, ShapeDef, Vec2, World};

use crate::grid::{Cell, Grid, cells_between};
use crate::nav::Ground;

/// The thickness of the wall round the map, in metres.
const BORDER: f32 = 8.0;

/// Adds the walls to `world`, as one body.
pub(crate) fn build(world: &mut World, ground: &Ground) -> Result<(), Error> {
    let body = world.create_body(&BodyDef::new(BodyType::Static))?;
    for wall in border(ground.size().as_vec2()).into_iter().chain(merge_cells(ground)) {
        let half = 0.5 * wall.size();
        let polygon = Polygon::make_offset_box(half.x, half.y, wall.center(), 0.0)?;
        world.create_shape(body, &ShapeDef::default(), polygon)?;
    }
    Ok(())
}

fn border(size: Vec2) -> [Aabb; 4] {
    let Aabb { min, max } = Aabb::new(Vec2::ZERO, size).expanded(BORDER);
    [
        Aabb::new(min, [max.x, 0.0]),
        Aabb::new(min, [0.0, max.y]),
        Aabb::new([min.x, size.y], max),
        Aabb::new([size.x, min.y], max),
    ]
}

/// Covers the wall cells with boxes, each grown right and down by turns. Stout boxes, unlike one
/// sliver to a row, push a unit that is pressed into them back the way it came.
fn merge_cells(ground: &Ground) -> Vec<Aabb> {
    let mut uncovered = Grid::from_fn(ground.size(), |cell| !ground.is_open(cell));
    let mut boxes = Vec::new();
    for first in uncovered.cells() {
        if !uncovered[first] {
            continue;
        }
        let is_wall = |cell| uncovered.get(cell).is_some() && !ground.is_open(cell);
        let mut last = first;
        loop {
            let before = last;
            for axis in Cell::AXES {
                let strip_start = first + axis * (last - first + 1);
                let strip = || cells_between(strip_start, last + axis);
                if strip().all(is_wall) && strip().any(|cell| uncovered[cell]) {
                    last += axis;
                }
            }
            if last == before {
                break;
            }
        }
        cells_between(first, last).for_each(|cell| uncovered[cell] = false);
        boxes.push(Aabb::new(first.as_vec2(), (last + 1).as_vec2()));
    }
    boxes
}
