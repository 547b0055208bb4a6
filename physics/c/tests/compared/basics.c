// Hooks, clocks, arithmetic and defaults.
#include <stdlib.h>

#include "report.h"

static int live_blocks, all_blocks, asserted_line;

static void* allocate(unsigned size, int alignment) {
    live_blocks++, all_blocks++;
    return aligned_alloc(alignment, size);
}

static void release(void* block) { live_blocks--, free(block); }

static int on_assert(const char* condition, const char* file, int line) {
    // Throng gives no line. Box2D's own asserts, such as that on a hinge's limits of ±π, are let
    // pass, as its usual builds have none.
    if (line == 0) fprintf(stderr, "%s was refused: %s\n", file, condition), exit(1);
    asserted_line = line;
    return 0;
}

static void hooks(void) {
    b2SetAssertFcn(on_assert);
    SAME(b2InternalAssertFcn("the assert function is called", "basics.c", 7));
    SAME(asserted_line);

    b2SetAllocator(allocate, release);
    b2WorldId world = make_world(-10);
    add_ground(world), add_crate(world, V(0, 1)), run(world, 30);
    SAME(b2GetByteCount() > 0 && live_blocks > 0);
    b2DestroyWorld(world);
    SAME(all_blocks > 0 && live_blocks == 0);
    b2SetAllocator(NULL, NULL);

    b2Version version = b2GetVersion();
    SAME(100 * version.major + 10 * version.minor + version.revision);
    SAME(b2Hash(B2_HASH_INIT, (const uint8_t*)"a crowd", 7));
    uint64_t start = b2GetTicks(), lap = start;
    while (b2GetMilliseconds(start) < 2) b2Yield();
    SAME(b2GetMillisecondsAndReset(&lap) >= 2 && lap > start);
}

static void exported_arithmetic(void) {
    for (float angle = -7; angle < 7; angle += 0.37f) {
        SAME(b2MakeRot(angle));
        NEAR(1e-4, b2Atan2(sinf(angle), cosf(angle)));
    }
    SAME(b2Atan2(0, 0));
    SAME(b2ComputeRotationBetweenUnitVectors(V(0.6f, 0.8f), V(0, -1)));
    float numbers[] = {0, 1, 1.0002f, 1.001f, FLT_MAX, INFINITY, NAN};
    for (int i = 0; i < COUNT(numbers); i++) {
        float x = numbers[i];
        SAME(b2IsValidFloat(x)), SAME(b2IsValidVec2(V(0, x)));
        SAME(b2IsValidRotation((b2Rot){x, 0})), SAME(b2IsValidPlane((b2Plane){{x, 0}, 2}));
        SAME(b2IsValidAABB((b2AABB){{1, 0}, {x, 1}}));
        SAME(b2IsValidRay(&(b2RayCastInput){{0, 0}, {1, 0}, x}));
    }
}

