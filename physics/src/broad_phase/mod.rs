//! The spatial index of a world: where every shape of an enabled body is.
//!
//! Each shape is in the structure that suits how it moves. [`queries`] searches them all through
//! one interface, so that no caller has to list them.

mod bit_tags;
mod discs;
mod membership;
mod queries;
mod searched;
mod selection;
mod sensors;
mod slack;
mod tagged_grid;
mod trees;

pub(crate) use discs::{Disc, Discs};
pub(crate) use queries::Candidate;
use selection::TagTable;
pub(crate) use selection::{Selection, ShapeSet};
pub(crate) use sensors::{RoundSensor, SensorIndex, SensorKind};
pub(crate) use trees::{Isolation, ShapeTrees};

use crate::storage::fieldwise_clone;

#[derive(Debug, Default)]
pub(crate) struct BroadPhase {
    /// The solid shapes of the bodies that are not discs.
    pub trees: ShapeTrees,
    pub discs: Discs,
    pub sensors: SensorIndex,
    tag_table: TagTable,
}

fieldwise_clone!(BroadPhase: trees, discs, sensors, tag_table);
