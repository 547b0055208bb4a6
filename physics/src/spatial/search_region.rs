//! The region that a nearest-first search has yet to cover.

use glam::Vec2;

use super::Shadows;
use crate::error::check;
use crate::math::{self, Aabb};
use crate::simd::*;

/// What a squared reach is multiplied by, to cover the rounding of a squared distance.
const SLACK: f32 = 1.0 + 16.0 * f32::EPSILON;

/// The points that are within `reach` of `center`. A search shrinks the reach as it finds things.
/// The tests are conservative, so that rounding never drops an equally near shape.
#[derive(Debug)]
pub(crate) struct SearchRegion<'a> {
    pub center: Vec2,
    pub reach: f32,
    /// The centre, widened by the rounding error of the boxes around it.
    pub(super) padded_center: Aabb,
    /// For a search that wants only what the centre can see, the parts that are known to be hidden.
    pub shadows: Option<&'a mut Shadows>,
}

impl SearchRegion<'_> {
    #[inline]
    pub fn new(center: Vec2, reach: f32) -> Self {
        // Longer than any distance between valid points, and still safe to square.
        let reach = math::min(reach, 4.0 * check::HUGE);
        let rounding = 4.0 * f32::EPSILON * center.abs().element_sum();
        Self { center, reach, padded_center: Aabb::around(center, rounding), shadows: None }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.padded_center.expanded(self.reach * SLACK)
    }

    /// Whether a circle is within reach, given the square of the distance to its centre.
    #[inline(always)]
    pub fn reaches(&self, distance_squared: f32, radius: f32) -> bool {
        let reach = self.reach + radius;
        distance_squared <= reach * reach * SLACK
    }

    #[inline(always)]
    pub(super) fn reaches_lanes<S: Simd>(
        &self,
        squared: f32x8<S>,
        radius: f32x8<S>,
    ) -> mask32x8<S> {
        let reach = radius + self.reach;
        squared.simd_le(reach * reach * SLACK)
    }

    /// Whether all of a box is known to be hidden from the centre.
    #[inline(always)]
    pub fn hides(&self, aabb: impl FnOnce() -> Aabb) -> bool {
        self.shadows.as_ref().is_some_and(|shadows| shadows.hide(aabb()))
    }

    /// The square of the distance to `aabb`.
    #[inline]
    pub(super) fn distance_squared(&self, aabb: Aabb) -> f32 {
        let Aabb { min, max } = self.padded_center;
        (aabb.min - max).max(min - aabb.max).max(Vec2::ZERO).length_squared()
    }
}
