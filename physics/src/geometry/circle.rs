use std::f32::consts::PI;

use glam::Vec2;

use super::{Convex, MassData, limits};
use crate::error::Result;

/// A solid circle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "b2Circle")]
pub struct Circle {
    center: Vec2,
    radius: f32,
}

impl Circle {
    /// A circle around a local point.
    ///
    /// # Errors
    /// If a value is outside the [limits](crate::Geometry#limits).
    pub fn new(center: impl Into<Vec2>, radius: f32) -> Result<Self> {
        let center = limits::point("center", center)?;
        Ok(Self { center, radius: limits::length("radius", radius)? })
    }

    /// The centre, in the local frame.
    #[inline]
    pub fn center(&self) -> Vec2 {
        self.center
    }

    /// The radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether `point` is in the circle or on its rim. Takes no square root.
    #[inline]
    #[doc(alias = "b2PointInCircle")]
    pub fn contains_point(&self, point: impl Into<Vec2>) -> bool {
        self.overlaps_circle(point, 0.0)
    }

    /// Whether this circle shares a point with another in the same frame. Takes no square root.
    #[inline]
    pub fn overlaps_circle(&self, center: impl Into<Vec2>, radius: f32) -> bool {
        let reach = self.radius + radius;
        self.center.distance_squared(center.into()) <= reach * reach
    }

    pub(super) fn mass_data(&self, density: f32) -> MassData {
        let squared = self.radius * self.radius;
        let mass = density * PI * squared;
        MassData { mass, center: self.center, rotational_inertia: 0.5 * mass * squared }
    }

    #[inline]
    pub(crate) fn convex(&self) -> Convex<'_> {
        Convex { vertices: std::slice::from_ref(&self.center), normals: &[], radius: self.radius }
    }
}
