//! A rectangle of cells, each one metre square.

use std::ops::{Index, IndexMut};

use physics::Vec2;
use physics::glam::IVec2;

/// A column and a row. Cell (0, 0) is the upper left.
pub type Cell = IVec2;

/// The steps to the four cells that share a side with a cell.
pub(crate) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// The cell that holds `point`.
#[inline]
pub(crate) fn cell_at(point: Vec2) -> Cell {
    // Avoids `floor`, which is a library call on baseline x86-64. Every moving unit calls this in
    // every update.
    let truncated = point.as_ivec2();
    truncated.saturating_sub(point.cmplt(truncated.as_vec2()).into())
}

/// The middle of `cell`.
#[inline]
pub(crate) fn center_of(cell: Cell) -> Vec2 {
    cell.as_vec2() + 0.5
}

/// The cells from `first` to `last`, both included, row by row.
pub(crate) fn cells_between(first: Cell, last: Cell) -> impl DoubleEndedIterator<Item = Cell> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Cell::new(x, y)))
}

/// A value for each cell of a rectangle. Indexing panics outside it, and [`Grid::get`] does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    size: IVec2,
    values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub(crate) fn filled(size: IVec2, value: T) -> Self {
        Self { size, values: vec![value; size.element_product() as usize] }
    }

    pub(crate) fn from_fn(size: IVec2, value: impl FnMut(Cell) -> T) -> Self {
        Self { size, values: cells_between(Cell::ZERO, size - 1).map(value).collect() }
    }

    /// The number of columns and rows.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The value of `cell`, if it is inside.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<T> {
        self.offset(cell).map(|offset| self.values[offset])
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + use<T> {
        cells_between(Cell::ZERO, self.size - 1)
    }

    /// For each cell, the Chebyshev distance (a diagonal step counts as one) to the nearest cell
    /// that is off the grid, or whose value is not `inside`. Distances saturate at 255.
    pub fn depths(&self, inside: impl Fn(T) -> bool) -> Grid<u8> {
        // A two-pass distance transform. These are the neighbours that come earlier in row order,
        // and the backward pass mirrors them.
        const EARLIER: [IVec2; 4] = [IVec2::NEG_X, IVec2::NEG_ONE, IVec2::NEG_Y, IVec2::new(1, -1)];

        let mut depths =
            Grid::from_fn(self.size, |cell| if inside(self[cell]) { u8::MAX } else { 0 });
        let (down, up) = (depths.cells(), depths.cells().rev());
        let mut relax = |cell: Cell, sign: i32| {
            for step in EARLIER {
                let neighbour = depths.get(cell + sign * step).unwrap_or(0);
                depths[cell] = depths[cell].min(neighbour.saturating_add(1));
            }
        };
        down.for_each(|cell| relax(cell, 1));
        up.for_each(|cell| relax(cell, -1));
        depths
    }

    #[inline]
    fn offset(&self, cell: Cell) -> Option<usize> {
        // A negative coordinate wraps to a large one.
        let inside = cell.as_uvec2().cmplt(self.size.as_uvec2()).all();
        inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }
}

impl<T: Copy> Index<Cell> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: Cell) -> &T {
        &self.values[self.offset(cell).expect("the cell is on the grid")]
    }
}

impl<T: Copy> IndexMut<Cell> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let offset = self.offset(cell).expect("the cell is on the grid");
        &mut self.values[offset]
    }
}
