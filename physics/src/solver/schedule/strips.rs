//! Constraints between neighbouring rows, which workers solve a strip at a time.
//!
//! A strip is coloured by itself, so its bodies stay in the first-level cache, and strips are
//! prepared side by side. Strips that share no body form a wave. Waves follow from the constraints
//! alone, so they give the same order for any number of workers.

#![expect(unsafe_code)]

use std::ops::Range;

use super::access::{Run, Table};
use super::batches::{Batches, are_apart};
use crate::simd::Row;
use crate::tasks::Team;

/// Enough entries that the bodies of a strip and of its neighbours each have their own.
const TABLE_LEN: usize = 2048;

#[derive(Debug, Default)]
pub(crate) struct Strip<const STRETCH: usize> {
    batches: Batches,
    /// A bit for each `STRETCH` rows that it has a body in. Distant stretches share a bit.
    footprint: u64,
    wave: usize,
}

impl<const STRETCH: usize> Strip<STRETCH> {
    /// Batches the constraints between `first[i]` and `second[i]`, which can all yield.
    #[inline(always)]
    pub fn build(&mut self, first: &[u32], second: &[u32]) -> &Batches {
        let second = &second[..first.len()];
        let bit = |row: u32| 1 << (row as usize / STRETCH % u64::BITS as usize);
        self.footprint = 0;
        for (&a, &b) in first.iter().zip(second) {
            self.footprint |= bit(a) | bit(b);
        }
        self.batches.build_free(first, second, &mut [0; TABLE_LEN]);
        &self.batches
    }
}

#[derive(Debug)]
struct Wave {
    footprint: u64,
    /// Holds its strips, and those of other waves.
    strips: Range<usize>,
}

/// Strips that each carry a `D`.
#[derive(Debug, Default)]
pub(crate) struct Strips<D, const STRETCH: usize> {
    /// Those from `len` on are kept for their memory.
    strips: Vec<(Strip<STRETCH>, D)>,
    len: usize,
    waves: Vec<Wave>,
}

impl<D: Default + Send, const STRETCH: usize> Strips<D, STRETCH> {
    /// Has `prepare` [build](Strip::build) a strip of each source.
    pub fn prepare<T: Sync>(
        &mut self,
        team: &Team,
        sources: &[T],
        prepare: impl Fn(&T, &mut Strip<STRETCH>, &mut D) + Sync,
    ) {
        self.waves.clear();
        self.len = sources.len();
        self.strips.resize_with(self.len.max(self.strips.len()), Default::default);
        let strips = sources.iter().zip(&mut self.strips);
        team.each(strips, |(source, (strip, data))| prepare(source, strip, data));

        for (index, (strip, _)) in self.strips[..self.len].iter_mut().enumerate() {
            if strip.batches.is_empty() {
                strip.wave = usize::MAX;
                continue;
            }
            let free = self.waves.iter().position(|wave| wave.footprint & strip.footprint == 0);
            strip.wave = free.unwrap_or_else(|| {
                self.waves.push(Wave { footprint: 0, strips: index..index });
                self.waves.len() - 1
            });
            let wave = &mut self.waves[strip.wave];
            (wave.footprint, wave.strips.end) = (wave.footprint | strip.footprint, index + 1);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waves.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Batches, &D)> {
        self.strips[..self.len].iter().map(|(strip, data)| (&strip.batches, data))
    }

    /// Has `solve` pass over every strip, with the result of doing so wave by wave.
    pub fn sweep(
        &mut self,
        team: &Team,
        rows: [&mut [Row]; 2],
        solve: impl Fn(&mut D, Run<'_>) + Sync,
    ) {
        let table = Table::new(rows);
        for (number, wave) in self.waves.iter().enumerate() {
            let strips = &mut self.strips[wave.strips.clone()];
            let members = strips.iter().filter(|(strip, _)| strip.wave == number);
            debug_assert!(
                team.part_count() == 1 || are_apart(members.map(|it| it.0.batches.links()))
            );
            let members = strips.iter_mut().filter(|(strip, _)| strip.wave == number);
            // SAFETY: strips of one wave have footprints that do not meet, so they share no body.
            team.each(members, |(strip, data)| solve(data, unsafe { strip.batches.run(&table) }));
        }
    }
}
