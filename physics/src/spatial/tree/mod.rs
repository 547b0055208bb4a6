//! A dynamic binary tree of axis-aligned boxes.

mod bounds;
mod edit;
mod nearest;
mod nodes;
mod pairs;
mod part;
mod query;
mod rebuild;
mod stack;

use bounds::Bounds;
use nodes::{Flags, MAX_HEIGHT, Node, Nodes, ROOT};
pub(crate) use part::TreePart;
use rebuild::Scope;

use super::Tags;
use crate::math::Aabb;
use crate::storage::PagedVec;

/// Names a leaf of an [`AabbTree`](crate::AabbTree), from its insertion to its removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProxyId(u32);

impl ProxyId {
    /// The proxy that never names a leaf.
    pub(crate) const NONE: Self = Self(u32::MAX);
}

/// A dynamic tree of boxes, each with an item: the broad phase, and a spatial index for games.
///
/// Queries are right after every edit, and do not allocate. [`rebuild`](Self::rebuild) keeps them
/// fast. The same calls give the same results in the same order on every platform.
///
/// No input makes it panic. A leaf whose box is inverted or has a NaN gets [`Aabb::EMPTY`], so
/// that it overlaps nothing; infinite sides are stored as the greatest finite ones. A removed
/// [`ProxyId`] is ignored, but forget it: a later insertion may issue it again.
///
/// ```
/// use physics::{Aabb, AabbTree};
///
/// let mut tree = AabbTree::default();
/// tree.insert(Aabb::around([0.0, 0.0], 1.0), "mill");
/// let scout = tree.insert(Aabb::around([9.0, 0.0], 0.5), "scout");
/// tree.clear_moved();
///
/// tree.update(scout, Aabb::around([1.0, 0.0], 0.5));
/// tree.rebuild();
/// let mut pairs = 0;
/// tree.moved_pairs(|_, _| pairs += 1);
/// assert_eq!(pairs, 1);
/// assert!(tree.query(Aabb::around([2.0, 0.0], 0.6)).eq(["scout"]));
/// ```
#[derive(Debug)]
#[doc(alias = "b2DynamicTree", alias = "b2DynamicTree_Create")]
pub struct AabbTree<T> {
    nodes: Nodes,
    /// By proxy. A removed leaf's item stays until its proxy is reused.
    items: PagedVec<T>,
    free_proxies: Vec<ProxyId>,
    /// Scratch space for rebuilds, empty between them.
    pieces: Vec<Node>,
}

impl<T: Copy> AabbTree<T> {
    /// Adds a leaf, marked as moved.
    #[doc(alias = "b2DynamicTree_CreateProxy")]
    pub fn insert(&mut self, aabb: Aabb, item: T) -> ProxyId {
        self.insert_tagged(aabb, item, Tags::ALL)
    }

    /// Adds a leaf that only the searches which match `tags` find.
    pub(crate) fn insert_tagged(&mut self, aabb: Aabb, item: T, tags: Tags) -> ProxyId {
        let proxy = self.free_proxies.pop().unwrap_or(ProxyId(self.items.len() as u32));
        match self.items.get_mut(proxy.0 as usize) {
            Some(old) => *old = item,
            None => self.items.push(item),
        }
        self.nodes.mark_detached(proxy.0);
        self.nodes.attach(Node::leaf(proxy.0, Bounds::new(aabb), tags));
        self.limit_height();
        proxy
    }

    /// Changes a leaf's tags, without marking it as moved.
    pub(crate) fn set_tags(&mut self, proxy: ProxyId, tags: Tags) {
        let Some(mut slot) = self.nodes.leaf_slot(proxy.0) else { return };
        self.nodes[slot].tags = tags;
        while let Some(parent) = self.nodes.parent(slot) {
            let [a, b] = self.nodes[parent].children().map(|child| self.nodes[child].tags);
            (self.nodes[parent].tags, slot) = (a | b, parent);
        }
    }

    /// Removes a leaf and returns its item, or `None` if it was gone already.
    #[doc(alias = "b2DynamicTree_DestroyProxy")]
    pub fn remove(&mut self, proxy: ProxyId) -> Option<T> {
        self.nodes.detach(self.nodes.leaf_slot(proxy.0)?);
        self.free_proxies.push(proxy);
        self.limit_height();
        Some(self.items[proxy.0 as usize])
    }

    /// Gives a leaf a new box and a new place in the tree, and marks it as moved. For long jumps.
    #[doc(alias = "b2DynamicTree_MoveProxy")]
    pub fn relocate(&mut self, proxy: ProxyId, aabb: Aabb) {
        if let Some(slot) = self.nodes.leaf_slot(proxy.0) {
            let leaf = Node::leaf(proxy.0, Bounds::new(aabb), self.nodes[slot].tags);
            self.nodes.detach(slot);
            self.nodes.attach(leaf);
            self.limit_height();
        }
    }

