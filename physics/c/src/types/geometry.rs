//! Shapes as C has them: open structs, which the engine checks when they are used.

use physics::{
    Capsule, ChainSegment, Circle, Geometry, MassData, Polygon, Rot, Segment, Transform, Vec2,
};
use serde::{Deserialize, Serialize};

use super::{at_least, b2Vec2};
use crate::error::{Error, Result, non_negative};

structs!(
    /// A solid circle.
    #[derive(Serialize, Deserialize)]
    struct b2Circle {
        center: b2Vec2,
        radius: f32,
    }

    /// All points within `radius` of the segment between two centres.
    #[derive(Serialize, Deserialize)]
    struct b2Capsule {
        center1: b2Vec2,
        center2: b2Vec2,
        radius: f32,
    }

    /// A solid convex polygon. Make one with `b2MakeBox`, `b2MakePolygon` or their like.
    #[derive(Serialize, Deserialize)]
    struct b2Polygon {
        /// The corners, anticlockwise.
        vertices: [b2Vec2; 8],
        /// The outward unit normal of the edge that starts at each corner.
        normals: [b2Vec2; 8],
        centroid: b2Vec2,
        /// How far the surface lies outside the corners.
        radius: f32,
        count: i32,
    }

    /// A line segment that collides on both sides.
    #[derive(Serialize, Deserialize)]
    struct b2Segment {
        point1: b2Vec2,
        point2: b2Vec2,
    }

    /// A segment of a chain, which collides on its right, with the points before and after it.
    #[derive(Serialize, Deserialize)]
    struct b2ChainSegment {
        ghost1: b2Vec2,
        segment: b2Segment,
        ghost2: b2Vec2,
        /// The index of its chain. Prefer `b2Shape_GetParentChain`.
        chainId: i32,
    }

    /// The corners of a convex hull, anticlockwise, from `b2ComputeHull`.
    struct b2Hull {
        points: [b2Vec2; 8],
        count: i32,
    }

    /// Any convex shape: all within `radius` of the hull of 1 to 8 points.
    struct b2ShapeProxy {
        points: [b2Vec2; 8],
        count: i32,
        radius: f32,
    }

    /// How much a shape or a body weighs, and how that is spread.
    #[derive(Serialize, Deserialize)]
    struct b2MassData {
        mass: f32,
        /// The centre of mass, in the body's frame.
        center: b2Vec2,
        /// A shape's is about its body's origin, and a body's is about its centre of mass.
        rotationalInertia: f32,
    }
);

/// The least radius or edge that the engine takes. It stands for 0.
pub(crate) const MIN_LENGTH: f32 = 1e-6;

/// A shape of C's that has a counterpart in the engine.
pub(crate) trait ToGeometry {
    fn to_geometry(&self) -> Result<Geometry>;
}

/// All within `radius` of the segment from `a` to `b`. Either length may be 0.
fn rounded_segment(a: Vec2, b: Vec2, radius: f32) -> Result<Geometry> {
    let is_sharp = non_negative("radius", radius)? < MIN_LENGTH;
    Ok(if a.distance(b) < 2.0 * MIN_LENGTH {
        Circle::new(a, at_least(radius, MIN_LENGTH))?.into()
    } else if is_sharp {
        Segment::new(a, b)?.into()
    } else {
        Capsule::new(a, b, radius)?.into()
    })
}

impl ToGeometry for b2Circle {
    fn to_geometry(&self) -> Result<Geometry> {
        let radius = at_least(non_negative("radius", self.radius)?, MIN_LENGTH);
        Ok(Circle::new(self.center, radius)?.into())
    }
}

impl ToGeometry for b2Capsule {
    fn to_geometry(&self) -> Result<Geometry> {
        let radius = at_least(non_negative("radius", self.radius)?, MIN_LENGTH);
        rounded_segment(self.center1.into(), self.center2.into(), radius)
    }
}

impl ToGeometry for b2Segment {
    fn to_geometry(&self) -> Result<Geometry> {
        Ok(Segment::new(self.point1, self.point2)?.into())
    }
}

