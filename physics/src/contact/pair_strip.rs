//! The pairs that some neighbouring discs come first in. A strip is one worker's task, from the
//! search to the solver. Its size is fixed, so the number of workers decides nothing.

use std::ops::Range;

use crate::simd::*;
use crate::spatial::PairList;
use crate::storage::fieldwise_clone;

/// What a pair exerted in its last sub-step, as the change of relative velocity that it made, in
/// m/s. It reads the same with the discs swapped.
///
/// Discs that block each other have no friction, and keep one normal impulse each here, that of the
/// lesser shape id first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PairImpulse {
    pub normal: f32,
    pub tangent: f32,
}

/// Names a pair until the next search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairId {
    pub(super) strip: u32,
    pub(super) index: u32,
}

#[derive(Debug)]
pub(crate) struct PairStrip {
    number: usize,
    list: PairList,
    impulses: Vec<PairImpulse>,
    /// Per disc, where the pairs that it comes first in start. Zero if there are none.
    starts: [u32; Self::DISCS],
}

fieldwise_clone!(PairStrip: number, list, impulses, starts);

impl PairStrip {
    /// Its batches then fit the first-level cache, and its colours still fill most of their lanes.
    pub const DISCS: usize = 512;

    pub(super) fn new(number: usize) -> Self {
        Self { number, list: PairList::default(), impulses: Vec::new(), starts: [0; Self::DISCS] }
    }

    /// Pairs of places in the grid.
    #[inline]
    pub fn list(&self) -> &PairList {
        &self.list
    }

    #[inline]
    pub fn impulses(&self) -> &[PairImpulse] {
        &self.impulses
    }

    #[inline]
    pub fn impulses_mut(&mut self) -> &mut [PairImpulse] {
        &mut self.impulses
    }

    #[inline]
    pub fn id(&self, index: u32) -> PairId {
        PairId { strip: self.number as u32, index }
    }

    #[inline]
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = ([u32; 2], &mut PairImpulse)> {
        self.list.iter().zip(&mut self.impulses)
    }

    /// Has `search` list the pairs of the strip's discs, out of `disc_count`. The impulses are
    /// then rubbish.
    pub(super) fn relist(
        &mut self,
        disc_count: usize,
        search: impl FnOnce(Range<usize>, &mut PairList),
    ) {
        let start = self.number * Self::DISCS;
        search(start..disc_count.min(start + Self::DISCS), &mut self.list);
        self.impulses.resize(self.list.len(), PairImpulse::default());
        self.starts.fill(0);
        for (pair, &first) in self.list.columns()[0].iter().enumerate().rev() {
            self.starts[first as usize % Self::DISCS] = pair as u32;
        }
    }

    /// The impulse of a pair whose first disc is in this strip.
    #[inline(always)]
    pub(super) fn find<S: Simd>(&self, simd: S, first: u32, second: u32) -> Option<PairImpulse> {
        let mut start = self.starts[first as usize % Self::DISCS] as usize;
        loop {
            let [firsts, seconds] = self.list.windows(start);
            let found = u32x8::simd_from(simd, firsts).simd_eq(first)
                & u32x8::simd_from(simd, seconds).simd_eq(second);
            let found = found.to_bitmask();
            if found != 0 {
                return Some(self.impulses[start + found.trailing_zeros() as usize]);
            }
            if firsts[LANES - 1] != first {
                return None;
            }
            start += LANES;
        }
    }
}
