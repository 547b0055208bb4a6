// Drives, avoidance, push rules, ground friction, levels and bulk calls.
#include "check.h"

// These are promised: a later release may only give a meaning to what is reserved.
_Static_assert(sizeof(thDrive) == 64 && sizeof(thGroundFriction) == 16, "drives");
_Static_assert(sizeof(thPushClass) == 4 && sizeof(thPushRule) == 24, "push rules");
_Static_assert(sizeof(thQueryFilter) == 32 && sizeof(thNeighbor) == 40, "queries");
_Static_assert(sizeof(thPose) == 32 && sizeof(thSeeker) == 72, "bulk calls");

static bool near(float a, float b, float tolerance) { return fabsf(a - b) <= tolerance; }

static thDrive drive_of(float force) {
    thDrive drive = thDefaultDrive();
    drive.maxForce = force;
    return drive;
}

static b2BodyId add_unit(b2WorldId world, b2Vec2 position, thDrive drive, b2Vec2 target) {
    b2BodyId unit = add_ball(world, position);
    b2Body_SetFixedRotation(unit, true);
    thBody_SetDrive(unit, &drive), thBody_SetTargetVelocity(unit, target);
    return unit;
}

b2WorldId make_battle(b2BodyId* units, int count, int workers) {
    b2WorldDef world_def = b2DefaultWorldDef();
    world_def.gravity = V(0, 0), world_def.workerCount = workers;
    b2WorldId world = b2CreateWorld(&world_def);
    b2Vec2 *positions = malloc(count * sizeof *positions),
           *targets = malloc(count * sizeof *targets);
    for (int i = 0; i < count; i++) {
        float side = i % 2 ? 1 : -1;
        positions[i] = V(side * (0.6f + 1.01f * (i / 80)), 1.01f * (i / 2 % 40) + 0.2f * side);
        targets[i] = V(-3 * side, 0);
    }
    b2BodyDef body = b2DefaultBodyDef();
    body.type = b2_dynamicBody;
    b2ShapeDef shape = b2DefaultShapeDef();
    thDrive drive = drive_of(10);
    bool is_made = thWorld_CreateCircles(world, &body, &shape, &(b2Circle){.radius = 0.5f},
                                         positions, units, count);
    for (int i = 0; i < count; i++) thBody_SetDrive(units[i], &drive);
    CHECK(is_made && thWorld_SetTargetVelocities(world, units, targets, count));
    free(positions), free(targets);
    return world;
}

static void drives(void) {
    b2WorldId world = make_world(0);
    thDrive drive = drive_of(2);
    drive.turnRate = 3;
    b2BodyId unit = add_unit(world, V(0, 0), drive, V(0, 9));
    run(world, 60);
    CHECK(near(b2Body_GetLinearVelocity(unit).y, 2 / b2Body_GetMass(unit), 0.01f));
    CHECK(near(b2Body_GetRotation(unit).s, 1, 1e-3f));
    CHECK(thBody_GetDrive(unit).turnRate == 3 && thBody_GetTargetVelocity(unit).y == 9);
    thBody_SetTargetFacing(unit, V(-2, 0)), run(world, 60);
    CHECK(near(b2Body_GetRotation(unit).c, -1, 1e-3f) && thBody_GetTargetFacing(unit).x == -1);
    thBody_SetTargetFacing(unit, V(0, 0)), CHECK(thBody_GetTargetFacing(unit).x == 0);
    CHECK(thBody_HasDrive(unit)), thBody_RemoveDrive(unit), CHECK(!thBody_HasDrive(unit));
    FAILS("no drive", thBody_SetTargetVelocity(unit, V(1, 0)));

    // A crate of 1 kg at 4 m/s slides v² m / 2F.
    b2BodyId crate = add_crate(world, V(20, 0));
    thBody_SetGroundFriction(crate, (thGroundFriction){8, 3}),
        b2Body_SetLinearVelocity(crate, V(4, 0));
    run(world, 60);
    CHECK(near(b2Body_GetPosition(crate).x, 21, 0.02f) &&
          thBody_GetGroundFriction(crate).torque == 3);
    b2DestroyWorld(world);
}

static void avoidance(void) {
    for (int avoids = 0; avoids < 2; avoids++) {
        b2WorldId world = make_world(0);
        b2BodyId rock = add_ball(world, V(5, 0));
        b2Body_SetType(rock, b2_kinematicBody);
        thDrive drive = drive_of(10);
        drive.enableAvoidance = avoids;
        b2BodyId unit = add_unit(world, V(0, 0), drive, V(3, 0));
        thBody_SetRemainingDistance(unit, 50), run(world, 240);
        CHECK((b2Body_GetPosition(unit).x > 6) == avoids);
        thBody_SetTargetBody(unit, rock), CHECK(B2_ID_EQUALS(thBody_GetTargetBody(unit), rock));
        thBody_SetTargetBody(unit, b2_nullBodyId), CHECK(B2_IS_NULL(thBody_GetTargetBody(unit)));
        b2DestroyWorld(world);
    }
}

