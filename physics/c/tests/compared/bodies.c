// Bodies: their motion, mass and sleep.
#include <string.h>

#include "report.h"

static void motion(void) {
    b2WorldId world = make_world(-10);
    b2BodyDef def = b2DefaultBodyDef();
    def.type = b2_dynamicBody, def.position = V(1, 2), def.rotation = b2MakeRot(0.7f);
    def.linearVelocity = V(3, 1), def.angularVelocity = 2, def.gravityScale = 0.5f;
    def.linearDamping = 0.2f, def.angularDamping = 0.3f, def.userData = (void*)7;
    def.name = "a name that is longer than thirty-one bytes";
    b2BodyId body = b2CreateBody(world, &def);
    b2ShapeDef shape = b2DefaultShapeDef();
    b2Polygon offset = b2MakeOffsetBox(1, 0.5f, V(0.5f, 0), b2Rot_identity);
    SAME(b2Body_ComputeAABB(body));
    b2CreatePolygonShape(body, &shape, &offset);

    NEAR(0, b2Body_GetRotation(body)), SAME(b2Body_GetPosition(body)), SAME(b2Body_GetType(body));
    SAME(strlen(b2Body_GetName(body))), SAME(b2Body_GetUserData(body));
    b2Body_SetName(body, NULL), SAME(strlen(b2Body_GetName(body)));
    b2Body_SetUserData(body, (void*)8), SAME(b2Body_GetUserData(body));
    SAME(b2Body_GetWorld(body).index1), SAME(b2Body_ComputeAABB(body));
    SAME(b2Body_GetLocalPoint(body, V(4, 5))), SAME(b2Body_GetWorldPoint(body, V(4, 5)));
    SAME(b2Body_GetLocalVector(body, V(4, 5))), SAME(b2Body_GetWorldVector(body, V(4, 5)));
    SAME(b2Body_GetLocalPointVelocity(body, V(4, 5))),
        SAME(b2Body_GetWorldPointVelocity(body, V(4, 5)));
    SAME(b2Body_GetLocalCenterOfMass(body)), SAME(b2Body_GetWorldCenterOfMass(body));
    run(world, 30), NEAR(1e-3, b2Body_GetTransform(body));

    b2Body_SetLinearDamping(body, 1), SAME(b2Body_GetLinearDamping(body));
    b2Body_SetAngularDamping(body, 2), SAME(b2Body_GetAngularDamping(body));
    b2Body_SetGravityScale(body, -1), SAME(b2Body_GetGravityScale(body));
    b2Body_SetBullet(body, true), SAME(b2Body_IsBullet(body));
    b2Body_SetTransform(body, V(0, 0), b2MakeRot(-2)), NEAR(0, b2Body_GetRotation(body));
    b2Body_SetLinearVelocity(body, V(1, 0)), b2Body_SetAngularVelocity(body, -1);
    b2Body_ApplyLinearImpulse(body, V(0, 2), V(1, 1), true);
    b2Body_ApplyLinearImpulseToCenter(body, V(1, 1), true),
        b2Body_ApplyAngularImpulse(body, 1, true);
    SAME(b2Body_GetLinearVelocity(body)), SAME(b2Body_GetAngularVelocity(body));
    b2Body_ApplyForce(body, V(30, 0), V(0, 1), true),
        b2Body_ApplyForceToCenter(body, V(0, 9), true);
    b2Body_ApplyTorque(body, 5, true), run(world, 2);
    NEAR(1e-4, b2Body_GetLinearVelocity(body)), NEAR(1e-4, b2Body_GetAngularVelocity(body));

    b2Body_Disable(body), b2Body_SetLinearVelocity(body, V(9, 9)), run(world, 5);
    SAME(b2Body_IsEnabled(body)), SAME(b2Body_IsAwake(body)), SAME(b2Body_GetLinearVelocity(body));
    b2Body_Enable(body), run(world, 5), NEAR(1e-3, b2Body_GetTransform(body));

    b2BodyId lift = add_box(world, b2_kinematicBody, V(20, 0), V(1, 1));
    b2Body_SetTargetTransform(lift, (b2Transform){{20.0001f, 0}, b2Rot_identity}, DT);
    SAME(b2Body_GetLinearVelocity(lift));
    b2Body_SetTargetTransform(lift, (b2Transform){{21, 1}, b2MakeRot(0.2f)}, 0.5f);
    run(world, 30), NEAR(1e-3, b2Body_GetTransform(lift));

    b2DestroyBody(body), SAME(b2Body_IsValid(body)), SAME(b2Body_IsValid(b2_nullBodyId));
    b2BodyId heir = add_ball(world, V(0, 0));
    SAME(heir), SAME(b2Body_IsValid(heir)), SAME(b2Body_IsValid(body));
    b2DestroyWorld(world), SAME(b2Body_IsValid(heir));
}

