//! The region that a cast covers.

use glam::{DVec2, Vec2};

/// A box that moves in a straight line. For a ray, the box is a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweptBounds {
    pub origin: Vec2,
    pub translation: Vec2,
    pub half_extent: Vec2,
}

impl SweptBounds {
    /// A cheap test of whether the box may meet a circle by a given fraction of the translation.
    /// It may give a false positive, and is false for a circle with a NaN.
    #[inline]
    pub fn circle_test(&self) -> impl Fn(Vec2, f32, f32) -> bool + use<> {
        // In double precision, so that a long ray stays thin.
        let (origin, travel) = (self.origin.as_dvec2(), self.translation.as_dvec2());
        let (along, length) = (travel.normalize_or(DVec2::X), travel.length());
        let [half_length, half_width] =
            [along, along.perp()].map(|axis| axis.abs().dot(self.half_extent.as_dvec2()));
        move |center, radius, fraction| {
            let offset = center.as_dvec2() - origin;
            let ahead = along.dot(offset);
            // The exact test that follows rounds in single precision.
            let radius = f64::from(radius) + 1e-6 * ahead.abs();
            along.perp_dot(offset).abs() <= radius + half_width
                && ahead >= -(radius + half_length)
                && ahead <= radius + half_length + f64::from(fraction) * length
        }
    }
}
