//! Keeps the leaves around the shapes as their bodies move.

use super::{Leaf, ShapeTrees, Subset};
use crate::broad_phase::slack::Slack;
use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, min};
use crate::model::Model;
use crate::simd::set_lanes;
use crate::spatial::{AabbTree, Band, BandedAabb, ProxyId};
use crate::storage::Column;
use crate::tasks::Workers;

/// How many bodies have a bit each in one mask.
const BLOCK: usize = u64::BITS as usize;

impl ShapeTrees {
    /// Updates the leaves of the awake bodies' shapes that have left their padding.
    pub fn follow_bodies(&mut self, workers: &Workers, model: &Model) {
        let (awake, leaves) = (&model.bodies.awake, &self.leaves);
        let len = workers.part_len(awake.len(), 256);
        self.slacks.resize(awake.len(), Slack::none());
        for body in self.inserted.drain(..).filter(|&it| model.bodies.ids.contains_key(it)) {
            // For a body that is not in the list, this only makes another be checked.
            if let Some(slack) = self.slacks.get_mut(model.bodies.motion[body].index as usize) {
                *slack = Slack::none();
            }
        }
        let parts = awake.chunks(len).zip(self.slacks.chunks_mut(len));
        workers.collect(parts, &mut self.escaped, |(bodies, slacks), escaped| {
            for (bodies, slacks) in bodies.chunks(BLOCK).zip(slacks.chunks_mut(BLOCK)) {
                follow_block(bodies, slacks, leaves, model, escaped);
            }
        });
        self.move_escaped(AabbTree::update_unfitted);
        self.moving.rebuild();
        for tree in [&mut self.kinematic, &mut self.bullets, &mut self.large] {
            tree.rebuild();
            tree.clear_moved();
        }
    }

    /// Has a shape's leaf in `kinematic` hold `extra`, in place of what an earlier call gave it.
    pub fn widen_kinematic(&mut self, shape: ShapeId, extra: Aabb) {
        if let Some(Leaf { fat, subset: Some((Subset::Kinematic, proxy)), .. }) = self.leaf(shape) {
            self.kinematic.update(proxy, fat.union(extra));
        }
    }

    /// Like [`Self::follow_bodies`] for one awake body, which has been moved again since.
    pub fn follow_body(&mut self, body: BodyId, model: &Model) {
        let slack = find_escaped(body, &self.leaves, model, &mut self.escaped);
        if let Some(old) = self.slacks.get_mut(model.bodies.motion[body].index as usize) {
            *old = slack;
        }
        self.move_escaped(AabbTree::update);
    }

    fn move_escaped(&mut self, update: impl Fn(&mut AabbTree<ShapeId>, ProxyId, Aabb)) {
        for (shape, BandedAabb { aabb: fat, band }) in self.escaped.drain(..) {
            if let Some(leaf) = &mut self.leaves[shape] {
                (leaf.fat, leaf.band) = (fat, band);
                self.has_bands |= band.is_some();
                self.searched.note_move(shape, BandedAabb { aabb: fat, band });
                update(&mut self.moving, leaf.proxy, fat);
                match leaf.subset {
                    Some((Subset::Kinematic, proxy)) => self.kinematic.update(proxy, fat),
                    Some((Subset::Bullets, proxy)) => self.bullets.update(proxy, fat),
                    Some((Subset::Large, proxy)) => self.large.update(proxy, fat),
                    None => {}
                }
            }
        }
    }
}

/// Checks those of up to [`BLOCK`] bodies that have used up their slack.
fn follow_block(
    bodies: &[BodyId],
    slacks: &mut [Slack],
    leaves: &Column<ShapeId, Option<Leaf>>,
    model: &Model,
    escaped: &mut Vec<(ShapeId, BandedAabb)>,
) {
    let poses = &model.bodies.poses;
    let moved =
        bodies.iter().zip(&*slacks).enumerate().fold(0, |moved, (index, (&body, slack))| {
            moved | u64::from(!slack.allows(body, &poses[body])) << index
        });
    // Among a crowd's shapes, these lie too far apart for hardware prefetching.
    let mut prefetches = set_lanes(moved).map(|index| {
        let shape = poses[bodies[index]].first_shape;
        model.shapes.geometry.prefetch(shape);
        model.shapes.info.prefetch(shape);
        leaves.prefetch(shape);
    });
    prefetches.nth(2);
    for index in set_lanes(moved) {
        prefetches.next();
        slacks[index] = find_escaped(bodies[index], leaves, model, escaped);
    }
}

/// Lists a body's shapes that have left their padding. Returns its slack once their leaves are updated.
#[inline(always)]
fn find_escaped(
    body: BodyId,
    leaves: &Column<ShapeId, Option<Leaf>>,
    model: &Model,
    escaped: &mut Vec<(ShapeId, BandedAabb)>,
) -> Slack {
    let (pose, reach) = (&model.bodies.poses[body], model.settings.speculative_distance());
    let (scale, mut least_gap) = (model.settings.length_scale, model.settings.max_aabb_margin());
    for shape in model.shapes.ring(pose.first_shape) {
        let Some(Some(leaf)) = leaves.get(shape) else { continue };
        let geometry = &model.shapes.geometry[shape];
        let aabb = geometry.aabb(pose.transform);
        let band = Band::of(geometry, pose.transform, aabb, scale).map(|it| it.expanded(reach));
        let aabb = aabb.expanded(reach);
        let gaps = (aabb.min - leaf.fat.min).min(leaf.fat.max - aabb.max);
        let mut gap = min(gaps.x, gaps.y);
        if gap < 0.0 || band != leaf.band {
            escaped.push((shape, BandedAabb { aabb: aabb.expanded(leaf.margin), band }));
            gap = leaf.margin;
        }
        least_gap = min(gap, least_gap);
    }
    Slack::new(body, pose, least_gap, scale)
}
