// Bad input reaches the hooks with its cause, and changes nothing.
#include "check.h"

static b2WorldId world;
static b2BodyId ground, ball, sleeper;
static b2JointId hinge;

static void ids(void) {
    b2BodyId dead = add_crate(world, V(9, 9));
    b2ShapeId dead_shape = shape_of(dead);
    b2DestroyBody(dead);
    b2BodyId heir = add_crate(world, V(9, 9));
    b2WorldId other = make_world(0);
    b2BodyId foreign = add_ball(other, V(0, 0));
    uint64_t hash = thWorld_GetStateHash(world);

    CHECK(heir.index1 == dead.index1);
    REFUSED("stale", b2Body_SetLinearVelocity(dead, V(1, 0)));
    REFUSED("stale", b2DestroyBody(dead));
    REFUSED("stale", b2DestroyShape(dead_shape, true));
    REFUSED("stale", b2Body_GetMass((b2BodyId){-5, ball.world0, 1}));
    REFUSED("null", b2Body_GetPosition(b2_nullBodyId));
    REFUSED("null", b2DestroyJoint(b2_nullJointId));
    REFUSED("null", b2DestroyChain(b2_nullChainId));
    REFUSED("null", b2World_Step(b2_nullWorldId, DT, 4));
    REFUSED("destroyed", b2Body_GetMass((b2BodyId){1, 60000, 1}));
    REFUSED("not a polygon", b2Shape_GetPolygon(shape_of(ball)));
    REFUSED("Wheel", b2WheelJoint_SetMotorSpeed(hinge, 1));
    REFUSED("not a mouse joint", b2MouseJoint_SetMaxForce(hinge, 1));
    REFUSED("not a motor joint", b2MotorJoint_SetMaxForce(hinge, 1));

    b2WeldJointDef weld = b2DefaultWeldJointDef();
    weld.bodyIdA = ball, weld.bodyIdB = foreign;
    REFUSED("another world", b2CreateWeldJoint(world, &weld));
    weld.bodyIdB = ball;
    REFUSED("another body", b2CreateWeldJoint(world, &weld));

    // The next world takes the same place in the table.
    b2DestroyWorld(other);
    REFUSED("destroyed", b2DestroyWorld(other));
    b2WorldId next = make_world(0);
    add_ball(next, V(0, 0));
    CHECK(next.index1 == other.index1 && !b2World_IsValid(other) && !b2Body_IsValid(foreign));
    REFUSED("destroyed", b2World_GetGravity(other));
    REFUSED("stale", b2Body_GetPosition(foreign));
    CHECK(thWorld_GetStateHash(world) == hash);

    // A slot can be reused more often than an id can count.
    for (int i = 0; i < 70000; i++) b2DestroyBody(add_body(next, b2_staticBody, V(0, 0)));
    CHECK(b2Body_GetPosition(add_body(next, b2_staticBody, V(3, 0))).x == 3);
    b2DestroyWorld(next);

    b2WorldId all[127];
    for (int i = 0; i < COUNT(all); i++) all[i] = make_world(0);
    REFUSED("128 worlds", next = make_world(0));
    CHECK(B2_IS_NULL(next));
    for (int i = 0; i < COUNT(all); i++) b2DestroyWorld(all[i]);
}

