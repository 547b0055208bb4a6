use glam::Vec2;

use super::limits::{self, MAX_LENGTH};
use crate::error::{Result, check};
use crate::math::{Aabb, Transform};

/// Everything on one side of an endless line: the edge of a world. For static bodies only.
///
/// A point `p` is solid when `normal · p ≤ offset`. A shape collides however deep inside it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HalfPlane {
    normal: Vec2,
    offset: f32,
}

impl HalfPlane {
    /// Stands in for infinity in bounds, so that their sums and areas stay finite.
    pub(super) const MAX_EXTENT: f32 = 1e12;

    /// Solid on the left of the way from `a` to `b`, like an edge of an anticlockwise polygon.
    /// Swapping the points swaps the sides.
    ///
    /// # Errors
    /// If the points coincide. This and the other constructors also refuse values outside the
    /// [limits](crate::Geometry#limits).
    pub fn from_points(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Result<Self> {
        let (a, b) = (limits::point("a", a)?, limits::point("b", b)?);
        let normal = limits::edge_normal("distance from a to b", a, b)?;
        Ok(Self { normal, offset: normal.dot(a.midpoint(b)) })
    }

    /// Solid at `y` and below: a floor.
    ///
    /// # Errors
    /// If it is outside the [limits](crate::Geometry#limits).
    pub fn below(y: f32) -> Result<Self> {
        Self::axis_aligned("y", y, Vec2::Y)
    }

    /// Solid at `y` and above: a ceiling.
    ///
    /// # Errors
    /// If it is outside the [limits](crate::Geometry#limits).
    pub fn above(y: f32) -> Result<Self> {
        Self::axis_aligned("y", y, Vec2::NEG_Y)
    }

    /// Solid at `x` and to its left.
    ///
    /// # Errors
    /// If it is outside the [limits](crate::Geometry#limits).
    pub fn left_of(x: f32) -> Result<Self> {
        Self::axis_aligned("x", x, Vec2::X)
    }

    /// Solid at `x` and to its right.
    ///
    /// # Errors
    /// If it is outside the [limits](crate::Geometry#limits).
    pub fn right_of(x: f32) -> Result<Self> {
        Self::axis_aligned("x", x, Vec2::NEG_X)
    }

    pub(crate) fn from_parts(normal: Vec2, offset: f32) -> Result<Self> {
        let offset = check::range("offset", offset, -2.0 * MAX_LENGTH, 2.0 * MAX_LENGTH)?;
        Ok(Self { normal: limits::direction("normal", normal)?, offset })
    }

    fn axis_aligned(name: &'static str, coordinate: f32, normal: Vec2) -> Result<Self> {
        let coordinate = check::range(name, coordinate, -MAX_LENGTH, MAX_LENGTH)?;
        Ok(Self { normal, offset: coordinate * normal.element_sum() })
    }

    /// The unit normal, which points out of the solid side.
    #[inline]
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// How far the boundary lies from the local origin, along the normal.
    #[inline]
    pub fn offset(&self) -> f32 {
        self.offset
    }

    /// How far a local point is outside the boundary: negative on the solid side.
    #[inline]
    pub fn signed_distance(&self, point: impl Into<Vec2>) -> f32 {
        self.normal.dot(point.into()) - self.offset
    }

    /// Whether a local point is on the solid side or on the boundary. Costs one dot product.
    #[inline]
    pub fn contains_point(&self, point: impl Into<Vec2>) -> bool {
        self.signed_distance(point) <= 0.0
    }

    /// Whether a circle touches the boundary, crosses it, or lies wholly on the solid side.
    /// Costs one dot product.
    #[inline]
    pub fn overlaps_circle(&self, center: impl Into<Vec2>, radius: f32) -> bool {
        self.signed_distance(center) <= radius
    }

    /// The point of the boundary that is nearest to the local origin.
    #[inline]
    pub(crate) fn anchor(&self) -> Vec2 {
        self.offset * self.normal
    }

    pub(super) fn aabb(&self, transform: Transform) -> Aabb {
        let normal = transform.rotation * self.normal;
        let face = transform.world_point(self.anchor());
        let mut aabb = Aabb::around(Vec2::ZERO, Self::MAX_EXTENT);
        for axis in 0..2 {
            if normal[1 - axis] == 0.0 {
                let side = if normal[axis] > 0.0 { &mut aabb.max } else { &mut aabb.min };
                side[axis] = face[axis];
            }
        }
        aabb
    }
}
