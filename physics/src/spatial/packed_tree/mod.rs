//! A tree of boxes over circles, which is built all at once in linear time.
//!
//! The circles are sorted along a Hilbert curve, each eight of them make a leaf, and each eight nodes
//! get a parent. This is the packed Hilbert R-tree of Kamel and Faloutsos. It costs a small part of
//! an [`AabbTree`](super::AabbTree) to build, and so suits circles that all move in every step.
//!
//! Circles are put in *layers*, each with a subtree of its own. The boxes of one army then stay tight
//! where another is mixed with it.

mod build;
mod search;

use std::ops::Range;

use glam::{Vec2, Vec4};

use super::Tags;
use crate::math::Aabb;
use crate::simd::LANES;
use crate::storage::fieldwise_clone;

/// The most nodes on a path from the root: enough for 2³² circles in one of 256 layers.
const MAX_DEPTH: usize = 14;

/// The circles that a tree indexes, which it does not store. One that has become NaN is never found.
#[derive(Clone, Copy)]
pub(crate) struct CircleSlices<'a> {
    pub x: &'a [f32],
    pub y: &'a [f32],
    pub radius: &'a [f32],
}

impl CircleSlices<'_> {
    #[inline(always)]
    pub fn center(&self, index: usize) -> Vec2 {
        Vec2::new(self.x[index], self.y[index])
    }

    #[inline(always)]
    pub fn aabb(&self, index: usize) -> Aabb {
        Aabb::around(self.center(index), self.radius[index])
    }
}

/// The boxes and tags of up to eight children. An unused lane has [`Tags::NONE`].
#[derive(Clone, Debug)]
#[repr(C, align(32))]
struct Node {
    min_x: [f32; LANES],
    min_y: [f32; LANES],
    max_x: [f32; LANES],
    max_y: [f32; LANES],
    tags: [Tags; LANES],
    /// A range of the nodes, or of `PackedTree::order` if the children are leaves.
    children: Range<u32>,
    has_leaves: bool,
}

impl Node {
    fn empty(children: Range<usize>, has_leaves: bool) -> Self {
        let (low, high) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
        Self {
            min_x: low,
            min_y: low,
            max_x: high,
            max_y: high,
            tags: [Tags::NONE; LANES],
            children: children.start as u32..children.end as u32,
            has_leaves,
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, Aabb { min, max }: Aabb, tags: Tags) {
        [self.min_x[lane], self.min_y[lane]] = min.into();
        [self.max_x[lane], self.max_y[lane]] = max.into();
        self.tags[lane] = tags;
    }

    #[inline(always)]
    fn aabb(&self, lane: usize) -> Aabb {
        let min = Vec2::new(self.min_x[lane], self.min_y[lane]);
        Aabb { min, max: Vec2::new(self.max_x[lane], self.max_y[lane]) }
    }

    /// The box and the tags that hold the children which match `wanted`.
    #[inline]
    fn contents(&self, wanted: Tags) -> (Aabb, Tags) {
        let lanes = (0..LANES).filter(|&lane| self.tags[lane].matches(wanted));
        lanes.fold((Aabb::EMPTY, Tags::NONE), |(aabb, tags), lane| {
            (aabb.union(self.aabb(lane)), tags | self.tags[lane])
        })
    }

    /// A bit for each child that overlaps `aabb` and matches `wanted`.
    fn overlapping(&self, aabb: Aabb, wanted: Tags) -> u8 {
        let mut found = 0;
        for half in [0, 4] {
            let [min_x, min_y, max_x, max_y] = [&self.min_x, &self.min_y, &self.max_x, &self.max_y]
                .map(|sides| Vec4::from_slice(&sides[half..]));
            let in_x = min_x.cmple(Vec4::splat(aabb.max.x)) & max_x.cmpge(Vec4::splat(aabb.min.x));
            let in_y = min_y.cmple(Vec4::splat(aabb.max.y)) & max_y.cmpge(Vec4::splat(aabb.min.y));
            found |= ((in_x & in_y).bitmask() as u8) << half;
        }
        (0..LANES).fold(0, |all, lane| all | u8::from(self.tags[lane].matches(wanted)) << lane)
            & found
    }

    #[inline(always)]
    fn child(&self, lane: usize) -> usize {
        self.children.start as usize + lane
    }

    #[inline(always)]
    fn leaf<'a>(&self, lane: usize, order: &'a [u32]) -> &'a [u32] {
        let start = self.children.start as usize + LANES * lane;
        &order[start..(start + LANES).min(self.children.end as usize)]
    }
}

#[derive(Debug, Default)]
pub(crate) struct PackedTree {
    /// The circles' indices, by layer and then along the curve.
    order: Vec<u32>,
    /// Children come before their parent, so the root is the last.
    nodes: Vec<Node>,
}

fieldwise_clone!(PackedTree: order, nodes);

impl PackedTree {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// A box that holds the circles which match `wanted`.
    pub fn bounds(&self, wanted: Tags) -> Aabb {
        self.nodes.last().map_or(Aabb::EMPTY, |root| root.contents(wanted).0)
    }

    pub fn clear(&mut self) {
        self.order.clear();
        self.nodes.clear();
    }

    /// Lets searches find a circle whose box has changed from `old` to `new`, or that has new `tags`.
    pub fn update(&mut self, index: usize, [old, new]: [Aabb; 2], tags: Tags) {
        if let Some(root) = self.nodes.len().checked_sub(1) {
            self.update_below(root, index as u32, old, (new, tags));
        }
    }

    /// Returns whether the circle is below the node.
    fn update_below(&mut self, at: usize, index: u32, old: Aabb, new: (Aabb, Tags)) -> bool {
        (0..LANES).any(|lane| {
            let node = &self.nodes[at];
            let is_below = node.aabb(lane).contains(old)
                && match node.has_leaves {
                    true => node.leaf(lane, &self.order).contains(&index),
                    false => self.update_below(node.child(lane), index, old, new),
                };
            if is_below {
                let node = &mut self.nodes[at];
                node.set(lane, node.aabb(lane).union(new.0), node.tags[lane] | new.1);
            }
            is_below
        })
    }

    /// The box and the circles of each leaf that overlaps `aabb` and matches `wanted`.
    #[inline]
    pub fn leaves(&self, aabb: Aabb, wanted: Tags) -> impl Iterator<Item = (Aabb, &[u32])> {
        // The nodes from the root down, each with a bit for every child that is yet to be entered.
        let (mut path, mut depth) = ([(0_u32, 0_u8); MAX_DEPTH], 0);
        if let Some(root) = self.nodes.last() {
            (path[0], depth) = ((self.nodes.len() as u32 - 1, root.overlapping(aabb, wanted)), 1);
        }
        std::iter::from_fn(move || {
            loop {
                let (at, waiting) = path[..depth].last_mut()?;
                if *waiting == 0 {
                    depth -= 1;
                    continue;
                }
                let (node, lane) = (&self.nodes[*at as usize], waiting.trailing_zeros() as usize);
                *waiting &= *waiting - 1;
                if node.has_leaves {
                    return Some((node.aabb(lane), node.leaf(lane, &self.order)));
                }
                let child = node.child(lane);
                path[depth] = (child as u32, self.nodes[child].overlapping(aabb, wanted));
                depth += 1;
            }
        })
    }

    /// The circles of [`Self::leaves`].
    #[inline]
    pub fn query(&self, aabb: Aabb, wanted: Tags) -> impl Iterator<Item = usize> {
        self.leaves(aabb, wanted).flat_map(|leaf| leaf.1).map(|&index| index as usize)
    }
}
