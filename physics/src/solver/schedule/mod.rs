//! The order in which constraints are solved, and which may be solved at once.
//!
//! This module alone knows which rows a batch touches. That is what lets it hand them to kernels
//! with no bounds checks, and to several workers with no locks.

mod access;
mod batches;
mod coloring;
mod colors;
mod strided;
mod strips;
#[cfg(test)]
mod tests;

pub(super) use access::{Access, BatchIndices, Part, Run};
pub(super) use batches::Batches;
pub(super) use coloring::used_lanes;
pub(super) use colors::Schedule;
pub(super) use strips::Strips;
