//! The functions of Box2D 3.1.1.

pub(crate) mod base;
pub(crate) mod body;
pub(crate) mod body_motion;
pub(crate) mod chain;
pub(crate) mod collision;
pub(crate) mod defaults;
pub(crate) mod draw;
pub(crate) mod joints;
pub(crate) mod math;
pub(crate) mod queries;
pub(crate) mod shape;
pub(crate) mod shape_geometry;
pub(crate) mod world;
