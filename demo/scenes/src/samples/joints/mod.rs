//! A sample for each kind of joint.

mod distance;
mod filter;
mod motor;
mod mover;
mod pogo;
mod prismatic;
mod revolute;
mod weld;
mod wheel;

use super::Sample;

pub(crate) const JOINT_SAMPLES: &[Sample] = &[
    distance::SAMPLE,
    revolute::SAMPLE,
    prismatic::SAMPLE,
    weld::SAMPLE,
    wheel::SAMPLE,
    motor::SAMPLE,
    filter::SAMPLE,
    mover::SAMPLE,
    pogo::SAMPLE,
];
