use std::ops::Mul;

use glam::Vec2;

/// A rotation, kept as its cosine and sine. Positive angles turn anticlockwise.
///
/// `rotation * vector` turns a vector, and `a * b` turns by `b` and then by `a`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "b2Rot")]
pub struct Rot {
    pub(crate) cos: f32,
    pub(crate) sin: f32,
}

impl Rot {
    /// No rotation.
    pub const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    /// The rotation by `radians`, with the same bits on every platform.
    #[doc(alias = "b2MakeRot")]
    pub fn from_angle(radians: f32) -> Self {
        let (sin, cos) = libm::sincosf(radians);
        Self { cos, sin }
    }

    /// The rotation that turns the x axis toward `direction`, if that has a finite length above 0.
    #[inline]
    #[doc(alias = "b2MakeRotFromUnitVector")]
    pub fn from_direction(direction: impl Into<Vec2>) -> Option<Self> {
        direction.into().try_normalize().map(|unit| Self { cos: unit.x, sin: unit.y })
    }

    /// The inverse of [`Self::x_axis`]. A vector that is a unit to within rounding keeps its bits,
    /// so a rotation survives being stored as its cosine and sine. Any other is taken as a
    /// [direction](Self::from_direction).
    #[inline]
    pub fn from_x_axis(axis: impl Into<Vec2>) -> Option<Self> {
        let axis = axis.into();
        let is_unit = (axis.length_squared() - 1.0).abs() <= 8.0 * f32::EPSILON;
        if is_unit { Some(Self { cos: axis.x, sin: axis.y }) } else { Self::from_direction(axis) }
    }

    /// The angle in radians, from −π to π.
    #[doc(alias = "b2Rot_GetAngle")]
    pub fn angle(self) -> f32 {
        libm::atan2f(self.sin, self.cos)
    }

    /// Where the x axis points after the rotation: (cos, sin).
    #[inline]
    pub fn x_axis(self) -> Vec2 {
        Vec2::new(self.cos, self.sin)
    }

    /// Where the y axis points after the rotation: (−sin, cos).
    #[inline]
    pub fn y_axis(self) -> Vec2 {
        Vec2::new(-self.sin, self.cos)
    }

    /// The rotation that undoes this one.
    #[inline]
    #[must_use]
    pub fn inverse(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }

    /// The rotation a fraction `t` of the short way to `end`, by normalised linear interpolation.
    /// The angle is nearly linear in `t` only for small turns.
    #[inline]
    #[doc(alias = "b2NLerp")]
    #[must_use]
    pub fn lerp(self, end: Self, t: f32) -> Self {
        Self::from_direction(self.x_axis().lerp(end.x_axis(), t)).unwrap_or(end)
    }

    /// Removes the drift in length that products build up.
    #[inline]
    pub(crate) fn normalized(self) -> Self {
        Self::from_direction(self.x_axis()).unwrap_or(Self::IDENTITY)
    }
}

impl Default for Rot {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul<Vec2> for Rot {
    type Output = Vec2;

    #[inline]
    fn mul(self, v: Vec2) -> Vec2 {
        Vec2::new(self.cos * v.x - self.sin * v.y, self.sin * v.x + self.cos * v.y)
    }
}

impl Mul for Rot {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let turned = self * other.x_axis();
        Self { cos: turned.x, sin: turned.y }
    }
}
