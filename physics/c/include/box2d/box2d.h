// Worlds, bodies, shapes and joints.
//
// A call with a stale id, a null pointer or a bad value changes nothing and returns zeros. Its
// cause goes to the function of b2SetAssertFcn, or to standard error.
//
// Part of Throng, and generated from its source.

#pragma once

#include "types.h"

// ---- Worlds ----

/// Makes a world. There may be 128 at once, and each may step on a thread of its own.
B2_API b2WorldId b2CreateWorld(const b2WorldDef* def);

/// Destroys a world and all that is in it.
B2_API void b2DestroyWorld(b2WorldId worldId);

/// Returns whether the world exists. Any id may be given, from any thread and at any time.
B2_API bool b2World_IsValid(b2WorldId id);

/// Advances the world by `timeStep` seconds, solved in `subStepCount` parts. The usual values
/// are 1/60 and 4. A step of no time moves nothing, and its only events are the ends that
/// edits have caused.
B2_API void b2World_Step(b2WorldId worldId, float timeStep, int subStepCount);

/// Returns the bodies that the last step moved.
B2_API b2BodyEvents b2World_GetBodyEvents(b2WorldId worldId);

/// Returns the last step's sensor events, with those caused by the edits before it.
B2_API b2SensorEvents b2World_GetSensorEvents(b2WorldId worldId);

/// Returns the last step's contact events, with those caused by the edits before it.
B2_API b2ContactEvents b2World_GetContactEvents(b2WorldId worldId);

/// Lets bodies at rest fall asleep, or wakes them all for good.
B2_API void b2World_EnableSleeping(b2WorldId worldId, bool flag);

/// Sets the approach speed below which nothing bounces.
B2_API void b2World_SetRestitutionThreshold(b2WorldId worldId, float value);

/// Sets the approach speed below which no hit is reported.
B2_API void b2World_SetHitEventThreshold(b2WorldId worldId, float value);

/// Sets the speed that no body exceeds.
B2_API void b2World_SetMaximumLinearSpeed(b2WorldId worldId, float maximumLinearSpeed);

/// Sets the frequency and damping ratio of the springs that remove overlap, and the greatest
/// speed at which they do.
B2_API void b2World_SetContactTuning(
    b2WorldId worldId,
    float hertz,
    float dampingRatio,
    float pushSpeed);

/// Sets the function that decides which pairs of shapes may collide, or with null removes it.
B2_API void b2World_SetCustomFilterCallback(
    b2WorldId worldId,
    b2CustomFilterFcn* fcn,
    void* context);

/// Sets the function that decides which contacts act, or with null removes it.
B2_API void b2World_SetPreSolveCallback(b2WorldId worldId, b2PreSolveFcn* fcn, void* context);

/// Sets the function that mixes friction. Null gives the geometric mean.
B2_API void b2World_SetFrictionCallback(b2WorldId worldId, b2FrictionCallback* callback);

/// Sets the function that mixes restitution. Null gives the greater.
B2_API void b2World_SetRestitutionCallback(b2WorldId worldId, b2RestitutionCallback* callback);

/// Strikes and wakes the dynamic bodies in range of a blast.
B2_API void b2World_Explode(b2WorldId worldId, const b2ExplosionDef* explosionDef);

/// Counts the bodies that are awake.
B2_API int b2World_GetAwakeBodyCount(b2WorldId worldId);

/// Returns how long the last step took.
B2_API b2Profile b2World_GetProfile(b2WorldId worldId);

/// Returns how much the world holds.
B2_API b2Counters b2World_GetCounters(b2WorldId worldId);

/// Sets the world's user data.
B2_API void b2World_SetUserData(b2WorldId worldId, void* userData);

/// Writes the world's counts, and the bytes that the library holds, to `box2d_memory.txt`.
B2_API void b2World_DumpMemoryStats(b2WorldId worldId);

/// Builds the index of the static shapes anew, which can speed up queries after a map is
/// loaded.
B2_API void b2World_RebuildStaticTree(b2WorldId worldId);

/// Accepts true. Speculative contacts cannot be turned off, so false is refused.
B2_API void b2World_EnableSpeculative(b2WorldId worldId, bool flag);

/// Returns whether fast bodies are kept from passing through static and kinematic ones.
B2_API bool b2World_IsContinuousEnabled(b2WorldId worldId);

/// Sets whether fast bodies are kept from passing through static and kinematic ones.
B2_API void b2World_EnableContinuous(b2WorldId worldId, bool flag);

/// Returns the acceleration of falling bodies.
B2_API b2Vec2 b2World_GetGravity(b2WorldId worldId);

/// Sets the acceleration of falling bodies.
B2_API void b2World_SetGravity(b2WorldId worldId, b2Vec2 gravity);

/// Returns whether each step starts from the last one's impulses, as stacks need.
B2_API bool b2World_IsWarmStartingEnabled(b2WorldId worldId);

/// Sets whether each step starts from the last one's impulses, as stacks need.
B2_API void b2World_EnableWarmStarting(b2WorldId worldId, bool flag);

/// Returns whether bodies at rest fall asleep.
B2_API bool b2World_IsSleepingEnabled(b2WorldId worldId);

/// Returns the approach speed below which nothing bounces.
B2_API float b2World_GetRestitutionThreshold(b2WorldId worldId);

/// Returns the approach speed below which no hit is reported.
B2_API float b2World_GetHitEventThreshold(b2WorldId worldId);

/// Returns the speed that no body exceeds.
B2_API float b2World_GetMaximumLinearSpeed(b2WorldId worldId);

/// Returns the world's user data.
B2_API void* b2World_GetUserData(b2WorldId worldId);

/// Draws the world through the functions of `draw`, which may read it but not change it.
B2_API void b2World_Draw(b2WorldId worldId, b2DebugDraw* draw);

// ---- Queries ----

/// Calls back for each shape that overlaps a box, or comes within 2 cm of it.
B2_API b2TreeStats b2World_OverlapAABB(
    b2WorldId worldId,
    b2AABB aabb,
    b2QueryFilter filter,
    b2OverlapResultFcn* fcn,
    void* context);

