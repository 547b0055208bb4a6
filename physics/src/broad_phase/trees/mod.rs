//! The trees that hold every solid shape but the discs'.

mod follow;

use super::searched::SearchedBoxes;
use super::slack::Slack;
use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, min};
use crate::model::{BodyFlags, Model, Shapes};
use crate::spatial::{AabbTree, Band, BandedAabb, ProxyId, Tags, TreePart};
use crate::storage::{Column, Revisions, Scratch, fieldwise_clone};
use crate::tasks::Workers;

/// The least distance, in metres, from the centroid of a [large](ShapeTrees::large) shape to its farthest
/// point.
const MIN_LARGE_EXTENT: f32 = 1.5;

/// A cached answer to whether a static shape has no static neighbour, and so no seam. It only saves
/// work, and changes no result.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Isolation {
    /// The value of `fixed_insertions` when it was computed, or zero if it has not been.
    as_of: u64,
    is_isolated: bool,
}

impl Isolation {
    /// A new static shape may end another's isolation, but takes no neighbour away.
    #[inline]
    fn is_outdated(self, fixed_insertions: u64) -> bool {
        self.as_of != fixed_insertions && (self.is_isolated || self.as_of == 0)
    }
}

/// A shape's leaf in one of the trees.
#[derive(Clone, Copy, Debug)]
struct Leaf {
    /// The shape's box, padded so that small moves need no update.
    fat: Aabb,
    /// The band at the shape's present pose, padded only by the speculative distance.
    band: Option<Band>,
    /// The padding of `fat` beyond the speculative distance.
    margin: f32,
    isolation: Isolation,
    proxy: ProxyId,
    /// Whether it is in the `moving` tree.
    moves: bool,
    /// Its second leaf, if it is also in `kinematic`, `bullets` or `large`.
    subset: Option<(Subset, ProxyId)>,
}

#[derive(Clone, Copy, Debug)]
enum Subset {
    Kinematic,
    Bullets,
    Large,
}

impl Subset {
    fn of(shape: ShapeId, model: &Model) -> Option<Self> {
        let flags = model.bodies.motion[model.shapes.info[shape].body].flags;
        let geometry = &model.shapes.geometry[shape];
        if !flags.contains(BodyFlags::DYNAMIC) {
            return flags.contains(BodyFlags::KINEMATIC).then_some(Self::Kinematic);
        }
        if flags.contains(BodyFlags::BULLET) {
            return Some(Self::Bullets);
        }
        let least = MIN_LARGE_EXTENT * model.settings.length_scale;
        let is_large = geometry.extent(geometry.centroid()).max >= least;
        (is_large && geometry.circle_radius() == 0.0).then_some(Self::Large)
    }
}

#[derive(Debug, Default)]
pub(crate) struct ShapeTrees {
    /// The shapes of static bodies.
    pub fixed: AabbTree<ShapeId>,
    /// The shapes of dynamic and kinematic bodies, awake or not.
    pub moving: AabbTree<ShapeId>,
    /// The shapes in `moving` of kinematic bodies, those of bullets, and the large ones of other
    /// bodies that are no circles. Continuous collision looks for them among many others.
    pub kinematic: AabbTree<ShapeId>,
    pub bullets: AabbTree<ShapeId>,
    pub large: AabbTree<ShapeId>,
    leaves: Column<ShapeId, Option<Leaf>>,
    /// How many shapes have ever been inserted in `fixed`.
    fixed_insertions: u64,
    /// Whether a leaf has ever had a band. Until then, no query needs to read the leaves.
    has_bands: bool,
    searched: SearchedBoxes,
    /// By index in the list of awake bodies, as the last step had it.
    slacks: Vec<Slack>,
    /// The bodies that have had a leaf inserted since then, and whose slack is therefore void.
    inserted: Vec<BodyId>,
    /// Shapes that have left their padding, with their new padded bounds.
    escaped: Scratch<Vec<(ShapeId, BandedAabb)>>,
}

fieldwise_clone!(ShapeTrees: fixed_insertions, has_bands, fixed, moving, kinematic, bullets, large, leaves, searched, slacks, inserted, escaped);

