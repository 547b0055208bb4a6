//! Walks of one tree: overlaps, custom tests and casts.

use glam::{BVec2, Vec2};

use super::bounds::Bounds;
use super::nodes::{MAX_HEIGHT, Node, ROOT, Slot};
use super::stack::Stack;
use super::{AabbTree, ProxyId, TreePart};
use crate::geometry::CastControl;
use crate::math::{Aabb, max, min};
use crate::spatial::{BandedAabb, SweptBounds, Tags};

/// A walk holds one waiting sibling for each level, and the current node.
pub(super) const STACK_SIZE: usize = MAX_HEIGHT as usize + 2;

/// See [`AabbTree::leaves_below`].
const MIN_TESTED_HEIGHT: u8 = 5;

impl<T: Copy> AabbTree<T> {
    /// The items whose boxes share a point with `aabb`. A box with a NaN finds nothing.
    #[doc(alias = "b2DynamicTree_Query", alias = "b2DynamicTree_QueryAll")]
    pub fn query(&self, aabb: Aabb) -> impl Iterator<Item = T> {
        let bounds = Bounds::new(aabb);
        self.leaves_where(TreePart::WHOLE, move |node| bounds.overlaps(node.bounds))
            .map(|leaf| self.item(leaf.link))
    }

    /// The items whose boxes may share a point with `region`.
    #[inline]
    pub(crate) fn query_banded(&self, region: BandedAabb) -> impl Iterator<Item = T> {
        self.query_tagged(region, Tags::ALL)
    }

    /// Those of [`Self::query_banded`] that match `wanted`.
    #[inline]
    pub(crate) fn query_tagged(&self, region: BandedAabb, wanted: Tags) -> impl Iterator<Item = T> {
        let bounds = Bounds::new(region.aabb);
        let is_in_band =
            move |node: &Node| region.band.is_none_or(|it| it.overlaps(node.bounds.aabb()));
        self.leaves_where(TreePart::WHOLE, move |node| {
            let is_wanted = (wanted == Tags::ALL) | node.tags.matches(wanted);
            (bounds.overlaps(node.bounds) & is_wanted) && is_in_band(node)
        })
        .map(|leaf| self.item(leaf.link))
    }

    /// Visits the items whose boxes overlap `region`, and removes those that `keep` refuses.
    pub(crate) fn retain_near(&mut self, region: Aabb, mut keep: impl FnMut(T) -> bool) {
        let bounds = Bounds::new(region);
        let near = self.leaves_where(TreePart::WHOLE, |node| bounds.overlaps(node.bounds));
        let refused: Vec<_> =
            near.map(|leaf| leaf.link).filter(|&it| !keep(self.item(it))).collect();
        refused.into_iter().for_each(|leaf| _ = self.remove(ProxyId(leaf)));
    }

    /// The items whose leaves are marked as moved.
    pub(crate) fn marked(&self) -> impl Iterator<Item = T> {
        self.leaves_where(TreePart::WHOLE, Node::is_moved).map(|leaf| self.item(leaf.link))
    }

    /// Visits the leaves that `enter` accepts, along with every branch above them.
    pub fn traverse(&self, mut enter: impl FnMut(Aabb) -> bool, mut visit: impl FnMut(Aabb, T)) {
        for leaf in self.leaves_where(TreePart::WHOLE, |node| enter(node.bounds.aabb())) {
            visit(leaf.bounds.aabb(), self.item(leaf.link));
        }
    }

    /// Sweeps a box of `half_extent` (zero for a ray) from `origin` along `translation`, up to
    /// `max_fraction` of it, and visits the items whose boxes it meets, roughly nearest first.
    ///
    /// `visit` gets an item and the fraction at which the cast enters its box, which rounding may
    /// make early but never late. To find the nearest of the things in the boxes, test each and
    /// answer [`CastControl::ClipTo`]. A cast with a NaN, or with an infinite vector, finds nothing.
    #[doc(alias = "b2DynamicTree_RayCast", alias = "b2DynamicTree_BoxCast")]
    pub fn cast(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        half_extent: impl Into<Vec2>,
        max_fraction: f32,
        mut visit: impl FnMut(T, f32) -> CastControl,
    ) {
        let swept = SweptBounds {
            origin: origin.into(),
            translation: translation.into(),
            half_extent: half_extent.into(),
        };
        // Finite, so that it is less than the entry fraction of a miss.
        let mut limit = min(f32::MAX, max_fraction);
        self.cast_tagged(&swept, Tags::ALL, &mut limit, |item, entry, limit| {
            *limit = min(*limit, visit(item, entry).apply(entry, *limit));
        });
    }

