//! Indexes that find what is near what.

mod buckets;
mod corridor;
mod grid;
mod tree;
mod vicinity;

pub(crate) use buckets::{Buckets, Member};
pub(crate) use corridor::Corridor;
pub(crate) use grid::{Grid, PairList};
pub(crate) use tree::Portion;
pub use tree::{AabbTree, ProxyId};
pub(crate) use vicinity::Vicinity;
