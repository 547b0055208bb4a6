//! Finds the circles that touch, eight distance tests at a time.

use std::ops::Range;

use super::classes::SizeClass;
use super::{Grid, GridRow};
use crate::math::{self, Aabb};
use crate::simd::*;
use crate::storage::{NONE, fieldwise_clone};

/// A circle stops looking in a run of cells once it has found this many partners there. No more
/// than 15 circles of its class fit around it, so only circles heaped on each other lose pairs.
const MOST_PARTNERS: usize = 16;

const LANE_NUMBERS: [i32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// The numbers of the bits that are set in each byte, then zeros.
static SET_BITS: [[u32; LANES]; 256] = {
    let (mut table, mut entry) = ([[0; LANES]; 256], 0);
    while entry < 256 * LANES {
        let (byte, bit) = (entry / LANES, entry % LANES);
        if byte >> bit & 1 == 1 {
            table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u32;
        }
        entry += 1;
    }
    table
};

/// What eight circles found at the start of their two runs.
#[derive(Clone, Copy)]
struct Glance {
    /// A byte per circle, with a bit for each that it is near. It may go past the end of the run.
    near: [u64; 2],
    /// Whether no run goes further.
    is_enough: bool,
}

/// Pairs of places in a grid, grouped by their first. Both arrays end in eight of [`NONE`].
#[derive(Debug, Default)]
pub(crate) struct PairList {
    first: Vec<u32>,
    second: Vec<u32>,
    len: usize,
}

fieldwise_clone!(PairList: first, second, len);

impl FromIterator<[u32; 2]> for PairList {
    fn from_iter<I: IntoIterator<Item = [u32; 2]>>(pairs: I) -> Self {
        let mut list = Self::default();
        pairs.into_iter().for_each(|[a, b]| list.push([a; LANES], [b; LANES], 1));
        list.push([NONE; LANES], [NONE; LANES], 0);
        list
    }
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

    /// The firsts and the seconds.
    #[inline]
    pub fn columns(&self) -> [&[u32]; 2] {
        [&self.first[..self.len], &self.second[..self.len]]
    }

    /// Eight firsts and seconds from `start` on, which may be as far as the end.
    #[inline(always)]
    pub fn windows(&self, start: usize) -> [[u32; LANES]; 2] {
        [window(&self.first, start), window(&self.second, start)]
    }

    /// Appends the first `count` lanes, and leaves rubbish after them.
    #[inline(always)]
    fn push(&mut self, first: [u32; LANES], second: [u32; LANES], count: usize) {
        let [firsts, seconds] = self.room();
        (*firsts, *seconds) = (first, second);
        self.len += count;
    }

    /// The places of the next `N` pairs.
    #[inline(always)]
    fn room<const N: usize>(&mut self) -> [&mut [u32; N]; 2] {
        if self.len + N > self.first.len() {
            self.grow(N);
        }
        let (first, second) = (&mut self.first[self.len..], &mut self.second[self.len..]);
        [
            first.first_chunk_mut().expect("it has grown"),
            second.first_chunk_mut().expect("it has grown"),
        ]
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        let room = self.len + self.len / 4 + more;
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
    /// Lists the pairs that are within `margin` of touching and pass `filter`, and whose first is
    /// among `places`. The grid must be freshly sorted for that margin.
    pub fn find_pairs(
        &self,
        level: SimdLevel,
        places: Range<usize>,
        margin: f32,
        filter: Option<impl Fn(u32, u32) -> bool>,
        pairs: &mut PairList,
    ) {
        pairs.len = 0;
        let filter = filter.as_ref();
        dispatch!(level, simd => Search { simd, grid: self, margin, filter, pairs }.run(places));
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
    fn run(mut self, places: Range<usize>) {
        let grid = self.grid;
        for class in &grid.classes {
            let rows = &grid.rows[class.rows.clone()];
            let rows = &rows[rows.partition_point(|row| row.circles.end <= places.start)..];
            for (index, row) in
                rows.iter().take_while(|it| it.circles.start < places.end).enumerate()
            {
                let circles = row.circles.start.max(places.start)..row.circles.end.min(places.end);
                let above = rows.get(index + 1).filter(|next| next.number == row.number + 1);
                let mut above = above.map_or(0..0, |above| above.circles.clone());
                let first_column = grid.columns[circles.start] - 1;
                above.start += grid.columns[above.clone()].partition_point(|&at| at < first_column);
                self.search_row(class, row, circles, above);
            }
        }
    }

    /// A circle's candidates are two runs: the rest of its cell with the next, and three cells of
    /// the row above. The circles on its other sides find it in their turn.
    #[inline(always)]
    fn search_row(
        &mut self,
        class: &SizeClass,
        row: &GridRow,
        part: Range<usize>,
        mut above: Range<usize>,
    ) {
        let grid = self.grid;
        let asks_other_classes = grid.classes.iter().any(|other| asks(class, other));
        for start in part.clone().step_by(LANES) {
            let circles = start..part.end.min(start + LANES);
            let starts_above = self.starts_above(&circles, &mut above);
            let runs = |lane: usize| {
                [start + lane + 1..row.circles.end, starts_above[lane] as usize..above.end]
            };
            let glance = self.glance(&circles, runs);
            if glance.is_enough && !asks_other_classes {
                self.list(glance, &circles, runs);
                continue;
            }
            for (lane, circle) in circles.enumerate() {
                for run in runs(lane) {
                    self.scan(circle, run, grid.columns[circle] + 1, MOST_PARTNERS);
                }
                if asks_other_classes {
                    self.search_other_classes(class, circle);
                }
            }
        }
    }

    /// Tests up to eight circles against the first eight of each of their runs. It stores nothing,
    /// so no test waits for another.
    #[inline(always)]
    fn glance(&self, circles: &Range<usize>, runs: impl Fn(usize) -> [Range<usize>; 2]) -> Glance {
        let (simd, grid) = (self.simd, self.grid);
        let len = grid.columns.len();
        let (x, y) = (&grid.circles.x[..len], &grid.circles.y[..len]);
        let (radius, columns) = (&grid.circles.radius[..len], &grid.columns[..]);
        let mut glance = Glance { near: [0; 2], is_enough: true };
        for (lane, circle) in circles.clone().enumerate() {
            let reach = radius[circle] + self.margin;
            for (near, run) in glance.near.iter_mut().zip(runs(lane)) {
                let start = run.start.min(len - LANES);
                let dx = f32x8::simd_from(simd, window(x, start)) - x[circle];
                let dy = f32x8::simd_from(simd, window(y, start)) - y[circle];
                let reach = f32x8::simd_from(simd, window(radius, start)) + reach;
                *near |= (dx * dx + dy * dy).simd_le(reach * reach).to_bitmask() << (LANES * lane);
                glance.is_enough &=
                    (columns[start + LANES - 1] > columns[circle] + 1) | (start + LANES >= run.end);
            }
        }
        glance
    }

    #[inline(always)]
    fn list(
        &mut self,
        glance: Glance,
        circles: &Range<usize>,
        runs: impl Fn(usize) -> [Range<usize>; 2],
    ) {
        if glance.near == [0; 2] {
            return;
        }
        let (simd, mut count) = (self.simd, 0);
        let [firsts, seconds] = self.pairs.room::<{ 2 * LANES * LANES + LANES }>();
        for (lane, circle) in circles.clone().enumerate() {
            for (near, run) in glance.near.into_iter().zip(runs(lane)) {
                let in_run = (1 << run.end.saturating_sub(run.start).min(LANES)) - 1;
                let near = (near >> (LANES * lane) & in_run) as u8;
                let partners =
                    u32x8::simd_from(simd, SET_BITS[usize::from(near)]) + run.start as u32;
                let room = count % (2 * LANES * LANES)..count % (2 * LANES * LANES) + LANES;
                firsts[room.clone()].fill(circle as u32);
                seconds[room].copy_from_slice(&<[u32; LANES]>::from(partners));
                count += near.count_ones() as usize;
            }
        }
        self.pairs.len += count;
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
