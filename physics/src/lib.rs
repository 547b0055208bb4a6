//! A deterministic 2D rigid-body engine with Box2D's API, built for crowds.

pub mod collide;
mod error;
mod geometry;
mod id;
mod math;
mod mover;
pub mod outline;
mod spatial;

pub use glam::{self, Vec2};

pub use collide::{Distance, Impact, Manifold, ManifoldPoint, SegmentDistance, Sweep, Tolerance};
pub use error::Error;
pub use geometry::{
    Capsule, CastHit, ChainSegment, Circle, Geometry, HalfPlane, MassData, Polygon, Segment,
    ShapeType,
};
pub use id::{BodyId, JointId, ShapeId};
pub use math::{Aabb, Rot, Transform};
pub use mover::{CollisionPlane, PlaneSolution, clip_vector, solve_planes};
pub use spatial::{Proxy, Tree as AabbTree};
