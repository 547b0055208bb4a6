//! The terrain: the built-in map, and the reader of Moving AI's `.map` files.

mod builtin;
mod reader;

pub use builtin::builtin;
pub use reader::{MAX_SIDE, ReadError, SyntaxError, parse, read};

use crate::grid::Grid;

/// The terrain of every cell.
pub type Map = Grid<Terrain>;

/// What covers a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terrain {
    /// Open ground.
    Ground,
    /// Open ground of another colour.
    Swamp,
    /// Impassable water.
    Water,
    /// Impassable trees.
    Trees,
    /// Impassable rock, or anything out of bounds.
    Rock,
}

impl Terrain {
    /// Whether units can walk on it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Ground | Self::Swamp)
    }
}
