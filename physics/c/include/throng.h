// What Throng has and Box2D does not, on the same ids.
//
// A function that returns a bool, and asks no question, returns false if it was refused.
//
// No struct will change its size or move a field. Later releases put new fields in `reserved`,
// and zero will keep today's behaviour. So leave it as zeros, as the defaults and C's
// initialisers do. Anything else there is refused.
//
// Part of Throng, and generated from its source.

#pragma once

#include <box2d/box2d.h>

/// The version of this header. `thGetVersion` gives the library's.
#define THRONG_VERSION_MAJOR 0
#define THRONG_VERSION_MINOR 1
#define THRONG_VERSION_PATCH 1

/// A world's state in memory, to roll back to.
typedef struct thCheckpoint thCheckpoint;

typedef struct thDrive thDrive;
typedef struct thGroundFriction thGroundFriction;
typedef struct thPushClass thPushClass;
typedef struct thPushRule thPushRule;
typedef struct thQueryFilter thQueryFilter;
typedef struct thNeighbor thNeighbor;
typedef struct thPose thPose;
typedef struct thSeeker thSeeker;
typedef struct thSnapshot thSnapshot;

/// What a unit is doing, for `thWorld_SetTeamPushRules`.
typedef enum thStance
{
    /// On its way somewhere.
    th_moving = 0,
    /// Standing, and willing to step aside for allies.
    th_idle = 1,
    /// Holding its position against every other unit.
    th_holding = 2,
} thStance;

/// What happens when a body of one class meets a body of another.
typedef enum thPush
{
    /// Each moves the other, according to their masses.
    th_pushByMass = 0,
    /// The first is moved, and the second feels nothing.
    th_pushYield = 1,
    /// The second is moved, and the first feels nothing.
    th_pushShove = 2,
    /// Each is an obstacle to the other, and neither is moved by it.
    th_pushBlock = 3,
    /// They do not touch.
    th_pushPassThrough = 4,
} thPush;

/// Hears of a refused call, as one line with the function and the cause.
typedef void b2LogFcn(const char* message);

/// A body's own power to move and turn. It is solved with the contacts, so strength is finite
/// and adds up through a crowd. Start from `thDefaultDrive`.
struct thDrive
{
    /// The greatest force for speeding up, braking and pushing.
    float maxForce;
    /// How fast the body turns its x axis toward its course, in radians per second. With 0, the
    /// default, the drive does not turn it.
    float turnRate;
    /// The greatest torque for turning, by default `FLT_MAX`. Fixed rotation needs none.
    float maxTorque;
    /// The body moves only while it faces within this angle of its course: by default pi.
    float moveAngle;
    /// Has the engine bend the target velocity, to get the body past others. It finds no paths.
    bool enableAvoidance;
    /// With avoidance, whether a standing body makes way and then returns. By default it does.
    bool stepAside;
    /// With avoidance, how many seconds ahead it looks for traffic: 0 to 10, by default 2.5.
    float lookAhead;
    uint32_t reserved[9];
    /// Marks the definition as initialised. Leave it alone.
    int internalValue;
};

/// What a body in a top-down world resists before it slides, and is braked by while it does.
struct thGroundFriction
{
    float force;
    float torque;
    uint32_t reserved[2];
};

/// A dynamic body's row and column in its world's table of rules. All zeros is neutral, which
/// every body starts as. Two classes are the same if their codes are.
struct thPushClass
{
    int code;
};

/// An entry of the table. Start from `thDefaultPushRule`.
struct thPushRule
{
    thPush push;
    /// With `th_pushByMass`, the factor on the first body's mass: 0.001 to 1,000, by default 1.
    float weight;
    /// How much of a head-on push is turned sideways: from 0, the default, to 1.
    float slip;
    uint32_t reserved[3];
};

