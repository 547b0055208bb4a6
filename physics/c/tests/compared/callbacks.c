// Callbacks, which read the world in the middle of its step.
#include "report.h"

static size_t team_of(b2ShapeId shape) {
    return (size_t)b2Body_GetUserData(b2Shape_GetBody(shape));
}

static bool allies_pass(b2ShapeId a, b2ShapeId b, void* calls) {
    ++*(int*)calls;
    return !b2Shape_IsValid(a) || team_of(a) != team_of(b);
}

static void filter(void) {
    b2WorldId world = make_world(0);
    b2BodyId movers[8];
    int calls = 0;
    for (int i = 0; i < COUNT(movers); i++) {
        // It applies to the shapes that were made before it was set, and to those made after.
        if (i == 3) b2World_SetCustomFilterCallback(world, allies_pass, &calls);
        b2BodyId (*add_target)(b2WorldId, b2Vec2) = i & 1 ? add_ball : add_crate;
        b2BodyId target = add_target(world, V(2, 3 * i));
        if (i & 4) b2Body_SetType(target, b2_staticBody);
        movers[i] = add_ball(world, V(0, 3 * i));
        b2Body_SetUserData(movers[i], (void*)1),
            b2Body_SetUserData(target, (void*)(size_t)(i & 2 ? 1 : 2));
        b2Body_SetLinearVelocity(movers[i], V(3, 0));
    }
    run(world, 90), SAME(calls > 0);
    for (int i = 0; i < COUNT(movers); i++) NEAR(0.02, b2Body_GetPosition(movers[i]));
    b2World_SetCustomFilterCallback(world, NULL, NULL);
    b2Body_SetLinearVelocity(movers[6], V(-3, 0)), run(world, 90),
        NEAR(0.02, b2Body_GetPosition(movers[6]));
    b2DestroyWorld(world);
}

typedef struct {
    b2ShapeId ledge;
    b2Manifold last;
    bool ledge_was_a;
} Platform;

static bool one_way(b2ShapeId a, b2ShapeId b, b2Manifold* manifold, void* context) {
    Platform* it = context;
    it->last = *manifold, it->ledge_was_a = B2_ID_EQUALS(a, it->ledge);
    b2BodyId jumper = b2Shape_GetBody(it->ledge_was_a ? b : a);
    return b2Body_GetLinearVelocity(jumper).y < 0.5f && b2Body_GetPosition(jumper).y > 2.5f;
}

static void pre_solve(void) {
    b2WorldId world = make_world(-10);
    b2BodyId jumper = add_ball(world, V(0.3f, 0));
    Platform platform = {shape_of(add_box(world, b2_staticBody, V(0, 2), V(2, 0.1f)))};
    b2Shape_EnablePreSolveEvents(platform.ledge, true);
    b2World_SetPreSolveCallback(world, one_way, &platform);
    b2Body_SetLinearVelocity(jumper, V(0, 8)), run(world, 90);
    NEAR(5e-3, b2Body_GetPosition(jumper)), SAME(platform.ledge_was_a), NEAR(5e-3, platform.last);
    b2DestroyWorld(world);
}

static float icy(float a, int id_a, float b, int id_b) { return id_a + id_b == 3 ? 0.05f : a + b; }
static float springy(float a, int id_a, float b, int id_b) { return id_a + id_b == 12 ? 0.9f : 0; }

static void mixing(void) {
    b2WorldDef def = b2DefaultWorldDef();
    def.frictionCallback = icy;
    b2WorldId world = b2CreateWorld(&def);
    b2World_SetRestitutionCallback(world, springy);
    b2Shape_SetMaterial(shape_of(add_ground(world)), 1);
    b2BodyId sliders[4];
    for (int i = 0; i < COUNT(sliders); i++) {
        sliders[i] = (i & 1 ? add_ball : add_crate)(world, V(-40 + 10 * i, 0.5f));
        b2Shape_SetMaterial(shape_of(sliders[i]), i & 2), b2Body_SetFixedRotation(sliders[i], true);
        b2Body_SetLinearVelocity(sliders[i], V(4, 0));
    }
    // Pairs of balls in free fall, which meet at a slant.
    b2BodyId struck[3];
    int materials[][2] = {{5, 7}, {1, 2}, {5, 5}};
    for (int i = 0; i < COUNT(struck); i++) {
        b2BodyId cue = add_ball(world, V(10 * i, 50));
        struck[i] = add_ball(world, V(10 * i + 0.81f, 50.6f));
        b2Shape_SetMaterial(shape_of(cue), materials[i][0]);
        b2Shape_SetMaterial(shape_of(struck[i]), materials[i][1]);
        b2Body_SetLinearVelocity(cue, V(3, 0));
    }
    run(world, 40);
    for (int i = 0; i < COUNT(sliders); i++) NEAR(0.01, b2Body_GetPosition(sliders[i]));
    for (int i = 0; i < COUNT(struck); i++) {
        NEAR(0.05, b2Body_GetLinearVelocity(struck[i])),
            NEAR(0.05, b2Body_GetAngularVelocity(struck[i]));
    }
    b2World_SetFrictionCallback(world, NULL);
    b2BodyId plain = add_crate(world, V(30, 0.5f));
    b2Body_SetLinearVelocity(plain, V(4, 0)), run(world, 60), NEAR(0.01, b2Body_GetPosition(plain));
    b2DestroyWorld(world);
}

// A mixer gets no ids, but may read those that the program keeps.
static b2BodyId weather;
static float wet(float a, int id_a, float b, int id_b) { return b2Body_GetPosition(weather).x; }

static void reading_mixer(void) {
    b2WorldId world = make_world(-10);
    add_ground(world), weather = add_body(world, b2_staticBody, V(0.5f, 9));
    b2World_SetFrictionCallback(world, wet);
    b2BodyId crate = add_crate(world, V(0, 0.5f));
    b2Body_SetLinearVelocity(crate, V(4, 0)), run(world, 60), NEAR(0.01, b2Body_GetPosition(crate));
    b2DestroyWorld(world);
}

void callbacks(void) { filter(), pre_solve(), mixing(), reading_mixer(); }
