// Snapshots, checkpoints and the hash.
#include "check.h"

static b2BodyId units[160], crate;
static b2JointId motor;
static b2ChainId fence;

static bool by_user_data(b2ShapeId a, b2ShapeId b, void* context) {
    return !b2Shape_GetUserData(a) && !b2Shape_GetUserData(b);
}

// A world with each thing that the library keeps beside its engine.
static b2WorldId make_scene(int unit_count) {
    b2WorldId world = make_battle(units, unit_count, 1);
    b2World_SetCustomFilterCallback(world, by_user_data, NULL);
    b2BodyId ground = add_body(world, b2_staticBody, V(0, 0));
    crate = add_crate(world, V(0, -3));
    b2Body_SetName(crate, "crate"), b2Shape_SetUserData(shape_of(units[1]), (void*)5);
    b2Body_SetMassData(crate, (b2MassData){7, {0, 0}, 2});
    b2ChainDef chain = b2DefaultChainDef();
    chain.points = (b2Vec2[]){{9, -9}, {5, -9}, {-5, -9}, {-9, -9}}, chain.count = 4;
    fence = b2CreateChain(ground, &chain);
    b2MotorJointDef def = b2DefaultMotorJointDef();
    def.bodyIdA = ground, def.bodyIdB = crate, def.linearOffset = V(4, -3), def.maxForce = 500;
    def.correctionFactor = 0.02f;
    motor = b2CreateMotorJoint(world, &def);
    run(world, 10);
    return world;
}

static uint64_t play(b2WorldId world) {
    b2BodyId bodies[3];
    thWorld_GetBodies(world, bodies, 3);
    run(world, 5), b2DestroyBody(bodies[2]), add_crate(world, V(0, 50)), run(world, 15);
    return thWorld_GetStateHash(world);
}

static void rollback(void) {
    b2WorldId world = make_scene(COUNT(units)), twin = make_world(-10);
    uint64_t start = thWorld_GetStateHash(world);
    thCheckpoint* checkpoint = thWorld_CreateCheckpoint(world);
    thSnapshot snapshot = thWorld_CreateSnapshot(world);
    uint64_t end = play(world);
    CHECK(end != start && !b2Body_IsValid(units[2]));

    b2Body_SetName(crate, "renamed"), b2Shape_SetUserData(shape_of(crate), (void*)1);
    CHECK(thWorld_GetStateHash(world) == end);
    b2MotorJoint_SetMaxForce(motor, 1), CHECK(thWorld_GetStateHash(world) != end);
    thWorld_RestoreCheckpoint(world, checkpoint);
    CHECK(thWorld_GetStateHash(world) == start && b2Body_IsValid(units[2]));
    CHECK(!strcmp(b2Body_GetName(crate), "crate") && b2World_GetBodyEvents(world).moveCount == 0);
    CHECK(play(world) == end);
    thWorld_SaveCheckpoint(world, checkpoint), run(world, 3),
        thWorld_RestoreCheckpoint(world, checkpoint);
    CHECK(thWorld_GetStateHash(world) == end);
    FAILS("another world", thWorld_RestoreCheckpoint(twin, checkpoint));

    b2World_SetCustomFilterCallback(twin, by_user_data, NULL);
    b2WorldId both[] = {world, twin};
    for (int i = 0; i < 2; i++) {
        CHECK(thWorld_RestoreSnapshot(both[i], snapshot.data, snapshot.size));
        CHECK(thWorld_GetStateHash(both[i]) == start && play(both[i]) == end);
    }

    for (int size = 0; size < snapshot.size; size += size < 20 ? 1 : 4001) {
        REFUSED(size < 9 ? "not from" : "cut short",
                thWorld_RestoreSnapshot(world, snapshot.data, size));
    }
    snapshot.data[snapshot.size / 2] ^= 1;
    REFUSED("damaged", thWorld_RestoreSnapshot(world, snapshot.data, snapshot.size));
    snapshot.data[8] = 200;
    REFUSED("later release", thWorld_RestoreSnapshot(world, snapshot.data, snapshot.size));
    CHECK(thWorld_GetStateHash(world) == end);

    b2DestroyWorld(world), b2DestroyWorld(twin);
    thDestroyCheckpoint(checkpoint), thDestroySnapshot(&snapshot), thDestroySnapshot(&snapshot);
}

static bool count_calls(b2ShapeId a, b2ShapeId b, void* calls) { return ++*(int*)calls; }

