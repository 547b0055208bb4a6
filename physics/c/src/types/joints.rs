//! How to make joints.

use super::{b2BodyId, b2Vec2, checked_definitions};
use crate::pointers::Opaque;

enums!(
    /// The kinds of joint.
    enum b2JointType {
        b2_distanceJoint = 0,
        b2_filterJoint = 1,
        b2_motorJoint = 2,
        b2_mouseJoint = 3,
        b2_prismaticJoint = 4,
        b2_revoluteJoint = 5,
        b2_weldJoint = 6,
        b2_wheelJoint = 7,
    }
);

structs!(
    /// A rod between two anchors. With its spring enabled the length may change, and only then do
    /// the limit and the motor act.
    /// Start from `b2DefaultDistanceJointDef`.
    struct b2DistanceJointDef {
        bodyIdA: b2BodyId,
        bodyIdB: b2BodyId,
        /// From the first body's origin, in its frame.
        localAnchorA: b2Vec2,
        /// From the second body's origin, in its frame.
        localAnchorB: b2Vec2,
        /// The length of the rod, or of the spring at rest.
        length: f32,
        enableSpring: bool,
        /// The spring's frequency.
        hertz: f32,
        /// The spring's damping ratio.
        dampingRatio: f32,
        enableLimit: bool,
        minLength: f32,
        maxLength: f32,
        enableMotor: bool,
        maxMotorForce: f32,
        motorSpeed: f32,
        /// Whether the two bodies collide with each other.
        collideConnected: bool,
        userData: Opaque,
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }

    /// Drives the second body to a pose against the first.
    /// Start from `b2DefaultMotorJointDef`.
    struct b2MotorJointDef {
        bodyIdA: b2BodyId,
        bodyIdB: b2BodyId,
        /// The second body's origin less the first's, along the world's axes.
        linearOffset: b2Vec2,
        /// The second body's angle less the first's.
        angularOffset: f32,
        maxForce: f32,
        maxTorque: f32,
        /// The share of the error that each sub-step removes, from 0 to 1.
        correctionFactor: f32,
        /// Whether the two bodies collide with each other.
        collideConnected: bool,
        userData: Opaque,
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }

    /// Pulls a point of the second body to a target, and damps its spin. The first body should be
    /// static.
    /// Start from `b2DefaultMouseJointDef`.
    struct b2MouseJointDef {
        bodyIdA: b2BodyId,
        bodyIdB: b2BodyId,
        /// In the world. The point of the second body that starts here is the one pulled.
        target: b2Vec2,
        /// The spring's frequency.
        hertz: f32,
        /// The spring's damping ratio.
        dampingRatio: f32,
        maxForce: f32,
        /// Whether the two bodies collide with each other.
        collideConnected: bool,
        userData: Opaque,
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }

    /// Only keeps two bodies from colliding, and has them sleep and wake together.
    /// Start from `b2DefaultFilterJointDef`.
    struct b2FilterJointDef {
        bodyIdA: b2BodyId,
        bodyIdB: b2BodyId,
        userData: Opaque,
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }

    /// A slider, which does not turn.
    /// Start from `b2DefaultPrismaticJointDef`.
    struct b2PrismaticJointDef {
        bodyIdA: b2BodyId,
        bodyIdB: b2BodyId,
        /// From the first body's origin, in its frame.
        localAnchorA: b2Vec2,
        /// From the second body's origin, in its frame.
        localAnchorB: b2Vec2,
        /// The direction of sliding, in the first body's frame.
        localAxisA: b2Vec2,
        /// The second body's angle less the first's, when the joint's angle is zero.
        referenceAngle: f32,
        /// Where the spring is at rest.
        targetTranslation: f32,
        enableSpring: bool,
        /// The spring's frequency.
        hertz: f32,
        /// The spring's damping ratio.
        dampingRatio: f32,
        enableLimit: bool,
        lowerTranslation: f32,
        upperTranslation: f32,
        enableMotor: bool,
        maxMotorForce: f32,
        motorSpeed: f32,
        /// Whether the two bodies collide with each other.
        collideConnected: bool,
        userData: Opaque,
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }

    /// A hinge.
    /// Start from `b2DefaultRevoluteJointDef`.
    struct b2RevoluteJointDef {
        bodyIdA: b2BodyId,
        bodyIdB: b2BodyId,
        /// From the first body's origin, in its frame.
        localAnchorA: b2Vec2,
        /// From the second body's origin, in its frame.
        localAnchorB: b2Vec2,
        /// The second body's angle less the first's, when the joint's angle is zero.
        referenceAngle: f32,
        /// Where the spring is at rest. It is not measured from the reference angle.
        targetAngle: f32,
        enableSpring: bool,
        /// The spring's frequency.
        hertz: f32,
        /// The spring's damping ratio.
        dampingRatio: f32,
        enableLimit: bool,
        lowerAngle: f32,
        upperAngle: f32,
        enableMotor: bool,
        maxMotorTorque: f32,
        /// In radians per second.
        motorSpeed: f32,
        /// The radius that `b2World_Draw` gives it.
        drawSize: f32,
        /// Whether the two bodies collide with each other.
        collideConnected: bool,
        userData: Opaque,
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }

    /// Holds two bodies together, rigidly or with springs.
    /// Start from `b2DefaultWeldJointDef`.
    struct b2WeldJointDef {
        bodyIdA: b2BodyId,
        bodyIdB: b2BodyId,
        /// From the first body's origin, in its frame.
        localAnchorA: b2Vec2,
        /// From the second body's origin, in its frame.
        localAnchorB: b2Vec2,
        /// The second body's angle less the first's, when the joint's angle is zero.
        referenceAngle: f32,
        /// Zero is rigid.
        linearHertz: f32,
        /// Zero is rigid.
        angularHertz: f32,
        linearDampingRatio: f32,
        angularDampingRatio: f32,
        /// Whether the two bodies collide with each other.
        collideConnected: bool,
        userData: Opaque,
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }

    /// An axle on a suspension: the second body slides on a spring, and turns by a motor.
    /// Start from `b2DefaultWheelJointDef`.
    struct b2WheelJointDef {
        bodyIdA: b2BodyId,
        bodyIdB: b2BodyId,
        /// From the first body's origin, in its frame.
        localAnchorA: b2Vec2,
        /// From the second body's origin, in its frame.
        localAnchorB: b2Vec2,
        /// The direction of sliding, in the first body's frame.
        localAxisA: b2Vec2,
        enableSpring: bool,
        /// The spring's frequency.
        hertz: f32,
        /// The spring's damping ratio.
        dampingRatio: f32,
        enableLimit: bool,
        lowerTranslation: f32,
        upperTranslation: f32,
        enableMotor: bool,
        maxMotorTorque: f32,
        /// In radians per second.
        motorSpeed: f32,
        /// Whether the two bodies collide with each other.
        collideConnected: bool,
        userData: Opaque,
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }
);

checked_definitions!(
    b2DistanceJointDef from b2DefaultDistanceJointDef,
    b2MotorJointDef from b2DefaultMotorJointDef,
    b2MouseJointDef from b2DefaultMouseJointDef,
    b2FilterJointDef from b2DefaultFilterJointDef,
    b2PrismaticJointDef from b2DefaultPrismaticJointDef,
    b2RevoluteJointDef from b2DefaultRevoluteJointDef,
    b2WeldJointDef from b2DefaultWeldJointDef,
    b2WheelJointDef from b2DefaultWheelJointDef,
);
