//! A box against a circle: a unit against a crate or a building.

use glam::Vec2;

use super::local_circle::LocalCircle;
use super::polygon_circle::polygon_and_circle;
use super::{Manifold, Tolerance};
use crate::geometry::{Circle, Polygon, SurfaceOffset};
use crate::math::{Transform, max};

/// Collides a box and a circle: the result of [`polygon_and_circle`], without its search over the
/// edges. A polygon that [is no box](Polygon::is_box) is passed on to that routine.
#[inline]
pub fn box_and_circle(
    a: &Polygon,
    transform_a: Transform,
    b: &Circle,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let Some(oriented) = a.as_box() else {
        return polygon_and_circle(a, transform_a, b, transform_b, tolerance);
    };
    let circle = LocalCircle::new(transform_a, b, transform_b);
    let in_box =
        if oriented.is_offset { oriented.pose.local_point(circle.center) } else { circle.center };

    // By symmetry, work in the box's first quadrant and restore the signs afterwards.
    let beyond = in_box.abs() - oriented.half_extents;
    let height = max(beyond.x, beyond.y);
    if height > a.radius() + b.radius() + tolerance.speculative_distance() {
        return Manifold::EMPTY;
    }
    let folded = if beyond.x > 0.0 && beyond.y > 0.0 {
        SurfaceOffset::along(beyond, Vec2::X)
    } else {
        let across = f32::from(beyond.x > beyond.y);
        SurfaceOffset { normal: Vec2::new(across, 1.0 - across), distance: height }
    };
    let normal = folded.normal.copysign(in_box);
    let normal = if oriented.is_offset { oriented.pose.rotation * normal } else { normal };
    circle.contact(SurfaceOffset { normal, ..folded }, a.radius(), tolerance)
}
