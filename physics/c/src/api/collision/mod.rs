//! The functions that need no world.

pub(crate) mod casts;
pub(crate) mod manifolds;
pub(crate) mod mover;
pub(crate) mod polygons;
pub(crate) mod shapes;
pub(crate) mod tree;
