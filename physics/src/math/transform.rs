use std::ops::Mul;

use glam::Vec2;

use super::Rot;

/// A rotation followed by a translation: the pose of a local frame in the world.
///
/// `a * b` applies `b` and then `a`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "b2Transform")]
pub struct Transform {
    /// Where the local origin lies.
    pub position: Vec2,
    /// How the local axes are turned.
    pub rotation: Rot,
}

impl Transform {
    /// The transform that moves nothing.
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, rotation: Rot::IDENTITY };

    /// A frame at `position`, turned by `angle` radians.
    pub fn new(position: impl Into<Vec2>, angle: f32) -> Self {
        Self { position: position.into(), rotation: Rot::from_angle(angle) }
    }

    /// A frame at `position` that is not turned.
    #[inline]
    pub fn from_position(position: impl Into<Vec2>) -> Self {
        Self { position: position.into(), rotation: Rot::IDENTITY }
    }

    /// Takes a point from the local frame to the world.
    #[inline]
    #[doc(alias = "b2TransformPoint")]
    pub fn world_point(self, local: impl Into<Vec2>) -> Vec2 {
        self.rotation * local.into() + self.position
    }

    /// Takes a point from the world to the local frame.
    #[inline]
    #[doc(alias = "b2InvTransformPoint")]
    pub fn local_point(self, world: impl Into<Vec2>) -> Vec2 {
        self.rotation.inverse() * (world.into() - self.position)
    }

    /// The pose of `other` as seen from this frame.
    #[inline]
    #[doc(alias = "b2InvMulTransforms")]
    #[must_use]
    pub fn local_transform(self, other: Self) -> Self {
        Self {
            position: self.local_point(other.position),
            rotation: self.rotation.inverse() * other.rotation,
        }
    }

    /// The pose a fraction `t` of the way to `end`, for drawing between two steps.
    #[inline]
    #[must_use]
    pub fn lerp(self, end: Self, t: f32) -> Self {
        Self {
            position: self.position + (end.position - self.position) * t,
            rotation: self.rotation.lerp(end.rotation, t),
        }
    }
}

impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, local: Self) -> Self {
        Self {
            position: self.world_point(local.position),
            rotation: self.rotation * local.rotation,
        }
    }
}
