//! The equations of a contact point, in lanes. Every kind of contact uses them.
//!
//! Each takes the point's accumulated impulse. Those along the normal return its change, so that it
//! can be applied one addition sooner, and [`friction_impulse`] returns its new value. Speeds are of
//! the second body relative to the first, so a closing point has a negative normal speed. `mass` is
//! the effective mass: the impulse that changes the speed by 1 m/s.

use super::softness::Softness;
use crate::math;
use crate::model::ContactTuning;
use crate::simd::*;

/// How a contact removes overlap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spring {
    softness: Softness,
    push_speed: f32,
    inverse_h: f32,
}

impl Spring {
    /// The spring between two dynamic bodies, and the stiffer one against a static or kinematic
    /// body.
    pub fn for_contacts(tuning: &ContactTuning, h: f32) -> [Self; 2] {
        // Fewer than eight sub-steps to a period would make stacks ring.
        let hertz = math::min(tuning.hertz, 0.125 / h);
        [hertz, 2.0 * hertz].map(|hertz| Self {
            softness: Softness::new(hertz, tuning.damping_ratio, h),
            push_speed: tuning.push_speed,
            inverse_h: 1.0 / h,
        })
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
}

impl Impact {
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, speed: f32x8<S>) {
        self.initial_speed.store(speed);
        self.peak_impulse = Lanes::default();
    }

    /// Takes the accumulated impulses before and after a relax pass into the peak.
    #[inline(always)]
    pub fn note<S: Simd>(&mut self, before: f32x8<S>, after: f32x8<S>) {
        self.peak_impulse.store(max(self.peak_impulse.load(before.simd), max(before, after)));
    }

    /// The extra impulse that returns a share of the approach speed, where that passed `threshold`.
    /// It is not accumulated: the next step must not warm start from a bounce.
    #[inline(always)]
    pub fn bounce<S: Simd>(
        &self,
        impulse: f32x8<S>,
        mass: f32x8<S>,
        speed: f32x8<S>,
        restitution: f32x8<S>,
        threshold: f32,
    ) -> f32x8<S> {
        let simd = speed.simd;
        let initial = self.initial_speed.load(simd);
        let bounces = initial.simd_lt(-threshold)
            & self.peak_impulse.load(simd).simd_gt(0.0)
            & restitution.simd_gt(0.0);
        let extra = max(-(mass * (speed + restitution * initial)), -impulse);
        bounces.select(extra, f32x8::splat(simd, 0.0))
    }
}