/// Calls back for each shape that shares a point with `proxy`, which is in the world.
B2_API b2TreeStats b2World_OverlapShape(
    b2WorldId worldId,
    const b2ShapeProxy* proxy,
    b2QueryFilter filter,
    b2OverlapResultFcn* fcn,
    void* context);

/// Calls back for the shapes that a ray starts in or enters, nearest first.
B2_API b2TreeStats b2World_CastRay(
    b2WorldId worldId,
    b2Vec2 origin,
    b2Vec2 translation,
    b2QueryFilter filter,
    b2CastResultFcn* fcn,
    void* context);

/// Returns the first shape that a ray enters. It ignores those that it starts in.
B2_API b2RayResult b2World_CastRayClosest(
    b2WorldId worldId,
    b2Vec2 origin,
    b2Vec2 translation,
    b2QueryFilter filter);

/// Calls back for the shapes that `proxy` overlaps or meets as it moves, nearest first.
B2_API b2TreeStats b2World_CastShape(
    b2WorldId worldId,
    const b2ShapeProxy* proxy,
    b2Vec2 translation,
    b2QueryFilter filter,
    b2CastResultFcn* fcn,
    void* context);

/// Returns the fraction of `translation` that a capsule can move. It slides along what it
/// touches, and ignores what it starts deep in.
B2_API float b2World_CastMover(
    b2WorldId worldId,
    const b2Capsule* mover,
    b2Vec2 translation,
    b2QueryFilter filter);

/// Calls back for each surface that a capsule overlaps, to gather planes for `b2SolvePlanes`.
B2_API void b2World_CollideMover(
    b2WorldId worldId,
    const b2Capsule* mover,
    b2QueryFilter filter,
    b2PlaneResultFcn* fcn,
    void* context);

// ---- Bodies ----

/// Adds a body. It has no mass and touches nothing until it is given shapes.
B2_API b2BodyId b2CreateBody(b2WorldId worldId, const b2BodyDef* def);

/// Removes a body with its shapes and joints, and wakes what it touched.
B2_API void b2DestroyBody(b2BodyId bodyId);

/// Returns whether the body exists. Any id may be given. It reads the world that is now at the id's
/// `world0`, so no other thread may be changing, stepping or destroying that world.
B2_API bool b2Body_IsValid(b2BodyId id);

/// Returns the world that the body is in.
B2_API b2WorldId b2Body_GetWorld(b2BodyId bodyId);

/// Changes what moves the body, takes its mass from its shapes again, and ends its contacts.
B2_API void b2Body_SetType(b2BodyId bodyId, b2BodyType type);

/// Copies the first 31 bytes of a name for debugging. Null clears it.
B2_API void b2Body_SetName(b2BodyId bodyId, const char* name);

/// Returns the body's name, which may be empty. It lasts until the name is set or restored, or
/// the body is destroyed.
B2_API const char* b2Body_GetName(b2BodyId bodyId);

/// Sets the body's user data.
B2_API void b2Body_SetUserData(b2BodyId bodyId, void* userData);

/// Returns the body's mass. A dynamic body of no mass is unmoved by forces and contacts.
B2_API float b2Body_GetMass(b2BodyId bodyId);

/// Returns the rotational inertia about the centre of mass. It is zero with fixed rotation.
B2_API float b2Body_GetRotationalInertia(b2BodyId bodyId);

/// Returns the mass, its centre and the inertia about that.
B2_API b2MassData b2Body_GetMassData(b2BodyId bodyId);

/// Overrides the mass, until it is next taken from the shapes. Only a dynamic body's has an
/// effect.
B2_API void b2Body_SetMassData(b2BodyId bodyId, b2MassData massData);

/// Takes the mass from the shapes, sensors included.
B2_API void b2Body_ApplyMassFromShapes(b2BodyId bodyId);

/// Wakes the body, or puts it to sleep, with all that it touches or is joined to.
B2_API void b2Body_SetAwake(b2BodyId bodyId, bool awake);

/// Sets the rate at which velocity decays, per second.
B2_API void b2Body_SetLinearDamping(b2BodyId bodyId, float linearDamping);

/// Sets the rate at which spin decays, per second.
B2_API void b2Body_SetAngularDamping(b2BodyId bodyId, float angularDamping);

/// Sets the speed below which the body is at rest.
B2_API void b2Body_SetSleepThreshold(b2BodyId bodyId, float sleepThreshold);

/// Stops the body and takes it out of the world, where it then touches nothing.
B2_API void b2Body_Disable(b2BodyId bodyId);

/// Puts a disabled body back in the world.
B2_API void b2Body_Enable(b2BodyId bodyId);

/// Stops the body from turning, or lets it. A change takes its mass from its shapes again.
B2_API void b2Body_SetFixedRotation(b2BodyId bodyId, bool flag);

/// Returns whether the body is kept from turning.
B2_API bool b2Body_IsFixedRotation(b2BodyId bodyId);

/// Turns contact events on or off for all of the body's shapes.
B2_API void b2Body_EnableContactEvents(b2BodyId bodyId, bool flag);

/// Turns hit events on or off for all of the body's shapes.
B2_API void b2Body_EnableHitEvents(b2BodyId bodyId, bool flag);

/// Counts the body's shapes.
B2_API int b2Body_GetShapeCount(b2BodyId bodyId);

/// Fills an array with the body's shapes, newest first. Returns how many it stored.
B2_API int b2Body_GetShapes(b2BodyId bodyId, b2ShapeId* shapeArray, int capacity);

/// Counts the body's joints.
B2_API int b2Body_GetJointCount(b2BodyId bodyId);

/// Fills an array with the body's joints. Returns how many it stored.
B2_API int b2Body_GetJoints(b2BodyId bodyId, b2JointId* jointArray, int capacity);

/// Returns the capacity that `b2Body_GetContactData` needs.
B2_API int b2Body_GetContactCapacity(b2BodyId bodyId);

/// Fills an array with the body's contacts. Returns how many it stored.
B2_API int b2Body_GetContactData(b2BodyId bodyId, b2ContactData* contactData, int capacity);

