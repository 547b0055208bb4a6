//! Constraints between neighbouring rows, which workers solve a strip at a time.
//!
//! A strip is batched by itself, so its bodies stay in the first-level cache, and strips are
//! prepared side by side. Strips that share no body form a wave. Waves follow from the constraints
//! alone, so they give the same order for any number of workers.

#![expect(unsafe_code)]

use std::ops::Range;

use super::access::{Run, Table};
use super::batches::{Batches, are_apart};
use crate::simd::{Quad, Simd};
use crate::tasks::Workers;

/// For colouring what cannot be dealt. In a heap that is all of a strip, whose bodies and their
/// neighbours then each have an entry of their own.
const TABLE_LEN: usize = 2048;

/// Stretches up to this far from a strip's first count as near it. Those of other size classes don't.
const NEAR: u32 = 8;

#[derive(Debug, Default)]
pub(crate) struct Strip<const STRETCH: usize> {
    batches: Batches,
    /// The stretches of `STRETCH` rows that it may have a body in: near ones, and far ones.
    footprint: [Range<usize>; 2],
    wave: usize,
}

impl<const STRETCH: usize> Strip<STRETCH> {
    /// Batches the constraints between `first[i]` and `second[i]`, which can all yield.
    #[inline(always)]
    pub fn build<S: Simd>(&mut self, simd: S, [first, second]: [&[u32]; 2]) -> &Batches {
        let ranges = || first.iter().chain(second).map(|row| row / STRETCH as u32);
        self.footprint = [span(ranges(), |_| true), 0..0];
        if self.footprint[0].len() > NEAR as usize {
            let is_near = |range: u32| range.abs_diff(first[0] / STRETCH as u32) <= NEAR;
            self.footprint = [span(ranges(), is_near), span(ranges(), |it| !is_near(it))];
        }
        self.batches.deal(simd, [first, second], &mut [0; TABLE_LEN]);
        &self.batches
    }

    fn ranges(&self) -> impl Iterator<Item = usize> + use<STRETCH> {
        self.footprint.clone().into_iter().flatten()
    }
}

/// The shortest range that holds the `numbers` that `count`.
#[inline(always)]
fn span(numbers: impl Iterator<Item = u32>, count: impl Fn(u32) -> bool) -> Range<usize> {
    let (start, end) = numbers.fold((u32::MAX, 0), |(start, end), number| {
        let (low, high) = if count(number) { (number, number + 1) } else { (u32::MAX, 0) };
        (start.min(low), end.max(high))
    });
    start as usize..end as usize
}

/// Strips that each carry a `D`.
#[derive(Debug, Default)]
pub(crate) struct Strips<D, const STRETCH: usize> {
    /// Those from `len` on are kept for their memory.
    strips: Vec<(Strip<STRETCH>, D)>,
    len: usize,
    /// For each wave, a range that holds its strips, and those of other waves.
    waves: Vec<Range<usize>>,
    /// For each stretch, a bit for each of the first 64 waves that has a body there.
    visitors: Vec<u64>,
}

impl<D: Default + Send, const STRETCH: usize> Strips<D, STRETCH> {
    /// Has `prepare` [build](Strip::build) a strip of each source.
    pub fn prepare<T: Sync>(
        &mut self,
        workers: &Workers,
        sources: &[T],
        prepare: impl Fn(&T, &mut Strip<STRETCH>, &mut D) + Sync,
    ) {
        self.waves.clear();
        self.len = sources.len();
        self.strips.resize_with(self.len.max(self.strips.len()), Default::default);
        let strips = sources.iter().zip(&mut self.strips);
        workers.each(strips, |(source, (strip, data))| prepare(source, strip, data));

        self.form_waves();
    }

    /// Puts each strip in the first wave that it does not meet. Past 64, each has one of its own.
    fn form_waves(&mut self) {
        let Self { strips, len, waves, visitors } = self;
        visitors.clear();
        for (index, (strip, _)) in strips[..*len].iter_mut().enumerate() {
            if strip.batches.is_empty() {
                strip.wave = usize::MAX;
                continue;
            }
            let end = strip.footprint[0].end.max(strip.footprint[1].end);
            visitors.resize(visitors.len().max(end), 0);
            let met = strip.ranges().fold(0, |met, range| met | visitors[range]);
            let lowest_free = !met & met.wrapping_add(1);
            strip.ranges().for_each(|range| visitors[range] |= lowest_free);
            strip.wave = if met == u64::MAX { waves.len() } else { met.trailing_ones() as usize };
            match waves.get_mut(strip.wave) {
                Some(wave) => wave.end = index + 1,
                None => waves.push(index..index + 1),
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Batches, &D)> {
        self.strips[..self.len].iter().map(|(strip, data)| (&strip.batches, data))
    }

    /// Has `solve` pass over every strip, with the result of doing so wave by wave.
    pub fn solve(
        &mut self,
        workers: &Workers,
        rows: [&mut [Quad]; 2],
        solve: impl Fn(&mut D, Run<'_>) + Sync,
    ) {
        let table = Table::new(rows);
        for (number, wave) in self.waves.iter().enumerate() {
            let strips = &mut self.strips[wave.clone()];
            let members = strips.iter().filter(|(strip, _)| strip.wave == number);
            debug_assert!(
                workers.part_count() == 1 || are_apart(members.map(|it| it.0.batches.indices()))
            );
            let members = strips.iter_mut().filter(|(strip, _)| strip.wave == number);
            workers.each(members, |(strip, data)| {
                // SAFETY: strips of one wave have footprints that do not meet, so they share no body.
                solve(data, unsafe { strip.batches.run(0..strip.batches.len(), &table) })
            });
        }
    }
}
