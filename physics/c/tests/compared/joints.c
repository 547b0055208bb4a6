// Each kind of joint, between a turned static body and a crate.
#include "report.h"

static b2WorldId world;
static b2BodyId post, crate;

static void start(void) {
    if (b2World_IsValid(world)) b2DestroyWorld(world);
    world = make_world(-10);
    b2World_EnableSleeping(world, false);
    post = add_body(world, b2_staticBody, V(0, 0)), crate = add_crate(world, V(2, 0));
    b2Body_SetTransform(post, V(0, 0), b2MakeRot(0.3f));
}

#define DEF(Kind)                                                    \
    b2##Kind##JointDef def = (start(), b2Default##Kind##JointDef()); \
    def.bodyIdA = post, def.bodyIdB = crate, def.userData = (void*)11

// Sets a property, and reads it back.
#define TRY(Kind, Name, value) \
    (b2##Kind##Joint_Set##Name(joint, value), SAME(b2##Kind##Joint_Get##Name(joint)))
#define ENABLE(Kind, Name, on) \
    (b2##Kind##Joint_Enable##Name(joint, on), SAME(b2##Kind##Joint_Is##Name##Enabled(joint)))
#define SPRING(Kind) \
    (ENABLE(Kind, Spring, true), TRY(Kind, SpringHertz, 2), TRY(Kind, SpringDampingRatio, 0.6f))
#define LIMITS(Kind, lower, upper)                                              \
    (ENABLE(Kind, Limit, true), b2##Kind##Joint_SetLimits(joint, lower, upper), \
     SAME(b2##Kind##Joint_GetLowerLimit(joint)), SAME(b2##Kind##Joint_GetUpperLimit(joint)))
#define PLAY(steps) (run(world, steps), NEAR(0.01, b2Body_GetTransform(crate)))
#define LOAD() \
    (NEAR(0.2, b2Joint_GetConstraintForce(joint)), NEAR(0.2, b2Joint_GetConstraintTorque(joint)))

static void describe(b2JointId joint) {
    SAME(b2Joint_GetType(joint)), SAME(b2Joint_GetBodyA(joint)), SAME(b2Joint_GetBodyB(joint));
    SAME(b2Joint_GetWorld(joint).index1), SAME(b2Joint_GetUserData(joint));
    SAME(b2Joint_GetLocalAnchorA(joint)), SAME(b2Joint_GetLocalAnchorB(joint));
    SAME(b2Joint_GetReferenceAngle(joint)), SAME(b2Joint_GetLocalAxisA(joint));
    SAME(b2Joint_GetCollideConnected(joint));
}

static void distance(void) {
    DEF(Distance);
    b2Body_SetAngularDamping(crate, 5);
    def.length = 2.3f, def.localAnchorB = V(0.3f, 0);
    b2JointId joint = b2CreateDistanceJoint(world, &def);
    describe(joint), PLAY(30), NEAR(1e-3, b2DistanceJoint_GetCurrentLength(joint));
    TRY(Distance, Length, 0.001f), TRY(Distance, Length, 2), SPRING(Distance), PLAY(20);
    ENABLE(Distance, Limit, true), b2DistanceJoint_SetLengthRange(joint, 2.5f, 1);
    SAME(b2DistanceJoint_GetMinLength(joint)), SAME(b2DistanceJoint_GetMaxLength(joint));
    ENABLE(Distance, Motor, true), TRY(Distance, MotorSpeed, 0.5f), TRY(Distance, MaxMotorForce, 5);
    PLAY(10), NEAR(0.1, b2DistanceJoint_GetMotorForce(joint));
}

static void revolute(void) {
    DEF(Revolute);
    def.localAnchorB = V(-2, 0), def.referenceAngle = -0.2f;
    def.lowerAngle = -B2_PI, def.upperAngle = B2_PI;
    b2JointId joint = b2CreateRevoluteJoint(world, &def);
    describe(joint), NEAR(1e-3, b2RevoluteJoint_GetAngle(joint)), PLAY(20);
    LIMITS(Revolute, -0.8f, 0.5f), PLAY(60), LOAD(), NEAR(5e-3, b2RevoluteJoint_GetAngle(joint));
    NEAR(2e-3, b2Joint_GetLinearSeparation(joint)), NEAR(2e-3, b2Joint_GetAngularSeparation(joint));
    SPRING(Revolute), TRY(Revolute, TargetAngle, 0.4f), PLAY(30);
    ENABLE(Revolute, Motor, true), TRY(Revolute, MotorSpeed, 0.5f),
        TRY(Revolute, MaxMotorTorque, 90);
    PLAY(30), NEAR(0.3, b2RevoluteJoint_GetMotorTorque(joint));
}

static void prismatic(void) {
    DEF(Prismatic);
    def.localAxisA = V(0.8f, -0.6f), def.referenceAngle = -0.3f;
    def.localAnchorA = b2Body_GetLocalPoint(post, V(2, 0));
    b2JointId joint = b2CreatePrismaticJoint(world, &def);
    describe(joint), PLAY(20), LOAD();
    NEAR(2e-3, b2PrismaticJoint_GetTranslation(joint)),
        NEAR(5e-3, b2PrismaticJoint_GetSpeed(joint));
    LIMITS(Prismatic, -1, 0.5f), PLAY(40);
    ENABLE(Prismatic, Motor, true), TRY(Prismatic, MotorSpeed, -1),
        TRY(Prismatic, MaxMotorForce, 50);
    PLAY(30), NEAR(0.05, b2PrismaticJoint_GetMotorForce(joint));
    ENABLE(Prismatic, Motor, false), SPRING(Prismatic), TRY(Prismatic, TargetTranslation, -0.5f),
        PLAY(60);
    b2Joint_SetLocalAxisA(joint, V(1, 0)), b2Joint_SetReferenceAngle(joint, -0.2f), describe(joint),
        PLAY(90);
}

static void wheel(void) {
    DEF(Wheel);
    def.localAnchorA = b2Body_GetLocalPoint(post, V(2, 0));
    b2JointId joint = b2CreateWheelJoint(world, &def);
    describe(joint), PLAY(30), SPRING(Wheel), LIMITS(Wheel, -0.03f, 0.1f);
    ENABLE(Wheel, Motor, true), TRY(Wheel, MotorSpeed, 5), TRY(Wheel, MaxMotorTorque, 0.5f);
    PLAY(60), NEAR(0.01, b2WheelJoint_GetMotorTorque(joint)),
        NEAR(0.2, b2Joint_GetConstraintTorque(joint));
}

static void weld(void) {
    DEF(Weld);
    def.localAnchorB = V(-2, 0), def.referenceAngle = -0.3f;
    b2JointId joint = b2CreateWeldJoint(world, &def);
    describe(joint), PLAY(60), LOAD();
    TRY(Weld, LinearHertz, 3), TRY(Weld, LinearDampingRatio, 0.9f);
    TRY(Weld, AngularHertz, 8), TRY(Weld, AngularDampingRatio, 1), PLAY(120);
    b2Joint_SetLocalAnchorA(joint, V(0, 0.2f)), b2Joint_SetLocalAnchorB(joint, V(-1.8f, 0));
    describe(joint), PLAY(120);
}

static void motor(void) {
    DEF(Motor);
    def.linearOffset = V(1, 1), def.angularOffset = 0.5f, def.maxForce = def.maxTorque = 1000;
    def.correctionFactor = 0.05f;
    b2JointId joint = b2CreateMotorJoint(world, &def);
    describe(joint), PLAY(3), PLAY(60), LOAD();
    TRY(Motor, LinearOffset, V(-1, 2)), TRY(Motor, AngularOffset, -1), TRY(Motor, MaxForce, 30);
    TRY(Motor, MaxTorque, 2), TRY(Motor, CorrectionFactor, 0.02f), PLAY(20);
    for (int i = 0; i < 20; i++) b2World_Step(world, 2 * DT, 3);
    PLAY(0);
    TRY(Motor, CorrectionFactor, -1), b2Body_SetLinearVelocity(crate, V(5, 0)), PLAY(30);
}

static void mouse(void) {
    DEF(Mouse);
    def.target = V(2, 0), def.maxForce = 1000;
    b2JointId joint = b2CreateMouseJoint(world, &def);
    b2Body_SetAngularVelocity(crate, 5);
    describe(joint), TRY(Mouse, Target, V(3, 1)), PLAY(5), PLAY(55);
    NEAR(0.01, b2Body_GetAngularVelocity(crate));
    TRY(Mouse, SpringHertz, 1), TRY(Mouse, SpringDampingRatio, 0.5f), TRY(Mouse, MaxForce, 15);
    TRY(Mouse, Target, V(0, 0)), PLAY(30);
}

static void common(void) {
    DEF(Filter);
    def.bodyIdA = add_box(world, b2_staticBody, V(2, -1.5f), V(1, 1));
    b2JointId joint = b2CreateFilterJoint(world, &def), listed[2];
    describe(joint), PLAY(10);
    SAME(b2Body_GetJointCount(crate)), SAME(b2Body_GetJoints(crate, listed, 2)),
        SAME(listed[0].index1);
    b2Joint_SetUserData(joint, (void*)12), SAME(b2Joint_GetUserData(joint));
    b2Joint_SetCollideConnected(joint, true), SAME(b2Joint_GetCollideConnected(joint)), PLAY(60);
    float hertz, ratio;
    b2Joint_GetConstraintTuning(joint, &hertz, &ratio), SAME(hertz), SAME(ratio);
    b2Joint_SetConstraintTuning(joint, 20, 1), b2Joint_GetConstraintTuning(joint, &hertz, &ratio);
    SAME(hertz), SAME(ratio), SAME(b2Joint_IsValid(joint));
    b2DestroyJoint(joint), SAME(b2Joint_IsValid(joint)), SAME(b2Body_GetJointCount(crate));
}

static void sleep(void) {
    DEF(Revolute);
    b2World_EnableSleeping(world, true), b2Body_SetAwake(crate, false);
    def.localAnchorB = V(-2, 0);
    b2JointId joint = b2CreateRevoluteJoint(world, &def);
    b2RevoluteJoint_EnableMotor(joint, true), b2RevoluteJoint_SetMotorSpeed(joint, 1);
    PLAY(30), SAME(b2Body_IsAwake(crate));
    b2RevoluteJoint_SetMaxMotorTorque(joint, 90), PLAY(30), SAME(b2Body_IsAwake(crate));
    b2Joint_WakeBodies(joint), SAME(b2Body_IsAwake(crate)), PLAY(30);
}

void joints(void) {
    distance(), revolute(), prismatic(), wheel(), weld(), motor(), mouse(), common(), sleep();
    b2DestroyWorld(world);
}
