//! How far apart two shapes are.

use glam::Vec2;

use super::convex_convex::best_axis;
use super::gjk::{GjkResult, closest_points};
use crate::geometry::{CollisionForm, Convex, Geometry, HalfPlane, SurfaceOffset};
use crate::math::{Transform, max, min};

/// The closest points of two shapes, A and B, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2DistanceOutput")]
pub struct Distance {
    /// The point of A nearest to B. If the shapes overlap, a point that is in both.
    pub point_a: Vec2,
    /// The point of B nearest to A. If the shapes overlap, the same as `point_a`.
    pub point_b: Vec2,
    /// The unit vector from A to B. If the shapes overlap, the direction of the shortest move of B
    /// that separates them.
    pub normal: Vec2,
    /// The gap: zero if the shapes touch or overlap.
    pub distance: f32,
}

/// The distance between any two shapes. A chain segment counts as a plain segment.
#[doc(alias = "b2ShapeDistance")]
pub fn distance(
    a: &Geometry,
    transform_a: Transform,
    b: &Geometry,
    transform_b: Transform,
) -> Distance {
    let gap = SignedDistance::between(a.form(), b.form(), transform_a.local_transform(transform_b));
    let distance = max(gap.separation, 0.0);
    let (point_a, normal) = (transform_a.world_point(gap.point), transform_a.rotation * gap.normal);
    Distance { point_a, point_b: point_a + distance * normal, normal, distance }
}

/// Whether any two shapes share a point. A chain segment counts as a plain segment.
pub fn overlap(a: &Geometry, transform_a: Transform, b: &Geometry, transform_b: Transform) -> bool {
    SignedDistance::between(a.form(), b.form(), transform_a.local_transform(transform_b)).separation
        <= 0.0
}

/// The signed distance from A to B, in A's frame.
#[derive(Clone, Copy)]
pub(crate) struct SignedDistance {
    /// The point of A nearest to B, or a point in both.
    pub point: Vec2,
    /// The direction in which moving B raises the separation fastest.
    pub normal: Vec2,
    /// Negative by the depth of an overlap.
    pub separation: f32,
}

impl SignedDistance {
    /// `pose` places B in A's frame.
    pub fn between(a: CollisionForm, b: CollisionForm, pose: Transform) -> Self {
        match (a, b) {
            (CollisionForm::Bounded(a), CollisionForm::Bounded(b)) => Self::of_convexes(a, b, pose),
            (CollisionForm::Unbounded(a), CollisionForm::Bounded(b)) => {
                Self::of_half_plane(a, b, pose)
            }
            (CollisionForm::Unbounded(a), CollisionForm::Unbounded(b)) => {
                Self::of_half_planes(a, b, pose)
            }
            (CollisionForm::Bounded(a), CollisionForm::Unbounded(b)) => {
                let gap = Self::of_half_plane(b, a, pose.local_transform(Transform::IDENTITY));
                let point = pose.world_point(gap.point + max(gap.separation, 0.0) * gap.normal);
                Self { point, normal: pose.rotation * -gap.normal, ..gap }
            }
        }
    }

    fn of_convexes(a: Convex, b: Convex, pose: Transform) -> Self {
        let radii = a.radius + b.radius;
        match closest_points(a, b, pose) {
            GjkResult::Apart { point_a, offset: SurfaceOffset { normal, distance } } => {
                let to_surface =
                    if distance < radii { a.radius * (distance / radii) } else { a.radius };
                Self { point: point_a + to_surface * normal, normal, separation: distance - radii }
            }
            GjkResult::Overlapping(point) => {
                let SurfaceOffset { normal, distance } = minimum_translation(a, b, pose);
                Self { point, normal, separation: distance - radii }
            }
        }
    }

    fn of_half_plane(a: &HalfPlane, b: Convex, pose: Transform) -> Self {
        let normal = a.normal();
        let vertex = b.vertices[b.support(pose.rotation.inverse() * -normal)];
        let lowest = pose.world_point(vertex) - b.radius * normal;
        let separation = a.signed_distance(lowest);
        Self { point: lowest - max(separation, 0.0) * normal, normal, separation }
    }

    /// Two half-planes can be apart only if their normals are opposite. Any others overlap to an
    /// infinite depth.
    fn of_half_planes(a: &HalfPlane, b: &HalfPlane, pose: Transform) -> Self {
        let (normal, normal_b) = (a.normal(), pose.rotation * b.normal());
        let anchor_b = pose.world_point(b.anchor());
        let (height, slope) = (a.signed_distance(anchor_b), normal.dot(normal_b.perp()));
        if slope.abs() > 4.0 * f32::EPSILON {
            let crossing = anchor_b - height / slope * normal_b.perp();
            return Self { point: crossing, normal, separation: f32::NEG_INFINITY };
        }
        let separation = if normal.dot(normal_b) < 0.0 { height } else { f32::NEG_INFINITY };
        Self { point: anchor_b - max(height, 0.0) * normal, normal, separation }
    }
}

/// The minimum translation that separates two overlapping cores. It lies along the normal of one of
/// their edges.
fn minimum_translation(a: Convex, b: Convex, pose: Transform) -> SurfaceOffset {
    let axis_a = best_axis(a, b, pose.local_transform(Transform::IDENTITY));
    let axis_b = best_axis(b, a, pose);
    let (normal, separation) = match (a.normals.get(axis_a.edge), b.normals.get(axis_b.edge)) {
        (Some(&normal), _) if axis_a.separation >= axis_b.separation => (normal, axis_a.separation),
        (_, Some(&normal)) => (pose.rotation * -normal, axis_b.separation),
        _ => (Vec2::X, 0.0),
    };
    SurfaceOffset { normal, distance: min(separation, 0.0) }
}
