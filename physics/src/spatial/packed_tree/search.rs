//! Nearest-first searches and casts, which test a node's eight children at once.
//!
//! They take their callbacks by `dyn`, so that each is compiled once per instruction set and not once
//! per caller too.

use super::{CircleSlices, MAX_DEPTH, Node, PackedTree};
use crate::math::Aabb;
use crate::simd::*;
use crate::spatial::curve_order::padded;
use crate::spatial::{SearchRegion, SweptBounds, Tags};

/// A walk that enters the children of each node in the order of their distances.
trait Walk<S: Simd> {
    /// The distance to each child, in any measure that is not negative.
    fn distances(&self, simd: S, node: &Node) -> f32x8<S>;

    /// Whether a child at `distance` is still worth entering.
    fn reaches(&self, distance: f32) -> bool;

    /// Whether to pass over a child that is within reach.
    fn skips(&self, _node: &Node, _lane: usize) -> bool {
        false
    }

    fn visit_leaf(&mut self, simd: S, indices: &[u32], distance: f32);
}

/// Eight distances that can be taken out from the least up. Each has its lane in place of its three
/// lowest bits, which rounds it down. Floats that are not negative order as their bits do.
#[derive(Clone, Copy)]
struct Queue<S: Simd>(u32x8<S>);

impl<S: Simd> Queue<S> {
    const LANE_BITS: u32 = LANES as u32 - 1;

    #[inline(always)]
    fn new(distances: f32x8<S>) -> Self {
        let lanes = u32x8::simd_from(distances.simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        Self(distances.bitcast::<u32x8<S>>() & !Self::LANE_BITS | lanes)
    }

    #[inline(always)]
    fn retain(self, kept: mask32x8<S>) -> Self {
        Self(kept.select(self.0, u32x8::splat(self.0.simd, u32::MAX)))
    }

    /// The lane of the least distance, and that distance. It is NaN if none is left.
    #[inline(always)]
    fn pop(&mut self) -> (usize, f32) {
        let least = self.0.reduce_min();
        *self = self.retain(!self.0.simd_eq(least));
        ((least & Self::LANE_BITS) as usize, f32::from_bits(least & !Self::LANE_BITS))
    }
}

impl PackedTree {
    /// Visits the circles in `region` whose leaves match `wanted`, roughly nearest first. `visit` may
    /// shrink the region.
    #[inline]
    pub fn search(
        &self,
        circles: CircleSlices<'_>,
        wanted: Tags,
        region: &mut SearchRegion<'_>,
        visit: &mut dyn FnMut(usize, &mut SearchRegion<'_>),
    ) {
        let mut walk = NearestWalk { circles, region, visit };
        dispatch!(SimdLevel::detect(), simd => self.descend(simd, wanted, &mut walk));
    }

    /// Visits the leaves that match `wanted` and that a cast may meet by the fraction `limit`, roughly
    /// nearest first. `visit` gets the circles, the fraction at which the cast enters their box, and
    /// the limit to lower.
    pub fn cast(
        &self,
        swept: &SweptBounds,
        wanted: Tags,
        limit: &mut f32,
        visit: &mut dyn FnMut(&[u32], f32, &mut f32),
    ) {
        let SweptBounds { origin, translation, half_extent } = *swept;
        let rounding = 16.0 * f32::EPSILON * (origin.abs() + translation.abs()).element_sum();
        let start =
            Aabb { min: origin - half_extent, max: origin + half_extent }.expanded(rounding);
        let mut walk = CastWalk { start, inverse_translation: translation.recip(), limit, visit };
        dispatch!(SimdLevel::detect(), simd => self.descend(simd, wanted, &mut walk));
    }

    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, wanted: Tags, walk: &mut impl Walk<S>) {
        let Some(mut node) = self.nodes.last() else { return };
        let mut queue = children(simd, node, wanted, walk);
        // Most searches among friends end here, before the stack is set up.
        if !walk.reaches({ queue }.pop().1) {
            return;
        }
        let (mut ancestors, mut depth) = ([(node, queue); MAX_DEPTH], 0);
        loop {
            let (lane, distance) = queue.pop();
            if !walk.reaches(distance) {
                if depth == 0 {
                    return;
                }
                depth -= 1;
                (node, queue) = ancestors[depth];
            } else if walk.skips(node, lane) {
                continue;
            } else if node.has_leaves {
                walk.visit_leaf(simd, node.leaf(lane, &self.order), distance);
            } else {
                (ancestors[depth], depth) = ((node, queue), depth + 1);
                node = &self.nodes[node.child(lane)];
                queue = children(simd, node, wanted, walk);
            }
        }
    }
}

#[inline(always)]
fn children<S: Simd>(simd: S, node: &Node, wanted: Tags, walk: &impl Walk<S>) -> Queue<S> {
    Queue::new(walk.distances(simd, node)).retain(wanted.matches_lanes(simd, &node.tags))
}

/// Its distances are squared.
struct NearestWalk<'a, 'r> {
    circles: CircleSlices<'a>,
    region: &'a mut SearchRegion<'r>,
    visit: &'a mut dyn FnMut(usize, &mut SearchRegion<'_>),
}

