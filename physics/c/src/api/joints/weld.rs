//! The weld joint.

use physics::WeldJoint;

use super::{common, create};
use crate::pointers::Def;
use crate::state::JointRecord;
use crate::types::*;

properties!(jointId: b2JointId as weld;
    "the frequency of the spring between the anchors, at which zero is rigid", hertz: f32,
        b2WeldJoint_GetLinearHertz = linear_hertz,
        b2WeldJoint_SetLinearHertz = set_linear_hertz;
    "the damping ratio of the spring between the anchors", dampingRatio: f32,
        b2WeldJoint_GetLinearDampingRatio = linear_damping_ratio,
        b2WeldJoint_SetLinearDampingRatio = set_linear_damping_ratio;
    "the frequency of the spring that aligns the bodies, at which zero is rigid", hertz: f32,
        b2WeldJoint_GetAngularHertz = angular_hertz,
        b2WeldJoint_SetAngularHertz = set_angular_hertz;
    "the damping ratio of the spring that aligns the bodies", dampingRatio: f32,
        b2WeldJoint_GetAngularDampingRatio = angular_damping_ratio,
        b2WeldJoint_SetAngularDampingRatio = set_angular_damping_ratio;
);

functions!(
    /// Makes a joint that holds two bodies together.
    fn b2CreateWeldJoint(worldId: b2WorldId, def: Def<b2WeldJointDef>) -> b2JointId {
        let def = def.get()?;
        let kind = WeldJoint::default()
            .linear_hertz(def.linearHertz)
            .linear_damping_ratio(def.linearDampingRatio)
            .angular_hertz(def.angularHertz)
            .angular_damping_ratio(def.angularDampingRatio);
        let record = JointRecord {
            anchors: [def.localAnchorA, def.localAnchorB],
            reference_angle: def.referenceAngle,
            ..Default::default()
        };
        create(worldId, common!(def), kind, record)
    }
);
