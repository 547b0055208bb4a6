//! A deterministic 2D rigid-body engine with Box2D's API, built for crowds.

mod error;
mod id;
mod math;
mod spatial;

pub use glam::{self, Vec2};

pub use error::Error;
pub use id::{BodyId, JointId, ShapeId};
pub use math::{Aabb, Rot, Transform};
pub use spatial::{Proxy, Tree as AabbTree};
