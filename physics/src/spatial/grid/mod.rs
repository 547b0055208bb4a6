//! Circles sorted into rows of cells, for crowds in which everything moves.
//!
//! Only the occupied rows are listed, and a row is just its circles in column order, so memory and
//! time follow the number of circles and not the area between them. Circles of very different
//! sizes go to separate size classes, each with its own cell size.

mod cast;
mod cells;
mod circles;
mod classes;
mod drift;
mod heaps;
mod key;
mod merge;
mod nearest;
mod out_of_order;
mod pair_list;
mod pairs;
mod query;
mod sort;
mod start_table;
#[cfg(test)]
mod tests;

use std::ops::Range;

use glam::Vec2;

use super::{CircleSlices, Lattice};
use crate::math::Aabb;
use crate::simd::*;
use crate::storage::{Scratch, fieldwise_clone};
use crate::tasks::KeyList;
use circles::Circles;
use classes::SizeClass;
pub(super) use classes::octave;
use drift::Drift;
pub(crate) use heaps::Heaps;
pub(crate) use pair_list::PairList;
pub(crate) use pairs::PairFilter;
use start_table::StartTable;

/// An occupied row of cells.
#[derive(Clone, Debug)]
struct GridRow {
    number: i32,
    circles: Range<usize>,
    /// Finds its circles by column.
    table: Option<StartTable>,
}

/// Circles that carry a `T`, in the order of size class, row and column.
#[derive(Debug, Default)]
pub(crate) struct Grid<T: Default> {
    circles: Circles<T>,
    rows: Vec<GridRow>,
    /// The entries of every [`StartTable`].
    starts: Vec<u32>,
    classes: Vec<SizeClass>,
    /// The corner of cell (0, 0).
    origin: Vec2,
    /// Holds every circle as it lay at the last sort.
    bounds: Option<Aabb>,
    drift: Drift,
    removed: usize,
    /// After [`Self::keep_insertion_order`], the indices in the order that the next sort starts from.
    insertion_order: Vec<u32>,
    sorter: Scratch<sort::Sorter<T>>,
}

fieldwise_clone!(
    Grid<T: Default>: circles, rows, starts, classes, origin, bounds, drift, removed, insertion_order, sorter
);

impl<T: Copy + Default> Grid<T> {
    /// The number of circles, including the removed ones.
    #[inline]
    pub fn len(&self) -> usize {
        self.circles.items.len()
    }

    pub fn live_count(&self) -> usize {
        self.len() - self.removed
    }

    /// How many circles the last sort put in the first size class, which has the first indices.
    pub fn smallest_class_len(&self) -> usize {
        self.classes.first().map_or(0, |class| class.count)
    }

    /// The item at each index. Straight after a sort, all are live.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.circles.items
    }

    /// [`Self::items`], to split other arrays by.
    pub fn keys(&self) -> KeyList<'_, T> {
        self.circles.items.list()
    }

    pub fn live_items(&self) -> impl Iterator<Item = T> {
        self.live_indices().map(|index| self.items()[index])
    }

    /// The indices of the live circles, in the order that the next sort starts from.
    fn live_indices(&self) -> impl Iterator<Item = usize> {
        let insertion_order = self.insertion_order.iter().map(|&index| index as usize);
        let indices = insertion_order.chain(self.insertion_order.len()..self.len());
        indices.filter(|&index| self.is_live(index))
    }

    #[inline]
    pub fn is_live(&self, index: usize) -> bool {
        !self.circles.x[index].is_nan()
    }

    #[inline]
    pub fn center(&self, index: usize) -> Vec2 {
        Vec2::new(self.circles.x[index], self.circles.y[index])
    }

    #[inline]
    pub fn radius(&self, index: usize) -> f32 {
        self.circles.radius[index]
    }

    /// The coordinates and radii of eight circles, with NaN past the last.
    #[inline(always)]
    pub fn eight_circles<S: Simd>(&self, simd: S, start: usize) -> [f32x8<S>; 3] {
        let Circles { x, y, radius, .. } = &self.circles;
        let (x, y, radius) = (window(x, start), window(y, start), window(radius, start));
        [x.simd_into(simd), y.simd_into(simd), radius.simd_into(simd)]
    }

    /// The coordinates and radii of the circles at `indices`.
    #[inline(always)]
    pub fn gather_circles<S: Simd>(&self, simd: S, indices: &Indices) -> [f32x8<S>; 3] {
        let Circles { x, y, radius, .. } = &self.circles;
        let (y, radius) = (&y[..x.len()], &radius[..x.len()]);
        [
            pick(simd, indices, |index| x[index]),
            pick(simd, indices, |index| y[index]),
            pick(simd, indices, |index| radius[index]),
        ]
    }

    /// The items, and their coordinates in parts of `part_len`, to move them. Report the moves with
    /// [`Self::add_drift`].
    pub fn centers_mut(
        &mut self,
        part_len: usize,
    ) -> (KeyList<'_, T>, impl Iterator<Item = [&mut [f32]; 2]>) {
        let Circles { x, y, items, .. } = &mut self.circles;
        let parts =
            x[..items.len()].chunks_mut(part_len).zip(y[..items.len()].chunks_mut(part_len));
        (items.list(), parts.map(<[_; 2]>::from))
    }

    /// The circles by index, for a tree over them.
    #[inline]
    pub fn circle_slices(&self) -> CircleSlices<'_> {
        let (Circles { x, y, radius, .. }, len) = (&self.circles, self.len());
        CircleSlices { x: &x[..len], y: &y[..len], radius: &radius[..len] }
    }

    /// The cells by which such a tree should order them. Each holds about two leaves' worth, in the grid's
    /// own order, and finer ones would only take a second pass to sort by.
    pub fn lattice(&self) -> Lattice {
        Lattice::new(self.bounds.unwrap_or(Aabb::EMPTY), 4.0 * self.usual_cell_size())
    }

    /// A box that holds every circle.
    pub fn bounds(&self) -> Aabb {
        let margin = self.drift.distance + 4.0 * f32::EPSILON * self.farthest_coordinates();
        self.bounds.map_or(Aabb::EMPTY, |bounds| bounds.expanded(margin))
    }

    /// The side of a cell of the size class that has the most circles.
    fn usual_cell_size(&self) -> f32 {
        let usual = self.classes.iter().max_by_key(|class| class.count);
        usual.map_or(f32::INFINITY, |class| 1.0 / class.cells_per_length)
    }

    /// A bound on |x| + |y| at the last sort, which rounding errors are in proportion to.
    #[inline]
    fn farthest_coordinates(&self) -> f32 {
        self.bounds.map_or(0.0, |it| it.min.abs().max(it.max.abs()).element_sum())
    }

    /// Removes a circle. The others keep their indices until the next sort.
    pub fn remove(&mut self, index: usize) {
        self.circles.x[index] = f32::NAN;
        self.circles.y[index] = f32::NAN;
        self.circles.radius[index] = f32::NAN;
        self.removed += 1;
    }

    /// Takes the removed circles off the ends of the rows, so that queries need not pass them.
    pub fn trim_rows(&mut self) {
        for GridRow { circles, table, .. } in &mut self.rows {
            *table = None;
            let is_live = |&index: &usize| !self.circles.x[index].is_nan();
            circles.start = circles.clone().find(is_live).unwrap_or(circles.end);
            circles.end = circles.clone().rfind(is_live).map_or(circles.start, |last| last + 1);
        }
    }
}
