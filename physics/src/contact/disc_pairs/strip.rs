//! A strip: the pairs whose first disc is among 512 consecutive indices in the grid.
//!
//! A strip is one worker's task, from the search to the solver. Its size is fixed, so no result
//! depends on the number of workers.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::broad_phase::Discs;
use crate::model::BodyFlags;
use crate::simd::*;
use crate::spatial::PairList;
use crate::storage::fieldwise_clone;

/// What a pair exerted in its last sub-step, as the change of relative velocity that it made, in
/// m/s. It reads the same with the discs swapped.
///
/// Two discs of which neither may move the other have no friction. The two fields then hold a normal
/// impulse for each disc, that of the lesser shape id first, and `normal` has its sign bit set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PairImpulse {
    pub normal: f32,
    pub tangent: f32,
}

impl PairImpulse {
    #[inline]
    pub fn of_immovable([first, second]: [f32; 2]) -> Self {
        Self { normal: -first.abs(), tangent: second }
    }

    /// The normal impulse of each disc. A pair that has just become immovable gives both its one.
    #[inline]
    pub fn immovable(self) -> [f32; 2] {
        [self.normal.abs(), if self.normal.is_sign_negative() { self.tangent } else { self.normal }]
    }

    #[inline(always)]
    pub fn friction(self) -> f32 {
        if self.normal.is_sign_negative() { 0.0 } else { self.tangent }
    }
}

/// The place of a pair in the strips. It is valid until the next search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairId {
    pub(super) strip: u32,
    pub(super) index: u32,
}

#[derive(Debug)]
pub(crate) struct PairStrip {
    number: usize,
    list: PairList,
    /// One per pair, and then eight zeros, so that lanes can read past the end.
    impulses: Vec<PairImpulse>,
    /// For each disc, the index of the first pair that has it as first disc, or zero if none has.
    starts: [u32; Self::DISCS],
    /// Within a step, at least the [features](BodyFlags::DISC_FEATURES) of every disc in its pairs.
    pub features: BodyFlags,
}

fieldwise_clone!(PairStrip: number, list, impulses, starts, features);

impl PairStrip {
    /// Few enough that its batches fit the first-level cache, and enough for strided batching.
    pub const DISCS: usize = Discs::PER_STRIP;

    pub(super) fn new(number: usize) -> Self {
        Self {
            number,
            list: PairList::default(),
            impulses: Vec::new(),
            starts: [0; Self::DISCS],
            features: BodyFlags::empty(),
        }
    }

    /// Pairs of indices in the grid.
    #[inline]
    pub fn list(&self) -> &PairList {
        &self.list
    }

    #[inline]
    pub fn impulses(&self) -> &[PairImpulse] {
        &self.impulses[..self.list.len()]
    }

    #[inline]
    pub fn impulses_mut(&mut self) -> &mut [PairImpulse] {
        &mut self.impulses[..self.list.len()]
    }

    pub(super) fn number(&self) -> usize {
        self.number
    }

    #[inline]
    pub fn id(&self, index: u32) -> PairId {
        PairId { strip: self.number as u32, index }
    }

    /// The pairs' first indices, their second indices and their impulses.
    #[inline]
    pub(super) fn columns_mut(&mut self) -> ([&[u32]; 2], &mut [PairImpulse]) {
        (self.list.columns(), &mut self.impulses[..self.list.len()])
    }

    /// Has `search` list the pairs of the strip's discs, out of `disc_count`. The caller must
    /// then set every impulse.
    pub(super) fn relist(
        &mut self,
        disc_count: usize,
        search: impl FnOnce(Range<usize>, &mut PairList),
    ) {
        let start = self.number * Self::DISCS;
        search(start..disc_count.min(start + Self::DISCS), &mut self.list);
        self.impulses.truncate(self.list.len());
        self.impulses.resize(self.list.len() + LANES, PairImpulse::default());
        self.starts.fill(0);
        // Backwards, so that a disc's first pair is written last. Eight are loaded before any
        // is stored, as a load after a store to an unknown address may stall.
        let (chunks, rest) = self.list.columns()[0].as_chunks::<LANES>();
        let mut note =
            |pair: usize, first: u32| self.starts[first as usize % Self::DISCS] = pair as u32;
        rest.iter()
            .enumerate()
            .rev()
            .for_each(|(at, &first)| note(chunks.len() * LANES + at, first));
        for (chunk, &firsts) in chunks.iter().enumerate().rev() {
            (0..LANES).rev().for_each(|lane| note(chunk * LANES + lane, firsts[lane]));
        }
    }

    /// Sets `features` to those of its own discs, and of the strips from its first partner's to its last's.
    #[inline(always)]
    pub(super) fn find_features(&mut self, discs: &Discs) {
        self.features = discs.strip_features[self.number];
        if !self.features.contains(discs.features & BodyFlags::DISC_FEATURES) {
            let partners = self.list.columns()[1].iter().copied();
            let first = partners.clone().fold(u32::MAX, u32::min) as usize / Self::DISCS;
            let last = partners.fold(0, u32::max) as usize / Self::DISCS;
            self.features
                .extend(discs.strip_features.get(first..=last).into_iter().flatten().copied());
        }
    }

    /// The impulse of a pair whose first disc is in this strip.
    pub(super) fn find(&self, first: u32, second: u32) -> Option<PairImpulse> {
        let start = self.starts[first as usize % Self::DISCS] as usize;
        let [firsts, seconds] = self.list.columns().map(|column| &column[start..]);
        let mut own = firsts.iter().zip(seconds).take_while(|pair| *pair.0 == first);
        own.position(|pair| *pair.1 == second).map(|found| self.impulses[start + found])
    }

    /// Like [`Self::find`] for eight pairs, with zero for a pair that is absent. It does not branch
    /// on that, which would often be mispredicted. `None` if a first disc is in another strip, or has
    /// eight pairs or more.
    #[inline(always)]
    pub(super) fn find_eight<S: Simd>(
        &self,
        [first, second]: [u32x8<S>; 2],
    ) -> Option<[PairImpulse; LANES]> {
        let (simd, own) = (first.simd, first - (self.number * Self::DISCS) as u32);
        if own.simd_ge(Self::DISCS as u32).any_true() {
            return None;
        }
        let [firsts, seconds] = self.list.padded_columns();
        let impulses = &self.impulses[..firsts.len()];
        let starts = map_lanes(own.into(), |own: u32| self.starts[own as usize % Self::DISCS]);
        let (mut indices, mut seen) = ([0; LANES], 0);
        for (lane, start) in starts.into_iter().map(|start| start as usize).enumerate() {
            let is_own = u32x8::simd_from(simd, window(firsts, start)).simd_eq(first[lane]);
            let is_partner = u32x8::simd_from(simd, window(seconds, start)).simd_eq(second[lane]);
            let found = (is_own & is_partner).to_bitmask();
            let index = start + found.trailing_zeros() as usize;
            indices[lane] = select_unpredictable(found != 0, index, impulses.len() - 1);
            seen |= is_own.to_bitmask();
        }
        (seen >> (LANES - 1) == 0).then(|| map_lanes(indices, |index| impulses[index]))
    }
}
