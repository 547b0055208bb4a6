// Geometry, and the functions that need no world.
//
// Part of Throng, and generated from its source.

#pragma once

#include "math_functions.h"

#define B2_MAX_POLYGON_VERTICES 8

struct b2TreeNode;

typedef struct b2Circle b2Circle;
typedef struct b2Capsule b2Capsule;
typedef struct b2Polygon b2Polygon;
typedef struct b2Segment b2Segment;
typedef struct b2ChainSegment b2ChainSegment;
typedef struct b2Hull b2Hull;
typedef struct b2ShapeProxy b2ShapeProxy;
typedef struct b2MassData b2MassData;
typedef struct b2RayCastInput b2RayCastInput;
typedef struct b2ShapeCastInput b2ShapeCastInput;
typedef struct b2CastOutput b2CastOutput;
typedef struct b2SegmentDistanceResult b2SegmentDistanceResult;
typedef struct b2SimplexCache b2SimplexCache;
typedef struct b2DistanceInput b2DistanceInput;
typedef struct b2DistanceOutput b2DistanceOutput;
typedef struct b2SimplexVertex b2SimplexVertex;
typedef struct b2Simplex b2Simplex;
typedef struct b2ShapeCastPairInput b2ShapeCastPairInput;
typedef struct b2Sweep b2Sweep;
typedef struct b2TOIInput b2TOIInput;
typedef struct b2TOIOutput b2TOIOutput;
typedef struct b2ManifoldPoint b2ManifoldPoint;
typedef struct b2Manifold b2Manifold;
typedef struct b2DynamicTree b2DynamicTree;
typedef struct b2TreeStats b2TreeStats;
typedef struct b2PlaneResult b2PlaneResult;
typedef struct b2CollisionPlane b2CollisionPlane;
typedef struct b2PlaneSolverResult b2PlaneSolverResult;

/// What `b2TimeOfImpact` found.
typedef enum b2TOIState
{
    /// The input was refused.
    b2_toiStateUnknown = 0,
    /// Never given.
    b2_toiStateFailed = 1,
    /// The shapes overlap at the start, even without their radii.
    b2_toiStateOverlapped = 2,
    b2_toiStateHit = 3,
    b2_toiStateSeparated = 4,
} b2TOIState;

/// Gets each proxy that a query finds. Return false to stop.
typedef bool b2TreeQueryCallbackFcn(int proxyId, uint64_t userData, void* context);

/// Gets each proxy that a ray meets. Return 0 to stop, a fraction to shorten the ray, or
/// `input->maxFraction` to go on.
typedef float b2TreeRayCastCallbackFcn(
    const b2RayCastInput* input,
    int proxyId,
    uint64_t userData,
    void* context);

/// Gets each proxy that a cast shape may meet. It answers as a `b2TreeRayCastCallbackFcn` does.
typedef float b2TreeShapeCastCallbackFcn(
    const b2ShapeCastInput* input,
    int proxyId,
    uint64_t userData,
    void* context);

/// A solid circle.
struct b2Circle
{
    b2Vec2 center;
    float radius;
};

/// All points within `radius` of the segment between two centres.
struct b2Capsule
{
    b2Vec2 center1;
    b2Vec2 center2;
    float radius;
};

/// A solid convex polygon. Make one with `b2MakeBox`, `b2MakePolygon` or their like.
struct b2Polygon
{
    /// The corners, anticlockwise.
    b2Vec2 vertices[8];
    /// The outward unit normal of the edge that starts at each corner.
    b2Vec2 normals[8];
    b2Vec2 centroid;
    /// How far the surface lies outside the corners.
    float radius;
    int count;
};

/// A line segment that collides on both sides.
struct b2Segment
{
    b2Vec2 point1;
    b2Vec2 point2;
};

/// A segment of a chain, which collides on its right, with the points before and after it.
struct b2ChainSegment
{
    b2Vec2 ghost1;
    b2Segment segment;
    b2Vec2 ghost2;
    /// The index of its chain. Prefer `b2Shape_GetParentChain`.
    int chainId;
};

/// The corners of a convex hull, anticlockwise, from `b2ComputeHull`.
struct b2Hull
{
    b2Vec2 points[8];
    int count;
};

