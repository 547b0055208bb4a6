//! Bodies, as the world keeps them.

mod flags;
mod mass;
mod mass_sums;
mod record;
mod state;
mod store;

pub(crate) use flags::BodyFlags;
pub(crate) use record::{BodyInfo, Motion, PoseData};
pub(crate) use state::{BodyState, StateLanes};
pub(crate) use store::Bodies;
