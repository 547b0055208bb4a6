//! Searches of the grid that skip the discs whose tags they do not want.
//!
//! The grid is ordered by place alone, so a unit deep in its own army would pass hundreds of friends to
//! learn that no enemy is in range. Once the searches since the last step have passed enough such discs,
//! a [`PackedTree`] is built over the grid, with a layer for each category. A world with no use for one
//! never builds it. Edits update it in place.
//!
//! Whether it is built depends on which queries were made, so it must change no result. A nearest-first
//! search uses it in place of the grid. Overlaps and casts only narrow their walk of the grid by it,
//! which keeps the order of their results.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::Disc;
use crate::id::BodyId;
use crate::math::Aabb;
use crate::spatial::{BandedAabb, CurveSorter, Grid, PackedTree, SearchRegion, SweptBounds, Tags};
use crate::storage::Column;

/// A search that wants many layers descends each, so there are few.
const LAYER_COUNT: u32 = 11;

/// The tree is built when the searches have passed one disc in this many. Passing one costs about as much
/// as indexing two, and the searches that have come so far usually go on.
const DISCS_PER_PASSED: usize = 8;

/// The tree over the grid, and what it is built with.
#[derive(Debug, Default)]
struct GridTree {
    tree: PackedTree,
    /// By index in the grid.
    tags: Vec<Tags>,
    sorter: CurveSorter,
}

/// The tags of every disc, and the tree over those in the grid.
#[derive(Debug, Default)]
pub(crate) struct DiscTags {
    by_body: Column<BodyId, Tags>,
    /// The union of the tags that discs have ever had.
    in_use: Tags,
    /// Whether discs have ever differed in their tags.
    are_mixed: bool,
    /// How many unwanted discs the searches have passed since the last step.
    passed: AtomicUsize,
    tree: OnceLock<GridTree>,
    /// The tree's memory, while it is not built.
    spare: Mutex<GridTree>,
}

impl Clone for DiscTags {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.by_body.clone_from(&source.by_body);
        (self.in_use, self.are_mixed) = (source.in_use, source.are_mixed);
        self.expire_tree();
    }
}

impl DiscTags {
    #[inline]
    pub fn get(&self, body: BodyId) -> Tags {
        self.by_body[body]
    }

    pub fn set(&mut self, body: BodyId, tags: Tags) {
        self.by_body.set(body, tags);
        self.are_mixed |= self.in_use != Tags::NONE && self.in_use != tags;
        self.in_use |= tags;
    }

    /// Tells the tree that the disc at `index` has been given new tags.
    pub fn update_tree(&mut self, grid: &Grid<Disc>, index: usize) {
        if let Some(GridTree { tree, tags, .. }) = self.tree.get_mut() {
            tags[index] = self.by_body[grid.items()[index].body];
            tree.update(index, [grid.circle_slices().aabb(index); 2], tags[index]);
        }
    }

    /// To be called before the discs in the grid move or change their indices. It also makes room for
    /// the next tree, so that the query which builds that does not allocate.
    pub fn expire_tree(&mut self) {
        *self.passed.get_mut() = 0;
        if let Some(tree) = self.tree.take() {
            self.spare = Mutex::new(tree);
        }
        if self.are_mixed {
            let spare = self.spare.get_mut().unwrap_or_else(PoisonError::into_inner);
            spare.tree.reserve(self.by_body.len(), LAYER_COUNT);
            spare.sorter.reserve(self.by_body.len());
            spare.tags.clear();
            spare.tags.reserve(self.by_body.len());
        }
    }

    fn build_tree(&self, grid: &Grid<Disc>) -> GridTree {
        let mut built =
            std::mem::take(&mut *self.spare.lock().unwrap_or_else(PoisonError::into_inner));
        let GridTree { tree, tags, sorter } = &mut built;
        tags.clear();
        tags.extend(grid.items().iter().map(|disc| self.by_body[disc.body]));
        let circles = grid.circle_slices();
        let live = (0..).zip(circles.x.iter().zip(&*tags)).filter(|it| !it.1.0.is_nan());
        let members = live.map(|(index, (_, tags))| (index, tags.layer(LAYER_COUNT)));
        tree.build((circles, tags), grid.lattice(), members, sorter);
        built
    }
}

/// One search's view of the grid. It yields the indices of discs that match its tags.
pub(super) struct TaggedGrid<'a> {
    grid: &'a Grid<Disc>,
    tags: &'a DiscTags,
    wanted: Tags,
    passed: usize,
}

impl Drop for TaggedGrid<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.passed > 0 && self.tags.tree.get().is_none() {
            self.tags.passed.fetch_add(self.passed, Relaxed);
        }
    }
}

impl<'a> TaggedGrid<'a> {
    #[inline]
    pub fn new(grid: &'a Grid<Disc>, tags: &'a DiscTags, wanted: Tags) -> Self {
        Self { grid, tags, wanted, passed: 0 }
    }

    #[inline]
    pub fn query(mut self, mut region: BandedAabb) -> impl Iterator<Item = usize> {
        if self.wanted != Tags::ALL {
            region.aabb = self.narrow(region.aabb);
        }
        self.grid.query(region).filter(move |&index| self.admits(index))
    }

    #[inline]
    pub fn cast(
        mut self,
        swept: &SweptBounds,
        limit: &mut f32,
        mut visit: impl FnMut(usize, &mut f32),
    ) {
        let Some(from) = self.first_fraction(swept, *limit) else { return };
        self.grid.cast(swept, from, limit, |index, limit| {
            if self.admits(index) {
                visit(index, limit);
            }
        });
    }