/// Any convex shape: all within `radius` of the hull of 1 to 8 points.
struct b2ShapeProxy
{
    b2Vec2 points[8];
    int count;
    float radius;
};

/// How much a shape or a body weighs, and how that is spread.
struct b2MassData
{
    float mass;
    /// The centre of mass, in the body's frame.
    b2Vec2 center;
    /// A shape's is about its body's origin, and a body's is about its centre of mass.
    float rotationalInertia;
};

/// The ray from `origin` to `origin + maxFraction * translation`.
struct b2RayCastInput
{
    b2Vec2 origin;
    b2Vec2 translation;
    float maxFraction;
};

/// A shape that moves by up to `maxFraction * translation`.
struct b2ShapeCastInput
{
    b2ShapeProxy proxy;
    b2Vec2 translation;
    float maxFraction;
    /// Lets a rounded shape that touches at the start move a little closer.
    bool canEncroach;
};

/// Where a cast hit. The fraction and the normal are zero if it began inside the shape.
struct b2CastOutput
{
    b2Vec2 normal;
    b2Vec2 point;
    float fraction;
    /// Always 0.
    int iterations;
    bool hit;
};

/// The closest points of two segments, and how far along its segment each is.
struct b2SegmentDistanceResult
{
    b2Vec2 closest1;
    b2Vec2 closest2;
    float fraction1;
    float fraction2;
    float distanceSquared;
};

/// Not used: Throng's routines start afresh in each call.
struct b2SimplexCache
{
    uint16_t count;
    uint8_t indexA[3];
    uint8_t indexB[3];
};

/// Two placed shapes, for `b2ShapeDistance`.
struct b2DistanceInput
{
    b2ShapeProxy proxyA;
    b2ShapeProxy proxyB;
    b2Transform transformA;
    b2Transform transformB;
    /// Whether the shapes' radii count.
    bool useRadii;
};

/// The closest points of two shapes, in the world.
struct b2DistanceOutput
{
    b2Vec2 pointA;
    b2Vec2 pointB;
    /// From A to B. Zero if the shapes overlap even without their radii.
    b2Vec2 normal;
    /// Zero if they overlap.
    float distance;
    /// Always 0.
    int iterations;
    /// Always 0.
    int simplexCount;
};

/// A corner of a `b2Simplex`.
struct b2SimplexVertex
{
    b2Vec2 wA;
    b2Vec2 wB;
    b2Vec2 w;
    float a;
    int indexA;
    int indexB;
};

/// Not used: `b2ShapeDistance` does not record its iterations.
struct b2Simplex
{
    b2SimplexVertex v1;
    b2SimplexVertex v2;
    b2SimplexVertex v3;
    int count;
};

/// Two placed shapes, of which B moves by up to `maxFraction * translationB`.
struct b2ShapeCastPairInput
{
    b2ShapeProxy proxyA;
    b2ShapeProxy proxyB;
    b2Transform transformA;
    b2Transform transformB;
    b2Vec2 translationB;
    float maxFraction;
    /// Lets rounded shapes that touch at the start move a little closer.
    bool canEncroach;
};

/// A body's motion: its centre of mass goes from `c1` to `c2`, as it turns from `q1` to `q2`.
struct b2Sweep
{
    b2Vec2 localCenter;
    b2Vec2 c1;
    b2Vec2 c2;
    b2Rot q1;
    b2Rot q2;
};

/// Two moving shapes, for `b2TimeOfImpact`.
struct b2TOIInput
{
    b2ShapeProxy proxyA;
    b2ShapeProxy proxyB;
    b2Sweep sweepA;
    b2Sweep sweepB;
    float maxFraction;
};

/// Whether two moving shapes touch, and how far through their sweeps.
struct b2TOIOutput
{
    b2TOIState state;
    float fraction;
};

