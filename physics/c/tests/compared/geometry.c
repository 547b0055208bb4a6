// The functions that need no world.
#include "report.h"

static const b2Circle circle = {{0.2f, 0.1f}, 0.5f};
static const b2Capsule capsule = {{-0.6f, 0}, {0.7f, 0.2f}, 0.3f};
static const b2Segment segment = {{2, -0.1f}, {-2, 0.1f}};
static const b2Vec2 cloud[] = {{1, 1}, {0, 0}, {2, 0}, {1, 0.001f}, {0, 1.5f}, {0.01f, 0}, {1, -1}};

static void polygons(void) {
    b2Hull hull = b2ComputeHull(cloud, COUNT(cloud));
    b2Rot turn = b2MakeRot(0.7f);
    SAME(hull.count), SAME(b2ValidateHull(&hull));
    b2Polygon made[] = {
        b2MakePolygon(&hull, 0),
        b2MakePolygon(&hull, 0.2f),
        b2MakeOffsetPolygon(&hull, V(1, 2), turn),
        b2MakeOffsetRoundedPolygon(&hull, V(1, 2), turn, 0.1f),
        b2MakeSquare(0.4f),
        b2MakeBox(1, 0.25f),
        b2MakeRoundedBox(1, 0.25f, 0.3f),
        b2MakeOffsetBox(1, 0.25f, V(-1, 0.5f), turn),
        b2MakeOffsetRoundedBox(1, 0.25f, V(-1, 0.5f), turn, 0.1f),
    };
    b2Transform pose = {{3, -1}, turn};
    for (int i = 0; i < COUNT(made); i++) {
        SAME(made[i]), SAME(b2TransformPolygon(pose, &made[i]));
        SAME(b2ComputePolygonMass(&made[i], 2)), SAME(b2ComputePolygonAABB(&made[i], pose));
        SAME(b2PointInPolygon(V(0.5f, 0.3f), &made[i]));
    }
    for (float gap = 0.004f; gap < 0.03f; gap += 0.005f) {
        SAME(b2ComputeHull((b2Vec2[]){{0, 0}, {1, -gap}, {2, 0}, {1, 1}}, 4).count);
        SAME(b2ComputeHull((b2Vec2[]){{0, 0}, {0.8f * gap, -0.6f * gap}, {1, 5}, {5, 1}}, 4).count);
    }
    SAME(b2ComputeHull((b2Vec2[]){{0, 0}, {1, 1}, {2, 2}}, 3).count);
    SAME(b2ComputeHull(cloud, 2).count);
    SAME(b2ComputeHull((b2Vec2[]){{1, -1}, {1, 1}, {-1, 1}, {-1, -1}}, 4).points[0]);
    SAME(b2ValidateHull(&(b2Hull){{{0, 0}, {0, 1}, {1, 0}}, 3}));

    SAME(b2ComputeCircleMass(&circle, 2)), SAME(b2ComputeCapsuleMass(&capsule, 2));
    SAME(b2ComputeCircleAABB(&circle, pose)), SAME(b2ComputeCapsuleAABB(&capsule, pose));
    SAME(b2ComputeSegmentAABB(&segment, pose));
    for (float x = 0; x < 1.3f; x += 0.4f) {
        SAME(b2PointInCircle(V(x, 0.2f), &circle)), SAME(b2PointInCapsule(V(x, 0.2f), &capsule));
    }
}

