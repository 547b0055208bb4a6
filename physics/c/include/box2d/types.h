// Definitions with their defaults, events and callbacks.
//
// Part of Throng, and generated from its source.

#pragma once

#include "collision.h"
#include "id.h"

#define B2_DEFAULT_CATEGORY_BITS 1
#define B2_DEFAULT_MASK_BITS UINT64_MAX

typedef struct b2WorldDef b2WorldDef;
typedef struct b2BodyDef b2BodyDef;
typedef struct b2Filter b2Filter;
typedef struct b2QueryFilter b2QueryFilter;
typedef struct b2SurfaceMaterial b2SurfaceMaterial;
typedef struct b2ShapeDef b2ShapeDef;
typedef struct b2ChainDef b2ChainDef;
typedef struct b2ExplosionDef b2ExplosionDef;
typedef struct b2DistanceJointDef b2DistanceJointDef;
typedef struct b2MotorJointDef b2MotorJointDef;
typedef struct b2MouseJointDef b2MouseJointDef;
typedef struct b2FilterJointDef b2FilterJointDef;
typedef struct b2PrismaticJointDef b2PrismaticJointDef;
typedef struct b2RevoluteJointDef b2RevoluteJointDef;
typedef struct b2WeldJointDef b2WeldJointDef;
typedef struct b2WheelJointDef b2WheelJointDef;
typedef struct b2RayResult b2RayResult;
typedef struct b2Profile b2Profile;
typedef struct b2Counters b2Counters;
typedef struct b2SensorBeginTouchEvent b2SensorBeginTouchEvent;
typedef struct b2SensorEndTouchEvent b2SensorEndTouchEvent;
typedef struct b2SensorEvents b2SensorEvents;
typedef struct b2ContactBeginTouchEvent b2ContactBeginTouchEvent;
typedef struct b2ContactEndTouchEvent b2ContactEndTouchEvent;
typedef struct b2ContactHitEvent b2ContactHitEvent;
typedef struct b2ContactEvents b2ContactEvents;
typedef struct b2BodyMoveEvent b2BodyMoveEvent;
typedef struct b2BodyEvents b2BodyEvents;
typedef struct b2ContactData b2ContactData;
typedef struct b2DebugDraw b2DebugDraw;

/// What moves a body.
typedef enum b2BodyType
{
    /// Nothing.
    b2_staticBody = 0,
    /// Its velocity alone.
    b2_kinematicBody = 1,
    /// Forces and contacts.
    b2_dynamicBody = 2,
    b2_bodyTypeCount = 3,
} b2BodyType;

/// The kinds of shape.
typedef enum b2ShapeType
{
    b2_circleShape = 0,
    b2_capsuleShape = 1,
    b2_segmentShape = 2,
    b2_polygonShape = 3,
    b2_chainSegmentShape = 4,
    b2_shapeTypeCount = 5,
} b2ShapeType;

/// The kinds of joint.
typedef enum b2JointType
{
    b2_distanceJoint = 0,
    b2_filterJoint = 1,
    b2_motorJoint = 2,
    b2_mouseJoint = 3,
    b2_prismaticJoint = 4,
    b2_revoluteJoint = 5,
    b2_weldJoint = 6,
    b2_wheelJoint = 7,
} b2JointType;

