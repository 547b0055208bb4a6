//! Traces the borders between solid and open tiles.

use glam::{IVec2, Vec2};

use crate::error::{Error, Result};
use crate::geometry::limits;

/// The most tiles along a side. Tracing takes a byte per tile.
const MAX_SIDE: usize = 1 << 15;

/// The closed outlines of the solid tiles in a grid, ready to become chain loops.
///
/// Tile `(x, y)` spans `x · tile_size` to `(x + 1) · tile_size`, and likewise in y. All ground
/// outside the grid is open. Outlines have the solid on their left, so that their normals face open
/// ground: they run anticlockwise round islands and clockwise round holes. They list corners only,
/// and do not repeat the first. Tiles that touch just at a corner are not joined there.
///
/// `is_solid` is asked once per tile, row by row, and the time is linear in the number of tiles.
///
/// ```
/// let rows = ["###", "#.#", "###"];
/// let loops = physics::outline::from_tiles(3, 3, 2.0, |x, y| rows[y].as_bytes()[x] == b'#')?;
/// assert_eq!(loops[0], [[0.0, 0.0], [6.0, 0.0], [6.0, 6.0], [0.0, 6.0]].map(Into::into));
/// assert_eq!(loops[1], [[2.0, 4.0], [4.0, 4.0], [4.0, 2.0], [2.0, 2.0]].map(Into::into));
/// # Ok::<(), physics::Error>(())
/// ```
///
/// # Errors
/// If a side has more than 32,768 tiles, or the tile or the grid is outside the
/// [limits](crate::Geometry#limits).
pub fn from_tiles(
    width: usize,
    height: usize,
    tile_size: f32,
    is_solid: impl FnMut(usize, usize) -> bool,
) -> Result<Vec<Vec<Vec2>>> {
    for (name, side) in [("width", width), ("height", height)] {
        if side > MAX_SIDE {
            return Err(Error::invalid(name, side, format_args!("at most {MAX_SIDE}")));
        }
    }
    limits::length("tile_size", tile_size)?;
    limits::point("size of the grid", tile_size * Vec2::new(width as f32, height as f32))?;

    // Every loop includes the bottom edge of some solid tile, and the first such edge in scan order
    // starts at a corner of the loop.
    let mut grid = Grid::new(width, height, is_solid);
    let mut loops = Vec::new();
    for y in 0..height as i32 {
        for x in 0..width as i32 {
            let tile = IVec2::new(x, y);
            if grid.get(tile) == Tile::Solid && grid.get(tile - IVec2::Y) == Tile::Open {
                loops.push(grid.trace(tile, tile_size));
            }
        }
    }
    Ok(loops)
}

#[derive(Clone, Copy, PartialEq)]
enum Tile {
    Open,
    Solid,
    /// Solid, with its bottom edge already in a loop.
    Traced,
}

/// The tiles, with a border of open ones.
struct Grid {
    tiles: Vec<Tile>,
    stride: usize,
}

impl Grid {
    fn new(width: usize, height: usize, mut is_solid: impl FnMut(usize, usize) -> bool) -> Self {
        let stride = width + 2;
        let mut tiles = vec![Tile::Open; stride * (height + 2)];
        for (y, row) in tiles.chunks_exact_mut(stride).skip(1).take(height).enumerate() {
            for (x, tile) in row[1..=width].iter_mut().enumerate() {
                *tile = if is_solid(x, y) { Tile::Solid } else { Tile::Open };
            }
        }
        Self { tiles, stride }
    }

    #[inline]
    fn index(&self, tile: IVec2) -> usize {
        (tile.y + 1) as usize * self.stride + (tile.x + 1) as usize
    }

    #[inline]
    fn get(&self, tile: IVec2) -> Tile {
        self.tiles[self.index(tile)]
    }

    /// Traces one loop from the bottom left corner of `start`, keeping a solid tile on the left,
    /// and returns its corners.
    fn trace(&mut self, start: IVec2, tile_size: f32) -> Vec<Vec2> {
        let mut corners = vec![start.as_vec2() * tile_size];
        let (mut tile, mut heading, mut corner) = (start, IVec2::X, start);
        loop {
            if heading == IVec2::X {
                let index = self.index(tile);
                self.tiles[index] = Tile::Traced;
            }
            corner += heading;
            let (ahead, right) = (tile + heading, -heading.perp());
            if self.get(ahead) == Tile::Open {
                heading = -right;
            } else if self.get(ahead + right) != Tile::Open {
                (tile, heading) = (ahead + right, right);
            } else {
                tile = ahead;
                continue;
            }
            if (tile, heading) == (start, IVec2::X) {
                return corners;
            }
            corners.push(corner.as_vec2() * tile_size);
        }
    }
}
