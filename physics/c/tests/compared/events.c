// Events and contact data.
#include "report.h"

static void report_contacts(b2WorldId world, int step) {
    b2ContactEvents found = b2World_GetContactEvents(world);
    for (b2ContactBeginTouchEvent* it = found.beginEvents;
         it < found.beginEvents + found.beginCount; it++) {
        SAME(step), SAME(it->shapeIdA), SAME(it->shapeIdB), NEAR(0.03, it->manifold);
    }
    for (b2ContactHitEvent* it = found.hitEvents; it < found.hitEvents + found.hitCount; it++) {
        SAME(step), SAME(it->shapeIdA), SAME(it->shapeIdB), NEAR(1e-3, it->normal);
        NEAR(0.03, it->point.y), NEAR(0.01, it->approachSpeed);
    }
    for (b2ContactEndTouchEvent* it = found.endEvents; it < found.endEvents + found.endCount;
         it++) {
        SAME(step), SAME(it->shapeIdA), SAME(it->shapeIdB);
    }
}

static void report_impulses(b2Manifold it, double tolerance) {
    b2ManifoldPoint a = it.points[0], b = it.pointCount == 2 ? it.points[1] : (b2ManifoldPoint){0};
    NEAR(tolerance, a.normalImpulse + b.normalImpulse);
    NEAR(tolerance, a.tangentImpulse + b.tangentImpulse);
    NEAR(8 * tolerance, a.totalNormalImpulse + b.totalNormalImpulse);
}

// The lander is made before the ground, so the order of ids is not that of the shapes' types.
static void landing(bool is_ball) {
    b2WorldId world = make_world(-10);
    b2BodyId lander = is_ball ? add_ball(world, V(1, 0.6f)) : add_crate(world, V(1, 0.6f));
    b2BodyId ground = add_body(world, b2_staticBody, V(0, 0));
    b2ShapeDef def = b2DefaultShapeDef();
    b2ShapeId floor = b2CreateSegmentShape(ground, &def, &(b2Segment){{-9, 0}, {9, 0}});
    for (int step = 0; step < 20; step++) run(world, 1), report_contacts(world, step);

    b2ContactData data[4];
    b2Body_SetFixedRotation(lander, true), b2Body_SetLinearVelocity(lander, V(2, 0)), run(world, 3);
    SAME(b2Body_GetContactCapacity(lander)), SAME(b2Shape_GetContactCapacity(floor));
    for (int side = 0; side < 2; side++) {
        SAME(side ? b2Body_GetContactData(lander, data, 4)
                  : b2Shape_GetContactData(floor, data, 4));
        SAME(data->shapeIdA), SAME(data->shapeIdB), NEAR(0.04, data->manifold);
        report_impulses(data->manifold, 1e-3);
    }
    b2DestroyBody(lander);
    for (int step = 0; step < 2; step++) run(world, 1), report_contacts(world, step);
    b2DestroyWorld(world);
}

static void moves(void) {
    b2WorldId world = make_world(-10);
    add_ground(world);
    b2BodyId ball = add_ball(world, V(0, 0.5f)), doomed = add_crate(world, V(5, 0.5f));
    b2Body_SetUserData(ball, (void*)4);
    SAME(b2World_GetBodyEvents(world).moveCount);

    // Edits after a step change neither its events nor the arrays that hold them.
    run(world, 1);
    b2DestroyBody(doomed), b2Body_SetTransform(ball, V(1, 0.5f), b2Rot_identity);
    b2BodyEvents found = b2World_GetBodyEvents(world);
    SAME(found.moveCount), SAME(b2World_GetContactEvents(world).beginCount);
    for (int i = 0; i < 2; i++)
        SAME(b2World_GetContactEvents(world).beginEvents[i].manifold.pointCount > 0);
    b2BodyMoveEvent* own = &found.moveEvents[found.moveEvents[1].userData != NULL];
    b2World_GetBodyEvents(world);
    SAME(own->bodyId), SAME(own->userData), NEAR(1e-3, own->transform), SAME(own->fellAsleep);

    int naps = 0;
    for (int step = 0; step < 60; step++) {
        run(world, 1), found = b2World_GetBodyEvents(world);
        naps += found.moveCount == 1 && found.moveEvents->fellAsleep;
    }
    SAME(naps), SAME(found.moveCount);
    b2DestroyWorld(world);
}

static void report_sensors(b2WorldId world, int steps) {
    for (int step = 0; step < steps; step++) {
        run(world, 1);
        b2SensorEvents found = b2World_GetSensorEvents(world);
        for (int i = 0; i < found.beginCount; i++) {
            SAME(step), SAME(found.beginEvents[i].sensorShapeId),
                SAME(found.beginEvents[i].visitorShapeId);
        }
        for (int i = 0; i < found.endCount; i++) {
            SAME(step), SAME(found.endEvents[i].sensorShapeId),
                SAME(found.endEvents[i].visitorShapeId);
        }
    }
}

static bool never(b2ShapeId a, b2ShapeId b, void* context) { return false; }

static void sensors(void) {
    b2WorldId world = make_world(0);
    b2ShapeDef def = eventful();
    def.isSensor = true;
    b2Polygon zone = b2MakeSquare(1);
    b2ShapeId sensor = b2CreatePolygonShape(add_body(world, b2_staticBody, V(0, 0)), &def, &zone),
              inside[4];
    b2BodyId visitor = add_ball(world, V(-2.02f, 0)), hidden = add_ball(world, V(0, 1.2f));
    b2Shape_EnableSensorEvents(shape_of(hidden), false);
    b2Body_SetLinearVelocity(visitor, V(3, 0));
    report_sensors(world, 30);
    SAME(b2Shape_GetSensorCapacity(sensor)), SAME(b2Shape_GetSensorCapacity(shape_of(visitor)));
    SAME(b2Shape_GetSensorOverlaps(sensor, inside, 4)), SAME(inside[0]);
    report_sensors(world, 60);
    b2Shape_EnableSensorEvents(shape_of(hidden), true), report_sensors(world, 2);
    b2DestroyBody(hidden), report_sensors(world, 2);

    // Sensors see each other, and the custom filter has no say.
    b2World_SetCustomFilterCallback(world, never, NULL);
    b2BodyId scout = add_body(world, b2_kinematicBody, V(0, -2.02f));
    b2CreateCircleShape(scout, &def, &(b2Circle){{0, 0}, 0.5f});
    b2Body_SetLinearVelocity(scout, V(0, 3)), report_sensors(world, 90);
    b2DestroyWorld(world);
}

void events(void) { landing(false), landing(true), moves(), sensors(); }
