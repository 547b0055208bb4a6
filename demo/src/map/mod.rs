//! The terrain and its bridges: the built-in map, and the reader of Moving AI's `.map` files.

mod bridge;
mod builtin;
mod reader;

pub use bridge::{Bridge, BridgeError};
pub(crate) use reader::parse_row;

pub use crate::grid::{Cell, Grid};

/// The terrain of every cell, and the bridges over it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    terrain: Grid<Terrain>,
    bridges: Vec<Bridge>,
}

impl Map {
    /// The greatest width and height, in cells.
    pub const MAX_SIDE: u32 = 4096;

    pub(crate) fn from_rows(size: Cell, cells: &[Terrain]) -> Self {
        let terrain = Grid::from_fn(size, |cell| cells[(cell.y * size.x + cell.x) as usize]);
        Self { terrain, bridges: Vec::new() }
    }

    /// The width and height, in cells of a metre.
    pub fn size(&self) -> Cell {
        self.terrain.size()
    }

    /// What is at ground level.
    pub fn terrain(&self) -> &Grid<Terrain> {
        &self.terrain
    }

    /// The bridges, in the order in which they were added.
    pub fn bridges(&self) -> &[Bridge] {
        &self.bridges
    }
}

/// What covers a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
