//! Shapes and the pure functions on them, held to a slow oracle in double precision.

mod casts;
mod chains;
mod distance;
mod geometry;
mod impact;
mod manifolds;
mod mover;
pub mod oracle;
mod outlines;
pub mod random;
