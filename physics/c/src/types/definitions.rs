//! How to make worlds, bodies, shapes and chains.

use physics::{BodyType, Filter, Levels, QueryFilter, SurfaceMaterial};
use serde::{Deserialize, Serialize};

use super::{at_most, b2Rot, b2Vec2, checked_definitions};
use crate::error::{Error, Result};
use crate::pointers::{In, Opaque, Text};

enums!(
    /// What moves a body.
    enum b2BodyType {
        /// Nothing.
        b2_staticBody = 0,
        /// Its velocity alone.
        b2_kinematicBody = 1,
        /// Forces and contacts.
        b2_dynamicBody = 2,
        b2_bodyTypeCount = 3,
    }

    /// The kinds of shape.
    enum b2ShapeType {
        b2_circleShape = 0,
        b2_capsuleShape = 1,
        b2_segmentShape = 2,
        b2_polygonShape = 3,
        b2_chainSegmentShape = 4,
        b2_shapeTypeCount = 5,
    }
);

callbacks!(
    /// A share of a step, for a task system. Throng makes none.
    fn b2TaskCallback(startIndex: i32, endIndex: i32, workerIndex: u32, taskContext: Opaque);
    /// Starts a task. It is never called: workers are threads of Throng's own.
    fn b2EnqueueTaskCallback(
        task: b2TaskCallback,
        itemCount: i32,
        minRange: i32,
        taskContext: Opaque,
        userContext: Opaque,
    ) -> Opaque;
    /// Waits for a task. It is never called.
    fn b2FinishTaskCallback(userTask: Opaque, userContext: Opaque);
    /// Gives a contact's friction. The answer must depend only on the arguments.
    fn b2FrictionCallback(
        frictionA: f32,
        userMaterialIdA: i32,
        frictionB: f32,
        userMaterialIdB: i32,
    ) -> f32;
    /// Gives a contact's restitution. The answer must depend only on the arguments.
    fn b2RestitutionCallback(
        restitutionA: f32,
        userMaterialIdA: i32,
        restitutionB: f32,
        userMaterialIdB: i32,
    ) -> f32;
);

structs!(
    /// How to make a world. Start from `b2DefaultWorldDef`.
    struct b2WorldDef {
        gravity: b2Vec2,
        /// The approach speed below which nothing bounces.
        restitutionThreshold: f32,
        /// The approach speed below which no hit is reported.
        hitEventThreshold: f32,
        /// The frequency of the springs that remove overlap.
        contactHertz: f32,
        /// Their damping ratio.
        contactDampingRatio: f32,
        /// The greatest speed at which overlap is removed.
        maxContactPushSpeed: f32,
        /// The speed that no body exceeds.
        maximumLinearSpeed: f32,
        /// Null gives the geometric mean of the two shapes'.
        frictionCallback: b2FrictionCallback,
        /// Null gives the greater of the two shapes'.
        restitutionCallback: b2RestitutionCallback,
        enableSleep: bool,
        /// Whether fast bodies are kept from passing through static and kinematic ones.
        enableContinuous: bool,
        /// The most threads that a step may use, the caller's included. Throng starts the others,
        /// and results do not depend on their number.
        workerCount: i32,
        /// Not used.
        enqueueTask: b2EnqueueTaskCallback,
        /// Not used.
        finishTask: b2FinishTaskCallback,
        /// Not used.
        userTaskContext: Opaque,
        userData: Opaque,
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }

    /// How to make a body. Start from `b2DefaultBodyDef`.
    struct b2BodyDef {
        r#type: b2BodyType,
        /// Where its origin starts.
        position: b2Vec2,
        rotation: b2Rot,
        /// The velocity of its origin.
        linearVelocity: b2Vec2,
        /// In radians per second.
        angularVelocity: f32,
        /// The rate at which velocity decays, per second.
        linearDamping: f32,
        /// The rate at which spin decays, per second.
        angularDamping: f32,
        /// The factor on the world's gravity.
        gravityScale: f32,
        /// The speed below which it is at rest.
        sleepThreshold: f32,
        /// For debugging, or null. The first 31 bytes are copied.
        name: Text,
        userData: Opaque,
        enableSleep: bool,
        /// A body that starts asleep has no velocity.
        isAwake: bool,
        /// Stops contacts and torques from turning it.
        fixedRotation: bool,
        /// Sweeps it against dynamic bodies too, apart from other bullets.
        isBullet: bool,
        /// A disabled body neither moves nor touches.
        isEnabled: bool,
        /// Lifts the limit of an eighth of a turn per step.
        allowFastRotation: bool,
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }

    /// Two shapes collide if each one's mask has a bit of the other's category, unless they share a
    /// group.
    struct b2Filter {
        categoryBits: u64,
        maskBits: u64,
        /// Shapes of one positive group always collide, and those of one negative group never do.
        groupIndex: i32,
    }

    /// A query sees the shapes that it would collide with, were it a shape with these bits.
    struct b2QueryFilter {
        categoryBits: u64,
        maskBits: u64,
    }

    /// The surface of a shape.
    #[derive(PartialEq, Serialize, Deserialize)]
    struct b2SurfaceMaterial {
        /// Coulomb's coefficient.
        friction: f32,
        /// The share of the approach speed that a bounce returns.
        restitution: f32,
        /// The torque that resists rolling, per unit of normal force and of radius.
        rollingResistance: f32,
        /// The speed at which the surface runs, as a conveyor belt does.
        tangentSpeed: f32,
        /// Any number of yours. The friction and restitution callbacks get it.
        userMaterialId: i32,
        /// The colour for `b2World_Draw`, or 0 for the usual one.
        customColor: u32,
    }

    /// How to make a shape, apart from its geometry. Start from `b2DefaultShapeDef`.
    struct b2ShapeDef {
        userData: Opaque,
        material: b2SurfaceMaterial,
        /// The mass per area. A sensor's counts too.
        density: f32,
        filter: b2Filter,
        /// A sensor has no contacts, and reports the shapes that overlap it.
        isSensor: bool,
        /// Both a sensor and its visitors need this.
        enableSensorEvents: bool,
        /// Reports when the shape begins and ends touching any other.
        enableContactEvents: bool,
        /// Reports when the shape hits any other at speed.
        enableHitEvents: bool,
        /// Passes the shape's contacts to the pre-solve callback.
        enablePreSolveEvents: bool,
        /// Not used: a new shape always finds its contacts.
        invokeContactCreation: bool,
        /// Whether the body's mass follows at once. See `b2Body_ApplyMassFromShapes`.
        updateBodyMass: bool,
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }

    /// How to make a line of segments that collide on their right, and that shapes slide along
    /// without catching. Start from `b2DefaultChainDef`.
    struct b2ChainDef {
        /// Each segment gets it.
        userData: Opaque,
        /// They are copied. The first and last of an open chain only say where the ground goes on.
        points: In<b2Vec2>,
        /// At least 4.
        count: i32,
        /// One for the chain, or one for each point: that of the segment that starts there.
        materials: In<b2SurfaceMaterial>,
        materialCount: i32,
        filter: b2Filter,
        /// Whether a last segment leads back to the first point.
        isLoop: bool,
        /// Lets sensors see the segments.
        enableSensorEvents: bool,
        /// Marks the definition as initialised. Leave it alone.
        internalValue: i32,
    }

    /// A blast. Start from `b2DefaultExplosionDef`.
    struct b2ExplosionDef {
        /// The categories that feel it.
        maskBits: u64,
        position: b2Vec2,
        /// How far it keeps its full strength.
        radius: f32,
        /// How much farther it takes to fade to nothing.
        falloff: f32,
        /// The impulse for each unit of width that a shape shows to it. A negative one pulls.
        impulsePerLength: f32,
    }
);