/// Returns the box around the `b2Shape_GetAABB` of its shapes, or its origin if it has none.
B2_API b2AABB b2Body_ComputeAABB(b2BodyId bodyId);

/// Returns what moves the body.
B2_API b2BodyType b2Body_GetType(b2BodyId bodyId);

/// Returns the body's user data.
B2_API void* b2Body_GetUserData(b2BodyId bodyId);

/// Returns the centre of mass, in the body's frame.
B2_API b2Vec2 b2Body_GetLocalCenterOfMass(b2BodyId bodyId);

/// Returns the centre of mass, in the world.
B2_API b2Vec2 b2Body_GetWorldCenterOfMass(b2BodyId bodyId);

/// Returns the rate at which velocity decays, per second.
B2_API float b2Body_GetLinearDamping(b2BodyId bodyId);

/// Returns the rate at which spin decays, per second.
B2_API float b2Body_GetAngularDamping(b2BodyId bodyId);

/// Returns the factor on the world's gravity.
B2_API float b2Body_GetGravityScale(b2BodyId bodyId);

/// Sets the factor on the world's gravity.
B2_API void b2Body_SetGravityScale(b2BodyId bodyId, float gravityScale);

/// Returns whether the body is being simulated.
B2_API bool b2Body_IsAwake(b2BodyId bodyId);

/// Returns whether the body may fall asleep.
B2_API bool b2Body_IsSleepEnabled(b2BodyId bodyId);

/// Sets whether the body may fall asleep.
B2_API void b2Body_EnableSleep(b2BodyId bodyId, bool enableSleep);

/// Returns the speed below which the body is at rest.
B2_API float b2Body_GetSleepThreshold(b2BodyId bodyId);

/// Returns whether the body takes part in the world.
B2_API bool b2Body_IsEnabled(b2BodyId bodyId);

/// Returns whether the body is swept against dynamic bodies too.
B2_API bool b2Body_IsBullet(b2BodyId bodyId);

/// Sets whether the body is swept against dynamic bodies too.
B2_API void b2Body_SetBullet(b2BodyId bodyId, bool flag);

// ---- Bodies' motion ----

/// Returns where the body's origin is.
B2_API b2Vec2 b2Body_GetPosition(b2BodyId bodyId);

/// Returns how the body is turned.
B2_API b2Rot b2Body_GetRotation(b2BodyId bodyId);

/// Returns the body's origin and rotation.
B2_API b2Transform b2Body_GetTransform(b2BodyId bodyId);

/// Returns the velocity of the centre of mass.
B2_API b2Vec2 b2Body_GetLinearVelocity(b2BodyId bodyId);

/// Returns the spin, in radians per second.
B2_API float b2Body_GetAngularVelocity(b2BodyId bodyId);

/// Moves the body at once, through whatever is in the way. It wakes nothing.
B2_API void b2Body_SetTransform(b2BodyId bodyId, b2Vec2 position, b2Rot rotation);

/// Takes a point from the world to the body's frame.
B2_API b2Vec2 b2Body_GetLocalPoint(b2BodyId bodyId, b2Vec2 worldPoint);

/// Takes a point from the body's frame to the world.
B2_API b2Vec2 b2Body_GetWorldPoint(b2BodyId bodyId, b2Vec2 localPoint);

/// Takes a direction from the world to the body's frame.
B2_API b2Vec2 b2Body_GetLocalVector(b2BodyId bodyId, b2Vec2 worldVector);

/// Takes a direction from the body's frame to the world.
B2_API b2Vec2 b2Body_GetWorldVector(b2BodyId bodyId, b2Vec2 localVector);

/// Returns the velocity, in the world, of a point given in the body's frame.
B2_API b2Vec2 b2Body_GetLocalPointVelocity(b2BodyId bodyId, b2Vec2 localPoint);

/// Returns the velocity of the body's point that is at `worldPoint`.
B2_API b2Vec2 b2Body_GetWorldPointVelocity(b2BodyId bodyId, b2Vec2 worldPoint);

/// Sets the velocity of the centre of mass. It wakes the body, unless it is zero.
B2_API void b2Body_SetLinearVelocity(b2BodyId bodyId, b2Vec2 linearVelocity);

/// Sets the spin, in radians per second. It wakes the body, unless it is zero.
B2_API void b2Body_SetAngularVelocity(b2BodyId bodyId, float angularVelocity);

/// Sets the velocities that bring the body to a pose in `timeStep` seconds, and wakes it. This
/// is how to animate a kinematic body. Nothing is done if it would move below its sleep
/// threshold.
B2_API void b2Body_SetTargetTransform(b2BodyId bodyId, b2Transform target, float timeStep);

/// Applies a force at a point in the world, throughout the next step. A sleeping body ignores
/// it unless `wake` is set.
B2_API void b2Body_ApplyForce(b2BodyId bodyId, b2Vec2 force, b2Vec2 point, bool wake);

/// Applies a force at the centre of mass, throughout the next step. A sleeping body ignores it
/// unless `wake` is set.
B2_API void b2Body_ApplyForceToCenter(b2BodyId bodyId, b2Vec2 force, bool wake);

/// Applies a torque throughout the next step. A sleeping body ignores it unless `wake` is set.
B2_API void b2Body_ApplyTorque(b2BodyId bodyId, float torque, bool wake);

/// Changes the momentum at once, at a point in the world. A sleeping body ignores it unless
/// `wake` is set.
B2_API void b2Body_ApplyLinearImpulse(b2BodyId bodyId, b2Vec2 impulse, b2Vec2 point, bool wake);

/// Changes the momentum at once, at the centre of mass. A sleeping body ignores it unless
/// `wake` is set.
B2_API void b2Body_ApplyLinearImpulseToCenter(b2BodyId bodyId, b2Vec2 impulse, bool wake);

/// Changes the angular momentum at once. A sleeping body ignores it unless `wake` is set.
B2_API void b2Body_ApplyAngularImpulse(b2BodyId bodyId, float impulse, bool wake);

// ---- Shapes ----

