//! Units seen from above: what the engine adds to a rigid-body engine.

mod bridge;
mod counterflow;
mod door;
mod heavy_box;
mod helpers;
mod holding;
mod maze;
mod push_rules;

use super::Sample;

/// In the order of the menu.
pub(crate) const CROWD_SAMPLES: &[Sample] = &[
    heavy_box::SAMPLE,
    push_rules::SAMPLE,
    holding::SAMPLE,
    bridge::SAMPLE,
    door::SAMPLE,
    counterflow::SAMPLE,
    maze::SAMPLE,
];