/// A point at which two shapes touch, or nearly do.
struct b2ManifoldPoint
{
    /// In the world, midway between the surfaces.
    b2Vec2 point;
    /// From body A to the point, along the world's axes. It starts at the centre of mass in
    /// contact data and events, and at the origin elsewhere.
    b2Vec2 anchorA;
    /// The same, from body B.
    b2Vec2 anchorB;
    /// The gap: negative where the shapes overlap.
    float separation;
    /// The impulse on B along the normal, in the last sub-step.
    float normalImpulse;
    /// The impulse of friction on B, to the right of the normal, in the last sub-step.
    float tangentImpulse;
    /// The sum of `normalImpulse` over both passes of every sub-step, or 0 if the gap never closed.
    float totalNormalImpulse;
    /// The speed of B from A along the normal, before the step was solved.
    float normalVelocity;
    /// Names the features that meet here.
    uint16_t id;
    /// Whether the step before had this point too.
    bool persisted;
};

/// Where two shapes touch: up to two points that share a normal.
struct b2Manifold
{
    /// From A to B, in the world.
    b2Vec2 normal;
    /// The angular impulse that resisted rolling.
    float rollingImpulse;
    b2ManifoldPoint points[2];
    int pointCount;
};

/// A tree of boxes, from `b2DynamicTree_Create`. Only the two counts may be read.
struct b2DynamicTree
{
    struct b2TreeNode* nodes;
    int root;
    int nodeCount;
    int nodeCapacity;
    int freeList;
    int proxyCount;
    int* leafIndices;
    b2AABB* leafBoxes;
    b2Vec2* leafCenters;
    int* binIndices;
    int rebuildCapacity;
};

/// The work of a query. `nodeVisits` is always 0, and `leafVisits` counts the results that
/// reached the callback.
struct b2TreeStats
{
    int nodeVisits;
    int leafVisits;
};

/// A surface that a mover overlaps.
struct b2PlaneResult
{
    /// The normal points at the mover, and the offset is how deep it is.
    b2Plane plane;
    /// The nearest point of the shape without its radius, in its body's frame.
    b2Vec2 point;
    bool hit;
};

/// A surface for `b2SolvePlanes`.
struct b2CollisionPlane
{
    b2Plane plane;
    /// The farthest that it pushes: `FLT_MAX` for a rigid one.
    float pushLimit;
    /// How far it pushed, as `b2SolvePlanes` found.
    float push;
    /// Whether `b2ClipVector` heeds it.
    bool clipVelocity;
};

/// The move that `b2SolvePlanes` found, and how many passes that took.
struct b2PlaneSolverResult
{
    b2Vec2 translation;
    int iterationCount;
};

// ---- Shapes ----

/// Returns the convex hull of 3 to 8 points. Points within 2 cm count as one, and corners that
/// stand out by less than 1 cm are dropped. The hull has no points if fewer than 3 are left, or
/// if there are more than 8.
B2_API b2Hull b2ComputeHull(const b2Vec2* points, int count);

/// Returns whether a hull is convex and anticlockwise, with no corner nearly in line.
B2_API bool b2ValidateHull(const b2Hull* hull);

/// Returns the polygon of a hull, grown by `radius` all round.
B2_API b2Polygon b2MakePolygon(const b2Hull* hull, float radius);

/// Returns the polygon of a hull, turned and then moved.
B2_API b2Polygon b2MakeOffsetPolygon(const b2Hull* hull, b2Vec2 position, b2Rot rotation);

/// Returns the polygon of a hull, turned, moved, and grown by `radius` all round.
B2_API b2Polygon b2MakeOffsetRoundedPolygon(
    const b2Hull* hull,
    b2Vec2 position,
    b2Rot rotation,
    float radius);

/// Returns a square about the origin.
B2_API b2Polygon b2MakeSquare(float halfWidth);

/// Returns a box about the origin.
B2_API b2Polygon b2MakeBox(float halfWidth, float halfHeight);

/// Returns a box about the origin, grown by `radius` all round.
B2_API b2Polygon b2MakeRoundedBox(float halfWidth, float halfHeight, float radius);

/// Returns a turned box about `center`.
B2_API b2Polygon b2MakeOffsetBox(float halfWidth, float halfHeight, b2Vec2 center, b2Rot rotation);

/// Returns a turned box about `center`, grown by `radius` all round.
B2_API b2Polygon b2MakeOffsetRoundedBox(
    float halfWidth,
    float halfHeight,
    b2Vec2 center,
    b2Rot rotation,
    float radius);

