//! Creates the contacts of shapes whose padded bounds have come to overlap.

use super::{Contact, Manifolds};
use crate::broad_phase::ShapeTrees;
use crate::contact::{ordered, sort_key};
use crate::model::Model;
use crate::tasks::Workers;

impl Manifolds {
    /// Returns the range of `active` that holds the new contacts.
    pub fn find_new_contacts(
        &mut self,
        workers: &Workers,
        model: &Model,
        trees: &mut ShapeTrees,
    ) -> std::ops::Range<usize> {
        let (mut pairs, start) = (std::mem::take(&mut *self.new_pairs), self.active.len());
        // A filter hook may have changed its answer to a pair that it refused.
        let repeats = model.hooks.see_shapes();
        trees.take_new_pairs(workers, repeats, &mut pairs, |a, b| {
            Some(ordered(a, b))
                .filter(|&pair| !self.contains(&pair) && Contact::is_allowed(pair, model))
        });

        // Sorted, so that no result depends on the layout of the trees.
        pairs.sort_unstable_by_key(sort_key);
        pairs.dedup();
        for pair in pairs.drain(..) {
            let index = self.insert(Contact::new(pair, model));
            self.active.push(index);
        }
        *self.new_pairs = pairs;
        start..self.active.len()
    }
}