/// A colour as 0xRRGGBB. Any value is allowed. Most of the names are those of SVG.
typedef enum b2HexColor
{
    b2_colorAliceBlue = 0xF0F8FF,
    b2_colorAntiqueWhite = 0xFAEBD7,
    b2_colorAqua = 0x00FFFF,
    b2_colorAquamarine = 0x7FFFD4,
    b2_colorAzure = 0xF0FFFF,
    b2_colorBeige = 0xF5F5DC,
    b2_colorBisque = 0xFFE4C4,
    b2_colorBlack = 0x000000,
    b2_colorBlanchedAlmond = 0xFFEBCD,
    b2_colorBlue = 0x0000FF,
    b2_colorBlueViolet = 0x8A2BE2,
    b2_colorBrown = 0xA52A2A,
    b2_colorBurlywood = 0xDEB887,
    b2_colorCadetBlue = 0x5F9EA0,
    b2_colorChartreuse = 0x7FFF00,
    b2_colorChocolate = 0xD2691E,
    b2_colorCoral = 0xFF7F50,
    b2_colorCornflowerBlue = 0x6495ED,
    b2_colorCornsilk = 0xFFF8DC,
    b2_colorCrimson = 0xDC143C,
    b2_colorCyan = 0x00FFFF,
    b2_colorDarkBlue = 0x00008B,
    b2_colorDarkCyan = 0x008B8B,
    b2_colorDarkGoldenRod = 0xB8860B,
    b2_colorDarkGray = 0xA9A9A9,
    b2_colorDarkGreen = 0x006400,
    b2_colorDarkKhaki = 0xBDB76B,
    b2_colorDarkMagenta = 0x8B008B,
    b2_colorDarkOliveGreen = 0x556B2F,
    b2_colorDarkOrange = 0xFF8C00,
    b2_colorDarkOrchid = 0x9932CC,
    b2_colorDarkRed = 0x8B0000,
    b2_colorDarkSalmon = 0xE9967A,
    b2_colorDarkSeaGreen = 0x8FBC8F,
    b2_colorDarkSlateBlue = 0x483D8B,
    b2_colorDarkSlateGray = 0x2F4F4F,
    b2_colorDarkTurquoise = 0x00CED1,
    b2_colorDarkViolet = 0x9400D3,
    b2_colorDeepPink = 0xFF1493,
    b2_colorDeepSkyBlue = 0x00BFFF,
    b2_colorDimGray = 0x696969,
    b2_colorDodgerBlue = 0x1E90FF,
    b2_colorFireBrick = 0xB22222,
    b2_colorFloralWhite = 0xFFFAF0,
    b2_colorForestGreen = 0x228B22,
    b2_colorFuchsia = 0xFF00FF,
    b2_colorGainsboro = 0xDCDCDC,
    b2_colorGhostWhite = 0xF8F8FF,
    b2_colorGold = 0xFFD700,
    b2_colorGoldenRod = 0xDAA520,
    b2_colorGray = 0x808080,
    b2_colorGreen = 0x008000,
    b2_colorGreenYellow = 0xADFF2F,
    b2_colorHoneyDew = 0xF0FFF0,
    b2_colorHotPink = 0xFF69B4,
    b2_colorIndianRed = 0xCD5C5C,
    b2_colorIndigo = 0x4B0082,
    b2_colorIvory = 0xFFFFF0,
    b2_colorKhaki = 0xF0E68C,
    b2_colorLavender = 0xE6E6FA,
    b2_colorLavenderBlush = 0xFFF0F5,
    b2_colorLawnGreen = 0x7CFC00,
    b2_colorLemonChiffon = 0xFFFACD,
    b2_colorLightBlue = 0xADD8E6,
    b2_colorLightCoral = 0xF08080,
    b2_colorLightCyan = 0xE0FFFF,
    b2_colorLightGoldenRodYellow = 0xFAFAD2,
    b2_colorLightGray = 0xD3D3D3,
    b2_colorLightGreen = 0x90EE90,
    b2_colorLightPink = 0xFFB6C1,
    b2_colorLightSalmon = 0xFFA07A,
    b2_colorLightSeaGreen = 0x20B2AA,
    b2_colorLightSkyBlue = 0x87CEFA,
    b2_colorLightSlateGray = 0x778899,
    b2_colorLightSteelBlue = 0xB0C4DE,
    b2_colorLightYellow = 0xFFFFE0,
    b2_colorLime = 0x00FF00,
    b2_colorLimeGreen = 0x32CD32,
    b2_colorLinen = 0xFAF0E6,
    b2_colorMagenta = 0xFF00FF,
    b2_colorMaroon = 0x800000,
    b2_colorMediumAquaMarine = 0x66CDAA,
    b2_colorMediumBlue = 0x0000CD,
    b2_colorMediumOrchid = 0xBA55D3,
    b2_colorMediumPurple = 0x9370DB,
    b2_colorMediumSeaGreen = 0x3CB371,
    b2_colorMediumSlateBlue = 0x7B68EE,
    b2_colorMediumSpringGreen = 0x00FA9A,
    b2_colorMediumTurquoise = 0x48D1CC,
    b2_colorMediumVioletRed = 0xC71585,
    b2_colorMidnightBlue = 0x191970,
    b2_colorMintCream = 0xF5FFFA,
    b2_colorMistyRose = 0xFFE4E1,
    b2_colorMoccasin = 0xFFE4B5,
    b2_colorNavajoWhite = 0xFFDEAD,
    b2_colorNavy = 0x000080,
    b2_colorOldLace = 0xFDF5E6,
    b2_colorOlive = 0x808000,
    b2_colorOliveDrab = 0x6B8E23,
    b2_colorOrange = 0xFFA500,
    b2_colorOrangeRed = 0xFF4500,
    b2_colorOrchid = 0xDA70D6,
    b2_colorPaleGoldenRod = 0xEEE8AA,
    b2_colorPaleGreen = 0x98FB98,
    b2_colorPaleTurquoise = 0xAFEEEE,
    b2_colorPaleVioletRed = 0xDB7093,
    b2_colorPapayaWhip = 0xFFEFD5,
    b2_colorPeachPuff = 0xFFDAB9,
    b2_colorPeru = 0xCD853F,
    b2_colorPink = 0xFFC0CB,
    b2_colorPlum = 0xDDA0DD,
    b2_colorPowderBlue = 0xB0E0E6,
    b2_colorPurple = 0x800080,
    b2_colorRebeccaPurple = 0x663399,
    b2_colorRed = 0xFF0000,
    b2_colorRosyBrown = 0xBC8F8F,
    b2_colorRoyalBlue = 0x4169E1,
    b2_colorSaddleBrown = 0x8B4513,
    b2_colorSalmon = 0xFA8072,
    b2_colorSandyBrown = 0xF4A460,
    b2_colorSeaGreen = 0x2E8B57,
    b2_colorSeaShell = 0xFFF5EE,
    b2_colorSienna = 0xA0522D,
    b2_colorSilver = 0xC0C0C0,
    b2_colorSkyBlue = 0x87CEEB,
    b2_colorSlateBlue = 0x6A5ACD,
    b2_colorSlateGray = 0x708090,
    b2_colorSnow = 0xFFFAFA,
    b2_colorSpringGreen = 0x00FF7F,
    b2_colorSteelBlue = 0x4682B4,
    b2_colorTan = 0xD2B48C,
    b2_colorTeal = 0x008080,
    b2_colorThistle = 0xD8BFD8,
    b2_colorTomato = 0xFF6347,
    b2_colorTurquoise = 0x40E0D0,
    b2_colorViolet = 0xEE82EE,
    b2_colorWheat = 0xF5DEB3,
    b2_colorWhite = 0xFFFFFF,
    b2_colorWhiteSmoke = 0xF5F5F5,
    b2_colorYellow = 0xFFFF00,
    b2_colorYellowGreen = 0x9ACD32,
    b2_colorBox2DRed = 0xDC3132,
    b2_colorBox2DBlue = 0x30AEBF,
    b2_colorBox2DGreen = 0x8CC924,
    b2_colorBox2DYellow = 0xFFEE8C,
} b2HexColor;

