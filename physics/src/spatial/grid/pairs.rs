//! Finds the circles that touch, eight distance tests at a time.

use std::ops::Range;

use super::circles::Circles;
use super::classes::SizeClass;
use super::heaps::Heap;
use super::{Grid, GridRow, Heaps, PairList};
use crate::math::{self, Aabb};
use crate::simd::*;
use crate::storage::NONE;

/// A circle stops looking in a run of cells once it has found this many partners there. No more
/// than 15 circles of its class fit around it, so only circles heaped on each other lose pairs.
const MAX_PARTNERS: usize = 16;

const LANE_NUMBERS: [i32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Which pairs a search keeps.
#[derive(Clone, Copy)]
pub(crate) struct PairFilter<'a, F> {
    /// It is given two indices.
    pub allows: F,
    pub heaps: &'a Heaps,
}

impl<T: Copy + Default> Grid<T> {
    /// Lists the pairs that are within `margin` of touching and pass `filter`, and whose first
    /// circle is in `indices`. The grid must be freshly sorted for that margin.
    pub fn find_pairs(
        &self,
        level: SimdLevel,
        indices: Range<usize>,
        margin: f32,
        filter: Option<PairFilter<'_, impl Fn(u32, u32) -> bool>>,
        pairs: &mut PairList,
    ) {
        pairs.len = 0;
        let filter = filter.as_ref();
        dispatch!(level, simd => {
            // Give the slices one length, so that one bounds check covers them all.
            let Circles { x, y, radius, columns, .. } = &self.circles;
            let (y, radius, columns) = (&y[..x.len()], &radius[..x.len()], &columns[..x.len()]);
            PairSearch { simd, grid: self, x, y, radius, columns, margin, filter, pairs }
                .run(indices)
        });
        if let Some(filter) = filter {
            pairs.retain_from(0, &filter.allows);
        }
        pairs.push([NONE; LANES], [NONE; LANES], 0);
    }

    /// Appends up to `max_partners` pairs of `circle` with the circles of `heap` from `start` on.
    #[cold]
    fn scan_heap(
        &self,
        circle: usize,
        (heap, start): (&Heap, usize),
        (margin, filter): (f32, &PairFilter<'_, impl Fn(u32, u32) -> bool>),
        max_partners: usize,
        pairs: &mut PairList,
    ) {
        let is_near = |&other: &u32| {
            let reach = self.radius(other as usize) + (self.radius(circle) + margin);
            self.center(other as usize).distance_squared(self.center(circle)) <= reach * reach
        };
        let allows = |other| (filter.allows)(circle as u32, other);
        for other in filter.heaps.allowed(heap, start, allows).filter(is_near).take(max_partners) {
            pairs.push([circle as u32; LANES], [other; LANES], 1);
        }
    }
}

/// The inputs and output of one call of [`Grid::find_pairs`].
struct PairSearch<'a, S, T: Default, F> {
    simd: S,
    grid: &'a Grid<T>,
    x: &'a [f32],
    y: &'a [f32],
    radius: &'a [f32],
    columns: &'a [i32],
    margin: f32,
    filter: Option<&'a PairFilter<'a, F>>,
    pairs: &'a mut PairList,
}

