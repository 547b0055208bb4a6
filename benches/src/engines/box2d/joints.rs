//! A scene's joints, built in Box2D.

use boxdd_sys::ffi;
use physics::JointKind;
use throng_scenes::Joint;

use super::convert::{to_c, transform_to_c};

/// # Safety
///
/// The world and both bodies in it must be valid, and nothing else may be using them.
pub unsafe fn create(world: ffi::b2WorldId, bodies: [ffi::b2BodyId; 2], joint: &Joint) {
    /// Creates a joint from Box2D's default definition, with the given fields changed.
    macro_rules! create {
        ($create:ident, $default:ident, { $($field:ident: $value:expr),* $(,)? }) => {{
            // SAFETY: the call has no arguments and reads no state.
            let mut def = unsafe { ffi::$default() };
            [def.base.bodyIdA, def.base.bodyIdB] = bodies;
            [def.base.localFrameA, def.base.localFrameB] = joint.frames.map(transform_to_c);
            def.base.collideConnected = joint.collide_connected;
            $(def.$field = $value;)*
            // SAFETY: the world and the bodies are valid, and the definition outlives the call.
            unsafe { ffi::$create(world, &def) };
        }};
        // For the kinds that have a spring, a limit and a motor.
        ($create:ident, $default:ident, drives of $it:ident, { $($rest:tt)* }) => {
            create!($create, $default, {
                enableSpring: $it.enable_spring,
                hertz: $it.hertz,
                dampingRatio: $it.damping_ratio,
                enableLimit: $it.enable_limit,
                enableMotor: $it.enable_motor,
                motorSpeed: $it.motor_speed,
                $($rest)*
            })
        };
    }

    match joint.kind {
        JointKind::Distance(it) => {
            create!(b2CreateDistanceJoint, b2DefaultDistanceJointDef, drives of it, {
                length: it.length,
                lowerSpringForce: finite(it.lower_spring_force),
                upperSpringForce: finite(it.upper_spring_force),
                minLength: it.min_length,
                maxLength: it.max_length,
                maxMotorForce: finite(it.max_motor_force),
            })
        }
        JointKind::Prismatic(it) => {
            create!(b2CreatePrismaticJoint, b2DefaultPrismaticJointDef, drives of it, {
                targetTranslation: it.target_translation,
                lowerTranslation: it.lower_translation,
                upperTranslation: it.upper_translation,
                maxMotorForce: finite(it.max_motor_force),
            })
        }
        JointKind::Revolute(it) => {
            create!(b2CreateRevoluteJoint, b2DefaultRevoluteJointDef, drives of it, {
                targetAngle: it.target_angle,
                lowerAngle: it.lower_angle,
                upperAngle: it.upper_angle,
                maxMotorTorque: finite(it.max_motor_torque),
            })
        }
        JointKind::Wheel(it) => create!(b2CreateWheelJoint, b2DefaultWheelJointDef, drives of it, {
            lowerTranslation: it.lower_translation,
            upperTranslation: it.upper_translation,
            maxMotorTorque: finite(it.max_motor_torque),
        }),
        JointKind::Weld(it) => create!(b2CreateWeldJoint, b2DefaultWeldJointDef, {
            linearHertz: it.linear_hertz,
            linearDampingRatio: it.linear_damping_ratio,
            angularHertz: it.angular_hertz,
            angularDampingRatio: it.angular_damping_ratio,
        }),
        JointKind::Motor(it) => create!(b2CreateMotorJoint, b2DefaultMotorJointDef, {
            linearVelocity: to_c(it.linear_velocity),
            maxVelocityForce: finite(it.max_velocity_force),
            angularVelocity: it.angular_velocity,
            maxVelocityTorque: finite(it.max_velocity_torque),
            linearHertz: it.linear_hertz,
            linearDampingRatio: it.linear_damping_ratio,
            maxSpringForce: finite(it.max_spring_force),
            angularHertz: it.angular_hertz,
            angularDampingRatio: it.angular_damping_ratio,
            maxSpringTorque: finite(it.max_spring_torque),
        }),
        JointKind::Filter => create!(b2CreateFilterJoint, b2DefaultFilterJointDef, {}),
        kind => panic!("Box2D has no joint like {kind:?}"),
    }
}

/// Box2D represents an unbounded value by the greatest finite number.
fn finite(bound: f32) -> f32 {
    bound.clamp(f32::MIN, f32::MAX)
}
