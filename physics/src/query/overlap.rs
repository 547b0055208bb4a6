//! The shapes that share a point with a point, a box or a shape.

use glam::Vec2;

use super::Query;
use crate::collide;
use crate::geometry::{Geometry, Polygon, limits};
use crate::id::ShapeId;
use crate::math::{Aabb, Transform};
use crate::spatial::BandedAabb;

impl Query<'_> {
    pub fn overlap_point(self, point: Vec2) -> impl Iterator<Item = ShapeId> {
        self.near(Aabb::around(point, 0.0).into()).filter(move |&shape| {
            let (geometry, at) = self.placed(shape);
            geometry.contains_point(at.local_point(point))
        })
    }

    pub fn overlap_aabb(self, aabb: Aabb) -> impl Iterator<Item = ShapeId> {
        self.near(aabb.into()).filter(move |&shape| {
            let (geometry, at) = self.placed(shape);
            overlaps_box(geometry, at, aabb)
        })
    }

    pub fn overlap_shape(self, probe: Geometry, pose: Transform) -> impl Iterator<Item = ShapeId> {
        self.near(BandedAabb::of(&probe, pose, self.model.settings.length_scale)).filter(
            move |&shape| {
                let (geometry, at) = self.placed(shape);
                collide::overlap(geometry, at, &probe, pose)
            },
        )
    }
}

fn overlaps_box(geometry: &Geometry, at: Transform, aabb: Aabb) -> bool {
    match geometry {
        Geometry::Circle(circle) => {
            let center = at.world_point(circle.center());
            let nearest = center.max(aabb.min).min(aabb.max);
            center.distance_squared(nearest) <= circle.radius() * circle.radius()
        }
        Geometry::HalfPlane(plane) => {
            let faces_up = (at.rotation * plane.normal()).cmpgt(Vec2::ZERO);
            plane.contains_point(at.local_point(Vec2::select(faces_up, aabb.min, aabb.max)))
        }
        _ => {
            let bounds = geometry.aabb(at);
            aabb.contains(bounds)
                || aabb.overlaps(bounds) && overlaps_box_exactly(geometry, at, bounds, aabb)
        }
    }
}

/// The exact test, on just the part of the box near the shape: a huge box would lose precision.
fn overlaps_box_exactly(geometry: &Geometry, at: Transform, bounds: Aabb, aabb: Aabb) -> bool {
    let near = bounds.expanded(bounds.size().element_sum());
    let part = Aabb { min: aabb.min.max(near.min), max: aabb.max.min(near.max) };
    let half = (0.5 * part.size()).to_array().map(limits::clamp_length);
    Polygon::make_box(half[0], half[1]).is_ok_and(|part_box| {
        collide::overlap(geometry, at, &part_box.into(), Transform::from_position(part.center()))
    })
}
