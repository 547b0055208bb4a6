//! Bounds that stay tight around a long shape at a slant.
//!
//! The box of a diagonal wall is nearly all empty. Its intersection with a *band*, the space between
//! two parallel lines, is as tight as the box of a level wall.

use glam::Vec2;

use super::{SearchRegion, SweptBounds};
use crate::geometry::{CollisionForm, Convex, Geometry};
use crate::math::{Aabb, Transform, max, min};

/// A shape gets a band if its box is at least this many times as wide as the band.
const MIN_WIDTH_RATIO: f32 = 4.0;

/// The box must also exceed that width by this many metres. A smaller box holds too few other
/// shapes for a band to save time.
const MIN_EXTRA_WIDTH: f32 = 2.0;

/// A bound on the relative error of a projection, with room to spare.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// The points whose dot product with `normal` is from `min` to `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Band {
    /// Neither component is zero.
    normal: Vec2,
    min: f32,
    max: f32,
}

impl Band {
    /// The band of a shape whose box is `aabb`, if it is much the narrower of the two.
    /// `length_scale` is the length of a metre.
    #[inline]
    pub fn of(geometry: &Geometry, pose: Transform, aabb: Aabb, length_scale: f32) -> Option<Self> {
        let size = aabb.size();
        let max_width = (min(size.x, size.y) - MIN_EXTRA_WIDTH * length_scale) / MIN_WIDTH_RATIO;
        if max_width > 0.0 { Self::narrower_than(max_width, geometry, pose) } else { None }
    }

    /// False if no shape of this diameter gets a band.
    #[inline]
    pub fn is_possible(diameter: f32, length_scale: f32) -> bool {
        diameter >= MIN_EXTRA_WIDTH * length_scale
    }

    fn narrower_than(max_width: f32, geometry: &Geometry, pose: Transform) -> Option<Self> {
        let (local, extent) = match geometry.form() {
            CollisionForm::Bounded(convex) => {
                let farthest = convex.vertices.iter().map(|it| it.abs().element_sum());
                let band = Self::narrowest(convex).filter(|it| it.max - it.min < max_width)?;
                (band, farthest.fold(0.0, max))
            }
            CollisionForm::Unbounded(plane) => {
                let (normal, max) = (plane.normal(), plane.offset());
                (Self { normal, min: f32::NEG_INFINITY, max }, max.abs())
            }
        };
        let normal = pose.rotation * local.normal;
        let offset = normal.dot(pose.position);
        let band = Self { normal, min: local.min + offset, max: local.max + offset };
        let rounding = ROUNDING * (extent + pose.position.abs().element_sum());
        normal.cmpne(Vec2::ZERO).all().then(|| band.expanded(rounding))
    }

    /// The narrowest band around a convex shape is parallel to one of its edges.
    fn narrowest(convex: Convex<'_>) -> Option<Self> {
        let bands = convex.normals.iter().map(|&normal| Self {
            normal,
            min: -convex.support_distance(-normal) - convex.radius,
            max: convex.support_distance(normal) + convex.radius,
        });
        bands.min_by(|a, b| (a.max - a.min).total_cmp(&(b.max - b.min)))
    }

    /// The band of the points that are within `margin` of this band along both axes.
    #[inline]
    pub fn expanded(self, margin: f32) -> Self {
        let margin = margin * self.normal.abs().element_sum();
        Self { min: self.min - margin, max: self.max + margin, ..self }
    }

    /// False only if the band certainly misses `aabb`.
    #[inline]
    pub fn overlaps(self, aabb: Aabb) -> bool {
        let [a, b] = [aabb.min, aabb.max].map(|corner| self.normal * corner);
        let (least, greatest) = (min(a.x, b.x) + min(a.y, b.y), max(a.x, b.x) + max(a.y, b.y));
        let rounding = ROUNDING * (a.abs() + b.abs()).element_sum();
        // An unbounded box may give NaN, which fails both comparisons.
        !(least - rounding > self.max || greatest + rounding < self.min)
    }

    /// The band that holds this one all along a `translation`.
    #[inline]
    pub fn swept(self, translation: Vec2) -> Self {
        let shift = self.normal.dot(translation);
        Self { min: self.min + min(shift, 0.0), max: self.max + max(shift, 0.0), ..self }
            .expanded(ROUNDING * translation.abs().element_sum())
    }

    /// False only if a cast certainly misses the band up to the fraction `limit`.
    #[inline]
    pub fn meets(self, swept: &SweptBounds, limit: f32) -> bool {
        let SweptBounds { origin, translation, half_extent } = *swept;
        let start = Aabb { min: origin - half_extent, max: origin + half_extent };
        self.swept(-limit * translation).overlaps(start)
    }

    /// False only if the band is certainly out of a search's reach.
    #[inline]
    pub fn is_within(self, region: &SearchRegion<'_>) -> bool {
        let reach = region.reach * (1.0 + ROUNDING);
        Self { min: self.min - reach, max: self.max + reach, ..self }.overlaps(region.padded_center)
    }

    /// The least and the greatest x of its points between two heights.
    #[inline]
    pub(super) fn x_range(self, heights: [f32; 2]) -> [f32; 2] {
        let [a, b] = heights.map(|y| self.normal.y * y);
        let [c, d] = [self.min - max(a, b), self.max - min(a, b)].map(|it| it / self.normal.x);
        [min(c, d), max(c, d)]
    }
}

/// The intersection of a box and, for a long shape at a slant, a band.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BandedAabb {
    pub aabb: Aabb,
    pub band: Option<Band>,
}

impl From<Aabb> for BandedAabb {
    #[inline]
    fn from(aabb: Aabb) -> Self {
        Self { aabb, band: None }
    }
}

impl BandedAabb {
    /// The bounds of a shape. `length_scale` is the length of a metre.
    #[inline]
    pub fn of(geometry: &Geometry, pose: Transform, length_scale: f32) -> Self {
        let aabb = geometry.aabb(pose);
        Self { aabb, band: Band::of(geometry, pose, aabb, length_scale) }
    }

    #[inline]
    pub fn expanded(self, margin: f32) -> Self {
        Self { aabb: self.aabb.expanded(margin), band: self.band.map(|it| it.expanded(margin)) }
    }

    /// False only if the two certainly share no point.
    #[inline]
    pub fn overlaps(self, other: impl Into<Self>) -> bool {
        let other = other.into();
        self.aabb.overlaps(other.aabb)
            && self.band.is_none_or(|band| band.overlaps(other.aabb))
            && other.band.is_none_or(|band| band.overlaps(self.aabb))
    }
}
