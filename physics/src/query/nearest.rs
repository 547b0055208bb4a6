//! The shapes near a point.

use std::cmp::Ordering;

use glam::Vec2;

use super::Query;
use crate::broad_phase::Candidate;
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
    pub(super) fn is_before(&self, other: &Self) -> bool {
        (self.distance, self.shape) < (other.distance, other.shape)
    }

    fn order(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then(self.shape.cmp(&other.shape))
    }
}

impl Query<'_> {
    pub fn within_radius(self, center: Vec2, radius: f32) -> impl Iterator<Item = Neighbor> {
        let region = SearchRegion::new(center, radius);
        let near = self.broad_phase.query(self.selection(), region.bounds().into());
        near.filter_map(move |candidate| self.neighbor_in(&region, candidate))
    }

    #[inline]
    pub fn nearest(
        &self,
        mut region: SearchRegion<'_>,
        mut accept: impl FnMut(&Neighbor) -> bool,
    ) -> Option<Neighbor> {
        let mut best = None;
        self.search(&mut region, |found, region| {
            if best.is_none_or(|best| found.is_before(&best)) && accept(&found) {
                (best, region.reach) = (Some(found), found.distance);
            }
        });
        best
    }

    /// Fills the empty list `best`, nearest first.
    pub fn k_nearest(
        &self,
        mut region: SearchRegion<'_>,
        count: usize,
        mut accept: impl FnMut(&Neighbor) -> bool,
        best: &mut Vec<Neighbor>,
    ) {
        if count == 0 {
            return;
        }
        // Once the list is full, it is a binary heap with the farthest on top.
        self.search(&mut region, |found, region| {
            let is_full = best.len() == count;
            if is_full && !found.is_before(&best[0]) || !accept(&found) {
                return;
            }
            if is_full {
                replace_farthest(best, found);
            } else {
                best.push(found);
                if best.len() < count {
                    return;
                }
                best.sort_unstable_by(|a, b| b.order(a));
            }
            region.reach = best[0].distance;
        });
        best.sort_unstable_by(Neighbor::order);
    }

    /// Calls `offer` on the shapes in `region`, roughly nearest first. It may shrink the region.
    #[inline]
    pub(super) fn search(
        &self,
        region: &mut SearchRegion<'_>,
        mut offer: impl FnMut(Neighbor, &mut SearchRegion<'_>),
    ) {
        self.broad_phase.search(self.selection(), region, |candidate, region| {
            if let Some(found) = self.neighbor_in(region, candidate) {
                offer(found, region);
            }
        });
    }

    /// Measures a candidate, unless it is out of reach or the filter refuses it.
    #[inline]
    pub(super) fn neighbor_in(
        &self,
        region: &SearchRegion<'_>,
        candidate: Candidate,
    ) -> Option<Neighbor> {
        let (Candidate { shape, circle }, from) = (candidate, region.center);
        let may_reach = |(center, radius)| region.reaches(from.distance_squared(center), radius);
        if !(circle.is_none_or(may_reach) && self.accepts(shape)) {
            return None;
        }
        let found = match circle {
            Some((center, radius)) => self.measure_circle(shape, center, radius, from),
            None => self.measure(shape, from),
        };
        (found.distance <= region.reach).then_some(found)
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

/// Replaces the top of a binary heap that has its farthest neighbour there.
fn replace_farthest(heap: &mut [Neighbor], new: Neighbor) {
    let mut hole = 0;
    loop {
        let children = 2 * hole + 1..heap.len().min(2 * hole + 3);
        match children.max_by(|&a, &b| heap[a].order(&heap[b])) {
            Some(child) if new.is_before(&heap[child]) => (heap[hole], hole) = (heap[child], child),
            _ => return heap[hole] = new,
        }
    }
}