/// Which shapes a query sees, and how. Start from `thDefaultQueryFilter`. Box2D's own queries
/// see all levels and sensors, and are not seamless.
struct thQueryFilter
{
    uint64_t categoryBits;
    uint64_t maskBits;
    /// A bit for each level that the query looks on: at least one.
    uint32_t levels;
    bool includeSensors;
    /// Whether casts and movers meet the surface that shapes form together, as bodies do: static
    /// polygons that abut are one wall, and a chain is smooth and has no back.
    bool seamless;
    uint32_t reserved[2];
};

/// A shape near a point. The ids are null if there is none.
struct thNeighbor
{
    b2ShapeId shapeId;
    b2BodyId bodyId;
    /// The shape's nearest point.
    b2Vec2 point;
    /// How far that is, or zero from inside.
    float distance;
    uint32_t reserved[3];
};

/// Where a body is, and how it moves.
struct thPose
{
    b2Transform transform;
    b2Vec2 linearVelocity;
    float angularVelocity;
    uint32_t reserved[1];
};

/// A body that looks for a target from its position.
struct thSeeker
{
    b2BodyId bodyId;
    /// How far off a target's surface may be.
    float range;
    /// Which shapes are targets.
    thQueryFilter filter;
    /// The categories of the solid shapes that block its sight, or 0.
    uint64_t blockerBits;
    uint32_t reserved[4];
};

/// The bytes of a saved world. Free them with `thDestroySnapshot`.
struct thSnapshot
{
    uint8_t* data;
    int size;
};

// ---- The version, logging and workers ----

/// Returns the version of the Throng that is loaded. `b2GetVersion` gives that of Box2D's API.
B2_API b2Version thGetVersion(void);

/// Sets a function that gets one line for each refused call, or with null removes it. Box2D has
/// this from 3.2.
B2_API void b2SetLogFcn(b2LogFcn* logFcn);

/// Sets the most threads that a step may use, the caller's included. Results do not depend on
/// it.
B2_API bool thWorld_SetWorkerCount(b2WorldId worldId, int count);

/// Returns the most threads that a step may use.
B2_API int thWorld_GetWorkerCount(b2WorldId worldId);

/// Counts the bodies that are on the fast path for circles.
B2_API int thWorld_GetDiscCount(b2WorldId worldId);

// ---- Drives and ground friction ----

/// Returns the defaults for a drive: no force, no turning and no avoidance.
B2_API thDrive thDefaultDrive(void);

/// Gives the body a drive, or changes it. A new drive's target is zero, and a changed one keeps
/// its target. This and the other setters of a drive wake the body if they change anything.
B2_API bool thBody_SetDrive(b2BodyId bodyId, const thDrive* def);

/// Takes the body's drive away.
B2_API bool thBody_RemoveDrive(b2BodyId bodyId);

/// Returns whether the body has a drive.
B2_API bool thBody_HasDrive(b2BodyId bodyId);

/// Returns the body's drive, or the defaults if it has none.
B2_API thDrive thBody_GetDrive(b2BodyId bodyId);

/// Sets the velocity that the drive strives for, until it is set again. With zero the body
/// brakes, resists pushes, and may fall asleep.
B2_API bool thBody_SetTargetVelocity(b2BodyId bodyId, b2Vec2 velocity);

/// Returns the velocity that the drive strives for, before any avoidance.
B2_API b2Vec2 thBody_GetTargetVelocity(b2BodyId bodyId);

/// Has the drive turn the body toward a direction, or with zero toward its course again.
B2_API bool thBody_SetTargetFacing(b2BodyId bodyId, b2Vec2 direction);

/// Returns the direction that the drive turns the body to, or zero if that is its course.
B2_API b2Vec2 thBody_GetTargetFacing(b2BodyId bodyId);

/// Names a body that this one is making for, which avoidance then does not go round. The null
/// id names none. The target velocity must still lead there.
B2_API bool thBody_SetTargetBody(b2BodyId bodyId, b2BodyId targetId);

/// Returns the body that this one is making for, or the null id.
B2_API b2BodyId thBody_GetTargetBody(b2BodyId bodyId);

/// Says how far the body has to go, so that avoidance ignores what lies beyond. `FLT_MAX` sets
/// no end. The engine does not count it down.
B2_API bool thBody_SetRemainingDistance(b2BodyId bodyId, float distance);

