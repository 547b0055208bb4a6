//! Circles sorted into rows of cells, for crowds in which everything moves.
//!
//! Only the occupied rows are listed, and a row is just its circles in column order, so memory and
//! time follow the number of circles and not the area between them. Circles of very different
//! sizes go to separate size classes, each with its own cell size.

mod cast;
mod cells;
mod circles;
mod classes;
mod key;
mod merge;
mod migrants;
mod nearest;
mod pair_list;
mod pairs;
mod radix;
mod sort;
#[cfg(test)]
mod tests;

use std::ops::Range;

use glam::Vec2;

use crate::math::Aabb;
use crate::simd::*;
use crate::storage::{Scratch, fieldwise_clone};
use circles::Circles;
use classes::SizeClass;
pub(super) use classes::octave;
pub(crate) use pair_list::PairList;

/// An occupied row of cells.
#[derive(Clone, Debug)]
struct GridRow {
    number: i32,
    circles: Range<usize>,
}

/// Circles that carry a `T`, in the order of size class, row and column.
#[derive(Debug, Default)]
pub(crate) struct Grid<T: Default> {
    circles: Circles<T>,
    rows: Vec<GridRow>,
    classes: Vec<SizeClass>,
    /// The corner of cell (0, 0).
    origin: Vec2,
    /// Holds every circle as it lay at the last sort.
    bounds: Option<Aabb>,
    /// How far along either axis any circle may have moved since the last sort.
    drift: f32,
    removed: usize,
    /// After [`Self::keep_arrival_order`], the places in the order that the next sort starts from.
    arrivals: Vec<u32>,
    sorter: Scratch<sort::Sorter<T>>,
}

fieldwise_clone!(
    Grid<T: Default>: circles, rows, classes, origin, bounds, drift, removed, arrivals, sorter
);

impl<T: Copy + Default> Grid<T> {
    /// The number of places, those of removed circles included.
    #[inline]
    pub fn len(&self) -> usize {
        self.circles.items.len()
    }

    pub fn live_count(&self) -> usize {
        self.len() - self.removed
    }

    /// How many circles the last sort put in the first size class, which has the first places.
    pub fn smallest_class_len(&self) -> usize {
        self.classes.first().map_or(0, |class| class.count)
    }

    /// The item at each place. Straight after a sort, all are live.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.circles.items
    }

    pub fn live_items(&self) -> impl Iterator<Item = T> {
        self.live_places().map(|place| self.items()[place])
    }

    /// In the order that the next sort starts from.
    fn live_places(&self) -> impl Iterator<Item = usize> {
        let arrivals = self.arrivals.iter().map(|&place| place as usize);
        let places = arrivals.chain(self.arrivals.len()..self.len());
        places.filter(|&place| self.is_live(place))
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

    /// The items, and their coordinates in parts of `part_len`, to move them. Report the moves with
    /// [`Self::add_drift`].
    pub fn centers_mut(
        &mut self,
        part_len: usize,
    ) -> (&[T], impl Iterator<Item = [&mut [f32]; 2]>) {
        let Circles { x, y, items, .. } = &mut self.circles;
        let parts =
            x[..items.len()].chunks_mut(part_len).zip(y[..items.len()].chunks_mut(part_len));
        (items, parts.map(<[_; 2]>::from))
    }

    /// Widens queries by `distance`, so that they stay right without a sort.
    pub fn add_drift(&mut self, distance: f32) {
        self.drift += distance;
    }

    /// The sum of the distances reported since the last sort.
    pub fn drift(&self) -> f32 {
        self.drift
    }

    /// Moves one circle, to `distance` from where it was sorted.
    pub fn move_circle(&mut self, index: usize, center: Vec2, distance: f32) {
        [self.circles.x[index], self.circles.y[index]] = center.into();
        self.drift = crate::math::max(self.drift, distance);
    }

    /// Empties a place. The others keep their indices until the next sort.
    pub fn remove(&mut self, index: usize) {
        self.circles.x[index] = f32::NAN;
        self.circles.y[index] = f32::NAN;
        self.circles.radius[index] = f32::NAN;
        self.removed += 1;
    }

    /// Takes the removed circles off the ends of the rows, so that queries need not pass them.
    pub fn trim_rows(&mut self) {
        for GridRow { circles, .. } in &mut self.rows {
            let is_live = |&place: &usize| !self.circles.x[place].is_nan();
            circles.start = circles.clone().find(is_live).unwrap_or(circles.end);
            circles.end = circles.clone().rfind(is_live).map_or(circles.start, |last| last + 1);
        }
    }

    /// The places of the circles whose bounding squares overlap `aabb`.
    #[inline]
    pub fn query(&self, aabb: Aabb) -> impl Iterator<Item = usize> {
        let reach = aabb.expanded(self.drift);
        let near = self.bounds.is_some_and(|bounds| bounds.overlaps(reach));
        let classes = if near { self.classes.as_slice() } else { &[] };
        classes
            .iter()
            .flat_map(move |class| self.runs(class, reach))
            .flat_map(move |(run, last)| {
                run.take_while(move |&index| self.circles.columns[index] <= last)
            })
            .filter(move |&index| {
                Aabb::around(self.center(index), self.radius(index)).overlaps(aabb)
            })
    }

    /// Like [`Self::query`], but tests eight circles at a time, and is the faster when all are wanted.
    #[inline(always)]
    pub fn visit(&self, aabb: Aabb, mut visit: impl FnMut(usize)) {
        let reach = aabb.expanded(self.drift);
        if !self.bounds.is_some_and(|bounds| bounds.overlaps(reach)) {
            return;
        }
        for (run, last) in self.classes.iter().flat_map(|class| self.runs(class, reach)) {
            for start in
                run.clone().step_by(LANES).take_while(|&start| self.circles.columns[start] <= last)
            {
                let [x, y, radius] = [&self.circles.x, &self.circles.y, &self.circles.radius];
                let (x, y, radius) = (window(x, start), window(y, start), window(radius, start));
                let mut found = 0_u32;
                for lane in 0..LANES {
                    let in_x = (x[lane] - radius[lane] <= aabb.max.x)
                        & (x[lane] + radius[lane] >= aabb.min.x);
                    let in_y = (y[lane] - radius[lane] <= aabb.max.y)
                        & (y[lane] + radius[lane] >= aabb.min.y);
                    found |= u32::from(in_x & in_y) << lane;
                }
                found &= (1 << (run.end - start).min(LANES)) - 1;
                set_lanes(found.into()).for_each(|lane| visit(start + lane));
            }
        }
    }

    /// Whether [`Self::query`] would find anything.
    #[inline]
    pub fn any_in(&self, aabb: Aabb) -> bool {
        self.query(aabb).any(|_| true)
    }

    /// Per row, the circles from the first that may reach `aabb` to the end of the row, with the
    /// last column that is worth testing.
    #[inline(always)]
    fn runs(&self, class: &SizeClass, aabb: Aabb) -> impl Iterator<Item = (Range<usize>, i32)> {
        let centers = aabb.expanded(class.max_radius);
        let first = ((centers.min - self.origin) * class.cells_per_length).as_ivec2();
        let last = ((centers.max - self.origin) * class.cells_per_length).as_ivec2();
        let rows = &self.rows[class.rows.clone()];
        let rows = &rows[rows.partition_point(|row| row.number < first.y)..];
        rows.iter().take_while(move |row| row.number <= last.y).map(move |row| {
            let skipped =
                self.circles.columns[row.circles.clone()].partition_point(|&at| at < first.x);
            (row.circles.start + skipped..row.circles.end, last.x)
        })
    }
}
