// Shapes and chains.
#include "report.h"

static void settings(void) {
    b2WorldId world = make_world(-10);
    b2BodyId body = add_body(world, b2_dynamicBody, V(1, 2));
    b2Body_SetTransform(body, V(1, 2), b2MakeRot(0.5f));
    b2ShapeDef def = b2DefaultShapeDef();
    def.userData = (void*)5, def.density = 3, def.filter.groupIndex = -2;
    def.material = (b2SurfaceMaterial){0.1f, 0.2f, 0.3f, 0.4f, -5, b2_colorPlum};
    b2Circle circle = {{0.1f, 0}, 0.6f};
    b2Capsule capsule = {{-1, 0}, {1, 0.1f}, 0.3f}, round = {{0, 0}, {0.001f, 0}, 0.3f};
    b2Segment segment = {{-1, 0.1f}, {1, 0}};
    b2Polygon polygon = b2MakeOffsetBox(1, 0.3f, V(0.2f, 0), b2MakeRot(0.1f));
    b2CreateCircleShape(body, &def, &circle), b2CreateCapsuleShape(body, &def, &capsule);
    b2CreateSegmentShape(body, &def, &segment), b2CreateCapsuleShape(body, &def, &round);
    b2ShapeId shape = b2CreatePolygonShape(body, &def, &polygon), all[8];

    SAME(b2Body_GetShapeCount(body)), SAME(b2Body_GetShapes(body, all, 2));
    for (int i = 0, count = b2Body_GetShapes(body, all, COUNT(all)); i < count; i++) {
        SAME(all[i]), SAME(b2Shape_GetType(all[i])), SAME(b2Shape_GetAABB(all[i]));
        SAME(b2Shape_TestPoint(all[i], V(1.1f, 2.2f))),
            SAME(b2Shape_GetClosestPoint(all[i], V(0, 5)));
        SAME(b2Shape_RayCast(all[i], &(b2RayCastInput){{1.1f, 6}, {0, -9}, 1}));
    }
    NEAR(0, b2Shape_GetPolygon(shape).vertices[2]);
    SAME(b2Shape_GetBody(shape)), SAME(b2Shape_GetWorld(shape).index1),
        SAME(b2Shape_IsSensor(shape));
    SAME(b2Shape_GetParentChain(shape).index1), SAME(b2Shape_GetDensity(shape));
    SAME(b2Shape_GetUserData(shape)), SAME(b2Shape_GetFilter(shape).groupIndex);
    b2Shape_SetUserData(shape, (void*)6), SAME(b2Shape_GetUserData(shape));
    b2Shape_SetFriction(shape, 0.7f), SAME(b2Shape_GetFriction(shape));
    b2Shape_SetRestitution(shape, 0.8f), SAME(b2Shape_GetRestitution(shape));
    SAME(b2Shape_GetMaterial(shape)), b2Shape_SetMaterial(shape, 9);
    b2SurfaceMaterial material = b2Shape_GetSurfaceMaterial(shape);
    SAME(material.rollingResistance), SAME(material.tangentSpeed), SAME(material.userMaterialId);
    SAME(material.customColor);
    b2Shape_SetSurfaceMaterial(shape, b2DefaultSurfaceMaterial());
    SAME(b2Shape_GetSurfaceMaterial(shape).customColor), SAME(b2Shape_GetFriction(shape));
    b2Shape_SetFilter(shape, b2DefaultFilter()), SAME(b2Shape_GetFilter(shape).groupIndex);
    for (int on = 1; on >= 0; on--) {
        b2Shape_EnableSensorEvents(shape, on), SAME(b2Shape_AreSensorEventsEnabled(shape));
        b2Shape_EnableContactEvents(shape, on), SAME(b2Shape_AreContactEventsEnabled(shape));
        b2Shape_EnablePreSolveEvents(shape, on), SAME(b2Shape_ArePreSolveEventsEnabled(shape));
        b2Shape_EnableHitEvents(shape, on), SAME(b2Shape_AreHitEventsEnabled(shape));
    }
    b2Body_EnableContactEvents(body, true), SAME(b2Shape_AreContactEventsEnabled(all[2]));
    b2Body_EnableHitEvents(body, true), SAME(b2Shape_AreHitEventsEnabled(all[3]));

    b2Shape_SetCircle(shape, &circle), SAME(b2Shape_GetCircle(shape).center);
    b2Shape_SetCapsule(shape, &capsule), SAME(b2Shape_GetCapsule(shape).center2);
    b2Shape_SetSegment(shape, &segment), SAME(b2Shape_GetSegment(shape).point1);
    SAME(b2Shape_GetAABB(shape));
    b2Shape_SetPolygon(shape, &polygon), SAME(b2Shape_GetPolygon(shape));
    b2DestroyShape(shape, true), SAME(b2Shape_IsValid(shape)), SAME(b2Shape_IsValid(all[1]));
    b2DestroyBody(body), SAME(b2Shape_IsValid(all[1]));
    b2DestroyWorld(world);
}