    /// A cast that meets only the items which match `wanted`. `limit` is the greatest fraction that
    /// counts, which must be finite, and which `visit` may lower.
    pub(crate) fn cast_tagged(
        &self,
        swept: &SweptBounds,
        wanted: Tags,
        limit: &mut f32,
        mut visit: impl FnMut(T, f32, &mut f32),
    ) {
        let Some(root) = self.nodes.root().filter(|root| root.tags.matches(wanted)) else { return };
        let Some(cast) = BoxCast::new(swept) else { return };
        let mut stack = Stack::<(Slot, f32), STACK_SIZE>::new();
        stack.push_if(true, (ROOT, cast.entry(root)));

        while let Some((slot, entry)) = stack.pop() {
            let node = &self.nodes[slot];
            match (entry <= *limit, node.is_leaf()) {
                (false, _) => {}
                (true, true) => visit(self.item(node.link), entry, limit),
                (true, false) => {
                    let [a, b] = node.children().map(|slot| (slot, cast.entry(&self.nodes[slot])));
                    for child in if a.1 <= b.1 { [b, a] } else { [a, b] } {
                        let is_wanted = self.nodes[child.0].tags.matches(wanted);
                        stack.push_if(is_wanted & (child.1 <= *limit), child);
                    }
                }
            }
        }
    }

    /// The leaves of a part below the branches whose boxes pass `enter`, with their own boxes. A
    /// branch with only a few leaves is entered with no test, which would cost more than it saves.
    #[inline(always)]
    pub(crate) fn leaves_below(
        &self,
        part: TreePart,
        enter: impl Fn(Aabb) -> bool,
    ) -> impl Iterator<Item = (Aabb, T)> {
        let leaves = self.leaves_where(
            part,
            #[inline(always)]
            move |node| node.height < MIN_TESTED_HEIGHT || enter(node.bounds.aabb()),
        );
        leaves.map(|leaf| (leaf.bounds.aabb(), self.item(leaf.link)))
    }

    #[inline(always)]
    fn leaves_where(
        &self,
        part: TreePart,
        mut accept: impl FnMut(&Node) -> bool,
    ) -> impl Iterator<Item = &Node> {
        let mut stack = Stack::<Slot, STACK_SIZE>::new();
        if let Some(top) = self.top_of(part) {
            stack.push_if(accept(&self.nodes[top]), top);
        }
        std::iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    let node = &self.nodes[stack.pop()?];
                    if node.is_leaf() {
                        return Some(node);
                    }
                    for child in node.children() {
                        stack.push_if(accept(&self.nodes[child]), child);
                    }
                }
            },
        )
    }
}

/// A moving box, prepared for slab tests.
struct BoxCast {
    origin: Vec2,
    inverse_translation: Vec2,
    half_extent: Vec2,
    is_forward: BVec2,
}

impl BoxCast {
    /// Shortens entry fractions by more than their rounding error, so that a graze is a hit.
    const SLACK: f32 = 1.0 - 4.0 * f32::EPSILON;

    #[inline]
    fn new(&SweptBounds { origin, translation, half_extent }: &SweptBounds) -> Option<Self> {
        let inverse_translation = translation.recip();
        let is_forward = inverse_translation.cmpgt(Vec2::ZERO);
        let cast = Self { origin, inverse_translation, half_extent, is_forward };
        (origin.is_finite() && translation.is_finite() && half_extent.is_finite()).then_some(cast)
    }

    /// The fraction at which the box first touches `node`, or infinity.
    #[inline]
    fn entry(&self, node: &Node) -> f32 {
        let aabb = node.bounds.aabb();
        let low = (aabb.min - self.origin - self.half_extent) * self.inverse_translation;
        let high = (aabb.max - self.origin + self.half_extent) * self.inverse_translation;
        let near = Vec2::select(self.is_forward, low, high);
        let far = Vec2::select(self.is_forward, high, low);
        // Sliding along a side gives 0 × ∞. `max` and `min` drop a NaN in their first argument.
        let entry = Self::SLACK * max(near.x, max(near.y, 0.0));
        let exit = min(far.x, min(far.y, f32::INFINITY));
        if entry <= exit { entry } else { f32::INFINITY }
    }
}
