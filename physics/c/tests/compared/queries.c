// Overlaps, casts and movers. Results come in no promised order, so they are kept by shape.
#include "report.h"

typedef struct {
    b2CastOutput by_shape[10];
    float answer;
    int count, last;
} Results;

static bool on_overlap(b2ShapeId shape, void* context) {
    Results* it = context;
    it->by_shape[shape.index1].hit = true, it->count++;
    return it->answer != 0;
}

// An answer of 2 stands for the hit's own fraction.
static float on_hit(b2ShapeId shape, b2Vec2 point, b2Vec2 normal, float fraction, void* context) {
    Results* it = context;
    // Any point that is in both will do for a shape that the cast starts in.
    it->by_shape[shape.index1] =
        (b2CastOutput){normal, fraction > 0 ? point : V(0, 0), fraction, 0, true};
    it->count++, it->last = shape.index1;
    return it->answer == 2 ? fraction : it->answer;
}

static bool on_plane(b2ShapeId shape, const b2PlaneResult* found, void* context) {
    Results* it = context;
    it->by_shape[shape.index1] =
        (b2CastOutput){found->plane.normal, found->point, found->plane.offset, 0, found->hit};
    return true;
}

static bool shove(b2ShapeId shape, void* context) {
    b2Body_ApplyLinearImpulseToCenter(b2Shape_GetBody(shape), V(0, 1), true);
    return true;
}

typedef struct {
    b2CollisionPlane planes[8];
    int count;
} Planes;

static bool add_plane(b2ShapeId shape, const b2PlaneResult* found, void* context) {
    Planes* it = context;
    it->planes[it->count++] = (b2CollisionPlane){found->plane, FLT_MAX, 0, true};
    return it->count < COUNT(it->planes);
}

// Whether a capsule that walks under gravity gets past the foot of a ramp.
static bool climbs(float degrees, float speed) {
    b2WorldId world = make_world(0);
    b2Vec2 up = b2Rot_GetXAxis(b2MakeRot(degrees * B2_PI / 180)), at = V(-1, 1), velocity = V(0, 0);
    b2ChainDef ramp = b2DefaultChainDef();
    ramp.points = (b2Vec2[]){b2MulSV(60, up), b2MulSV(50, up), {0, 0}, {-20, 0}, {-30, 0}};
    ramp.count = 5;
    b2CreateChain(add_body(world, b2_staticBody, V(0, 0)), &ramp);
    for (int tick = 0; tick < 100; tick++) {
        velocity = V(speed, velocity.y - 10 * DT);
        b2Vec2 target = b2MulAdd(at, DT, velocity);
        Planes found;
        for (int pass = 0; pass < 3; pass++) {
            b2Capsule mover = {{at.x, at.y - 0.5f}, {at.x, at.y + 0.5f}, 0.3f};
            found.count = 0;
            b2World_CollideMover(world, &mover, b2DefaultQueryFilter(), add_plane, &found);
            b2Vec2 move = b2SolvePlanes(b2Sub(target, at), found.planes, found.count).translation;
            at = b2MulAdd(at, b2World_CastMover(world, &mover, move, b2DefaultQueryFilter()), move);
        }
        velocity = b2ClipVector(velocity, found.planes, found.count);
    }
    b2DestroyWorld(world);
    return at.x > 0.1f;
}

#define ALL(tolerance, call)                                                                \
    do {                                                                                    \
        Results found = {.answer = 1};                                                      \
        call;                                                                               \
        for (int i = 1; i < COUNT(found.by_shape); i++) NEAR(tolerance, found.by_shape[i]); \
    } while (0)

// Each tile is a shape of its own to a cast, and only a ray passes the back of a chain.
static void tiles_and_chains(void) {
    b2WorldId world = make_world(0);
    b2QueryFilter all = b2DefaultQueryFilter();
    for (int i = 0; i < 3; i++) add_box(world, b2_staticBody, V(i, 0), V(0.5f, 0.5f));
    for (float x = -2; x < 2; x += 1) {
        b2ShapeProxy disc = b2MakeProxy(&V(x, 0.1f), 1, 0.2f);
        ALL(1e-4, b2World_CastRay(world, V(x, 0.1f), V(6, 0), all, on_hit, &found));
        ALL(3e-3, b2World_CastShape(world, &disc, V(6, 0), all, on_hit, &found));
        SAME(b2World_CastRayClosest(world, V(x, 0.1f), V(6, 0), all).fraction);
    }

    b2ChainDef rail = b2DefaultChainDef();
    rail.points = (b2Vec2[]){{9, 9}, {5, 9}, {-5, 9}, {-9, 9}}, rail.count = 4;
    b2CreateChain(add_body(world, b2_staticBody, V(0, 0)), &rail);
    for (float side = -1; side < 2; side += 2) {
        b2Vec2 start = V(0, 9 + 2 * side), way = V(0, -4 * side);
        b2ShapeProxy disc = b2MakeProxy(&start, 1, 0.5f);
        b2Capsule far = {start, {0, 9 + 3 * side}, 0.5f};
        b2Capsule near = {{0, 9 + 0.4f * side}, start, 0.5f};
        ALL(1e-4, b2World_CastRay(world, start, way, all, on_hit, &found));
        ALL(3e-3, b2World_CastShape(world, &disc, way, all, on_hit, &found));
        ALL(1e-4, b2World_CollideMover(world, &near, all, on_plane, &found));
        NEAR(1e-3, b2World_CastMover(world, &far, way, all));
    }
    b2DestroyWorld(world);
}