impl<S: Simd, T: Copy + Default, F: Fn(u32, u32) -> bool> PairSearch<'_, S, T, F> {
    #[inline(always)]
    fn run(mut self, indices: Range<usize>) {
        let grid = self.grid;
        for class in &grid.classes {
            let rows = &grid.rows[class.rows.clone()];
            let rows = &rows[rows.partition_point(|row| row.circles.end <= indices.start)..];
            for (index, row) in
                rows.iter().take_while(|it| it.circles.start < indices.end).enumerate()
            {
                let circles =
                    row.circles.start.max(indices.start)..row.circles.end.min(indices.end);
                let above = rows.get(index + 1).filter(|next| next.number == row.number + 1);
                let mut above = above.map_or(0..0, |above| above.circles.clone());
                let first_column = self.columns[circles.start] - 1;
                above.start += self.columns[above.clone()].partition_point(|&at| at < first_column);
                self.search_row(class, row, circles, above);
            }
        }
    }

    /// Finds the pairs of the circles in `part` of `row`. A circle's candidates are two runs of
    /// indices: the rest of its cell with the next cell, and three cells of the row above. Pairs
    /// with circles to its left or below are found from those circles.
    #[inline(always)]
    fn search_row(
        &mut self,
        class: &SizeClass,
        row: &GridRow,
        part: Range<usize>,
        mut above: Range<usize>,
    ) {
        let grid = self.grid;
        let searches_other_classes = grid.classes.iter().any(|other| searches(class, other));
        for start in part.clone().step_by(LANES) {
            let circles = start..part.end.min(start + LANES);
            let starts_above = self.starts_above(&circles, &mut above);
            let runs = |lane: usize| {
                [start + lane + 1..row.circles.end, starts_above[lane] as usize..above.end]
            };
            // The fast path tests eight circles together, if none has a run longer than eight.
            if !searches_other_classes
                && let Some(beside) = self.test_own_row(&circles, row.circles.end)
                && let Some(over) = self.test_row_above(&circles, starts_above, above.end)
            {
                self.push_pairs(start, beside, over, starts_above);
                continue;
            }
            for (lane, circle) in circles.enumerate() {
                for run in runs(lane) {
                    self.scan(circle, run, self.columns[circle] + 1, MAX_PARTNERS);
                }
                if searches_other_classes {
                    self.search_other_classes(class, circle);
                }
            }
        }
    }

    /// Whether each of the eight circles from `start` on is within `reach` of its lane's point.
    #[inline(always)]
    fn are_near(&self, start: usize, [x, y, reach]: [f32x8<S>; 3]) -> mask32x8<S> {
        let dx = f32x8::simd_from(self.simd, window(self.x, start)) - x;
        let dy = f32x8::simd_from(self.simd, window(self.y, start)) - y;
        let reach = f32x8::simd_from(self.simd, window(self.radius, start)) + reach;
        (dx * dx + dy * dy).simd_le(reach * reach)
    }

    /// One circle's x, y, and radius plus margin, copied to every lane.
    #[inline(always)]
    fn broadcast(&self, circle: usize) -> [f32x8<S>; 3] {
        let Self { simd, x, y, radius, .. } = *self;
        let reach = f32x8::splat(simd, radius[circle]) + self.margin;
        [f32x8::splat(simd, x[circle]), f32x8::splat(simd, y[circle]), reach]
    }

    /// Tests up to eight circles, one per lane, against those that follow them in their row: all
    /// against the next circle, then all against the one after, and so on. Bit `k` of a lane is set
    /// if its circle is near the one `k + 1` after it. Returns `None` if any has more than eight
    /// candidates.
    #[inline(always)]
    fn test_own_row(&self, circles: &Range<usize>, row_end: usize) -> Option<u32x8<S>> {
        let Self { simd, x, y, radius, columns, .. } = *self;
        let start = circles.start;
        let reach = f32x8::simd_from(simd, window(radius, start)) + self.margin;
        let own = [window(x, start).simd_into(simd), window(y, start).simd_into(simd), reach];
        let own_columns = i32x8::simd_from(simd, window(columns, start));
        let indices = i32x8::simd_from(simd, LANE_NUMBERS) + start as i32;
        let left_in_row =
            (row_end as i32 - indices) & indices.simd_lt(circles.end as i32).to_vector();

        let mut near = i32x8::splat(simd, 0);
        for step in 1..=LANES {
            let found = self.are_near(start + step, own) & left_in_row.simd_gt(step as i32);
            near |= found.to_vector() & (1 << (step - 1));
            let next_columns = i32x8::simd_from(simd, window(columns, start + step + 1));
            let has_more =
                (next_columns - 1).simd_le(own_columns) & left_in_row.simd_gt(step as i32 + 1);
            // Always run three steps. An earlier exit would often be mispredicted, and so save
            // nothing.
            if step >= 3 && !has_more.any_true() {
                return Some(near.cast_unsigned());
            }
        }
        None
    }

    /// Tests each of up to eight circles against the eight from its entry of `starts`, in the row
    /// above. Returns one byte per circle, with a bit set for each that is near, or `None` if any
    /// has more than eight candidates.
    #[inline(always)]
    fn test_row_above(
        &self,
        circles: &Range<usize>,
        starts: [u32; LANES],
        row_end: usize,
    ) -> Option<u64> {
        let (simd, columns) = (self.simd, self.columns);
        let mut near = 0;
        for (lane, start) in starts.into_iter().enumerate() {
            let found = self.are_near(start as usize, self.broadcast(circles.start + lane));
            near |= found.to_bitmask() << (LANES * lane);
        }
        let mut has_more = i32x8::simd_from(simd, window(columns, circles.start))
            .simd_ge(map_lanes(starts, |start| columns[start as usize + LANES] - 1));
        if circles.len() < LANES || starts[LANES - 1] as usize + LANES >= row_end {
            let mut in_row = 0;
            for (lane, &start) in starts[..circles.len()].iter().enumerate() {
                in_row |= ((1 << (row_end - start as usize).min(LANES)) - 1) << (LANES * lane);
            }
            near &= in_row;
            has_more &=
                u32x8::simd_from(simd, starts).cast_signed().simd_lt(row_end as i32 - LANES as i32)
                    & i32x8::simd_from(simd, LANE_NUMBERS).simd_lt(circles.len() as i32);
        }
        (!has_more.any_true()).then_some(near)
    }

    /// Appends the pairs in the bit masks from [`Self::test_own_row`] and [`Self::test_row_above`],
    /// for the circles from `start` on.
    #[inline(always)]
    fn push_pairs(
        &mut self,
        start: usize,
        beside: u32x8<S>,
        above: u64,
        starts_above: [u32; LANES],
    ) {
        if above == 0 && beside.simd_eq(0).all_true() {
            return;
        }
        let (simd, beside, mut count) = (self.simd, <[u32; LANES]>::from(beside), 0);
        const MAX_PAIRS: usize = 2 * LANES * LANES;
        let [firsts, seconds] = self.pairs.spare_entries::<{ MAX_PAIRS + LANES }>();
        for (lane, circle) in (0..LANES).zip(start as u32..) {
            let over = (above >> (LANES * lane)) as u8;
            for (near, run) in [(beside[lane] as u8, circle + 1), (over, starts_above[lane])] {
                let partners = set_bits(simd, near) + run;
                // The modulo lets the compiler drop the bounds check. `count` is below `MAX_PAIRS`
                // here, so it changes nothing.
                let output = count % MAX_PAIRS..count % MAX_PAIRS + LANES;
                firsts[output.clone()].fill(circle);
                seconds[output].copy_from_slice(&<[u32; LANES]>::from(partners));
                count += near.count_ones() as usize;
            }
        }
        self.pairs.len += count;
    }

    /// For up to eight circles, the index of the first candidate in the row above: the first circle
    /// there whose column is `own_column − 1` or greater. Advances `above` to the last of these.
    #[inline(always)]
    fn starts_above(&self, circles: &Range<usize>, above: &mut Range<usize>) -> [u32; LANES] {
        let columns = self.columns;
        let wanted = i32x8::simd_from(self.simd, window(columns, circles.start)) - 1;
        let last_wanted = columns[circles.end - 1] - 1;
        let mut starts = i32x8::splat(self.simd, above.start as i32);
        let mut rest = &columns[above.clone()];
        // Count in blocks of this many columns, without branches. One block usually holds the last
        // start, so the loop's exit is well predicted.
        const BLOCK: usize = 12;
        while let Some((next, later)) = rest.split_first_chunk::<BLOCK>() {
            for &column in next {
                // A true lane is −1, so subtracting the mask counts the columns to skip.
                starts -= wanted.simd_gt(column).to_vector();
            }
            rest = if next[BLOCK - 1] < last_wanted { later } else { &[] };
        }
        for &column in rest.iter().take_while(|&&at| at < last_wanted) {
            starts -= wanted.simd_gt(column).to_vector();
        }
        let starts: [u32; LANES] = starts.cast_unsigned().into();
        above.start = starts[(circles.len() - 1) % LANES] as usize;
        starts
    }

    #[inline(always)]
    fn search_other_classes(&mut self, class: &SizeClass, circle: usize) {
        let grid = self.grid;
        let reach = Aabb::around(grid.center(circle), grid.radius(circle) + self.margin);
        for other in grid.classes.iter().filter(|other| searches(class, other)) {
            // A large circle borders more small ones, so scale the cap by the ratio of radii.
            let max_partners =
                MAX_PARTNERS as f32 * math::max(class.max_radius / other.max_radius, 1.0);
            for (run, last_column) in grid.runs(other, reach.into()) {
                self.scan(circle, run, last_column, max_partners as usize);
            }
        }
    }

    /// Tests `circle` against `run`, up to `last_column` or until it has `max_partners` partners
    /// there.
    #[inline(always)]
    fn scan(&mut self, circle: usize, run: Range<usize>, last_column: i32, max_partners: usize) {
        let (simd, broadcast) = (self.simd, self.broadcast(circle));
        let first_found = self.pairs.len;
        let mut next = run.start;
        loop {
            let others = i32x8::simd_from(simd, LANE_NUMBERS) + next as i32;
            let near = self.are_near(next, broadcast) & others.simd_lt(run.end as i32);
            let partners = others.compress(near).cast_unsigned().into();
            let count = near.to_bitmask().count_ones() as usize;
            self.pairs.push([circle as u32; LANES], partners, count);

            next += LANES;
            loop {
                if next >= run.end
                    || self.columns[next] > last_column
                    || self.has_enough(first_found, max_partners)
                {
                    return;
                }
                let Some(filter) = self.filter else { break };
                let Some(heap) = filter.heaps.holding(next) else { break };
                let wanted = first_found + max_partners - self.pairs.len;
                let others = (heap, next);
                self.grid.scan_heap(circle, others, (self.margin, filter), wanted, self.pairs);
                next = heap.circles.end;
            }
        }
    }

    /// Whether the pairs from `first_found` on have reached the cap. It filters them first, so that
    /// rejected pairs do not count toward it.
    #[inline(always)]
    fn has_enough(&mut self, first_found: usize, max_partners: usize) -> bool {
        if let Some(filter) = self.filter {
            self.pairs.retain_from(first_found, &filter.allows);
        }
        self.pairs.len - first_found >= max_partners
    }
}

/// Whether `class` is the one that searches for its pairs with `other`. The class with fewer
/// circles does.
#[inline(always)]
fn searches(class: &SizeClass, other: &SizeClass) -> bool {
    (class.count, class.rows.start) < (other.count, other.rows.start)
}
