//! Looks for new contacts, and for sleeping discs that an awake one has reached.

use super::sieve::{Sieve, would_touch};
use super::{Contact, Manifolds};
use crate::broad_phase::{BroadPhase, Disc};
use crate::contact::{ShapePair, ordered, sort_key};
use crate::id::ShapeId;
use crate::math::Aabb;
use crate::model::Model;
use crate::spatial::TreePart;
use crate::tasks::Workers;

impl Manifolds {
    /// Creates a contact for each pair of shapes that has come near, unless both are discs.
    pub fn find_new_contacts(
        &mut self,
        workers: &Workers,
        model: &Model,
        broad_phase: &mut BroadPhase,
    ) {
        let mut pairs = std::mem::take(&mut *self.new_pairs);
        broad_phase.trees.take_new_pairs(workers, &mut pairs, |a, b| {
            Some(ordered(a, b))
                .filter(|&pair| !self.contains(&pair) && Contact::is_allowed(pair, model))
        });
        self.find_shapes_at_discs(workers, model, broad_phase, &mut pairs);

        // Sorted, so that the layout of the trees decides nothing.
        pairs.sort_unstable_by_key(sort_key);
        pairs.dedup();
        for pair in pairs.drain(..) {
            let index = self.insert(Contact::new(pair, model));
            self.active.push(index);
        }
        *self.new_pairs = pairs;
    }

    /// No disc asks the trees at every step. The trees are walked once, only where discs are.
    fn find_shapes_at_discs(
        &self,
        workers: &Workers,
        model: &Model,
        broad_phase: &BroadPhase,
        candidates: &mut Vec<ShapePair>,
    ) {
        let (contacts, discs, broad_phase) = (self, &broad_phase.discs, &broad_phase.trees);
        let consider = |disc: Disc, shape: ShapeId, found: &mut Vec<ShapePair>| {
            let pair = ordered(disc.shape, shape);
            found
                .extend(Some(pair).filter(|it| !contacts.contains(it) && would_touch(pair, model)));
        };

        let grid = &discs.grid;
        // To ask about a small branch would cost as much as to ask about its few leaves.
        let small = 8.0 * discs.least_radius.unwrap_or(0.0);
        let is_near = |aabb: Aabb| aabb.size().max_element() < small || grid.any_in(aabb);
        let portions = TreePart::all(if grid.live_count() > 0 { workers.part_count() } else { 0 });
        workers.collect(portions, candidates, |portion, found| {
            let mut sieve = Sieve::new(grid, contacts, model, found);
            for tree in [&broad_phase.fixed, &broad_phase.moving] {
                for (aabb, shape) in tree.leaves_below(portion, is_near) {
                    grid.visit(aabb, |place| sieve.add(place, shape));
                }
            }
            sieve.drain();
        });
        for member in discs.joining(&model.bodies) {
            broad_phase
                .fixed
                .query(member.aabb())
                .chain(broad_phase.moving.query(member.aabb()))
                .for_each(|shape| consider(member.item, shape, candidates));
        }
        if discs.parked.len() > 0 {
            let awake = &model.bodies.awake;
            workers.collect(
                awake.chunks(workers.part_len(awake.len(), 256)),
                candidates,
                |bodies, found| {
                    let rings = bodies.iter().map(|&body| model.bodies.frame[body].first_shape);
                    for shape in rings.flat_map(|first| model.shapes.ring(first)) {
                        let near = discs.parked.query(broad_phase.fat_aabb(shape));
                        near.for_each(|member| consider(member.item, shape, found));
                    }
                },
            );
        }
    }
}
