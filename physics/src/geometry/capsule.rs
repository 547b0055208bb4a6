use glam::Vec2;

use super::{Convex, MassData, Segment, limits};
use crate::error::Result;

/// All points within a radius of a segment: a rectangle with a half circle on each end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "b2Capsule")]
pub struct Capsule {
    axis: Segment,
    radius: f32,
}

impl Capsule {
    /// The capsule whose half circles are centred on two local points.
    ///
    /// # Errors
    /// If the points coincide, or a value is outside the [limits](crate::Geometry#limits).
    pub fn new(a: impl Into<Vec2>, b: impl Into<Vec2>, radius: f32) -> Result<Self> {
        Ok(Self { axis: Segment::new(a, b)?, radius: limits::length("radius", radius)? })
    }

    /// The centres of the two half circles, in the local frame.
    #[inline]
    pub fn centers(&self) -> [Vec2; 2] {
        self.axis.points()
    }

    /// The radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The capsule with its radius reduced by `by`, but to no less than half.
    pub(crate) fn shrunk(self, by: f32) -> Self {
        Self { radius: crate::math::max(self.radius - by, 0.5 * self.radius), ..self }
    }

    pub(crate) fn centroid(&self) -> Vec2 {
        self.axis.midpoint()
    }

    pub(super) fn mass_data(&self, density: f32) -> MassData {
        // The midpoint is the exact centre, free of the rounding error of the integrals.
        MassData { center: self.centroid(), ..self.convex().mass_data(density) }
    }

    #[inline]
    pub(crate) fn convex(&self) -> Convex<'_> {
        Convex { radius: self.radius, ..self.axis.convex() }
    }
}