checked_definitions!(
    b2WorldDef from b2DefaultWorldDef,
    b2BodyDef from b2DefaultBodyDef,
    b2ShapeDef from b2DefaultShapeDef,
    b2ChainDef from b2DefaultChainDef,
);

impl b2BodyType {
    pub fn checked(self) -> Result<BodyType> {
        match self {
            b2_staticBody => Ok(BodyType::Static),
            b2_kinematicBody => Ok(BodyType::Kinematic),
            b2_dynamicBody => Ok(BodyType::Dynamic),
            Self(other) => Err(Error::invalid("type", other, "a b2BodyType")),
        }
    }
}

impl From<BodyType> for b2BodyType {
    fn from(body_type: BodyType) -> Self {
        match body_type {
            BodyType::Static => b2_staticBody,
            BodyType::Kinematic => b2_kinematicBody,
            BodyType::Dynamic => b2_dynamicBody,
        }
    }
}

impl From<b2Filter> for Filter {
    fn from(it: b2Filter) -> Self {
        Self::default().category(it.categoryBits).mask(it.maskBits).group(it.groupIndex)
    }
}

impl From<Filter> for b2Filter {
    fn from(it: Filter) -> Self {
        Self { categoryBits: it.category, maskBits: it.mask, groupIndex: it.group }
    }
}

/// Box2D's queries see sensors, and know no levels.
impl From<b2QueryFilter> for QueryFilter {
    fn from(it: b2QueryFilter) -> Self {
        let filter = Self::default().category(it.categoryBits).mask(it.maskBits);
        filter.levels(Levels::ALL).sensors(true).seamless(false)
    }
}

/// The colour is left out, as it must not reach the state's hash. Callers give `FLT_MAX` for a surface
/// that never slips, so the coefficients are held to the engine's greatest.
impl From<b2SurfaceMaterial> for SurfaceMaterial {
    fn from(it: b2SurfaceMaterial) -> Self {
        Self::default()
            .friction(at_most(it.friction, 1e6))
            .restitution(at_most(it.restitution, 10.0))
            .rolling_resistance(at_most(it.rollingResistance, 1e6))
            .tangent_speed(it.tangentSpeed.clamp(-1e9, 1e9))
            .user_material(it.userMaterialId.cast_unsigned().into())
    }
}