/// A share of a step, for a task system. Throng makes none.
typedef void b2TaskCallback(int startIndex, int endIndex, uint32_t workerIndex, void* taskContext);

/// Starts a task. It is never called: workers are threads of Throng's own.
typedef void* b2EnqueueTaskCallback(
    b2TaskCallback* task,
    int itemCount,
    int minRange,
    void* taskContext,
    void* userContext);

/// Waits for a task. It is never called.
typedef void b2FinishTaskCallback(void* userTask, void* userContext);

/// Gives a contact's friction. The answer must depend only on the arguments.
typedef float b2FrictionCallback(
    float frictionA,
    int userMaterialIdA,
    float frictionB,
    int userMaterialIdB);

/// Gives a contact's restitution. The answer must depend only on the arguments.
typedef float b2RestitutionCallback(
    float restitutionA,
    int userMaterialIdA,
    float restitutionB,
    int userMaterialIdB);

/// Decides whether two shapes may collide, once their filters allow it. A step may ask about a
/// pair many times, from any worker. It may read the world, as it was before the step.
typedef bool b2CustomFilterFcn(b2ShapeId shapeIdA, b2ShapeId shapeIdB, void* context);

/// Decides whether a contact acts in this step, if either shape has pre-solve events enabled.
/// It may be called from any worker. It may read the world, as it was before the step. It may
/// change the normal, the separations and the anchors, and lower `pointCount`.
typedef bool b2PreSolveFcn(
    b2ShapeId shapeIdA,
    b2ShapeId shapeIdB,
    b2Manifold* manifold,
    void* context);

