//! What is constant through one step.

use super::rows::Spring;
use crate::model::Settings;
use crate::simd::SimdLevel;

#[derive(Clone, Copy, Debug)]
pub(crate) struct StepParams {
    pub dt: f32,
    pub(super) sub_steps: u32,
    /// The length of a sub-step.
    pub h: f32,
    pub(super) inverse_h: f32,
    /// The factor on the last step's impulses, for warm starting.
    pub(super) warm_start_scale: f32,
    /// For contacts between two dynamic bodies.
    pub(super) spring: Spring,
    /// For contacts with a static or kinematic body.
    pub(super) fixed_spring: Spring,
    pub(super) speed_limit: f32,
    pub(super) restitution_threshold: f32,
    pub(super) level: SimdLevel,
}

impl StepParams {
    /// `last_h` is the length of the last step's sub-steps.
    pub fn new(dt: f32, sub_steps: u32, last_h: f32, settings: &Settings) -> Self {
        let h = dt / sub_steps as f32;
        // A steady force gives less impulse in a shorter sub-step. Impulses are not scaled up for a
        // longer one, as that would also magnify the impulse of a collision.
        let warm_start_scale = if h < last_h { h / last_h } else { 1.0 };
        let [spring, fixed_spring] = Spring::for_contacts(&settings.contact_tuning, h);
        Self {
            dt,
            sub_steps,
            h,
            inverse_h: 1.0 / h,
            warm_start_scale: if settings.enable_warm_starting { warm_start_scale } else { 0.0 },
            spring,
            fixed_spring,
            speed_limit: settings.maximum_linear_speed,
            restitution_threshold: settings.restitution_threshold,
            level: settings.simd_level,
        }
    }
}