static void pointers_and_definitions(void) {
    uint64_t hash = thWorld_GetStateHash(world);
    b2ShapeDef shape = b2DefaultShapeDef();
    b2QueryFilter all = b2DefaultQueryFilter();
    REFUSED("null", b2CreateWorld(NULL));
    REFUSED("null", b2CreateBody(world, NULL));
    REFUSED("`circle` is null", b2CreateCircleShape(ball, &shape, NULL));
    REFUSED("`shapeArray` is null", b2Body_GetShapes(ball, NULL, 1));
    REFUSED("negative", b2Body_GetShapes(ball, &(b2ShapeId){0}, -1));
    REFUSED("`fcn` is null", b2World_CastRay(world, V(0, 9), V(0, -9), all, NULL, NULL));
    REFUSED("null", b2World_Draw(world, NULL));
    REFUSED("null", b2World_Explode(world, NULL));
    REFUSED("null", b2MakePolygon(NULL, 0));
    REFUSED("null", b2DynamicTree_GetHeight(NULL));
    REFUSED("not from b2DynamicTree_Create", b2DynamicTree_Destroy(&(b2DynamicTree){0}));
    CHECK(b2Body_GetShapes(ball, NULL, 0) == 0);

    b2BodyDef garbage;
    memset(&garbage, 0xcd, sizeof garbage);
    REFUSED("b2DefaultBodyDef", b2CreateBody(world, &garbage));
    REFUSED("b2DefaultWorldDef", b2CreateWorld(&(b2WorldDef){0}));
    REFUSED("b2DefaultShapeDef",
            b2CreateCircleShape(ball, &(b2ShapeDef){0}, &(b2Circle){.radius = 1}));
    REFUSED("b2DefaultChainDef", b2CreateChain(ground, &(b2ChainDef){0}));
    REFUSED("b2DefaultWheelJointDef", b2CreateWheelJoint(world, &(b2WheelJointDef){0}));
    REFUSED("thDefaultDrive", thBody_SetDrive(ball, &(thDrive){0}));
    thDrive drive = thDefaultDrive();
    thPushRule rule = thDefaultPushRule();
    thQueryFilter filter = thDefaultQueryFilter();
    drive.reserved[8] = rule.reserved[0] = filter.reserved[1] = 1;
    FAILS("reserved", thBody_SetDrive(ball, &drive));
    FAILS("reserved", thBody_SetGroundFriction(ball, (thGroundFriction){.reserved = {1}}));
    FAILS("reserved", thWorld_SetPushRule(world, thMakePushClass(1), thMakePushClass(2), rule));
    FAILS("reserved", thWorld_CastRayClosest(world, V(20, 5), V(0, -9), filter).hit);
    filter = (thQueryFilter){.categoryBits = 1, .maskBits = 1};
    FAILS("thDefaultQueryFilter", thWorld_CastRayClosest(world, V(20, 5), V(0, -9), filter).hit);
    REFUSED("3 to 8", b2CreatePolygonShape(ball, &shape, &(b2Polygon){.count = 99}));
    REFUSED("b2BodyType", b2Body_SetType(ball, 7));

    b2ChainDef chain = b2DefaultChainDef();
    chain.count = 4;
    REFUSED("`points` is null", b2CreateChain(ground, &chain));
    chain.points = (b2Vec2[]){{0, 0}, {1, 0}, {2, 0}}, chain.count = 3;
    REFUSED("at least 4", b2CreateChain(ground, &chain));
    b2WorldId other = make_world(0);
    chain.points = (b2Vec2[]){{0, 0}, {1, 0}, {2, 0}, {3, 0}}, chain.count = 4;
    b2BodyId rail = add_body(other, b2_staticBody, V(0, 0));
    b2CreateChain(rail, &chain), CHECK(b2Shape_GetSegment(shape_of(rail)).point2.x == 2);
    b2DestroyWorld(other);
    REFUSED("cannot be turned off", b2World_EnableSpeculative(world, false));
    CHECK(thWorld_GetStateHash(world) == hash);
}

