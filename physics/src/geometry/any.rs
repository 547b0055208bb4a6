//! [`Geometry`], a shape of any type, with the queries that all shapes support.

use glam::Vec2;

use super::{Capsule, ChainSegment, Circle, Convex, Extent, HalfPlane, MassData, Polygon, Segment};
use crate::math::{Aabb, Transform};

/// The form of a shape, in the local frame of its body. It is valid by construction.
///
/// # Limits
/// Radii, half-extents and edge lengths are at least 10⁻⁶. They and local coordinates are at most
/// 10⁸. The limits come from `f32`, and hold in any unit of length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// A solid circle.
    Circle(Circle),
    /// A segment with a radius.
    Capsule(Capsule),
    /// A two-sided line segment.
    Segment(Segment),
    /// A box or another convex polygon.
    Polygon(Polygon),
    /// Everything on one side of a line.
    HalfPlane(HalfPlane),
    /// A one-sided segment of a chain.
    ChainSegment(ChainSegment),
}

/// The kinds of shape that collide in their own way: the rows and columns of the dispatch table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[doc(alias = "b2ShapeType")]
pub enum ShapeType {
    /// A [`Circle`].
    Circle,
    /// A [`Capsule`].
    Capsule,
    /// A [`Polygon`] that was made as a box.
    Box,
    /// Any other [`Polygon`].
    Polygon,
    /// A [`Segment`].
    Segment,
    /// A [`ChainSegment`].
    ChainSegment,
    /// A [`HalfPlane`].
    HalfPlane,
}

impl ShapeType {
    pub(crate) const COUNT: usize = Self::HalfPlane as usize + 1;
}

/// A shape as the distance and cast routines see it: a rounded convex core, or a half-plane.
#[derive(Clone, Copy)]
pub(crate) enum CollisionForm<'a> {
    Bounded(Convex<'a>),
    Unbounded(&'a HalfPlane),
}

impl CollisionForm<'_> {
    /// How far the surface lies outside the core.
    pub fn radius(self) -> f32 {
        match self {
            Self::Bounded(convex) => convex.radius,
            Self::Unbounded(_) => 0.0,
        }
    }
}

impl Geometry {
    /// Which kind of shape this is.
    #[inline]
    pub fn shape_type(&self) -> ShapeType {
        match self {
            Self::Circle(_) => ShapeType::Circle,
            Self::Capsule(_) => ShapeType::Capsule,
            Self::Segment(_) => ShapeType::Segment,
            Self::Polygon(polygon) if polygon.is_box() => ShapeType::Box,
            Self::Polygon(_) => ShapeType::Polygon,
            Self::HalfPlane(_) => ShapeType::HalfPlane,
            Self::ChainSegment(_) => ShapeType::ChainSegment,
        }
    }

    /// The exact mass at `density` per unit of area. Segments and half-planes have none.
    #[doc(alias = "b2ComputeCircleMass", alias = "b2ComputeCapsuleMass")]
    #[doc(alias = "b2ComputePolygonMass")]
    pub fn mass_data(&self, density: f32) -> MassData {
        match self {
            Self::Circle(circle) => circle.mass_data(density),
            Self::Capsule(capsule) => capsule.mass_data(density),
            Self::Polygon(polygon) => polygon.mass_data(density),
            Self::Segment(_) | Self::HalfPlane(_) | Self::ChainSegment(_) => {
                MassData::massless(self.centroid())
            }
        }
    }

    /// The middle of the shape. For a half-plane, the boundary point nearest to the local origin.
    #[inline]
    pub fn centroid(&self) -> Vec2 {
        match self {
            Self::Circle(circle) => circle.center(),
            Self::Capsule(capsule) => capsule.centroid(),
            Self::Segment(segment) => segment.midpoint(),
            Self::Polygon(polygon) => polygon.centroid(),
            Self::HalfPlane(plane) => plane.anchor(),
            Self::ChainSegment(chain_segment) => chain_segment.segment().midpoint(),
        }
    }

    /// The tight world bounds at a pose. A half-plane's bounds extend to ±10¹², except on the side
    /// that its boundary faces if that is axis-aligned.
    #[inline]
    #[doc(alias = "b2ComputeCircleAABB", alias = "b2ComputeCapsuleAABB")]
    #[doc(alias = "b2ComputePolygonAABB", alias = "b2ComputeSegmentAABB")]
    pub fn aabb(&self, transform: Transform) -> Aabb {
        match self.form() {
            CollisionForm::Bounded(convex) => convex.aabb(transform),
            CollisionForm::Unbounded(plane) => plane.aabb(transform),
        }
    }

