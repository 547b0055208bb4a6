//! The wheel joint.

use physics::WheelJoint;

use super::{MAX_LENGTH, common, create, limits, unit_axis};
use crate::pointers::Def;
use crate::state::{JointRecord, Motor};
use crate::types::*;

properties!(jointId: b2JointId as wheel;
    "whether the spring is enabled", enableSpring: bool,
        b2WheelJoint_IsSpringEnabled = is_spring_enabled,
        b2WheelJoint_EnableSpring = enable_spring;
    "the spring's frequency, in hertz", hertz: f32,
        b2WheelJoint_GetSpringHertz = spring_hertz,
        b2WheelJoint_SetSpringHertz = set_spring_hertz;
    "the spring's damping ratio", dampingRatio: f32,
        b2WheelJoint_GetSpringDampingRatio = spring_damping_ratio,
        b2WheelJoint_SetSpringDampingRatio = set_spring_damping_ratio;
    "whether the limit is enabled", enableLimit: bool,
        b2WheelJoint_IsLimitEnabled = is_limit_enabled,
        b2WheelJoint_EnableLimit = enable_limit;
    "the least translation", value: f32,
        b2WheelJoint_GetLowerLimit = lower_limit;
    "the greatest translation", value: f32,
        b2WheelJoint_GetUpperLimit = upper_limit;
    "whether the motor is enabled", enableMotor: bool,
        b2WheelJoint_IsMotorEnabled = is_motor_enabled,
        b2WheelJoint_EnableMotor = enable_motor;
    "the motor's torque in the last sub-step", value: f32,
        b2WheelJoint_GetMotorTorque = motor_torque;
);

motor_settings!(
    wheel, angular, torque by set_max_motor_torque;
    "the speed that the motor aims for, in radians per second",
        b2WheelJoint_GetMotorSpeed, b2WheelJoint_SetMotorSpeed;
    "the most torque that the motor gives",
        b2WheelJoint_GetMaxMotorTorque, b2WheelJoint_SetMaxMotorTorque;
);

functions!(
    /// Makes an axle on a suspension.
    fn b2CreateWheelJoint(worldId: b2WorldId, def: Def<b2WheelJointDef>) -> b2JointId {
        let def = def.get()?;
        let (lower, upper) = limits(def.lowerTranslation, def.upperTranslation, MAX_LENGTH);
        let motor = Motor { speed: def.motorSpeed, strength: def.maxMotorTorque };
        let [speed, strength] = motor.angular()?;
        let kind = WheelJoint::default()
            .spring(def.hertz, def.dampingRatio)
            .enable_spring(def.enableSpring)
            .limits(lower, upper)
            .enable_limit(def.enableLimit)
            .motor(speed, strength)
            .enable_motor(def.enableMotor);
        let record = JointRecord {
            anchors: [def.localAnchorA, def.localAnchorB],
            axis: Some(unit_axis(def.localAxisA)?),
            motor,
            ..Default::default()
        };
        create(worldId, common!(def), kind, record)
    }

    /// Sets the least and the greatest translation, in either order.
    fn b2WheelJoint_SetLimits(jointId: b2JointId, lower: f32, upper: f32) {
        let (lower, upper) = limits(lower, upper, MAX_LENGTH);
        jointId.set(|joint| joint.wheel()?.set_limits(lower, upper))
    }
);
