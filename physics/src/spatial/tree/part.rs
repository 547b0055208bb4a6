//! Cuts a tree into subtrees, for workers to walk.

use super::AabbTree;
use super::nodes::{ROOT, Slot};

/// One of the subtrees at some depth. The bits of its number choose the child at each level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TreePart {
    number: usize,
    count: usize,
}

impl TreePart {
    pub(super) const WHOLE: Self = Self { number: 0, count: 1 };

    /// Parts that hold every leaf once. `count` is a power of two, or zero for none.
    pub fn all(count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(move |number| Self { number, count })
    }

    pub(super) fn later(self) -> impl Iterator<Item = Self> {
        (self.number + 1..self.count).map(move |number| Self { number, ..self })
    }
}

impl<T: Copy> AabbTree<T> {
    /// A leaf that lies above the parts' depth belongs to the first of those below it.
    pub(super) fn top_of(&self, TreePart { mut number, mut count }: TreePart) -> Option<Slot> {
        self.nodes.root()?;
        let mut slot = ROOT;
        while count > 1 && !self.nodes[slot].is_leaf() {
            count /= 2;
            slot = self.nodes[slot].children()[number / count];
            number %= count;
        }
        (number == 0).then_some(slot)
    }
}
