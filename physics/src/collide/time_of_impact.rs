//! When two shapes that move and turn first touch.
//!
//! This is conservative advancement with a second-order bound. The closest points give a line that
//! separates the shapes. With that line fixed to one shape, each vertex of the other has a known
//! height above it, a known rate of descent and a bounded acceleration, so it cannot reach the line
//! before the root of a parabola. Time advances to the first such root, and the line is drawn anew.
//! The steps converge like Newton's, and never skip a touch that begins and ends within the sweep.

use glam::Vec2;

use super::chain::starts_behind_link;
use super::distance::Gap;
use super::sweep::Motion;
use super::{Sweep, Tolerance};
use crate::geometry::{Form, Geometry};
use crate::math::{Transform, both, max, min};

/// Only a shape that skims another while it spins fast needs this many. It is then stopped early.
const MAX_STEPS: usize = 64;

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
        /// The share of the sweeps that was covered.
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
    let origin = sweep_b.start_center;
    let (motion_a, motion_b) = (Motion::new(sweep_a, origin), Motion::new(sweep_b, origin));
    let slop = tolerance.slop();
    let target = max(slop - (a.form().radius() + b.form().radius()), -slop);

    let mut time = 0.0;
    for step in 0..=MAX_STEPS {
        if !(0.0..=max_fraction).contains(&time) {
            break;
        }
        let at_a = Moment { form: a.form(), motion: &motion_a, pose: motion_a.transform(time) };
        let at_b = Moment { form: b.form(), motion: &motion_b, pose: motion_b.transform(time) };
        let b_in_a = at_a.pose.local_transform(at_b.pose);
        if step == 0
            && (starts_behind_link(a, b, b_in_a)
                || starts_behind_link(b, a, at_b.pose.local_transform(at_a.pose)))
        {
            break;
        }

        let gap = Gap::between(at_a.form, at_b.form, b_in_a);
        if step == 0 && gap.separation < -slop {
            return Impact::Overlapped;
        }
        let normal = at_a.pose.rotation * gap.normal;
        if gap.separation <= target + 0.25 * slop || step == MAX_STEPS {
            let between = gap.point + 0.5 * max(gap.separation, 0.0) * gap.normal;
            let point = origin + at_a.pose.world_point(between);
            return Impact::Hit { fraction: time, point, normal };
        }

        // Both bounds hold. The line is best fixed to the shape whose edge it follows.
        let (room, span) = (gap.separation - target, [time, max_fraction]);
        let by_a = safe_time(&at_a, &at_b, normal, room, span);
        let by_b = safe_time(&at_b, &at_a, -normal, room, span);
        time += max(by_a, by_b);
    }
    Impact::Separated
}

/// A moving shape at one time.
struct Moment<'a> {
    form: Form<'a>,
    motion: &'a Motion,
    pose: Transform,
}

/// How long `other` surely takes to come `room` closer to a line that is fixed to `holder`, and now
/// faces along `normal`. The bound holds over the `span` of time, which starts now.
///
/// With `n` the turning normal, `d` the way between the centres of mass and `r` a vertex's arm, the
/// vertex's height is `n·d + n·r` plus a constant. If the holder spins at `ω` and the other at
/// `ω + δ`, the height's second derivative is within `ω²|d| + 2|ω||d′| + δ²|r|`.
fn safe_time(holder: &Moment, other: &Moment, normal: Vec2, room: f32, span: [f32; 2]) -> f32 {
    let Form::Bounded(convex) = other.form else { return 0.0 };
    let (spin, relative_spin) = (holder.motion.spin, other.motion.spin - holder.motion.spin);
    let velocity = other.motion.velocity - holder.motion.velocity;
    let [between, at_end] = both(span, |t| other.motion.center(t) - holder.motion.center(t));

    let center_rate = normal.dot(velocity) + spin * normal.perp_dot(between);
    let center_bend = if spin == 0.0 {
        0.0
    } else {
        let farthest = max(between.length_squared(), at_end.length_squared()).sqrt();
        spin * spin * farthest + 2.0 * spin.abs() * velocity.length()
    };

    let local_normal = other.pose.rotation.inverse() * normal;
    let lowest = -convex.reach(-local_normal);
    convex.vertices.iter().fold(f32::INFINITY, |soonest, &vertex| {
        let arm = vertex - other.motion.local_center;
        let height = room + (local_normal.dot(vertex) - lowest);
        let rate = center_rate + relative_spin * arm.perp_dot(local_normal);
        let bend = center_bend + relative_spin * relative_spin * arm.length();
        min(time_to_fall(height, rate, bend), soonest)
    })
}

/// The positive root of `height + rate·t − bend·t²/2`, in the form that does not cancel.
fn time_to_fall(height: f32, rate: f32, bend: f32) -> f32 {
    let landing_speed = (rate * rate + 2.0 * bend * height).sqrt();
    if rate > 0.0 { (rate + landing_speed) / bend } else { 2.0 * height / (landing_speed - rate) }
}
