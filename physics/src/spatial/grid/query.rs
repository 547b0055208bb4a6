//! Finds the circles in a region.

use std::ops::Range;

use super::Grid;
use super::circles::Circles;
use super::classes::SizeClass;
use crate::math::{Aabb, max, min};
use crate::simd::*;
use crate::spatial::{BandedAabb, Tags};

impl<T: Copy + Default> Grid<T> {
    /// The indices of the circles whose bounding squares overlap `region`.
    #[inline]
    pub fn query(&self, region: BandedAabb) -> impl Iterator<Item = usize> {
        let (classes, reach) = self.search_area(region);
        classes
            .iter()
            .flat_map(move |class| self.runs(class, reach))
            .flat_map(move |(run, last)| {
                run.take_while(move |&index| self.circles.columns[index] <= last)
            })
            .filter(|&index| !self.drift.is_outlier(index))
            .chain(self.drift.outliers.query(region.aabb, Tags::ALL))
            .filter(move |&index| {
                region.overlaps(Aabb::around(self.center(index), self.radius(index)))
            })
    }

    /// Whether any cell is occupied from which a circle could reach `aabb`. It reads no circle.
    #[inline(always)]
    pub fn has_cells_near(&self, aabb: Aabb) -> bool {
        let (classes, reach) = self.search_area(aabb.into());
        for class in classes {
            for (run, last) in self.runs(class, reach) {
                if !run.is_empty() & (self.circles.columns[run.start] <= last) {
                    return true;
                }
            }
        }
        let outliers = &self.drift.outliers;
        !outliers.is_empty() && outliers.leaves(aabb, Tags::ALL).next().is_some()
    }

    /// Visits the circles that [`Self::query`] finds, and perhaps more that are in the region's
    /// box. Returns how many rows it searched. No circle may have moved since the last sort.
    ///
    /// `visit` gets eight indices at a time, and how many of them are results. The others are
    /// padding, which is still in bounds for [`Self::gather_circles`].
    #[inline(always)]
    pub fn visit_by_eights<S: Simd>(
        &self,
        simd: S,
        region: BandedAabb,
        mut visit: impl FnMut(Indices, usize),
    ) -> usize {
        let ((classes, reach), Aabb { min, max }) = (self.search_area(region), region.aabb);
        debug_assert!(self.drift.outliers.is_empty());
        let Circles { columns, .. } = &self.circles;
        let (mut found, mut count, mut row_count) = ([0; 2 * LANES], 0, 0);
        for class in classes {
            for (run, last) in self.runs(class, reach) {
                row_count += 1;
                // An empty run is tested too, which costs less than a mispredicted branch.
                for start in (run.start..).step_by(LANES) {
                    let [x, y, radius] = self.eight_circles(simd, start);
                    let in_x = (x - radius).simd_le(max.x) & (x + radius).simd_ge(min.x);
                    let in_y = (y - radius).simd_le(max.y) & (y + radius).simd_ge(min.y);
                    let in_run = i32x8::simd_from(simd, window(columns, start)).simd_le(last);
                    let in_row = (1 << (run.end - start).min(LANES)) - 1;
                    let inside = ((in_x & in_y & in_run).to_bitmask() & in_row) as u8;
                    let indices = Indices::from(set_bits(simd, inside) + start as u32);
                    found[count % LANES..][..LANES].copy_from_slice(&indices);
                    count += inside.count_ones() as usize;
                    if count >= LANES {
                        visit(window(&found, 0), LANES);
                        found.copy_within(LANES.., 0);
                        count -= LANES;
                    }
                    if (start + LANES >= run.end) | (columns[start + LANES] > last) {
                        break;
                    }
                }
            }
        }
        if count > 0 {
            visit(window(&found, 0), count);
        }
        row_count
    }

    /// The size classes to search, and `region` widened by the circles' drift since the last sort.
    #[inline(always)]
    fn search_area(&self, region: BandedAabb) -> (&[SizeClass], BandedAabb) {
        let mut reach = region.expanded(self.drift.margin);
        let is_near = |bounds: &Aabb| bounds.overlaps(region.aabb.expanded(self.drift.distance));
        let Some(bounds) = self.bounds.filter(is_near) else {
            return (&[], reach);
        };
        if let Some(band) = &mut reach.band {
            // `runs` clips the band to the rows' edges, which have rounding errors.
            let farthest = (bounds.min.abs() + bounds.max.abs()).element_sum();
            *band = band.expanded(8.0 * f32::EPSILON * farthest);
        }
        (&self.classes, reach)
    }

    /// Per row, the circles from the first that may reach `region` to the end of the row, with the
    /// last column that is worth testing.
    #[inline(always)]
    pub(super) fn runs(
        &self,
        class: &SizeClass,
        region: BandedAabb,
    ) -> impl Iterator<Item = (Range<usize>, i32)> {
        let BandedAabb { aabb: centers, band } = region.expanded(class.max_radius);
        let (origin, per_length) = (self.origin, class.cells_per_length);
        let first = ((centers.min - origin) * per_length).as_ivec2();
        let last = ((centers.max - origin) * per_length).as_ivec2();
        let rows = self.rows_from(class, first.y);
        rows.iter().take_while(move |row| row.number <= last.y).map(
            #[inline(always)]
            move |row| {
                let [first, last] = band.map_or([first.x, last.x], |band| {
                    let edges =
                        [row.number, row.number + 1].map(|it| origin.y + it as f32 / per_length);
                    let [left, right] = band.x_range(edges);
                    [max(left, centers.min.x), min(right, centers.max.x)]
                        .map(|x| ((x - origin.x) * per_length) as i32)
                });
                (self.column_start(row, first)..row.circles.end, last)
            },
        )
    }
}
