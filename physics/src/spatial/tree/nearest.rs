//! Nearest-first search of a tree, outward from a point.

use super::AabbTree;
use super::nodes::{ROOT, Slot};
use super::query::STACK_SIZE;
use super::stack::Stack;
use crate::spatial::{SearchRegion, Tags};

impl<T: Copy> AabbTree<T> {
    /// Visits the items that match `wanted` and whose boxes are in `region`, roughly nearest first.
    /// `visit` may shrink the region.
    #[inline]
    pub(crate) fn search(
        &self,
        wanted: Tags,
        region: &mut SearchRegion<'_>,
        visit: impl FnMut(T, &mut SearchRegion<'_>),
    ) {
        if self.nodes.root().is_some_and(|root| root.tags.matches(wanted)) {
            self.search_from_root(wanted, region, visit);
        }
    }

    fn search_from_root(
        &self,
        wanted: Tags,
        region: &mut SearchRegion<'_>,
        mut visit: impl FnMut(T, &mut SearchRegion<'_>),
    ) {
        let measure = |slot: Slot, region: &SearchRegion<'_>| {
            (slot, region.distance_squared(self.nodes[slot].bounds.aabb()))
        };
        let mut stack = Stack::<(Slot, f32), STACK_SIZE>::new();
        stack.push_if(true, measure(ROOT, region));

        while let Some((slot, distance_squared)) = stack.pop() {
            let node = &self.nodes[slot];
            if !region.reaches(distance_squared, 0.0) || region.hides(|| node.bounds.aabb()) {
                continue;
            }
            if node.is_leaf() {
                visit(self.item(node.link), region);
                continue;
            }
            let [a, b] = node.children().map(|child| measure(child, region));
            for child in if a.1 <= b.1 { [b, a] } else { [a, b] } {
                let is_wanted = self.nodes[child.0].tags.matches(wanted);
                stack.push_if(is_wanted & region.reaches(child.1, 0.0), child);
            }
        }
    }
}
