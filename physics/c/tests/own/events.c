// Every begin gets one end, through any mix of edits, pauses, sleep and rollback.
#include "check.h"

enum { BODIES = 24, MOST_PAIRS = 512 };

typedef struct {
    uint64_t pairs[MOST_PAIRS][2];
    int count;
} Open;

static int pick(int count) {
    static uint32_t state = 1;
    return ((state = state * 1664525 + 1013904223) >> 8) % count;
}

static void note(Open* open, b2ShapeId first, b2ShapeId second, bool begins) {
    uint64_t a = b2StoreShapeId(first), b = b2StoreShapeId(second);
    uint64_t pair[] = {a < b ? a : b, a < b ? b : a};
    int at = 0;
    while (at < open->count && memcmp(open->pairs[at], pair, sizeof pair)) at++;
    CHECK((at == open->count) == begins);
    if (begins) memcpy(open->pairs[open->count++], pair, sizeof pair);
    if (begins || at == open->count) return;
    memmove(open->pairs[at], open->pairs[--open->count], sizeof pair);
}

// Returns the number of begins.
static int step(b2WorldId world, float dt, Open* open) {
    b2World_Step(world, dt, 4);
    b2ContactEvents it = b2World_GetContactEvents(world);
    for (int i = 0; i < it.endCount; i++) {
        note(open, it.endEvents[i].shapeIdA, it.endEvents[i].shapeIdB, false);
    }
    for (int i = 0; i < it.beginCount; i++) {
        note(open, it.beginEvents[i].shapeIdA, it.beginEvents[i].shapeIdB, true);
        CHECK(it.beginEvents[i].manifold.pointCount > 0);
    }
    return it.beginCount;
}

static b2Vec2 any_place(void) { return V(0.7f * pick(20), 0.5f + pick(3)); }

static void edit(b2WorldId world, b2BodyId* body) {
    b2ShapeId shape = shape_of(*body);
    b2BodyId (*add)(b2WorldId, b2Vec2) = pick(2) ? add_ball : add_crate;
    switch (pick(10)) {
    case 0: b2DestroyBody(*body), *body = add(world, any_place()); break;
    case 1: b2Shape_SetFilter(shape, (b2Filter){1 + pick(3), 1 + pick(3), 0}); break;
    case 2: b2Shape_SetCircle(shape, &(b2Circle){{0, 0.1f * pick(2)}, 0.5f}); break;
    case 3: b2Body_SetType(*body, pick(3) ? b2_dynamicBody : b2_staticBody); break;
    case 4: (pick(3) ? b2Body_Enable : b2Body_Disable)(*body); break;
    case 5: b2Body_SetTransform(*body, any_place(), b2Rot_identity); break;
    case 6: b2Body_SetAwake(*body, pick(2)); break;
    default: b2Shape_EnableContactEvents(shape, pick(2));
    }
}

void events(void) {
    static Open open, saved;
    b2WorldId world = make_world(-10);
    b2BodyId bodies[BODIES + 1] = {[BODIES] = add_ground(world)};
    b2Body_EnableContactEvents(bodies[BODIES], false);
    for (int i = 0; i < BODIES; i++) bodies[i] = add_crate(world, any_place());
    int begins = 0;
    for (int tick = 0; tick < 1500; tick++) {
        for (int count = pick(4); count > 0; count--) edit(world, &bodies[pick(BODIES)]);
        if (pick(50) == 0) {
            thCheckpoint* checkpoint = thWorld_CreateCheckpoint(world);
            saved = open, step(world, DT, &saved);
            thWorld_RestoreCheckpoint(world, checkpoint), thDestroyCheckpoint(checkpoint);
        }
        begins += step(world, pick(4) ? DT : 0, &open);
    }
    for (int i = 0; i < COUNT(bodies); i++) b2DestroyBody(bodies[i]);
    step(world, 0, &open), CHECK(begins > 500 && open.count == 0);
    step(world, DT, &open), b2DestroyWorld(world);
}
