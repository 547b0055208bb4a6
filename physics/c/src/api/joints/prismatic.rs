//! The prismatic joint.

use physics::PrismaticJoint;

use super::{MAX_LENGTH, common, create, limits, unit_axis};
use crate::pointers::Def;
use crate::state::{JointRecord, Motor};
use crate::types::*;

properties!(jointId: b2JointId as prismatic;
    "whether the spring is enabled", enableSpring: bool,
        b2PrismaticJoint_IsSpringEnabled = is_spring_enabled,
        b2PrismaticJoint_EnableSpring = enable_spring;
    "the spring's frequency, in hertz", hertz: f32,
        b2PrismaticJoint_GetSpringHertz = spring_hertz,
        b2PrismaticJoint_SetSpringHertz = set_spring_hertz;
    "the spring's damping ratio", dampingRatio: f32,
        b2PrismaticJoint_GetSpringDampingRatio = spring_damping_ratio,
        b2PrismaticJoint_SetSpringDampingRatio = set_spring_damping_ratio;
    "where the spring is at rest", translation: f32,
        b2PrismaticJoint_GetTargetTranslation = target_translation,
        b2PrismaticJoint_SetTargetTranslation = set_target_translation;
    "whether the limit is enabled", enableLimit: bool,
        b2PrismaticJoint_IsLimitEnabled = is_limit_enabled,
        b2PrismaticJoint_EnableLimit = enable_limit;
    "the least translation", value: f32,
        b2PrismaticJoint_GetLowerLimit = lower_limit;
    "the greatest translation", value: f32,
        b2PrismaticJoint_GetUpperLimit = upper_limit;
    "whether the motor is enabled", enableMotor: bool,
        b2PrismaticJoint_IsMotorEnabled = is_motor_enabled,
        b2PrismaticJoint_EnableMotor = enable_motor;
    "the motor's force in the last sub-step", value: f32,
        b2PrismaticJoint_GetMotorForce = motor_force;
    "how far the second anchor is along the axis", value: f32,
        b2PrismaticJoint_GetTranslation = translation;
    "how fast the translation grows", value: f32,
        b2PrismaticJoint_GetSpeed = speed;
);

motor_settings!(
    prismatic, linear, force by set_max_motor_force;
    "the speed that the motor aims for",
        b2PrismaticJoint_GetMotorSpeed, b2PrismaticJoint_SetMotorSpeed;
    "the most force that the motor gives",
        b2PrismaticJoint_GetMaxMotorForce, b2PrismaticJoint_SetMaxMotorForce;
);

functions!(
    /// Makes a slider.
    fn b2CreatePrismaticJoint(worldId: b2WorldId, def: Def<b2PrismaticJointDef>) -> b2JointId {
        let def = def.get()?;
        let (lower, upper) = limits(def.lowerTranslation, def.upperTranslation, MAX_LENGTH);
        let motor = Motor { speed: def.motorSpeed, strength: def.maxMotorForce };
        let [speed, strength] = motor.linear()?;
        let kind = PrismaticJoint::default()
            .target_translation(def.targetTranslation)
            .spring(def.hertz, def.dampingRatio)
            .enable_spring(def.enableSpring)
            .limits(lower, upper)
            .enable_limit(def.enableLimit)
            .motor(speed, strength)
            .enable_motor(def.enableMotor);
        let record = JointRecord {
            anchors: [def.localAnchorA, def.localAnchorB],
            axis: Some(unit_axis(def.localAxisA)?),
            reference_angle: def.referenceAngle,
            motor,
            ..Default::default()
        };
        create(worldId, common!(def), kind, record)
    }

    /// Sets the least and the greatest translation, in either order.
    fn b2PrismaticJoint_SetLimits(jointId: b2JointId, lower: f32, upper: f32) {
        let (lower, upper) = limits(lower, upper, MAX_LENGTH);
        jointId.set(|joint| joint.prismatic()?.set_limits(lower, upper))
    }
);
