//! The walkable cells of a map, and their clearance from walls.

use physics::Vec2;

use crate::grid::{Cell, Grid, SIDES, cell_at, cells_between, center_of};
use crate::map::Map;

/// The largest connected part of a map's open ground, and the clearance of each of its cells.
///
/// The game is played here. Everything else, islands included, counts as wall.
#[derive(Clone, Debug)]
pub(crate) struct Ground {
    clearance: Grid<u8>,
    greatest_clearance: u8,
}

impl Ground {
    pub fn new(map: &Map) -> Self {
        let (regions, largest) = label_regions(map);
        let clearance = regions.depths(|region| Some(region) == largest);
        let greatest_clearance = clearance.cells().map(|cell| clearance[cell]).max().unwrap_or(0);
        Self { clearance, greatest_clearance }
    }

    /// The map's width and height in cells.
    pub fn size(&self) -> Cell {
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

    /// Every open cell, row by row.
    pub fn open_cells(&self) -> impl Iterator<Item = Cell> {
        cells_between(Cell::ZERO, self.size() - 1).filter(|&cell| self.is_open(cell))
    }

    /// The clearance that a circle needs at the middle of a cell, or the most that the map has.
    pub fn clearance_for(&self, radius: f32) -> u8 {
        ((radius + 0.5).ceil() as u8).min(self.greatest_clearance).max(1)
    }

    /// `point` if its cell has room for a circle of `radius`, or else the middle of a nearby cell that
    /// does, found by searching outward in square rings. A map with no open ground has none.
    pub fn nearest_room(&self, point: Vec2, radius: f32) -> Option<Vec2> {
        let (start, clearance) =
            (cell_at(point).clamp(Cell::ZERO, self.size() - 1), self.clearance_for(radius));
        if point.is_finite() && self.clearance(cell_at(point)) >= clearance {
            return Some(point);
        }
        (0..self.size().max_element()).find_map(|reach| {
            let first = (start - reach).max(Cell::ZERO);
            let last = (start + reach).min(self.size() - 1);
            let (top_right, bottom_left) = (first.with_x(last.x), last.with_x(first.x));
            [(first, top_right), (first, bottom_left), (top_right, last), (bottom_left, last)]
                .into_iter()
                .flat_map(|(from, to)| cells_between(from, to))
                .filter(|&cell| self.clearance(cell) >= clearance)
                .min_by_key(|cell| cell.distance_squared(start))
                .map(center_of)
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
