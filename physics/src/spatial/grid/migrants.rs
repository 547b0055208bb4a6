//! Works out each circle's cell, and finds the circles that this puts out of order.

use std::ops::Range;

use glam::Vec2;

use super::Grid;
use super::circles::Circles;
use super::classes::SizeClass;
use super::key::{Key, ROW_BITS};
use crate::simd::*;
use crate::tasks::Workers;

/// Fewer circles than this are done before another worker could start on them.
pub(super) const LEAST_PART: usize = 1024;

/// A circle that must go to another place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Migrant {
    pub key: Key,
    pub place: u32,
}

/// What leaves one part of the circles.
#[derive(Debug, Default)]
#[repr(align(128))] // Workers fill neighbouring ones.
pub(super) struct Migrants {
    pub places: Range<usize>,
    pub list: Vec<Migrant>,
    /// The places of the migrants and of the removed circles. They keep their old keys.
    pub gaps: Vec<Range<u32>>,
}

impl Migrants {
    /// How many circles of the part keep their order.
    pub fn stayer_count(&self) -> usize {
        self.places.len() - self.gaps.iter().map(Range::len).sum::<usize>()
    }

    #[inline(always)]
    fn vacate(&mut self, places: Range<usize>) {
        let Range { start, end } = places;
        match self.gaps.last_mut() {
            Some(gap) if gap.end == start as u32 => gap.end = end as u32,
            _ => self.gaps.push(start as u32..end as u32),
        }
    }
}

impl<T: Copy + Default + Send + Sync> Grid<T> {
    /// Gives its new key to each circle that is in order with it, and lists the others.
    pub(super) fn find_migrants(&mut self, workers: &Workers, level: SimdLevel) {
        let (len, part_len) = (self.len(), workers.part_len(self.len(), LEAST_PART));
        let Circles { x, y, radius, lines, columns, .. } = &mut self.circles;
        let survey = Survey { origin: self.origin, classes: &self.classes, x, y, radius };
        let padded = ..len.next_multiple_of(LANES);
        let keys = lines[padded].chunks_mut(part_len).zip(columns[padded].chunks_mut(part_len));
        let parts = &mut self.sorter.parts;
        parts.resize_with(len.div_ceil(part_len).max(1), Migrants::default);
        for (start, part) in (0..).step_by(part_len).zip(&mut *parts) {
            part.places = start..len.min(start + part_len);
            part.list.clear();
            part.gaps.clear();
        }
        workers.each(parts.iter_mut().zip(keys), |(part, keys)| {
            dispatch!(level, simd => survey.run(simd, keys.into(), part));
        });
        if !self.arrivals.is_empty() {
            self.move_all_in_arrival_order();
        }
    }

    /// With no circle left in its place, the order of arrival decides every tie.
    #[cold]
    fn move_all_in_arrival_order(&mut self) {
        let mut keys: Vec<_> = (0..self.len()).map(|place| self.circles.key(place)).collect();
        for migrant in self.sorter.parts.iter().flat_map(|part| &part.list) {
            keys[migrant.place as usize] = migrant.key;
        }
        let migrant = |place: usize| Migrant { key: keys[place], place: place as u32 };
        let list = self.live_places().map(migrant).collect();
        let mut all = Migrants { places: 0..self.len(), list, gaps: Vec::new() };
        all.vacate(0..self.len());
        self.sorter.parts = vec![all];
        self.arrivals.clear();
    }
}

/// What decides the circles' keys.
struct Survey<'a> {
    origin: Vec2,
    classes: &'a [SizeClass],
    x: &'a [f32],
    y: &'a [f32],
    radius: &'a [f32],
}

impl Survey<'_> {
    /// `lines` and `columns` are those of the part, in whole chunks.
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, [lines, columns]: [&mut [i32]; 2], part: &mut Migrants) {
        let Range { start, end } = part.places;
        for first in (0..end - start).step_by(LANES) {
            let x = f32x8::simd_from(simd, window(self.x, start + first));
            let is_removed = x.is_nan();
            if is_removed.all_true() {
                part.vacate(start + first..end.min(start + first + LANES));
                continue;
            }
            let (line, column) = self.keys(x, start + first);
            let differs = line.simd_ne(window(lines, first))
                | column.simd_ne(window(columns, first))
                | is_removed;
            for lane in set_lanes(differs.to_bitmask()) {
                let (at, place) = (first + lane, start + first + lane);
                let key = Key { line: line[lane], column: column[lane] };
                let old = |at| Some(Key { line: *lines.get(at)?, column: *columns.get(at)? });
                if !self.x[place].is_nan() {
                    // A neighbour in another part cannot be asked.
                    if old(at.wrapping_sub(1)).is_some_and(|before| before <= key)
                        && old(at + 1).is_some_and(|after| key <= after)
                    {
                        (lines[at], columns[at]) = (key.line, key.column);
                        continue;
                    }
                    part.list.push(Migrant { key, place: place as u32 });
                }
                if place < end {
                    part.vacate(place..place + 1);
                }
            }
        }
    }

    /// The lines and columns of the circles from `start` on.
    #[inline(always)]
    fn keys<S: Simd>(&self, x: f32x8<S>, start: usize) -> (i32x8<S>, i32x8<S>) {
        let simd = x.simd;
        let mut line = i32x8::splat(simd, 0);
        let mut scale = f32x8::splat(simd, self.classes[0].cells_per_length);
        for (smaller, class) in self.classes.iter().zip(&self.classes[1..]) {
            let radius = f32x8::simd_from(simd, window(self.radius, start));
            let is_larger = radius.simd_gt(smaller.max_radius);
            line += is_larger.to_vector() & (1 << ROW_BITS);
            scale = is_larger.select(f32x8::splat(simd, class.cells_per_length), scale);
        }
        let y = f32x8::simd_from(simd, window(self.y, start));
        let row = ((y - self.origin.y) * scale).to_int::<i32x8<S>>();
        (line | row, ((x - self.origin.x) * scale).to_int())
    }
}
