//! Box against box: stacks, piles and rows of crates.

use glam::Vec2;

use super::clip::{SeparatingAxis, collide_by_axes};
use super::convex_convex::polygons;
use super::{Manifold, Tolerance};
use crate::geometry::Polygon;
use crate::math::Transform;

/// Collides two boxes: the result of [`polygons`], with the separating axes in closed form. A
/// polygon that [is no box](Polygon::is_box) is passed on to that routine.
pub fn boxes(
    a: &Polygon,
    transform_a: Transform,
    b: &Polygon,
    transform_b: Transform,
    tolerance: Tolerance,
) -> Manifold {
    let (Some(box_a), Some(box_b)) = (a.as_box(), b.as_box()) else {
        return polygons(a, transform_a, b, transform_b, tolerance);
    };
    let mut b_in_a = transform_a.local_transform(transform_b);
    if box_a.is_offset || box_b.is_offset {
        b_in_a = box_a.pose.local_transform(b_in_a * box_b.pose);
    }
    let a_from_b = b_in_a.rotation.inverse() * -b_in_a.position;

    // Each box's half-extents, projected onto the axes of the other.
    let Vec2 { x: cos, y: sin } = b_in_a.rotation.x_axis().abs();
    let projected =
        |half: Vec2| Vec2::new(cos * half.x + sin * half.y, sin * half.x + cos * half.y);
    let (half_a, half_b) = (box_a.half_extents, box_b.half_extents);
    let axes = [
        best_axis(b_in_a.position, half_a + projected(half_b)),
        best_axis(a_from_b, half_b + projected(half_a)),
    ];
    collide_by_axes((a.convex(), transform_a), (b.convex(), transform_b), tolerance, axes)
}

/// The edge of a box with the greatest separation from another box. `center` is the other's centre
/// in this box's frame, and `half_extents` is the sum of both boxes' half-extents along its axes.
#[inline]
fn best_axis(center: Vec2, half_extents: Vec2) -> SeparatingAxis {
    let gap = center.abs() - half_extents;
    if gap.x > gap.y {
        SeparatingAxis { edge: if center.x < 0.0 { 3 } else { 1 }, separation: gap.x }
    } else {
        SeparatingAxis { edge: if center.y > 0.0 { 2 } else { 0 }, separation: gap.y }
    }
}
