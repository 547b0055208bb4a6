//! The tiles of a map, in layers. They are stored by sector, and a clone shares every sector until
//! it edits one.

use std::sync::Arc;

use physics::glam::IVec2;
use physics::{Levels, Vec2};

use crate::error::{Error, Result, check};
use crate::math::{mix, square_of};
use crate::pages::Pages;

/// The side of a sector, in tiles. A row of a sector is the bits of a `u16`.
pub(crate) const SIDE: i32 = 16;
pub(crate) const SECTOR_TILES: usize = (SIDE * SIDE) as usize;

const MAX_SIDE: usize = 1 << 15;
const MAX_TILES: usize = 1 << 26;
const MAX_LAYERS: usize = 8;

/// What is on one square of one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tile {
    /// Whether units must go round it.
    pub is_solid: bool,
    /// How many tiles of cost 1 a unit will walk rather than cross this one: from 1 to 255. It
    /// decides routes, and does not slow anyone.
    pub cost: u8,
    /// Whether units can pass between this tile and the same one of the layer before. A ramp must
    /// be at least as long and as wide as the units that use it, and open on both layers.
    pub is_ramp: bool,
}

impl Tile {
    /// Open ground of cost 1.
    pub const OPEN: Self = Self { is_solid: false, cost: 1, is_ramp: false };
    /// A wall, or the air beside a bridge.
    pub const SOLID: Self = Self { is_solid: true, ..Self::OPEN };
    /// Open ground that joins its layer to the one before.
    pub const RAMP: Self = Self { is_ramp: true, ..Self::OPEN };

    /// The same tile with another [`cost`](Self::cost).
    #[must_use]
    pub const fn cost(self, cost: u8) -> Self {
        Self { cost, ..self }
    }

    fn validate(self, layer: usize) -> Result<Self> {
        check::range("cost", self.cost, 1..=u8::MAX)?;
        if self.is_ramp && layer == 0 {
            return Err(Error::invalid(
                "is_ramp",
                true,
                "false on layer 0, which has none before it",
            ));
        }
        Ok(self)
    }

    pub(crate) fn to_bits(self) -> u16 {
        u16::from(self.cost) << 2 | u16::from(self.is_ramp) << 1 | u16::from(self.is_solid)
    }

    pub(crate) fn from_bits(bits: u16) -> Self {
        Self { is_solid: bits & 1 != 0, is_ramp: bits & 2 != 0, cost: (bits >> 2) as u8 }
    }
}

/// The tiles of one sector.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SectorTiles {
    open: [u16; SIDE as usize],
    pub ramps: [u16; SIDE as usize],
    pub costs: [u8; SECTOR_TILES],
}

impl SectorTiles {
    const SOLID: Self = Self { open: [0; _], ramps: [0; _], costs: [1; _] };

    fn get(&self, index: usize) -> Tile {
        let has = |rows: &[u16]| rows[index / SIDE as usize] >> (index % SIDE as usize) & 1 != 0;
        Tile { is_solid: !has(&self.open), cost: self.costs[index], is_ramp: has(&self.ramps) }
    }

    fn set(&mut self, index: usize, tile: Tile) {
        let (row, column) = (index / SIDE as usize, index % SIDE as usize);
        for (rows, bit) in [(&mut self.open, !tile.is_solid), (&mut self.ramps, tile.is_ramp)] {
            rows[row] = rows[row] & !(1 << column) | u16::from(bit) << column;
        }
        self.costs[index] = tile.cost;
    }
}

/// The index of a tile or a node within its sector.
#[inline]
pub(crate) fn index_in_sector(at: IVec2) -> usize {
    ((at.y & (SIDE - 1)) * SIDE + (at.x & (SIDE - 1))) as usize
}

/// The inverse of [`index_in_sector`], from the sector's first tile.
#[inline]
pub(crate) fn offset_in_sector(index: usize) -> IVec2 {
    IVec2::new(index as i32 % SIDE, index as i32 / SIDE)
}

/// Where units can walk: a grid of square tiles, and further layers of them for bridges.
///
/// Tile `(x, y)` spans `x · tile_size` to `(x + 1) · tile_size`, and likewise in y, as in
/// [`physics::outline::from_tiles`]. No route leaves the grid.
#[derive(Clone)]
pub struct Terrain {
    size: IVec2,
    size_in_sectors: IVec2,
    tile_size: f32,
    /// The levels of the bodies that stand on each layer.
    layers: Vec<Levels>,
    /// By layer, row and column.
    sectors: Pages<Arc<SectorTiles>>,
    /// The sum of a hash of each tile, which an edit can update.
    tile_hash: u64,
}