static void numbers(void) {
    uint64_t hash = thWorld_GetStateHash(world);
    b2Vec2 bad = {0, NAN};
    b2BodyId bodies[] = {ball, sleeper, ground};
    for (int i = 0; i < COUNT(bodies); i++) {
        REFUSED("NaN", b2Body_SetLinearVelocity(bodies[i], bad));
        REFUSED("NaN", b2Body_SetAngularVelocity(bodies[i], NAN));
        REFUSED("NaN", b2Body_ApplyForce(bodies[i], V(1, 1), bad, true));
        REFUSED("inf", b2Body_ApplyTorque(bodies[i], INFINITY, true));
        REFUSED("1e30", b2Body_ApplyLinearImpulseToCenter(bodies[i], V(1e30f, 0), true));
        REFUSED("NaN", b2Body_SetTransform(bodies[i], bad, b2Rot_identity));
        REFUSED("a cosine and a sine", b2Body_SetTransform(bodies[i], V(0, 0), (b2Rot){0, 0}));
        REFUSED("NaN", b2Body_SetMassData(bodies[i], (b2MassData){NAN}));
        REFUSED("NaN", b2Body_SetSleepThreshold(bodies[i], NAN));
        REFUSED("NaN", b2Shape_SetDensity(shape_of(bodies[i]), NAN, true));
        REFUSED("NaN", b2Shape_SetCircle(shape_of(bodies[i]), &(b2Circle){.radius = NAN}));
        REFUSED("-1", b2Shape_SetFriction(shape_of(bodies[i]), -1));
    }
    REFUSED("NaN", b2World_Step(world, NAN, 4));
    REFUSED("-1", b2World_Step(world, -1, 4));
    REFUSED("NaN", b2World_SetGravity(world, bad));
    REFUSED("NaN", b2World_SetContactTuning(world, 30, NAN, 3));
    REFUSED("NaN", b2World_SetHitEventThreshold(world, NAN));
    REFUSED("NaN", b2World_CastRayClosest(world, bad, V(1, 0), b2DefaultQueryFilter()));
    REFUSED("NaN", b2RevoluteJoint_SetLimits(hinge, NAN, 1));
    REFUSED("NaN", b2Joint_SetLocalAnchorB(hinge, bad));
    REFUSED("NaN", b2Joint_SetReferenceAngle(hinge, NAN));
    REFUSED("NaN", b2SetLengthUnitsPerMeter(NAN));
    REFUSED("NaN", b2MakeBox(NAN, 1));
    REFUSED("NaN", b2RevoluteJoint_SetMaxMotorTorque(hinge, NAN));
    REFUSED("NaN", b2RevoluteJoint_SetMotorSpeed(hinge, NAN));
    REFUSED("NaN", b2Shape_SetFriction(shape_of(ball), NAN));
    REFUSED("NaN", b2ClipVector(V(1, 0), &(b2CollisionPlane){{bad}}, 1));
    REFUSED("NaN", b2SolvePlanes(V(1, 0), &(b2CollisionPlane){{bad}}, 1));
    b2Polygon box = b2MakeSquare(1);
    box.normals[3] = bad;
    REFUSED("NaN", b2Shape_SetPolygon(shape_of(sleeper), &box));
    REFUSED("NaN", b2TransformPolygon(b2Transform_identity, &box));
    b2BodyDef def = b2DefaultBodyDef();
    def.rotation.s = NAN;
    REFUSED("NaN", b2CreateBody(world, &def));
    b2MotorJointDef motor = b2DefaultMotorJointDef();
    motor.bodyIdA = ground, motor.bodyIdB = sleeper, motor.correctionFactor = NAN;
    REFUSED("NaN", b2CreateMotorJoint(world, &motor));
    CHECK(thWorld_GetStateHash(world) == hash && !b2Body_IsAwake(sleeper));
}

static int callback_count;

static void try_edits(void) {
    callback_count++;
    REFUSED("locked", b2Body_SetLinearVelocity(ball, V(50, 0)));
    REFUSED("locked", b2Body_SetTransform(ground, b2Body_GetPosition(ground), b2Rot_identity));
    REFUSED("locked", b2DestroyBody(ball));
    REFUSED("locked", add_body(world, b2_staticBody, V(0, 0)));
    REFUSED("locked", b2World_Step(world, DT, 4));
    REFUSED("locked", b2DestroyWorld(world));
    CHECK(b2World_IsValid(world));
}

static bool editing_filter(b2ShapeId a, b2ShapeId b, void* context) {
    b2ContactData contacts[4];
    b2Shape_GetContactData(a, contacts, 4);
    CHECK(b2World_CastRayClosest(world, V(20, 5), V(0, -9), b2DefaultQueryFilter()).hit);
    return try_edits(), true;
}

static bool editing_pre_solve(b2ShapeId a, b2ShapeId b, b2Manifold* manifold, void* context) {
    return try_edits(), true;
}
static float editing_friction(float a, int id_a, float b, int id_b) { return try_edits(), a; }
static void editing_pen(b2Transform pose, float radius, b2HexColor color, void* context) {
    try_edits();
}

static bool editing_tree(int proxy, uint64_t data, void* tree) {
    REFUSED("locked", b2DynamicTree_DestroyProxy(tree, proxy));
    return ++callback_count;
}