/// Attaches a circle to a body. A dynamic body whose only solid shape is a centred circle takes
/// the fast path for crowds.
B2_API b2ShapeId b2CreateCircleShape(
    b2BodyId bodyId,
    const b2ShapeDef* def,
    const b2Circle* circle);

/// Attaches a segment to a body.
B2_API b2ShapeId b2CreateSegmentShape(
    b2BodyId bodyId,
    const b2ShapeDef* def,
    const b2Segment* segment);

/// Attaches a capsule to a body. One whose centres are within 5 mm becomes a circle.
B2_API b2ShapeId b2CreateCapsuleShape(
    b2BodyId bodyId,
    const b2ShapeDef* def,
    const b2Capsule* capsule);

/// Attaches a polygon to a body.
B2_API b2ShapeId b2CreatePolygonShape(
    b2BodyId bodyId,
    const b2ShapeDef* def,
    const b2Polygon* polygon);

/// Removes a shape that is not part of a chain, and wakes what it touched. The body's mass
/// follows only if `updateBodyMass` is set.
B2_API void b2DestroyShape(b2ShapeId shapeId, bool updateBodyMass);

/// Returns which kind of shape it is.
B2_API b2ShapeType b2Shape_GetType(b2ShapeId shapeId);

/// Returns the circle that the shape must be.
B2_API b2Circle b2Shape_GetCircle(b2ShapeId shapeId);

/// Returns the segment that the shape must be, alone or in a chain.
B2_API b2Segment b2Shape_GetSegment(b2ShapeId shapeId);

/// Returns the chain segment that the shape must be.
B2_API b2ChainSegment b2Shape_GetChainSegment(b2ShapeId shapeId);

/// Returns the capsule that the shape must be.
B2_API b2Capsule b2Shape_GetCapsule(b2ShapeId shapeId);

/// Returns the polygon that the shape must be.
B2_API b2Polygon b2Shape_GetPolygon(b2ShapeId shapeId);

/// Makes the shape a circle, and wakes what it touches. The body's mass stays as it is.
B2_API void b2Shape_SetCircle(b2ShapeId shapeId, const b2Circle* circle);

/// Makes the shape a capsule, and wakes what it touches. The body's mass stays as it is.
B2_API void b2Shape_SetCapsule(b2ShapeId shapeId, const b2Capsule* capsule);

/// Makes the shape a segment, and wakes what it touches. The body's mass stays as it is.
B2_API void b2Shape_SetSegment(b2ShapeId shapeId, const b2Segment* segment);

/// Makes the shape a polygon, and wakes what it touches. The body's mass stays as it is.
B2_API void b2Shape_SetPolygon(b2ShapeId shapeId, const b2Polygon* polygon);

/// Returns whether a point in the world lies in the shape.
B2_API bool b2Shape_TestPoint(b2ShapeId shapeId, b2Vec2 point);

/// Returns where a ray in the world enters the shape.
B2_API b2CastOutput b2Shape_RayCast(b2ShapeId shapeId, const b2RayCastInput* input);

/// Returns the shape's point that is nearest to `target`, in the world.
B2_API b2Vec2 b2Shape_GetClosestPoint(b2ShapeId shapeId, b2Vec2 target);

/// Returns whether the shape exists. Any id may be given. It reads the world that is now at the id's
/// `world0`, so no other thread may be changing, stepping or destroying that world.
B2_API bool b2Shape_IsValid(b2ShapeId id);

/// Returns the body that the shape is attached to.
B2_API b2BodyId b2Shape_GetBody(b2ShapeId shapeId);

/// Returns the world that the shape is in.
B2_API b2WorldId b2Shape_GetWorld(b2ShapeId shapeId);

/// Returns the chain that the shape is a segment of, or the null id.
B2_API b2ChainId b2Shape_GetParentChain(b2ShapeId shapeId);

/// Sets the shape's user data.
B2_API void b2Shape_SetUserData(b2ShapeId shapeId, void* userData);

/// Returns the shape's user data.
B2_API void* b2Shape_GetUserData(b2ShapeId shapeId);

/// Sets the mass per area. The body's mass follows only if `updateBodyMass` is set.
B2_API void b2Shape_SetDensity(b2ShapeId shapeId, float density, bool updateBodyMass);

/// Returns the shape's friction.
B2_API float b2Shape_GetFriction(b2ShapeId shapeId);

/// Sets the shape's friction. More than a million acts as a million.
B2_API void b2Shape_SetFriction(b2ShapeId shapeId, float friction);

/// Returns the shape's restitution.
B2_API float b2Shape_GetRestitution(b2ShapeId shapeId);

/// Sets the shape's restitution. More than 10 acts as 10.
B2_API void b2Shape_SetRestitution(b2ShapeId shapeId, float restitution);

/// Returns whether the shape reports when it begins and ends touching.
B2_API bool b2Shape_AreContactEventsEnabled(b2ShapeId shapeId);

/// Sets whether the shape reports when it begins and ends touching. A pair that is touching now
/// gets an end only if it had a begin.
B2_API void b2Shape_EnableContactEvents(b2ShapeId shapeId, bool flag);

/// Sets whether the shape reports its hits.
B2_API void b2Shape_EnableHitEvents(b2ShapeId shapeId, bool flag);

/// Sets the number that the friction and restitution callbacks get for this shape.
B2_API void b2Shape_SetMaterial(b2ShapeId shapeId, int material);

/// Returns the number that the friction and restitution callbacks get for this shape.
B2_API int b2Shape_GetMaterial(b2ShapeId shapeId);

/// Sets the shape's surface. It applies to existing contacts too.
B2_API void b2Shape_SetSurfaceMaterial(b2ShapeId shapeId, b2SurfaceMaterial surfaceMaterial);

/// Returns the shape's surface.
B2_API b2SurfaceMaterial b2Shape_GetSurfaceMaterial(b2ShapeId shapeId);

/// Sets which shapes this one collides with. A change wakes what it touches, and ends its contacts.
/// Those that still touch begin again in the next step.
B2_API void b2Shape_SetFilter(b2ShapeId shapeId, b2Filter filter);

