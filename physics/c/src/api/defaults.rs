//! The default definitions.

use std::ffi::c_char;

use crate::pointers::{COOKIE, In, Opaque};
use crate::types::*;

const FILTER: b2Filter = b2Filter { categoryBits: 1, maskBits: u64::MAX, groupIndex: 0 };

const MATERIAL: b2SurfaceMaterial = b2SurfaceMaterial {
    friction: 0.6,
    restitution: 0.0,
    rollingResistance: 0.0,
    tangentSpeed: 0.0,
    userMaterialId: 0,
    customColor: 0,
};

/// A drawing function with these parameters and a context, which draws nothing. Callers may call
/// the default ones themselves, so they cannot be null.
macro_rules! no_drawing {
    ($($type:ty),*) => {{
        extern "C" fn nothing($(_: $type,)* _: Opaque) {}
        Some(nothing)
    }};
}

functions!(
    /// Returns the defaults for a world: gravity of (0, -10), sleep and continuous collision on,
    /// and one worker.
    fn b2DefaultWorldDef() -> b2WorldDef {
        let metre = length_scale();
        Ok(b2WorldDef {
            gravity: b2Vec2 { x: 0.0, y: -10.0 },
            restitutionThreshold: metre,
            hitEventThreshold: metre,
            contactHertz: 30.0,
            contactDampingRatio: 10.0,
            maxContactPushSpeed: 3.0 * metre,
            maximumLinearSpeed: 400.0 * metre,
            enableSleep: true,
            enableContinuous: true,
            internalValue: COOKIE,
            ..Default::default()
        })
    }

    /// Returns the defaults for a body: static, at the origin, enabled and awake.
    fn b2DefaultBodyDef() -> b2BodyDef {
        Ok(b2BodyDef {
            rotation: b2Rot::IDENTITY,
            gravityScale: 1.0,
            sleepThreshold: 0.05 * length_scale(),
            enableSleep: true,
            isAwake: true,
            isEnabled: true,
            internalValue: COOKIE,
            ..Default::default()
        })
    }

    /// Returns the defaults for a filter: category 1, which collides with all.
    fn b2DefaultFilter() -> b2Filter {
        Ok(FILTER)
    }

    /// Returns the defaults for a query: category 1, which sees all.
    fn b2DefaultQueryFilter() -> b2QueryFilter {
        Ok(b2QueryFilter { categoryBits: 1, maskBits: u64::MAX })
    }

    /// Returns the defaults for a surface: a friction of 0.6, and no restitution.
    fn b2DefaultSurfaceMaterial() -> b2SurfaceMaterial {
        Ok(MATERIAL)
    }

    /// Returns the defaults for a shape: solid, of density 1, with no events.
    fn b2DefaultShapeDef() -> b2ShapeDef {
        Ok(b2ShapeDef {
            material: MATERIAL,
            density: 1.0,
            filter: FILTER,
            invokeContactCreation: true,
            updateBodyMass: true,
            internalValue: COOKIE,
            ..Default::default()
        })
    }

    /// Returns the defaults for a chain: open, with the default material and no points.
    fn b2DefaultChainDef() -> b2ChainDef {
        Ok(b2ChainDef {
            materials: In::from_static(&[MATERIAL]),
            materialCount: 1,
            filter: FILTER,
            internalValue: COOKIE,
            ..Default::default()
        })
    }

    /// Returns the defaults for a distance joint: a rod of length 1.
    fn b2DefaultDistanceJointDef() -> b2DistanceJointDef {
        Ok(b2DistanceJointDef {
            length: 1.0,
            maxLength: 1e5 * length_scale(),
            internalValue: COOKIE,
            ..Default::default()
        })
    }

    /// Returns the defaults for a motor joint: a force and a torque of 1, and a factor of 0.3.
    fn b2DefaultMotorJointDef() -> b2MotorJointDef {
        Ok(b2MotorJointDef {
            maxForce: 1.0,
            maxTorque: 1.0,
            correctionFactor: 0.3,
            internalValue: COOKIE,
            ..Default::default()
        })
    }

    /// Returns the defaults for a mouse joint: 4 Hz, a damping ratio of 1, and a force of 1.
    fn b2DefaultMouseJointDef() -> b2MouseJointDef {
        Ok(b2MouseJointDef {
            hertz: 4.0,
            dampingRatio: 1.0,
            maxForce: 1.0,
            internalValue: COOKIE,
            ..Default::default()
        })
    }

    /// Returns the defaults for a filter joint.
    fn b2DefaultFilterJointDef() -> b2FilterJointDef {
        Ok(b2FilterJointDef { internalValue: COOKIE, ..Default::default() })
    }

    /// Returns the defaults for a prismatic joint: free to slide along x.
    fn b2DefaultPrismaticJointDef() -> b2PrismaticJointDef {
        Ok(b2PrismaticJointDef {
            localAxisA: b2Vec2 { x: 1.0, y: 0.0 },
            internalValue: COOKIE,
            ..Default::default()
        })
    }

    /// Returns the defaults for a revolute joint: free to turn.
    fn b2DefaultRevoluteJointDef() -> b2RevoluteJointDef {
        Ok(b2RevoluteJointDef { drawSize: 0.25, internalValue: COOKIE, ..Default::default() })
    }

    /// Returns the defaults for a weld joint: rigid.
    fn b2DefaultWeldJointDef() -> b2WeldJointDef {
        Ok(b2WeldJointDef { internalValue: COOKIE, ..Default::default() })
    }

    /// Returns the defaults for a wheel joint: a spring along y, of 1 Hz and a damping ratio of
    /// 0.7.
    fn b2DefaultWheelJointDef() -> b2WheelJointDef {
        Ok(b2WheelJointDef {
            localAxisA: b2Vec2 { x: 0.0, y: 1.0 },
            enableSpring: true,
            hertz: 1.0,
            dampingRatio: 0.7,
            internalValue: COOKIE,
            ..Default::default()
        })
    }

    /// Returns the defaults for a blast: felt by all, and of no strength.
    fn b2DefaultExplosionDef() -> b2ExplosionDef {
        Ok(b2ExplosionDef { maskBits: u64::MAX, ..Default::default() })
    }

    /// Returns the defaults for drawing: every option off, and functions that draw nothing.
    fn b2DefaultDebugDraw() -> b2DebugDraw {
        Ok(b2DebugDraw {
            DrawPolygonFcn: no_drawing!(*const b2Vec2, i32, b2HexColor),
            DrawSolidPolygonFcn: no_drawing!(b2Transform, *const b2Vec2, i32, f32, b2HexColor),
            DrawCircleFcn: no_drawing!(b2Vec2, f32, b2HexColor),
            DrawSolidCircleFcn: no_drawing!(b2Transform, f32, b2HexColor),
            DrawSolidCapsuleFcn: no_drawing!(b2Vec2, b2Vec2, f32, b2HexColor),
            DrawSegmentFcn: no_drawing!(b2Vec2, b2Vec2, b2HexColor),
            DrawTransformFcn: no_drawing!(b2Transform),
            DrawPointFcn: no_drawing!(b2Vec2, f32, b2HexColor),
            DrawStringFcn: no_drawing!(b2Vec2, *const c_char, b2HexColor),
            ..Default::default()
        })
    }
);
