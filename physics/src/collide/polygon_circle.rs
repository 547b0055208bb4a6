//! Any polygon against a circle.

use super::circle_circle::{circle_contact, local_center};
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
    let center = local_center(transform_a, b, transform_b);
    let (edge, height) = a.convex().outermost_edge(center);
    if height > a.radius() + b.radius() + tolerance.speculative_distance() {
        return Manifold::EMPTY;
    }
    let offset = a.convex().polygon_offset(center, (edge, height));
    circle_contact(center, offset, [a.radius(), b.radius()], tolerance).placed(transform_a)
}
