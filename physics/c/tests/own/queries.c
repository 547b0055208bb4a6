// The queries of throng.h, and overlaps that stop early.
#include "check.h"

typedef struct {
    int count, limit;
    unsigned shapes;
} Seen;

static bool on_overlap(b2ShapeId shape, void* context) {
    Seen* it = context;
    it->shapes |= 1u << shape.index1;
    return ++it->count != it->limit;
}

static float on_hit(b2ShapeId shape, b2Vec2 point, b2Vec2 normal, float fraction, void* context) {
    return on_overlap(shape, context);
}

static bool on_plane(b2ShapeId shape, const b2PlaneResult* plane, void* context) {
    return on_overlap(shape, context);
}

#define SEES(wanted, ...) (seen = (Seen){0}, __VA_ARGS__, CHECK(seen.shapes == (wanted)))

static void levels(void) {
    b2WorldId world = make_world(0);
    b2BodyId balls[] = {add_ball(world, V(0, 0)), add_ball(world, V(1, 0))};
    CHECK(thShape_SetLevels(shape_of(balls[1]), 2));
    b2ShapeProxy wide = b2MakeProxy(&V(0.5f, 0), 1, 1), small = b2MakeProxy(&V(-3, 0), 1, 0.5f);
    b2AABB box = {{-1, -1}, {2, 1}};
    b2Capsule between = {{0.5f, 0}, {0.5f, 1}, 0.2f}, left = {{-3, 0}, {-3, 1}, 0.5f};
    b2ExplosionDef blast = b2DefaultExplosionDef();
    blast.position = V(-2, 0), blast.radius = 9, blast.impulsePerLength = 1;
    thQueryFilter filter = thDefaultQueryFilter();
    Seen seen;
    for (filter.levels = 1; filter.levels < 4; filter.levels++) {
        unsigned wanted = filter.levels << 1;
        SEES(wanted, thWorld_OverlapAABB(world, box, filter, on_overlap, &seen));
        SEES(wanted, thWorld_OverlapShape(world, &wide, filter, on_overlap, &seen));
        SEES(wanted, thWorld_CastRay(world, V(-3, 0), V(9, 0), filter, on_hit, &seen));
        SEES(wanted, thWorld_CastShape(world, &small, V(9, 0), filter, on_hit, &seen));
        SEES(wanted, CHECK(thWorld_CollideMover(world, &between, filter, on_plane, &seen)));
        float way = 10 * thWorld_CastMover(world, &left, V(10, 0), filter);
        CHECK(fabsf(way - (filter.levels == 2 ? 3 : 2)) < 0.01f);
    }
    CHECK(thWorld_Explode(world, &blast, 2));
    CHECK(b2Body_GetLinearVelocity(balls[0]).x == 0 && b2Body_GetLinearVelocity(balls[1]).x > 1);
    b2DestroyWorld(world);
}

static void seams(void) {
    b2WorldId world = make_world(0);
    for (int i = 0; i < 2; i++) add_box(world, b2_staticBody, V(i, 0), V(0.5f, 0.5f));
    thQueryFilter filter = thDefaultQueryFilter();
    CHECK(!thWorld_CastRayClosest(world, V(0, 0), V(2, 0), filter).hit);
    filter.seamless = false;
    CHECK(thWorld_CastRayClosest(world, V(0, 0), V(2, 0), filter).fraction == 0.25f);
    b2DestroyWorld(world);
}

// Each shape is reported once, and none after the answer is false, whatever its type of body.
static void early_stops(void) {
    b2WorldId world = make_world(0);
    for (int i = 0; i < 9; i++) {
        b2Body_SetType((i & 1 ? add_ball : add_crate)(world, V(i, 0)), i % 3);
    }
    b2AABB region = {{-9, -9}, {9, 9}};
    b2ShapeProxy all = b2MakeProxy(&V(4, 0), 1, 9);
    for (int limit = 1; limit <= 10; limit++) {
        Seen box = {.limit = limit}, shape = box;
        b2World_OverlapAABB(world, region, b2DefaultQueryFilter(), on_overlap, &box);
        b2World_OverlapShape(world, &all, b2DefaultQueryFilter(), on_overlap, &shape);
        int count = b2MinInt(limit, 9);
        CHECK(box.count == count && __builtin_popcount(box.shapes) == count);
        CHECK(shape.count == count && __builtin_popcount(shape.shapes) == count);
    }
    b2DestroyWorld(world);
}

void queries(void) { levels(), seams(), early_stops(); }