void queries(void) {
    tiles_and_chains();
    b2WorldId world = make_world(0);
    add_ground(world);
    b2BodyId ball = add_ball(world, V(0, 2));
    add_crate(world, V(3, 2));
    b2Shape_SetFilter(shape_of(add_ball(world, V(6, 2))), (b2Filter){2, UINT64_MAX, 0});
    b2ShapeDef def = b2DefaultShapeDef();
    b2BodyId post = add_body(world, b2_staticBody, V(9, 2));
    b2CreateCapsuleShape(post, &def, &(b2Capsule){{0, -1}, {0, 1}, 0.3f});
    def.isSensor = true;
    b2CreateCircleShape(post, &def, &(b2Circle){{3, 0}, 1});

    b2QueryFilter all = b2DefaultQueryFilter(), first_category = {1, 1};
    b2ShapeProxy disc = b2MakeProxy(&V(-3, 2.1f), 1, 0.25f), dot = b2MakeProxy(&V(3.2f, 2), 1, 0);
    b2ShapeProxy bar = b2MakeProxy((b2Vec2[]){{0, 2.1f}, {2.6f, 2.1f}}, 2, 0.1f);
    b2AABB region = {{2, 1}, {13, 3}}, everywhere = {{-FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX}};
    ALL(0, b2World_OverlapAABB(world, region, all, on_overlap, &found));
    ALL(0, b2World_OverlapAABB(world, everywhere, first_category, on_overlap, &found));
    ALL(0, b2World_OverlapShape(world, &bar, all, on_overlap, &found));
    ALL(0, b2World_OverlapShape(world, &dot, all, on_overlap, &found));
    ALL(1e-4, b2World_CastRay(world, V(-3, 2.1f), V(20, 0), all, on_hit, &found));
    ALL(1e-4, b2World_CastRay(world, V(0, 2.1f), V(20, 0), first_category, on_hit, &found));
    ALL(3e-3, b2World_CastShape(world, &disc, V(20, 0), all, on_hit, &found));
    ALL(3e-3, b2World_CastShape(world, &bar, V(20, 0), all, on_hit, &found));

    Results one = {.answer = 0}, nearest = {.answer = 2}, skipped = {.answer = -1};
    // Box2D stops only within one type of body, so these two meet only dynamic ones.
    b2World_OverlapAABB(world, (b2AABB){{-1, 1}, {7, 3}}, all, on_overlap, &one), SAME(one.count);
    b2World_CastRay(world, V(7.5f, 2), V(-30, 0), all, on_hit, &one), SAME(one.count);
    b2World_CastRay(world, V(7.5f, 2), V(-30, 0), all, on_hit, &nearest), SAME(nearest.last);
    b2World_CastRay(world, V(20, 2), V(-30, 0), all, on_hit, &skipped), SAME(skipped.count);
    for (float x = -3; x < 15; x += 3) {
        b2RayResult it = b2World_CastRayClosest(world, V(x, 2.1f), V(5, 0), all);
        SAME(it.hit), SAME(it.shapeId), SAME(it.point), NEAR(1e-4, it.normal), SAME(it.fraction);
    }

    b2Capsule standing = {{9.7f, 0.4f}, {9.7f, 1.4f}, 0.5f}, above = {{-5, 1.5f}, {-5, 2.5f}, 0.5f};
    b2Capsule in_sensor = {{13.2f, 2}, {13.2f, 3}, 0.5f};
    ALL(1e-4, b2World_CollideMover(world, &above, all, on_plane, &found));
    ALL(1e-4, b2World_CollideMover(world, &in_sensor, all, on_plane, &found));
    Results planes = {0};
    b2World_CollideMover(world, &standing, all, on_plane, &planes);
    SAME(planes.by_shape[1]), SAME(planes.by_shape[5].normal), SAME(planes.by_shape[5].fraction);
    NEAR(1e-3, b2World_CastMover(world, &above, V(0, -3), all));
    NEAR(1e-3, b2World_CastMover(world, &above, V(9, 0), all));
    NEAR(1e-3, b2World_CastMover(world, &above, V(-9, 0), all));

    for (float degrees = 1; degrees < 50; degrees += 11) {
        SAME(climbs(degrees, 2)), SAME(climbs(degrees, 5));
    }

    b2World_OverlapAABB(world, everywhere, all, shove, NULL), SAME(b2Body_GetLinearVelocity(ball));
    b2DestroyWorld(world);
}
