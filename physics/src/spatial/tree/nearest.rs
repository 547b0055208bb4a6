//! Walks a tree outward from a point.

use super::AabbTree;
use super::nodes::{ROOT, Slot};
use super::query::STACK_SIZE;
use super::stack::Stack;
use crate::spatial::Vicinity;

impl<T: Copy> AabbTree<T> {
    /// Visits the items whose boxes are in `vicinity`, roughly nearest first. `visit` may shrink it.
    #[inline]
    pub(crate) fn search(&self, vicinity: &mut Vicinity, mut visit: impl FnMut(T, &mut Vicinity)) {
        let measure = |slot: Slot, vicinity: &Vicinity| {
            (slot, vicinity.distance_squared(self.nodes[slot].bounds.aabb()))
        };
        if self.is_empty() || !self.bounds().overlaps(vicinity.region) {
            return;
        }
        let mut stack = Stack::<(Slot, f32), STACK_SIZE>::new();
        stack.push_if(true, measure(ROOT, vicinity));

        while let Some((slot, distance_squared)) = stack.pop() {
            let node = &self.nodes[slot];
            match (vicinity.reaches(distance_squared, 0.0), node.is_leaf()) {
                (false, _) => {}
                (true, true) => visit(self.item(node.link), vicinity),
                (true, false) => {
                    let [a, b] = node.children().map(|child| measure(child, vicinity));
                    for child in if a.1 <= b.1 { [b, a] } else { [a, b] } {
                        stack.push_if(vicinity.reaches(child.1, 0.0), child);
                    }
                }
            }
        }
    }
}
