//! Keeps queries right while the circles move between sorts.
//!
//! Queries are widened by the farthest that a circle has strayed from its cell. So that one fast circle
//! does not widen them all, those that stray far are *outliers*, which are found through a tree.

use glam::Vec2;

use super::Grid;
use crate::math::{Aabb, max};
use crate::simd::set_lanes;
use crate::spatial::{CurveSorter, PackedTree, Tags};
use crate::storage::{Scratch, fieldwise_clone};

/// At most one circle in this many is an outlier. With more, the crowd is fast as a whole.
const CIRCLES_PER_OUTLIER: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Drift {
    /// How far any circle may have moved since the last sort.
    pub distance: f32,
    /// How far along either axis a circle that is no outlier may be outside its cell.
    pub margin: f32,
    pub outliers: PackedTree,
    /// A bit for each circle, or empty if there are no outliers.
    outlier_bits: Vec<u64>,
    sorter: Scratch<CurveSorter>,
}

fieldwise_clone!(Drift: distance, margin, outliers, outlier_bits, sorter);

impl Drift {
    pub fn clear(&mut self) {
        (self.distance, self.margin) = (0.0, 0.0);
        self.outliers.clear();
        self.outlier_bits.clear();
    }

    #[inline(always)]
    pub fn is_outlier(&self, index: usize) -> bool {
        self.outlier_bits.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }
}

impl<T: Copy + Default> Grid<T> {
    /// The sum of the distances reported since the last sort.
    pub fn drift(&self) -> f32 {
        self.drift.distance
    }

    /// Reports that every circle has moved by at most `distance`.
    pub fn add_drift(&mut self, distance: f32) {
        let distance = self.drift.distance + distance;
        self.drift.clear();
        (self.drift.distance, self.drift.margin) = (distance, distance);

        let mut margin = 0.5 * self.usual_cell_size();
        while 2.0 * margin < distance {
            if self.mark_outliers(margin) {
                return self.index_outliers(margin);
            }
            margin *= 2.0;
        }
        self.drift.outlier_bits.clear();
    }

    /// Moves one circle to `center`, which is `distance` from where it was at the last sort.
    pub fn move_circle(&mut self, index: usize, center: Vec2, distance: f32) {
        let boxes = [self.center(index), center].map(|it| Aabb::around(it, self.radius(index)));
        [self.circles.x[index], self.circles.y[index]] = center.into();
        self.drift.distance = max(self.drift.distance, distance);
        if self.drift.is_outlier(index) {
            self.drift.outliers.update(index, boxes, Tags::ALL);
        } else {
            self.drift.margin = max(self.drift.margin, distance);
        }
    }

    /// Marks the circles that are more than `margin` outside their cells. Returns false if too many are.
    fn mark_outliers(&mut self, margin: f32) -> bool {
        let mut room = self.len() / CIRCLES_PER_OUTLIER;
        let Self { circles, rows, classes, origin, drift: Drift { outlier_bits, .. }, .. } = self;
        outlier_bits.clear();
        outlier_bits.resize(circles.items.len().div_ceil(64), 0);
        for class in &*classes {
            // In cells, from the middle of a circle's own.
            let limit = 0.5 + margin * class.cells_per_length;
            for row in &rows[class.rows.clone()] {
                for index in row.circles.clone() {
                    let center = Vec2::new(circles.x[index], circles.y[index]);
                    let middle = Vec2::new(circles.columns[index] as f32, row.number as f32) + 0.5;
                    let offset = ((center - *origin) * class.cells_per_length - middle).abs();
                    if (offset.x > limit) | (offset.y > limit) {
                        let Some(left) = room.checked_sub(1) else { return false };
                        outlier_bits[index / 64] |= 1 << (index % 64);
                        room = left;
                    }
                }
            }
        }
        true
    }

    fn index_outliers(&mut self, margin: f32) {
        let mut drift = std::mem::take(&mut self.drift);
        let members = (0..)
            .step_by(64)
            .zip(&drift.outlier_bits)
            .flat_map(|(first, &word)| set_lanes(word).map(move |bit| (first + bit as u32, 0)));
        let (circles, lattice) = (self.circle_slices(), self.lattice());
        drift.outliers.build((circles, &[]), lattice, members, &mut drift.sorter);
        drift.margin = margin + 16.0 * f32::EPSILON * (self.farthest_coordinates() + margin);
        self.drift = drift;
    }
}