static void casts(void) {
    b2Polygon box = b2MakeBox(1, 0.5f), pillow = b2MakeRoundedBox(1, 0.5f, 0.1f);
    b2RayCastInput rays[] = {
        {{-0.5f, 3}, {1, -6}, 1},    {{0.5f, -3}, {-0.4f, 6}, 1}, {{0.1f, 0.2f}, {5, 0}, 1},
        {{-0.5f, 3}, {1, -6}, 0.1f}, {{-3, 3}, {6, 0}, 1},
    };
    for (int i = 0; i < COUNT(rays); i++) {
        b2RayCastInput* ray = &rays[i];
        SAME(b2RayCastCircle(ray, &circle)), SAME(b2RayCastCapsule(ray, &capsule));
        SAME(b2RayCastSegment(ray, &segment, false)), SAME(b2RayCastSegment(ray, &segment, true));
        SAME(b2RayCastPolygon(ray, &box));
        // Box2D stops a ray a slop inside a rounded polygon.
        NEAR(2e-3, b2RayCastPolygon(ray, &pillow));
    }
    b2Vec2 wedge[] = {{0, 0}, {0.3f, 0.4f}, {-0.2f, 0.5f}};
    for (int count = 1; count <= 3; count++) {
        for (float radius = 0; radius < 0.3f; radius += 0.2f) {
            b2ShapeProxy proxy = b2MakeOffsetProxy(wedge, count, radius, V(0, 3), b2MakeRot(0.1f));
            b2ShapeCastInput input = {proxy, {0.3f, -5}, 1, false};
            NEAR(3e-3, b2ShapeCastCircle(&input, &circle));
            NEAR(3e-3, b2ShapeCastCapsule(&input, &capsule));
            NEAR(3e-3, b2ShapeCastSegment(&input, &segment));
            NEAR(3e-3, b2ShapeCastPolygon(&input, &pillow));
        }
    }
    b2ShapeProxy wall = b2MakeProxy(box.vertices, 4, 0), ball = b2MakeProxy(wedge, 1, 0.5f);
    float starts[] = {-9, -3, -1.5f, -1.49f, -1.2f, -0.5f};
    for (int i = 0; i < COUNT(starts); i++) {
        b2Transform start = {{starts[i], 0.1f}, b2Rot_identity};
        b2ShapeCastPairInput pair = {wall, ball, b2Transform_identity, start, {4, 0}, 1, false};
        SAME(b2ShapeCast(&pair));
        pair.canEncroach = true;
        SAME(b2ShapeCast(&pair));

        b2SimplexCache cache = b2_emptySimplexCache;
        b2DistanceInput gap = {wall, ball, b2Transform_identity, start, i % 2};
        b2DistanceOutput found = b2ShapeDistance(&gap, &cache, NULL, 0);
        SAME(found.distance), SAME(found.pointA), SAME(found.pointB), SAME(found.normal);

        b2Sweep still = {.q1 = b2Rot_identity, .q2 = b2MakeRot(0.2f)};
        b2Sweep flight = {{0.1f, 0}, start.p, {starts[i] + 4, 0}, b2Rot_identity, b2MakeRot(0.3f)};
        b2TOIOutput impact = b2TimeOfImpact(&(b2TOIInput){wall, ball, still, flight, 1});
        SAME(impact.state), NEAR(1e-3, impact.fraction), SAME(b2GetSweepTransform(&flight, 0.3f));
    }
    b2SegmentDistanceResult nearest = b2SegmentDistance(V(0, 0), V(2, 0), V(0.5f, 1), V(3, 4));
    SAME(nearest.closest1), SAME(nearest.closest2), SAME(nearest.fraction1);
    SAME(nearest.fraction2), SAME(nearest.distanceSquared);
}

static void manifolds(void) {
    b2Polygon box = b2MakeBox(1, 0.4f), crate = b2MakeSquare(0.45f);
    b2Capsule bar = {{-1, 0}, {1, 0}, 0.3f}, pill = {{-0.4f, 0}, {0.4f, 0}, 0.45f};
    b2Circle ball = {{0, 0}, 0.45f};
    b2Segment floor = {{2, 0.35f}, {-2, 0.35f}};
    b2ChainSegment link = {{3, 0.35f}, floor, {-3, 0.35f}, 0};
    b2Transform a = {{5, 1}, b2MakeRot(0.4f)};
    for (float height = 0.7f; height < 1.3f; height += 0.5f) {
        b2Transform b = b2MulTransforms(a, (b2Transform){{0.2f, height}, b2MakeRot(0.02f)});
        b2SimplexCache first = b2_emptySimplexCache, second = b2_emptySimplexCache;
        NEAR(1e-3, b2CollideCircles(&ball, a, &ball, b));
        NEAR(1e-3, b2CollideCapsuleAndCircle(&bar, a, &ball, b));
        NEAR(1e-3, b2CollideSegmentAndCircle(&floor, a, &ball, b));
        NEAR(1e-3, b2CollidePolygonAndCircle(&box, a, &ball, b));
        NEAR(1e-3, b2CollideCapsules(&bar, a, &pill, b));
        NEAR(1e-3, b2CollideSegmentAndCapsule(&floor, a, &pill, b));
        NEAR(1e-3, b2CollidePolygonAndCapsule(&box, a, &pill, b));
        NEAR(1e-3, b2CollidePolygons(&box, a, &crate, b));
        NEAR(1e-3, b2CollideSegmentAndPolygon(&floor, a, &crate, b));
        NEAR(1e-3, b2CollideChainSegmentAndCircle(&link, a, &ball, b));
        NEAR(1e-3, b2CollideChainSegmentAndCapsule(&link, a, &pill, b, &first));
        NEAR(1e-3, b2CollideChainSegmentAndPolygon(&link, a, &crate, b, &second));
    }
}

static void planes(void) {
    b2CollisionPlane corner[] = {
        {{{0, 1}, 0.1f}, FLT_MAX, 0, true},
        {{{-1, 0}, 0.05f}, FLT_MAX, 0, true},
        {{{0.6f, 0.8f}, -3}, FLT_MAX, 0, true},
    };
    for (int soft = 0; soft < 2; soft++) {
        NEAR(5e-3, b2SolvePlanes(V(1, -1), corner, 3).translation);
        for (int i = 0; i < 3; i++) NEAR(5e-3, corner[i].push);
        SAME(b2ClipVector(V(2, -3), corner, 3));
        corner[1].pushLimit = 0.2f, corner[1].clipVelocity = false;
    }
}

void geometry(void) { polygons(), casts(), manifolds(), planes(); }
