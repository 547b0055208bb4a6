//! How deep two shapes overlap. It shares no code with any engine's collision routines.

use physics::{Aabb, Transform, Vec2};
use throng_scenes::Outline;

/// A shape in world space: the points within a radius of a core.
pub struct Convex {
    /// A point, the ends of a line, or a polygon's corners in anticlockwise order.
    core: Vec<Vec2>,
    rounding: f32,
}

impl Convex {
    /// The convex parts of an outline: one, or a loop's segments.
    pub fn parts(outline: &Outline, transform: Transform) -> Vec<Self> {
        let part = |core: &[Vec2], rounding| Self {
            core: core.iter().map(|&point| transform.world_point(point)).collect(),
            rounding,
        };
        vec![match *outline {
            Outline::Circle { radius } => part(&[Vec2::ZERO], radius),
            Outline::Capsule { ref centers, radius } => part(centers, radius),
            Outline::Rectangle { center, half_extent } => {
                part(&Outline::rectangle_corners(center, half_extent), 0.0)
            }
            Outline::Polygon(ref corners) => part(corners, 0.0),
            Outline::RoundedPolygon { ref corners, radius } => part(corners, radius),
            Outline::Segment(a, b) => part(&[a, b], 0.0),
            Outline::Loop(ref points) => {
                return edges(points).map(|(at, along)| part(&[at, at + along], 0.0)).collect();
            }
        }]
    }

    pub fn aabb(&self) -> Aabb {
        let points = self.core.iter().map(|&point| Aabb::around(point, self.rounding));
        points.fold(Aabb::EMPTY, Aabb::union)
    }

    /// Half its least width.
    pub fn radius(&self) -> f32 {
        match self.core[..] {
            [_] | [_, _] => self.rounding,
            _ => self.rounding + 0.5 * depth_behind_edges(&self.core, &self.core),
        }
    }

    /// The penetration depth, in metres. Not positive if they are apart.
    pub fn overlap(&self, other: &Self) -> f32 {
        self.rounding + other.rounding - signed_distance(&self.core, &other.core)
    }
}

/// Each edge, as its start and the vector to its end. A point has none.
fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    let ends = corners.iter().zip(corners.iter().cycle().skip(1));
    ends.filter(|(start, end)| start != end).map(|(&start, &end)| (start, end - start))
}

/// How far the deepest of `points` is behind an edge, for the edge where that is least.
fn depth_behind_edges(corners: &[Vec2], points: &[Vec2]) -> f32 {
    least(edges(corners).map(|(start, along)| {
        let outward = -along.perp().normalize();
        -least(points.iter().map(|&point| outward.dot(point - start)))
    }))
}

/// The least distance from any of `points` to any edge.
fn distance_to_edges(corners: &[Vec2], points: &[Vec2]) -> f32 {
    least(edges(corners).flat_map(|(start, along)| {
        points.iter().map(move |&point| {
            let fraction = along.dot(point - start) / along.length_squared();
            (point - start).distance(fraction.clamp(0.0, 1.0) * along)
        })
    }))
}

/// The distance between two cores, or minus their penetration depth.
fn signed_distance(a: &[Vec2], b: &[Vec2]) -> f32 {
    if let ([a], [b]) = (a, b) {
        return a.distance(*b);
    }
    let depth = least([depth_behind_edges(a, b), depth_behind_edges(b, a)]);
    if depth > 0.0 { -depth } else { least([distance_to_edges(a, b), distance_to_edges(b, a)]) }
}

fn least(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().min_by(f32::total_cmp).unwrap_or(f32::INFINITY)
}
