//! What is constant through one step.

use super::rows::Spring;
use crate::math::min;
use crate::model::Settings;
use crate::simd::SimdLevel;

/// The seconds in which the contacts' frequency follows a change of the sub-step's length.
const RETUNING_TIME: f32 = 1.0;

/// No single step counts for more than this share of that time.
const MAX_RETUNING: f32 = 0.05;

/// The greatest `sub_step_ratio`. The impulses of a far shorter step are mostly rounding error.
const MAX_SUB_STEP_RATIO: f32 = 32.0;

/// The longest sub-step in which a contact's points keep one order: a little over that of 60 Hz with
/// four sub-steps. A tower's lean grows with the square of the sub-step, and is about a centimetre here.
/// The fixed order is Box2D's, so that a scene at its usual rate plays as it does there.
const MAX_SUB_STEP_IN_FIXED_ORDER: f32 = 1.0 / 230.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct StepParams {
    pub dt: f32,
    pub(super) sub_steps: u32,
    /// The length of a sub-step.
    pub h: f32,
    pub(super) inverse_h: f32,
    /// The factor on the last step's impulses, for warm starting joints, motors and rolling resistance.
    pub(super) warm_start_scale: f32,
    /// That for contact points: 1, or 0 without warm starting. They are then [retimed](Spring::retimed).
    pub(super) contact_warm_start: f32,
    /// The sub-step's length over that of the last step's, unless they are equal.
    pub(super) sub_step_ratio: Option<f32>,
    /// Whether the two points of a contact take turns at being solved first.
    pub(super) alternates_points: bool,
    /// The frequency of the contacts between two dynamic bodies.
    pub contact_hertz: f32,
    /// For contacts between two dynamic bodies.
    pub(super) spring: Spring,
    /// For contacts with a static or kinematic body.
    pub(super) fixed_spring: Spring,
    pub(super) speed_limit: f32,
    pub(super) restitution_threshold: f32,
    pub(super) slop: f32,
    pub(super) level: SimdLevel,
}

impl StepParams {
    /// `last_h` is the length of the last step's sub-steps, and `last_hertz` its `contact_hertz`.
    pub fn new(
        dt: f32,
        sub_steps: u32,
        (last_h, last_hertz): (f32, Option<f32>),
        settings: &Settings,
    ) -> Self {
        let h = dt / sub_steps as f32;
        // A steady force gives less impulse in a shorter sub-step. Impulses are not scaled up for a
        // longer one, as that would also magnify the impulse of a collision.
        let warm_start_scale = if h < last_h { h / last_h } else { 1.0 };

        // Fewer than eight sub-steps to a period would make stacks ring. But a frequency that followed
        // each change of `dt` at once would pump a stack up and down, until it threw off its top.
        let wanted = min(settings.contact_tuning.hertz, 0.125 / h);
        let last_hertz = last_hertz.unwrap_or(wanted);
        let contact_hertz =
            last_hertz + (wanted - last_hertz) * min(dt / RETUNING_TIME, MAX_RETUNING);
        let [spring, fixed_spring] =
            Spring::for_contacts(&settings.contact_tuning.hertz(contact_hertz), h);
        let sub_step_ratio =
            (last_h > 0.0 && h != last_h).then(|| min(h / last_h, MAX_SUB_STEP_RATIO));
        Self {
            dt,
            sub_steps,
            h,
            inverse_h: 1.0 / h,
            warm_start_scale: if settings.enable_warm_starting { warm_start_scale } else { 0.0 },
            contact_warm_start: settings.enable_warm_starting.into(),
            sub_step_ratio,
            alternates_points: h > MAX_SUB_STEP_IN_FIXED_ORDER || sub_step_ratio.is_some(),
            contact_hertz,
            spring,
            fixed_spring,
            speed_limit: settings.maximum_linear_speed,
            restitution_threshold: settings.restitution_threshold,
            slop: settings.tolerance.slop(),
            level: settings.simd_level,
        }
    }
}