static void surfaces(void) {
    b2WorldId world = make_world(-10);
    add_ground(world);
    b2BodyId slider = add_crate(world, V(-20, 0.5f)), bouncer = add_ball(world, V(0, 3));
    b2BodyId roller = add_ball(world, V(5, 0.5f)), cargo = add_crate(world, V(30, 2.5f));
    b2BodyId belt = add_box(world, b2_staticBody, V(30, 1.5f), V(9, 0.5f));
    b2BodyId unseen = add_ball(world, V(-5, 0.5f));
    b2Body_SetLinearVelocity(slider, V(5, 0)), b2Body_SetLinearVelocity(roller, V(2, 0));
    b2Shape_SetRestitution(shape_of(bouncer), 0.5f);
    b2Shape_SetSurfaceMaterial(shape_of(roller),
                               (b2SurfaceMaterial){0.6f, .rollingResistance = 0.1f});
    b2Shape_SetSurfaceMaterial(shape_of(belt), (b2SurfaceMaterial){0.6f, .tangentSpeed = 2});
    b2Shape_SetFilter(shape_of(unseen), (b2Filter){1, 2, 0});
    run(world, 63);
    NEAR(0.01, b2Body_GetPosition(slider)), NEAR(0.06, b2Body_GetPosition(bouncer));
    NEAR(0.01, b2Body_GetPosition(roller)), NEAR(0.01, b2Body_GetPosition(cargo));
    NEAR(1e-3, b2Body_GetPosition(unseen));
    b2DestroyWorld(world);
}

static void chains(void) {
    b2Vec2 points[] = {{20, 0}, {10, 0}, {2, 0}, {-10, 0.5f}, {-20, -5}};
    b2SurfaceMaterial materials[COUNT(points)];
    for (int i = 0; i < COUNT(points); i++)
        materials[i] = (b2SurfaceMaterial){0.1f * i, .customColor = i};
    for (int closed = 0; closed < 2; closed++) {
        b2WorldId world = make_world(-10);
        b2ChainDef def = b2DefaultChainDef();
        def.points = points, def.count = COUNT(points), def.isLoop = closed,
        def.userData = (void*)3;
        def.materials = materials, def.materialCount = COUNT(points);
        b2ChainId chain = b2CreateChain(add_body(world, b2_staticBody, V(0, 0)), &def);
        b2ShapeId links[8];
        SAME(b2Chain_GetSegmentCount(chain)), SAME(b2Chain_GetWorld(chain).index1);
        for (int i = 0, count = b2Chain_GetSegments(chain, links, COUNT(links)); i < count; i++) {
            b2ChainSegment link = b2Shape_GetChainSegment(links[i]);
            SAME(link.ghost1), SAME(link.segment.point1), SAME(link.ghost2), SAME(link.chainId);
            SAME(b2Shape_GetFriction(links[i])),
                SAME(b2Shape_GetSurfaceMaterial(links[i]).customColor);
            SAME(b2Shape_GetType(links[i])), SAME(b2Shape_GetUserData(links[i]));
            SAME(b2Shape_GetParentChain(links[i]).index1);
        }
        b2BodyId above = add_ball(world, V(5, 1)), beyond = add_ball(world, V(15, 1));
        run(world, 60), NEAR(5e-3, b2Body_GetPosition(above)),
            NEAR(5e-3, b2Body_GetPosition(beyond));

        SAME(b2Chain_GetFriction(chain));
        b2Chain_SetFriction(chain, 0.9f), SAME(b2Chain_GetFriction(chain));
        b2Chain_SetRestitution(chain, 0.3f), SAME(b2Chain_GetRestitution(chain));
        b2Chain_SetMaterial(chain, 4), SAME(b2Chain_GetMaterial(chain));
        SAME(b2Shape_GetFriction(links[1])), SAME(b2Shape_GetMaterial(links[1]));
        SAME(b2Chain_IsValid(chain)), b2DestroyChain(chain);
        SAME(b2Chain_IsValid(chain)), SAME(b2Shape_IsValid(links[0]));
        b2DestroyWorld(world);
    }
}

void shapes(void) { settings(), surfaces(), chains(); }
