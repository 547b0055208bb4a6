//! Any polygon against a circle.

use super::local_circle::LocalCircle;
use super::{Manifold, Tolerance};
use crate::geometry::{Circle, Polygon};
use crate::math::Transform;

/// Collides a polygon and a circle. A centre inside the polygon leaves by the nearest edge.
#[inline]
#[doc(alias = "b2CollidePolygonAndCircle")]
pub fn polygon_and_circle(
    a: &Polygon,
    transform_a: Transform,
    b: &Circle,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let circle = LocalCircle::new(transform_a, b, transform_b);
    let (edge, height) = a.convex().outermost_edge(circle.center);
    if height > a.radius() + b.radius() + tolerance.speculative_distance() {
        return Manifold::EMPTY;
    }
    let offset = a.convex().polygon_offset(circle.center, (edge, height));
    circle.contact(offset, a.radius(), tolerance)
}
