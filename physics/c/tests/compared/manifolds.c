// The manifolds of blows, and those that a pre-solve callback edits.
#include "report.h"

static void report_blow(b2Manifold it) {
    b2ManifoldPoint a = it.points[0], b = it.pointCount == 2 ? it.points[1] : (b2ManifoldPoint){0};
    NEAR(2e-3, it), SAME(a.persisted), NEAR(1e-3, a.normalVelocity);
    // The two engines share a face's blow between its points in different ways.
    NEAR(it.pointCount == 2 ? 0.6 : 0.01, a.totalNormalImpulse + b.totalNormalImpulse);
}

// A body at 3 m/s is 1 cm from what it strikes.
static void blow(bool is_ball, bool is_free, float restitution) {
    b2WorldId world = make_world(0);
    b2BodyId (*add)(b2WorldId, b2Vec2) = is_ball ? add_ball : add_crate;
    b2BodyId target = add(world, V(0, 0)), body = add(world, V(0, 1.01f));
    if (!is_free) b2Body_SetType(target, b2_staticBody);
    b2Shape_SetRestitution(shape_of(body), restitution), b2Body_SetLinearVelocity(body, V(0, -3));
    run(world, 1);
    b2ContactBeginTouchEvent begin = *b2World_GetContactEvents(world).beginEvents;
    b2ContactData data;
    SAME(b2Body_GetContactCapacity(body)), SAME(b2Body_GetContactData(body, &data, 1));
    SAME(begin.shapeIdA), SAME(data.shapeIdA);
    report_blow(begin.manifold), report_blow(data.manifold);
    b2DestroyWorld(world);
}

// With no events, and with a gap that takes three steps to close.
static void approach(void) {
    b2WorldId world = make_world(0);
    b2BodyId ground = add_body(world, b2_staticBody, V(0, 0));
    b2BodyId ball = add_body(world, b2_dynamicBody, V(0, 0.527f));
    b2ShapeDef def = b2DefaultShapeDef();
    b2CreateSegmentShape(ground, &def, &(b2Segment){{-9, 0}, {9, 0}});
    b2CreateCircleShape(ball, &def, &(b2Circle){.radius = 0.5f});
    b2Body_SetLinearVelocity(ball, V(0, -0.5f));
    for (int step = 0; step < 5; step++) {
        b2ContactData data = {0};
        run(world, 1), SAME(b2Body_GetContactData(ball, &data, 1)), report_blow(data.manifold);
    }
    b2DestroyWorld(world);
}

enum { TILT, SINK, ONE_POINT, MOVE_ANCHORS, MOVE_POINT, EDIT_COUNT };

static bool edit(b2ShapeId a, b2ShapeId b, b2Manifold* it, void* context) {
    int kind = *(int*)context;
    if (kind == TILT) it->normal = V(0.28f, 0.96f);
    if (kind == ONE_POINT && it->pointCount == 2) {
        it->points[0] = it->points[it->points[1].point.x > it->points[0].point.x];
        it->pointCount = 1;
    }
    for (b2ManifoldPoint* at = it->points; at < it->points + it->pointCount; at++) {
        if (kind == SINK) at->separation += 0.1f;
        if (kind == MOVE_ANCHORS) at->anchorA.x += 0.6f, at->anchorB.x += 0.6f;
        if (kind == MOVE_POINT) at->point.x += 0.6f;
    }
    return true;
}

static void edited(int kind, bool is_ball, bool is_ground_first) {
    b2WorldId world = make_world(-10);
    if (is_ground_first) add_ground(world);
    b2BodyId body = (is_ball ? add_ball : add_crate)(world, V(0, 0.5f));
    if (!is_ground_first) add_ground(world);
    b2Shape_SetFriction(shape_of(body), 0), b2Shape_EnablePreSolveEvents(shape_of(body), true);
    b2World_SetPreSolveCallback(world, edit, &kind);
    run(world, 12), SAME(kind), NEAR(0.01, b2Body_GetTransform(body));
    b2DestroyWorld(world);
}

void manifolds(void) {
    for (int i = 0; i < 8; i++) blow(i & 1, i & 2, i & 4 ? 0.8f : 0);
    approach();
    for (int kind = 0; kind < EDIT_COUNT; kind++) {
        edited(kind, false, true), edited(kind, true, true), edited(kind, true, false);
    }
}
