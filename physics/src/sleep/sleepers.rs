//! Finds the sleepers around a shape that is edited. Bodies that are to fall asleep count as sleepers.
//!
//! The broad phase holds them together with the awake bodies, so edits inside a heap of awake bodies
//! would take quadratic time. Once the edits since the last step have wasted as much time as a tree of
//! the sleepers alone takes to build, that tree is used instead. The results are the same.

use crate::broad_phase::{BroadPhase, ShapeSet};
use crate::id::{BodyId, ShapeId};
use crate::model::Model;
use crate::spatial::AabbTree;

/// Putting a sleeper in the tree takes about as long as passing over this many awake shapes.
const VISITS_PER_INSERTION: usize = 32;

#[derive(Debug, Default)]
pub(super) struct SleeperSearch {
    /// How many awake shapes the searches have passed over.
    wasted: usize,
    /// It has every sleeper's solid shapes, and may have some that have since woken or been destroyed.
    tree: Option<AabbTree<ShapeId>>,
}

impl SleeperSearch {
    /// To be called when sleepers appear or move, other than through [`Self::add`].
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    /// Takes note of the shapes of a new sleeper.
    pub fn add(&mut self, shapes: impl IntoIterator<Item = ShapeId>, model: &Model) {
        if let Some(tree) = &mut self.tree {
            shapes.into_iter().for_each(|shape| _ = tree.insert(model.shape_aabb(shape), shape));
        }
    }

    /// Adds to `found` the sleepers that touch `shape`, or nearly do, some more than once. There are
    /// about `sleeper_count` in the world.
    pub fn find_near(
        &mut self,
        shape: ShapeId,
        sleeper_count: usize,
        model: &Model,
        broad_phase: &BroadPhase,
        found: &mut Vec<BodyId>,
    ) {
        let Model { settings, bodies, shapes, .. } = model;
        // A recycled contact persists until its bodies have moved by the recycle distance.
        let reach = 2.0 * settings.speculative_distance() + settings.contact_recycle_distance;
        let bounds = model.shape_bounds(shape).expanded(reach);
        let mut visit = |other: ShapeId| {
            let is_sleeper =
                shapes.ids.contains_key(other) && is_sleeper(shapes.info[other].body, model);
            if is_sleeper
                && shapes.info[other].may_touch(&shapes.info[shape])
                && bounds.overlaps(model.shape_bounds(other))
            {
                found.push(shapes.info[other].body);
            }
            is_sleeper
        };
        if let Some(tree) = &mut self.tree {
            return tree.retain_near(bounds.aabb, visit);
        }
        self.wasted +=
            broad_phase.shapes_near(ShapeSet::MOVING, bounds).filter(|&it| !visit(it)).count();
        if self.wasted > 4 * bodies.ids.len() + VISITS_PER_INSERTION * sleeper_count {
            self.tree = Some(AabbTree::default());
            let sleepers = bodies.ids.keys().filter(|&body| is_sleeper(body, model));
            self.add(sleepers.flat_map(|it| shapes.solids(bodies.poses[it].first_shape)), model);
        }
    }
}

fn is_sleeper(body: BodyId, model: &Model) -> bool {
    let motion = &model.bodies.motion[body];
    motion.can_move() && !motion.is_awake_to_user()
}
