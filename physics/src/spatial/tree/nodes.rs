//! Storage of the hierarchy, and the links that every edit must keep right.

use std::ops::{Index, IndexMut};

use super::bounds::Bounds;
use crate::spatial::Tags;
use crate::storage::PagedVec;

/// The greatest height of a tree between calls, so that a traversal fits a small fixed stack.
pub(super) const MAX_HEIGHT: u8 = 62;

/// A node's index in [`Nodes`]. Siblings are adjacent: the first is even, the second odd.
pub(super) type Slot = u32;

/// The root's slot.
pub(super) const ROOT: Slot = 0;

/// The slot beside the root. It is always vacant, so it overlaps nothing.
pub(super) const EMPTY_SLOT: Slot = 1;

/// The slot of a leaf that is not in the tree.
const DETACHED: Slot = Slot::MAX;

bitflags::bitflags! {
    /// What has happened to a leaf, or to any leaf below a branch.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Flags: u8 {
        /// It is new, has moved or was marked, so the next pair search reports its pairs.
        const MOVED = 1;
        /// Its box has changed since the last rebuild.
        const STALE = 2;
    }
}

/// A leaf or a branch. Copying it to another slot moves its whole subtree.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub bounds: Bounds,
    /// A branch's first child, or a leaf's number.
    pub link: u32,
    /// Zero for a leaf.
    pub height: u8,
    pub flags: Flags,
    /// A leaf's own, or the union of those of the leaves below a branch.
    pub tags: Tags,
    /// A branch's [`Nodes::cost_ratio`] when a rebuild made it. NaN if an edit has made or changed
    /// it since.
    pub built_cost_ratio: f32,
}

impl Node {
    /// The root of an empty tree.
    pub const VACANT: Self = Self {
        bounds: Bounds::EMPTY,
        link: u32::MAX,
        height: 0,
        flags: Flags::empty(),
        tags: Tags::NONE,
        built_cost_ratio: f32::NAN,
    };

    /// A leaf that has just appeared or moved.
    #[inline]
    pub fn leaf(number: u32, bounds: Bounds, tags: Tags) -> Self {
        Self { bounds, tags, link: number, flags: Flags::all(), ..Self::VACANT }
    }

    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.height == 0
    }

    #[inline]
    pub fn is_moved(&self) -> bool {
        self.flags.contains(Flags::MOVED)
    }

    #[inline]
    pub fn is_stale(&self) -> bool {
        self.flags.contains(Flags::STALE)
    }

    /// The slots of a branch's children.
    #[inline]
    pub fn children(&self) -> [Slot; 2] {
        [self.link, self.link + 1]
    }
}

/// The nodes of a tree. They are kept apart from the items, so that this code is not generic and is
/// compiled only once.
#[derive(Debug, Default)]
pub(super) struct Nodes {
    nodes: PagedVec<Node>,
    /// The parent of each pair of siblings.
    parents: PagedVec<Slot>,
    /// The first slot of each unused pair.
    free_pairs: Vec<Slot>,
    /// Where each leaf is, by its number.
    leaf_slots: PagedVec<Slot>,
}

impl Nodes {
    /// Every node, by slot.
    #[inline]
    pub fn as_slice(&self) -> &[Node] {
        &self.nodes
    }

    /// The root, unless the tree is empty.
    #[inline]
    pub fn root(&self) -> Option<&Node> {
        self.nodes.first().filter(|root| root.link != Node::VACANT.link)
    }

    #[inline]
    pub fn parent(&self, slot: Slot) -> Option<Slot> {
        (slot != ROOT).then(|| self.parents[slot as usize / 2])
    }

    #[inline]
    pub fn leaf_slot(&self, number: u32) -> Option<Slot> {
        self.leaf_slots.get(number as usize).copied().filter(|&slot| slot != DETACHED)
    }

    /// Records that a leaf, perhaps a new one, is not in the tree.
    pub fn mark_detached(&mut self, number: u32) {
        let number = number as usize;
        self.leaf_slots.grow(number + 1, DETACHED);
        self.leaf_slots[number] = DETACHED;
    }

    /// Makes `leaf` the root of an empty tree.
    pub fn insert_root(&mut self, leaf: Node) {
        if self.nodes.is_empty() {
            self.allocate_pair();
        }
        self.set_node(ROOT, leaf);
    }

    /// The pair of siblings at `first`.
    #[inline]
    pub fn siblings_mut(&mut self, first: Slot) -> &mut [Node; 2] {
        self.nodes.pair_mut(first as usize / 2)
    }

    /// Returns the first of two unused sibling slots.
    #[inline]
    pub fn allocate_pair(&mut self) -> Slot {
        self.free_pairs.pop().unwrap_or_else(|| {
            self.nodes.grow(self.nodes.len() + 2, Node::VACANT);
            self.parents.push(ROOT);
            self.nodes.len() as Slot - 2
        })
    }

    #[inline]
    pub fn free_pair(&mut self, first: Slot) {
        self.free_pairs.push(first);
    }

    /// Writes `node` to `slot`, and updates the link back to it: a leaf's entry in `leaf_slots`, or
    /// the parent entry of a branch's children.
    #[inline]
    pub fn set_node(&mut self, slot: Slot, node: Node) {
        self[slot] = node;
        if node.is_leaf() {
            self.leaf_slots[node.link as usize] = slot;
        } else {
            self.parents[node.link as usize / 2] = slot;
        }
    }

    /// The branch that fits tightly over the siblings at `first`.
    #[inline]
    pub fn branch_over(&self, first: Slot) -> Node {
        let (a, b) = (&self[first], &self[first + 1]);
        Node {
            bounds: a.bounds.union(b.bounds),
            link: first,
            height: a.height.max(b.height) + 1,
            flags: a.flags | b.flags,
            tags: a.tags | b.tags,
            built_cost_ratio: f32::NAN,
        }
    }

    /// The summed cost of a branch's children, divided by its own. It is 2 if they coincide, and
    /// falls as they move apart.
    #[inline]
    pub fn cost_ratio(&self, branch: &Node) -> f32 {
        let [a, b] = branch.children().map(|child| self[child].bounds.cost());
        (a + b) / branch.bounds.cost()
    }

    /// Recomputes a branch from its children.
    #[inline]
    pub fn refit(&mut self, slot: Slot) {
        self[slot] = self.branch_over(self[slot].link);
    }
}

impl Clone for Nodes {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { nodes, parents, free_pairs, leaf_slots } = source;
        self.nodes.clone_from(nodes);
        self.parents.clone_from(parents);
        self.free_pairs.clone_from(free_pairs);
        self.leaf_slots.clone_from(leaf_slots);
    }
}

impl Index<Slot> for Nodes {
    type Output = Node;

    #[inline]
    fn index(&self, slot: Slot) -> &Node {
        &self.nodes[slot as usize]
    }
}

impl IndexMut<Slot> for Nodes {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Node {
        &mut self.nodes[slot as usize]
    }
}
