//! Builds a tree from the bottom up.

use std::ops::Range;

use super::{CircleSlices, Node, PackedTree};
use crate::math::Aabb;
use crate::simd::*;
use crate::spatial::{CurveSorter, Lattice, Tags};

/// How many circles a node over leaves holds.
const CIRCLES_PER_NODE: usize = LANES * LANES;

impl PackedTree {
    /// Makes room for a build over `len` circles in `layer_count` layers, without touching the memory.
    pub fn reserve(&mut self, len: usize, layer_count: u32) {
        self.clear();
        self.order.reserve(len);
        let partly_filled = super::MAX_DEPTH * (layer_count as usize + 1);
        self.nodes.reserve(len / (CIRCLES_PER_NODE - LANES) + partly_filled);
    }

    /// Indexes the circles that `members` lists, as [`CurveSorter::sort`] takes them. A circle that is
    /// past the end of `tags` has them all.
    #[inline]
    pub fn build(
        &mut self,
        (circles, tags): (CircleSlices<'_>, &[Tags]),
        lattice: Lattice,
        members: impl Iterator<Item = (u32, u32)>,
        sorter: &mut CurveSorter,
    ) {
        sorter.sort([circles.x, circles.y], lattice, members, &mut self.order);
        let mut layer_lens = [0; 256];
        layer_lens.iter_mut().zip(sorter.layer_lens(&self.order)).for_each(|it| *it.0 = it.1);
        self.add_nodes(circles, tags, &layer_lens);
    }

    /// Indexes all the circles, which are sorted already, into layers of the given lengths.
    pub fn build_in_order(
        &mut self,
        circles: CircleSlices<'_>,
        tags: &[Tags],
        layer_lens: &[usize],
    ) {
        self.order.clear();
        self.order.extend(0..circles.x.len() as u32);
        self.add_nodes(circles, tags, layer_lens);
    }

    /// The sum of the leaves' widths and heights, which grows as their circles scatter.
    pub fn leaf_sizes(&self) -> f32 {
        let mut sums = [0.0; LANES];
        for node in self.nodes.iter().filter(|node| node.has_leaves) {
            for (lane, sum) in sums.iter_mut().enumerate() {
                *sum += crate::math::max(node.aabb(lane).size().element_sum(), 0.0);
            }
        }
        sums.iter().sum()
    }

    /// There may be at most 256 layers.
    fn add_nodes(&mut self, circles: CircleSlices<'_>, tags: &[Tags], layer_lens: &[usize]) {
        self.nodes.clear();
        let (mut start, mut roots, mut root_count) = (0, [0; 256], 0);
        for &len in layer_lens.iter().filter(|&&len| len > 0) {
            let (first_node, end) = (self.nodes.len(), start + len);
            dispatch!(SimdLevel::detect(), simd => for first in (start..end).step_by(CIRCLES_PER_NODE) {
                let members = first..end.min(first + CIRCLES_PER_NODE);
                self.nodes.push(node_over_leaves(simd, circles, tags, &self.order, members));
            });
            self.add_ancestors(first_node);
            (roots[root_count], root_count, start) = (self.nodes.len() - 1, root_count + 1, end);
        }
        if root_count > 1 {
            // Siblings must be adjacent, so the layers' roots are copied to the end.
            let first_node = self.nodes.len();
            roots[..root_count].iter().for_each(|&it| self.nodes.extend_from_within(it..=it));
            self.add_ancestors(first_node);
        }
    }

    /// Adds levels over the nodes from `first` on, until one node holds them all.
    fn add_ancestors(&mut self, first: usize) {
        let mut level = first..self.nodes.len();
        while level.len() > 1 {
            for start in level.clone().step_by(LANES) {
                let children = start..level.end.min(start + LANES);
                let mut parent = Node::empty(children.clone(), false);
                for (lane, child) in self.nodes[children].iter().enumerate() {
                    let (aabb, tags) = child.contents(Tags::ALL);
                    parent.set(lane, aabb, tags);
                }
                self.nodes.push(parent);
            }
            level = level.end..self.nodes.len();
        }
    }
}

/// The node over a range of `order`. Each lane works through the circles of its own leaf.
#[inline(always)]
fn node_over_leaves<S: Simd>(
    simd: S,
    CircleSlices { x, y, radius }: CircleSlices<'_>,
    tags: &[Tags],
    order: &[u32],
    members: Range<usize>,
) -> Node {
    let (y, radius, own) = (&y[..x.len()], &radius[..x.len()], &order[members.clone()]);
    let repeat_last = || std::array::from_fn(|place| own[place.min(own.len() - 1)]);
    let indices: [u32; CIRCLES_PER_NODE] = own.try_into().unwrap_or_else(|_| repeat_last());

    let mut node = Node::empty(members, true);
    let [mut low, mut high] = [Aabb::EMPTY.min, Aabb::EMPTY.max].map(|it| Vec2x8::splat(simd, it));
    for rank in 0..LANES {
        let lanes = map_lanes(LANE_INDICES, |leaf| indices[LANES * leaf + rank]);
        let (x, y) = (pick(simd, &lanes, |it| x[it]), pick(simd, &lanes, |it| y[it]));
        let radius = pick(simd, &lanes, |it| radius[it]);
        // `min` and `max` drop a NaN in their first argument.
        low = Vec2x8 { x: min(x - radius, low.x), y: min(y - radius, low.y) };
        high = Vec2x8 { x: max(x + radius, high.x), y: max(y + radius, high.y) };
    }
    (node.min_x, node.min_y) = (low.x.into(), low.y.into());
    (node.max_x, node.max_y) = (high.x.into(), high.y.into());
    for (union, leaf) in node.tags.iter_mut().zip(indices.as_chunks::<LANES>().0) {
        let tags_at = |index: u32| tags.get(index as usize).copied().unwrap_or(Tags::ALL);
        *union = leaf.iter().fold(Tags::NONE, |union, &index| union | tags_at(index));
    }
    (own.len().div_ceil(LANES)..LANES).for_each(|lane| node.set(lane, Aabb::EMPTY, Tags::NONE));
    node
}
