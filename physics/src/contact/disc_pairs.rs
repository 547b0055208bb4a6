//! The pairs of touching discs. Each step finds them afresh, and looks each one up among the last
//! step's to inherit its impulse. There is no record per pair, and no hash map on the way.

use rustc_hash::FxHashMap;

use super::{Disc, Discs, ordered};
use crate::id::BodyId;
use crate::model::{BodyFlags, Filter, Levels, Model, Push, PushClass, PushRules};
use crate::simd::*;
use crate::spatial::{Grid, PairList};
use crate::storage::Scratch;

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

/// What decides whether a disc touches another.
#[derive(Clone, Copy, Debug)]
struct DiscFilter {
    filter: Filter,
    levels: Levels,
    class: PushClass,
}

impl DiscFilter {
    #[inline]
    fn allows(&self, other: &Self, rules: &PushRules) -> bool {
        self.filter.allows(&other.filter)
            & self.levels.intersects(other.levels)
            & !(rules.any_pass_through()
                && rules.get(self.class, other.class).push == Push::PassThrough)
    }
}

/// One step's pairs.
#[derive(Clone, Debug, Default)]
struct Generation {
    list: PairList,
    /// One per pair, and a last one for the solver's empty lanes.
    impulses: Vec<PairImpulse>,
    /// Per disc, where the pairs that it comes first in start. Any value if there are none.
    starts: Vec<u32>,
}

impl Generation {
    #[inline(always)]
    fn find<S: Simd>(&self, simd: S, first: u32, second: u32) -> Option<usize> {
        let mut start = self.starts[first as usize] as usize;
        loop {
            let firsts = u32x8::simd_from(simd, window(&self.list.first, start));
            let seconds = u32x8::simd_from(simd, window(&self.list.second, start));
            let found = (firsts.simd_eq(first) & seconds.simd_eq(second)).to_bitmask();
            if found != 0 {
                return Some(start + found.trailing_zeros() as usize);
            }
            if self.list.first[start + LANES - 1] != first {
                return None;
            }
            start += LANES;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct DiscPairs {
    current: Generation,
    previous: Scratch<Generation>,
    /// The impulses of pairs that have woken since the last step.
    pub woken: FxHashMap<[BodyId; 2], PairImpulse>,
    /// One per disc in the grid, unless every pair is allowed.
    filters: Scratch<Vec<DiscFilter>>,
}

impl DiscPairs {
    /// Pairs of places in the grid.
    #[inline]
    pub fn list(&self) -> &PairList {
        &self.current.list
    }

    #[inline]
    pub fn impulses(&self) -> &[PairImpulse] {
        &self.current.impulses
    }

    #[inline]
    pub fn impulses_mut(&mut self) -> &mut [PairImpulse] {
        &mut self.current.impulses
    }

    /// The impulse of the pair at two places in the grid, if they are one.
    pub fn impulse_between(&self, a: u32, b: u32) -> Option<PairImpulse> {
        let find = |a, b| self.current.find(fearless_simd::Fallback::new(), a, b);
        find(a, b).or_else(|| find(b, a)).map(|pair| self.current.impulses[pair])
    }

    /// Finds the pairs in a grid that has been sorted once since the last call.
    pub fn update(&mut self, discs: &Discs, model: &Model) {
        std::mem::swap(&mut self.current, &mut self.previous);
        let (grid, level) = (&discs.grid, model.settings.simd_level);

        self.filters.clear();
        let rules = &model.push_rules;
        if discs.needs.contains(BodyFlags::FILTERED) || rules.any_pass_through() {
            self.filters.extend(grid.items().iter().map(|disc| {
                let shape = &model.shapes.info[disc.shape];
                DiscFilter {
                    filter: shape.filter,
                    levels: shape.levels,
                    class: model.bodies.classes[disc.body],
                }
            }));
        }
        let filters = &self.filters[..];
        let filter = |a: u32, b: u32| filters[a as usize].allows(&filters[b as usize], rules);
        let margin = model.settings.speculative_distance();
        let list = &mut self.current.list;
        grid.find_pairs(level, margin, (!filters.is_empty()).then_some(filter), list);

        self.current.starts.clear();
        self.current.starts.resize(grid.len(), 0);
        for (pair, &first) in list.first[..list.len()].iter().enumerate().rev() {
            self.current.starts[first as usize] = pair as u32;
        }
        dispatch!(level, simd => self.inherit_impulses(simd, grid));
        self.woken.clear();
    }

    #[inline(always)]
    fn inherit_impulses<S: Simd>(&mut self, simd: S, grid: &Grid<Disc>) {
        let (previous, old_places) = (&*self.previous, grid.previous_indices());
        let Generation { list, impulses, .. } = &mut self.current;
        impulses.resize(list.len() + 1, PairImpulse::default());
        for (impulse, [a, b]) in impulses.iter_mut().zip(list.iter()) {
            let (old_a, old_b) = (old_places[a as usize], old_places[b as usize]);
            let (low, high) = (old_a.min(old_b), old_a.max(old_b));
            *impulse = if high as usize >= previous.starts.len() {
                let [a, b] = [a, b].map(|disc| grid.items()[disc as usize].body);
                self.woken.get(&ordered(a, b)).copied().unwrap_or_default()
            } else if let Some(pair) = previous.find(simd, low, high) {
                previous.impulses[pair]
            } else {
                // Across size classes, either disc may come first.
                let reversed = previous.find(simd, high, low);
                reversed.map_or_else(PairImpulse::default, |pair| previous.impulses[pair])
            };
        }
        impulses[list.len()] = PairImpulse::default();
    }
}
