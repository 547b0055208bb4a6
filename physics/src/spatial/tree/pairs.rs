//! Finding pairs by walking two subtrees against each other, through moved nodes only.
//!
//! Neighbouring leaves share the upper part of the walk, which a query for each would repeat.
//! Whether two boxes overlap is unpredictable, so the walk never branches on it, and takes
//! several pairs at a time so that the processor can overlap their loads.

use super::nodes::{EMPTY_SLOT, MAX_HEIGHT, Node, Nodes, ROOT, Slot};
use super::query::STACK_SIZE;
use super::stack::Stack;
use super::{AabbTree, TreePart};
use crate::math::Aabb;

/// How many pairs of nodes are expanded to their children's pairs at a time.
const BATCH: usize = 16;

/// The most pairs that one batch can give.
const MAX_CHILD_PAIRS: usize = 4 * BATCH;

impl<T: Copy> AabbTree<T> {
    /// Visits, once, each pair of overlapping leaves of which at least one is marked as moved.
    pub fn moved_pairs(&self, visit: impl FnMut(T, T)) {
        self.moved_pairs_in(TreePart::WHOLE, visit);
    }

    /// Like [`moved_pairs`](Self::moved_pairs), for a leaf of this tree and one of `other`, in
    /// that order.
    pub fn moved_pairs_with<U: Copy>(&self, other: &AabbTree<U>, visit: impl FnMut(T, U)) {
        self.moved_pairs_across(TreePart::WHOLE, other, None::<fn(Aabb, U) -> bool>, visit);
    }

    /// The moved pairs within a part, and between it and the later ones.
    pub(crate) fn moved_pairs_in(&self, part: TreePart, mut visit: impl FnMut(T, T)) {
        let Some(top) = self.top_of(part).filter(|_| self.has_moved()) else { return };
        let mut walk =
            Walk::new(&self.nodes, &self.nodes, |a, b| visit(self.item(a), self.item(b)));
        for other in part.later().filter_map(|other| self.top_of(other)) {
            walk.start_at([top, other]);
        }
        if !self.nodes[top].is_leaf() {
            walk.start_below(&self.nodes[top]);
        }
        walk.finish();
    }

    /// The moved pairs between a part of this tree and all of `other`. If there is a `may_reach`, a box
    /// of this tree is only descended against the items of `other` for which it returns true.
    pub(crate) fn moved_pairs_across<U: Copy>(
        &self,
        part: TreePart,
        other: &AabbTree<U>,
        may_reach: Option<impl Fn(Aabb, U) -> bool>,
        mut visit: impl FnMut(T, U),
    ) {
        if let Some(top) = self.top_of(part).filter(|_| !other.is_empty()) {
            let visit = |a, b| visit(self.item(a), other.item(b));
            let has_test = may_reach.is_some();
            let may_reach =
                |aabb, leaf| may_reach.as_ref().is_none_or(|it| it(aabb, other.item(leaf)));
            let mut walk = Walk::new(&self.nodes, &other.nodes, visit);
            walk.may_reach = has_test.then_some(&may_reach);
            walk.start_at([top, ROOT]);
            walk.finish();
        }
    }
}

/// A walk of two trees, which may be the same. In each pair, our node comes before theirs.
struct Walk<'a, F> {
    ours: &'a Nodes,
    theirs: &'a Nodes,
    /// The pairs yet to expand. They stay sorted by depth, with at most `MAX_CHILD_PAIRS` at each.
    waiting: Stack<[Slot; 2], { MAX_CHILD_PAIRS * (MAX_HEIGHT as usize + 1) }>,
    /// A further test of one of our boxes and the number of one of their leaves.
    may_reach: Option<&'a dyn Fn(Aabb, u32) -> bool>,
    /// Takes the numbers of two leaves.
    visit: F,
}

impl<'a, F: FnMut(u32, u32)> Walk<'a, F> {
    #[inline]
    fn new(ours: &'a Nodes, theirs: &'a Nodes, visit: F) -> Self {
        Self { ours, theirs, waiting: Stack::new(), may_reach: None, visit }
    }

    #[inline]
    fn start_at(&mut self, [a, b]: [Slot; 2]) {
        self.waiting.push_if(is_wanted(&self.ours[a], &self.theirs[b]), [a, b]);
        if self.waiting.len() == MAX_CHILD_PAIRS {
            self.finish();
        }
    }

    /// Two leaves of one tree meet below exactly one pair of siblings.
    fn start_below(&mut self, top: &Node) {
        let mut stack = Stack::<Slot, STACK_SIZE>::new();
        stack.push_if(true, top.link);
        while let Some(first) = stack.pop() {
            self.start_at([first, first + 1]);
            for child in [&self.ours[first + 1], &self.ours[first]] {
                stack.push_if(child.is_moved() & !child.is_leaf(), child.link);
            }
        }
    }

    /// Visits every pair of leaves that the waiting pairs lead to.
    fn finish(&mut self) {
        let (ours, theirs) = (self.ours.as_slice(), self.theirs.as_slice());
        let mut found = Stack::<[Slot; 2], { BATCH + 1 }>::new();
        let mut opened = Stack::<[[Slot; 2]; 2], { BATCH + 1 }>::new();
        while self.waiting.len() > 0 {
            for &[our_slot, their_slot] in self.waiting.pop_many(BATCH) {
                let (a, b) = (&ours[our_slot as usize], &theirs[their_slot as usize]);
                if self.may_reach.is_some_and(|test| b.is_leaf() && !test(a.bounds.aabb(), b.link))
                {
                    continue;
                }
                let are_leaves = a.is_leaf() & b.is_leaf();
                found.push_if(are_leaves, [a.link, b.link]);
                opened.push_if(!are_leaves, [parts(our_slot, a), parts(their_slot, b)]);
            }
            for &[a, b] in found.pop_many(BATCH) {
                (self.visit)(a, b);
            }
            for &[our_parts, their_parts] in opened.pop_many(BATCH) {
                let [a, b] = our_parts.map(|slot| (slot, ours[slot as usize]));
                let [c, d] = their_parts.map(|slot| (slot, theirs[slot as usize]));
                let pairs = [(a, c), (a, d), (b, c), (b, d)];
                self.waiting.push_some(pairs.map(|(a, b)| (is_wanted(&a.1, &b.1), [a.0, b.0])));
            }
        }
    }
}

#[inline(always)]
fn is_wanted(a: &Node, b: &Node) -> bool {
    a.bounds.overlaps(b.bounds) & (a.is_moved() | b.is_moved())
}

/// A branch's children, or a leaf and nothing, so that every pair expands in the same way.
#[inline(always)]
fn parts(slot: Slot, node: &Node) -> [Slot; 2] {
    std::hint::select_unpredictable(node.is_leaf(), [slot, EMPTY_SLOT], node.children())
}