// These test our headers against Box2D's.
static void inline_arithmetic(void) {
    b2Vec2 a = {1.5f, -2}, b = {0.25f, 3}, points[] = {{1, 2}, {-3, 5}, {4, -1}};
    b2Rot q = {0.6f, 0.8f}, r = {-0.28f, 0.96f};
    b2Transform s = {a, q}, t = {b, r};
    b2Mat22 m = {a, b};
    b2AABB big = {{-2, -2}, {3, 3}}, small = {{0, 0}, {1, 2}}, far = {{5, 0}, {6, 1}};
    float length;
    SAME(b2MinInt(2, -3)), SAME(b2MaxInt(2, -3)), SAME(b2AbsInt(-3)), SAME(b2ClampInt(9, 1, 4));
    SAME(b2MinFloat(2, -3)), SAME(b2MaxFloat(2, -3)), SAME(b2AbsFloat(-3));
    SAME(b2ClampFloat(-9, 1, 4)), SAME(b2UnwindAngle(10)), SAME(b2SpringDamper(2, 0.5f, 1, 3, DT));
    SAME(b2Add(a, b)), SAME(b2Sub(a, b)), SAME(b2Neg(a)), SAME(b2Mul(a, b)), SAME(b2MulSV(3, a));
    SAME(b2MulAdd(a, 3, b)), SAME(b2MulSub(a, 3, b)), SAME(b2Lerp(a, b, 0.3f)), SAME(b2Dot(a, b));
    SAME(b2Cross(a, b)), SAME(b2CrossVS(a, 2)), SAME(b2CrossSV(2, a)), SAME(b2LeftPerp(a));
    SAME(b2RightPerp(a)), SAME(b2Abs(a)), SAME(b2Min(a, b)), SAME(b2Max(a, b));
    SAME(b2Clamp(a, V(0, 0), V(1, 1))), SAME(b2Length(a)), SAME(b2LengthSquared(a));
    SAME(b2Distance(a, b)), SAME(b2DistanceSquared(a, b)), SAME(b2Normalize(a));
    SAME(b2Normalize(b2Vec2_zero)), SAME(b2IsNormalized(a)), SAME(b2IsNormalized(V(0, 1)));
    SAME(b2GetLengthAndNormalize(&length, b)), SAME(length);
    SAME(b2NormalizeRot((b2Rot){3, 4})), SAME(b2IntegrateRotation(q, 0.1f));
    SAME(b2IsNormalizedRot(q)), SAME(b2NLerp(q, r, 0.3f)), SAME(b2ComputeAngularVelocity(q, r, 9));
    NEAR(1e-4, b2Rot_GetAngle(q)), NEAR(1e-4, b2RelativeAngle(q, r));
    SAME(b2Rot_GetXAxis(q)), SAME(b2Rot_GetYAxis(q)), SAME(b2MulRot(q, r)), SAME(b2InvMulRot(q, r));
    SAME(b2RotateVector(q, a)), SAME(b2InvRotateVector(q, a)), SAME(b2TransformPoint(s, b));
    SAME(b2InvTransformPoint(s, b)), SAME(b2MulTransforms(s, t)), SAME(b2InvMulTransforms(s, t));
    SAME(b2MulMV(m, a)), SAME(b2Solve22(m, V(1, 2))), SAME(b2Solve22(b2Mat22_zero, a));
    SAME(b2GetInverse22(m).cx), SAME(b2GetInverse22(m).cy), SAME(b2MakeAABB(points, 3, 0.5f));
    SAME(b2AABB_Contains(big, small)), SAME(b2AABB_Contains(small, big));
    SAME(b2AABB_Overlaps(big, small)), SAME(b2AABB_Overlaps(big, far)), SAME(b2AABB_Center(far));
    SAME(b2AABB_Extents(small)), SAME(b2AABB_Union(small, far));
    SAME(b2PlaneSeparation((b2Plane){{0.6f, 0.8f}, 1}, b)), SAME(b2Transform_identity);

    uint64_t bits = 0x0000001200340056;
    SAME(b2LoadBodyId(bits).world0), SAME(b2LoadBodyId(bits).generation), SAME(b2LoadBodyId(bits));
    SAME(b2StoreBodyId(b2LoadBodyId(bits)) == bits && b2StoreShapeId(b2LoadShapeId(bits)) == bits);
    SAME(b2StoreChainId(b2LoadChainId(bits)) == bits &&
         b2StoreJointId(b2LoadJointId(bits)) == bits);
    SAME(b2LoadWorldId(0x20003).index1), SAME(b2StoreWorldId(b2LoadWorldId(0x20003)));
    bool are_null = B2_IS_NULL(b2_nullBodyId) && B2_ID_EQUALS(b2_nullShapeId, b2_nullShapeId);
    SAME(are_null);
}

// The fields of every default are compared by `abi.py`.
static void units(void) {
    b2SetLengthUnitsPerMeter(64);
    SAME(b2GetLengthUnitsPerMeter());
    SAME(b2DefaultWorldDef().maximumLinearSpeed), SAME(b2DefaultWorldDef().maxContactPushSpeed);
    SAME(b2DefaultBodyDef().sleepThreshold), SAME(b2DefaultDistanceJointDef().maxLength);
    b2WorldId world = make_world(-640);
    add_box(world, b2_staticBody, V(0, -64), V(640, 64));
    b2BodyId crate = add_box(world, b2_dynamicBody, V(0, 200), V(32, 32));
    run(world, 120);
    NEAR(0.3, b2Body_GetPosition(crate)), SAME(b2Body_IsAwake(crate));
    NEAR(0.3, b2Body_ComputeAABB(crate));
    b2DestroyWorld(world);
    b2SetLengthUnitsPerMeter(1);
}

void basics(void) { hooks(), exported_arithmetic(), inline_arithmetic(), units(); }