/// Sets what the body resists before it slides. The default is nothing.
B2_API bool thBody_SetGroundFriction(b2BodyId bodyId, thGroundFriction friction);

/// Returns what the body resists before it slides.
B2_API thGroundFriction thBody_GetGroundFriction(b2BodyId bodyId);

// ---- Push rules ----

/// Returns a class of your own, numbered from 1 to 255. Keep the numbers low, as the table
/// grows with the square of the greatest. 0 gives the neutral class.
B2_API thPushClass thMakePushClass(int number);

/// Returns the class of a team's units in a stance.
B2_API thPushClass thMakeTeamPushClass(int team, thStance stance);

/// Returns the rule that holds wherever none is set: by mass.
B2_API thPushRule thDefaultPushRule(void);

/// Sets the body's class. This is cheap, and keeps its contacts.
B2_API bool thBody_SetPushClass(b2BodyId bodyId, thPushClass pushClass);

/// Returns the body's class.
B2_API thPushClass thBody_GetPushClass(b2BodyId bodyId);

/// Replaces all rules with those of a strategy game, for the teams from 0 to `teamCount - 1`:
/// enemies block each other, idle units make way for allies, and holding ones do not. It wakes
/// every body.
B2_API bool thWorld_SetTeamPushRules(b2WorldId worldId, int teamCount);

/// Sets the rule for `first` meeting `second`, and with it the reverse. It wakes every body.
B2_API bool thWorld_SetPushRule(
    b2WorldId worldId,
    thPushClass first,
    thPushClass second,
    thPushRule rule);

/// Returns the rule for `first` meeting `second`.
B2_API thPushRule thWorld_GetPushRule(b2WorldId worldId, thPushClass first, thPushClass second);

// ---- Levels ----

/// Sets the height levels that a shape lies on, a bit for each of 32. Shapes touch only if they
/// share one. Every shape starts on level 0 alone, which is the value 1.
B2_API bool thShape_SetLevels(b2ShapeId shapeId, uint32_t levels);

/// Returns the height levels that a shape lies on.
B2_API uint32_t thShape_GetLevels(b2ShapeId shapeId);

/// Sets the height levels of all of a chain's segments.
B2_API bool thChain_SetLevels(b2ChainId chainId, uint32_t levels);

// ---- Queries on some levels ----

/// Returns the defaults for a query: all solid shapes on level 0, seamless.
B2_API thQueryFilter thDefaultQueryFilter(void);

/// `b2World_OverlapAABB` on some levels.
B2_API bool thWorld_OverlapAABB(
    b2WorldId worldId,
    b2AABB aabb,
    thQueryFilter filter,
    b2OverlapResultFcn* fcn,
    void* context);

/// `b2World_OverlapShape` on some levels.
B2_API bool thWorld_OverlapShape(
    b2WorldId worldId,
    const b2ShapeProxy* proxy,
    thQueryFilter filter,
    b2OverlapResultFcn* fcn,
    void* context);

/// `b2World_CastRay` on some levels.
B2_API bool thWorld_CastRay(
    b2WorldId worldId,
    b2Vec2 origin,
    b2Vec2 translation,
    thQueryFilter filter,
    b2CastResultFcn* fcn,
    void* context);

/// `b2World_CastRayClosest` on some levels.
B2_API b2RayResult thWorld_CastRayClosest(
    b2WorldId worldId,
    b2Vec2 origin,
    b2Vec2 translation,
    thQueryFilter filter);

/// `b2World_CastShape` on some levels.
B2_API bool thWorld_CastShape(
    b2WorldId worldId,
    const b2ShapeProxy* proxy,
    b2Vec2 translation,
    thQueryFilter filter,
    b2CastResultFcn* fcn,
    void* context);

/// `b2World_CastMover` on some levels.
B2_API float thWorld_CastMover(
    b2WorldId worldId,
    const b2Capsule* mover,
    b2Vec2 translation,
    thQueryFilter filter);