static void mass(void) {
    b2WorldId world = make_world(-10);
    b2BodyId body = add_crate(world, V(0, 0));
    b2ShapeDef def = b2DefaultShapeDef();
    b2Polygon pillow = b2MakeOffsetRoundedBox(1, 0.5f, V(0, 2), b2MakeRot(1), 0.2f);
    b2Circle aside = {{2, 0}, 1};

    def.isSensor = true;
    b2ShapeId sensor = b2CreateCircleShape(body, &def, &aside);
    SAME(b2Body_GetMassData(body)), SAME(b2Shape_GetMassData(sensor));
    def.isSensor = false, def.updateBodyMass = false;
    b2ShapeId rounded = b2CreatePolygonShape(body, &def, &pillow);
    SAME(b2Body_GetMassData(body)), SAME(b2Shape_GetMassData(rounded));
    b2Body_ApplyMassFromShapes(body), SAME(b2Body_GetMassData(body));
    b2Shape_SetDensity(rounded, 3, false), SAME(b2Body_GetMass(body));
    b2Shape_SetDensity(sensor, 2, true), SAME(b2Body_GetMassData(body));
    b2Body_SetMassData(body, (b2MassData){7, {0.1f, 0.2f}, 3}), SAME(b2Body_GetMassData(body));
    b2Shape_SetCircle(rounded, &aside), SAME(b2Body_GetMassData(body));
    b2DestroyShape(rounded, false), SAME(b2Body_GetMassData(body));
    b2DestroyShape(sensor, true), SAME(b2Body_GetMassData(body));

    b2Body_SetAngularVelocity(body, 3), b2Body_SetFixedRotation(body, true);
    SAME(b2Body_IsFixedRotation(body)), SAME(b2Body_GetRotationalInertia(body));
    SAME(b2Body_GetAngularVelocity(body));
    b2Body_SetFixedRotation(body, false), SAME(b2Body_GetRotationalInertia(body));
    for (b2BodyType type = b2_staticBody; type < b2_bodyTypeCount; type++) {
        b2Body_SetType(body, type), run(world, 10);
        SAME(b2Body_GetMassData(body)), NEAR(1e-4, b2Body_GetPosition(body));
    }

    b2BodyId ghost = add_body(world, b2_dynamicBody, V(9, 0));
    def.isSensor = def.updateBodyMass = true;
    b2CreateCircleShape(ghost, &def, &aside);
    run(world, 60), NEAR(1e-3, b2Body_GetPosition(ghost));
    b2DestroyWorld(world);
}

static void sleep(void) {
    b2WorldId world = make_world(-10);
    b2BodyId ground = add_ground(world), low = add_crate(world, V(0, 0.5f));
    b2BodyId high = add_ball(world, V(0, 1.5f)), apart = add_crate(world, V(5, 0.5f));
#define WHO_IS_AWAKE() \
    SAME(100 * b2Body_IsAwake(low) + 10 * b2Body_IsAwake(high) + b2Body_IsAwake(apart))
    run(world, 5), b2Body_SetAwake(high, false), WHO_IS_AWAKE(),
        SAME(b2World_GetAwakeBodyCount(world));
    run(world, 5), WHO_IS_AWAKE();
    run(world, 60), WHO_IS_AWAKE(), SAME(b2Body_IsAwake(ground));

    b2Body_ApplyForceToCenter(low, V(900, 0), false), b2Body_ApplyTorque(low, 90, false);
    b2Body_ApplyLinearImpulseToCenter(high, V(9, 0), false), b2Body_SetLinearVelocity(low, V(0, 0));
    b2World_SetGravity(world, V(0, -9)), b2Body_SetGravityScale(low, 2);
    b2Shape_SetFriction(shape_of(low), 0.1f), b2Body_SetTransform(apart, V(5, 3), b2Rot_identity);
    WHO_IS_AWAKE(), run(world, 20), WHO_IS_AWAKE();
    NEAR(2e-3, b2Body_GetPosition(high)), NEAR(2e-3, b2Body_GetPosition(apart));

    b2Body_ApplyForceToCenter(low, V(0, 0), true), WHO_IS_AWAKE();
    b2Body_SetAwake(apart, true), run(world, 120), WHO_IS_AWAKE();
    b2Body_EnableSleep(apart, false), SAME(b2Body_IsSleepEnabled(apart)), WHO_IS_AWAKE();
    b2Body_SetSleepThreshold(low, 0.2f), SAME(b2Body_GetSleepThreshold(low));
    b2DestroyBody(ground), run(world, 1), WHO_IS_AWAKE();

    b2BodyDef def = b2DefaultBodyDef();
    def.type = b2_dynamicBody, def.isAwake = false, def.linearVelocity = V(1, 0);
    def.position = V(30, 0), def.rotation = b2MakeRot(1);
    b2BodyId dormant = b2CreateBody(world, &def);
    b2ShapeDef shape = b2DefaultShapeDef();
    b2CreateCircleShape(dormant, &shape, &(b2Circle){{0, 0}, 1});
    run(world, 30), SAME(b2Body_IsAwake(dormant)), NEAR(2e-3, b2Body_GetTransform(dormant));
    b2DestroyWorld(world);
}

static void bullet(void) {
    b2WorldId world = make_world(0);
    add_box(world, b2_staticBody, V(10, 0), V(0.05f, 5));
    b2BodyId shot = add_ball(world, V(0, 0));
    b2Body_SetLinearVelocity(shot, V(300, 0)), run(world, 10);
    NEAR(0.02, b2Body_GetPosition(shot));
    b2DestroyWorld(world);
}

void bodies(void) { motion(), mass(), sleep(), bullet(); }
