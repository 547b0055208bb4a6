//! Builds the static shapes: chains round everything that is not open ground, and the bridges'
//! rails and kerbs.

use physics::{
    Aabb, BodyDef, BodyType, ChainDef, Error, Filter, Levels, Polygon, Segment, ShapeDef, Vec2,
    World, outline,
};

use crate::grid::Cell;
use crate::ground::Ground;
use crate::map::Bridge;
use crate::rules::category;

/// Adds the walls to `world`, as one body.
pub(crate) fn build(world: &mut World, ground: &Ground, bridges: &[Bridge]) -> Result<(), Error> {
    // The traced grid has a border of one solid cell, which puts a wall round the map's edge.
    let body = world.create_body(&BodyDef::new(BodyType::Static).position(Vec2::NEG_ONE))?;
    let [width, height] = (ground.size() + 2).to_array().map(|side| side as usize);
    let is_solid = |x, y| !ground.is_open(Cell::new(x as i32, y as i32) - 1);
    for corners in outline::from_tiles(width, height, 1.0, is_solid)? {
        world.create_chain(body, &ChainDef::closed(corners).sensor_events(true))?;
    }
    bridges.iter().try_for_each(|bridge| add_bridge_barriers(world, bridge.bounds()))
}

/// Adds rails, which keep units on the upper level from leaving the walkway, and at each end a kerb
/// that collides only with boxes and keeps them off the bridge.
fn add_bridge_barriers(world: &mut World, walkway: Aabb) -> Result<(), Error> {
    let body = world.create_body(&BodyDef::new(BodyType::Static).position(walkway.center()))?;
    let half = 0.5 * walkway.size();
    let rail = ShapeDef::default().levels(Levels::UPPER).sensor_events(true);
    let kerb = ShapeDef::default().filter(Filter::default().mask(category::CARGO)).friction(0.0);
    for side in [-1.0, 1.0] {
        let middle = [0.0, side * (half.y + 0.5)];
        world.create_shape(body, &rail, Polygon::make_offset_box(half.x, 0.5, middle, 0.0)?)?;
        let x = side * half.x;
        world.create_shape(body, &kerb, Segment::new([x, -half.y], [x, half.y])?)?;
    }
    Ok(())
}
