//! The steps that the routines for a shape against a circle share.

use glam::Vec2;

use super::{Manifold, ManifoldPoint, Tolerance};
use crate::geometry::{Circle, SurfaceOffset};
use crate::math::{Rot, Transform};

/// Circle B in the local frame of shape A.
pub(super) struct LocalCircle {
    /// The centre in A's frame.
    pub center: Vec2,
    world_center: Vec2,
    rotation_a: Rot,
    radius: f32,
}

impl LocalCircle {
    #[inline]
    pub fn new(transform_a: Transform, b: &Circle, transform_b: Transform) -> Self {
        // Subtracting the positions first keeps the precision of shapes far from the origin.
        let arm = transform_b.rotation * b.center();
        let from_a = transform_b.position - transform_a.position + arm;
        Self {
            center: transform_a.rotation.inverse() * from_a,
            world_center: transform_b.position + arm,
            rotation_a: transform_a.rotation,
            radius: b.radius(),
        }
    }

    /// The world manifold, given the local `offset` of the centre from A's core. The id is always
    /// zero, so a circle keeps its warm start while it rolls round a corner.
    #[inline]
    pub fn contact(&self, offset: SurfaceOffset, radius_a: f32, tolerance: Tolerance) -> Manifold {
        let (normal, radii) = (self.rotation_a * offset.normal, [radius_a, self.radius]);
        let point = ManifoldPoint::new(self.world_center, normal, offset.distance, radii, 0);
        Manifold::from_point(normal, point, tolerance.speculative_distance())
    }
}
