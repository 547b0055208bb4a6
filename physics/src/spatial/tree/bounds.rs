//! A box in one SIMD register, so that a union or an overlap test is one or two instructions.

use glam::{Vec4, Vec4Swizzles};

use crate::math::{Aabb, max};

/// A box stored as `(min.x, min.y, -max.x, -max.y)`. A smaller value in any lane means a larger
/// box, so a union is a lane-wise minimum. Never NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds(pub Vec4);

impl Bounds {
    pub const EMPTY: Self = Self(Vec4::INFINITY);

    /// An inverted box, or one with a NaN, becomes empty. Infinite sides are clamped to finite
    /// values, so that even an unbounded box does not overlap [`Self::EMPTY`].
    #[inline]
    pub fn new(Aabb { min, max }: Aabb) -> Self {
        if !min.cmple(max).all() {
            return Self::EMPTY;
        }
        Self(greatest(Vec4::new(min.x, min.y, -max.x, -max.y), Vec4::MIN))
    }

    #[inline]
    pub fn aabb(self) -> Aabb {
        Aabb { min: self.0.xy(), max: -self.0.zw() }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(least(self.0, other.0))
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        other.0.cmple(-self.0.zwxy()).all()
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.0.cmple(other.0).all()
    }

    /// Half the perimeter: the cost in the surface-area heuristic. The chance that a random ray
    /// hits the box is proportional to it.
    #[inline]
    pub fn cost(self) -> f32 {
        max(-(self.0.xy() + self.0.zw()).element_sum(), 0.0)
    }
}

/// The lane-wise minimum. `Vec4::min` leaves signed zeros to the platform.
#[inline]
pub(super) fn least(a: Vec4, b: Vec4) -> Vec4 {
    Vec4::select(a.cmplt(b), a, b)
}

/// The lane-wise maximum.
#[inline]
pub(super) fn greatest(a: Vec4, b: Vec4) -> Vec4 {
    Vec4::select(a.cmpgt(b), a, b)
}