/// Returns a polygon, turned and then moved.
B2_API b2Polygon b2TransformPolygon(b2Transform transform, const b2Polygon* polygon);

/// Returns a proxy with a copy of up to 8 points.
B2_API b2ShapeProxy b2MakeProxy(const b2Vec2* points, int count, float radius);

/// Returns a proxy with a copy of up to 8 points, turned and then moved.
B2_API b2ShapeProxy b2MakeOffsetProxy(
    const b2Vec2* points,
    int count,
    float radius,
    b2Vec2 position,
    b2Rot rotation);

/// Returns a circle's mass, with its inertia about the origin.
B2_API b2MassData b2ComputeCircleMass(const b2Circle* shape, float density);

/// Returns a capsule's mass, with its inertia about the origin.
B2_API b2MassData b2ComputeCapsuleMass(const b2Capsule* shape, float density);

/// Returns a polygon's mass, with its inertia about the origin. A rounded one's is an estimate.
B2_API b2MassData b2ComputePolygonMass(const b2Polygon* shape, float density);

/// Returns the least box around a placed circle.
B2_API b2AABB b2ComputeCircleAABB(const b2Circle* shape, b2Transform transform);

/// Returns the least box around a placed capsule.
B2_API b2AABB b2ComputeCapsuleAABB(const b2Capsule* shape, b2Transform transform);

/// Returns the least box around a placed polygon.
B2_API b2AABB b2ComputePolygonAABB(const b2Polygon* shape, b2Transform transform);

/// Returns the least box around a placed segment.
B2_API b2AABB b2ComputeSegmentAABB(const b2Segment* shape, b2Transform transform);

/// Returns whether a point lies in a circle.
B2_API bool b2PointInCircle(b2Vec2 point, const b2Circle* shape);

/// Returns whether a point lies in a capsule.
B2_API bool b2PointInCapsule(b2Vec2 point, const b2Capsule* shape);

/// Returns whether a point lies in a polygon.
B2_API bool b2PointInPolygon(b2Vec2 point, const b2Polygon* shape);

// ---- Distances and casts ----

/// Returns whether a ray is finite, with a `maxFraction` from 0 to 100,000.
B2_API bool b2IsValidRay(const b2RayCastInput* input);

/// Returns where a ray enters a circle.
B2_API b2CastOutput b2RayCastCircle(const b2RayCastInput* input, const b2Circle* shape);

/// Returns where a ray enters a capsule.
B2_API b2CastOutput b2RayCastCapsule(const b2RayCastInput* input, const b2Capsule* shape);

/// Returns where a ray crosses a segment. If `oneSided` is set, it must come from the right.
B2_API b2CastOutput b2RayCastSegment(
    const b2RayCastInput* input,
    const b2Segment* shape,
    bool oneSided);

/// Returns where a ray enters a polygon.
B2_API b2CastOutput b2RayCastPolygon(const b2RayCastInput* input, const b2Polygon* shape);

/// Returns where a moving shape meets a circle.
B2_API b2CastOutput b2ShapeCastCircle(const b2ShapeCastInput* input, const b2Circle* shape);

/// Returns where a moving shape meets a capsule.
B2_API b2CastOutput b2ShapeCastCapsule(const b2ShapeCastInput* input, const b2Capsule* shape);

/// Returns where a moving shape meets a segment.
B2_API b2CastOutput b2ShapeCastSegment(const b2ShapeCastInput* input, const b2Segment* shape);

/// Returns where a moving shape meets a polygon.
B2_API b2CastOutput b2ShapeCastPolygon(const b2ShapeCastInput* input, const b2Polygon* shape);

/// Returns where moving shape B meets shape A. Rounded shapes end 5 mm deep in each other, and
/// sharp ones 5 mm apart.
B2_API b2CastOutput b2ShapeCast(const b2ShapeCastPairInput* input);

/// Returns the closest points of the segments from `p1` to `q1` and from `p2` to `q2`.
B2_API b2SegmentDistanceResult b2SegmentDistance(b2Vec2 p1, b2Vec2 q1, b2Vec2 p2, b2Vec2 q2);

