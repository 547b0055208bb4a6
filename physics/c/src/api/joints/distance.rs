//! The distance joint.

use physics::DistanceJoint;

use super::{MAX_LENGTH, common, create, limits};
use crate::pointers::Def;
use crate::state::{JointRecord, Motor};
use crate::types::*;

/// A length, raised to one that has a direction.
fn stable(length: f32) -> f32 {
    length.clamp(tolerance().slop(), MAX_LENGTH)
}

properties!(jointId: b2JointId as distance;
    "the length of the rod, or of the spring at rest", value: f32,
        b2DistanceJoint_GetLength = length;
    "how far apart the anchors are", value: f32,
        b2DistanceJoint_GetCurrentLength = current_length;
    "whether the spring is enabled", enableSpring: bool,
        b2DistanceJoint_IsSpringEnabled = is_spring_enabled,
        b2DistanceJoint_EnableSpring = enable_spring;
    "the spring's frequency, in hertz", hertz: f32,
        b2DistanceJoint_GetSpringHertz = spring_hertz,
        b2DistanceJoint_SetSpringHertz = set_spring_hertz;
    "the spring's damping ratio", dampingRatio: f32,
        b2DistanceJoint_GetSpringDampingRatio = spring_damping_ratio,
        b2DistanceJoint_SetSpringDampingRatio = set_spring_damping_ratio;
    "whether the limit is enabled", enableLimit: bool,
        b2DistanceJoint_IsLimitEnabled = is_limit_enabled,
        b2DistanceJoint_EnableLimit = enable_limit;
    "the least length", value: f32,
        b2DistanceJoint_GetMinLength = min_length;
    "the greatest length", value: f32,
        b2DistanceJoint_GetMaxLength = max_length;
    "whether the motor is enabled", enableMotor: bool,
        b2DistanceJoint_IsMotorEnabled = is_motor_enabled,
        b2DistanceJoint_EnableMotor = enable_motor;
    "the motor's force in the last sub-step", value: f32,
        b2DistanceJoint_GetMotorForce = motor_force;
);

motor_settings!(
    distance, linear, force by set_max_motor_force;
    "the speed that the motor aims for",
        b2DistanceJoint_GetMotorSpeed, b2DistanceJoint_SetMotorSpeed;
    "the most force that the motor gives",
        b2DistanceJoint_GetMaxMotorForce, b2DistanceJoint_SetMaxMotorForce;
);

functions!(
    /// Makes a rod, a spring or a rope.
    fn b2CreateDistanceJoint(worldId: b2WorldId, def: Def<b2DistanceJointDef>) -> b2JointId {
        let def = def.get()?;
        let (lower, upper) = limits(stable(def.minLength), stable(def.maxLength), MAX_LENGTH);
        let motor = Motor { speed: def.motorSpeed, strength: def.maxMotorForce };
        let [speed, strength] = motor.linear()?;
        let kind = DistanceJoint::rod(stable(def.length))
            .spring(def.hertz, def.dampingRatio)
            .enable_spring(def.enableSpring)
            .limits(lower, upper)
            .enable_limit(def.enableLimit)
            .motor(speed, strength)
            .enable_motor(def.enableMotor);
        let record = JointRecord {
            anchors: [def.localAnchorA, def.localAnchorB],
            motor,
            ..Default::default()
        };
        create(worldId, common!(def), kind, record)
    }

    /// Sets the length of the rod, or of the spring at rest. It is raised to 5 mm.
    fn b2DistanceJoint_SetLength(jointId: b2JointId, length: f32) {
        jointId.set(|joint| joint.distance()?.set_length(stable(length)))
    }

    /// Sets the least and the greatest length, in either order. They are raised to 5 mm.
    fn b2DistanceJoint_SetLengthRange(jointId: b2JointId, minLength: f32, maxLength: f32) {
        let (lower, upper) = limits(stable(minLength), stable(maxLength), MAX_LENGTH);
        jointId.set(|joint| joint.distance()?.set_length_range(lower, upper))
    }
);
