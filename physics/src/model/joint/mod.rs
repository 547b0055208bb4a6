//! Joints: their definitions, what each kind does to each degree of freedom, and their store.

mod blow;
mod checks;
mod def;
mod dof;
mod kinds;
mod record;
mod store;
mod winding;

pub(crate) use blow::{JointRow, MAX_ITERATIONS_WITH_JOINTS};
pub(crate) use checks::check_bound;
pub use def::{JointDef, JointEvent};
pub(crate) use dof::{ANGLE, Dof, JointLayout, RowFlags, X, Y};
pub use kinds::{
    DistanceJoint, JointKind, JointType, MotorJoint, MoverJoint, PogoJoint, PrismaticJoint,
    RevoluteJoint, WeldJoint, WheelJoint,
};
pub(crate) use record::{DriveImpulses, Joint};
pub(crate) use store::Joints;
