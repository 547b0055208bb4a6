//! What a world is made of: the definitions that users fill in, and the stores that hold them.

mod body;
mod body_def;
mod chain;
mod definition;
mod drive;
mod events;
mod filter;
mod filtering;
mod hooks;
pub(crate) mod invariants;
mod joint;
mod levels;
mod material;
mod push;
mod sensor_events;
mod shape;
mod shape_def;
mod solved_points;
mod steering;
mod swept_contact;
mod world_def;

pub(crate) use body::{Bodies, BodyFlags, BodyInfo, BodyState, Motion, PoseData, StateLanes};
pub use body_def::{BodyDef, BodyType, MotionLocks};
pub use chain::ChainDef;
pub(crate) use chain::{Chain, Chains};
pub(crate) use definition::definition;
pub use drive::{Drive, GroundFriction};
pub(crate) use drive::{Drives, Motor, MotorImpulse};
pub(crate) use events::EventBuffers;
pub use events::{BodyMove, ContactEvent, ContactEvents, HitEvent, StopCause, StoppedBody};
pub use filter::Filter;
pub(crate) use filtering::FilterKey;
pub use hooks::{HookShape, Hooks, PreSolve};
pub(crate) use joint::{
    ANGLE, Dof, DriveImpulses, Joint, JointLayout, JointRow, Joints, MAX_ITERATIONS_WITH_JOINTS,
    RowFlags, X, Y, check_bound,
};
pub use joint::{
    DistanceJoint, JointDef, JointEvent, JointKind, JointType, MotorJoint, MoverJoint, PogoJoint,
    PrismaticJoint, RevoluteJoint, WeldJoint, WheelJoint,
};
pub use levels::Levels;
pub(crate) use material::Mix;
pub use material::SurfaceMaterial;
pub(crate) use push::ClassSpan;
pub use push::{Push, PushClass, PushRule, PushRules, Stance};
pub use sensor_events::{SensorEvent, SensorEvents};
pub(crate) use shape::{Shape, ShapeFlags, Shapes, checked_mass};
pub use shape_def::ShapeDef;
pub(crate) use shape_def::check_mount;
pub use solved_points::SolvedPoint;
pub(crate) use solved_points::SolvedPoints;
pub use steering::Avoidance;
pub(crate) use steering::{Activity, Moving, SPEED_MARGIN, Side, Standing, Steering};
pub(crate) use swept_contact::SweptContact;
pub(crate) use world_def::Settings;
pub use world_def::{ContactTuning, WorldDef};

use crate::storage::fieldwise_clone;

/// The stores that users edit. Everything else in a world is derived from them by stepping.
#[derive(Debug)]
pub(crate) struct Model {
    pub settings: Settings,
    pub hooks: Hooks,
    pub bodies: Bodies,
    pub shapes: Shapes,
    pub joints: Joints,
    pub drives: Drives,
    pub push_rules: PushRules,
}

fieldwise_clone!(Model: settings, hooks, bodies, shapes, joints, drives, push_rules);

impl Model {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            hooks: Hooks::default(),
            bodies: Bodies::default(),
            shapes: Shapes::default(),
            joints: Joints::default(),
            drives: Drives::default(),
            push_rules: PushRules::default(),
        }
    }
}
