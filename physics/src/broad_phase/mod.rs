//! The spatial index of a world: where every shape of an enabled body is.
//!
//! Each shape is in the structure that suits how it moves. [`queries`] searches them all through
//! one interface, so that no caller has to list them.

mod discs;
mod membership;
mod queries;
mod sensors;
mod trees;

pub(crate) use discs::{Disc, Discs};
pub(crate) use queries::{Candidate, ShapeSet};
pub(crate) use sensors::SensorTree;
pub(crate) use trees::{Isolation, ShapeTrees};

use crate::storage::fieldwise_clone;

#[derive(Debug, Default)]
pub(crate) struct BroadPhase {
    /// The solid shapes of the bodies that are not discs.
    pub trees: ShapeTrees,
    pub discs: Discs,
    pub sensors: SensorTree,
}

fieldwise_clone!(BroadPhase: trees, discs, sensors);
