//! Turns level data into shapes: tile grids into chain loops, and outlines into convex polygons.

mod decompose;
mod ears;
mod tiles;

pub use decompose::decompose;
pub use tiles::from_tiles;
