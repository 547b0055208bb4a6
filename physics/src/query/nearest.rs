//! The shapes near a point.

use glam::Vec2;

use super::{LazyOccupancy, Query};
use crate::broad_phase::{Candidate, ShapeSet};
use crate::geometry::{CollisionForm, Geometry, SurfaceOffset};
use crate::id::{BodyId, ShapeId};
use crate::math::max;
use crate::spatial::SearchRegion;

/// A shape near a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbor {
    /// The shape.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The shape's user data.
    pub user_data: u64,
    /// The shape's point that is nearest to the one asked about.
    pub point: Vec2,
    /// How far that is: the distance to the surface, or zero from inside.
    pub distance: f32,
}

impl Neighbor {
    /// Orders by distance, then by id.
    #[inline]
    fn is_before(&self, other: &Self) -> bool {
        (self.distance, self.shape) < (other.distance, other.shape)
    }
}

impl Query<'_> {
    pub fn within_radius(self, center: Vec2, radius: f32) -> impl Iterator<Item = Neighbor> {
        let near = self.near(SearchRegion::new(center, radius).bounds.into());
        near.map(move |shape| self.measure(shape, center)).filter(move |it| it.distance <= radius)
    }

    pub fn nearest(
        &self,
        region: SearchRegion,
        occupancy: &LazyOccupancy,
        mut accept: impl FnMut(&Neighbor) -> bool,
    ) -> Option<Neighbor> {
        let mut best = None;
        self.search(region, occupancy, |found, reach| {
            if best.is_none_or(|best| found.is_before(&best)) && accept(&found) {
                (best, *reach) = (Some(found), found.distance);
            }
        });
        best
    }

    /// Fills the empty list `best`, nearest first.
    pub fn k_nearest(
        &self,
        region: SearchRegion,
        count: usize,
        occupancy: &LazyOccupancy,
        mut accept: impl FnMut(&Neighbor) -> bool,
        best: &mut Vec<Neighbor>,
    ) {
        let Some(last) = count.checked_sub(1) else { return };
        self.search(region, occupancy, |found, reach| {
            if best.get(last).is_none_or(|worst| found.is_before(worst)) && accept(&found) {
                best.truncate(last);
                best.insert(best.partition_point(|it| it.is_before(&found)), found);
                *reach = best.get(last).map_or(*reach, |worst| worst.distance);
            }
        });
    }

    /// Calls `offer` on the shapes within reach, roughly nearest first. It may shorten the reach.
    #[inline]
    fn search(
        &self,
        mut region: SearchRegion,
        occupancy: &LazyOccupancy,
        mut offer: impl FnMut(Neighbor, &mut f32),
    ) {
        let mut refused = 0;
        let mut visit = |Candidate { shape, circle }, region: &mut SearchRegion| {
            if !self.accepts(shape) {
                refused += 1;
                return;
            }
            let found = match circle {
                Some((center, radius)) => self.measure_circle(shape, center, radius, region.center),
                None => self.measure(shape, region.center),
            };
            if found.distance <= region.reach {
                offer(found, &mut region.reach);
            }
        };

        if let Some(bounds) = occupancy.narrow(&region, self.filter.mask) {
            let mut moving = SearchRegion { bounds, ..region };
            self.broad_phase.search(ShapeSet::MOVING, &mut moving, &mut visit);
            region.reach = moving.reach;
        }
        self.broad_phase.search(self.with_sensors(ShapeSet::STATIC), &mut region, visit);
        occupancy.count_rejected(refused, self.model, self.broad_phase);
    }

    fn measure(&self, shape: ShapeId, from: Vec2) -> Neighbor {
        let (geometry, at) = self.placed(shape);
        if let Geometry::Circle(circle) = geometry {
            let center = at.world_point(circle.center());
            return self.measure_circle(shape, center, circle.radius(), from);
        }
        let (local, form) = (at.local_point(from), geometry.form());
        let SurfaceOffset { normal, distance } = match form {
            CollisionForm::Bounded(convex) => convex.offset(local),
            CollisionForm::Unbounded(plane) => {
                SurfaceOffset { normal: plane.normal(), distance: plane.signed_distance(local) }
            }
        };
        self.neighbor(shape, from, at.rotation * normal, distance - form.radius())
    }

    #[inline]
    fn measure_circle(&self, shape: ShapeId, center: Vec2, radius: f32, from: Vec2) -> Neighbor {
        let SurfaceOffset { normal, distance } = SurfaceOffset::along(from - center, Vec2::X);
        self.neighbor(shape, from, normal, distance - radius)
    }

    /// `from` is `gap` along the shape's outward `normal`.
    #[inline]
    fn neighbor(&self, shape: ShapeId, from: Vec2, normal: Vec2, gap: f32) -> Neighbor {
        let (info, distance) = (&self.model.shapes.info[shape], max(gap, 0.0));
        let point = from - distance * normal;
        Neighbor { shape, body: info.body, user_data: info.user_data, point, distance }
    }
}
