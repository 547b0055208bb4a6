//! Looks for new contacts, and for sleeping discs that an awake one has reached.

use super::sieve::{Sieve, would_touch};
use super::{Contact, ContactGraph, Disc, ShapePair, ordered, sort_key};
use crate::id::ShapeId;
use crate::math::Aabb;
use crate::model::{BodyFlags, Model};
use crate::spatial::{Member, TreePart};
use crate::tasks::Workers;

impl ContactGraph {
    /// Creates a contact for each pair of shapes that has come near, unless both are discs.
    pub fn find_new_contacts(&mut self, workers: &Workers, model: &Model) {
        let contacts = &self.contacts;
        let is_new = |pair| !contacts.contains(&pair) && Contact::is_allowed(pair, model);
        self.broad_phase.take_new_pairs(workers, &mut self.candidates, is_new);
        self.find_shapes_at_discs(workers, model);

        // Sorted, so that the layout of the trees decides nothing.
        self.candidates.sort_unstable_by_key(sort_key);
        self.candidates.dedup();
        for pair in self.candidates.drain(..) {
            self.contacts.create(pair, model);
        }
    }

    /// No disc asks the trees at every step. The trees are walked once, only where discs are.
    fn find_shapes_at_discs(&mut self, workers: &Workers, model: &Model) {
        let Self { broad_phase, discs, contacts, candidates, .. } = self;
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
                .query(member.aabb())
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

    /// Asks to wake each sleeping disc that a disc in the grid touches.
    pub fn find_touched_discs(&mut self, model: &Model) {
        let (grid, margin) = (&self.discs.grid, model.settings.speculative_distance());
        let is_touched = |sleeper: &Member<Disc>| {
            grid.query(sleeper.aabb().expanded(margin)).any(|index| {
                let reach = grid.radius(index) + margin + sleeper.radius;
                grid.center(index).distance_squared(sleeper.center) <= reach * reach
                    && model.may_touch(sleeper.item.shape, grid.items()[index].shape)
            })
        };
        self.discs.parked.traverse(
            |aabb: Aabb| grid.any_in(aabb.expanded(margin)),
            |member| {
                let body = member.item.body;
                if is_touched(member) && !model.bodies.motion[body].is(BodyFlags::AWAKE) {
                    self.to_wake.push(body);
                }
            },
        );
    }
}
