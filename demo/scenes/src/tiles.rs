//! A map of square tiles, each of them floor or rock.

use physics::Vec2;

/// A tile's column and row. Tile `[x, y]` spans `x..x + 1` and `y..y + 1`, in metres.
pub(crate) type Tile = [i32; 2];

/// A square map of 1 m tiles with a corner at the origin. Everything outside it is rock.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TileMap {
    side: i32,
    is_floor: Vec<bool>,
}

impl TileMap {
    /// A map of solid rock, with `side` tiles along each side.
    pub fn solid(side: i32) -> Self {
        Self { side, is_floor: vec![false; (side * side) as usize] }
    }

    pub fn side(&self) -> i32 {
        self.side
    }

    /// Every tile, in the order of their indices.
    #[cfg(test)]
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        square([0, 0], self.side)
    }

    /// The tile's row-major index, if it is on the map.
    #[inline]
    pub fn index(&self, [x, y]: Tile) -> Option<usize> {
        let range = 0..self.side;
        (range.contains(&x) && range.contains(&y)).then(|| (y * self.side + x) as usize)
    }

    /// The index of the tile under `point`, if it is on the map. A NaN is not.
    #[inline]
    pub fn index_at(&self, point: Vec2) -> Option<usize> {
        // The cast rounds toward zero, so negative coordinates are rejected first.
        if point.x >= 0.0 && point.y >= 0.0 { self.index(point.as_ivec2().into()) } else { None }
    }

    pub fn is_floor(&self, tile: Tile) -> bool {
        self.index(tile).is_some_and(|index| self.is_floor[index])
    }

    pub fn is_floor_at(&self, point: Vec2) -> bool {
        self.index_at(point).is_some_and(|index| self.is_floor[index])
    }

    /// Turns `tiles` into floor, except those that are off the map.
    pub fn carve(&mut self, tiles: impl IntoIterator<Item = Tile>) {
        for tile in tiles {
            if let Some(index) = self.index(tile) {
                self.is_floor[index] = true;
            }
        }
    }

    /// The boundaries of the floor, as loops of 1 m segments with the rock on their left.
    pub fn wall_loops(&self) -> Vec<Vec<Vec2>> {
        // Tracing the floor and reversing the loops avoids a useless loop round the whole map.
        let side = self.side as usize;
        let is_floor = |x, y| self.is_floor([x as i32, y as i32]);
        let outlines = physics::outline::from_tiles(side, side, 1.0, is_floor);
        let subdivide = |mut corners: Vec<Vec2>| {
            corners.reverse();
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let points = edges.flat_map(|(&start, &end)| {
                let length = (end - start).abs().max_element();
                (0..length as u32).map(move |step| start + step as f32 * ((end - start) / length))
            });
            points.collect()
        };
        outlines.expect("the map is small enough to trace").into_iter().map(subdivide).collect()
    }
}

/// The tiles of a rectangle, row by row, from its lowest column and row.
pub(crate) fn rectangle([x, y]: Tile, [width, height]: [i32; 2]) -> impl Iterator<Item = Tile> {
    (y..y + height).flat_map(move |row| (x..x + width).map(move |column| [column, row]))
}

/// Like [`rectangle`], with equal sides.
pub(crate) fn square(corner: Tile, side: i32) -> impl Iterator<Item = Tile> {
    rectangle(corner, [side, side])
}
