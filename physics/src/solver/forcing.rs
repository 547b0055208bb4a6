//! What gravity, forces and damping do to eight bodies in a sub-step.

use super::StepParams;
use crate::math::{clamp, min};
use crate::model::{BodyDef, BodyFlags, Motion, PoseData, Settings};
use crate::simd::{LANES, Lanes, packed_xy_lanes};

/// A body may turn by this many radians in a step, unless it allows fast rotation.
const MAX_TURN: f32 = std::f32::consts::FRAC_PI_4;

/// The change of eight velocities in a sub-step: each is multiplied by `keep`, and `gain` is added.
/// The numbers have the layout of [`packed_xy`](crate::simd::packed_xy).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LinearForcing {
    /// If not, `gain` and `keep` are out of date.
    pub is_forced: bool,
    pub gain: [Lanes; 2],
    /// The factor that damping leaves.
    pub keep: [Lanes; 2],
}

impl LinearForcing {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, motion: &Motion, settings: &Settings, h: f32) {
        if !std::mem::replace(&mut self.is_forced, true) {
            (self.gain, self.keep) = (Default::default(), [Lanes([1.0; LANES]); 2]);
        }
        let gravity_scale = if motion.inverse_mass > 0.0 { motion.gravity_scale } else { 0.0 };
        let acceleration = motion.force * motion.inverse_mass + settings.gravity * gravity_scale;
        let (gain, (half, lanes)) =
            (settings.limit_speed(motion.unlocked(h * acceleration)), packed_xy_lanes(lane));
        gain.write_to_slice(&mut self.gain[half].0[lanes.clone()]);
        self.keep[half].0[lanes].fill(damping_factor(motion.linear_damping, h));
    }
}

/// The same for spin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AngularForcing {
    /// Whether any of the eight can turn. If not, the rest is out of date.
    pub turns: bool,
    pub gain: Lanes,
    pub keep: Lanes,
    pub unconstrained: Lanes,
    pub max_spin: Lanes,
}

impl AngularForcing {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, motion: &Motion, pose: &PoseData, params: &StepParams) {
        if !self.turns {
            *self = Self { turns: true, keep: Lanes([1.0; LANES]), ..Self::default() };
        }
        let is_fast = motion.is(BodyFlags::FAST_ROTATION);
        self.max_spin.0[lane] =
            min(if is_fast { f32::MAX } else { MAX_TURN / params.dt }, BodyDef::MAX_SPIN);
        if motion.is(BodyFlags::DYNAMIC) {
            let gain = params.h * pose.torque * pose.inverse_inertia;
            self.gain.0[lane] = clamp(gain, -BodyDef::MAX_SPIN, BodyDef::MAX_SPIN);
            self.keep.0[lane] = damping_factor(pose.angular_damping, params.h);
        }
    }
}

/// One implicit step of `v' = −damping · v`, which never overshoots.
#[inline]
fn damping_factor(damping: f32, h: f32) -> f32 {
    1.0 / (1.0 + h * damping)
}
