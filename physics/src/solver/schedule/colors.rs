//! Solves coloured batches in parallel, one colour at a time.

#![expect(unsafe_code)]

use std::ops::{Deref, Range};

use super::access::{Run, SharedStates};
use super::batches::{Batches, are_disjoint};
use crate::simd::{LANES, Quad};
use crate::solver::masses::Masses;
use crate::tasks::Workers;

/// Solving fewer batches than this takes less time than passing them to another worker.
const MIN_BATCHES_PER_PART: usize = 24;

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    batches: Batches,
    constraint_lanes: Vec<u32>,
    /// The inputs of the last colouring: the number of colour masks, and the constraints' bodies,
    /// with the top bit set in those that are fixed.
    built_for: (usize, Vec<u32>),
    color_masks: Vec<u32>,
}

impl Deref for Schedule {
    type Target = Batches;

    #[inline]
    fn deref(&self) -> &Batches {
        &self.batches
    }
}

impl Schedule {
    /// Batches constraints, given the two `bodies` of each. `body_count` only sizes working memory.
    pub(in crate::solver) fn build(
        &mut self,
        bodies: &[[u32; 2]],
        body_count: usize,
        masses: Masses<'_>,
    ) {
        let mask_count = body_count.min(8 * bodies.len()).next_power_of_two();
        if masses.are_all_dynamic() {
            self.build_with(bodies, |_| false, mask_count);
        } else {
            self.build_with(bodies, |body| masses.is_fixed(body), mask_count);
        }
    }

    #[inline(always)]
    fn build_with(
        &mut self,
        bodies: &[[u32; 2]],
        is_fixed: impl Fn(u32) -> bool,
        mask_count: usize,
    ) {
        // The inputs seldom change in a stack or a mechanism, and the last batches are then reused.
        // SOUNDNESS: the key must include which bodies are fixed, as the colouring leaves those out.
        let key = bodies.as_flattened().iter().map(|&body| body | u32::from(is_fixed(body)) << 31);
        let (old_mask_count, old_key) = &mut self.built_for;
        if (*old_mask_count, old_key.len()) == (mask_count, key.len())
            && key.clone().zip(&*old_key).fold(0, |bits, (new, old)| bits | new ^ old) == 0
        {
            return;
        }
        *old_mask_count = mask_count;
        old_key.clear();
        old_key.extend(key);
        self.color_masks.clear();
        self.color_masks.resize(mask_count, 0);
        self.batches.color(bodies, is_fixed, &mut self.color_masks);

        self.constraint_lanes.resize(bodies.len(), 0);
        for (first, &lanes) in (0..).step_by(LANES).zip(self.batches.lanes()) {
            for (lane, constraint) in (first..first + LANES as u32).zip(lanes).rev() {
                self.constraint_lanes[constraint as usize] = lane;
            }
        }
    }

    /// For each constraint, `batch * LANES + lane` of its lane. The padding that repeats it comes later in
    /// the batch, and misses what is done to one lane, as by a bounce.
    #[inline]
    pub fn constraint_lanes(&self) -> &[u32] {
        &self.constraint_lanes
    }

    /// Splits the batches into stages, and each stage into ranges that workers can solve at once.
    /// Other passes over the batches use the same ranges, so that a batch stays in one worker's cache.
    // SOUNDNESS: a stage with several ranges must lie within one colour, and its ranges must not
    // overlap. Small colours and the uncoloured batches form stages of a single range.
    pub fn stages(
        &self,
        workers: &Workers,
    ) -> impl Iterator<Item = impl Iterator<Item = Range<usize>> + use<>> {
        let part_len = |color: &Range<usize>| workers.part_len(color.len(), MIN_BATCHES_PER_PART);
        let parallel = self.colors().filter(move |color| part_len(color) < color.len());
        let mut done = 0;
        let stages =
            parallel.chain(std::iter::once(self.len()..self.len())).flat_map(move |color| {
                let serial = std::mem::replace(&mut done, color.end)..color.start;
                [(serial.len(), serial), (part_len(&color), color)]
            });
        stages.filter(|(_, stage)| !stage.is_empty()).map(|(len, Range { start, end })| {
            (start..end).step_by(len).map(move |start| start..end.min(start + len))
        })
    }

    /// Cuts a range of the batches into groups of at most `max_len` that share no body but fixed ones.
    /// Gives the length of each.
    #[inline]
    pub fn independent_groups(
        &self,
        range: Range<usize>,
        max_len: usize,
    ) -> impl Iterator<Item = usize> {
        let (mut start, mut colors, mut color_end) = (range.start, self.colors(), 0);
        std::iter::from_fn(move || {
            if color_end <= start {
                color_end = colors.find(|color| color.end > start).map_or(start + 1, |it| it.end);
            }
            let len = max_len.min(color_end.min(range.end) - start);
            start += len;
            (len > 0).then_some(len)
        })
    }

    /// Like [`Self::solve`], and also gives `solve` the range of its run.
    pub fn solve_ranges<D: Send>(
        &self,
        workers: &Workers,
        states: [&mut [Quad]; 2],
        mut take: impl FnMut(usize) -> D,
        solve: impl Fn(D, Range<usize>, Run<'_>) + Sync,
    ) {
        let mut end = 0;
        let take = |len| {
            end += len;
            (take(len), end - len..end)
        };
        self.solve(workers, states, take, |(data, range), run| solve(data, range, run));
    }

    /// Calls `solve` on runs that cover every batch once. The result is that of solving the batches
    /// in order. `take(n)` returns the caller's data for the next `n` batches.
    pub fn solve<D: Send>(
        &self,
        workers: &Workers,
        states: [&mut [Quad]; 2],
        mut take: impl FnMut(usize) -> D,
        solve: impl Fn(D, Run<'_>) + Sync,
    ) {
        debug_assert!(
            workers.part_count() == 1
                || self
                    .stages(workers)
                    .all(|parts| are_disjoint(parts.map(|it| &self.indices()[it])))
        );
        let states = SharedStates::new(states);
        for parts in self.stages(workers) {
            workers.each(parts.map(|part| (take(part.len()), part)), |(data, part)| {
                // SAFETY: a stage of several parts is one colour, whose batches share only fixed
                // bodies, and `each` finishes a stage before the next begins.
                solve(data, unsafe { self.run(part, &states) });
            });
        }
    }
}