/// Returns the capacity that `b2Shape_GetContactData` needs.
B2_API int b2Shape_GetContactCapacity(b2ShapeId shapeId);

/// Fills an array with the shape's contacts, in which it may be A or B. Returns how many it
/// stored.
B2_API int b2Shape_GetContactData(b2ShapeId shapeId, b2ContactData* contactData, int capacity);

/// Returns the capacity that `b2Shape_GetSensorOverlaps` needs.
B2_API int b2Shape_GetSensorCapacity(b2ShapeId shapeId);

/// Fills an array with a sensor's visitors as of the last step, less those destroyed since.
/// Returns how many it stored.
B2_API int b2Shape_GetSensorOverlaps(b2ShapeId shapeId, b2ShapeId* overlaps, int capacity);

/// Returns the box around the shape, in the world, with 2 cm to spare on each side.
B2_API b2AABB b2Shape_GetAABB(b2ShapeId shapeId);

/// Returns what the shape adds to a dynamic body's mass.
B2_API b2MassData b2Shape_GetMassData(b2ShapeId shapeId);

/// Returns whether the shape is a sensor.
B2_API bool b2Shape_IsSensor(b2ShapeId shapeId);

/// Returns the mass per area.
B2_API float b2Shape_GetDensity(b2ShapeId shapeId);

/// Returns which shapes this one collides with.
B2_API b2Filter b2Shape_GetFilter(b2ShapeId shapeId);

/// Returns whether the shape takes part in sensor events, as sensor or as visitor.
B2_API bool b2Shape_AreSensorEventsEnabled(b2ShapeId shapeId);

/// Sets whether the shape takes part in sensor events, as sensor or as visitor.
B2_API void b2Shape_EnableSensorEvents(b2ShapeId shapeId, bool flag);

/// Returns whether the shape's contacts are passed to the pre-solve callback.
B2_API bool b2Shape_ArePreSolveEventsEnabled(b2ShapeId shapeId);

/// Sets whether the shape's contacts are passed to the pre-solve callback.
B2_API void b2Shape_EnablePreSolveEvents(b2ShapeId shapeId, bool flag);

/// Returns whether the shape reports its hits.
B2_API bool b2Shape_AreHitEventsEnabled(b2ShapeId shapeId);

// ---- Chains ----

/// Attaches a chain to a body, as one shape for each segment. Points in a row that are within
/// about a millimetre count as one.
B2_API b2ChainId b2CreateChain(b2BodyId bodyId, const b2ChainDef* def);

/// Removes a chain with its segments, and wakes what they touched.
B2_API void b2DestroyChain(b2ChainId chainId);

/// Returns whether the chain exists. Any id may be given. It reads the world that is now at the id's
/// `world0`, so no other thread may be changing, stepping or destroying that world.
B2_API bool b2Chain_IsValid(b2ChainId id);

/// Returns the world that the chain is in.
B2_API b2WorldId b2Chain_GetWorld(b2ChainId chainId);

/// Counts the chain's segments.
B2_API int b2Chain_GetSegmentCount(b2ChainId chainId);

/// Fills an array with the chain's segments, in order. Returns how many it stored.
B2_API int b2Chain_GetSegments(b2ChainId chainId, b2ShapeId* segmentArray, int capacity);

/// Sets the friction of every segment.
B2_API void b2Chain_SetFriction(b2ChainId chainId, float friction);

/// Returns the friction of the chain's first material.
B2_API float b2Chain_GetFriction(b2ChainId chainId);

/// Sets the restitution of every segment.
B2_API void b2Chain_SetRestitution(b2ChainId chainId, float restitution);

/// Returns the restitution of the chain's first material.
B2_API float b2Chain_GetRestitution(b2ChainId chainId);

/// Sets the `userMaterialId` of every segment.
B2_API void b2Chain_SetMaterial(b2ChainId chainId, int material);

/// Returns the `userMaterialId` of the chain's first material.
B2_API int b2Chain_GetMaterial(b2ChainId chainId);

// ---- Joints ----

/// Makes a joint that only keeps two bodies from colliding.
B2_API b2JointId b2CreateFilterJoint(b2WorldId worldId, const b2FilterJointDef* def);

/// Removes a joint, and wakes its bodies.
B2_API void b2DestroyJoint(b2JointId jointId);

/// Returns whether the joint exists. Any id may be given. It reads the world that is now at the id's
/// `world0`, so no other thread may be changing, stepping or destroying that world.
B2_API bool b2Joint_IsValid(b2JointId id);

/// Returns which kind of joint it is.
B2_API b2JointType b2Joint_GetType(b2JointId jointId);

/// Returns the first body.
B2_API b2BodyId b2Joint_GetBodyA(b2JointId jointId);

/// Returns the second body.
B2_API b2BodyId b2Joint_GetBodyB(b2JointId jointId);

/// Returns the world that the joint is in.
B2_API b2WorldId b2Joint_GetWorld(b2JointId jointId);

/// Sets the anchor in the first body's frame.
B2_API void b2Joint_SetLocalAnchorA(b2JointId jointId, b2Vec2 localAnchor);

/// Returns the anchor in the first body's frame.
B2_API b2Vec2 b2Joint_GetLocalAnchorA(b2JointId jointId);

/// Sets the anchor in the second body's frame.
B2_API void b2Joint_SetLocalAnchorB(b2JointId jointId, b2Vec2 localAnchor);

/// Returns the anchor in the second body's frame.
B2_API b2Vec2 b2Joint_GetLocalAnchorB(b2JointId jointId);

/// Returns the reference angle of a revolute, prismatic or weld joint, and 0 for any other.
B2_API float b2Joint_GetReferenceAngle(b2JointId jointId);

/// Sets the reference angle of a revolute, prismatic or weld joint. Any other ignores it.
B2_API void b2Joint_SetReferenceAngle(b2JointId jointId, float angleInRadians);

/// Sets the direction of a prismatic or wheel joint, in the first body's frame. Any other
/// ignores it.
B2_API void b2Joint_SetLocalAxisA(b2JointId jointId, b2Vec2 localAxis);

