//! Solves constraints between bodies with nearby indices in parallel, a strip to a worker.
//!
//! A *strip* is the constraints of some consecutive bodies. Each is batched by itself, so its bodies
//! stay in the first-level cache, and strips can be prepared in parallel. A *wave* is a set of strips
//! that share no body, and so can be solved at once. Waves depend only on the constraints, so the
//! order of solving is the same for any number of workers.
//!
//! To find which strips share bodies cheaply, the bodies are divided into *body ranges* of
//! `RANGE_LEN` consecutive indices. A strip's *footprint* is the body ranges that it may touch.

#![expect(unsafe_code)]

use std::ops::Range;

use super::access::{Run, SharedStates};
use super::batches::{Batches, are_disjoint};
use crate::simd::{Quad, Simd};
use crate::tasks::Workers;

/// The number of per-body colour masks for colouring the constraints that strided batching rejects.
/// Where many discs overlap it rejects them all, so this is enough for every body of a strip and of
/// its neighbours to have a mask of its own.
const COLOR_MASKS: usize = 2048;

/// A footprint is two intervals of body ranges. The near one spans those within this many ranges of
/// the strip's first body. The far one spans the rest, which hold discs of other size classes.
const NEAR: u32 = 8;

#[derive(Debug, Default)]
pub(crate) struct Strip<const RANGE_LEN: usize> {
    batches: Batches,
    /// The near and the far interval of the body ranges that it may touch.
    footprint: [Range<usize>; 2],
    wave: usize,
}

impl<const RANGE_LEN: usize> Strip<RANGE_LEN> {
    /// Batches the constraints between `first[i]` and `second[i]`, none of which is fixed.
    #[inline(always)]
    pub fn build<S: Simd>(&mut self, simd: S, [first, second]: [&[u32]; 2]) -> &Batches {
        // SOUNDNESS: the footprint must cover every body of the batches, so the two are only ever
        // set together, from the same lists.
        let ranges = || first.iter().chain(second).map(|body| body / RANGE_LEN as u32);
        self.footprint = [span(ranges(), |_| true), 0..0];
        if self.footprint[0].len() > NEAR as usize {
            let is_near = |range: u32| range.abs_diff(first[0] / RANGE_LEN as u32) <= NEAR;
            self.footprint = [span(ranges(), is_near), span(ranges(), |it| !is_near(it))];
        }
        self.batches.build_strided(simd, [first, second], &mut [0; COLOR_MASKS]);
        &self.batches
    }

    fn ranges(&self) -> impl Iterator<Item = usize> + use<RANGE_LEN> {
        self.footprint.clone().into_iter().flatten()
    }
}

/// The shortest interval that holds all the `numbers` for which `include` is true.
#[inline(always)]
fn span(numbers: impl Iterator<Item = u32>, include: impl Fn(u32) -> bool) -> Range<usize> {
    let (start, end) = numbers.fold((u32::MAX, 0), |(start, end), number| {
        let (low, high) = if include(number) { (number, number + 1) } else { (u32::MAX, 0) };
        (start.min(low), end.max(high))
    });
    start as usize..end as usize
}

/// A list of strips, each with the caller's data of type `D`.
#[derive(Debug, Default)]
pub(crate) struct Strips<D, const RANGE_LEN: usize> {
    /// Those from `len` on are unused, and kept to reuse their allocations.
    strips: Vec<(Strip<RANGE_LEN>, D)>,
    len: usize,
    /// For each wave, the indices from its first strip to its last. Strips of other waves lie between.
    waves: Vec<Range<usize>>,
    /// For each body range, a bit for each of the first 64 waves that touches it.
    wave_masks: Vec<u64>,
}

impl<D: Default + Send, const RANGE_LEN: usize> Strips<D, RANGE_LEN> {
    /// Calls `prepare` in parallel to [build](Strip::build) a strip from each source, and then
    /// assigns the strips to waves.
    pub fn prepare<T: Sync>(
        &mut self,
        workers: &Workers,
        sources: &[T],
        prepare: impl Fn(&T, &mut Strip<RANGE_LEN>, &mut D) + Sync,
    ) {
        // SOUNDNESS: the waves are cleared first, so that if `prepare` panics, no old wave is left
        // to be solved with new strips.
        self.waves.clear();
        self.len = sources.len();
        self.strips.resize_with(self.len.max(self.strips.len()), Default::default);
        let strips = sources.iter().zip(&mut self.strips);
        workers.each(strips, |(source, (strip, data))| prepare(source, strip, data));

        self.assign_waves();
    }

    /// Puts each strip in the first wave that its footprint does not overlap. A strip that overlaps
    /// all of the first 64 gets a wave to itself.
    // SOUNDNESS: workers solve the strips of a wave at once, so their footprints must be disjoint.
    fn assign_waves(&mut self) {
        let Self { strips, len, waves, wave_masks } = self;
        wave_masks.clear();
        for (index, (strip, _)) in strips[..*len].iter_mut().enumerate() {
            if strip.batches.is_empty() {
                strip.wave = usize::MAX;
                continue;
            }
            let end = strip.footprint[0].end.max(strip.footprint[1].end);
            wave_masks.resize(wave_masks.len().max(end), 0);
            let taken = strip.ranges().fold(0, |taken, range| taken | wave_masks[range]);
            let lowest_free = !taken & taken.wrapping_add(1);
            strip.ranges().for_each(|range| wave_masks[range] |= lowest_free);
            strip.wave =
                if taken == u64::MAX { waves.len() } else { taken.trailing_ones() as usize };
            match waves.get_mut(strip.wave) {
                Some(wave) => wave.end = index + 1,
                None => waves.push(index..index + 1),
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Batches, &D)> {
        self.strips[..self.len].iter().map(|(strip, data)| (&strip.batches, data))
    }

    pub fn data_mut(&mut self, strip: usize) -> &mut D {
        &mut self.strips[strip].1
    }

    /// Calls `solve` once on every strip that has constraints, one wave after another.
    pub fn solve(
        &mut self,
        workers: &Workers,
        states: [&mut [Quad]; 2],
        solve: impl Fn(&mut D, Run<'_>) + Sync,
    ) {
        let states = SharedStates::new(states);
        for (number, wave) in self.waves.iter().enumerate() {
            let strips = &mut self.strips[wave.clone()];
            let members = strips.iter().filter(|(strip, _)| strip.wave == number);
            debug_assert!(
                workers.part_count() == 1 || are_disjoint(members.map(|it| it.0.batches.indices()))
            );
            // SOUNDNESS: the filter drops the strips of other waves, which may share bodies with these.
            let members = strips.iter_mut().filter(|(strip, _)| strip.wave == number);
            workers.each(members, |(strip, data)| {
                // SAFETY: the strips of a wave have disjoint footprints, so they share no body, and
                // `each` finishes a wave before the next begins.
                solve(data, unsafe { strip.batches.run(0..strip.batches.len(), &states) })
            });
        }
    }
}