static bool destroy_both(b2ShapeId shape, void* pair) {
    for (int i = 0; i < 2; i++) b2DestroyBody(((b2BodyId*)pair)[i]);
    return ++callback_count;
}

#define CALLS_BACK(...) (callback_count = 0, __VA_ARGS__, CHECK(callback_count > 0))

static void edits_in_callbacks(void) {
    CALLS_BACK(b2World_SetFrictionCallback(world, editing_friction), run(world, 2));
    b2World_SetFrictionCallback(world, NULL);
    CALLS_BACK(b2World_SetCustomFilterCallback(world, editing_filter, NULL), run(world, 2));
    b2World_SetCustomFilterCallback(world, NULL, NULL);
    b2Shape_EnablePreSolveEvents(shape_of(ball), true);
    CALLS_BACK(b2World_SetPreSolveCallback(world, editing_pre_solve, NULL), run(world, 2));
    CALLS_BACK(
        b2World_Draw(world, &(b2DebugDraw){.DrawSolidCircleFcn = editing_pen, .drawShapes = true}));
    CHECK(b2Body_IsValid(ball) && b2Body_GetLinearVelocity(ball).x < 1);

    b2DynamicTree tree = b2DynamicTree_Create();
    b2AABB box = {{0, 0}, {1, 1}};
    int proxy = b2DynamicTree_CreateProxy(&tree, box, 1, 0);
    CALLS_BACK(b2DynamicTree_Query(&tree, box, 1, editing_tree, &tree));
    REFUSED("proxyId", b2DynamicTree_MoveProxy(&tree, proxy + 1, box));
    REFUSED("NaN", proxy = b2DynamicTree_CreateProxy(&tree, (b2AABB){{NAN}}, 1, 0));
    CHECK(proxy == -1 && tree.proxyCount == 1);
    b2DynamicTree_Destroy(&tree);

    // A query's callback may destroy what the query has yet to report.
    b2BodyId pair[] = {add_ball(world, V(0, 50)), add_ball(world, V(1, 50))};
    CALLS_BACK(b2World_OverlapAABB(world, (b2AABB){{-1, 49}, {2, 51}}, b2DefaultQueryFilter(),
                                   destroy_both, pair));
    CHECK(callback_count == 1);
}

static bool spoil(b2ShapeId a, b2ShapeId b, b2Manifold* manifold, void* edit) {
    int kind = *(int*)edit;
    if (kind < 2) manifold->normal = V(kind ? 0 : NAN, 0);
    if (kind == 2) manifold->points[0].separation = NAN;
    if (kind == 3) manifold->pointCount = 3;
    return true;
}

static void bad_manifolds(void) {
    const char* causes[] = {"NaN", "a direction", "`separation` is NaN", "`pointCount` is 3"};
    for (int kind = 0; kind < COUNT(causes); kind++) {
        b2World_SetPreSolveCallback(world, spoil, &kind), REFUSED(causes[kind], run(world, 1));
        CHECK(b2Distance(b2Body_GetPosition(ball), V(0, 0.5f)) < 1e-3f);
    }
    b2World_SetPreSolveCallback(world, NULL, NULL);
}

// A scene graph writes back every pose, which must not cost a sleeper a step.
static void same_pose(void) {
    uint64_t hash = thWorld_GetStateHash(world);
    b2Body_SetTransform(sleeper, b2Body_GetPosition(sleeper), b2Body_GetRotation(sleeper));
    CHECK(!b2Body_IsAwake(sleeper) && thWorld_GetStateHash(world) == hash);
}

void refusals(void) {
    world = make_world(-10);
    ground = add_ground(world), ball = add_ball(world, V(0, 0.5f)),
    sleeper = add_crate(world, V(5, 0.5f));
    b2Body_EnableSleep(ball, false);
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    def.bodyIdA = ground, def.bodyIdB = add_crate(world, V(-5, 5)), def.localAnchorA = V(-5, 6);
    hinge = b2CreateRevoluteJoint(world, &def);
    run(world, 60);
    ids(), pointers_and_definitions(), numbers(), same_pose();
    edits_in_callbacks(), bad_manifolds();
    b2DestroyWorld(world);
}