/// Returns the closest points of two shapes. The cache and the simplexes are not used, and may
/// be null.
B2_API b2DistanceOutput b2ShapeDistance(
    const b2DistanceInput* input,
    b2SimplexCache* cache,
    b2Simplex* simplexes,
    int simplexCapacity);

/// Returns a body's pose, a fraction `time` of the way through its sweep.
B2_API b2Transform b2GetSweepTransform(const b2Sweep* sweep, float time);

/// Returns when two shapes that move and turn first touch.
B2_API b2TOIOutput b2TimeOfImpact(const b2TOIInput* input);

// ---- Contact points ----

/// Returns the contact points of two circles.
B2_API b2Manifold b2CollideCircles(
    const b2Circle* circleA,
    b2Transform xfA,
    const b2Circle* circleB,
    b2Transform xfB);

/// Returns the contact points of a capsule and a circle.
B2_API b2Manifold b2CollideCapsuleAndCircle(
    const b2Capsule* capsuleA,
    b2Transform xfA,
    const b2Circle* circleB,
    b2Transform xfB);

/// Returns the contact points of a segment and a circle.
B2_API b2Manifold b2CollideSegmentAndCircle(
    const b2Segment* segmentA,
    b2Transform xfA,
    const b2Circle* circleB,
    b2Transform xfB);

/// Returns the contact points of a polygon and a circle.
B2_API b2Manifold b2CollidePolygonAndCircle(
    const b2Polygon* polygonA,
    b2Transform xfA,
    const b2Circle* circleB,
    b2Transform xfB);

/// Returns the contact points of two capsules.
B2_API b2Manifold b2CollideCapsules(
    const b2Capsule* capsuleA,
    b2Transform xfA,
    const b2Capsule* capsuleB,
    b2Transform xfB);

/// Returns the contact points of a segment and a capsule.
B2_API b2Manifold b2CollideSegmentAndCapsule(
    const b2Segment* segmentA,
    b2Transform xfA,
    const b2Capsule* capsuleB,
    b2Transform xfB);

/// Returns the contact points of a polygon and a capsule.
B2_API b2Manifold b2CollidePolygonAndCapsule(
    const b2Polygon* polygonA,
    b2Transform xfA,
    const b2Capsule* capsuleB,
    b2Transform xfB);

/// Returns the contact points of two polygons.
B2_API b2Manifold b2CollidePolygons(
    const b2Polygon* polygonA,
    b2Transform xfA,
    const b2Polygon* polygonB,
    b2Transform xfB);

/// Returns the contact points of a segment and a polygon.
B2_API b2Manifold b2CollideSegmentAndPolygon(
    const b2Segment* segmentA,
    b2Transform xfA,
    const b2Polygon* polygonB,
    b2Transform xfB);

/// Returns the contact points of a chain segment and a circle.
B2_API b2Manifold b2CollideChainSegmentAndCircle(
    const b2ChainSegment* segmentA,
    b2Transform xfA,
    const b2Circle* circleB,
    b2Transform xfB);

/// Returns the contact points of a chain segment and a capsule. The cache is not used.
B2_API b2Manifold b2CollideChainSegmentAndCapsule(
    const b2ChainSegment* segmentA,
    b2Transform xfA,
    const b2Capsule* capsuleB,
    b2Transform xfB,
    b2SimplexCache* cache);

/// Returns the contact points of a chain segment and a polygon. The cache is not used.
B2_API b2Manifold b2CollideChainSegmentAndPolygon(
    const b2ChainSegment* segmentA,
    b2Transform xfA,
    const b2Polygon* polygonB,
    b2Transform xfB,
    b2SimplexCache* cache);

// ---- The tree ----

/// Makes an empty tree. Destroy it with `b2DynamicTree_Destroy`.
B2_API b2DynamicTree b2DynamicTree_Create(void);

/// Frees a tree, and zeroes its struct.
B2_API void b2DynamicTree_Destroy(b2DynamicTree* tree);

/// Adds a box. Returns its proxy's id, or -1 if the call is refused.
B2_API int b2DynamicTree_CreateProxy(
    b2DynamicTree* tree,
    b2AABB aabb,
    uint64_t categoryBits,
    uint64_t userData);

