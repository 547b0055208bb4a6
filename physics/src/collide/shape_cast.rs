//! Moves a shape in a straight line until it touches another.

use glam::Vec2;

use super::Tolerance;
use super::chain::starts_behind_chain_segment;
use super::distance::SignedDistance;
use crate::geometry::{CastHit, Geometry};
use crate::math::Transform;

/// A generous cap: one iteration reaches a flat side exactly, and a round one takes a few.
const MAX_ITERATIONS: usize = 32;

/// The sine of the shallowest angle of approach that can hit. Below it, the shape counts as sliding
/// along the surface.
pub(crate) const MIN_APPROACH_SINE: f32 = 1e-5;

/// Where `moving`, carried from `transform` along `translation`, first touches `target`, for
/// fractions up to `max_fraction`. The hit is in the world, on the target.
///
/// Shapes that start touching, or less than a slop deep, hit at fraction zero if they move
/// closer, and are free to slide or part. Those that begin deeper always hit, with
/// [`initial_overlap`](CastHit::initial_overlap) set. A chain segment is ignored by a shape whose
/// centroid starts behind it.
#[doc(alias = "b2ShapeCast", alias = "b2ShapeCastCircle", alias = "b2ShapeCastCapsule")]
#[doc(alias = "b2ShapeCastSegment", alias = "b2ShapeCastPolygon")]
pub fn cast_shape(
    moving: &Geometry,
    transform: Transform,
    translation: impl Into<Vec2>,
    target: &Geometry,
    target_transform: Transform,
    max_fraction: f32,
    tolerance: Tolerance,
) -> Option<CastHit> {
    let start = target_transform.local_transform(transform);
    let travel = target_transform.rotation.inverse() * translation.into();
    if starts_behind_chain_segment(target, moving, start) {
        return None;
    }
    let min_closing = MIN_APPROACH_SINE * travel.length();

    // The separation is convex in the fraction, so Newton's method never steps past the contact.
    let mut fraction = 0.0;
    for iteration in 0..=MAX_ITERATIONS {
        if !(0.0..=max_fraction).contains(&fraction) {
            break;
        }
        let pose = Transform { position: start.position + fraction * travel, ..start };
        let gap = SignedDistance::between(target.form(), moving.form(), pose);
        let closing = -gap.normal.dot(travel);
        let initial_overlap = iteration == 0 && gap.separation < -tolerance.slop();
        if closing <= min_closing && !initial_overlap {
            break;
        }
        if gap.separation <= 0.1 * tolerance.tie_margin() || iteration == MAX_ITERATIONS {
            let point = target_transform.world_point(gap.point);
            let normal = target_transform.rotation * gap.normal;
            return Some(CastHit { point, normal, fraction, initial_overlap });
        }
        fraction += gap.separation / closing;
    }
    None
}
