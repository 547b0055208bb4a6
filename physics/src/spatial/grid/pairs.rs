//! Finds the circles that touch, eight distance tests at a time.

use std::ops::Range;

use super::classes::SizeClass;
use super::{Grid, GridRow};
use crate::math::{self, Aabb};
use crate::simd::*;
use crate::storage::NONE;

/// A circle stops looking in a run of cells once it has found this many partners there. No more
/// than 15 circles of its class fit around it, so only circles heaped on each other lose pairs.
const MOST_PARTNERS: usize = 16;

const LANE_NUMBERS: [i32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Pairs of places in a grid, grouped by their first. Both arrays end in eight of [`NONE`].
#[derive(Clone, Debug, Default)]
pub(crate) struct PairList {
    pub first: Vec<u32>,
    pub second: Vec<u32>,
    len: usize,
}

impl PairList {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = [u32; 2]> + Clone {
        self.first[..self.len].iter().zip(&self.second).map(|(&a, &b)| [a, b])
    }

    /// Appends the first `count` lanes, and leaves rubbish after them.
    #[inline(always)]
    fn push(&mut self, first: [u32; LANES], second: [u32; LANES], count: usize) {
        let room = self.len..self.len + LANES;
        if room.end > self.first.len() {
            self.grow();
        }
        self.first[room.clone()].copy_from_slice(&first);
        self.second[room].copy_from_slice(&second);
        self.len += count;
    }

    #[cold]
    fn grow(&mut self) {
        let room = self.len + self.len / 4 + 8 * LANES;
        self.first.resize(room, NONE);
        self.second.resize(room, NONE);
    }

    /// Drops the pairs from `start` on that `keep` refuses.
    #[inline]
    fn retain_from(&mut self, start: usize, keep: impl Fn(u32, u32) -> bool) {
        let (first, second) = (&mut self.first[..self.len], &mut self.second[..self.len]);
        let mut kept = start;
        for index in start..first.len() {
            let (a, b) = (first[index], second[index]);
            (first[kept], second[kept]) = (a, b);
            kept += usize::from(keep(a, b));
        }
        self.len = kept;
    }
}

impl<T: Copy + Default> Grid<T> {
    /// Lists, once each, the pairs that are within `margin` of touching and pass `filter`. The
    /// grid must be freshly sorted for that margin.
    pub fn find_pairs(
        &self,
        level: SimdLevel,
        margin: f32,
        filter: Option<impl Fn(u32, u32) -> bool>,
        pairs: &mut PairList,
    ) {
        pairs.len = 0;
        let filter = filter.as_ref();
        dispatch!(level, simd => Search { simd, grid: self, margin, filter, pairs }.run());
        if let Some(filter) = filter {
            pairs.retain_from(0, filter);
        }
        pairs.push([NONE; LANES], [NONE; LANES], 0);
    }
}

struct Search<'a, S, T: Default, F> {
    simd: S,
    grid: &'a Grid<T>,
    margin: f32,
    filter: Option<&'a F>,
    pairs: &'a mut PairList,
}

impl<S: Simd, T: Copy + Default, F: Fn(u32, u32) -> bool> Search<'_, S, T, F> {
    #[inline(always)]
    fn run(mut self) {
        let grid = self.grid;
        for class in &grid.classes {
            let rows = &grid.rows[class.rows.clone()];
            for (index, row) in rows.iter().enumerate() {
                let above = rows.get(index + 1).filter(|next| next.number == row.number + 1);
                self.search_row(class, row, above.map_or(0..0, |above| above.circles.clone()));
            }
        }
    }

    /// A circle's candidates are two runs: the rest of its cell with the next, and three cells of
    /// the row above. The circles on its other sides find it in their turn.
    #[inline(always)]
    fn search_row(&mut self, class: &SizeClass, row: &GridRow, mut above: Range<usize>) {
        let grid = self.grid;
        let asks_other_classes = grid.classes.iter().any(|other| asks(class, other));
        for start in row.circles.clone().step_by(LANES) {
            let circles = start..row.circles.end.min(start + LANES);
            let starts_above = self.starts_above(&circles, &mut above);
            for (circle, start_above) in circles.zip(starts_above) {
                let last_column = grid.columns[circle] + 1;
                self.scan(circle, circle + 1..row.circles.end, last_column, MOST_PARTNERS);
                self.scan(circle, start_above as usize..above.end, last_column, MOST_PARTNERS);
                if asks_other_classes {
                    self.search_other_classes(class, circle);
                }
            }
        }
    }

    /// Where the run in the row above starts, for up to eight circles. Advances `above` to the last.
    #[inline(always)]
    fn starts_above(&self, circles: &Range<usize>, above: &mut Range<usize>) -> [i32; LANES] {
        let columns = &self.grid.columns;
        let wanted = i32x8::simd_from(self.simd, window(columns, circles.start)) - 1;
        let last_wanted = columns[circles.end - 1] - 1;
        let mut starts = i32x8::splat(self.simd, above.start as i32);
        for &column in columns[above.clone()].iter().take_while(|&&at| at < last_wanted) {
            // A true lane is −1.
            starts -= wanted.simd_gt(column).to_vector();
            above.start += 1;
        }
        starts.into()
    }

    #[inline(always)]
    fn search_other_classes(&mut self, class: &SizeClass, circle: usize) {
        let grid = self.grid;
        let reach = Aabb::around(grid.center(circle), grid.radius(circle) + self.margin);
        for other in grid.classes.iter().filter(|other| asks(class, other)) {
            // A giant's edge runs along a row for many cells.
            let most = MOST_PARTNERS as f32 * math::max(class.max_radius / other.max_radius, 1.0);
            for (run, last_column) in grid.runs(other, reach) {
                self.scan(circle, run, last_column, most as usize);
            }
        }
    }

    /// Tests `circle` against `run`, up to `last_column` or until it has `most` partners there.
    #[inline(always)]
    fn scan(&mut self, circle: usize, run: Range<usize>, last_column: i32, most: usize) {
        let (simd, circles) = (self.simd, &self.grid.circles);
        let reach = circles.radius[circle] + self.margin;
        let first_found = self.pairs.len;
        let mut next = run.start;
        loop {
            let dx = f32x8::simd_from(simd, window(&circles.x, next)) - circles.x[circle];
            let dy = f32x8::simd_from(simd, window(&circles.y, next)) - circles.y[circle];
            let reach = f32x8::simd_from(simd, window(&circles.radius, next)) + reach;
            let others = i32x8::simd_from(simd, LANE_NUMBERS) + next as i32;
            let near = (dx * dx + dy * dy).simd_le(reach * reach) & others.simd_lt(run.end as i32);
            let partners = others.compress(near).cast_unsigned().into();
            let count = near.to_bitmask().count_ones() as usize;
            self.pairs.push([circle as u32; LANES], partners, count);

            next += LANES;
            if next >= run.end
                || self.grid.columns[next] > last_column
                || self.has_enough(first_found, most)
            {
                break;
            }
        }
    }

    /// Pairs that the filter refuses must not crowd out the others.
    #[inline(always)]
    fn has_enough(&mut self, first_found: usize, most: usize) -> bool {
        if let Some(filter) = self.filter {
            self.pairs.retain_from(first_found, filter);
        }
        self.pairs.len - first_found >= most
    }
}

/// Of two classes, the one with fewer circles looks for the pairs between them.
#[inline(always)]
fn asks(class: &SizeClass, other: &SizeClass) -> bool {
    (class.count, class.rows.start) < (other.count, other.rows.start)
}