    /// A search with shadows may be given a disc twice.
    #[inline]
    pub fn search(
        mut self,
        region: &mut SearchRegion<'_>,
        mut visit: impl FnMut(usize, &mut SearchRegion<'_>),
    ) {
        if !self.tags.in_use.matches(self.wanted) {
            return;
        }
        if self.tree().is_none() && self.search_grid(region, &mut visit).is_continue() {
            return;
        }
        let (GridTree { tree, tags, .. }, circles) = (self.built_tree(), self.grid.circle_slices());
        tree.search(circles, self.wanted, region, &mut |index, region| {
            if tags[index].matches(self.wanted) && !region.hides(|| circles.aabb(index)) {
                visit(index, region);
            }
        });
    }

    /// Breaks off if shadows hide so many discs that the tree is worth building for this search alone.
    #[inline(never)]
    fn search_grid(
        &mut self,
        region: &mut SearchRegion<'_>,
        visit: &mut dyn FnMut(usize, &mut SearchRegion<'_>),
    ) -> ControlFlow<()> {
        let (grid, most_passed) = (self.grid, self.most_passed());
        grid.search(region, |index, region| {
            if region.hides(|| grid.circle_slices().aabb(index)) {
                self.passed += 1;
                if self.passed > most_passed {
                    return ControlFlow::Break(());
                }
            } else if self.admits(index) {
                visit(index, region);
            }
            ControlFlow::Continue(())
        })
    }

    /// Visits what [`Self::query`] finds, in an order that depends on whether the tree is built.
    #[inline]
    pub fn visit_unordered(
        self,
        aabb: Aabb,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(GridTree { tree, tags, .. }) = self.tree() else {
            return self.query(aabb.into()).try_for_each(visit);
        };
        let circles = self.grid.circle_slices();
        for (_, leaf) in tree.leaves(aabb, self.wanted) {
            for index in leaf.iter().map(|&index| index as usize) {
                if circles.aabb(index).overlaps(aabb) & tags[index].matches(self.wanted) {
                    visit(index)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// A box that holds the wanted discs.
    pub fn bounds(&self) -> Aabb {
        match self.tree() {
            Some(built) => built.tree.bounds(self.wanted),
            None if self.tags.in_use.matches(self.wanted) => self.grid.bounds(),
            None => Aabb::EMPTY,
        }
    }

    /// Builds the tree now if `count` searches, each passing a few discs, would soon have it built.
    pub fn expect_searches(&self, count: usize) {
        if 4 * count > self.most_passed() {
            self.built_tree();
        }
    }

    #[inline(always)]
    fn admits(&mut self, index: usize) -> bool {
        let tags = || self.tags.get(self.grid.items()[index].body);
        let is_wanted = self.wanted == Tags::ALL || tags().matches(self.wanted);
        self.passed += usize::from(!is_wanted);
        is_wanted
    }

    /// The part of `aabb` that the wanted discs may reach.
    fn narrow(&self, aabb: Aabb) -> Aabb {
        if !self.tags.in_use.matches(self.wanted) {
            return Aabb::EMPTY;
        }
        let Some(GridTree { tree, .. }) = self.tree() else { return aabb };
        let (circles, mut found) = (self.grid.circle_slices(), Aabb::EMPTY);
        for (bounds, leaf) in tree.leaves(aabb, self.wanted) {
            // The discs of a rare category are far apart, and the box of their leaf is mostly empty.
            if bounds.size().cmple(aabb.size()).all() {
                found = found.union(bounds);
            } else {
                let boxes = leaf.iter().map(|&index| circles.aabb(index as usize));
                found = boxes.filter(|it| it.overlaps(aabb)).fold(found, Aabb::union);
            }
        }
        Aabb { min: aabb.min.max(found.min), max: aabb.max.min(found.max) }
    }

    /// A fraction before which a cast meets no wanted disc, or `None` if it meets none by `limit`.
    fn first_fraction(&self, swept: &SweptBounds, mut limit: f32) -> Option<f32> {
        if !self.tags.in_use.matches(self.wanted) {
            return None;
        }
        let Some(GridTree { tree, .. }) = self.tree() else { return Some(0.0) };
        let (grid, last, mut first, mut test) = (self.grid, limit, None, None);
        tree.cast(swept, self.wanted, &mut limit, &mut |leaf, entry, limit| {
            let may_meet = test.get_or_insert_with(|| swept.circle_test());
            if leaf
                .iter()
                .any(|&it| may_meet(grid.center(it as usize), grid.radius(it as usize), last))
            {
                // Only an earlier leaf is of any further interest.
                (first, *limit) = (Some(entry), entry.next_down());
            }
        });
        first
    }

    /// How many unwanted discs may be passed before the tree is built.
    #[inline]
    fn most_passed(&self) -> usize {
        self.grid.len() / DISCS_PER_PASSED + 128
    }

    /// The tree, if it is built or has become worth building.
    #[inline]
    fn tree(&self) -> Option<&'a GridTree> {
        let is_due = || self.tags.passed.load(Relaxed) > self.most_passed();
        self.tags.tree.get().or_else(|| is_due().then(|| self.built_tree()))
    }

    #[inline]
    fn built_tree(&self) -> &'a GridTree {
        self.tags.tree.get_or_init(|| self.tags.build_tree(self.grid))
    }
}
