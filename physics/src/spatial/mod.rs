//! Indexes that find what is near what.

mod buckets;
mod grid;
mod tree;

pub(crate) use buckets::{Buckets, Member};
pub(crate) use grid::{Grid, PairList};
pub use tree::{Proxy, Tree};