impl ShapeTrees {
    pub fn insert(&mut self, shape: ShapeId, tags: Tags, model: &Model) {
        let body = model.shapes.info[shape].body;
        let geometry = &model.shapes.geometry[shape];
        let moves = model.bodies.motion[body].can_move();
        let margin = if moves {
            min(model.settings.max_aabb_margin(), geometry.extent(geometry.centroid()).max / 8.0)
        } else {
            0.0
        };
        let (bounds, reach) = (model.shape_bounds(shape), model.settings.speculative_distance());
        let (fat, band) = (bounds.aabb.expanded(reach + margin), bounds.expanded(reach).band);
        self.has_bands |= band.is_some();
        self.searched.forget(shape, BandedAabb { aabb: fat, band });
        let proxy = self.tree_mut(moves).insert_tagged(fat, shape, tags);
        self.fixed_insertions += u64::from(!moves);
        self.inserted.extend(moves.then_some(body));
        self.leaves.grow_to(shape, None);
        let isolation = Isolation::default();
        let subset = Subset::of(shape, model)
            .map(|subset| (subset, self.subset_mut(subset).insert(fat, shape)));
        self.leaves[shape] = Some(Leaf { fat, band, margin, isolation, proxy, moves, subset });
    }

    /// Takes a shape out of its tree, if it is in one.
    pub fn remove(&mut self, shape: ShapeId) {
        if let Some(leaf) = self.leaf(shape) {
            self.tree_mut(leaf.moves).remove(leaf.proxy);
            if let Some((subset, proxy)) = leaf.subset {
                self.subset_mut(subset).remove(proxy);
            }
            self.leaves[shape] = None;
        }
    }

    /// Changes a shape's tags, if it is in a tree.
    pub fn set_tags(&mut self, shape: ShapeId, tags: Tags) {
        if let Some(leaf) = self.leaf(shape) {
            self.tree_mut(leaf.moves).set_tags(leaf.proxy, tags);
        }
    }

    /// The padded bounds of a shape that is in a tree; empty ones otherwise.
    #[inline]
    pub fn fat_bounds(&self, shape: ShapeId) -> BandedAabb {
        self.leaf(shape).map_or(Aabb::EMPTY.into(), |it| BandedAabb { aabb: it.fat, band: it.band })
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, shape: ShapeId) {
        self.leaves.prefetch(Some(shape));
    }

    /// Whether a shape is in [`Self::large`].
    #[inline]
    pub fn is_large(&self, shape: ShapeId) -> bool {
        matches!(self.leaf(shape), Some(Leaf { subset: Some((Subset::Large, _)), .. }))
    }

