// A world's settings, statistics and drawing.
#include <string.h>

#include "report.h"

static void settings(void) {
    b2WorldId world = make_world(-10), other = make_world(0);
    SAME(b2World_IsValid(world)), SAME(b2World_IsValid(b2_nullWorldId)), SAME(other.index1);
    b2DestroyWorld(other);
    SAME(b2World_IsValid(other));
    for (int on = 0; on < 2; on++) {
        b2World_EnableSleeping(world, on), SAME(b2World_IsSleepingEnabled(world));
        b2World_EnableContinuous(world, on), SAME(b2World_IsContinuousEnabled(world));
        b2World_EnableWarmStarting(world, on), SAME(b2World_IsWarmStartingEnabled(world));
    }
    b2World_EnableSpeculative(world, true);
    b2World_SetRestitutionThreshold(world, -1), SAME(b2World_GetRestitutionThreshold(world));
    b2World_SetHitEventThreshold(world, 3), SAME(b2World_GetHitEventThreshold(world));
    b2World_SetMaximumLinearSpeed(world, 5), SAME(b2World_GetMaximumLinearSpeed(world));
    b2World_SetUserData(world, (void*)42), SAME(b2World_GetUserData(world));
    b2World_SetGravity(world, V(0, -20)), SAME(b2World_GetGravity(world));
    b2World_SetContactTuning(world, 5, 1, 1);

    add_ground(world);
    b2World_RebuildStaticTree(world);
    b2BodyId falling = add_ball(world, V(0, 100)), sunk = add_crate(world, V(0, 0.4f));
    run(world, 3), NEAR(2e-3, b2Body_GetPosition(sunk).y);
    run(world, 27), NEAR(1e-3, b2Body_GetLinearVelocity(falling));
    b2World_Step(world, 0, 4), NEAR(1e-3, b2Body_GetPosition(falling));
    b2World_Step(world, DT, 0), NEAR(1e-3, b2Body_GetPosition(falling));

    b2Counters counters = b2World_GetCounters(world);
    SAME(counters.bodyCount), SAME(counters.shapeCount), SAME(counters.contactCount);
    SAME(counters.jointCount), SAME(counters.byteCount > 0),
        SAME(b2World_GetProfile(world).step > 0);
    b2World_DumpMemoryStats(world), SAME(remove("box2d_memory.txt"));
    b2DestroyWorld(world);
}

static void explosion(void) {
    b2WorldId world = make_world(0);
    b2BodyId near = add_ball(world, V(2, 0)), edge = add_crate(world, V(0.3f, 4));
    b2BodyId far = add_ball(world, V(-9, 0)), masked = add_ball(world, V(0, -2));
    b2Shape_SetFilter(shape_of(masked), (b2Filter){2, UINT64_MAX, 0});
    b2ExplosionDef blast = b2DefaultExplosionDef();
    blast.maskBits = 1, blast.radius = 3, blast.falloff = 2, blast.impulsePerLength = 4;
    b2World_Explode(world, &blast);
    SAME(b2Body_GetLinearVelocity(near)), SAME(b2Body_GetLinearVelocity(edge));
    SAME(b2Body_GetAngularVelocity(edge)), SAME(b2Body_GetLinearVelocity(far));
    SAME(b2Body_GetLinearVelocity(masked));
    b2DestroyWorld(world);
}

static void pyramid(void) {
    b2WorldId world = make_world(-10);
    add_ground(world);
    b2BodyId top;
    for (int row = 0; row < 10; row++) {
        for (int i = 0; i < 10 - row; i++) top = add_crate(world, V(i + 0.5f * row, row + 0.5f));
    }
    SAME(b2World_GetAwakeBodyCount(world));
    run(world, 120);
    NEAR(5e-3, b2Body_GetTransform(top)), SAME(b2World_GetAwakeBodyCount(world));
    b2DestroyWorld(world);
}

// What was drawn, as sums, since the order is not promised.
typedef struct {
    b2Vec2 places;
    double sizes, colors;
    int outlines, lines, dots, frames, names;
} Picture;

