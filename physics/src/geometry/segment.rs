use glam::Vec2;

use super::{Convex, limits};
use crate::error::Result;

/// A line segment that collides on both sides. It has no mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "b2Segment")]
pub struct Segment {
    points: [Vec2; 2],
    /// The outward normal of the right side, and then of the left.
    normals: [Vec2; 2],
}

impl Segment {
    /// The segment between two local points.
    ///
    /// # Errors
    /// If the points coincide, or are outside the [limits](crate::Geometry#limits).
    pub fn new(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Result<Self> {
        let (a, b) = (limits::point("a", a)?, limits::point("b", b)?);
        let normal = limits::edge_normal("distance from a to b", a, b)?;
        Ok(Self { points: [a, b], normals: [normal, -normal] })
    }

    /// The two ends, in the local frame.
    #[inline]
    pub fn points(&self) -> [Vec2; 2] {
        self.points
    }

    /// The unit normal on the right of the way from the first point to the second.
    #[inline]
    pub fn normal(&self) -> Vec2 {
        self.normals[0]
    }

    pub(super) fn midpoint(&self) -> Vec2 {
        self.points[0].midpoint(self.points[1])
    }

    #[inline]
    pub(crate) fn convex(&self) -> Convex<'_> {
        Convex { vertices: &self.points, normals: &self.normals, radius: 0.0 }
    }
}
