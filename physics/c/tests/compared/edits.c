// What an edit does to the events, the contacts and the sleep of a body that rests on the ground.
#include "report.h"

typedef struct {
    b2WorldId world;
    b2BodyId ground, body;
    b2ShapeId shape;
} Scene;

static void tie(Scene it, bool collide, bool collide_later) {
    b2DistanceJointDef def = b2DefaultDistanceJointDef();
    def.bodyIdA = it.ground, def.bodyIdB = it.body;
    def.enableSpring = true, def.collideConnected = collide;
    b2Joint_SetCollideConnected(b2CreateDistanceJoint(it.world, &def), collide_later);
}

static void nothing(Scene it) {}
static void filter(Scene it) { b2Shape_SetFilter(it.shape, (b2Filter){2, UINT64_MAX, 0}); }
static void same_filter(Scene it) { b2Shape_SetFilter(it.shape, b2DefaultFilter()); }
static void ground_filter(Scene it) { b2Shape_SetFilter(shape_of(it.ground), (b2Filter){1, 3, 0}); }
static void no_filter(Scene it) { b2Shape_SetFilter(it.shape, (b2Filter){1, 0, 0}); }
static void reshape(Scene it) { b2Shape_SetCircle(it.shape, &(b2Circle){{0, 0.1f}, 0.6f}); }
static void events_off(Scene it) { b2Shape_EnableContactEvents(it.shape, false); }
static void events_on(Scene it) { b2Body_EnableContactEvents(it.body, true); }
static void destroy_ground(Scene it) { b2DestroyBody(it.ground); }
static void joint(Scene it) { tie(it, false, false); }
static void joint_setter(Scene it) { tie(it, true, false); }
static void disable(Scene it) { b2Body_Disable(it.body), b2Body_Enable(it.body); }
static void bullet(Scene it) { b2Body_SetBullet(it.body, true); }
static void density(Scene it) { b2Shape_SetDensity(it.shape, 3, true); }
static void friction(Scene it) { b2Shape_SetFriction(it.shape, 0.1f); }
static void shift(Scene it) { b2Body_SetTransform(it.body, V(1, 0.5f), b2Rot_identity); }
static void put_to_sleep(Scene it) { b2Body_SetAwake(it.body, false); }

static void retype(Scene it) {
    b2Body_SetType(it.body, b2_kinematicBody), b2Body_SetType(it.body, b2_dynamicBody);
}

static void same_pose(Scene it) {
    b2Body_SetTransform(it.body, b2Body_GetPosition(it.body), b2Body_GetRotation(it.body));
}

static void lift(Scene it) {
    b2Body_SetTransform(it.body, V(0, 9), b2Rot_identity), b2Body_SetAwake(it.body, true);
}

// A digit for each count, so that a difference names its case.
static void report(int label, Scene it) {
    b2ContactEvents events = b2World_GetContactEvents(it.world);
    b2ContactData data[4];
    int moves = b2World_GetBodyEvents(it.world).moveCount;
    SAME(V(label, 100000 + 10000 * events.beginCount + 1000 * events.endCount + 100 * moves +
                      10 * b2Body_GetContactData(it.body, data, 4) + b2Body_IsAwake(it.body)));
}

static void contacts(void) {
    void (*const cases[][2])(Scene) = {
        {filter, nothing},       {same_filter, nothing},  {ground_filter, nothing},
        {no_filter, nothing},    {reshape, nothing},      {events_off, nothing},
        {events_on, nothing},    {events_off, events_on}, {events_off, filter},
        {events_on, filter},     {filter, events_on},     {filter, events_off},
        {filter, reshape},       {filter, lift},          {destroy_ground, nothing},
        {joint, nothing},        {joint_setter, nothing}, {disable, nothing},
        {retype, nothing},       {bullet, density},       {friction, nothing},
        {shift, nothing},        {same_pose, nothing},    {put_to_sleep, nothing},
    };
    for (int label = 0; label < 100 * COUNT(cases); label += label % 100 == 15 ? 85 : 1) {
        bool is_ball = label % 100 & 1, sleeps = label % 100 & 2, pauses = label % 100 & 4,
             is_quiet = label % 100 & 8;
        Scene it = {make_world(-10)};
        it.ground = add_ground(it.world);
        it.body = (is_ball ? add_ball : add_crate)(it.world, V(0, 0.5f));
        it.shape = shape_of(it.body);
        b2Body_EnableContactEvents(it.ground, false);
        b2Body_EnableContactEvents(it.body, !is_quiet);
        run(it.world, sleeps ? 60 : 5);
        cases[label / 100][0](it), cases[label / 100][1](it);
        report(label, it), SAME(b2Shape_AreContactEventsEnabled(it.shape));
        for (int i = 0; i < 2 * pauses; i++) b2World_Step(it.world, 0, 4), report(label, it);
        for (int i = 0; i < 2; i++) run(it.world, 1), report(label, it);
        lift(it), run(it.world, 1), report(label, it);
        shift(it), b2Body_SetLinearVelocity(it.body, V(0, 0)), run(it.world, 1), report(label, it);
        b2DestroyWorld(it.world);
    }
}

static void teleport(void) {
    Scene it = {make_world(-10)};
    it.ground = add_ground(it.world), it.body = add_crate(it.world, V(0, 0.5f));
    run(it.world, 20), lift(it), report(0, it);
    b2ContactData data;
    b2Body_GetContactData(it.body, &data, 1), NEAR(1e-3, data.manifold);

    // A sleeper that is moved has no move event, then or later.
    b2Body_SetAwake(it.body, true), run(it.world, 1), b2Body_SetAwake(it.body, false);
    for (int i = 0; i < 3; i++) {
        b2Body_SetTransform(it.body, V(i, 7), b2Rot_identity), run(it.world, 1), report(i, it);
        SAME(b2Body_GetPosition(it.body)), SAME(b2World_GetAwakeBodyCount(it.world));
    }
    b2DestroyWorld(it.world);
}

static void sensor_ends(bool destroys_sensor) {
    b2WorldId world = make_world(0);
    b2ShapeDef def = eventful();
    def.isSensor = true;
    b2BodyId post = add_body(world, b2_staticBody, V(0, 0)), visitor = add_ball(world, V(0, 0));
    b2CreateCircleShape(post, &def, &(b2Circle){.radius = 3});
    run(world, 1), b2DestroyBody(destroys_sensor ? post : visitor);
    for (int i = 0; i < 4; i++) {
        b2World_Step(world, i < 2 ? 0 : DT, 4), SAME(b2World_GetSensorEvents(world).endCount);
    }
    b2DestroyWorld(world);
}

void edits(void) { contacts(), teleport(), sensor_ends(false), sensor_ends(true); }
