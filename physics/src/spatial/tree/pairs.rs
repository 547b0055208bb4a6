//! Finding pairs by walking two subtrees against each other, through moved nodes only.
//!
//! Neighbouring leaves share the upper part of the walk, which a query for each would repeat.

use super::Tree;
use super::nodes::{MAX_HEIGHT, Node, Nodes, ROOT, Slot};
use super::stack::Stack;

/// Descending one level in both trees leaves at most three pairs waiting.
type PairStack = Stack<(Slot, Slot), { 3 * MAX_HEIGHT as usize + 2 }>;

impl<T: Copy> Tree<T> {
    /// Visits, once, each pair of overlapping leaves of which at least one is marked as moved.
    pub fn moved_pairs(&self, mut visit: impl FnMut(T, T)) {
        if let Some(root) = self.nodes.root() {
            self.pairs_below(root, &mut PairStack::new(), &mut visit);
        }
    }

    /// Like [`moved_pairs`](Self::moved_pairs), for a leaf of this tree and one of `other`, in
    /// that order.
    pub fn moved_pairs_with<U: Copy>(&self, other: &Tree<U>, mut visit: impl FnMut(T, U)) {
        if !self.is_empty() && !other.is_empty() {
            let visit = |a: &Node, b: &Node| visit(self.item(a), other.item(b));
            pairs_between(&self.nodes, &other.nodes, (ROOT, ROOT), &mut PairStack::new(), visit);
        }
    }

    /// Two leaves meet at exactly one branch: the one that has them on different sides.
    fn pairs_below(&self, node: &Node, stack: &mut PairStack, visit: &mut impl FnMut(T, T)) {
        if node.is_moved() && !node.is_leaf() {
            let [left, right] = node.children();
            let visit_leaves = |a: &Node, b: &Node| visit(self.item(a), self.item(b));
            pairs_between(&self.nodes, &self.nodes, (left, right), stack, visit_leaves);
            self.pairs_below(&self.nodes[left], stack, visit);
            self.pairs_below(&self.nodes[right], stack, visit);
        }
    }
}

/// Visits the wanted pairs of leaves with one below each slot of `start`.
#[inline]
fn pairs_between(
    ours: &Nodes,
    theirs: &Nodes,
    start: (Slot, Slot),
    stack: &mut PairStack,
    mut visit: impl FnMut(&Node, &Node),
) {
    let consider = |stack: &mut PairStack, slots: (Slot, Slot)| {
        let (a, b) = (&ours[slots.0], &theirs[slots.1]);
        stack.push_if(a.bounds.overlaps(b.bounds) & (a.is_moved() | b.is_moved()), slots);
    };
    consider(stack, start);
    while let Some((our_slot, their_slot)) = stack.pop() {
        let (a, b) = (&ours[our_slot], &theirs[their_slot]);
        match (a.is_leaf(), b.is_leaf()) {
            (true, true) => visit(a, b),
            (true, false) => b.children().into_iter().for_each(|b| consider(stack, (our_slot, b))),
            (false, true) => {
                a.children().into_iter().for_each(|a| consider(stack, (a, their_slot)))
            }
            (false, false) => {
                for a in a.children() {
                    b.children().into_iter().for_each(|b| consider(stack, (a, b)));
                }
            }
        }
    }
}
