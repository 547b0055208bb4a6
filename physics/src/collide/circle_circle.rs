//! Circle against circle.

use glam::Vec2;

use super::{Manifold, ManifoldPoint, Tolerance};
use crate::geometry::{Circle, SurfaceOffset};
use crate::math::Transform;

/// Collides two circles. If their centres coincide, the normal is +x.
#[inline]
#[doc(alias = "b2CollideCircles")]
pub fn circles(
    a: &Circle,
    transform_a: Transform,
    b: &Circle,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    // Work relative to A's origin, to keep precision far from the world's origin.
    let center = transform_b.position - transform_a.position + transform_b.rotation * b.center();
    let between = center - transform_a.rotation * a.center();
    let reach = a.radius() + b.radius() + tolerance.speculative_distance();
    if between.length_squared() > reach * reach {
        return Manifold::EMPTY;
    }
    let SurfaceOffset { normal, distance } = SurfaceOffset::along(between, Vec2::X);
    let radii = [a.radius(), b.radius()];
    let point = ManifoldPoint::new(transform_a.position + center, normal, distance, radii, 0);
    Manifold::from_point(normal, point, tolerance.speculative_distance())
}
