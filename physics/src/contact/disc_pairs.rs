//! The pairs of touching discs. Each step finds them afresh, and looks each one up among the last
//! step's to inherit its impulse. There is no record per pair, and no hash map on the way.

use super::{Disc, Discs, PairId, PairImpulse, PairStrip, ordered};
use crate::id::BodyId;
use crate::math::both;
use crate::model::{BodyFlags, Filter, Levels, Model, Push, PushClass, PushRules};
use crate::simd::*;
use crate::spatial::Grid;
use crate::storage::{Lookup, Scratch, fieldwise_clone};
use crate::tasks::Workers;

/// What decides whether a disc touches another.
#[derive(Clone, Copy, Debug, Default)]
struct DiscFilter {
    filter: Filter,
    levels: Levels,
    class: PushClass,
}

impl DiscFilter {
    fn of(disc: Disc, model: &Model) -> Self {
        let shape = &model.shapes.info[disc.shape];
        Self { filter: shape.filter, levels: shape.levels, class: model.bodies.classes[disc.body] }
    }

    #[inline]
    fn allows(&self, other: &Self, rules: &PushRules) -> bool {
        self.filter.allows(&other.filter)
            & self.levels.intersects(other.levels)
            & !(rules.any_pass_through()
                && rules.get(self.class, other.class).push == Push::PassThrough)
    }
}

/// One step's pairs.
#[derive(Debug, Default)]
struct Generation {
    /// Those past the discs are kept for their memory.
    strips: Vec<PairStrip>,
    disc_count: usize,
    /// Among the places below this, the lesser of a pair comes first. Across size classes either may.
    first_class_end: u32,
}

