//! The convex hull of a set of points, by Andrew's monotone chain.

use glam::Vec2;

use super::limits::MIN_LENGTH;
use crate::math::{max, min};

/// The anticlockwise corners of the hull of finite points, whatever their order. Fewer than three
/// come back if the points lie in a line.
pub(super) fn convex_hull(points: &[Vec2]) -> Vec<Vec2> {
    // Adding zero turns −0 into +0, which `total_cmp` would otherwise tell apart.
    let mut sorted: Vec<Vec2> = points.iter().map(|&point| point + Vec2::ZERO).collect();
    sorted.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));

    let mut hull = half_hull(sorted.iter());
    hull.extend(half_hull(sorted.iter().rev()));
    drop_flat_corners(&mut hull);
    hull
}

/// Twice the signed area of a triangle: positive if it runs anticlockwise. Double precision keeps
/// the sign right for points that are nearly collinear.
pub(crate) fn orient2d(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let a = a.as_dvec2();
    (b.as_dvec2() - a).perp_dot(c.as_dvec2() - a)
}

/// The chain of left turns through sorted points, without its last point.
fn half_hull<'a>(points: impl Iterator<Item = &'a Vec2>) -> Vec<Vec2> {
    let mut chain = Vec::new();
    for &point in points {
        while matches!(chain[..], [.., a, b] if orient2d(a, b, point) <= 0.0) {
            chain.pop();
        }
        chain.push(point);
    }
    chain.pop();
    chain
}

/// The distance within which two `points` in a row are one corner. An edge that short has a normal made
/// of rounding errors. A line that is finely divided throughout keeps its points.
pub(crate) fn weld_distance(points: &[Vec2], slop: f32) -> f32 {
    let longest = points.windows(2).fold(0.0, |most, it| max(it[0].distance(it[1]), most));
    max(min(0.25 * slop, 0.01 * longest), MIN_LENGTH)
}

/// Removes the vertices that are collinear with their neighbours to within the rounding of the
/// coordinates. That also welds points that nearly coincide.
pub(crate) fn drop_flat_corners(ring: &mut Vec<Vec2>) {
    let magnitude = ring.iter().fold(0.0, |far, p| max(far, max(p.x.abs(), p.y.abs())));
    let noise = f64::from(max(4.0 * f32::EPSILON * magnitude, MIN_LENGTH));
    let (mut index, mut kept_in_a_row) = (0, 0);
    while ring.len() >= 3 && kept_in_a_row < ring.len() {
        let [a, b, c] = [ring.len() - 1, 0, 1].map(|step| ring[(index + step) % ring.len()]);
        // Keep the tip of a thin spike: it is close to the line through its neighbours, but does
        // not lie between them.
        let between = (b - a).dot(c - b) >= 0.0 || f64::from(b.distance(c)) <= noise;
        if between && orient2d(a, b, c).abs() <= noise * f64::from(a.distance(c)) {
            ring.remove(index);
            kept_in_a_row = 0;
        } else {
            index += 1;
            kept_in_a_row += 1;
        }
        index %= ring.len();
    }
}
