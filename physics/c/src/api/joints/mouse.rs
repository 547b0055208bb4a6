//! The mouse joint.

use std::f32::consts::TAU;

use physics::{JointMut, JointRef, MotorJoint};

use super::{change_record, common, create, record};
use crate::error::{Error, Outcome, Result};
use crate::pointers::Def;
use crate::state::{JointRecord, Servo};
use crate::types::*;

/// The rate at which Box2D's joint damps spin, per second, as measured at 60 Hz with 4 sub-steps.
const SPIN_DAMPING: f32 = 0.67;

/// A spring this slow pulls at no angle to speak of, and so is only a damper.
const DAMPER_HERTZ: f32 = 1e-5;

fn target(id: b2JointId) -> Result<b2Vec2> {
    let Some(Servo::Mouse { target }) = record(id)?.servo else {
        return Err(Error::new("the joint is not a mouse joint"));
    };
    Ok(target)
}

fn get(id: b2JointId, get: impl FnOnce(JointRef<MotorJoint>) -> f32) -> Result<f32> {
    target(id)?;
    id.try_get(|joint| Ok(get(joint.motor()?)))
}

fn set<O: Outcome>(id: b2JointId, set: impl FnOnce(JointMut<MotorJoint>) -> O) -> Result {
    target(id)?;
    id.set(|joint| set(joint.motor()?).into_result())
}

functions!(
    /// Makes a joint that pulls a point of a body to a target.
    fn b2CreateMouseJoint(worldId: b2WorldId, def: Def<b2MouseJointDef>) -> b2JointId {
        let def = def.get()?;
        let kind = MotorJoint::default()
            .linear_hertz(def.hertz)
            .linear_damping_ratio(def.dampingRatio)
            .max_spring_force(def.maxForce)
            .angular_hertz(DAMPER_HERTZ)
            .angular_damping_ratio(SPIN_DAMPING / (2.0 * TAU * DAMPER_HERTZ))
            .max_spring_torque(f32::INFINITY);
        let anchor = |body: b2BodyId| body.get(|body| body.local_point(def.target));
        let anchors = [anchor(def.bodyIdA)?, anchor(def.bodyIdB)?];
        let record = JointRecord {
            anchors,
            servo: Some(Servo::Mouse { target: def.target }),
            ..Default::default()
        };
        create(worldId, common!(def), kind, record)
    }

    /// Sets the target, in the world.
    fn b2MouseJoint_SetTarget(jointId: b2JointId, target: b2Vec2) {
        self::target(jointId)?;
        change_record(jointId, |record| {
            record.servo = Some(Servo::Mouse { target });
            Ok(())
        })
    }

    /// Returns the target, in the world.
    fn b2MouseJoint_GetTarget(jointId: b2JointId) -> b2Vec2 {
        target(jointId)
    }

    /// Sets the spring's frequency, in hertz.
    fn b2MouseJoint_SetSpringHertz(jointId: b2JointId, hertz: f32) {
        set(jointId, |mut joint| joint.set_linear_hertz(hertz))
    }

    /// Returns the spring's frequency, in hertz.
    fn b2MouseJoint_GetSpringHertz(jointId: b2JointId) -> f32 {
        get(jointId, |joint| joint.linear_hertz())
    }

    /// Sets the spring's damping ratio.
    fn b2MouseJoint_SetSpringDampingRatio(jointId: b2JointId, dampingRatio: f32) {
        set(jointId, |mut joint| joint.set_linear_damping_ratio(dampingRatio))
    }

    /// Returns the spring's damping ratio.
    fn b2MouseJoint_GetSpringDampingRatio(jointId: b2JointId) -> f32 {
        get(jointId, |joint| joint.linear_damping_ratio())
    }

    /// Sets the most force that the joint gives.
    fn b2MouseJoint_SetMaxForce(jointId: b2JointId, maxForce: f32) {
        set(jointId, |mut joint| joint.set_max_spring_force(maxForce))
    }

    /// Returns the most force that the joint gives.
    fn b2MouseJoint_GetMaxForce(jointId: b2JointId) -> f32 {
        get(jointId, |joint| joint.max_spring_force())
    }
);