/// `b2World_CollideMover` on some levels.
B2_API bool thWorld_CollideMover(
    b2WorldId worldId,
    const b2Capsule* mover,
    thQueryFilter filter,
    b2PlaneResultFcn* fcn,
    void* context);

/// `b2World_Explode` on some levels, a bit for each.
B2_API bool thWorld_Explode(b2WorldId worldId, const b2ExplosionDef* explosionDef, uint32_t levels);

/// Fills an array with the nearest shapes within `range` of a point, nearest first. Returns how
/// many it stored.
B2_API int thWorld_FindNearest(
    b2WorldId worldId,
    b2Vec2 point,
    float range,
    thQueryFilter filter,
    thNeighbor* neighbors,
    int capacity);

// ---- Many bodies at once ----

/// Adds `count` bodies of one circle each, alike but for their positions, and stores their ids.
B2_API bool thWorld_CreateCircles(
    b2WorldId worldId,
    const b2BodyDef* bodyDef,
    const b2ShapeDef* shapeDef,
    const b2Circle* circle,
    const b2Vec2* positions,
    b2BodyId* bodyIds,
    int count);

/// Fills an array with the world's bodies, in the order of their indices. Returns how many it
/// stored. `b2World_GetCounters` counts them.
B2_API int thWorld_GetBodies(b2WorldId worldId, b2BodyId* bodyIds, int capacity);

/// Stores the pose of each of `count` bodies.
B2_API bool thWorld_GetPoses(b2WorldId worldId, const b2BodyId* bodyIds, thPose* poses, int count);

/// Sets the target velocity of each of `count` bodies, which must have drives.
B2_API bool thWorld_SetTargetVelocities(
    b2WorldId worldId,
    const b2BodyId* bodyIds,
    const b2Vec2* velocities,
    int count);

/// Stores the nearest shape that each of `count` seekers can see, apart from its own body's.
/// The world's workers share the search, so no other thread may use the world meanwhile.
B2_API bool thWorld_FindTargets(
    b2WorldId worldId,
    const thSeeker* seekers,
    thNeighbor* targets,
    int count);

// ---- Snapshots, rollback and the hash ----

/// Returns a hash of all that decides the world's future. Worlds that were given the same calls
/// have the same hash, on any machine and with any number of workers. It leaves out names and
/// user data, and may differ between releases.
B2_API uint64_t thWorld_GetStateHash(b2WorldId worldId);

/// Saves the world as portable bytes, which this and every later release can open. They hold
/// user data as numbers, and leave out the callbacks, the worker count and the last step's
/// events.
B2_API thSnapshot thWorld_CreateSnapshot(b2WorldId worldId);

/// Frees a snapshot, and zeroes its struct. One that is zeroed already is left alone.
B2_API void thDestroySnapshot(thSnapshot* snapshot);

/// Replaces all that is in a world with a snapshot of any world, and returns whether it could.
/// The world keeps its callbacks, which must be the original's for the future to be. The
/// original's ids are valid in it, once their `world0` is this world's `index1 - 1`. Ids from
/// before the call may name other bodies.
B2_API bool thWorld_RestoreSnapshot(b2WorldId worldId, const uint8_t* data, int size);

/// Saves the world in memory, to roll back to. This is many times faster than a snapshot.
B2_API thCheckpoint* thWorld_CreateCheckpoint(b2WorldId worldId);

/// Saves the world over an earlier checkpoint. Only what has changed since then is copied.
B2_API bool thWorld_SaveCheckpoint(b2WorldId worldId, thCheckpoint* checkpoint);

/// Rolls a world back to a checkpoint of its own, with its ids. It then has no events. It keeps its
/// worker count, and its callbacks with their contexts, which must answer as they did for the
/// future to be the same.
B2_API bool thWorld_RestoreCheckpoint(b2WorldId worldId, const thCheckpoint* checkpoint);

/// Frees a checkpoint, unless it is null. It may outlive its world, whose idle worker
/// threads then last until it is freed.
B2_API void thDestroyCheckpoint(thCheckpoint* checkpoint);
