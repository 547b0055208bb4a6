//! The motor joint.

use physics::MotorJoint;

use super::{change_record, common, create, record};
use crate::error::{Error, Result};
use crate::pointers::Def;
use crate::state::{JointRecord, MotorGoal, Servo};
use crate::types::*;

fn goal_of(record: &mut JointRecord) -> Result<&mut MotorGoal> {
    let Some(Servo::Motor(goal)) = &mut record.servo else {
        return Err(Error::new("the joint is not a motor joint"));
    };
    Ok(goal)
}

fn goal(id: b2JointId) -> Result<MotorGoal> {
    goal_of(&mut record(id)?).copied()
}

fn change_goal(id: b2JointId, change: impl FnOnce(&mut MotorGoal)) -> Result {
    change_record(id, |record| {
        let goal = goal_of(record)?;
        change(goal);
        goal.validate()
    })
}

functions!(
    /// Makes a joint that drives one body to a pose against another.
    fn b2CreateMotorJoint(worldId: b2WorldId, def: Def<b2MotorJointDef>) -> b2JointId {
        let def = def.get()?;
        let goal = MotorGoal {
            linear_offset: def.linearOffset,
            angular_offset: def.angularOffset,
            max_force: def.maxForce,
            max_torque: def.maxTorque,
            correction_factor: def.correctionFactor.clamp(0.0, 1.0),
        };
        goal.validate()?;
        let record = JointRecord { servo: Some(Servo::Motor(goal)), ..Default::default() };
        create(worldId, common!(def), MotorJoint::default(), record)
    }

    /// Sets the goal for the second body's origin less the first's, along the world's axes.
    fn b2MotorJoint_SetLinearOffset(jointId: b2JointId, linearOffset: b2Vec2) {
        change_goal(jointId, |it| it.linear_offset = linearOffset)
    }

    /// Returns the goal for the second body's origin less the first's, along the world's axes.
    fn b2MotorJoint_GetLinearOffset(jointId: b2JointId) -> b2Vec2 {
        Ok(goal(jointId)?.linear_offset)
    }

    /// Sets the goal for the second body's angle less the first's.
    fn b2MotorJoint_SetAngularOffset(jointId: b2JointId, angularOffset: f32) {
        change_goal(jointId, |it| it.angular_offset = angularOffset)
    }

    /// Returns the goal for the second body's angle less the first's.
    fn b2MotorJoint_GetAngularOffset(jointId: b2JointId) -> f32 {
        Ok(goal(jointId)?.angular_offset)
    }

    /// Sets the most force that the joint gives.
    fn b2MotorJoint_SetMaxForce(jointId: b2JointId, maxForce: f32) {
        change_goal(jointId, |it| it.max_force = at_least(maxForce, 0.0))
    }

    /// Returns the most force that the joint gives.
    fn b2MotorJoint_GetMaxForce(jointId: b2JointId) -> f32 {
        Ok(goal(jointId)?.max_force)
    }

    /// Sets the most torque that the joint gives.
    fn b2MotorJoint_SetMaxTorque(jointId: b2JointId, maxTorque: f32) {
        change_goal(jointId, |it| it.max_torque = at_least(maxTorque, 0.0))
    }

    /// Returns the most torque that the joint gives.
    fn b2MotorJoint_GetMaxTorque(jointId: b2JointId) -> f32 {
        Ok(goal(jointId)?.max_torque)
    }

    /// Sets the share of the error that each sub-step removes, from 0 to 1.
    fn b2MotorJoint_SetCorrectionFactor(jointId: b2JointId, correctionFactor: f32) {
        change_goal(jointId, |it| it.correction_factor = correctionFactor.clamp(0.0, 1.0))
    }

    /// Returns the share of the error that each sub-step removes, from 0 to 1.
    fn b2MotorJoint_GetCorrectionFactor(jointId: b2JointId) -> f32 {
        Ok(goal(jointId)?.correction_factor)
    }
);
