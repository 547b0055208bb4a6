//! The angle of a hinge with limits, which is followed past half a turn.
//!
//! Two rotations give an angle only up to whole turns. Limits such as 0 to 270°, or two turns either
//! way, need to know which of those angles the hinge is at.

use std::f32::consts::{PI, TAU};

use crate::math::{clamp, min};

/// An angle within this many radians of the last one has not jumped, and one as near to the limits
/// has only overshot them.
const MARGIN: f32 = 0.1;

/// Adds whole turns to `angle`, to continue from the `last` one. A hinge that has no last angle, or
/// that an edit has turned, is taken to be as near to its `limits` as it can.
pub(super) fn follow(angle: f32, last: Option<f32>, limits: [f32; 2]) -> f32 {
    let followed = last.map_or(angle, |last| nearest(angle, last));
    let has_jumped = last.is_none_or(|last| (followed - last).abs() > MARGIN);
    if has_jumped { within(followed, limits) } else { followed }
}

/// Adds as few whole turns to `angle` as bring it within `limits`, or else nearest to them.
pub(super) fn within(angle: f32, [lower, upper]: [f32; 2]) -> f32 {
    if (lower - MARGIN..=upper + MARGIN).contains(&angle) {
        return angle;
    }
    let inset = min(PI, 0.5 * (upper - lower));
    nearest(angle, clamp(angle, lower + inset, upper - inset))
}

/// Adds whole turns to `angle`, to bring it nearest to `reference`.
fn nearest(angle: f32, reference: f32) -> f32 {
    if (angle - reference).abs() <= PI {
        angle
    } else {
        reference + libm::remainderf(angle - reference, TAU)
    }
}