/// Removes a proxy. A later one may get its id.
B2_API void b2DynamicTree_DestroyProxy(b2DynamicTree* tree, int proxyId);

/// Gives a proxy a new box, and a new place in the tree.
B2_API void b2DynamicTree_MoveProxy(b2DynamicTree* tree, int proxyId, b2AABB aabb);

/// Gives a proxy a new box where it hangs. This is cheap, but loosens the tree until it is
/// rebuilt.
B2_API void b2DynamicTree_EnlargeProxy(b2DynamicTree* tree, int proxyId, b2AABB aabb);

/// Sets the categories of a proxy.
B2_API void b2DynamicTree_SetCategoryBits(b2DynamicTree* tree, int proxyId, uint64_t categoryBits);

/// Returns the categories of a proxy.
B2_API uint64_t b2DynamicTree_GetCategoryBits(b2DynamicTree* tree, int proxyId);

/// Returns the user data of a proxy.
B2_API uint64_t b2DynamicTree_GetUserData(const b2DynamicTree* tree, int proxyId);

/// Returns the box of a proxy.
B2_API b2AABB b2DynamicTree_GetAABB(const b2DynamicTree* tree, int proxyId);

/// Calls back for each proxy that overlaps a box and has a category in the mask.
B2_API b2TreeStats b2DynamicTree_Query(
    const b2DynamicTree* tree,
    b2AABB aabb,
    uint64_t maskBits,
    b2TreeQueryCallbackFcn* callback,
    void* context);

/// Calls back for each proxy that a ray meets and that has a category in the mask.
B2_API b2TreeStats b2DynamicTree_RayCast(
    const b2DynamicTree* tree,
    const b2RayCastInput* input,
    uint64_t maskBits,
    b2TreeRayCastCallbackFcn* callback,
    void* context);

/// Calls back for each proxy that the box of a moving shape meets and that has a category in
/// the mask.
B2_API b2TreeStats b2DynamicTree_ShapeCast(
    const b2DynamicTree* tree,
    const b2ShapeCastInput* input,
    uint64_t maskBits,
    b2TreeShapeCastCallbackFcn* callback,
    void* context);

/// Returns the number of branches above the deepest proxy.
B2_API int b2DynamicTree_GetHeight(const b2DynamicTree* tree);

/// Returns the sum of the perimeters of the branches below the root, over that of the root. The
/// lower it is, the faster the tree.
B2_API float b2DynamicTree_GetAreaRatio(const b2DynamicTree* tree);

/// Returns a box that holds every proxy, or zeros if there is none.
B2_API b2AABB b2DynamicTree_GetRootBounds(const b2DynamicTree* tree);

/// Counts the proxies.
B2_API int b2DynamicTree_GetProxyCount(const b2DynamicTree* tree);

/// Restores the quality of the parts that have changed, or of the whole. Returns the number of
/// proxies.
B2_API int b2DynamicTree_Rebuild(b2DynamicTree* tree, bool fullBuild);

/// Returns about how many bytes the tree holds.
B2_API int b2DynamicTree_GetByteCount(const b2DynamicTree* tree);

/// Reports to the assert function if a query of some proxy's own box does not find it.
B2_API void b2DynamicTree_Validate(const b2DynamicTree* tree);

/// Reports to the assert function if a proxy has been enlarged since the last rebuild.
B2_API void b2DynamicTree_ValidateNoEnlarged(const b2DynamicTree* tree);

// ---- Movers ----

/// Returns the move nearest to `targetDelta` that leaves a mover no more than 5 mm deep in any
/// plane, as far as their push limits allow. Sets each plane's `push`.
B2_API b2PlaneSolverResult b2SolvePlanes(b2Vec2 targetDelta, b2CollisionPlane* planes, int count);

/// Removes from a velocity what points into each plane that pushed and has `clipVelocity`, in
/// their order.
B2_API b2Vec2 b2ClipVector(b2Vec2 vector, const b2CollisionPlane* planes, int count);

static const b2SimplexCache b2_emptySimplexCache = B2_ZERO_INIT;