static void push_rules_and_levels(void) {
    b2WorldId world = make_world(0);
    thWorld_SetTeamPushRules(world, 2);
    thPushClass mover = thMakeTeamPushClass(0, th_moving), ghost = thMakePushClass(1);
    thPushRule through = thDefaultPushRule();
    through.push = th_pushPassThrough;
    thWorld_SetPushRule(world, mover, ghost, through);
    CHECK(thWorld_GetPushRule(world, ghost, mover).push == th_pushPassThrough);
    REFUSED("0 to 255", thMakePushClass(300));

    // Four movers meet an enemy, a ghost, a neutral body, and one that is on a bridge.
    thPushClass classes[] = {thMakeTeamPushClass(1, th_idle), ghost, {0}, {0}};
    b2BodyId movers[4], met[4];
    for (int i = 0; i < 4; i++) {
        movers[i] = add_unit(world, V(0, 5 * i), drive_of(10), V(3, 0)),
        met[i] = add_ball(world, V(2, 5 * i));
        thBody_SetPushClass(movers[i], mover), thBody_SetPushClass(met[i], classes[i]);
        CHECK(thBody_GetPushClass(met[i]).code == classes[i].code);
    }
    thShape_SetLevels(shape_of(met[3]), 2), CHECK(thShape_GetLevels(shape_of(met[3])) == 2);
    run(world, 120);
    for (int i = 0; i < 4; i++) {
        CHECK((b2Body_GetPosition(movers[i]).x > 3) == (i != 0));
        CHECK(near(b2Body_GetPosition(met[i]).x, 2, 0.05f) == (i != 2));
    }

    thQueryFilter filter = thDefaultQueryFilter();
    CHECK(b2World_CastRayClosest(world, V(0, 15), V(3, 0), b2DefaultQueryFilter()).hit);
    CHECK(!thWorld_CastRayClosest(world, V(0, 15), V(3, 0), filter).hit);
    b2ChainDef rail = b2DefaultChainDef();
    rail.points = (b2Vec2[]){{1, 30}, {1, 20}, {1, 10}, {1, 0}}, rail.count = 4;
    thChain_SetLevels(b2CreateChain(add_body(world, b2_staticBody, V(0, 0)), &rail), 2);
    filter.levels = 2;
    CHECK(near(thWorld_CastRayClosest(world, V(0, 15), V(3, 0), filter).point.x, 1, 1e-5f));
    thNeighbor found[3];
    CHECK(thWorld_FindNearest(world, V(3, 15), 9, filter, found, 3) == 2);
    CHECK(B2_ID_EQUALS(found[0].bodyId, met[3]) && near(found[1].distance, 2, 1e-5f));
    b2DestroyWorld(world);
}

static void bulk(void) {
    b2BodyId units[80], listed[80];
    thPose poses[80];
    b2WorldId world = make_battle(units, 80, 1);
    CHECK(thWorld_GetDiscCount(world) == 80 && thWorld_GetBodies(world, listed, 80) == 80);
    CHECK(!memcmp(units, listed, sizeof units) &&
          b2Shape_GetCircle(shape_of(units[7])).radius == 0.5f);

    thSeeker seekers[] = {{units[0], 9, thDefaultQueryFilter()},
                          {units[0], 0.1f, thDefaultQueryFilter()}};
    thNeighbor targets[2];
    CHECK(thWorld_FindTargets(world, seekers, targets, 2));
    CHECK(B2_ID_EQUALS(targets[0].bodyId, units[2]) && B2_IS_NULL(targets[1].shapeId));

    run(world, 1), b2Body_SetAngularVelocity(units[9], 2);
    CHECK(thWorld_GetPoses(world, units, poses, 80) && poses[9].angularVelocity == 2);
    CHECK(poses[9].transform.p.x == b2Body_GetPosition(units[9]).x &&
          poses[9].linearVelocity.x < 0);

    b2DestroyBody(units[1]);
    uint64_t hash = thWorld_GetStateHash(world);
    FAILS("stale", thWorld_SetTargetVelocities(world, units, (b2Vec2[]){{1, 1}, {1, 1}}, 2));
    b2BodyDef body = b2DefaultBodyDef();
    b2ShapeDef shape = b2DefaultShapeDef();
    b2Vec2 positions[] = {{0, 0}, {NAN, 0}};
    FAILS("item 1", thWorld_CreateCircles(world, &body, &shape, &(b2Circle){.radius = 1}, positions,
                                          listed, 2));
    FAILS("stale", thWorld_GetPoses(world, units, poses, 2));
    seekers[1].reserved[3] = 1;
    FAILS("later release", thWorld_FindTargets(world, seekers, targets, 2));
    CHECK(thWorld_GetStateHash(world) == hash);
    b2DestroyWorld(world);
}

static bool always(b2ShapeId a, b2ShapeId b, void* context) { return true; }
static float least(float a, int id_a, float b, int id_b) { return b2MinFloat(a, b); }

static void callbacks_keep_the_fast_path(void) {
    b2BodyId units[80];
    b2WorldId world = make_battle(units, 80, 1);
    b2World_SetCustomFilterCallback(world, always, NULL);
    b2World_SetFrictionCallback(world, least), b2World_SetRestitutionCallback(world, least);
    b2ShapeDef sight = eventful();
    sight.isSensor = true;
    b2CreateCircleShape(units[0], &sight, &(b2Circle){.radius = 3});
    run(world, 5), CHECK(thWorld_GetDiscCount(world) == 80);
    b2DestroyWorld(world);
}

void crowds(void) {
    drives(), avoidance(), push_rules_and_levels(), bulk(), callbacks_keep_the_fast_path();
}
