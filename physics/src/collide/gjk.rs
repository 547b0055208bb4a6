//! The closest points of two convex cores, by the algorithm of Gilbert, Johnson and Keerthi.
//!
//! The differences `b − a` of the cores' points form a convex set, whose distance from the origin
//! is the distance between the cores. A point or an edge of that set walks toward the origin.

use glam::Vec2;

use super::segment_distance::share;
use crate::geometry::{Convex, Offset, Polygon};
use crate::math::Transform;

/// Every step takes a new corner of the set of differences, which has no more than this.
const MAX_STEPS: usize = 2 * Polygon::MAX_VERTICES;

/// How two cores lie, in A's frame.
pub(super) enum Cores {
    /// B's nearest point is at `offset` from `point_a`.
    Apart { point_a: Vec2, offset: Offset },
    /// Both hold this point.
    Meeting(Vec2),
}

/// A vertex of A, and the way from it to a vertex of B.
#[derive(Clone, Copy, PartialEq)]
struct Corner {
    a: Vec2,
    difference: Vec2,
}

/// The part of an edge that is nearest to the origin. Both ends are the same if that is a corner.
struct Simplex {
    ends: [Corner; 2],
    point_a: Vec2,
    offset: Offset,
}

/// `pose` places B in A's frame.
pub(super) fn closest_points(a: Convex, b: Convex, pose: Transform) -> Cores {
    let corner = |index_a: usize, index_b: usize| Corner {
        a: a.vertices[index_a],
        difference: pose.world_point(b.vertices[index_b]) - a.vertices[index_a],
    };
    let support =
        |normal: Vec2| corner(a.support(normal), b.support(pose.rotation.inverse() * -normal));

    let mut simplex = Simplex::corner(support(pose.position));
    for _ in 0..MAX_STEPS {
        let Offset { normal, distance } = simplex.offset;
        if distance == 0.0 {
            return Cores::Meeting(simplex.point_a);
        }
        let new = support(normal);
        let advance = simplex.ends[0].difference - new.difference;
        // A corner that is in line with the edge, to within rounding, is no progress.
        let noise = 4.0 * f32::EPSILON * advance.abs().element_sum();
        if simplex.ends.contains(&new) || normal.dot(advance) <= noise {
            break;
        }
        match simplex.extended(new) {
            Ok(nearer) => simplex = nearer,
            Err(shared) => return Cores::Meeting(shared),
        }
    }
    Cores::Apart { point_a: simplex.point_a, offset: simplex.offset }
}

impl Simplex {
    fn corner(corner: Corner) -> Self {
        let offset = Offset::along(corner.difference, Vec2::X);
        Self { ends: [corner; 2], point_a: corner.a, offset }
    }

    fn edge(old: Corner, new: Corner) -> Self {
        let along = old.difference - new.difference;
        let fraction = share(-along.dot(new.difference), along.length_squared());
        if fraction == 0.0 {
            return Self::corner(new);
        }
        // The edge's own normal stays accurate however close to the origin it passes.
        let normal = Offset::along(along.perp(), Vec2::X).normal;
        let height = normal.dot(new.difference);
        let offset = Offset { normal: normal * height.signum(), distance: height.abs() };
        Self { ends: [old, new], point_a: new.a.lerp(old.a, fraction), offset }
    }

    /// The nearest part of the triangle that `new` completes, or a point of both cores if that
    /// triangle holds the origin.
    fn extended(&self, new: Corner) -> Result<Self, Vec2> {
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
