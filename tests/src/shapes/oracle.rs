//! Geometry by brute force. It shares no code with the engine.

use physics::glam::DVec2;
use physics::{Geometry, Transform, Vec2};

/// A shape in the world: the hull of some points, grown by a radius.
pub struct Solid {
    pub points: Vec<DVec2>,
    pub radius: f64,
}

impl Solid {
    /// A half-plane becomes a box that is far larger than any scene.
    pub fn new(geometry: &Geometry, transform: Transform) -> Self {
        let widen = |points: &[Vec2]| points.iter().map(|p| p.as_dvec2()).collect::<Vec<_>>();
        let (local, radius) = match geometry {
            Geometry::Circle(circle) => (widen(&[circle.center()]), circle.radius()),
            Geometry::Capsule(capsule) => (widen(&capsule.centers()), capsule.radius()),
            Geometry::Segment(segment) => (widen(&segment.points()), 0.0),
            Geometry::ChainSegment(link) => (widen(&link.segment().points()), 0.0),
            Geometry::Polygon(polygon) => (widen(polygon.vertices()), polygon.radius()),
            Geometry::HalfPlane(plane) => {
                let (normal, offset) = (plane.normal().as_dvec2(), f64::from(plane.offset()));
                let corners = [(0.0, -1e3), (0.0, 1e3), (-1e3, 1e3), (-1e3, -1e3)];
                (
                    corners.map(|(up, side)| (offset + up) * normal + side * normal.perp()).into(),
                    0.0,
                )
            }
            other => panic!("the oracle does not know {other:?}"),
        };
        let (axis, position) = (transform.rotation.x_axis().as_dvec2(), transform.position);
        let points = local.iter().map(|&p| axis.rotate(p) + position.as_dvec2()).collect();
        Self { points, radius: radius.into() }
    }

    /// The farthest that the shape reaches along a unit vector.
    pub fn reach(&self, direction: DVec2) -> f64 {
        self.points.iter().map(|p| p.dot(direction)).fold(f64::MIN, f64::max) + self.radius
    }

    /// The gap between the projections of two shapes on an axis.
    pub fn gap_along(&self, other: &Self, axis: DVec2) -> f64 {
        -other.reach(-axis) - self.reach(axis)
    }

    /// The signed distance and its direction: the widest gap along any edge's normal, or along the
    /// line between any two vertices.
    pub fn widest_gap(&self, other: &Self) -> (f64, DVec2) {
        let joins = self.points.iter().flat_map(|&a| other.points.iter().map(move |&b| b - a));
        let axes = self.edge_normals().chain(other.edge_normals()).chain(joins);
        let units = axes.filter_map(DVec2::try_normalize).chain([DVec2::X]);
        let gaps = units.flat_map(|axis| [axis, -axis]).map(|n| (self.gap_along(other, n), n));
        gaps.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    }

    pub fn separation(&self, other: &Self) -> f32 {
        self.widest_gap(other).0 as f32
    }

    /// Negative inside.
    pub fn distance_to(&self, point: Vec2) -> f32 {
        self.separation(&Self { points: vec![point.as_dvec2()], radius: 0.0 })
    }

    fn edge_normals(&self) -> impl Iterator<Item = DVec2> {
        let next = self.points.iter().cycle().skip(1);
        self.points.iter().zip(next).map(|(&a, &b)| (b - a).perp())
    }
}

/// The signed distance between two placed shapes.
pub fn separation(
    a: &Geometry,
    transform_a: Transform,
    b: &Geometry,
    transform_b: Transform,
) -> f32 {
    Solid::new(a, transform_a).separation(&Solid::new(b, transform_b))
}

/// Evenly spaced values from 0 to `end`, both included.
pub fn samples(end: f32, count: u16) -> impl Iterator<Item = f32> {
    (0..=count).map(move |index| end * f32::from(index) / f32::from(count))
}

/// Asserts that two numbers, or two vectors, are within a distance of each other.
macro_rules! assert_near {
    ($actual:expr, $expected:expr, $within:expr $(, $context:expr)?) => {{
        let (actual, expected) = ($actual, $expected);
        let error = physics::Vec2::ONE * (actual - expected);
        assert!(
            error.abs().cmple(physics::Vec2::splat($within)).all(),
            "{} is {actual}, not {expected} {:?}", stringify!($actual), ($(&$context,)?),
        );
    }};
}
pub(super) use assert_near;
