// Values that are out of the engine's range, and that Box2D takes.
#include "report.h"

static void surfaces(void) {
    b2WorldId world = make_world(-10);
    add_ground(world);
    b2BodyId rough = add_crate(world, V(0, 0.5f)), damped = add_crate(world, V(5, 5));
    b2Shape_SetFriction(shape_of(rough), FLT_MAX), b2Body_SetFixedRotation(rough, true);
    b2Body_SetLinearDamping(damped, FLT_MAX), b2Body_SetAngularDamping(damped, FLT_MAX);
    b2Body_SetSleepThreshold(rough, -1), run(world, 3);
    b2Body_SetLinearVelocity(rough, V(3, 0)), b2Body_SetLinearVelocity(damped, V(3, 0));
    run(world, 20), NEAR(0.02, b2Body_GetPosition(rough)), NEAR(1e-3, b2Body_GetPosition(damped));
    b2Shape_SetRestitution(shape_of(rough), 50), SAME(b2Shape_GetRestitution(shape_of(rough)));
    SAME(b2Shape_GetSurfaceMaterial(shape_of(rough)).friction);
    b2DestroyWorld(world);
}

static void motors(float speed, float strength) {
    b2WorldId world = make_world(0);
    b2BodyId ground = add_body(world, b2_staticBody, V(0, 0));
    b2RevoluteJointDef hinge = b2DefaultRevoluteJointDef();
    hinge.bodyIdA = ground, hinge.bodyIdB = add_crate(world, V(0, 0));
    hinge.enableMotor = true, hinge.motorSpeed = speed, hinge.maxMotorTorque = strength;
    b2JointId turning = b2CreateRevoluteJoint(world, &hinge);
    b2PrismaticJointDef slider = b2DefaultPrismaticJointDef();
    slider.bodyIdA = ground, slider.bodyIdB = add_crate(world, V(0, 5));
    slider.localAnchorA = V(0, 5), slider.enableMotor = true;
    b2JointId sliding = b2CreatePrismaticJoint(world, &slider);
    b2PrismaticJoint_SetMaxMotorForce(sliding, strength);
    b2PrismaticJoint_SetMotorSpeed(sliding, speed), run(world, 40);
    NEAR(0.01, b2Body_GetAngularVelocity(hinge.bodyIdB));
    NEAR(0.01, b2Body_GetLinearVelocity(slider.bodyIdB));
    SAME(b2RevoluteJoint_GetMaxMotorTorque(turning)), SAME(b2RevoluteJoint_GetMotorSpeed(turning));
    SAME(b2PrismaticJoint_GetMaxMotorForce(sliding)), SAME(b2PrismaticJoint_GetMotorSpeed(sliding));
    b2DestroyWorld(world);
}

// Such a joint only brakes.
static void no_correction(float factor) {
    b2WorldId world = make_world(0);
    b2MotorJointDef def = b2DefaultMotorJointDef();
    def.bodyIdA = add_body(world, b2_staticBody, V(0, 0)), def.bodyIdB = add_crate(world, V(3, 0));
    def.maxForce = 4, def.correctionFactor = factor;
    b2CreateMotorJoint(world, &def), b2Body_SetLinearVelocity(def.bodyIdB, V(0, 2));
    run(world, 60), NEAR(0.01, b2Body_GetPosition(def.bodyIdB));
    b2DestroyWorld(world);
}

static void explosion(void) {
    b2WorldId world = make_world(0);
    b2Filter filters[] = {{1, 0, 0}, {2, 0, 0}, {0, 1, 0}};
    b2BodyId bodies[2 * COUNT(filters)];
    for (int i = 0; i < COUNT(bodies); i++) {
        bodies[i] = (i & 1 ? add_ball : add_crate)(world, V(2 + 2 * i, 0));
        b2Shape_SetFilter(shape_of(bodies[i]), filters[i / 2]);
    }
    b2ExplosionDef def = b2DefaultExplosionDef();
    def.radius = 20, def.impulsePerLength = 1, def.maskBits = 1;
    b2World_Explode(world, &def);
    for (int i = 0; i < COUNT(bodies); i++) NEAR(1e-3, b2Body_GetLinearVelocity(bodies[i]));
    b2DestroyWorld(world);
}

void extremes(void) {
    surfaces(), explosion(), no_correction(0), no_correction(-0.0f);
    motors(2, -1), motors(-2, -1), motors(0, -1), motors(FLT_MAX, 1);
}
