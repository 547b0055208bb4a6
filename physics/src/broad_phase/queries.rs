//! Overlap, cast and nearest-first queries over all the structures of the spatial index.
//!
//! They give candidates, which the caller must test exactly. Their order follows the layout of the
//! trees, so no result may depend on it.

use std::ops::ControlFlow;

use glam::Vec2;

use super::tagged_grid::TaggedGrid;
use super::{BroadPhase, Disc, Selection, ShapeSet};
use crate::id::ShapeId;
use crate::math::Aabb;
use crate::spatial::{AabbTree, BandedAabb, Member, SearchRegion, SweptBounds, Tags};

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
    fn of_parked(member: &Member<Disc>) -> Self {
        Self { shape: member.item.shape, circle: Some((member.center, member.radius)) }
    }
}

impl BroadPhase {
    /// The shapes that may overlap `region`.
    #[inline]
    pub fn query<S: Into<Selection>>(
        &self,
        selection: S,
        region: BandedAabb,
    ) -> impl Iterator<Item = Candidate> {
        let Selection { set, wanted } = selection.into();
        let within = |part| if set.contains(part) { region } else { Aabb::EMPTY.into() };
        let moving = within(ShapeSet::MOVING - ShapeSet::GRID);
        let in_trees = self.trees.fixed.query_tagged(within(ShapeSet::STATIC), wanted);
        let in_trees = in_trees.chain(self.trees.moving.query_tagged(moving, wanted));
        let in_trees = in_trees
            .filter(move |&it| self.trees.band(it).is_none_or(|band| band.overlaps(region.aabb)))
            .map(Candidate::of_shape);
        let in_grid = self.grid(wanted).query(within(ShapeSet::GRID)).map(|it| self.in_grid(it));
        let parked = self.discs.parked.query_tagged(moving, wanted).map(Candidate::of_parked);
        let sensors = self.sensors.query(within(ShapeSet::SENSORS), wanted);
        in_trees.chain(in_grid).chain(parked).chain(sensors.map(Candidate::of_shape))
    }

    /// Like [`Self::query`], for a caller that needs only the ids.
    #[inline]
    pub fn shapes_near<S: Into<Selection>>(
        &self,
        selection: S,
        region: BandedAabb,
    ) -> impl Iterator<Item = ShapeId> {
        self.query(selection, region).map(|candidate| candidate.shape)
    }

    /// Visits what [`Self::query`] finds, and faster. The order depends on the queries made before.
    #[inline]
    pub fn visit_unordered(
        &self,
        Selection { set, wanted }: Selection,
        aabb: Aabb,
        mut visit: impl FnMut(Candidate) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if set.contains(ShapeSet::GRID) {
            self.grid(wanted).visit_unordered(aabb, |index| visit(self.in_grid(index)))?;
        }
        self.query(Selection { set: set - ShapeSet::GRID, wanted }, aabb.into()).try_for_each(visit)
    }

    /// A box that holds the solid shapes which match `wanted`.
    pub fn solid_bounds(&self, wanted: Tags) -> Aabb {
        let discs = self.grid(wanted).bounds().union(self.discs.parked.bounds(wanted));
        self.trees_of(ShapeSet::SOLID).fold(discs, |all, it| all.union(it.bounds_matching(wanted)))
    }

    /// Prepares for `count` searches, so that no worker has to wait while another does.
    pub fn expect_searches(&self, count: usize) {
        self.grid(Tags::ALL).expect_searches(count);
    }

    /// Visits the shapes that a moving box may meet, with the greatest fraction of its translation
    /// that still counts. That starts at 1, and `visit` may lower it.
    #[inline]
    pub fn cast(
        &self,
        selection: impl Into<Selection>,
        swept: &SweptBounds,
        mut visit: impl FnMut(ShapeId, &mut f32),
    ) {
        let (Selection { set, wanted }, limit) = (selection.into(), &mut 1.0);
        // Discs first: a crowd stops a cast within a few cells, which culls most of the trees.
        if set.contains(ShapeSet::MOVING) {
            let discs = self.discs.grid.items();
            self.grid(wanted).cast(swept, limit, |index, limit| visit(discs[index].shape, limit));
            self.discs.parked.cast(swept, wanted, limit, |disc, limit| visit(disc.shape, limit));
        }
        for tree in self.trees_of(set) {
            tree.cast_tagged(swept, wanted, limit, |shape, _, limit| {
                if self.trees.band(shape).is_none_or(|band| band.meets(swept, *limit)) {
                    visit(shape, limit);
                }
            });
        }
        if set.contains(ShapeSet::SENSORS) {
            self.sensors.cast(swept, wanted, limit, &mut visit);
        }
    }

    /// Visits the shapes that may be in `region`, roughly nearest first. `visit` may shrink it.
    #[inline]
    pub fn search(
        &self,
        Selection { set, wanted }: Selection,
        region: &mut SearchRegion<'_>,
        mut visit: impl FnMut(Candidate, &mut SearchRegion<'_>),
    ) {
        if set.contains(ShapeSet::MOVING) {
            self.grid(wanted).search(region, |index, region| visit(self.in_grid(index), region));
            let parked = &self.discs.parked;
            parked.search(wanted, region, |it, region| visit(Candidate::of_parked(it), region));
        }
        for tree in self.trees_of(set) {
            tree.search(wanted, region, |shape, region| {
                if self.trees.band(shape).is_none_or(|band| band.is_within(region)) {
                    visit(Candidate::of_shape(shape), region);
                }
            });
        }
        if set.contains(ShapeSet::SENSORS) {
            let mut visit = |shape, region: &mut SearchRegion<'_>| {
                visit(Candidate::of_shape(shape), region);
            };
            self.sensors.search(wanted, region, &mut visit);
        }
    }

    #[inline]
    fn grid(&self, wanted: Tags) -> TaggedGrid<'_> {
        TaggedGrid::new(&self.discs.grid, &self.discs.tags, wanted)
    }

    #[inline]
    fn in_grid(&self, index: usize) -> Candidate {
        let grid = &self.discs.grid;
        let circle = Some((grid.center(index), grid.radius(index)));
        Candidate { shape: grid.items()[index].shape, circle }
    }

    #[inline]
    fn trees_of(&self, set: ShapeSet) -> impl Iterator<Item = &AabbTree<ShapeId>> {
        let trees = [(ShapeSet::STATIC, &self.trees.fixed), (ShapeSet::MOVING, &self.trees.moving)];
        trees.into_iter().filter(move |it| set.contains(it.0)).map(|it| it.1)
    }
}
