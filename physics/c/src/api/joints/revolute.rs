//! The revolute joint.

use physics::RevoluteJoint;

use super::{change_record, common, create, limits, record};
use crate::error::Result;
use crate::pointers::Def;
use crate::state::{JointRecord, Motor};
use crate::types::*;

/// The engine's greatest limit, in radians.
const MAX_ANGLE: f32 = 1e5;

fn check_type(id: b2JointId) -> Result {
    id.read(|_, joint| Ok(joint.revolute().map(drop)?))
}

properties!(jointId: b2JointId as revolute;
    "whether the spring is enabled", enableSpring: bool,
        b2RevoluteJoint_IsSpringEnabled = is_spring_enabled,
        b2RevoluteJoint_EnableSpring = enable_spring;
    "the spring's frequency, in hertz", hertz: f32,
        b2RevoluteJoint_GetSpringHertz = spring_hertz,
        b2RevoluteJoint_SetSpringHertz = set_spring_hertz;
    "the spring's damping ratio", dampingRatio: f32,
        b2RevoluteJoint_GetSpringDampingRatio = spring_damping_ratio,
        b2RevoluteJoint_SetSpringDampingRatio = set_spring_damping_ratio;
    "the second body's angle less the first's and the reference angle", value: f32,
        b2RevoluteJoint_GetAngle = angle;
    "whether the limit is enabled", enableLimit: bool,
        b2RevoluteJoint_IsLimitEnabled = is_limit_enabled,
        b2RevoluteJoint_EnableLimit = enable_limit;
    "the least angle", value: f32,
        b2RevoluteJoint_GetLowerLimit = lower_limit;
    "the greatest angle", value: f32,
        b2RevoluteJoint_GetUpperLimit = upper_limit;
    "whether the motor is enabled", enableMotor: bool,
        b2RevoluteJoint_IsMotorEnabled = is_motor_enabled,
        b2RevoluteJoint_EnableMotor = enable_motor;
    "the motor's torque in the last sub-step", value: f32,
        b2RevoluteJoint_GetMotorTorque = motor_torque;
);

motor_settings!(
    revolute, angular, torque by set_max_motor_torque;
    "the speed that the motor aims for, in radians per second",
        b2RevoluteJoint_GetMotorSpeed, b2RevoluteJoint_SetMotorSpeed;
    "the most torque that the motor gives",
        b2RevoluteJoint_GetMaxMotorTorque, b2RevoluteJoint_SetMaxMotorTorque;
);

functions!(
    /// Makes a hinge.
    fn b2CreateRevoluteJoint(worldId: b2WorldId, def: Def<b2RevoluteJointDef>) -> b2JointId {
        let def = def.get()?;
        let (lower, upper) = limits(def.lowerAngle, def.upperAngle, MAX_ANGLE);
        let motor = Motor { speed: def.motorSpeed, strength: def.maxMotorTorque };
        let [speed, strength] = motor.angular()?;
        let kind = RevoluteJoint::default()
            .target_angle(def.targetAngle - def.referenceAngle)
            .spring(def.hertz, def.dampingRatio)
            .enable_spring(def.enableSpring)
            .limits(lower, upper)
            .enable_limit(def.enableLimit)
            .motor(speed, strength)
            .enable_motor(def.enableMotor);
        let record = JointRecord {
            anchors: [def.localAnchorA, def.localAnchorB],
            reference_angle: def.referenceAngle,
            target_angle: def.targetAngle,
            draw_size: def.drawSize,
            motor,
            ..Default::default()
        };
        create(worldId, common!(def), kind, record)
    }

    /// Sets where the spring is at rest: the second body's angle less the first's, whatever the
    /// reference angle.
    fn b2RevoluteJoint_SetTargetAngle(jointId: b2JointId, angle: f32) {
        check_type(jointId)?;
        change_record(jointId, |record| {
            record.target_angle = angle;
            Ok(())
        })
    }

    /// Returns where the spring is at rest.
    fn b2RevoluteJoint_GetTargetAngle(jointId: b2JointId) -> f32 {
        check_type(jointId)?;
        Ok(record(jointId)?.target_angle)
    }

    /// Sets the least and the greatest angle, in either order.
    fn b2RevoluteJoint_SetLimits(jointId: b2JointId, lower: f32, upper: f32) {
        let (lower, upper) = limits(lower, upper, MAX_ANGLE);
        jointId.set(|joint| joint.revolute()?.set_limits(lower, upper))
    }
);
