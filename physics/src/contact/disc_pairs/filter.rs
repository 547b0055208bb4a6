//! Decides which pairs of discs may touch, at a cost only near the discs that refuse some.

use super::PairStrip;
use crate::contact::Context;
use crate::model::{BodyFlags, Filter, FilterKey, Levels};
use crate::spatial::{Heaps, PairFilter};
use crate::tasks::Workers;

#[derive(Debug, Default)]
pub(super) struct DiscFilters {
    /// One per disc in the grid. Only those of the strips that [have keys](has_keys) are up to date.
    keys: Vec<FilterKey>,
    heaps: Heaps,
}

impl DiscFilters {
    /// The filter for a freshly sorted grid, unless every pair is allowed.
    pub fn update<'a>(
        &'a mut self,
        workers: &Workers,
        context: Context<'a>,
    ) -> Option<PairFilter<'a, impl Fn(u32, u32) -> bool + Copy + use<'a>>> {
        let (model, discs) = (context.model, &context.broad_phase.discs);
        let any_filtered = discs.features.contains(BodyFlags::FILTERED);
        if !any_filtered && !model.push_rules.any_pass_through() {
            return None;
        }
        let items = discs.grid.items();
        self.keys.resize(items.len(), FilterKey::default());
        let strips = self.keys.chunks_mut(PairStrip::DISCS).zip((0..).step_by(PairStrip::DISCS));
        workers.each(strips.filter(|it| has_keys(it.1, context)), |(keys, start)| {
            for (key, index) in keys.iter_mut().zip(start..) {
                if any_filtered {
                    model.shapes.info.prefetch(discs.upcoming(index).map(|it| it.shape));
                }
                *key = read_key(index, context);
            }
        });

        let (keys, rules) = (&self.keys[..], &model.push_rules);
        let key = move |index: usize| {
            if has_keys(index, context) { keys[index] } else { read_key(index, context) }
        };
        self.heaps.find(&discs.grid, |index| {
            let FilterKey { filter, levels, class } = key(index as usize);
            (filter.category, filter.mask, filter.group, levels.bits(), class)
        });
        let allows = move |a: u32, b: u32| {
            let (a, b) = (a as usize, b as usize);
            match (has_keys(a, context), has_keys(b, context)) {
                (true, true) => keys[a].allows(&keys[b], rules),
                (false, false) => true,
                _ => key(a).allows(&key(b), rules),
            }
        };
        Some(PairFilter { allows, heaps: &self.heaps })
    }
}

/// Whether the strip of the disc at `index` has a disc that may refuse another.
#[inline(always)]
fn has_keys(index: usize, Context { model, broad_phase }: Context<'_>) -> bool {
    model.push_rules.any_pass_through()
        | broad_phase.discs.strip_features[index / PairStrip::DISCS].contains(BodyFlags::FILTERED)
}

#[inline]
fn read_key(index: usize, Context { model, broad_phase }: Context<'_>) -> FilterKey {
    let (disc, discs) = (broad_phase.discs.grid.items()[index], &broad_phase.discs);
    let class = model.push_rules.any_pass_through().then(|| model.bodies.classes[disc.body]);
    if discs.features.contains(BodyFlags::FILTERED) {
        FilterKey { class, ..model.shapes.info[disc.shape].filter_key() }
    } else {
        // Every disc's filter and levels accept every other's, so the shape need not be read.
        FilterKey { filter: Filter::default(), levels: Levels::GROUND, class }
    }
}
