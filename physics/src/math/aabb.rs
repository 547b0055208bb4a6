use glam::Vec2;

/// An axis-aligned box. Its edges belong to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "b2AABB")]
pub struct Aabb {
    /// The corner with the least x and y.
    pub min: Vec2,
    /// The corner with the greatest x and y.
    pub max: Vec2,
}

impl Aabb {
    /// The box that holds nothing, overlaps nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    /// The box between two opposite corners, in any order.
    #[inline]
    pub fn new(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        let (a, b) = (a.into(), b.into());
        // The operands are swapped so that a NaN in either corner stays in the box.
        Self { min: a.min(b), max: b.max(a) }
    }

    /// The square that reaches `radius` from `center` along each axis.
    #[inline]
    pub fn around(center: impl Into<Vec2>, radius: f32) -> Self {
        let center = center.into();
        Self { min: center - radius, max: center + radius }
    }

    /// The middle of the box.
    #[inline]
    pub fn center(self) -> Vec2 {
        0.5 * (self.min + self.max)
    }

    /// The full width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The box grown by `margin` on every side.
    #[inline]
    #[must_use]
    pub fn expanded(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The least box that holds both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the boxes share a point.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Whether all of `other` lies in this box.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// Whether `point` lies in this box.
    #[inline]
    pub fn contains_point(self, point: impl Into<Vec2>) -> bool {
        let point = point.into();
        self.contains(Self { min: point, max: point })
    }
}
