//! Tells from a body's pose alone that its shapes are still within their leaves' boxes, so that a body at
//! rest costs no look at its shapes. This only saves work, and changes no result.

use crate::id::BodyId;
use crate::math::{Transform, max};
use crate::model::PoseData;
use crate::spatial::Band;

/// A bound on the relative error of a shape's box, with room to spare.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// How far a body may move from a pose at which its shapes were checked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slack {
    body: BodyId,
    transform: Transform,
    /// Along either axis, for any of its points.
    distance: f32,
}

impl Slack {
    /// Allows no body any pose.
    pub fn none() -> Self {
        Self { body: BodyId::default(), transform: Transform::IDENTITY, distance: 0.0 }
    }

    /// `gap` is the least distance by which a side of a shape's box may move outward.
    #[inline]
    pub fn new(body: BodyId, pose: &PoseData, gap: f32, length_scale: f32) -> Self {
        let rounding = ROUNDING * (pose.transform.position.abs().element_sum() + reach(pose) + gap);
        // A band changes with every move.
        let may_have_band = Band::is_possible(2.0 * pose.max_extent + rounding, length_scale);
        Self {
            body,
            transform: pose.transform,
            distance: if may_have_band { 0.0 } else { gap - rounding },
        }
    }

    #[inline]
    pub fn allows(&self, body: BodyId, pose: &PoseData) -> bool {
        let shift = (pose.transform.position - self.transform.position).abs();
        let turn = (pose.transform.rotation.x_axis() - self.transform.rotation.x_axis()).abs();
        (body == self.body)
            & (max(shift.x, shift.y) + turn.element_sum() * reach(pose) < self.distance)
    }
}

/// At least the greatest distance from a body's origin to a point of its solid shapes.
#[inline]
fn reach(pose: &PoseData) -> f32 {
    pose.max_extent + pose.local_center.abs().element_sum()
}