    /// The shapes in one of the trees whose padded boxes, and bands, overlap `region`.
    #[inline]
    pub fn near<'a>(
        &'a self,
        tree: &'a AabbTree<ShapeId>,
        region: Aabb,
    ) -> impl Iterator<Item = ShapeId> + 'a {
        tree.query(region).filter(move |&it| self.band(it).is_none_or(|band| band.overlaps(region)))
    }

    /// The band of [`Self::fat_bounds`].
    #[inline]
    pub fn band(&self, shape: ShapeId) -> Option<Band> {
        self.has_bands.then(|| self.leaf(shape)?.band)?
    }

    /// For a snapshot: the padded box of a shape that is in a tree, and whether it has moved.
    pub fn saved_leaf(&self, shape: ShapeId) -> Option<(Aabb, bool)> {
        let Leaf { fat, proxy, moves, .. } = self.leaf(shape)?;
        Some((fat, if moves { &self.moving } else { &self.fixed }.is_marked(proxy)))
    }

    /// The shapes whose leaves count as moved, in any order.
    pub fn marked(&self) -> impl Iterator<Item = ShapeId> {
        self.fixed.marked().chain(self.moving.marked())
    }

    /// The revisions of the shapes' [`Self::fat_bounds`].
    pub fn leaf_revisions(&self) -> &Revisions {
        self.leaves.revisions()
    }

    /// Undoes [`Self::saved_leaf`], for every shape that is in a tree.
    pub fn restore_leaves(&mut self, saved: &[(ShapeId, Aabb, bool)]) {
        for &(shape, fat, _) in saved {
            let Some(leaf) = self.leaf(shape) else { continue };
            self.leaves[shape] = Some(Leaf { fat, ..leaf });
            self.searched.forget(shape, self.fat_bounds(shape));
            self.tree_mut(leaf.moves).update(leaf.proxy, fat);
            if let Some((subset, proxy)) = leaf.subset {
                self.subset_mut(subset).update(proxy, fat);
            }
        }
        for tree in [&mut self.fixed, &mut self.moving] {
            tree.rebuild_all();
            tree.clear_moved();
        }
        for &(shape, _, has_moved) in saved {
            if let Some(leaf) = self.leaf(shape).filter(|_| has_moved) {
                self.tree_mut(leaf.moves).mark(leaf.proxy);
            }
        }
    }

    /// Marks a body's shapes as moved, so that their pairs are found again. `first` is its first shape.
    pub fn mark(&mut self, shapes: &Shapes, first: Option<ShapeId>) {
        for shape in shapes.ring(first) {
            if let Some(leaf) = self.leaf(shape) {
                self.tree_mut(leaf.moves).mark(leaf.proxy);
                self.searched.forget(shape, self.fat_bounds(shape));
            }
        }
    }

    /// Calls `wanted` on each pair of overlapping leaves of which one has moved since the last
    /// call, and adds the pairs that it returns to `found`. Unless it `repeats`, it may leave out a pair
    /// that overlapped then too, if neither has since been inserted or [marked](Self::mark).
    pub fn take_new_pairs(
        &mut self,
        workers: &Workers,
        repeats: bool,
        found: &mut Vec<[ShapeId; 2]>,
        wanted: impl Fn(ShapeId, ShapeId) -> Option<[ShapeId; 2]> + Sync,
    ) {
        workers.each(
            [&mut self.fixed, &mut self.moving].into_iter().filter(|tree| tree.is_stale()),
            AabbTree::rebuild,
        );
        let (fixed, moving) = (&self.fixed, &self.moving);
        let are_near = |a, b| !self.has_bands || self.fat_bounds(a).overlaps(self.fat_bounds(b));
        let has_moved_leaves = fixed.has_moved() || moving.has_moved();
        workers.collect(
            TreePart::all(if has_moved_leaves { workers.part_count() } else { 0 }),
            found,
            |part, found| {
                let mut visit = |a, b| {
                    if (repeats | !self.searched.overlapped(a, b)) && are_near(a, b) {
                        found.extend(wanted(a, b));
                    }
                };
                moving.moved_pairs_in(part, &mut visit);
                self.moved_pairs_with_static(part, &mut visit);
            },
        );
        self.moving.clear_moved();
        self.fixed.clear_moved();
        self.searched.finish_search();
    }

    /// Visits the pairs of a leaf in a part of `moving` and a static one that may overlap, of which one
    /// has moved since the last [`Self::take_new_pairs`].
    pub fn moved_pairs_with_static(&self, part: TreePart, visit: impl FnMut(ShapeId, ShapeId)) {
        let is_in_band = |aabb, wall| self.band(wall).is_none_or(|it| it.overlaps(aabb));
        let may_reach = self.has_bands.then_some(is_in_band);
        self.moving.moved_pairs_across(part, &self.fixed, may_reach, visit);
    }

    /// Whether no other static shape is near `wall`. `cache` holds the last answer.
    #[inline]
    pub fn is_isolated(&self, wall: ShapeId, cache: &mut Isolation) -> bool {
        if cache.is_outdated(self.fixed_insertions) {
            let is_isolated = self.fixed.query_banded(self.fat_bounds(wall)).all(|it| it == wall);
            *cache = Isolation { as_of: self.fixed_insertions, is_isolated };
        }
        cache.is_isolated
    }

    /// Whether a shape is static, and another static shape is near it. The answer is cached in
    /// its leaf, and may stay true after the neighbour has been removed.
    #[inline]
    pub fn has_static_neighbor(&mut self, shape: ShapeId) -> bool {
        let Some(mut leaf) = self.leaf(shape).filter(|leaf| !leaf.moves) else { return false };
        if leaf.isolation.is_outdated(self.fixed_insertions) {
            self.is_isolated(shape, &mut leaf.isolation);
            self.leaves[shape] = Some(leaf);
        }
        !leaf.isolation.is_isolated
    }

    #[inline]
    fn leaf(&self, shape: ShapeId) -> Option<Leaf> {
        *self.leaves.get(shape)?
    }

    fn subset_mut(&mut self, subset: Subset) -> &mut AabbTree<ShapeId> {
        match subset {
            Subset::Kinematic => &mut self.kinematic,
            Subset::Bullets => &mut self.bullets,
            Subset::Large => &mut self.large,
        }
    }

    fn tree_mut(&mut self, moves: bool) -> &mut AabbTree<ShapeId> {
        if moves { &mut self.moving } else { &mut self.fixed }
    }
}