impl ToGeometry for b2ChainSegment {
    fn to_geometry(&self) -> Result<Geometry> {
        let b2Segment { point1, point2 } = self.segment;
        Ok(ChainSegment::new(self.ghost1, point1, point2, self.ghost2)?.into())
    }
}

impl ToGeometry for b2Polygon {
    fn to_geometry(&self) -> Result<Geometry> {
        Ok(polygon(&self.corners()?)?.rounded(self.radius)?.into())
    }
}

impl ToGeometry for b2ShapeProxy {
    fn to_geometry(&self) -> Result<Geometry> {
        self.with_radius(self.radius)
    }
}

/// Up to eight points.
pub(crate) type Points = smallvec::SmallVec<[Vec2; 8]>;

/// The first `count` points, which must be finite and number from `least` to 8.
pub(crate) fn checked_points(points: &[b2Vec2], count: i32, least: usize) -> Result<Points> {
    let len = usize::try_from(count).ok().filter(|len| (least..=8).contains(len));
    let points = len.and_then(|len| points.get(..len));
    let points = points.ok_or_else(|| Error::invalid("count", count, &format!("{least} to 8")))?;
    points.iter().map(|point| point.checked("a point")).collect()
}

impl b2Polygon {
    pub fn corners(&self) -> Result<Points> {
        let corners = checked_points(&self.vertices, self.count, 3)?;
        self.normals[..corners.len()].iter().try_for_each(|it| it.checked("a normal").map(drop))?;
        self.centroid.checked("centroid")?;
        Ok(corners)
    }
}

impl b2ShapeProxy {
    /// The shape that the points would make with another radius.
    pub fn with_radius(&self, radius: f32) -> Result<Geometry> {
        let points = checked_points(&self.points, self.count, 1)?;
        if points.len() >= 3
            && let Ok(polygon) = polygon(&points)
        {
            return Ok(polygon.rounded(radius)?.into());
        }
        // The points are in line, so the farthest from any of them is an end.
        let farthest = |from: Vec2| {
            let distance = |point: &Vec2| point.distance_squared(from);
            *points.iter().max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(&from)
        };
        let end = farthest(points[0]);
        rounded_segment(farthest(end), end, radius)
    }
}

fn polygon(points: &[Vec2]) -> Result<Polygon> {
    as_box(points).map_or_else(|| Ok(Polygon::from_points(points)?), Ok)
}

/// The box with these corners, if they are a rectangle's to within rounding. Boxes collide faster.
fn as_box(corners: &[Vec2]) -> Option<Polygon> {
    let &[a, b, c, d] = corners else { return None };
    let (width, height) = (a.distance(b), b.distance(c));
    let (position, rotation) = (0.5 * (a + c), Rot::from_x_axis((b - a) / width)?);
    let candidate = Polygon::make_box(0.5 * width, 0.5 * height).ok()?;
    let candidate = candidate.transformed(Transform { position, rotation }).ok()?;
    let rounding = 4.0 * f32::EPSILON * (position.length() + width + height);
    let mut pairs = candidate.vertices().iter().zip([a, b, c, d]);
    pairs.all(|(made, given)| made.distance(given) <= rounding).then_some(candidate)
}

impl From<&ChainSegment> for b2ChainSegment {
    fn from(link: &ChainSegment) -> Self {
        let [ghost1, ghost2] = link.ghosts().map(Into::into);
        let [point1, point2] = link.segment().points().map(Into::into);
        Self { ghost1, segment: b2Segment { point1, point2 }, ghost2, chainId: 0 }
    }
}

impl From<MassData> for b2MassData {
    fn from(MassData { mass, center, rotational_inertia }: MassData) -> Self {
        Self { mass, center: center.into(), rotationalInertia: rotational_inertia }
    }
}

impl From<b2MassData> for MassData {
    fn from(b2MassData { mass, center, rotationalInertia }: b2MassData) -> Self {
        Self { mass, center: center.into(), rotational_inertia: rotationalInertia }
    }
}
