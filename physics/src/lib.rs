//! A deterministic 2D rigid-body engine with Box2D's API, built for crowds.

pub mod collide;
mod contact;
mod continuous;
mod error;
mod geometry;
mod id;
mod math;
mod model;
mod mover;
pub mod outline;
mod query;
mod sensor;
mod simd;
mod sleep;
mod solver;
mod spatial;
mod storage;
mod tasks;
mod timestep;
mod world;

pub use glam::{self, Vec2};

pub use collide::{Distance, Impact, Manifold, ManifoldPoint, SegmentDistance, Sweep, Tolerance};
pub use error::{Error, SnapshotError};
pub use geometry::{
    Capsule, CastHit, ChainSegment, Circle, Geometry, HalfPlane, MassData, Polygon, Segment,
    ShapeType,
};
pub use id::{BodyId, ChainId, JointId, ShapeId};
pub use math::{Aabb, Rot, Transform};
pub use model::{
    BodyDef, BodyMove, BodyType, ContactEvent, ContactEvents, ContactTuning, Drive, Filter,
    GroundFriction, HitEvent, Levels, MotionLocks, Push, PushClass, PushRule, PushRules, ShapeDef,
    Stance, StopCause, StoppedBody, SurfaceMaterial, WorldDef,
};
pub use model::{ChainDef, HookShape, Hooks, PreSolve, SensorEvent, SensorEvents};
pub use model::{
    DistanceJoint, JointDef, JointEvent, JointKind, JointType, MotorJoint, MoverJoint, PogoJoint,
    PrismaticJoint, RevoluteJoint, WeldJoint, WheelJoint,
};
pub use mover::{CollisionPlane, PlaneSolution, clip_vector, solve_planes};
pub use query::{CastControl, MoverContact, Neighbor, QueryFilter, RayHit, ShapeHit};
pub use simd::SimdLevel;
pub use spatial::{Proxy, Tree as AabbTree};
pub use timestep::FixedTimestep;
pub use world::{
    BodyMut, BodyPose, BodyRef, BodyView, ContactData, ContactDataPoint, Counters, DebugDraw,
    DrawOptions, DrawRole, ExplosionDef, Profile, ShapeMut, ShapeRef, ShapeView, World,
};
pub use world::{ChainMut, ChainRef, ChainView};
pub use world::{JointMut, JointRef, JointView};