/// Gets each shape that an overlap query finds. Return false to stop.
typedef bool b2OverlapResultFcn(b2ShapeId shapeId, void* context);

/// Gets each shape that a cast hits. Return -1 or 1 to go on, 0 to stop, or `fraction` to
/// ignore all that is farther. The fraction and the normal are zero for a shape that it starts
/// in.
typedef float b2CastResultFcn(
    b2ShapeId shapeId,
    b2Vec2 point,
    b2Vec2 normal,
    float fraction,
    void* context);

/// Gets each surface that a mover overlaps. Return false to stop.
typedef bool b2PlaneResultFcn(b2ShapeId shapeId, const b2PlaneResult* plane, void* context);

/// Draws the outline of a polygon, whose corners are in the world.
typedef void b2DrawPolygonFcn(
    const b2Vec2* vertices,
    int vertexCount,
    b2HexColor color,
    void* context);

/// Fills a rounded polygon, whose corners `transform` takes to the world.
typedef void b2DrawSolidPolygonFcn(
    b2Transform transform,
    const b2Vec2* vertices,
    int vertexCount,
    float radius,
    b2HexColor color,
    void* context);

/// Draws the outline of a circle.
typedef void b2DrawCircleFcn(b2Vec2 center, float radius, b2HexColor color, void* context);

/// Fills a circle, whose centre and rotation `transform` gives.
typedef void b2DrawSolidCircleFcn(
    b2Transform transform,
    float radius,
    b2HexColor color,
    void* context);

/// Fills a capsule.
typedef void b2DrawSolidCapsuleFcn(
    b2Vec2 p1,
    b2Vec2 p2,
    float radius,
    b2HexColor color,
    void* context);

/// Draws a line segment.
typedef void b2DrawSegmentFcn(b2Vec2 p1, b2Vec2 p2, b2HexColor color, void* context);

/// Draws the two axes of a frame.
typedef void b2DrawTransformFcn(b2Transform transform, void* context);

/// Draws a dot of `size` pixels.
typedef void b2DrawPointFcn(b2Vec2 p, float size, b2HexColor color, void* context);

/// Writes a text at a point of the world.
typedef void b2DrawStringFcn(b2Vec2 p, const char* s, b2HexColor color, void* context);

