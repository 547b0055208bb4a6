//! How deep two shapes overlap. It shares no code with any engine's collision routines.

use physics::{Aabb, Transform, Vec2};
use throng_scenes::Outline;

/// A shape in world space.
pub enum Convex {
    Circle {
        center: Vec2,
        radius: f32,
    },
    /// Corners in anticlockwise order. Two make a segment.
    Polygon(Vec<Vec2>),
}

impl Convex {
    pub fn new(outline: &Outline, transform: Transform) -> Self {
        let polygon = |corners: &[Vec2]| {
            Self::Polygon(corners.iter().map(|&corner| transform.world_point(corner)).collect())
        };
        match *outline {
            Outline::Circle { radius } => Self::Circle { center: transform.position, radius },
            Outline::Rectangle { center, half_extent } => {
                let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
                polygon(&signs.map(|sign| center + half_extent * Vec2::from(sign)))
            }
            Outline::Polygon(ref corners) => polygon(corners),
            Outline::Segment(a, b) => polygon(&[a, b]),
        }
    }

    pub fn aabb(&self) -> Aabb {
        match self {
            Self::Circle { center, radius } => Aabb::around(*center, *radius),
            Self::Polygon(corners) => {
                corners.iter().map(|&point| Aabb::around(point, 0.0)).fold(Aabb::EMPTY, Aabb::union)
            }
        }
    }

    /// A circle's radius, or half a polygon's least width.
    pub fn radius(&self) -> f32 {
        match self {
            Self::Circle { radius, .. } => *radius,
            Self::Polygon(corners) => 0.5 * depth_behind_edges(corners, corners),
        }
    }

    /// The shortest move that parts the shapes, in metres. Not positive if they are apart.
    pub fn overlap(&self, other: &Self) -> f32 {
        match (self, other) {
            (Self::Circle { center: a, radius: ra }, Self::Circle { center: b, radius: rb }) => {
                ra + rb - a.distance(*b)
            }
            (Self::Circle { center, radius }, Self::Polygon(corners))
            | (Self::Polygon(corners), Self::Circle { center, radius }) => {
                radius - signed_distance(corners, *center)
            }
            (Self::Polygon(a), Self::Polygon(b)) => {
                least([depth_behind_edges(a, b), depth_behind_edges(b, a)])
            }
        }
    }
}

/// Each edge, as its start and the vector to its end.
fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&start, &end)| (start, end - start))
}

/// How far the deepest of `points` is behind an edge, for the edge where that is least.
fn depth_behind_edges(corners: &[Vec2], points: &[Vec2]) -> f32 {
    least(edges(corners).map(|(start, along)| {
        let outward = -along.perp().normalize();
        -least(points.iter().map(|&point| outward.dot(point - start)))
    }))
}

/// The distance from a polygon's boundary, negative inside.
fn signed_distance(corners: &[Vec2], point: Vec2) -> f32 {
    let distance = least(edges(corners).map(|(start, along)| {
        let fraction = along.dot(point - start) / along.length_squared();
        point.distance(start + fraction.clamp(0.0, 1.0) * along)
    }));
    if depth_behind_edges(corners, &[point]) > 0.0 { -distance } else { distance }
}

fn least(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().min_by(f32::total_cmp).unwrap_or(f32::INFINITY)
}
