//! Changes to one leaf, and to the branches above it.
//!
//! Insertion follows the surface-area heuristic and repairs the path with rotations, as in Erin
//! Catto's "Dynamic Bounding Volume Hierarchies" (GDC 2019).

use super::bounds::Bounds;
use super::nodes::{Flags, Node, Nodes, ROOT, Slot};
use super::query::STACK_SIZE;
use super::stack::Stack;

/// A branch with a child at least this tall is rotated to reduce its height instead of its cost.
/// Only contrived input gets there.
const BALANCE_HEIGHT: u8 = 32;

impl Nodes {
    /// Adds a leaf beside the one that it fits best.
    pub fn attach(&mut self, leaf: Node) {
        if self.root().is_none() {
            return self.insert_root(leaf);
        }
        let slot = self.best_sibling(leaf.bounds);
        let first = self.allocate_pair();
        self.set_node(first, self[slot]);
        self.set_node(first + 1, leaf);
        self.set_node(slot, self.branch_over(first));
        self.repair_above(slot);
    }

    /// Removes the leaf in `slot`. Its sibling takes their parent's place.
    pub fn detach(&mut self, slot: Slot) {
        self.mark_detached(self[slot].link);
        let Some(parent) = self.parent(slot) else {
            self[ROOT] = Node::VACANT;
            return;
        };
        self.set_node(parent, self[slot ^ 1]);
        self.free_pair(slot & !1);
        self.repair_above(parent);
    }

    /// Adds `bounds` and `flags` to the node in `slot` and its ancestors, stopping at the first
    /// that has both already.
    #[inline]
    pub fn propagate_up(&mut self, slot: Slot, bounds: Bounds, flags: Flags) {
        let mut next = Some(slot);
        while let Some(slot) = next {
            let node = &mut self[slot];
            if node.bounds.contains(bounds) & node.flags.contains(flags) {
                break;
            }
            node.bounds = node.bounds.union(bounds);
            node.flags |= flags;
            next = self.parent(slot);
        }
    }

    /// [`Self::propagate_up`] for flags alone.
    #[inline]
    pub fn flag_up(&mut self, slot: Slot, flags: Flags) {
        let mut next = Some(slot);
        while let Some(slot) = next.filter(|&slot| !self[slot].flags.contains(flags)) {
            self[slot].flags |= flags;
            next = self.parent(slot);
        }
    }

    /// Clears the moved flag from the whole tree.
    pub fn clear_moved(&mut self) {
        let mut stack = Stack::<Slot, STACK_SIZE>::new();
        stack.push_if(!self[ROOT].is_leaf(), self[ROOT].link);
        self[ROOT].flags.remove(Flags::MOVED);
        while let Some(first) = stack.pop() {
            for child in self.siblings_mut(first) {
                stack.push_if(child.is_moved() & !child.is_leaf(), child.link);
                child.flags.remove(Flags::MOVED);
            }
        }
    }

    /// Descends greedily to the leaf that is the cheapest sibling for a new leaf with `bounds`.
    fn best_sibling(&self, bounds: Bounds) -> Slot {
        // Choosing a leaf costs a new parent around both boxes. Choosing a branch costs its growth,
        // plus at least the new box for a parent further down. Ties go to the smaller union, then
        // to the lower subtree.
        let insertion_cost = |node: &Node| {
            let joined = node.bounds.union(bounds).cost();
            let existing_cost =
                if node.is_leaf() { 0.0 } else { node.bounds.cost() - bounds.cost() };
            (joined - existing_cost, joined, node.height)
        };
        let mut slot = ROOT;
        while !self[slot].is_leaf() {
            let [a, b] = self[slot].children();
            slot = if insertion_cost(&self[b]) < insertion_cost(&self[a]) { b } else { a };
        }
        slot
    }

    /// Refits the ancestors of `slot`, and rotates each where that improves the tree.
    fn repair_above(&mut self, mut slot: Slot) {
        while let Some(parent) = self.parent(slot) {
            if let Some((uncle, nephew)) = self.best_rotation(parent) {
                let (lowered, raised) = (self[uncle], self[nephew]);
                self.set_node(nephew, lowered);
                self.set_node(uncle, raised);
                self.refit(uncle ^ 1);
            }
            self.refit(parent);
            slot = parent;
        }
    }

    /// The best rotation at `branch`, if any improves the tree: a child (the uncle) to swap with a
    /// child of its sibling (the nephew).
    fn best_rotation(&self, branch: Slot) -> Option<(Slot, Slot)> {
        let children = self[branch].children();
        let [short, tall] = self.by_height(children);
        if self[tall].height >= BALANCE_HEIGHT {
            let [_, tallest] = self.by_height(self[tall].children());
            return (self[tallest].height > self[short].height).then_some((short, tallest));
        }

        let (mut best, mut best_saving) = (None, 0.0);
        for uncle in children {
            let sibling = &self[uncle ^ 1];
            if sibling.is_leaf() {
                continue;
            }
            for nephew in sibling.children() {
                let rotated = self[uncle].bounds.union(self[nephew ^ 1].bounds);
                let saving = sibling.bounds.cost() - rotated.cost();
                if saving > best_saving {
                    (best, best_saving) = (Some((uncle, nephew)), saving);
                }
            }
        }
        best
    }

    fn by_height(&self, [a, b]: [Slot; 2]) -> [Slot; 2] {
        if self[a].height <= self[b].height { [a, b] } else { [b, a] }
    }
}
