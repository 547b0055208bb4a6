//! Changes to one leaf, and to the branches above it.
//!
//! Insertion follows the surface-area heuristic and repairs the path with rotations, as in Erin
//! Catto's "Dynamic Bounding Volume Hierarchies" (GDC 2019).

use super::bounds::Bounds;
use super::nodes::{Flags, Node, Nodes, ROOT, Slot};

/// Branches taller than this rotate for balance and not for cost. Only contrived input gets here.
const BALANCED_ABOVE: u8 = 32;

impl Nodes {
    /// Adds a leaf beside the one that it fits best.
    pub fn attach(&mut self, leaf: Node) {
        if self.root().is_none() {
            return self.plant(leaf);
        }
        let slot = self.best_sibling(leaf.bounds);
        let first = self.allocate_pair();
        self.place(first, self[slot]);
        self.place(first + 1, leaf);
        self.place(slot, self.branch_over(first));
        self.repair_above(slot);
    }

    /// Removes the leaf in `slot`. Its sibling takes their parent's place.
    pub fn detach(&mut self, slot: Slot) {
        self.forget_leaf(self[slot].link);
        let Some(parent) = self.parent(slot) else {
            self[ROOT] = Node::VACANT;
            return;
        };
        self.place(parent, self[slot ^ 1]);
        self.free_pair(slot & !1);
        self.repair_above(parent);
    }

    /// Grows and flags the node in `slot` and its ancestors, as far up as they need it.
    #[inline]
    pub fn spread(&mut self, slot: Slot, bounds: Bounds, flags: Flags) {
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

    /// Clears the moved flag from the subtree in `slot`.
    pub fn clear_moved(&mut self, slot: Slot) {
        let node = self[slot];
        self[slot].flags.remove(Flags::MOVED);
        if node.is_moved() && !node.is_leaf() {
            node.children().into_iter().for_each(|child| self.clear_moved(child));
        }
    }

    fn best_sibling(&self, bounds: Bounds) -> Slot {
        // A branch grows; a leaf gets a new parent. Ties go to the smaller, then the shorter.
        let price = |node: &Node| {
            let joined = node.bounds.union(bounds).cost();
            let paid = if node.is_leaf() { 0.0 } else { node.bounds.cost() - bounds.cost() };
            (joined - paid, joined, node.height)
        };
        let mut slot = ROOT;
        while !self[slot].is_leaf() {
            let [a, b] = self[slot].children();
            slot = if price(&self[b]) < price(&self[a]) { b } else { a };
        }
        slot
    }

    fn repair_above(&mut self, mut slot: Slot) {
        while let Some(parent) = self.parent(slot) {
            if let Some((uncle, nephew)) = self.best_rotation(parent) {
                let (lowered, raised) = (self[uncle], self[nephew]);
                self.place(nephew, lowered);
                self.place(uncle, raised);
                self.refit(uncle ^ 1);
            }
            self.refit(parent);
            slot = parent;
        }
    }

    /// A child of `branch` and a child of the other, if swapping them improves the tree.
    fn best_rotation(&self, branch: Slot) -> Option<(Slot, Slot)> {
        let children = self[branch].children();
        let [short, tall] = self.by_height(children);
        if self[tall].height >= BALANCED_ABOVE {
            let [_, tallest] = self.by_height(self[tall].children());
            return (self[tallest].height > self[short].height).then_some((short, tallest));
        }

        let (mut best, mut best_saving) = (None, 0.0);
        for uncle in children {
            let father = &self[uncle ^ 1];
            if father.is_leaf() {
                continue;
            }
            for nephew in father.children() {
                let rotated = self[uncle].bounds.union(self[nephew ^ 1].bounds);
                let saving = father.bounds.cost() - rotated.cost();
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