/// Returns the direction of a prismatic or wheel joint, and zeros for any other.
B2_API b2Vec2 b2Joint_GetLocalAxisA(b2JointId jointId);

/// Lets the joint's bodies collide with each other, or not.
B2_API void b2Joint_SetCollideConnected(b2JointId jointId, bool shouldCollide);

/// Sets the joint's user data.
B2_API void b2Joint_SetUserData(b2JointId jointId, void* userData);

/// Wakes both bodies. No setter of a joint does.
B2_API void b2Joint_WakeBodies(b2JointId jointId);

/// Stores the frequency and damping ratio of the joint's rigid parts.
B2_API void b2Joint_GetConstraintTuning(b2JointId jointId, float* hertz, float* dampingRatio);

/// Sets the frequency and damping ratio of the joint's rigid parts, by default 60 Hz and 2.
B2_API void b2Joint_SetConstraintTuning(b2JointId jointId, float hertz, float dampingRatio);

/// Returns whether the joint's bodies collide with each other.
B2_API bool b2Joint_GetCollideConnected(b2JointId jointId);

/// Returns the joint's user data.
B2_API void* b2Joint_GetUserData(b2JointId jointId);

/// Returns the force on the second body in the last sub-step.
B2_API b2Vec2 b2Joint_GetConstraintForce(b2JointId jointId);

/// Returns the torque on the second body in the last sub-step.
B2_API float b2Joint_GetConstraintTorque(b2JointId jointId);

/// Returns how far the anchors are from where the joint allows them.
B2_API float b2Joint_GetLinearSeparation(b2JointId jointId);

/// Returns how far the second body is turned past what the joint allows.
B2_API float b2Joint_GetAngularSeparation(b2JointId jointId);

// ---- Distance joints ----

/// Makes a rod, a spring or a rope.
B2_API b2JointId b2CreateDistanceJoint(b2WorldId worldId, const b2DistanceJointDef* def);

/// Sets the length of the rod, or of the spring at rest. It is raised to 5 mm.
B2_API void b2DistanceJoint_SetLength(b2JointId jointId, float length);

/// Sets the least and the greatest length, in either order. They are raised to 5 mm.
B2_API void b2DistanceJoint_SetLengthRange(b2JointId jointId, float minLength, float maxLength);

/// Returns the length of the rod, or of the spring at rest.
B2_API float b2DistanceJoint_GetLength(b2JointId jointId);

/// Returns how far apart the anchors are.
B2_API float b2DistanceJoint_GetCurrentLength(b2JointId jointId);

/// Returns whether the spring is enabled.
B2_API bool b2DistanceJoint_IsSpringEnabled(b2JointId jointId);

/// Sets whether the spring is enabled.
B2_API void b2DistanceJoint_EnableSpring(b2JointId jointId, bool enableSpring);

/// Returns the spring's frequency, in hertz.
B2_API float b2DistanceJoint_GetSpringHertz(b2JointId jointId);

/// Sets the spring's frequency, in hertz.
B2_API void b2DistanceJoint_SetSpringHertz(b2JointId jointId, float hertz);

/// Returns the spring's damping ratio.
B2_API float b2DistanceJoint_GetSpringDampingRatio(b2JointId jointId);

/// Sets the spring's damping ratio.
B2_API void b2DistanceJoint_SetSpringDampingRatio(b2JointId jointId, float dampingRatio);

/// Returns whether the limit is enabled.
B2_API bool b2DistanceJoint_IsLimitEnabled(b2JointId jointId);

/// Sets whether the limit is enabled.
B2_API void b2DistanceJoint_EnableLimit(b2JointId jointId, bool enableLimit);

/// Returns the least length.
B2_API float b2DistanceJoint_GetMinLength(b2JointId jointId);

/// Returns the greatest length.
B2_API float b2DistanceJoint_GetMaxLength(b2JointId jointId);

/// Returns whether the motor is enabled.
B2_API bool b2DistanceJoint_IsMotorEnabled(b2JointId jointId);

/// Sets whether the motor is enabled.
B2_API void b2DistanceJoint_EnableMotor(b2JointId jointId, bool enableMotor);

/// Returns the motor's force in the last sub-step.
B2_API float b2DistanceJoint_GetMotorForce(b2JointId jointId);

/// Returns the speed that the motor aims for.
B2_API float b2DistanceJoint_GetMotorSpeed(b2JointId jointId);

/// Sets the speed that the motor aims for.
B2_API void b2DistanceJoint_SetMotorSpeed(b2JointId jointId, float motorSpeed);

/// Returns the most force that the motor gives.
B2_API float b2DistanceJoint_GetMaxMotorForce(b2JointId jointId);

/// Sets the most force that the motor gives. A negative one opposes the speed.
B2_API void b2DistanceJoint_SetMaxMotorForce(b2JointId jointId, float force);

// ---- Motor joints ----

/// Makes a joint that drives one body to a pose against another.
B2_API b2JointId b2CreateMotorJoint(b2WorldId worldId, const b2MotorJointDef* def);

/// Sets the goal for the second body's origin less the first's, along the world's axes.
B2_API void b2MotorJoint_SetLinearOffset(b2JointId jointId, b2Vec2 linearOffset);

/// Returns the goal for the second body's origin less the first's, along the world's axes.
B2_API b2Vec2 b2MotorJoint_GetLinearOffset(b2JointId jointId);

/// Sets the goal for the second body's angle less the first's.
B2_API void b2MotorJoint_SetAngularOffset(b2JointId jointId, float angularOffset);

/// Returns the goal for the second body's angle less the first's.
B2_API float b2MotorJoint_GetAngularOffset(b2JointId jointId);

/// Sets the most force that the joint gives.
B2_API void b2MotorJoint_SetMaxForce(b2JointId jointId, float maxForce);

/// Returns the most force that the joint gives.
B2_API float b2MotorJoint_GetMaxForce(b2JointId jointId);

/// Sets the most torque that the joint gives.
B2_API void b2MotorJoint_SetMaxTorque(b2JointId jointId, float maxTorque);

/// Returns the most torque that the joint gives.
B2_API float b2MotorJoint_GetMaxTorque(b2JointId jointId);

