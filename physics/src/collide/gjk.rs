//! The closest points of two convex cores, by the algorithm of Gilbert, Johnson and Keerthi.
//!
//! The differences `b − a` of the cores' points form a convex set, the Minkowski difference, whose
//! distance from the origin is the distance between the cores. Each iteration moves a simplex,
//! which is a vertex or an edge of that set, closer to the origin.

use glam::Vec2;

use super::segment_distance::clamped_ratio;
use crate::geometry::{Convex, Polygon, SurfaceOffset};
use crate::math::Transform;

/// Each iteration takes a new vertex of the Minkowski difference, which has at most this many.
const MAX_ITERATIONS: usize = 2 * Polygon::MAX_VERTICES;

/// The closest points of two cores, or a point that they share, in A's frame.
pub(super) enum GjkResult {
    /// B's nearest point is at `offset` from `point_a`.
    Apart { point_a: Vec2, offset: SurfaceOffset },
    /// This point is in both cores.
    Overlapping(Vec2),
}

/// A vertex of the Minkowski difference: a vertex of A, and the vector from it to a vertex of B.
#[derive(Clone, Copy, PartialEq)]
struct SimplexVertex {
    a: Vec2,
    difference: Vec2,
}

/// The current vertex or edge of the Minkowski difference. For a vertex, both `ends` are the same.
struct Simplex {
    ends: [SimplexVertex; 2],
    /// The point of A that corresponds to the simplex's closest point to the origin.
    point_a: Vec2,
    offset: SurfaceOffset,
}

/// `pose` places B in A's frame.
pub(super) fn closest_points(a: Convex, b: Convex, pose: Transform) -> GjkResult {
    let vertex = |index_a: usize, index_b: usize| SimplexVertex {
        a: a.vertices[index_a],
        difference: pose.world_point(b.vertices[index_b]) - a.vertices[index_a],
    };
    let support =
        |normal: Vec2| vertex(a.support(normal), b.support(pose.rotation.inverse() * -normal));

    let mut simplex = Simplex::vertex(support(pose.position));
    for _ in 0..MAX_ITERATIONS {
        let SurfaceOffset { normal, distance } = simplex.offset;
        if distance == 0.0 {
            return GjkResult::Overlapping(simplex.point_a);
        }
        let new = support(normal);
        let advance = simplex.ends[0].difference - new.difference;
        // Stop if the new vertex is collinear with the edge to within rounding: it is no closer.
        let noise = 4.0 * f32::EPSILON * advance.abs().element_sum();
        if simplex.ends.contains(&new) || normal.dot(advance) <= noise {
            break;
        }
        match simplex.extended(new) {
            Ok(nearer) => simplex = nearer,
            Err(shared) => return GjkResult::Overlapping(shared),
        }
    }
    GjkResult::Apart { point_a: simplex.point_a, offset: simplex.offset }
}

impl Simplex {
    fn vertex(vertex: SimplexVertex) -> Self {
        let offset = SurfaceOffset::along(vertex.difference, Vec2::X);
        Self { ends: [vertex; 2], point_a: vertex.a, offset }
    }

    fn edge(old: SimplexVertex, new: SimplexVertex) -> Self {
        let along = old.difference - new.difference;
        let fraction = clamped_ratio(-along.dot(new.difference), along.length_squared());
        if fraction == 0.0 {
            return Self::vertex(new);
        }
        // The edge's own normal stays accurate however close to the origin it passes.
        let normal = SurfaceOffset::along(along.perp(), Vec2::X).normal;
        let height = normal.dot(new.difference);
        let offset = SurfaceOffset { normal: normal * height.signum(), distance: height.abs() };
        Self { ends: [old, new], point_a: new.a.lerp(old.a, fraction), offset }
    }

    /// Adds `new` to the simplex, and reduces it to the vertex or edge nearest to the origin. If
    /// the triangle contains the origin, returns as `Err` a point that is in both cores.
    fn extended(&self, new: SimplexVertex) -> Result<Self, Vec2> {
        let [p, q] = self.ends;
        if p == q {
            return Ok(Self::edge(p, new));
        }
        // The origin's barycentric weights. A negative one puts it outside the opposite edge.
        let (to_p, to_q) = (p.difference - new.difference, q.difference - new.difference);
        let area = to_p.perp_dot(to_q);
        let weight_p = to_q.perp_dot(new.difference) / area;
        let weight_q = new.difference.perp_dot(to_p) / area;
        match (weight_p < 0.0, weight_q < 0.0) {
            (false, false) => Err(new.a + weight_p * (p.a - new.a) + weight_q * (q.a - new.a)),
            (false, true) => Ok(Self::edge(p, new)),
            (true, true) if to_p.dot(new.difference) < 0.0 => Ok(Self::edge(p, new)),
            (true, _) => Ok(Self::edge(q, new)),
        }
    }
}