    /// Whether a local point is in the shape or on its surface. Segments contain nothing.
    #[doc(alias = "b2PointInCapsule", alias = "b2PointInPolygon")]
    pub fn contains_point(&self, point: impl Into<Vec2>) -> bool {
        let point = point.into();
        let inside = match self {
            Self::Circle(circle) => circle.contains_point(point),
            Self::Capsule(capsule) => capsule.convex().contains_point(point),
            Self::Polygon(polygon) => polygon.convex().contains_point(point),
            Self::HalfPlane(plane) => plane.contains_point(point),
            Self::Segment(_) | Self::ChainSegment(_) => false,
        };
        inside && point.is_finite()
    }

    /// The point of the shape that is nearest to a local point: that point itself if it is inside.
    pub fn closest_point(&self, point: impl Into<Vec2>) -> Vec2 {
        let point = point.into();
        let (normal, gap) = match self.form() {
            CollisionForm::Bounded(convex) => {
                let offset = convex.offset(point);
                (offset.normal, offset.distance - convex.radius)
            }
            CollisionForm::Unbounded(plane) => (plane.normal(), plane.signed_distance(point)),
        };
        if gap > 0.0 { point - gap * normal } else { point }
    }

    /// How thin the shape is, and how far it reaches from its body's centre of mass.
    pub(crate) fn extent(&self, local_center: Vec2) -> Extent {
        match self.form() {
            CollisionForm::Bounded(convex) => convex.extent(self.centroid(), local_center),
            CollisionForm::Unbounded(_) => {
                Extent { min: HalfPlane::MAX_EXTENT, max: HalfPlane::MAX_EXTENT }
            }
        }
    }

    /// The shape's width perpendicular to the local unit vector `direction`: the cross-section that
    /// an explosion or a wind acts on. Zero for a half-plane, which never moves.
    pub(crate) fn projected_width(&self, direction: Vec2) -> f32 {
        let CollisionForm::Bounded(convex) = self.form() else { return 0.0 };
        let across = direction.perp();
        convex.support_distance(across) + convex.support_distance(-across) + 2.0 * convex.radius
    }

    /// A circle's radius, and zero for any other shape.
    #[inline]
    pub(crate) fn circle_radius(&self) -> f32 {
        if let Self::Circle(circle) = self { circle.radius() } else { 0.0 }
    }

    #[inline]
    pub(crate) fn form(&self) -> CollisionForm<'_> {
        match self {
            Self::Circle(circle) => CollisionForm::Bounded(circle.convex()),
            Self::Capsule(capsule) => CollisionForm::Bounded(capsule.convex()),
            Self::Segment(segment) => CollisionForm::Bounded(segment.convex()),
            Self::Polygon(polygon) => CollisionForm::Bounded(polygon.convex()),
            Self::HalfPlane(plane) => CollisionForm::Unbounded(plane),
            Self::ChainSegment(chain_segment) => {
                CollisionForm::Bounded(chain_segment.segment().convex())
            }
        }
    }
}

macro_rules! geometry_from {
    ($($shape:ident),*) => {$(
        impl From<$shape> for Geometry {
            fn from(shape: $shape) -> Self {
                Self::$shape(shape)
            }
        }

        impl From<&$shape> for Geometry {
            fn from(shape: &$shape) -> Self {
                Self::$shape(*shape)
            }
        }
    )*};
}

geometry_from!(Circle, Capsule, Segment, Polygon, HalfPlane, ChainSegment);

impl From<&Geometry> for Geometry {
    fn from(geometry: &Geometry) -> Self {
        *geometry
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extent_spans_the_thinnest_half_and_the_farthest_corner() {
        let rounded = Polygon::make_offset_box(2.0, 1.0, [2.0, 2.0], 0.0).unwrap().rounded(0.5);
        let capsule = Capsule::new([0.0, 0.0], [3.0, 4.0], 0.25).unwrap();
        let circle = Circle::new([3.0, 0.0], 1.0).unwrap();
        let extent = |geometry: Geometry| geometry.extent(Vec2::ZERO);
        assert_eq!(extent(rounded.unwrap().into()), Extent { min: 1.5, max: 5.5 });
        assert_eq!(extent(capsule.into()), Extent { min: 0.25, max: 5.25 });
        assert_eq!(extent(circle.into()), Extent { min: 1.0, max: 4.0 });
    }

    #[test]
    fn projected_width_is_measured_across_the_direction() {
        let capsule = Geometry::from(Capsule::new([1.0, 5.0], [4.0, 5.0], 0.5).unwrap());
        assert_eq!(capsule.projected_width(Vec2::X), 1.0);
        assert_eq!(capsule.projected_width(Vec2::NEG_Y), 4.0);
    }
}
