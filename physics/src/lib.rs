//! A deterministic 2D rigid-body engine with Box2D's API, built for crowds.

pub mod collide;
mod error;
mod geometry;
mod id;
mod math;
mod spatial;

pub use glam::{self, Vec2};

pub use collide::{Manifold, ManifoldPoint, SegmentDistance, Tolerance};
pub use error::Error;
pub use geometry::{
    Capsule, ChainSegment, Circle, Geometry, HalfPlane, MassData, Polygon, Segment, ShapeType,
};
pub use id::{BodyId, JointId, ShapeId};
pub use math::{Aabb, Rot, Transform};
pub use spatial::{Proxy, Tree as AabbTree};
