//! Throng: a deterministic 2D rigid-body engine with Box2D's API, built for crowds.
//!
//! A [`World`] owns bodies, their shapes and the joints between them. Describe each with a
//! definition, keep the id that you get back, and borrow a view to read or change it.
//!
//! ```
//! use physics::{BodyDef, BodyType, Circle, HalfPlane, ShapeDef, World, WorldDef};
//!
//! let mut world = World::new(&WorldDef::default())?;
//! let ground = world.create_body(&BodyDef::new(BodyType::Static))?;
//! world.create_shape(ground, &ShapeDef::default(), HalfPlane::below(0.0)?)?;
//!
//! let ball = world.create_body(&BodyDef::new(BodyType::Dynamic).position([0.0, 4.0]))?;
//! world.create_shape(ball, &ShapeDef::default(), Circle::new([0.0, 0.0], 0.5)?)?;
//!
//! for _ in 0..120 {
//!     world.step(1.0 / 60.0, 4)?;
//! }
//! assert!((world.body(ball)?.position().y - 0.5).abs() < 0.01);
//! # Ok::<(), physics::Error>(())
//! ```
//!
//! # Where to look
//!
//! | For | See |
//! |---|---|
//! | Bodies and shapes | [`BodyDef`], [`ShapeDef`], [`Geometry`], [`ChainDef`]; then [`BodyView`] and [`ShapeView`] |
//! | Joints | [`JointDef`], [`JointKind`], [`JointView`] |
//! | The units of a strategy game | [`Drive`], [`GroundFriction`], [`PushRules`], [`Levels`] |
//! | What collides with what | [`Filter`], [`Hooks`] |
//! | The game loop | [`FixedTimestep`], [`ContactEvents`], [`SensorEvents`], [`DebugDraw`] |
//! | Casts, overlaps and characters | [`World`], [`QueryFilter`], [`Character`] |
//! | Geometry with no world | [`collide`], [`outline`], [`AabbTree`] |
//!
//! Search for a function of Box2D by its C name, such as `b2Body_GetPosition`, to find ours.
//!
//! # Conventions
//!
//! - Units are metres, kilograms, seconds and radians. Angles run anticlockwise when y points up.
//!   With a [`length_scale`](WorldDef::length_scale()), read your own unit for each metre.
//! - A vector argument is anything that converts into a [`Vec2`], such as `[x, y]`.
//! - A bad value or a stale id gives an [`Error`], in every build, and the call changes nothing.
//!   Pure arithmetic that returns no `Result`, as in [`collide`], checks nothing: given a NaN it
//!   does not panic, but its answer means nothing.
//! - An edit takes effect at once, and wakes the bodies that it could affect.
//! - The same calls give the same bits on every machine, with any number of workers.
//!
//! # Cargo features
//!
//! | Feature | Default | Effect |
//! |---|---|---|
//! | `threads` | On | Lets a step use several [workers](WorldDef::workers()) |
//! | `scalar` | Off | Compiles [`SimdLevel::Scalar`] for processors that have vectors too |

mod avoidance;
mod broad_phase;
mod character;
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
pub use slotmap;

pub use character::{Character, CharacterDef, Ground};
pub use collide::{Distance, Impact, Manifold, ManifoldPoint, SegmentDistance, Sweep, Tolerance};
pub use error::{Error, SnapshotError};
pub use geometry::{
    Capsule, CastControl, CastHit, ChainSegment, Circle, Geometry, HalfPlane, MassData, Polygon,
    Segment, ShapeType,
};
pub use id::{BodyId, ChainId, JointId, ShapeId};
pub use math::{Aabb, Rot, Transform};
pub use model::{
    Avoidance, BodyDef, BodyMove, BodyType, ChainDef, ContactEvent, ContactEvents, ContactTuning,
    DistanceJoint, Drive, Filter, GroundFriction, HitEvent, HookShape, Hooks, JointDef, JointEvent,
    JointKind, JointType, Levels, MotionLocks, MotorJoint, MoverJoint, PogoJoint, PreSolve,
    PrismaticJoint, Push, PushClass, PushRule, PushRules, RevoluteJoint, SensorEvent, SensorEvents,
    ShapeDef, SolvedPoint, Stance, StopCause, StoppedBody, SurfaceMaterial, WeldJoint, WheelJoint,
    WorldDef,
};
pub use mover::{CollisionPlane, PlaneSolution, clip_vector, solve_planes};
pub use query::{MoverContact, Neighbor, QueryFilter, RayHit, Seeker, ShapeHit};
pub use simd::SimdLevel;
pub use spatial::{AabbTree, ProxyId};
pub use timestep::FixedTimestep;
pub use world::{
    BodyMut, BodyPose, BodyRef, BodyView, ChainMut, ChainRef, ChainView, ContactData,
    ContactDataPoint, Counters, DebugDraw, DrawOptions, DrawRole, ExplosionDef, JointMut, JointRef,
    JointView, Profile, ShapeMut, ShapeRef, ShapeView, World,
};