/// How to make a world. Start from `b2DefaultWorldDef`.
struct b2WorldDef
{
    b2Vec2 gravity;
    /// The approach speed below which nothing bounces.
    float restitutionThreshold;
    /// The approach speed below which no hit is reported.
    float hitEventThreshold;
    /// The frequency of the springs that remove overlap.
    float contactHertz;
    /// Their damping ratio.
    float contactDampingRatio;
    /// The greatest speed at which overlap is removed.
    float maxContactPushSpeed;
    /// The speed that no body exceeds.
    float maximumLinearSpeed;
    /// Null gives the geometric mean of the two shapes'.
    b2FrictionCallback* frictionCallback;
    /// Null gives the greater of the two shapes'.
    b2RestitutionCallback* restitutionCallback;
    bool enableSleep;
    /// Whether fast bodies are kept from passing through static and kinematic ones.
    bool enableContinuous;
    /// The most threads that a step may use, the caller's included. Throng starts the others,
    /// and results do not depend on their number.
    int workerCount;
    /// Not used.
    b2EnqueueTaskCallback* enqueueTask;
    /// Not used.
    b2FinishTaskCallback* finishTask;
    /// Not used.
    void* userTaskContext;
    void* userData;
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// How to make a body. Start from `b2DefaultBodyDef`.
struct b2BodyDef
{
    b2BodyType type;
    /// Where its origin starts.
    b2Vec2 position;
    b2Rot rotation;
    /// The velocity of its origin.
    b2Vec2 linearVelocity;
    /// In radians per second.
    float angularVelocity;
    /// The rate at which velocity decays, per second.
    float linearDamping;
    /// The rate at which spin decays, per second.
    float angularDamping;
    /// The factor on the world's gravity.
    float gravityScale;
    /// The speed below which it is at rest.
    float sleepThreshold;
    /// For debugging, or null. The first 31 bytes are copied.
    const char* name;
    void* userData;
    bool enableSleep;
    /// A body that starts asleep has no velocity.
    bool isAwake;
    /// Stops contacts and torques from turning it.
    bool fixedRotation;
    /// Sweeps it against dynamic bodies too, apart from other bullets.
    bool isBullet;
    /// A disabled body neither moves nor touches.
    bool isEnabled;
    /// Lifts the limit of an eighth of a turn per step.
    bool allowFastRotation;
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// Two shapes collide if each one's mask has a bit of the other's category, unless they share a
/// group.
struct b2Filter
{
    uint64_t categoryBits;
    uint64_t maskBits;
    /// Shapes of one positive group always collide, and those of one negative group never do.
    int groupIndex;
};

/// A query sees the shapes that it would collide with, were it a shape with these bits.
struct b2QueryFilter
{
    uint64_t categoryBits;
    uint64_t maskBits;
};

/// The surface of a shape.
struct b2SurfaceMaterial
{
    /// Coulomb's coefficient.
    float friction;
    /// The share of the approach speed that a bounce returns.
    float restitution;
    /// The torque that resists rolling, per unit of normal force and of radius.
    float rollingResistance;
    /// The speed at which the surface runs, as a conveyor belt does.
    float tangentSpeed;
    /// Any number of yours. The friction and restitution callbacks get it.
    int userMaterialId;
    /// The colour for `b2World_Draw`, or 0 for the usual one.
    uint32_t customColor;
};

/// How to make a shape, apart from its geometry. Start from `b2DefaultShapeDef`.
struct b2ShapeDef
{
    void* userData;
    b2SurfaceMaterial material;
    /// The mass per area. A sensor's counts too.
    float density;
    b2Filter filter;
    /// A sensor has no contacts, and reports the shapes that overlap it.
    bool isSensor;
    /// Both a sensor and its visitors need this.
    bool enableSensorEvents;
    /// Reports when the shape begins and ends touching any other.
    bool enableContactEvents;
    /// Reports when the shape hits any other at speed.
    bool enableHitEvents;
    /// Passes the shape's contacts to the pre-solve callback.
    bool enablePreSolveEvents;
    /// Not used: a new shape always finds its contacts.
    bool invokeContactCreation;
    /// Whether the body's mass follows at once. See `b2Body_ApplyMassFromShapes`.
    bool updateBodyMass;
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// How to make a line of segments that collide on their right, and that shapes slide along
/// without catching. Start from `b2DefaultChainDef`.
struct b2ChainDef
{
    /// Each segment gets it.
    void* userData;
    /// They are copied. The first and last of an open chain only say where the ground goes on.
    const b2Vec2* points;
    /// At least 4.
    int count;
    /// One for the chain, or one for each point: that of the segment that starts there.
    const b2SurfaceMaterial* materials;
    int materialCount;
    b2Filter filter;
    /// Whether a last segment leads back to the first point.
    bool isLoop;
    /// Lets sensors see the segments.
    bool enableSensorEvents;
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// A blast. Start from `b2DefaultExplosionDef`.
struct b2ExplosionDef
{
    /// The categories that feel it.
    uint64_t maskBits;
    b2Vec2 position;
    /// How far it keeps its full strength.
    float radius;
    /// How much farther it takes to fade to nothing.
    float falloff;
    /// The impulse for each unit of width that a shape shows to it. A negative one pulls.
    float impulsePerLength;
};

/// A rod between two anchors. With its spring enabled the length may change, and only then do
/// the limit and the motor act.
/// Start from `b2DefaultDistanceJointDef`.
struct b2DistanceJointDef
{
    b2BodyId bodyIdA;
    b2BodyId bodyIdB;
    /// From the first body's origin, in its frame.
    b2Vec2 localAnchorA;
    /// From the second body's origin, in its frame.
    b2Vec2 localAnchorB;
    /// The length of the rod, or of the spring at rest.
    float length;
    bool enableSpring;
    /// The spring's frequency.
    float hertz;
    /// The spring's damping ratio.
    float dampingRatio;
    bool enableLimit;
    float minLength;
    float maxLength;
    bool enableMotor;
    float maxMotorForce;
    float motorSpeed;
    /// Whether the two bodies collide with each other.
    bool collideConnected;
    void* userData;
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// Drives the second body to a pose against the first.
/// Start from `b2DefaultMotorJointDef`.
struct b2MotorJointDef
{
    b2BodyId bodyIdA;
    b2BodyId bodyIdB;
    /// The second body's origin less the first's, along the world's axes.
    b2Vec2 linearOffset;
    /// The second body's angle less the first's.
    float angularOffset;
    float maxForce;
    float maxTorque;
    /// The share of the error that each sub-step removes, from 0 to 1.
    float correctionFactor;
    /// Whether the two bodies collide with each other.
    bool collideConnected;
    void* userData;
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// Pulls a point of the second body to a target, and damps its spin. The first body should be
/// static.
/// Start from `b2DefaultMouseJointDef`.
struct b2MouseJointDef
{
    b2BodyId bodyIdA;
    b2BodyId bodyIdB;
    /// In the world. The point of the second body that starts here is the one pulled.
    b2Vec2 target;
    /// The spring's frequency.
    float hertz;
    /// The spring's damping ratio.
    float dampingRatio;
    float maxForce;
    /// Whether the two bodies collide with each other.
    bool collideConnected;
    void* userData;
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// Only keeps two bodies from colliding, and has them sleep and wake together.
/// Start from `b2DefaultFilterJointDef`.
struct b2FilterJointDef
{
    b2BodyId bodyIdA;
    b2BodyId bodyIdB;
    void* userData;
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// A slider, which does not turn.
/// Start from `b2DefaultPrismaticJointDef`.
struct b2PrismaticJointDef
{
    b2BodyId bodyIdA;
    b2BodyId bodyIdB;
    /// From the first body's origin, in its frame.
    b2Vec2 localAnchorA;
    /// From the second body's origin, in its frame.
    b2Vec2 localAnchorB;
    /// The direction of sliding, in the first body's frame.
    b2Vec2 localAxisA;
    /// The second body's angle less the first's, when the joint's angle is zero.
    float referenceAngle;
    /// Where the spring is at rest.
    float targetTranslation;
    bool enableSpring;
    /// The spring's frequency.
    float hertz;
    /// The spring's damping ratio.
    float dampingRatio;
    bool enableLimit;
    float lowerTranslation;
    float upperTranslation;
    bool enableMotor;
    float maxMotorForce;
    float motorSpeed;
    /// Whether the two bodies collide with each other.
    bool collideConnected;
    void* userData;
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// A hinge.
/// Start from `b2DefaultRevoluteJointDef`.
struct b2RevoluteJointDef
{
    b2BodyId bodyIdA;
    b2BodyId bodyIdB;
    /// From the first body's origin, in its frame.
    b2Vec2 localAnchorA;
    /// From the second body's origin, in its frame.
    b2Vec2 localAnchorB;
    /// The second body's angle less the first's, when the joint's angle is zero.
    float referenceAngle;
    /// Where the spring is at rest. It is not measured from the reference angle.
    float targetAngle;
    bool enableSpring;
    /// The spring's frequency.
    float hertz;
    /// The spring's damping ratio.
    float dampingRatio;
    bool enableLimit;
    float lowerAngle;
    float upperAngle;
    bool enableMotor;
    float maxMotorTorque;
    /// In radians per second.
    float motorSpeed;
    /// The radius that `b2World_Draw` gives it.
    float drawSize;
    /// Whether the two bodies collide with each other.
    bool collideConnected;
    void* userData;
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// Holds two bodies together, rigidly or with springs.
/// Start from `b2DefaultWeldJointDef`.
struct b2WeldJointDef
{
    b2BodyId bodyIdA;
    b2BodyId bodyIdB;
    /// From the first body's origin, in its frame.
    b2Vec2 localAnchorA;
    /// From the second body's origin, in its frame.
    b2Vec2 localAnchorB;
    /// The second body's angle less the first's, when the joint's angle is zero.
    float referenceAngle;
    /// Zero is rigid.
    float linearHertz;
    /// Zero is rigid.
    float angularHertz;
    float linearDampingRatio;
    float angularDampingRatio;
    /// Whether the two bodies collide with each other.
    bool collideConnected;
    void* userData;
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// An axle on a suspension: the second body slides on a spring, and turns by a motor.
/// Start from `b2DefaultWheelJointDef`.
struct b2WheelJointDef
{
    b2BodyId bodyIdA;
    b2BodyId bodyIdB;
    /// From the first body's origin, in its frame.
    b2Vec2 localAnchorA;
    /// From the second body's origin, in its frame.
    b2Vec2 localAnchorB;
    /// The direction of sliding, in the first body's frame.
    b2Vec2 localAxisA;
    bool enableSpring;
    /// The spring's frequency.
    float hertz;
    /// The spring's damping ratio.
    float dampingRatio;
    bool enableLimit;
    float lowerTranslation;
    float upperTranslation;
    bool enableMotor;
    float maxMotorTorque;
    /// In radians per second.
    float motorSpeed;
    /// Whether the two bodies collide with each other.
    bool collideConnected;
    void* userData;
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// The first shape that a ray enters.
struct b2RayResult
{
    b2ShapeId shapeId;
    b2Vec2 point;
    b2Vec2 normal;
    float fraction;
    /// Always 0.
    int nodeVisits;
    /// Always 0.
    int leafVisits;
    bool hit;
};

/// How long the last step took, in milliseconds. Throng fills `step`, `pairs`, `collide`,
/// `solve`, `solveConstraints`, `bullets`, `sleepIslands` and `sensors`. The others are 0.
struct b2Profile
{
    float step;
    float pairs;
    float collide;
    float solve;
    float mergeIslands;
    float prepareStages;
    float solveConstraints;
    float prepareConstraints;
    float integrateVelocities;
    float warmStart;
    float solveImpulses;
    float integratePositions;
    float relaxImpulses;
    float applyRestitution;
    float storeImpulses;
    float splitIslands;
    float transforms;
    float hitEvents;
    float refit;
    float bullets;
    float sleepIslands;
    float sensors;
};

/// How much a world holds. Throng fills the first four counts and `byteCount`, which is for all
/// worlds together. The others are 0.
struct b2Counters
{
    int bodyCount;
    int shapeCount;
    int contactCount;
    int jointCount;
    int islandCount;
    int stackUsed;
    int staticTreeHeight;
    int treeHeight;
    int byteCount;
    int taskCount;
    int colorCounts[12];
};

/// A shape began to overlap a sensor.
struct b2SensorBeginTouchEvent
{
    b2ShapeId sensorShapeId;
    b2ShapeId visitorShapeId;
};

/// A shape ceased to overlap a sensor. Either may be destroyed already.
struct b2SensorEndTouchEvent
{
    b2ShapeId sensorShapeId;
    b2ShapeId visitorShapeId;
};

/// The sensor events of the last step. The arrays last until the next.
struct b2SensorEvents
{
    b2SensorBeginTouchEvent* beginEvents;
    b2SensorEndTouchEvent* endEvents;
    int beginCount;
    int endCount;
};

/// Two shapes began to touch, which includes gaps of up to 2 cm.
struct b2ContactBeginTouchEvent
{
    b2ShapeId shapeIdA;
    b2ShapeId shapeIdB;
    /// Where they met, before the step was solved. It has at least one point, and no impulses.
    b2Manifold manifold;
};

/// Two shapes ceased to touch. Either may be destroyed already.
struct b2ContactEndTouchEvent
{
    b2ShapeId shapeIdA;
    b2ShapeId shapeIdB;
};

/// Two shapes collided faster than the world's threshold.
struct b2ContactHitEvent
{
    b2ShapeId shapeIdA;
    b2ShapeId shapeIdB;
    b2Vec2 point;
    /// From A to B.
    b2Vec2 normal;
    /// How fast they were closing along the normal.
    float approachSpeed;
};

/// The contact events of the last step. The arrays last until the next.
struct b2ContactEvents
{
    b2ContactBeginTouchEvent* beginEvents;
    b2ContactEndTouchEvent* endEvents;
    b2ContactHitEvent* hitEvents;
    int beginCount;
    int endCount;
    int hitCount;
};

/// Where a body is after a step in which it was awake.
struct b2BodyMoveEvent
{
    b2Transform transform;
    b2BodyId bodyId;
    void* userData;
    /// Whether it has just fallen asleep, and will not be listed again until it wakes.
    bool fellAsleep;
};

/// The bodies that the last step moved. The array lasts until the next.
struct b2BodyEvents
{
    b2BodyMoveEvent* moveEvents;
    int moveCount;
};

/// Two shapes that touch, as the last step found them.
struct b2ContactData
{
    b2ShapeId shapeIdA;
    b2ShapeId shapeIdB;
    b2Manifold manifold;
};

/// What `b2World_Draw` draws, and with what. A function that is null is skipped.
struct b2DebugDraw
{
    b2DrawPolygonFcn* DrawPolygonFcn;
    b2DrawSolidPolygonFcn* DrawSolidPolygonFcn;
    b2DrawCircleFcn* DrawCircleFcn;
    b2DrawSolidCircleFcn* DrawSolidCircleFcn;
    b2DrawSolidCapsuleFcn* DrawSolidCapsuleFcn;
    b2DrawSegmentFcn* DrawSegmentFcn;
    b2DrawTransformFcn* DrawTransformFcn;
    b2DrawPointFcn* DrawPointFcn;
    b2DrawStringFcn* DrawStringFcn;
    b2AABB drawingBounds;
    /// Draws only the shapes within `drawingBounds`, and what belongs to their bodies.
    bool useDrawingBounds;
    bool drawShapes;
    bool drawJoints;
    /// Writes each joint's force and torque.
    bool drawJointExtras;
    /// Draws each shape's bounding box.
    bool drawBounds;
    /// Draws each dynamic body's centre of mass, and writes its mass.
    bool drawMass;
    bool drawBodyNames;
    /// Draws the contact points. The options for contacts below need it.
    bool drawContacts;
    /// Not used: most contacts are not grouped by colour.
    bool drawGraphColors;
    bool drawContactNormals;
    bool drawContactImpulses;
    /// Writes each contact point's id.
    bool drawContactFeatures;
    bool drawFrictionImpulses;
    /// Draws a box round each group of awake bodies that touch or are joined.
    bool drawIslands;
    /// Each function gets it.
    void* context;
};

// ---- Defaults ----

/// Returns the defaults for a world: gravity of (0, -10), sleep and continuous collision on,
/// and one worker.
B2_API b2WorldDef b2DefaultWorldDef(void);

/// Returns the defaults for a body: static, at the origin, enabled and awake.
B2_API b2BodyDef b2DefaultBodyDef(void);

/// Returns the defaults for a filter: category 1, which collides with all.
B2_API b2Filter b2DefaultFilter(void);

/// Returns the defaults for a query: category 1, which sees all.
B2_API b2QueryFilter b2DefaultQueryFilter(void);

/// Returns the defaults for a surface: a friction of 0.6, and no restitution.
B2_API b2SurfaceMaterial b2DefaultSurfaceMaterial(void);

/// Returns the defaults for a shape: solid, of density 1, with no events.
B2_API b2ShapeDef b2DefaultShapeDef(void);

/// Returns the defaults for a chain: open, with the default material and no points.
B2_API b2ChainDef b2DefaultChainDef(void);

/// Returns the defaults for a distance joint: a rod of length 1.
B2_API b2DistanceJointDef b2DefaultDistanceJointDef(void);

/// Returns the defaults for a motor joint: a force and a torque of 1, and a factor of 0.3.
B2_API b2MotorJointDef b2DefaultMotorJointDef(void);

/// Returns the defaults for a mouse joint: 4 Hz, a damping ratio of 1, and a force of 1.
B2_API b2MouseJointDef b2DefaultMouseJointDef(void);

/// Returns the defaults for a filter joint.
B2_API b2FilterJointDef b2DefaultFilterJointDef(void);

/// Returns the defaults for a prismatic joint: free to slide along x.
B2_API b2PrismaticJointDef b2DefaultPrismaticJointDef(void);

/// Returns the defaults for a revolute joint: free to turn.
B2_API b2RevoluteJointDef b2DefaultRevoluteJointDef(void);

/// Returns the defaults for a weld joint: rigid.
B2_API b2WeldJointDef b2DefaultWeldJointDef(void);

/// Returns the defaults for a wheel joint: a spring along y, of 1 Hz and a damping ratio of
/// 0.7.
B2_API b2WheelJointDef b2DefaultWheelJointDef(void);

/// Returns the defaults for a blast: felt by all, and of no strength.
B2_API b2ExplosionDef b2DefaultExplosionDef(void);

/// Returns the defaults for drawing: every option off, and functions that draw nothing.
B2_API b2DebugDraw b2DefaultDebugDraw(void);
