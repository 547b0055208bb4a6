//! Overlap, cast and nearest-first queries over all the structures of the spatial index.
//!
//! They give candidates, which the caller must test exactly. Their order follows the layout of the
//! trees, so no result may depend on it.

use glam::Vec2;

use super::{BroadPhase, Disc};
use crate::id::ShapeId;
use crate::math::Aabb;
use crate::spatial::{AabbTree, BandedAabb, SearchRegion, SweptBounds};

bitflags::bitflags! {
    /// Which shapes a query searches.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ShapeSet: u8 {
        /// The solid shapes of static bodies.
        const STATIC = 1 << 0;
        /// The discs in the grid. Only [`BroadPhase::query`] can leave these out of `MOVING`.
        const GRID = 1 << 3;
        /// The solid shapes of dynamic and kinematic bodies, awake or not, discs included.
        const MOVING = 1 << 1 | Self::GRID.bits();
        const SENSORS = 1 << 2;
        const SOLID = Self::STATIC.bits() | Self::MOVING.bits();
    }
}

/// A shape that the index has found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub shape: ShapeId,
    /// A disc's centre and radius. They spare the caller a look-up of its geometry and pose.
    pub circle: Option<(Vec2, f32)>,
}

impl Candidate {
    #[inline]
    fn of_shape(shape: ShapeId) -> Self {
        Self { shape, circle: None }
    }

    #[inline]
    fn of_disc(disc: Disc, center: Vec2, radius: f32) -> Self {
        Self { shape: disc.shape, circle: Some((center, radius)) }
    }
}

impl BroadPhase {
    /// The shapes that may overlap `region`.
    #[inline]
    pub fn query(&self, set: ShapeSet, region: BandedAabb) -> impl Iterator<Item = Candidate> {
        let within = |part| if set.contains(part) { region } else { Aabb::EMPTY.into() };
        let (grid, moving) = (&self.discs.grid, within(ShapeSet::MOVING - ShapeSet::GRID));
        let in_trees = self.trees.fixed.query_banded(within(ShapeSet::STATIC));
        let in_trees = in_trees.chain(self.trees.moving.query_banded(moving));
        let in_trees = in_trees
            .filter(move |&it| self.trees.band(it).is_none_or(|band| band.overlaps(region.aabb)))
            .map(Candidate::of_shape);
        let in_grid = grid.query(within(ShapeSet::GRID)).map(|index| {
            Candidate::of_disc(grid.items()[index], grid.center(index), grid.radius(index))
        });
        let parked = self.discs.parked.query(moving);
        let parked = parked.map(|it| Candidate::of_disc(it.item, it.center, it.radius));
        let sensors =
            self.sensors.tree.query_banded(within(ShapeSet::SENSORS)).map(Candidate::of_shape);
        in_trees.chain(in_grid).chain(parked).chain(sensors)
    }

    /// Like [`Self::query`], for a caller that needs only the ids.
    #[inline]
    pub fn shapes_near(&self, set: ShapeSet, region: BandedAabb) -> impl Iterator<Item = ShapeId> {
        self.query(set, region).map(|candidate| candidate.shape)
    }

    /// Visits the shapes that a moving box may meet, with the greatest fraction of its translation
    /// that still counts. That starts at 1, and `visit` may lower it.
    #[inline]
    pub fn cast(
        &self,
        set: ShapeSet,
        swept: &SweptBounds,
        mut visit: impl FnMut(ShapeId, &mut f32),
    ) {
        let mut limit = 1.0;
        // Discs first: a crowd stops a cast within a few cells, which culls most of the trees.
        if set.contains(ShapeSet::MOVING) {
            self.discs.grid.cast(swept, &mut limit, |disc, limit| visit(disc.shape, limit));
            self.discs.parked.cast(swept, &mut limit, |disc, limit| visit(disc.shape, limit));
        }
        let SweptBounds { origin, translation, half_extent } = *swept;
        for tree in self.trees_of(set) {
            tree.cast_with_limit(origin, translation, half_extent, limit, |shape, _, _| {
                visit(shape, &mut limit);
                limit
            });
        }
    }

    /// Visits the shapes that may be in `region`, roughly nearest first. `visit` may shrink it.
    #[inline]
    pub fn search(
        &self,
        set: ShapeSet,
        region: &mut SearchRegion,
        mut visit: impl FnMut(Candidate, &mut SearchRegion),
    ) {
        if set.contains(ShapeSet::MOVING) {
            let mut visit_disc = |disc, center, radius, region: &mut SearchRegion| {
                visit(Candidate::of_disc(disc, center, radius), region);
            };
            self.discs.grid.search(region, &mut visit_disc);
            self.discs.parked.search(region, &mut visit_disc);
        }
        for tree in self.trees_of(set) {
            tree.search(region, |shape, region| visit(Candidate::of_shape(shape), region));
        }
    }

    /// Visits every shape of `set`, with a box that holds it.
    pub fn for_each(&self, set: ShapeSet, mut visit: impl FnMut(Aabb, ShapeId)) {
        if set.contains(ShapeSet::MOVING) {
            let grid = &self.discs.grid;
            for (index, disc) in grid.items().iter().enumerate().filter(|it| grid.is_live(it.0)) {
                visit(Aabb::around(grid.center(index), grid.radius(index)), disc.shape);
            }
            self.discs.parked.traverse(|_| true, |member| visit(member.aabb(), member.item.shape));
        }
        self.trees_of(set).for_each(|tree| tree.traverse(|_| true, &mut visit));
    }

    #[inline]
    fn trees_of(&self, set: ShapeSet) -> impl Iterator<Item = &AabbTree<ShapeId>> {
        let trees = [
            (ShapeSet::STATIC, &self.trees.fixed),
            (ShapeSet::MOVING, &self.trees.moving),
            (ShapeSet::SENSORS, &self.sensors.tree),
        ];
        trees.into_iter().filter(move |it| set.contains(it.0)).map(|it| it.1)
    }
}
