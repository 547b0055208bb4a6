//! Indexes that find what is near what.

mod banded_aabb;
mod buckets;
mod curve_order;
mod grid;
mod packed_tree;
mod search_region;
mod shadows;
mod swept_bounds;
mod tags;
mod tree;

pub(crate) use banded_aabb::{Band, BandedAabb};
pub(crate) use buckets::{Buckets, Member};
pub(crate) use curve_order::{CurveSorter, Lattice};
pub(crate) use grid::{Grid, Heaps, PairFilter, PairList};
pub(crate) use packed_tree::{CircleSlices, PackedTree};
pub(crate) use search_region::SearchRegion;
pub(crate) use shadows::Shadows;
pub(crate) use swept_bounds::SweptBounds;
pub(crate) use tags::Tags;
pub(crate) use tree::TreePart;
pub use tree::{AabbTree, ProxyId};
