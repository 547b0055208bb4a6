//! The equations of a contact point, in lanes. Every kind of contact uses them.
//!
//! Each takes the point's accumulated impulse. Those along the normal return its change, so that it
//! can be applied one addition sooner, and [`friction_impulse`] returns its new value. Speeds are of
//! the second body relative to the first, so a closing point has a negative normal speed. `mass` is
//! the effective mass: the impulse that changes the speed by 1 m/s.

use std::f32::consts::TAU;

use super::softness::Softness;
use crate::math;
use crate::model::ContactTuning;
use crate::simd::*;

/// Friction of up to this share of the normal impulse is taken for vibration, and not for a steady
/// load.
const VIBRATION_FRICTION: f32 = 0.02;

/// How a contact removes overlap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spring {
    softness: Softness,
    /// The impulse in a sub-step, per unit of mass and of overlap, while the spring is at rest: `hω²`.
    stiffness: f32,
    pub push_speed: f32,
    pub inverse_h: f32,
}

impl Spring {
    /// The spring between two dynamic bodies, and the stiffer one against a static or kinematic
    /// body.
    pub fn for_contacts(tuning: &ContactTuning, h: f32) -> [Self; 2] {
        [tuning.hertz, 2.0 * tuning.hertz].map(|hertz| Self {
            stiffness: h * (TAU * hertz) * (TAU * hertz),
            softness: Softness::new(hertz, tuning.damping_ratio, h),
            push_speed: tuning.push_speed,
            inverse_h: 1.0 / h,
        })
    }

    /// A point's inherited normal and tangent impulses, for a sub-step that has become `ratio` times
    /// as long.
    ///
    /// A steady load must be scaled by that ratio, or a stack would sag or jump. The rest must not be,
    /// as that would magnify a collision, and pump energy into a stack's vibration. The overlap tells
    /// the two apart, because a steady load has compressed the spring.
    #[inline(always)]
    pub fn retimed<S: Simd>(
        &self,
        [normal, tangent]: [f32x8<S>; 2],
        mass: f32x8<S>,
        separation: f32x8<S>,
        ratio: f32,
    ) -> [f32x8<S>; 2] {
        let steady = max(mass * separation * (-self.stiffness / ratio), 0.0);
        let share = min(steady * reciprocal_or_zero(normal), 1.0);
        let factor = share * (ratio - 1.0) + 1.0;
        let vibration =
            min(max(tangent, normal * -VIBRATION_FRICTION), normal * VIBRATION_FRICTION);
        [normal * factor, vibration + (tangent - vibration) * factor]
    }

    /// Pushes an overlapping point apart, and lets one with a gap close just that gap.
    #[inline(always)]
    pub fn biased<S: Simd>(
        &self,
        impulse: f32x8<S>,
        mass: f32x8<S>,
        speed: f32x8<S>,
        separation: f32x8<S>,
    ) -> f32x8<S> {
        let Softness { rate, mass_scale, impulse_scale } = self.softness;
        let bias = max(separation * (mass_scale * rate), -self.push_speed);
        let overlapping = (impulse * -impulse_scale - mass * speed * mass_scale) - mass * bias;
        let apart = mass * (separation * -self.inverse_h - speed);
        max(separation.simd_gt(0.0).select(apart, overlapping), -impulse)
    }
}

/// Stops the point from closing more than its gap, and takes back the speed of pushing apart.
#[inline(always)]
pub(super) fn relax<S: Simd>(
    impulse: f32x8<S>,
    mass: f32x8<S>,
    speed: f32x8<S>,
    separation: f32x8<S>,
    inverse_h: f32,
) -> f32x8<S> {
    max(mass * (max(separation, 0.0) * -inverse_h - speed), -impulse)
}

/// Stops sliding or rolling, with an impulse of at most `limit` either way.
#[inline(always)]
pub(super) fn friction_impulse<S: Simd>(
    impulse: f32x8<S>,
    mass: f32x8<S>,
    speed: f32x8<S>,
    limit: f32x8<S>,
) -> f32x8<S> {
    min(max(impulse - mass * speed, -limit), limit)
}

/// What a point must remember through a step to bounce, or to be reported as a hit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Impact {
    /// The normal speed before the step.
    pub initial_speed: Lanes,
    /// The greatest accumulated impulse in any sub-step. Zero if the gap never closed.
    pub peak_impulse: Lanes,
    /// The impulse that it inherited from the last step.
    pub initial_impulse: Lanes,
    /// The sum of the sub-steps' impulses.
    pub total_impulse: Lanes,
    /// The sum of what those were before each relax pass.
    pub biased_impulse: Lanes,
}

impl Impact {
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, speed: f32x8<S>, impulse: &Lanes) {
        *self = Self { initial_impulse: *impulse, ..Self::default() };
        self.initial_speed.store(speed);
    }

    /// Takes in the accumulated impulses before and after a relax pass, which ends a sub-step.
    #[inline(always)]
    pub fn note<S: Simd>(&mut self, before: f32x8<S>, after: f32x8<S>) {
        self.peak_impulse.store(max(self.peak_impulse.load(before.simd), max(before, after)));
        self.total_impulse.store(self.total_impulse.load(before.simd) + after);
        self.biased_impulse.store(self.biased_impulse.load(before.simd) + before);
    }

    /// A bit for each lane whose gap closed.
    #[inline]
    pub fn touched_lanes(&self) -> u64 {
        (0..LANES).fold(0, |mask, lane| mask | u64::from(self.peak_impulse.0[lane] > 0.0) << lane)
    }

    /// Takes the collision out of a lane's `impulses`, which leaves its steady load.
    pub fn forget(&self, lane: usize, impulses: &mut Lanes) {
        impulses.0[lane] = math::min(impulses.0[lane], self.initial_impulse.0[lane]);
    }
}
