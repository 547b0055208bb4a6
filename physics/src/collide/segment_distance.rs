//! The closest points of two line segments.

use glam::Vec2;

use crate::math::clamp;

/// The closest points of two segments, A and B.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2SegmentDistanceResult")]
pub struct SegmentDistance {
    /// The closest point on A.
    pub point_a: Vec2,
    /// The closest point on B.
    pub point_b: Vec2,
    /// How far along A its point lies, from 0 to 1.
    pub fraction_a: f32,
    /// How far along B its point lies, from 0 to 1.
    pub fraction_b: f32,
    /// The square of the distance between the points.
    pub distance_squared: f32,
}

/// The closest points of two segments, each given by its ends. Either may have no length.
#[doc(alias = "b2SegmentDistance")]
pub fn segment_distance(a: [impl Into<Vec2>; 2], b: [impl Into<Vec2>; 2]) -> SegmentDistance {
    let ([start_a, end_a], [start_b, end_b]) = (a.map(Into::into), b.map(Into::into));
    let (along_a, along_b, between) = (end_a - start_a, end_b - start_b, start_b - start_a);

    // Start where the lines cross. The squared distance is convex in the two fractions, so the
    // best B for that A, and then the best A for that B, is the least over both.
    let crossing = clamped_ratio(between.perp_dot(along_b), along_a.perp_dot(along_b));
    let fraction_b =
        clamped_ratio(along_b.dot(crossing * along_a - between), along_b.length_squared());
    let fraction_a =
        clamped_ratio(along_a.dot(fraction_b * along_b + between), along_a.length_squared());

    let (point_a, point_b) = (start_a + fraction_a * along_a, start_b + fraction_b * along_b);
    let distance_squared = point_a.distance_squared(point_b);
    SegmentDistance { point_a, point_b, fraction_a, fraction_b, distance_squared }
}

/// `part / whole`, clamped to the range 0 to 1. 0/0 gives 0.
#[inline]
pub(super) fn clamped_ratio(part: f32, whole: f32) -> f32 {
    clamp(part / whole, 0.0, 1.0)
}
