//! A bridge runs from west to east. Seen from above, `r` is a ramp, `#` is wall at ground level,
//! and units can pass under the span:
//!
//! ```text
//! #######      #######
//! rrrrr## span ##rrrrr
//! rrrrr##      ##rrrrr
//! #######      #######
//! ```

use physics::Aabb;

use super::{Map, Terrain};
use crate::grid::{Cell, cells_between};

/// The length of a ramp's open ground, in cells. It must let a unit clear the sensor at the foot,
/// and so leave the ground level, before it reaches the abutment, which is a wall on that level.
const RAMP: i32 = 5;

/// The thickness of the wall at the head of a ramp, in cells.
const ABUTMENT: i32 = 2;

const MIN_SIZE: Cell = Cell::new(2 * (RAMP + ABUTMENT) + 1, 3);
const MAX_BRIDGES: usize = 64;

/// A walkway on the upper level, with a ramp at its western and eastern ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bridge {
    /// The walkway's upper left cell. `last` is its lower right.
    first: Cell,
    last: Cell,
}

/// Why a bridge cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BridgeError {
    /// It has no room for its ramps, or for the widest unit.
    #[error("a bridge is at least {} cells long and {} wide", MIN_SIZE.x, MIN_SIZE.y)]
    TooSmall,
    /// It is not wholly on the map.
    #[error("a bridge needs a cell of the map on every side")]
    OffTheMap,
    /// It is too close to another.
    #[error("bridges need two cells between them")]
    Overlap,
    /// The map already has the maximum number of bridges.
    #[error("a map has at most {MAX_BRIDGES} bridges")]
    TooMany,
}

impl Bridge {
    /// The length of the ramp at each end, in metres, including the wall under its top.
    pub const RAMP_LENGTH: f32 = (RAMP + ABUTMENT) as f32;

    /// The walkway, ramps included, in metres. A rail of 1 m runs along each side of it.
    pub fn bounds(self) -> Aabb {
        Aabb::new(self.first.as_vec2(), (self.last + 1).as_vec2())
    }

    /// The cells of the walkway, row by row.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        cells_between(self.first, self.last)
    }

    /// Whether a cell of the walkway is on a ramp, and not on the deck between them.
    pub(crate) fn is_ramp(self, cell: Cell) -> bool {
        self.depth(cell).x < RAMP
    }

    /// The number of cells between `cell` and the nearer end (x), and the nearer rail (y). Negative
    /// outside the walkway.
    pub(crate) fn depth(self, cell: Cell) -> Cell {
        (cell - self.first).min(self.last - cell)
    }

    /// A cell of each ramp.
    pub(crate) fn ends(self) -> [Cell; 2] {
        [self.first, self.last]
    }
}

impl Map {
    /// Builds a bridge whose walkway has its upper left at `corner`, and is `size` cells long and
    /// wide. Its ramps replace the terrain.
    ///
    /// # Errors
    /// It is too small, off the map, too near another, or one too many. The map is then unchanged.
    pub fn add_bridge(&mut self, corner: Cell, size: Cell) -> Result<(), BridgeError> {
        if size.cmplt(MIN_SIZE).any() {
            return Err(BridgeError::TooSmall);
        }
        if corner.min_element() < 1 || corner.saturating_add(size).cmpge(self.size()).any() {
            return Err(BridgeError::OffTheMap);
        }
        let bridge = Bridge { first: corner, last: corner + size - 1 };
        if self.bridges.iter().any(|other| other.bounds().expanded(1.5).overlaps(bridge.bounds())) {
            return Err(BridgeError::Overlap);
        }
        if self.bridges.len() == MAX_BRIDGES {
            return Err(BridgeError::TooMany);
        }
        for cell in cells_between(bridge.first - Cell::Y, bridge.last + Cell::Y) {
            let depth = bridge.depth(cell);
            if depth.x < RAMP + ABUTMENT {
                let is_ramp = depth.x < RAMP && depth.y >= 0;
                self.terrain[cell] = if is_ramp { Terrain::Ground } else { Terrain::Rock };
            }
        }
        self.bridges.push(bridge);
        Ok(())
    }
}