impl<S: Simd> Walk<S> for NearestWalk<'_, '_> {
    #[inline(always)]
    fn distances(&self, simd: S, node: &Node) -> f32x8<S> {
        let Aabb { min: low, max: high } = self.region.padded_center;
        let gap = Vec2x8 {
            x: gap_between(simd, [node.min_x, node.max_x], [low.x, high.x]),
            y: gap_between(simd, [node.min_y, node.max_y], [low.y, high.y]),
        };
        gap.dot(gap)
    }

    #[inline(always)]
    fn reaches(&self, distance: f32) -> bool {
        self.region.reaches(distance, 0.0)
    }

    #[inline(always)]
    fn skips(&self, node: &Node, lane: usize) -> bool {
        self.region.hides(|| node.aabb(lane))
    }

    #[inline(always)]
    fn visit_leaf(&mut self, simd: S, indices: &[u32], _: f32) {
        let lanes = padded(indices);
        let CircleSlices { x, y, radius } = self.circles;
        let (y, radius) = (&y[..x.len()], &radius[..x.len()]);
        let centers =
            Vec2x8 { x: pick(simd, &lanes, |it| x[it]), y: pick(simd, &lanes, |it| y[it]) };
        let offset = centers - Vec2x8::splat(simd, self.region.center);
        let (squared, radius) = (offset.dot(offset), pick(simd, &lanes, |it| radius[it]));
        let mut queue = Queue::new(squared);
        loop {
            let is_near = self.region.reaches_lanes(squared, radius);
            queue = queue.retain(is_near);
            if queue.0.simd_eq(u32::MAX).all_true() {
                return;
            }
            if let Some(&index) = indices.get(queue.pop().0) {
                (self.visit)(index as usize, self.region);
            }
        }
    }
}

/// Along one axis, how far eight intervals are from another.
#[inline(always)]
fn gap_between<S: Simd>(simd: S, [lows, highs]: [[f32; LANES]; 2], own: [f32; 2]) -> f32x8<S> {
    let (lows, highs) = (f32x8::simd_from(simd, lows), f32x8::simd_from(simd, highs));
    max(max(lows - own[1], own[0] - highs), 0.0)
}

/// Its distances are fractions of the translation.
struct CastWalk<'a> {
    start: Aabb,
    inverse_translation: glam::Vec2,
    limit: &'a mut f32,
    visit: &'a mut dyn FnMut(&[u32], f32, &mut f32),
}

impl<S: Simd> Walk<S> for CastWalk<'_> {
    #[inline(always)]
    fn distances(&self, simd: S, node: &Node) -> f32x8<S> {
        let never = f32x8::splat(simd, f32::INFINITY);
        let (mut entry, mut exit) = (f32x8::splat(simd, 0.0), never);
        for (axis, lows, highs) in [(0, node.min_x, node.max_x), (1, node.min_y, node.max_y)] {
            let scale = self.inverse_translation[axis];
            let low = (f32x8::simd_from(simd, lows) - self.start.max[axis]) * scale;
            let high = (f32x8::simd_from(simd, highs) - self.start.min[axis]) * scale;
            let (near, far) = if scale > 0.0 { (low, high) } else { (high, low) };
            // Sliding along a side gives 0 × ∞. `max` and `min` drop a NaN in their first argument.
            (entry, exit) = (max(near, entry), min(far, exit));
        }
        entry.simd_le(exit).select(entry, never)
    }

    #[inline(always)]
    fn reaches(&self, distance: f32) -> bool {
        distance <= *self.limit
    }

    #[inline(always)]
    fn visit_leaf(&mut self, _: S, indices: &[u32], entry: f32) {
        (self.visit)(indices, entry, self.limit);
    }
}
