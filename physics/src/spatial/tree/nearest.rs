//! Nearest-first search of a tree, outward from a point.

use super::AabbTree;
use super::nodes::{ROOT, Slot};
use super::query::STACK_SIZE;
use super::stack::Stack;
use crate::spatial::SearchRegion;

impl<T: Copy> AabbTree<T> {
    /// Visits the items whose boxes are in `region`, roughly nearest first. `visit` may shrink it.
    #[inline]
    pub(crate) fn search(
        &self,
        region: &mut SearchRegion,
        mut visit: impl FnMut(T, &mut SearchRegion),
    ) {
        let measure = |slot: Slot, region: &SearchRegion| {
            (slot, region.distance_squared(self.nodes[slot].bounds.aabb()))
        };
        if self.is_empty() || !self.bounds().overlaps(region.bounds) {
            return;
        }
        let mut stack = Stack::<(Slot, f32), STACK_SIZE>::new();
        stack.push_if(true, measure(ROOT, region));

        while let Some((slot, distance_squared)) = stack.pop() {
            let node = &self.nodes[slot];
            match (region.reaches(distance_squared, 0.0), node.is_leaf()) {
                (false, _) => {}
                (true, true) => visit(self.item(node.link), region),
                (true, false) => {
                    let [a, b] = node.children().map(|child| measure(child, region));
                    for child in if a.1 <= b.1 { [b, a] } else { [a, b] } {
                        stack.push_if(region.reaches(child.1, 0.0), child);
                    }
                }
            }
        }
    }
}