/// Sets the share of the error that each sub-step removes, from 0 to 1.
B2_API void b2MotorJoint_SetCorrectionFactor(b2JointId jointId, float correctionFactor);

/// Returns the share of the error that each sub-step removes, from 0 to 1.
B2_API float b2MotorJoint_GetCorrectionFactor(b2JointId jointId);

// ---- Mouse joints ----

/// Makes a joint that pulls a point of a body to a target.
B2_API b2JointId b2CreateMouseJoint(b2WorldId worldId, const b2MouseJointDef* def);

/// Sets the target, in the world.
B2_API void b2MouseJoint_SetTarget(b2JointId jointId, b2Vec2 target);

/// Returns the target, in the world.
B2_API b2Vec2 b2MouseJoint_GetTarget(b2JointId jointId);

/// Sets the spring's frequency, in hertz.
B2_API void b2MouseJoint_SetSpringHertz(b2JointId jointId, float hertz);

/// Returns the spring's frequency, in hertz.
B2_API float b2MouseJoint_GetSpringHertz(b2JointId jointId);

/// Sets the spring's damping ratio.
B2_API void b2MouseJoint_SetSpringDampingRatio(b2JointId jointId, float dampingRatio);

/// Returns the spring's damping ratio.
B2_API float b2MouseJoint_GetSpringDampingRatio(b2JointId jointId);

/// Sets the most force that the joint gives.
B2_API void b2MouseJoint_SetMaxForce(b2JointId jointId, float maxForce);

/// Returns the most force that the joint gives.
B2_API float b2MouseJoint_GetMaxForce(b2JointId jointId);

// ---- Prismatic joints ----

/// Makes a slider.
B2_API b2JointId b2CreatePrismaticJoint(b2WorldId worldId, const b2PrismaticJointDef* def);

/// Sets the least and the greatest translation, in either order.
B2_API void b2PrismaticJoint_SetLimits(b2JointId jointId, float lower, float upper);

/// Returns whether the spring is enabled.
B2_API bool b2PrismaticJoint_IsSpringEnabled(b2JointId jointId);

/// Sets whether the spring is enabled.
B2_API void b2PrismaticJoint_EnableSpring(b2JointId jointId, bool enableSpring);

/// Returns the spring's frequency, in hertz.
B2_API float b2PrismaticJoint_GetSpringHertz(b2JointId jointId);

/// Sets the spring's frequency, in hertz.
B2_API void b2PrismaticJoint_SetSpringHertz(b2JointId jointId, float hertz);

/// Returns the spring's damping ratio.
B2_API float b2PrismaticJoint_GetSpringDampingRatio(b2JointId jointId);

/// Sets the spring's damping ratio.
B2_API void b2PrismaticJoint_SetSpringDampingRatio(b2JointId jointId, float dampingRatio);

/// Returns where the spring is at rest.
B2_API float b2PrismaticJoint_GetTargetTranslation(b2JointId jointId);

/// Sets where the spring is at rest.
B2_API void b2PrismaticJoint_SetTargetTranslation(b2JointId jointId, float translation);

/// Returns whether the limit is enabled.
B2_API bool b2PrismaticJoint_IsLimitEnabled(b2JointId jointId);

/// Sets whether the limit is enabled.
B2_API void b2PrismaticJoint_EnableLimit(b2JointId jointId, bool enableLimit);

/// Returns the least translation.
B2_API float b2PrismaticJoint_GetLowerLimit(b2JointId jointId);

/// Returns the greatest translation.
B2_API float b2PrismaticJoint_GetUpperLimit(b2JointId jointId);

/// Returns whether the motor is enabled.
B2_API bool b2PrismaticJoint_IsMotorEnabled(b2JointId jointId);

/// Sets whether the motor is enabled.
B2_API void b2PrismaticJoint_EnableMotor(b2JointId jointId, bool enableMotor);

/// Returns the motor's force in the last sub-step.
B2_API float b2PrismaticJoint_GetMotorForce(b2JointId jointId);

/// Returns how far the second anchor is along the axis.
B2_API float b2PrismaticJoint_GetTranslation(b2JointId jointId);

/// Returns how fast the translation grows.
B2_API float b2PrismaticJoint_GetSpeed(b2JointId jointId);

/// Returns the speed that the motor aims for.
B2_API float b2PrismaticJoint_GetMotorSpeed(b2JointId jointId);

/// Sets the speed that the motor aims for.
B2_API void b2PrismaticJoint_SetMotorSpeed(b2JointId jointId, float motorSpeed);

/// Returns the most force that the motor gives.
B2_API float b2PrismaticJoint_GetMaxMotorForce(b2JointId jointId);

/// Sets the most force that the motor gives. A negative one opposes the speed.
B2_API void b2PrismaticJoint_SetMaxMotorForce(b2JointId jointId, float force);

// ---- Revolute joints ----

/// Makes a hinge.
B2_API b2JointId b2CreateRevoluteJoint(b2WorldId worldId, const b2RevoluteJointDef* def);

/// Sets where the spring is at rest: the second body's angle less the first's, whatever the
/// reference angle.
B2_API void b2RevoluteJoint_SetTargetAngle(b2JointId jointId, float angle);

/// Returns where the spring is at rest.
B2_API float b2RevoluteJoint_GetTargetAngle(b2JointId jointId);

/// Sets the least and the greatest angle, in either order.
B2_API void b2RevoluteJoint_SetLimits(b2JointId jointId, float lower, float upper);

/// Returns whether the spring is enabled.
B2_API bool b2RevoluteJoint_IsSpringEnabled(b2JointId jointId);

/// Sets whether the spring is enabled.
B2_API void b2RevoluteJoint_EnableSpring(b2JointId jointId, bool enableSpring);

/// Returns the spring's frequency, in hertz.
B2_API float b2RevoluteJoint_GetSpringHertz(b2JointId jointId);

/// Sets the spring's frequency, in hertz.
B2_API void b2RevoluteJoint_SetSpringHertz(b2JointId jointId, float hertz);