    /// Gives a leaf a new box where it hangs, and marks it as moved. For short moves: it is much
    /// cheaper than [`relocate`](Self::relocate), but loosens the tree until the next rebuild.
    #[doc(alias = "b2DynamicTree_EnlargeProxy")]
    pub fn update(&mut self, proxy: ProxyId, aabb: Aabb) {
        let Some(slot) = self.nodes.leaf_slot(proxy.0) else { return };
        let leaf = Node::leaf(proxy.0, Bounds::new(aabb), self.nodes[slot].tags);
        self.nodes[slot] = leaf;
        if let Some(parent) = self.nodes.parent(slot) {
            self.nodes.propagate_up(parent, leaf.bounds, leaf.flags);
        }
    }

    /// Like [`update`](Self::update), but leaves the branches' boxes to [`rebuild`](Self::rebuild),
    /// which must come before any query. That is cheaper when many leaves move.
    #[inline]
    pub(crate) fn update_unfitted(&mut self, proxy: ProxyId, aabb: Aabb) {
        if let Some(slot) = self.nodes.leaf_slot(proxy.0) {
            self.nodes[slot].bounds = Bounds::new(aabb);
            self.nodes.flag_up(slot, Flags::all());
        }
    }

    /// Marks a leaf as moved, so that its pairs are reported again.
    pub fn mark(&mut self, proxy: ProxyId) {
        if let Some(slot) = self.nodes.leaf_slot(proxy.0) {
            self.nodes.flag_up(slot, Flags::MOVED);
        }
    }

    /// Unmarks every leaf, in time proportional to the number marked.
    pub fn clear_moved(&mut self) {
        if self.has_moved() {
            self.nodes.clear_moved();
        }
    }

    /// Restores the quality of the parts in which leaves were added or moved. Marks are kept.
    #[doc(alias = "b2DynamicTree_Rebuild")]
    pub fn rebuild(&mut self) {
        if self.is_stale() {
            self.nodes.refit_or_rebuild(ROOT, &mut self.pieces);
            self.limit_height();
        }
    }

    /// Builds the whole tree anew from its leaves. Marks are kept.
    pub fn rebuild_all(&mut self) {
        if !self.is_empty() {
            self.nodes.rebuild(ROOT, Scope::All, &mut self.pieces);
        }
    }

    /// A leaf's box, or [`Aabb::EMPTY`] if it has been removed.
    #[doc(alias = "b2DynamicTree_GetAABB")]
    pub fn aabb(&self, proxy: ProxyId) -> Aabb {
        self.nodes.leaf_slot(proxy.0).map_or(Aabb::EMPTY, |slot| self.nodes[slot].bounds.aabb())
    }

    /// The number of leaves.
    #[doc(alias = "b2DynamicTree_GetProxyCount")]
    pub fn len(&self) -> usize {
        self.items.len() - self.free_proxies.len()
    }

    /// Whether there are no leaves.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A box that holds every leaf: the least one after a rebuild, [`Aabb::EMPTY`] if none.
    #[doc(alias = "b2DynamicTree_GetRootBounds")]
    pub fn bounds(&self) -> Aabb {
        self.nodes.root().map_or(Aabb::EMPTY, |root| root.bounds.aabb())
    }

    /// The number of branches above the deepest leaf.
    #[doc(alias = "b2DynamicTree_GetHeight")]
    pub fn height(&self) -> usize {
        self.nodes.root().map_or(0, |root| root.height.into())
    }

    /// A box that holds the leaves which match `wanted`.
    pub(crate) fn bounds_matching(&self, wanted: Tags) -> Aabb {
        let root = self.nodes.root().filter(|root| root.tags.matches(wanted));
        root.map_or(Aabb::EMPTY, |root| root.bounds.aabb())
    }

    pub(crate) fn is_stale(&self) -> bool {
        self.nodes.root().is_some_and(Node::is_stale)
    }

    pub(crate) fn is_marked(&self, proxy: ProxyId) -> bool {
        self.nodes.leaf_slot(proxy.0).is_some_and(|slot| self.nodes[slot].is_moved())
    }

    pub(crate) fn has_moved(&self) -> bool {
        self.nodes.root().is_some_and(Node::is_moved)
    }

    fn item(&self, leaf: u32) -> T {
        self.items[leaf as usize]
    }

    /// Rotations and partial rebuilds keep the tree low in practice; this makes it certain.
    fn limit_height(&mut self) {
        if self.height() > MAX_HEIGHT.into() {
            self.rebuild_all();
        }
    }
}

impl<T> Default for AabbTree<T> {
    fn default() -> Self {
        let (nodes, items) = Default::default();
        Self { nodes, items, free_proxies: vec![], pieces: vec![] }
    }
}

impl<T: Copy> Clone for AabbTree<T> {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    /// Reuses this tree's memory.
    fn clone_from(&mut self, source: &Self) {
        let Self { nodes, items, free_proxies, pieces: _ } = source;
        self.nodes.clone_from(nodes);
        self.items.clone_from(items);
        self.free_proxies.clone_from(free_proxies);
    }
}
