//! The order in which constraints are solved, and which may be solved at once.
//!
//! A *batch* is eight constraints, one per SIMD lane, of which no two write the same body. A body is
//! given by its index in the solver's arrays. A *fixed* body is one that no constraint can move: it
//! is only read, so any number of lanes and workers may use it at once.
//!
//! Only this module can set the bodies of a batch. That is what lets kernels access them with no
//! bounds checks, and on several workers with no locks. Comments that start with `SOUNDNESS:` mark
//! the safe code that this relies on.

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