impl Terrain {
    /// A terrain of one layer, for bodies on [`Levels::GROUND`]. `is_solid` is asked once per tile,
    /// row by row.
    ///
    /// # Errors
    /// A side is 0 or over 32,768 tiles, there are more than 2²⁶ tiles, `tile_size` is under 10⁻⁶,
    /// or a side is longer than 10⁸.
    pub fn from_tiles(
        width: usize,
        height: usize,
        tile_size: f32,
        mut is_solid: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self> {
        let mut terrain = Self::without_layers(width, height, tile_size)?;
        terrain
            .add_layer(Levels::GROUND, |x, y| Tile { is_solid: is_solid(x, y), ..Tile::OPEN })?;
        Ok(terrain)
    }

    pub(crate) fn without_layers(width: usize, height: usize, tile_size: f32) -> Result<Self> {
        check::range("width", width, 1..=MAX_SIDE)?;
        check::range("height", height, 1..=MAX_SIDE.min(MAX_TILES / width))?;
        check::range("tile_size", tile_size, 1e-6..=1e8 / width.max(height) as f32)?;
        let size = IVec2::new(width as i32, height as i32);
        let (layers, sectors, tile_hash) = (Vec::new(), Pages::from_iter([]), 0);
        let size_in_sectors = (size + SIDE - 1) / SIDE;
        Ok(Self { size, size_in_sectors, tile_size, layers, sectors, tile_hash })
    }

    /// Adds a layer for the bodies that are on one of `levels`, and returns its number. `tile` is
    /// asked once per tile, row by row.
    ///
    /// # Errors
    /// There are 8 layers already, `levels` is empty or shares a level with another layer, or a
    /// tile's cost is 0.
    pub fn add_layer(
        &mut self,
        levels: Levels,
        mut tile: impl FnMut(usize, usize) -> Tile,
    ) -> Result<usize> {
        let layer = self.layers.len();
        check::range("number of layers", layer + 1, 1..=MAX_LAYERS)?;
        if levels == Levels::NONE || self.layers.iter().any(|other| other.intersects(levels)) {
            let allowed = "one or more levels that no other layer has";
            return Err(Error::invalid("levels", format_args!("{levels:?}"), allowed));
        }
        let (mut sectors, mut hash) = (Vec::<Arc<SectorTiles>>::new(), self.tile_hash);
        for top in (0..self.size.y).step_by(SIDE as usize) {
            let mut band = vec![SectorTiles::SOLID; self.size_in_sectors.x as usize];
            for y in top..self.size.y.min(top + SIDE) {
                for x in 0..self.size.x {
                    let (at, tile) =
                        (IVec2::new(x, y), tile(x as usize, y as usize).validate(layer)?);
                    band[(x / SIDE) as usize].set(index_in_sector(at), tile);
                    hash = hash.wrapping_add(hash_of(layer, at, tile));
                }
            }
            for sector in band {
                // A run of equal sectors, such as a plain or a sea, is stored once.
                let same = sectors.last().filter(|last| ***last == sector).cloned();
                sectors.push(same.unwrap_or_else(|| Arc::new(sector)));
            }
        }
        self.sectors = self.sectors.iter().cloned().chain(sectors).collect();
        self.layers.push(levels);
        self.tile_hash = hash;
        Ok(layer)
    }

    /// The number of tiles along x.
    pub fn width(&self) -> usize {
        self.size.x as usize
    }

    /// The number of tiles along y.
    pub fn height(&self) -> usize {
        self.size.y as usize
    }

    /// The side of a tile, in metres.
    #[inline]
    pub fn tile_size(&self) -> f32 {
        self.tile_size
    }

    /// A tile. The ground is layer 0.
    ///
    /// # Errors
    /// There is no such layer or tile.
    pub fn tile(&self, layer: usize, x: usize, y: usize) -> Result<Tile> {
        check::range("layer", layer, 0..=self.layers.len() - 1)?;
        check::range("x", x, 0..=self.width() - 1)?;
        check::range("y", y, 0..=self.height() - 1)?;
        Ok(self.tile_at(layer, IVec2::new(x as i32, y as i32)))
    }

    /// Replaces a tile. Once a navigator has the terrain, use
    /// [`Navigator::set_tile`](crate::Navigator::set_tile).
    ///
    /// # Errors
    /// There is no such layer or tile, the cost is 0, or it is a ramp on layer 0.
    pub fn set_tile(&mut self, layer: usize, x: usize, y: usize, tile: Tile) -> Result<()> {
        let (old, at) = (self.tile(layer, x, y)?, IVec2::new(x as i32, y as i32));
        tile.validate(layer)?;
        if let Some(sector) = self.sector_of(layer, at).filter(|_| tile != old) {
            Arc::make_mut(&mut self.sectors[sector]).set(index_in_sector(at), tile);
            let change = hash_of(layer, at, tile).wrapping_sub(hash_of(layer, at, old));
            self.tile_hash = self.tile_hash.wrapping_add(change);
        }
        Ok(())
    }

    /// The levels that a body should be on at `point`, if it has been on `levels`: those of both
    /// layers on a ramp, and beyond the ramp those of the layer that is open there.
    ///
    /// The navigator never changes a body's levels. Call this for the bodies near a ramp, or use a
    /// sensor.
    pub fn levels_at(&self, point: impl Into<Vec2>, levels: Levels) -> Levels {
        let at = self.tile_under(point.into());
        let open = self.layers_under(at, levels).filter(|&layer| !self.tile_at(layer, at).is_solid);
        open.map(|layer| self.layers[layer]).reduce(|a, b| a | b).unwrap_or(levels)
    }

    /// The layers that a body on `levels` may be standing on at a tile, from the last to the first.
    #[inline]
    pub(crate) fn layers_under(
        &self,
        at: IVec2,
        levels: Levels,
    ) -> impl Iterator<Item = usize> + Clone {
        let is_own = move |layer: usize| self.layers[layer].intersects(levels);
        let is_ramp = move |layer| layer < self.layers.len() && self.tile_at(layer, at).is_ramp;
        (0..self.layers.len()).rev().filter(move |&layer| {
            is_own(layer)
                || is_ramp(layer) && is_own(layer - 1)
                || is_ramp(layer + 1) && is_own(layer + 1)
        })
    }

    /// Whether the segment from `from` to `to`, in metres, stays off solid tiles once it has left
    /// any that it starts in.
    pub(crate) fn is_clear(&self, layer: usize, from: Vec2, to: Vec2) -> bool {
        let steps = (2.0 * from.distance(to) / self.tile_size) as u16 + 1;
        let point = |step| from.lerp(to, f32::from(step) / f32::from(steps));
        let is_solid = |step| self.tile_at(layer, self.tile_under(point(step))).is_solid;
        !(0..=steps).map(is_solid).skip_while(|&it| it).any(|it| it)
    }

    /// The nearest point of the grid, in metres.
    pub(crate) fn clamp(&self, point: Vec2) -> Vec2 {
        point.clamp(Vec2::ZERO, self.size.as_vec2() * self.tile_size)
    }

    #[inline]
    pub(crate) fn tile_under(&self, point: Vec2) -> IVec2 {
        square_of(point / self.tile_size)
    }

    /// A tile, which is solid if it is outside the grid.
    #[inline]
    pub(crate) fn tile_at(&self, layer: usize, at: IVec2) -> Tile {
        let sector = self.sector_of(layer, at);
        sector.map_or(Tile::SOLID, |sector| self.sectors[sector].get(index_in_sector(at)))
    }

    /// A bit for each of `count` tiles of a row, set if it is open. Later bits may be set too.
    pub(crate) fn open_bits(&self, layer: usize, first: IVec2, count: i32) -> u128 {
        let starts = (first.x & !(SIDE - 1)..first.x + count).step_by(SIDE as usize);
        starts.fold(0, |bits, x| {
            let Some(sector) = self.sector_of(layer, first.with_x(x)) else { return bits };
            let row = u128::from(self.sectors[sector].open[(first.y % SIDE) as usize]);
            bits | if x < first.x { row >> (first.x - x) } else { row << (x - first.x) }
        })
    }

    /// The number of the sector that holds a tile.
    #[inline]
    pub(crate) fn sector_of(&self, layer: usize, at: IVec2) -> Option<usize> {
        let (IVec2 { x, y }, count) = (at >> SIDE.ilog2(), self.size_in_sectors);
        let is_inside = (x as u32) < count.x as u32 && (y as u32) < count.y as u32;
        is_inside.then(|| ((layer as i32 * count.y + y) * count.x + x) as usize)
    }

    /// The layer and the first tile of a sector.
    #[inline]
    pub(crate) fn place_of(&self, sector: usize) -> (usize, IVec2) {
        let (count, row) = (self.size_in_sectors, sector as i32 / self.size_in_sectors.x);
        ((row / count.y) as usize, SIDE * IVec2::new(sector as i32 % count.x, row % count.y))
    }

    /// The sectors of a layer that hold any tile from `first` to `last`.
    pub(crate) fn sectors_between(
        &self,
        layer: usize,
        first: IVec2,
        last: IVec2,
    ) -> impl Iterator<Item = usize> {
        let [first, last] = [first, last].map(|at| at.clamp(IVec2::ZERO, self.size - 1) / SIDE);
        let row = move |y| (first.x..=last.x).map(move |x| SIDE * IVec2::new(x, y));
        (first.y..=last.y).flat_map(row).filter_map(move |at| self.sector_of(layer, at))
    }

    pub(crate) fn sector(&self, sector: usize) -> &SectorTiles {
        &self.sectors[sector]
    }

    pub(crate) fn sector_count(&self) -> usize {
        self.sectors.len()
    }

    pub(crate) fn size(&self) -> IVec2 {
        self.size
    }

    pub(crate) fn layers(&self) -> &[Levels] {
        &self.layers
    }

    pub(crate) fn hash(&self) -> u64 {
        let levels = self.layers.iter().map(|levels| levels.bits());
        levels.chain([self.tile_size.to_bits()]).map(u64::from).fold(self.tile_hash, mix)
    }
}

fn hash_of(layer: usize, at: IVec2, tile: Tile) -> u64 {
    let place = (layer as u64) << 32 | (at.y as u64) << 16 | at.x as u64;
    mix(mix(0, place << 16 | u64::from(tile.to_bits())), 0)
}

impl std::fmt::Debug for Terrain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Terrain")
            .field("size", &self.size)
            .field("tile_size", &self.tile_size)
            .field("layers", &self.layers)
            .finish_non_exhaustive()
    }
}
