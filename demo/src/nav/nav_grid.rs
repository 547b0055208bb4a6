//! The walkable cells of a map, and their clearance from walls.

use physics::{Levels, Vec2};

use crate::grid::{Cell, Grid, SIDES, cell_at, cells_between, center_of};
use crate::map::Map;

/// A point and its level. Where a bridge covers the point, `is_upper` chooses the deck over the
/// ground below.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Location {
    pub point: Vec2,
    pub is_upper: bool,
}

impl Location {
    #[inline]
    pub fn new(point: Vec2, levels: Levels) -> Self {
        Self { point, is_upper: levels.intersects(Levels::UPPER) }
    }

    pub fn on_ground(point: Vec2) -> Self {
        Self { point, is_upper: false }
    }
}

/// The largest connected part of a map's open ground, and the clearance of each of its cells.
///
/// The game is played here. Everything else, islands included, counts as wall. Bridge decks are a
/// second layer in the same grid: the deck above cell (x, y) is cell (x, y + map height).
#[derive(Clone, Debug)]
pub(crate) struct NavGrid {
    size: Cell,
    clearance: Grid<u8>,
    greatest_clearance: u8,
}

impl NavGrid {
    pub fn new(map: &Map) -> Self {
        let size = map.size();
        let (regions, largest) = label_regions(map);
        let low = regions.depths(|region| Some(region) == largest);
        let greatest_clearance = low.cells().map(|cell| low[cell]).max().unwrap_or(0);

        let layers = if map.bridges().is_empty() { 1 } else { 2 };
        let mut clearance =
            Grid::from_fn(size.with_y(layers * size.y), |cell| low.get(cell).unwrap_or(0));
        for bridge in map.bridges().iter().filter(|bridge| low[bridge.ends()[0]] > 0) {
            for cell in bridge.cells() {
                let shift = if bridge.is_ramp(cell) { Cell::ZERO } else { size.with_x(0) };
                clearance[cell + shift] = (bridge.depth(cell).y + 1).min(255) as u8;
            }
        }
        Self { size, clearance, greatest_clearance }
    }

    /// The map's width and height in cells.
    pub fn size(&self) -> Cell {
        self.size
    }

    /// The size of a grid that holds the decks too.
    pub fn extent(&self) -> Cell {
        self.clearance.size()
    }

    /// The Chebyshev distance from `cell` to the nearest wall, in cells: 0 in a wall, 1 beside one,
    /// and at most 255.
    #[inline]
    pub fn clearance(&self, cell: Cell) -> u8 {
        self.clearance.get(cell).unwrap_or(0)
    }

    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.clearance(cell) > 0
    }

    #[inline]
    pub fn is_deck(&self, cell: Cell) -> bool {
        cell.y >= self.size.y
    }

    /// The cell that a unit at `location` stands on.
    #[inline]
    pub fn cell_of(&self, location: Location) -> Cell {
        let low = cell_at(location.point);
        let high = low.saturating_add(self.size.with_x(0));
        if location.is_upper && self.is_open(high) { high } else { low }
    }

    /// The cell one step from the open `cell`. Between a ramp and a deck, the step changes level.
    #[inline]
    pub fn neighbor(&self, cell: Cell, side: Cell) -> Cell {
        let (next, up) = (cell + side, self.size.with_x(0));
        if side.x == 0 || self.is_open(next) {
            next
        } else if self.is_deck(cell) {
            next - up
        } else if self.is_open(cell + up) {
            // A wall met from under a deck is an abutment, and does not lead up to the deck.
            next
        } else {
            next + up
        }
    }

    /// Every open cell at ground level, row by row.
    pub fn open_cells(&self) -> impl Iterator<Item = Cell> {
        cells_between(Cell::ZERO, self.size - 1).filter(|&cell| self.is_open(cell))
    }

    /// The clearance that a circle needs at the middle of a cell, or the most that the map has.
    pub fn clearance_for(&self, radius: f32) -> u8 {
        ((radius + 0.5).ceil() as u8).min(self.greatest_clearance).max(1)
    }

    /// `location` if its cell has `clearance`, or else the middle of a nearby cell that does, found
    /// by searching outward in square rings.
    pub fn nearest_with(&self, clearance: u8, location: Location) -> Option<Location> {
        let start = cell_at(location.point).clamp(Cell::ZERO, self.size - 1);
        let fits =
            |point| self.clearance(self.cell_of(Location { point, ..location })) >= clearance;
        if location.point.is_finite() && start == cell_at(location.point) && fits(location.point) {
            return Some(location);
        }
        (0..self.size.max_element()).find_map(|reach| {
            let first = (start - reach).max(Cell::ZERO);
            let last = (start + reach).min(self.size - 1);
            let (top_right, bottom_left) = (first.with_x(last.x), last.with_x(first.x));
            [(first, top_right), (first, bottom_left), (top_right, last), (bottom_left, last)]
                .into_iter()
                .flat_map(|(from, to)| cells_between(from, to))
                .filter(|&cell| fits(center_of(cell)))
                .min_by_key(|cell| cell.distance_squared(start))
                .map(|cell| Location { point: center_of(cell), ..location })
        })
    }
}

/// Numbers the connected regions of open cells from 1, and finds the number of the largest.
fn label_regions(map: &Map) -> (Grid<u32>, Option<u32>) {
    let terrain = map.terrain();
    let across_bridges = |cell| {
        let ends = map.bridges().iter().map(|bridge| bridge.ends());
        ends.filter(move |ends| ends.contains(&cell)).flatten()
    };
    let mut regions = Grid::filled(map.size(), 0);
    let (mut label, mut largest, mut largest_area) = (0, None, 0);
    let mut pending = Vec::new();
    for seed in terrain.cells().filter(|&cell| terrain[cell].is_open()) {
        if regions[seed] != 0 {
            continue;
        }
        label += 1;
        regions[seed] = label;
        pending.push(seed);
        let mut area = 0;
        while let Some(cell) = pending.pop() {
            area += 1;
            for next in SIDES.map(|side| cell + side).into_iter().chain(across_bridges(cell)) {
                if regions.get(next) == Some(0) && terrain[next].is_open() {
                    regions[next] = label;
                    pending.push(next);
                }
            }
        }
        if area > largest_area {
            (largest, largest_area) = (Some(label), area);
        }
    }
    (regions, largest)
}
