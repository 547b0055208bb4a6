use physics::Vec2;

use crate::grid::{Cell, Grid, SIDES, cell_at, cells_between, center_of};
use crate::map::Map;

/// The largest connected part of a map's open ground, and how much room each of its cells has.
///
/// The game is played here. Everything else, islands included, counts as wall.
#[derive(Clone, Debug)]
pub struct Ground {
    clearance: Grid<u8>,
    greatest_clearance: u8,
}

impl Ground {
    /// Surveys `map`.
    pub fn new(map: &Map) -> Self {
        let (regions, largest) = label_regions(map);
        let clearance = Grid::depths(map.size(), |cell| Some(regions[cell]) == largest);
        let greatest_clearance = clearance.cells().map(|cell| clearance[cell]).max().unwrap_or(0);
        Self { clearance, greatest_clearance }
    }

    /// The map's width and height in cells.
    pub fn size(&self) -> Cell {
        self.clearance.size()
    }

    /// The king's moves from `cell` to the nearest wall: 0 in a wall, 1 beside one, at most 255.
    #[inline]
    pub fn clearance(&self, cell: Cell) -> u8 {
        self.clearance.get(cell).unwrap_or(0)
    }

    /// Whether units can walk on `cell`.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.clearance(cell) > 0
    }

    /// Every cell that units can walk on, row by row.
    pub fn open_cells(&self) -> impl Iterator<Item = Cell> {
        self.clearance.cells().filter(|&cell| self.is_open(cell))
    }

    /// The clearance that a circle needs at the middle of a cell, or the most that the map has.
    pub(crate) fn clearance_for(&self, radius: f32) -> u8 {
        ((radius + 0.5).ceil() as u8).min(self.greatest_clearance).max(1)
    }

    /// `point` if its cell has `clearance`, or else the middle of a cell close by that has.
    pub(crate) fn nearest_with(&self, clearance: u8, point: Vec2) -> Option<Vec2> {
        if point.is_finite() && self.clearance(cell_at(point)) >= clearance {
            return Some(point);
        }
        let start = cell_at(point).clamp(Cell::ZERO, self.size() - 1);
        (0..self.size().max_element()).find_map(|reach| {
            let (first, last) = (start - reach, start + reach);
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
    let mut regions = Grid::filled(map.size(), 0);
    let (mut label, mut largest, mut largest_area) = (0, None, 0);
    let mut pending = Vec::new();
    for seed in map.cells().filter(|&cell| map[cell].is_open()) {
        if regions[seed] != 0 {
            continue;
        }
        label += 1;
        regions[seed] = label;
        pending.push(seed);
        let mut area = 0;
        while let Some(cell) = pending.pop() {
            area += 1;
            for next in SIDES.map(|side| cell + side) {
                if regions.get(next) == Some(0) && map[next].is_open() {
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
