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
    /// One per disc in the grid while there is a custom filter, and otherwise none.
    hook_uses: Vec<HookUse>,
    heaps: Heaps,
}

/// What a disc's pairs need of the custom filter.
#[derive(Clone, Copy, Debug, Default)]
struct HookUse {
    is_flagged: bool,
    is_edited: bool,
}

impl DiscFilters {
    /// The filter for a freshly sorted grid, unless every pair is allowed. `touched` tells whether
    /// two discs were a pair in the last step.
    pub fn update<'a, T: Fn([u32; 2]) -> bool + Copy>(
        &'a mut self,
        workers: &Workers,
        context: Context<'a>,
        touched: T,
    ) -> Option<PairFilter<'a, impl Fn(u32, u32) -> bool + Copy + use<'a, T>>> {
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

        self.hook_uses.clear();
        if model.hooks.filter_applies_to(model.shapes.flags_in_use) {
            self.hook_uses.extend(items.iter().map(|disc| HookUse {
                is_flagged: model.hooks.filter_applies_to(model.shapes.info[disc.shape].flags),
                is_edited: model.bodies.motion[disc.body].is(BodyFlags::EDITED),
            }));
        }

        let (keys, hook_uses, rules) = (&self.keys[..], &self.hook_uses[..], &model.push_rules);
        let key = move |index: usize| {
            if has_keys(index, context) { keys[index] } else { read_key(index, context) }
        };
        self.heaps.find(&discs.grid, |index| {
            let FilterKey { filter, levels, class } = key(index as usize);
            // The custom filter may tell any two discs apart, even those that are not flagged.
            let own_kind = (!hook_uses.is_empty()).then_some(index);
            (own_kind, filter.category, filter.mask, filter.group, levels.bits(), class)
        });
        let allows = move |first: u32, second: u32| {
            let (a, b) = (first as usize, second as usize);
            let keys_allow = match (has_keys(a, context), has_keys(b, context)) {
                (true, true) => keys[a].allows(&keys[b], rules),
                (false, false) => return true,
                _ => key(a).allows(&key(b), rules),
            };
            keys_allow
                && (hook_uses.is_empty()
                    || hook_allows([first, second], hook_uses, touched, context))
        };
        Some(PairFilter { allows, heaps: &self.heaps })
    }
}

/// A pair that the custom filter has allowed lasts until the discs part or are edited.
#[inline(never)]
fn hook_allows(
    pair: [u32; 2],
    uses: &[HookUse],
    touched: impl Fn([u32; 2]) -> bool,
    Context { model, broad_phase }: Context<'_>,
) -> bool {
    let [a, b] = pair.map(|index| uses[index as usize]);
    let shape = |side: usize| broad_phase.discs.grid.items()[pair[side] as usize].shape;
    !(a.is_flagged || b.is_flagged)
        || !(a.is_edited || b.is_edited) && touched(pair)
        || model.passes_custom_filter(shape(0), shape(1))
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
