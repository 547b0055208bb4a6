//! The region that a nearest-first search has yet to cover.

use glam::Vec2;

use crate::math::Aabb;

/// The points of `bounds` that are within `reach` of `center`. A search shrinks the reach as it
/// finds things. The tests are conservative, so that rounding never drops an equally near shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchRegion {
    pub center: Vec2,
    pub reach: f32,
    pub bounds: Aabb,
}

impl SearchRegion {
    pub fn new(center: Vec2, reach: f32) -> Self {
        let rounding = 4.0 * f32::EPSILON * (reach + center.abs().element_sum());
        Self { center, reach, bounds: Aabb::around(center, reach + rounding) }
    }

    /// Whether a circle is within reach, given the square of the distance to its centre.
    #[inline]
    pub fn reaches(&self, distance_squared: f32, radius: f32) -> bool {
        let reach = self.reach + radius;
        distance_squared <= reach * reach * (1.0 + 16.0 * f32::EPSILON)
    }

    /// The square of the distance to the part of `aabb` that is in the region, or infinity.
    #[inline]
    pub(super) fn distance_squared(&self, aabb: Aabb) -> f32 {
        let (low, high) = (aabb.min.max(self.bounds.min), aabb.max.min(self.bounds.max));
        let nearest = self.center.max(low).min(high);
        if low.cmple(high).all() { nearest.distance_squared(self.center) } else { f32::INFINITY }
    }
}
