//! Arrangements that several scenes share.

use physics::{Rot, Vec2};

use crate::body::{Body, BodyKind, Shape};

/// In m/s².
pub const GRAVITY: Vec2 = Vec2::new(0.0, -10.0);

/// The side of the smallest square grid that has at least `count` cells.
pub fn square_side(count: usize) -> usize {
    count.saturating_sub(1).isqrt() + 1
}

/// The column and row of the first `count` cells of a grid, row by row.
pub fn cells(count: usize, columns: usize) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |index| Vec2::new((index % columns) as f32, (index / columns) as f32))
}

/// Like [`cells`], with the middle of the grid at the origin.
pub fn centered_cells(count: usize, columns: usize) -> impl Iterator<Item = Vec2> {
    let size = Vec2::new(columns as f32, count.div_ceil(columns) as f32);
    cells(count, columns).map(move |cell| cell - 0.5 * (size - 1.0))
}

/// A static body at the origin.
pub fn ground(shapes: impl IntoIterator<Item = Shape>) -> Body {
    Body::new(BodyKind::Static, Vec2::ZERO, shapes)
}

/// The point at `radius` from the origin, `angle` radians anticlockwise of the x axis.
pub fn polar(radius: f32, angle: f32) -> Vec2 {
    radius * Rot::from_angle(angle).x_axis()
}
