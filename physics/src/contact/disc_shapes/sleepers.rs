//! Finds the sleepers that a contact between a disc and another shape would wake.
//!
//! It runs before the grid is sorted, so that the discs which it wakes take part in this step.

use super::DiscShapes;
use super::search::leaves_near_grid;
use crate::broad_phase::{BroadPhase, Disc};
use crate::contact::{Context, PlacedPair};
use crate::id::{BodyId, ShapeId};
use crate::model::BodyFlags;
use crate::spatial::TreePart;
use crate::tasks::Workers;

impl DiscShapes {
    /// Adds to `to_wake` each sleeping disc that an awake shape touches, and each other sleeper that
    /// an awake disc touches. `sleeper_count` is the number of all sleeping bodies.
    pub fn find_touched_sleepers(
        workers: &Workers,
        context: Context<'_>,
        sleeper_count: usize,
        to_wake: &mut Vec<BodyId>,
    ) {
        if sleeper_count == 0 {
            return;
        }
        let discs = &context.broad_phase.discs;
        let sleeping_discs = discs.parked.len() - discs.entering(&context.model.bodies).count();
        if sleeping_discs > 0 {
            find_touched_discs(workers, context, to_wake);
        }
        if sleeper_count > sleeping_discs {
            find_touched_shapes(workers, context, to_wake);
        }
    }
}

/// Lists the sleeping discs that a shape of an awake body touches.
fn find_touched_discs(workers: &Workers, context: Context<'_>, to_wake: &mut Vec<BodyId>) {
    let Context { model, broad_phase: BroadPhase { trees, discs, .. } } = context;
    let awake = &model.bodies.awake;
    workers.collect(awake.chunks(workers.part_len(awake.len(), 256)), to_wake, |bodies, found| {
        let first_shapes = bodies.iter().map(|&body| model.bodies.poses[body].first_shape);
        for shape in first_shapes.flat_map(|first| model.shapes.ring(first)) {
            let near = discs.parked.query(trees.fat_bounds(shape)).map(|member| member.item);
            let asleep = near.filter(|disc| !model.bodies.motion[disc.body].is(BodyFlags::AWAKE));
            found.extend(asleep.filter(|&disc| touch(shape, disc, context)).map(|disc| disc.body));
        }
    });
}

/// Lists the other sleeping bodies that an awake disc touches, whether it is in the grid or about
/// to enter it.
fn find_touched_shapes(workers: &Workers, context: Context<'_>, to_wake: &mut Vec<BodyId>) {
    let Context { model, broad_phase: BroadPhase { trees, discs, .. } } = context;
    let (grid, body_of) = (&discs.grid, |shape| model.shapes.info[shape].body);
    let is_asleep = |&shape: &ShapeId| !model.bodies.motion[body_of(shape)].is(BodyFlags::AWAKE);
    let parts = TreePart::all(if grid.live_count() > 0 { workers.part_count() } else { 0 });
    workers.collect(parts, to_wake, |part, found| {
        let is_touched = |&shape: &ShapeId| {
            let mut near = grid.query(trees.fat_bounds(shape));
            near.any(|index| touch(shape, grid.items()[index], context))
        };
        let asleep =
            leaves_near_grid(&trees.moving, part, grid, 0.0).map(|leaf| leaf.1).filter(is_asleep);
        found.extend(asleep.filter(is_touched).map(body_of));
    });
    for member in discs.entering(&model.bodies) {
        let asleep = trees.moving.query(member.aabb()).filter(is_asleep);
        to_wake.extend(asleep.filter(|&shape| touch(shape, member.item, context)).map(body_of));
    }
}

/// Whether the two are within the speculative distance, and no filter or hook rejects their
/// contact.
fn touch(shape: ShapeId, disc: Disc, Context { model, .. }: Context<'_>) -> bool {
    let pair = PlacedPair::new([shape, disc.shape], model);
    let manifold = pair.manifold(model);
    !manifold.is_empty()
        && model.may_touch(shape, disc.shape)
        && !pair.after_pre_solve(manifold, model).is_empty()
}