static void add(Picture* it, b2Vec2 at, float size, b2HexColor color) {
    it->places = b2Add(it->places, at), it->sizes += size, it->colors += color;
}

static void solid_polygon(b2Transform pose, const b2Vec2* corners, int count, float radius,
                          b2HexColor color, void* it) {
    add(it, b2TransformPoint(pose, corners[count - 1]), radius, color);
}

static void solid_circle(b2Transform pose, float radius, b2HexColor color, void* it) {
    add(it, pose.p, radius, color);
}
static void solid_capsule(b2Vec2 a, b2Vec2 b, float radius, b2HexColor color, void* it) {
    add(it, b2Add(a, b), radius, color);
}
static void outline(const b2Vec2* corners, int count, b2HexColor color, void* it) {
    ((Picture*)it)->outlines++;
}
static void line(b2Vec2 a, b2Vec2 b, b2HexColor color, void* it) { ((Picture*)it)->lines++; }
static void dot(b2Vec2 at, float size, b2HexColor color, void* it) { ((Picture*)it)->dots++; }
static void frame(b2Transform pose, void* it) { ((Picture*)it)->frames++; }
static void text(b2Vec2 at, const char* s, b2HexColor color, void* it) {
    ((Picture*)it)->names += !strcmp(s, "crate");
}

static Picture picture(b2WorldId world, b2DebugDraw draw) {
    Picture it = {0};
    draw.DrawSolidPolygonFcn = solid_polygon, draw.DrawSolidCircleFcn = solid_circle;
    draw.DrawSolidCapsuleFcn = solid_capsule, draw.DrawPolygonFcn = outline,
    draw.DrawPointFcn = dot;
    draw.DrawSegmentFcn = line, draw.DrawTransformFcn = frame, draw.DrawStringFcn = text;
    draw.context = &it;
    b2World_Draw(world, &draw);
    return it;
}

static void drawing(void) {
    b2WorldId world = make_world(-10);
    b2BodyId ground = add_ground(world), crate = add_crate(world, V(0, 0.5f));
    b2BodyId ball = add_ball(world, V(3, 0.5f)), lift = add_body(world, b2_kinematicBody, V(9, 9));
    b2ShapeDef def = b2DefaultShapeDef();
    b2CreateCapsuleShape(lift, &def, &(b2Capsule){{0, 0}, {1, 0}, 0.2f});
    b2CreateSegmentShape(ground, &def, &(b2Segment){{20, 5}, {21, 5}});
    def.material.customColor = b2_colorTomato;
    b2CreateCircleShape(ground, &def, &(b2Circle){{-20, 5}, 2});
    b2Body_SetName(crate, "crate");
    run(world, 5);

    b2DebugDraw draw = b2DefaultDebugDraw();
    draw.drawShapes = true;
    b2World_Draw(world, &draw);
    for (int bounded = 0; bounded < 3; bounded++) {
        b2AABB some = {{-1, 0.2f}, {5, 2}}, all = {{-FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX}};
        draw.useDrawingBounds = bounded, draw.drawingBounds = bounded == 2 ? all : some;
        Picture shapes = picture(world, draw);
        NEAR(2e-3, shapes.places), SAME(shapes.sizes), SAME(shapes.colors), SAME(shapes.lines);
    }
    draw = b2DefaultDebugDraw();
    draw.drawBounds = draw.drawMass = draw.drawBodyNames = draw.drawContacts = true;
    draw.drawContactNormals = true;
    Picture extras = picture(world, draw);
    SAME(extras.outlines), SAME(extras.names), SAME(extras.dots), SAME(extras.lines);
    SAME(extras.frames >= 2);

    b2RevoluteJointDef hinge = b2DefaultRevoluteJointDef();
    hinge.bodyIdA = crate, hinge.bodyIdB = ball;
    b2CreateRevoluteJoint(world, &hinge);
    draw = b2DefaultDebugDraw();
    draw.drawJoints = draw.drawJointExtras = draw.drawIslands = true;
    extras = picture(world, draw);
    SAME(extras.lines > 0), SAME(extras.outlines > 0);
    b2DestroyWorld(world);
}

void worlds(void) { settings(), explosion(), pyramid(), drawing(); }
