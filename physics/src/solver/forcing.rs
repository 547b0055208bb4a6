//! What gravity, forces and damping do to eight bodies in a sub-step.

use super::StepParams;
use crate::math::clamp;
use crate::model::{BodyDef, BodyFlags, Motion, PoseData, Settings};
use crate::simd::{LANES, Lanes, packed_xy_lanes};

/// The change of eight velocities in a sub-step: each is multiplied by `damping`, and `change` is
/// added. The numbers have the layout of [`packed_xy`](crate::simd::packed_xy).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LinearForcing {
    /// Whether a force acts on any of the eight. If not, `change` and `damping` are out of date.
    pub is_forced: bool,
    pub change: [Lanes; 2],
    /// The share of the velocity that is left after damping.
    pub damping: [Lanes; 2],
}

impl LinearForcing {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, motion: &Motion, settings: &Settings, h: f32) {
        if !std::mem::replace(&mut self.is_forced, true) {
            (self.change, self.damping) = (Default::default(), [Lanes([1.0; LANES]); 2]);
        }
        let gravity_scale = if motion.inverse_mass > 0.0 { motion.gravity_scale } else { 0.0 };
        let acceleration = motion.force * motion.inverse_mass + settings.gravity * gravity_scale;
        let (change, (half, lanes)) =
            (settings.limit_speed(motion.unlocked(h * acceleration)), packed_xy_lanes(lane));
        change.write_to_slice(&mut self.change[half].0[lanes.clone()]);
        self.damping[half].0[lanes].fill(damping_factor(motion.linear_damping, h));
    }
}

/// Like [`LinearForcing`], for angular velocities.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AngularForcing {
    /// Whether any of the eight can turn. If not, the rest is out of date.
    pub turns: bool,
    pub change: Lanes,
    pub damping: Lanes,
    /// The angular velocities before the constraints of the current sub-step.
    pub unconstrained: Lanes,
    /// The fastest that each may turn within the step.
    pub max_spin: Lanes,
}

impl AngularForcing {
    #[inline(always)]
    pub fn set(
        &mut self,
        lane: usize,
        motion: &Motion,
        pose: &PoseData,
        max_spin: f32,
        params: &StepParams,
    ) {
        if !self.turns {
            *self = Self { turns: true, damping: Lanes([1.0; LANES]), ..Self::default() };
        }
        self.max_spin.0[lane] = max_spin;
        if motion.is(BodyFlags::DYNAMIC) {
            let change = params.h * pose.torque * pose.inverse_inertia;
            self.change.0[lane] = clamp(change, -BodyDef::MAX_SPIN, BodyDef::MAX_SPIN);
            self.damping.0[lane] = damping_factor(pose.angular_damping, params.h);
        }
    }
}

/// One implicit step of `v' = −damping · v`, which never overshoots.
#[inline]
fn damping_factor(damping: f32, h: f32) -> f32 {
    1.0 / (1.0 + h * damping)
}