impl Clone for Generation {
    fn clone(&self) -> Self {
        Self { strips: self.strips[..self.strip_count()].to_vec(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.resize(source.disc_count).clone_from_slice(&source.strips[..source.strip_count()]);
        self.first_class_end = source.first_class_end;
    }
}

impl Generation {
    fn strip_count(&self) -> usize {
        self.disc_count.div_ceil(PairStrip::DISCS)
    }

    fn resize(&mut self, disc_count: usize) -> &mut [PairStrip] {
        self.disc_count = disc_count;
        let count = self.strip_count();
        self.strips.extend((self.strips.len()..count).map(PairStrip::new));
        &mut self.strips[..count]
    }

    /// The impulse of the pair at two places, if they are one.
    fn find(&self, a: u32, b: u32) -> Option<PairImpulse> {
        let find =
            |first, second| self.strips[first as usize / PairStrip::DISCS].find(first, second);
        find(a, b).or_else(|| find(b, a))
    }
}

#[derive(Debug, Default)]
pub(crate) struct DiscPairs {
    current: Generation,
    previous: Scratch<Generation>,
    /// The impulses of pairs that have woken since the last step.
    pub woken: Lookup<[BodyId; 2], PairImpulse>,
    /// After a restore, the pairs of `current` in the order in which the original had them.
    restored: Vec<([u32; 2], PairImpulse)>,
    /// One per disc in the grid, unless every pair is allowed.
    filters: Scratch<Vec<DiscFilter>>,
}

fieldwise_clone!(DiscPairs: current, previous, woken, restored, filters);

impl DiscPairs {
    pub fn len(&self) -> usize {
        self.strips().iter().map(|strip| strip.impulses().len()).sum()
    }

    /// Each pair's places in the grid, and its impulse.
    pub fn iter(&self) -> impl Iterator<Item = ([u32; 2], PairImpulse)> {
        self.strips()
            .iter()
            .flat_map(|strip| strip.list().iter().zip(strip.impulses().iter().copied()))
    }

    pub fn strips(&self) -> &[PairStrip] {
        &self.current.strips[..self.current.strip_count()]
    }

    pub fn strips_mut(&mut self) -> &mut [PairStrip] {
        self.current.resize(self.current.disc_count)
    }

    pub fn impulse_mut(&mut self, PairId { strip, index }: PairId) -> &mut PairImpulse {
        &mut self.current.strips[strip as usize].impulses_mut()[index as usize]
    }

    /// The impulse of the pair at two places in the grid, if they are one.
    pub fn impulse_between(&self, a: u32, b: u32) -> Option<PairImpulse> {
        self.current.find(a, b)
    }

    /// For a snapshot: the last step's pairs that are still in the grid, then those that have woken.
    pub fn saved(
        &self,
        grid: &Grid<Disc>,
        model: &Model,
    ) -> impl Iterator<Item = ([BodyId; 2], PairImpulse)> {
        let found = self.restored.is_empty().then(|| self.iter()).into_iter().flatten();
        let pairs = found.chain(self.restored.iter().copied());
        let live = pairs.filter(|(places, _)| places.iter().all(|&it| grid.is_live(it as usize)));
        let mut woken: Vec<_> = self.woken.iter().map(|(&pair, &it)| (pair, it)).collect();
        woken.retain(|(pair, _)| pair.iter().all(|&body| model.bodies.ids.contains_key(body)));
        woken.sort_unstable_by_key(|entry| entry.0);
        live.map(|(places, it)| (places.map(|it| grid.items()[it as usize].body), it)).chain(woken)
    }

    /// Undoes [`Self::saved`], once the discs are in their places.
    pub fn restore(
        &mut self,
        saved: Vec<([BodyId; 2], PairImpulse)>,
        discs: &Discs,
        model: &Model,
    ) {
        for (bodies, impulse) in saved {
            let motions = bodies.map(|body| &model.bodies.motion[body]);
            if motions.iter().all(|it| it.is(BodyFlags::IN_GRID)) {
                self.restored.push((motions.map(|it| it.index), impulse));
            } else {
                self.woken.insert(bodies, impulse);
            }
        }
        self.current.first_class_end = 0;
        let mut pairs = self.restored.clone();
        pairs.sort_by_key(|(places, _)| places[0]);
        for strip in self.current.resize(discs.grid.len()) {
            let mut own = &pairs[..];
            strip.relist(discs.grid.len(), |places, list| {
                let [start, end] = [places.start, places.end]
                    .map(|place| pairs.partition_point(|it| (it.0[0] as usize) < place));
                own = &pairs[start..end];
                *list = own.iter().map(|it| it.0).collect();
            });
            strip.impulses_mut().iter_mut().zip(own).for_each(|(impulse, it)| *impulse = it.1);
        }
    }

    /// Finds the pairs in a grid that has been sorted once since the last call.
    pub fn update(&mut self, workers: &Workers, discs: &Discs, model: &Model) {
        std::mem::swap(&mut self.current, &mut self.previous);
        let (grid, rules) = (&discs.grid, &model.push_rules);
        let (level, margin) = (model.settings.simd_level, model.settings.speculative_distance());

        let is_filtered = discs.needs.contains(BodyFlags::FILTERED) || rules.any_pass_through();
        let filter_count = if is_filtered { grid.len() } else { 0 };
        workers.fill(&mut self.filters, filter_count, |place| {
            model.shapes.info.prefetch(discs.upcoming(place).map(|it| it.shape));
            DiscFilter::of(grid.items()[place], model)
        });
        let filters = &self.filters[..];
        let allows = |a: u32, b: u32| filters[a as usize].allows(&filters[b as usize], rules);

        self.current.first_class_end = grid.smallest_class_len() as u32;
        let past = Past { pairs: &self.previous, woken: &self.woken, grid };
        workers.each(self.current.resize(grid.len()), |strip| {
            strip.relist(grid.len(), |discs, list| {
                grid.find_pairs(level, discs, margin, is_filtered.then_some(allows), list);
            });
            dispatch!(level, simd => past.pass_impulses_to(simd, strip));
        });
        self.woken.clear();
        self.restored.clear();
    }
}

/// Where a new pair finds the impulse that it had.
struct Past<'a> {
    pairs: &'a Generation,
    woken: &'a Lookup<[BodyId; 2], PairImpulse>,
    grid: &'a Grid<Disc>,
}

impl Past<'_> {
    #[inline(always)]
    fn pass_impulses_to<S: Simd>(&self, simd: S, strip: &mut PairStrip) {
        let old_places = self.grid.previous_indices();
        let old_strip = self.pairs.strips[..self.pairs.strip_count()].get(strip.number());
        let ([firsts, seconds], impulses) = strip.columns_mut();
        for (start, impulses) in (0..).step_by(LANES).zip(impulses.chunks_mut(LANES)) {
            if let (Some(old_strip), Some(impulses)) = (old_strip, impulses.first_chunk_mut()) {
                let old =
                    |places| map_lanes(window(places, start), |it: u32| old_places[it as usize]);
                let (a, b) =
                    (u32x8::simd_from(simd, old(firsts)), u32x8::simd_from(simd, old(seconds)));
                #[expect(clippy::disallowed_methods, reason = "only floats differ by platform")]
                let (lesser, greater) = (a.min(b), a.max(b));
                if greater.simd_lt(self.pairs.first_class_end).all_true()
                    && let Some(found) = old_strip.find_eight([lesser, greater])
                {
                    *impulses = found;
                    continue;
                }
            }
            for (pair, impulse) in (start..).zip(impulses) {
                *impulse = self.find([firsts[pair], seconds[pair]]).unwrap_or_default();
            }
        }
    }

    fn find(&self, places: [u32; 2]) -> Option<PairImpulse> {
        let [old_a, old_b] = both(places, |place| self.grid.previous_indices()[place as usize]);
        if (old_a.max(old_b) as usize) < self.pairs.disc_count {
            return self.pairs.find(old_a, old_b);
        }
        let [a, b] = both(places, |place| self.grid.items()[place as usize].body);
        self.woken.get(&ordered(a, b)).copied()
    }
}
