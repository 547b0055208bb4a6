//! Indexes that find what is near what.

mod banded_aabb;
mod buckets;
mod grid;
mod search_region;
mod swept_bounds;
mod tree;

pub(crate) use banded_aabb::{Band, BandedAabb};
pub(crate) use buckets::{Buckets, Member};
pub(crate) use grid::{Grid, PairList};
pub(crate) use search_region::SearchRegion;
pub(crate) use swept_bounds::SweptBounds;
pub(crate) use tree::TreePart;
pub use tree::{AabbTree, ProxyId};
