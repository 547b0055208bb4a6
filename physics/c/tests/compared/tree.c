// The dynamic tree. Its layout and its proxies' ids are not promised, so only user data is
// compared.
#include "report.h"

enum { SIDE = 12 };

static b2AABB cell(int index, float shift) {
    b2Vec2 corner = {2.0f * (index % SIDE) + shift, 2.0f * (index / SIDE)};
    return (b2AABB){corner, b2Add(corner, V(1, 1))};
}

static bool add_up(int proxy, uint64_t data, void* sum) {
    return *(double*)sum += data * data, true;
}
static bool stop(int proxy, uint64_t data, void* count) { return ++*(double*)count, false; }

static float nearest_on_ray(const b2RayCastInput* input, int proxy, uint64_t data, void* nearest) {
    b2Polygon box = b2MakeOffsetBox(0.5f, 0.5f, b2AABB_Center(cell(data, 0)), b2Rot_identity);
    b2CastOutput hit = b2RayCastPolygon(input, &box);
    if (hit.hit) *(double*)nearest = data;
    return hit.hit ? hit.fraction : input->maxFraction;
}

static float add_swept(const b2ShapeCastInput* input, int proxy, uint64_t data, void* sum) {
    return add_up(proxy, data, sum), input->maxFraction;
}

static void search(const b2DynamicTree* tree) {
    b2AABB region = {{3.5f, 2.5f}, {12.5f, 9.5f}};
    double all = 0, odd = 0, first = 0, nearest = 0, swept = 0;
    b2DynamicTree_Query(tree, region, UINT64_MAX, add_up, &all);
    b2DynamicTree_Query(tree, region, 2, add_up, &odd);
    b2DynamicTree_Query(tree, region, UINT64_MAX, stop, &first);
    b2DynamicTree_RayCast(tree, &(b2RayCastInput){{40, 6.5f}, {-50, 0}, 1}, 1, nearest_on_ray,
                          &nearest);
    b2ShapeCastInput sweep = {b2MakeProxy(&V(-3, 5.5f), 1, 0.7f), {12.5f, 0}, 1, false};
    b2DynamicTree_ShapeCast(tree, &sweep, UINT64_MAX, add_swept, &swept);
    SAME(all), SAME(odd), SAME(first), SAME(nearest), SAME(swept);
    SAME(b2DynamicTree_GetProxyCount(tree)), SAME(tree->proxyCount), SAME(tree->nodeCount);
    b2DynamicTree_Validate(tree);
}

void tree(void) {
    b2DynamicTree tree = b2DynamicTree_Create();
    SAME(b2DynamicTree_GetRootBounds(&tree)), SAME(b2DynamicTree_GetHeight(&tree));
    int ids[SIDE * SIDE];
    for (int i = 0; i < COUNT(ids); i++)
        ids[i] = b2DynamicTree_CreateProxy(&tree, cell(i, 0), 1 + i % 2, i);
    search(&tree);
    for (int i = 0; i < COUNT(ids); i += 5) b2DynamicTree_DestroyProxy(&tree, ids[i]);
    b2DynamicTree_MoveProxy(&tree, ids[26], cell(26, 40));
    b2DynamicTree_EnlargeProxy(&tree, ids[1], (b2AABB){{2, 0}, {4, 4}});
    b2DynamicTree_SetCategoryBits(&tree, ids[27], 4);
    search(&tree);
    SAME(b2DynamicTree_GetCategoryBits(&tree, ids[27])),
        SAME(b2DynamicTree_GetUserData(&tree, ids[27]));
    SAME(b2DynamicTree_GetAABB(&tree, ids[1])), SAME(b2DynamicTree_Rebuild(&tree, true));
    b2DynamicTree_ValidateNoEnlarged(&tree);
    search(&tree);
    SAME(b2DynamicTree_GetRootBounds(&tree)), NEAR(2, b2DynamicTree_GetHeight(&tree));
    NEAR(1, b2DynamicTree_GetAreaRatio(&tree)), SAME(b2DynamicTree_GetByteCount(&tree) > 4000);
    b2DynamicTree_Destroy(&tree);
}