static void checkpoints_keep_the_callbacks(void) {
    int old_calls = 0, new_calls = 0;
    b2WorldId world = make_battle(units, 80, 1);
    thCheckpoint* without = thWorld_CreateCheckpoint(world);
    b2World_SetCustomFilterCallback(world, count_calls, &old_calls);
    thCheckpoint* with = thWorld_CreateCheckpoint(world);
    run(world, 30);
    uint64_t end = thWorld_GetStateHash(world);

    b2World_SetCustomFilterCallback(world, count_calls, &new_calls), old_calls = 0;
    CHECK(thWorld_SetWorkerCount(world, 3) && thWorld_RestoreCheckpoint(world, with));
    run(world, 30);
    CHECK(new_calls > 0 && thWorld_GetStateHash(world) == end);
    CHECK(thWorld_GetWorkerCount(world) == 3);
    new_calls = 0, thWorld_RestoreCheckpoint(world, without), run(world, 30), CHECK(new_calls > 0);
    b2World_SetCustomFilterCallback(world, NULL, NULL), new_calls = 0;
    thWorld_RestoreCheckpoint(world, with), run(world, 30), CHECK(old_calls + new_calls == 0);
    thDestroyCheckpoint(with), thDestroyCheckpoint(without), b2DestroyWorld(world);
}

static void events_that_are_due_are_saved(void) {
    b2WorldId world = make_world(-10);
    add_ground(world), crate = add_crate(world, V(0, 0.5f)), run(world, 2);
    b2Shape_SetFilter(shape_of(crate), (b2Filter){2, 1, 0});
    thSnapshot snapshot = thWorld_CreateSnapshot(world);
    run(world, 2), thWorld_RestoreSnapshot(world, snapshot.data, snapshot.size), run(world, 1);
    b2ContactEvents events = b2World_GetContactEvents(world);
    CHECK(events.beginCount == 1 && events.endCount == 1);
    thDestroySnapshot(&snapshot), b2DestroyWorld(world);
}

static void a_forged_goal_is_refused(void) {
    b2WorldId world = make_scene(4);
    float offset = 4.321f, forged = 1e30f;
    b2MotorJoint_SetLinearOffset(motor, V(offset, 0));
    thSnapshot snapshot = thWorld_CreateSnapshot(world);
    uint8_t *end = snapshot.data + snapshot.size - 4, *goal = end - 4;
    while (memcmp(goal, &offset, 4)) goal--;
    memcpy(goal, &forged, 4);
    uint32_t crc = ~0u;
    for (uint8_t* byte = snapshot.data; byte < end; byte++) {
        crc ^= *byte;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    crc = ~crc, memcpy(end, &crc, 4);
    REFUSED("invalid", thWorld_RestoreSnapshot(world, snapshot.data, snapshot.size));
    thDestroySnapshot(&snapshot), b2DestroyWorld(world);
}

// A fixture is written once for each format, by a run in which its file is missing.
static void open_fixture(const char* path) {
    b2WorldId world = make_scene(4);
    FILE* file = fopen(path, "rb");
    CHECK(file);
    if (!file) {
        thSnapshot snapshot = thWorld_CreateSnapshot(world);
        file = fopen(path, "w+b");
        fwrite(snapshot.data, 1, snapshot.size, file), rewind(file), thDestroySnapshot(&snapshot);
    }
    static uint8_t bytes[1 << 16];
    int size = fread(bytes, 1, sizeof bytes, file);
    fclose(file), b2DestroyWorld(world);

    world = make_world(-10);
    CHECK(thWorld_RestoreSnapshot(world, bytes, size));
    b2BodyId bodies[7];
    b2JointId joint;
    CHECK(thWorld_GetBodies(world, bodies, 7) == 6 && b2Body_GetJoints(bodies[5], &joint, 1) == 1);
    CHECK(!strcmp(b2Body_GetName(bodies[5]), "crate") && b2Body_GetMass(bodies[5]) == 7);
    CHECK(b2Shape_GetUserData(shape_of(bodies[1])) == (void*)5);
    CHECK(b2Shape_GetPolygon(shape_of(bodies[5])).vertices[2].x == 0.5f);
    CHECK(b2Chain_GetFriction(b2Shape_GetParentChain(shape_of(bodies[4]))) == 0.6f);
    CHECK(b2MotorJoint_GetMaxForce(joint) == 500);
    run(world, 120), CHECK(b2Distance(b2Body_GetPosition(bodies[5]), V(4, -3)) < 0.02f);
    b2DestroyWorld(world);
}

void snapshots(const char* fixture) {
    rollback(), checkpoints_keep_the_callbacks(), events_that_are_due_are_saved();
    a_forged_goal_is_refused(), open_fixture(fixture);
}
