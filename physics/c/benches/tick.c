// Times a scene through Box2D's interface. `examples/tick.rs` plays the same ones through Rust.
// It prints the mean milliseconds per tick, where the last body ends, and the deepest and the mean
// overlap at the end, in millimetres.
#include <box2d/box2d.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { SIDE = 100, MOST_BODIES = SIDE * SIDE };
static const float DT = 1.0f / 60;

static b2BodyId bodies[MOST_BODIES];
static b2Vec2 goals[MOST_BODIES];
static int body_count, unit_count;

// A linear congruential generator, from -0.04 to 0.04.
static float jitter(void) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return 0.04f * ((float)(state >> 8) / (1 << 23) - 1);
}

static b2BodyId add_body(b2WorldId world, b2BodyType type, b2Vec2 position, bool fixed_rotation) {
    b2BodyDef def = b2DefaultBodyDef();
    def.type = type, def.position = position, def.fixedRotation = fixed_rotation;
    return b2CreateBody(world, &def);
}

static void add_box(b2BodyId body, float half_width, float half_height) {
    b2ShapeDef def = b2DefaultShapeDef();
    b2Polygon box = b2MakeBox(half_width, half_height);
    b2CreatePolygonShape(body, &def, &box);
}

// Two armies of 5,000 walk into each other, within four walls.
static void crowd_clash(b2WorldId world) {
    b2World_SetGravity(world, b2Vec2_zero);
    b2ShapeDef def = b2DefaultShapeDef();
    def.material.friction = 0;
    for (int i = 0; i < MOST_BODIES; i++) {
        float forward = i % SIDE < SIDE / 2 ? 1 : -1;
        float x = 1.1f * (i % SIDE - 49.5f) - 2 * forward + jitter();
        float y = 1.1f * (i / SIDE - 49.5f) + jitter();
        bodies[i] = add_body(world, b2_dynamicBody, (b2Vec2){x, y}, true);
        goals[i] = (b2Vec2){3 * forward, 0};
        b2CreateCircleShape(bodies[i], &def, &(b2Circle){{0, 0}, 0.5f});
    }
    body_count = unit_count = MOST_BODIES;
    for (float at = -115; at <= 115; at += 230) {
        add_box(add_body(world, b2_staticBody, (b2Vec2){at, 0}, false), 1, 115);
        add_box(add_body(world, b2_staticBody, (b2Vec2){0, at}, false), 115, 1);
    }
}

// 5,050 boxes that never sleep.
static void large_pyramid(b2WorldId world) {
    b2World_EnableSleeping(world, false);
    add_box(add_body(world, b2_staticBody, (b2Vec2){0, -1}, false), SIDE, 1);
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE - row; column++) {
            b2Vec2 position = {column - 0.5f * (SIDE - row) + 0.5f, row + 0.5f};
            add_box(bodies[body_count++] = add_body(world, b2_dynamicBody, position, false), 0.5f,
                    0.5f);
        }
    }
}

// Each unit's velocity is brought toward its goal, at no more than 10 m/s².
static void steer(void) {
    for (int i = 0; i < unit_count; i++) {
        b2Vec2 velocity = b2Body_GetLinearVelocity(bodies[i]), change = b2Sub(goals[i], velocity);
        float size = b2Length(change), most = 10 * DT;
        b2Body_SetLinearVelocity(bodies[i],
                                 b2MulAdd(velocity, size > most ? most / size : 1, change));
    }
}

// The least depth of the box at `b` behind a face of the box at `a`.
static float box_depth(const b2Polygon* box, b2Transform a, b2Transform b) {
    float least = FLT_MAX;
    for (int face = 0; face < 4; face++) {
        float depth = -FLT_MAX;
        for (int i = 0; i < 4; i++) {
            b2Vec2 corner = b2TransformPoint(b2InvMulTransforms(a, b), box->vertices[i]);
            depth = b2MaxFloat(depth, 0.5f - b2Dot(corner, box->normals[face]));
        }
        least = b2MinFloat(least, depth);
    }
    return least;
}

// By brute force, from the poses alone. Bodies that do not overlap are left out of the mean.
static void print_overlaps(void) {
    static b2Transform poses[MOST_BODIES];
    for (int i = 0; i < body_count; i++) poses[i] = b2Body_GetTransform(bodies[i]);
    b2Polygon box = b2MakeSquare(0.5f);
    double deepest = 0, sum = 0, count = 0;
    for (int i = 0; i < body_count; i++) {
        for (int j = 0; j < i; j++) {
            if (b2DistanceSquared(poses[i].p, poses[j].p) > 2) continue;
            float depth = unit_count ? 1 - b2Distance(poses[i].p, poses[j].p)
                                     : b2MinFloat(box_depth(&box, poses[i], poses[j]),
                                                  box_depth(&box, poses[j], poses[i]));
            if (depth > 0) deepest = fmax(deepest, depth), sum += depth, count++;
        }
    }
    printf("%.1f %.2f\n", 1e3 * deepest, 1e3 * sum / fmax(count, 1));
}

static bool allow_all(b2ShapeId a, b2ShapeId b, void* context) { return true; }
static float least(float a, int id_a, float b, int id_b) { return b2MinFloat(a, b); }

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

int main(int count, char** arguments) {
    bool is_crowd = count > 1 && !strcmp(arguments[1], "crowd_clash");
    if (!is_crowd && (count < 2 || strcmp(arguments[1], "large_pyramid"))) {
        return puts("usage: tick crowd_clash|large_pyramid [filter|friction|events]"), 2;
    }
    b2WorldDef def = b2DefaultWorldDef();
    b2WorldId world = b2CreateWorld(&def);
    if (count > 2 && !strcmp(arguments[2], "filter"))
        b2World_SetCustomFilterCallback(world, allow_all, NULL);
    if (count > 2 && !strcmp(arguments[2], "friction")) b2World_SetFrictionCallback(world, least);
    (is_crowd ? crowd_clash : large_pyramid)(world);
    if (count > 2 && !strcmp(arguments[2], "events"))
        for (int i = 0; i < body_count; i++) b2Body_EnableContactEvents(bodies[i], true);

    int ticks = is_crowd ? 300 : 500;
    b2World_Step(world, DT, 4);
    double start = seconds();
    for (int tick = 0; tick < ticks; tick++) steer(), b2World_Step(world, DT, 4);
    b2Vec2 end = b2Body_GetPosition(bodies[body_count - 1]);
    printf("%.4f %.4f %.4f ", 1e3 * (seconds() - start) / ticks, end.x, end.y);
    print_overlaps();
    b2DestroyWorld(world);
}