/// Returns the spring's damping ratio.
B2_API float b2RevoluteJoint_GetSpringDampingRatio(b2JointId jointId);

/// Sets the spring's damping ratio.
B2_API void b2RevoluteJoint_SetSpringDampingRatio(b2JointId jointId, float dampingRatio);

/// Returns the second body's angle less the first's and the reference angle.
B2_API float b2RevoluteJoint_GetAngle(b2JointId jointId);

/// Returns whether the limit is enabled.
B2_API bool b2RevoluteJoint_IsLimitEnabled(b2JointId jointId);

/// Sets whether the limit is enabled.
B2_API void b2RevoluteJoint_EnableLimit(b2JointId jointId, bool enableLimit);

/// Returns the least angle.
B2_API float b2RevoluteJoint_GetLowerLimit(b2JointId jointId);

/// Returns the greatest angle.
B2_API float b2RevoluteJoint_GetUpperLimit(b2JointId jointId);

/// Returns whether the motor is enabled.
B2_API bool b2RevoluteJoint_IsMotorEnabled(b2JointId jointId);

/// Sets whether the motor is enabled.
B2_API void b2RevoluteJoint_EnableMotor(b2JointId jointId, bool enableMotor);

/// Returns the motor's torque in the last sub-step.
B2_API float b2RevoluteJoint_GetMotorTorque(b2JointId jointId);

/// Returns the speed that the motor aims for, in radians per second.
B2_API float b2RevoluteJoint_GetMotorSpeed(b2JointId jointId);

/// Sets the speed that the motor aims for, in radians per second.
B2_API void b2RevoluteJoint_SetMotorSpeed(b2JointId jointId, float motorSpeed);

/// Returns the most torque that the motor gives.
B2_API float b2RevoluteJoint_GetMaxMotorTorque(b2JointId jointId);

/// Sets the most torque that the motor gives. A negative one opposes the speed.
B2_API void b2RevoluteJoint_SetMaxMotorTorque(b2JointId jointId, float torque);

// ---- Weld joints ----

/// Makes a joint that holds two bodies together.
B2_API b2JointId b2CreateWeldJoint(b2WorldId worldId, const b2WeldJointDef* def);

/// Returns the frequency of the spring between the anchors, at which zero is rigid.
B2_API float b2WeldJoint_GetLinearHertz(b2JointId jointId);

/// Sets the frequency of the spring between the anchors, at which zero is rigid.
B2_API void b2WeldJoint_SetLinearHertz(b2JointId jointId, float hertz);

/// Returns the damping ratio of the spring between the anchors.
B2_API float b2WeldJoint_GetLinearDampingRatio(b2JointId jointId);

/// Sets the damping ratio of the spring between the anchors.
B2_API void b2WeldJoint_SetLinearDampingRatio(b2JointId jointId, float dampingRatio);

/// Returns the frequency of the spring that aligns the bodies, at which zero is rigid.
B2_API float b2WeldJoint_GetAngularHertz(b2JointId jointId);

/// Sets the frequency of the spring that aligns the bodies, at which zero is rigid.
B2_API void b2WeldJoint_SetAngularHertz(b2JointId jointId, float hertz);

/// Returns the damping ratio of the spring that aligns the bodies.
B2_API float b2WeldJoint_GetAngularDampingRatio(b2JointId jointId);

/// Sets the damping ratio of the spring that aligns the bodies.
B2_API void b2WeldJoint_SetAngularDampingRatio(b2JointId jointId, float dampingRatio);

// ---- Wheel joints ----

/// Makes an axle on a suspension.
B2_API b2JointId b2CreateWheelJoint(b2WorldId worldId, const b2WheelJointDef* def);

/// Sets the least and the greatest translation, in either order.
B2_API void b2WheelJoint_SetLimits(b2JointId jointId, float lower, float upper);

/// Returns whether the spring is enabled.
B2_API bool b2WheelJoint_IsSpringEnabled(b2JointId jointId);

/// Sets whether the spring is enabled.
B2_API void b2WheelJoint_EnableSpring(b2JointId jointId, bool enableSpring);

/// Returns the spring's frequency, in hertz.
B2_API float b2WheelJoint_GetSpringHertz(b2JointId jointId);

/// Sets the spring's frequency, in hertz.
B2_API void b2WheelJoint_SetSpringHertz(b2JointId jointId, float hertz);

/// Returns the spring's damping ratio.
B2_API float b2WheelJoint_GetSpringDampingRatio(b2JointId jointId);

/// Sets the spring's damping ratio.
B2_API void b2WheelJoint_SetSpringDampingRatio(b2JointId jointId, float dampingRatio);

/// Returns whether the limit is enabled.
B2_API bool b2WheelJoint_IsLimitEnabled(b2JointId jointId);

/// Sets whether the limit is enabled.
B2_API void b2WheelJoint_EnableLimit(b2JointId jointId, bool enableLimit);

/// Returns the least translation.
B2_API float b2WheelJoint_GetLowerLimit(b2JointId jointId);

/// Returns the greatest translation.
B2_API float b2WheelJoint_GetUpperLimit(b2JointId jointId);

/// Returns whether the motor is enabled.
B2_API bool b2WheelJoint_IsMotorEnabled(b2JointId jointId);

/// Sets whether the motor is enabled.
B2_API void b2WheelJoint_EnableMotor(b2JointId jointId, bool enableMotor);

/// Returns the motor's torque in the last sub-step.
B2_API float b2WheelJoint_GetMotorTorque(b2JointId jointId);

/// Returns the speed that the motor aims for, in radians per second.
B2_API float b2WheelJoint_GetMotorSpeed(b2JointId jointId);

/// Sets the speed that the motor aims for, in radians per second.
B2_API void b2WheelJoint_SetMotorSpeed(b2JointId jointId, float motorSpeed);

/// Returns the most torque that the motor gives.
B2_API float b2WheelJoint_GetMaxMotorTorque(b2JointId jointId);

/// Sets the most torque that the motor gives. A negative one opposes the speed.
B2_API void b2WheelJoint_SetMaxMotorTorque(b2JointId jointId, float torque);
