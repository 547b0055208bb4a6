//! Finds the pairs of touching discs, and the sleeping discs that awake ones have reached.

use super::{DiscPairs, PairImpulse, PairSet, PairStrip};
use crate::broad_phase::Disc;
use crate::contact::{Context, ordered};
use crate::id::BodyId;
use crate::math::{Aabb, both};
use crate::model::BodyFlags;
use crate::simd::*;
use crate::spatial::{Grid, Member};
use crate::storage::Lookup;
use crate::tasks::Workers;

impl DiscPairs {
    /// Adds to `to_wake` each sleeping disc that a disc in the grid touches.
    pub fn find_touched_sleepers(context: Context<'_>, to_wake: &mut Vec<BodyId>) {
        let (model, discs) = (context.model, &context.broad_phase.discs);
        let (grid, margin) = (&discs.grid, model.settings.speculative_distance());
        let is_touched = |sleeper: &Member<Disc>| {
            grid.query(sleeper.aabb().expanded(margin).into()).any(|index| {
                let reach = grid.radius(index) + margin + sleeper.radius;
                grid.center(index).distance_squared(sleeper.center) <= reach * reach
                    && model.may_touch(sleeper.item.shape, grid.items()[index].shape)
            })
        };
        discs.parked.traverse(
            |aabb: Aabb| grid.has_cells_near(aabb.expanded(margin)),
            |member| {
                let body = member.item.body;
                if is_touched(member) && !model.bodies.motion[body].is(BodyFlags::AWAKE) {
                    to_wake.push(body);
                }
            },
        );
    }

    /// Finds the pairs in a grid that has been sorted once since the last call.
    pub fn update(&mut self, workers: &Workers, context: Context<'_>) {
        let (model, discs) = (context.model, &context.broad_phase.discs);
        std::mem::swap(&mut self.current, &mut self.previous);
        let grid = &discs.grid;
        let previous = PreviousPairs { pairs: &self.previous, woken: &self.woken, grid };
        let filter = self.filters.update(workers, context, |pair| previous.find(pair).is_some());
        let (level, margin) = (model.settings.simd_level, model.settings.speculative_distance());

        self.current.first_class_end = grid.smallest_class_len() as u32;
        workers.each(self.current.resize(grid.len()), |strip| {
            strip.relist(grid.len(), |discs, list| {
                grid.find_pairs(level, discs, margin, filter, list);
            });
            dispatch!(level, simd => {
                strip.find_features(discs);
                previous.pass_impulses_to(simd, strip);
            });
        });
        self.woken.clear();
        self.restored.clear();
    }
}

/// The pairs that new ones inherit their impulses from.
struct PreviousPairs<'a> {
    pairs: &'a PairSet,
    woken: &'a Lookup<[BodyId; 2], PairImpulse>,
    grid: &'a Grid<Disc>,
}

impl PreviousPairs<'_> {
    #[inline(always)]
    fn pass_impulses_to<S: Simd>(&self, simd: S, strip: &mut PairStrip) {
        let old_indices = self.grid.previous_indices();
        let old_strip = self.pairs.strips[..self.pairs.strip_count()].get(strip.number());
        let ([firsts, seconds], impulses) = strip.columns_mut();
        for (start, impulses) in (0..).step_by(LANES).zip(impulses.chunks_mut(LANES)) {
            if let (Some(old_strip), Some(impulses)) = (old_strip, impulses.first_chunk_mut()) {
                let old =
                    |indices| map_lanes(window(indices, start), |it: u32| old_indices[it as usize]);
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

    fn find(&self, indices: [u32; 2]) -> Option<PairImpulse> {
        let [old_a, old_b] = both(indices, |index| self.grid.previous_indices()[index as usize]);
        if (old_a.max(old_b) as usize) < self.pairs.disc_count {
            return self.pairs.find(old_a, old_b);
        }
        let [a, b] = both(indices, |index| self.grid.items()[index as usize].body);
        self.woken.get(&ordered(a, b)).copied()
    }
}
