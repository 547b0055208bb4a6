//! When two shapes that move and turn first touch.
//!
//! This is conservative advancement with a second-order bound. The closest points give a line that
//! separates the shapes. With that line fixed to one shape, each vertex of the other has a known
//! height above it, a known rate of descent and a bounded acceleration, so it cannot reach the line
//! before the root of a parabola. Time advances to the first such root, and the line is recomputed.
//! The iterations converge like Newton's method, and never skip a touch that begins and ends within
//! the sweep.

use glam::Vec2;

use super::chain::starts_behind_chain_segment;
use super::distance::SignedDistance;
use super::sweep::SweepMotion;
use super::{Sweep, Tolerance};
use crate::geometry::{CollisionForm, Geometry};
use crate::math::{Transform, both, max, min};

/// Only a shape that grazes another while it spins fast needs this many iterations. It then gets a
/// hit at the time reached, which is early and never late.
const MAX_ITERATIONS: usize = 64;

/// What [`time_of_impact`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2TOIOutput")]
pub enum Impact {
    /// The shapes were more than a slop deep in each other at the start.
    Overlapped,
    /// The shapes touch. The fraction is zero if they did at the start, however they move.
    #[non_exhaustive]
    Hit {
        /// The fraction of the sweeps that was covered.
        fraction: f32,
        /// The world point between the surfaces at that moment.
        point: Vec2,
        /// The world unit normal from A to B.
        normal: Vec2,
    },
    /// The shapes stay apart.
    Separated,
}

/// The first moment, up to `max_fraction` of their sweeps, at which two shapes touch.
///
/// Touching leaves room for the contact that follows: sharp shapes stop a slop apart, and rounded
/// ones a slop deep, to within a quarter of a slop. A chain segment is ignored by a shape whose
/// centroid starts behind it.
#[doc(alias = "b2TimeOfImpact")]
pub fn time_of_impact(
    a: &Geometry,
    sweep_a: &Sweep,
    b: &Geometry,
    sweep_b: &Sweep,
    max_fraction: f32,
    tolerance: Tolerance,
) -> Impact {
    let slop = tolerance.slop();
    let target = max(slop - (a.form().radius() + b.form().radius()), -slop);
    time_at_separation([(a, sweep_a), (b, sweep_b)], target, max_fraction, tolerance)
}

/// Like [`time_of_impact`], with touching taken to be a separation from `target` to a quarter of a
/// slop more.
pub(crate) fn time_at_separation(
    [(a, sweep_a), (b, sweep_b)]: [(&Geometry, &Sweep); 2],
    target: f32,
    max_fraction: f32,
    tolerance: Tolerance,
) -> Impact {
    let origin = sweep_b.start_center;
    let (motion_a, motion_b) =
        (SweepMotion::new(sweep_a, origin), SweepMotion::new(sweep_b, origin));
    let slop = tolerance.slop();

    let mut time = 0.0;
    for iteration in 0..=MAX_ITERATIONS {
        if !(0.0..=max_fraction).contains(&time) {
            break;
        }
        let at_a =
            ShapeAtTime { form: a.form(), motion: &motion_a, pose: motion_a.transform(time) };
        let at_b =
            ShapeAtTime { form: b.form(), motion: &motion_b, pose: motion_b.transform(time) };
        let b_in_a = at_a.pose.local_transform(at_b.pose);
        if iteration == 0
            && (starts_behind_chain_segment(a, b, b_in_a)
                || starts_behind_chain_segment(b, a, at_b.pose.local_transform(at_a.pose)))
        {
            break;
        }

        let gap = SignedDistance::between(at_a.form, at_b.form, b_in_a);
        if iteration == 0 && gap.separation < -slop {
            return Impact::Overlapped;
        }
        let normal = at_a.pose.rotation * gap.normal;
        if gap.separation <= target + 0.25 * slop || iteration == MAX_ITERATIONS {
            let between = gap.point + 0.5 * max(gap.separation, 0.0) * gap.normal;
            let point = origin + at_a.pose.world_point(between);
            return Impact::Hit { fraction: time, point, normal };
        }

        // Both times are safe, so take the longer. That is usually the one with the line fixed to
        // the shape whose edge it lies along.
        let (clearance, span) = (gap.separation - target, [time, max_fraction]);
        let by_a = safe_time(&at_a, &at_b, normal, clearance, span);
        let by_b = safe_time(&at_b, &at_a, -normal, clearance, span);
        time += max(by_a, by_b);
    }
    Impact::Separated
}

/// A moving shape at one time.
struct ShapeAtTime<'a> {
    form: CollisionForm<'a>,
    motion: &'a SweepMotion,
    pose: Transform,
}

/// A lower bound on the time that `other` takes to come `clearance` closer to a line that is fixed
/// to `reference` and now has `normal`. The bound holds over the time interval `span`, which starts
/// now.
///
/// With `n` the rotating normal, `d` the vector between the centres of mass and `r` a vertex's arm,
/// the vertex's height is `n·d + n·r` plus a constant. If `reference` spins at `ω` and `other` at
/// `ω + δ`, the height's second derivative is within `ω²|d| + 2|ω||d′| + δ²|r|`.
fn safe_time(
    reference: &ShapeAtTime,
    other: &ShapeAtTime,
    normal: Vec2,
    clearance: f32,
    span: [f32; 2],
) -> f32 {
    let CollisionForm::Bounded(convex) = other.form else { return 0.0 };
    let (spin, relative_spin) = (reference.motion.spin, other.motion.spin - reference.motion.spin);
    let velocity = other.motion.velocity - reference.motion.velocity;
    let [between, at_end] = both(span, |t| other.motion.center(t) - reference.motion.center(t));

    let center_rate = normal.dot(velocity) + spin * normal.perp_dot(between);
    let center_acceleration = if spin == 0.0 {
        0.0
    } else {
        let farthest = max(between.length_squared(), at_end.length_squared()).sqrt();
        spin * spin * farthest + 2.0 * spin.abs() * velocity.length()
    };

    let local_normal = other.pose.rotation.inverse() * normal;
    let lowest = -convex.support_distance(-local_normal);
    convex.vertices.iter().fold(f32::INFINITY, |soonest, &vertex| {
        let arm = vertex - other.motion.local_center;
        let height = clearance + (local_normal.dot(vertex) - lowest);
        let rate = center_rate + relative_spin * arm.perp_dot(local_normal);
        let acceleration = center_acceleration + relative_spin * relative_spin * arm.length();
        min(time_to_zero(height, rate, acceleration), soonest)
    })
}

/// The positive root of `height + rate·t − acceleration·t²/2`. The sign of `rate` picks the form of
/// the quadratic formula that avoids cancellation.
fn time_to_zero(height: f32, rate: f32, acceleration: f32) -> f32 {
    let final_speed = (rate * rate + 2.0 * acceleration * height).sqrt();
    if rate > 0.0 {
        (rate + final_speed) / acceleration
    } else {
        2.0 * height / (final_speed - rate)
    }
}
