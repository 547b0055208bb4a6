//! The inputs and outputs of the functions that need no world.

use super::{b2AABB, b2Plane, b2Rot, b2ShapeProxy, b2Transform, b2Vec2};
use crate::pointers::Opaque;

/// What a [`b2DynamicTree`] points to. Only the tree's functions know what it is.
pub(crate) enum b2TreeNode {}

enums!(
    /// What `b2TimeOfImpact` found.
    enum b2TOIState {
        /// The input was refused.
        b2_toiStateUnknown = 0,
        /// Never given.
        b2_toiStateFailed = 1,
        /// The shapes overlap at the start, even without their radii.
        b2_toiStateOverlapped = 2,
        b2_toiStateHit = 3,
        b2_toiStateSeparated = 4,
    }
);

structs!(
    /// The ray from `origin` to `origin + maxFraction * translation`.
    struct b2RayCastInput {
        origin: b2Vec2,
        translation: b2Vec2,
        maxFraction: f32,
    }

    /// A shape that moves by up to `maxFraction * translation`.
    struct b2ShapeCastInput {
        proxy: b2ShapeProxy,
        translation: b2Vec2,
        maxFraction: f32,
        /// Lets a rounded shape that touches at the start move a little closer.
        canEncroach: bool,
    }

    /// Where a cast hit. The fraction and the normal are zero if it began inside the shape.
    struct b2CastOutput {
        normal: b2Vec2,
        point: b2Vec2,
        fraction: f32,
        /// Always 0.
        iterations: i32,
        hit: bool,
    }

    /// The closest points of two segments, and how far along its segment each is.
    struct b2SegmentDistanceResult {
        closest1: b2Vec2,
        closest2: b2Vec2,
        fraction1: f32,
        fraction2: f32,
        distanceSquared: f32,
    }

    /// Not used: Throng's routines start afresh in each call.
    struct b2SimplexCache {
        count: u16,
        indexA: [u8; 3],
        indexB: [u8; 3],
    }

    /// Two placed shapes, for `b2ShapeDistance`.
    struct b2DistanceInput {
        proxyA: b2ShapeProxy,
        proxyB: b2ShapeProxy,
        transformA: b2Transform,
        transformB: b2Transform,
        /// Whether the shapes' radii count.
        useRadii: bool,
    }

    /// The closest points of two shapes, in the world.
    struct b2DistanceOutput {
        pointA: b2Vec2,
        pointB: b2Vec2,
        /// From A to B. Zero if the shapes overlap even without their radii.
        normal: b2Vec2,
        /// Zero if they overlap.
        distance: f32,
        /// Always 0.
        iterations: i32,
        /// Always 0.
        simplexCount: i32,
    }

    /// A corner of a `b2Simplex`.
    struct b2SimplexVertex {
        wA: b2Vec2,
        wB: b2Vec2,
        w: b2Vec2,
        a: f32,
        indexA: i32,
        indexB: i32,
    }

    /// Not used: `b2ShapeDistance` does not record its iterations.
    struct b2Simplex {
        v1: b2SimplexVertex,
        v2: b2SimplexVertex,
        v3: b2SimplexVertex,
        count: i32,
    }

    /// Two placed shapes, of which B moves by up to `maxFraction * translationB`.
    struct b2ShapeCastPairInput {
        proxyA: b2ShapeProxy,
        proxyB: b2ShapeProxy,
        transformA: b2Transform,
        transformB: b2Transform,
        translationB: b2Vec2,
        maxFraction: f32,
        /// Lets rounded shapes that touch at the start move a little closer.
        canEncroach: bool,
    }

    /// A body's motion: its centre of mass goes from `c1` to `c2`, as it turns from `q1` to `q2`.
    struct b2Sweep {
        localCenter: b2Vec2,
        c1: b2Vec2,
        c2: b2Vec2,
        q1: b2Rot,
        q2: b2Rot,
    }

    /// Two moving shapes, for `b2TimeOfImpact`.
    struct b2TOIInput {
        proxyA: b2ShapeProxy,
        proxyB: b2ShapeProxy,
        sweepA: b2Sweep,
        sweepB: b2Sweep,
        maxFraction: f32,
    }

    /// Whether two moving shapes touch, and how far through their sweeps.
    struct b2TOIOutput {
        state: b2TOIState,
        fraction: f32,
    }

    /// A point at which two shapes touch, or nearly do.
    struct b2ManifoldPoint {
        /// In the world, midway between the surfaces.
        point: b2Vec2,
        /// From body A to the point, along the world's axes. It starts at the centre of mass in
        /// contact data and events, and at the origin elsewhere.
        anchorA: b2Vec2,
        /// The same, from body B.
        anchorB: b2Vec2,
        /// The gap: negative where the shapes overlap.
        separation: f32,
        /// The impulse on B along the normal, in the last sub-step.
        normalImpulse: f32,
        /// The impulse of friction on B, to the right of the normal, in the last sub-step.
        tangentImpulse: f32,
        /// The sum of `normalImpulse` over both passes of every sub-step, or 0 if the gap never closed.
        totalNormalImpulse: f32,
        /// The speed of B from A along the normal, before the step was solved.
        normalVelocity: f32,
        /// Names the features that meet here.
        id: u16,
        /// Whether the step before had this point too.
        persisted: bool,
    }

    /// Where two shapes touch: up to two points that share a normal.
    struct b2Manifold {
        /// From A to B, in the world.
        normal: b2Vec2,
        /// The angular impulse that resisted rolling.
        rollingImpulse: f32,
        points: [b2ManifoldPoint; 2],
        pointCount: i32,
    }

    /// A tree of boxes, from `b2DynamicTree_Create`. Only the two counts may be read.
    struct b2DynamicTree {
        nodes: *mut b2TreeNode,
        root: i32,
        nodeCount: i32,
        nodeCapacity: i32,
        freeList: i32,
        proxyCount: i32,
        leafIndices: *mut i32,
        leafBoxes: *mut b2AABB,
        leafCenters: *mut b2Vec2,
        binIndices: *mut i32,
        rebuildCapacity: i32,
    }

    /// The work of a query. `nodeVisits` is always 0, and `leafVisits` counts the results that
    /// reached the callback.
    struct b2TreeStats {
        nodeVisits: i32,
        leafVisits: i32,
    }

    /// A surface that a mover overlaps.
    struct b2PlaneResult {
        /// The normal points at the mover, and the offset is how deep it is.
        plane: b2Plane,
        /// The nearest point of the shape without its radius, in its body's frame.
        point: b2Vec2,
        hit: bool,
    }

    /// A surface for `b2SolvePlanes`.
    struct b2CollisionPlane {
        plane: b2Plane,
        /// The farthest that it pushes: `FLT_MAX` for a rigid one.
        pushLimit: f32,
        /// How far it pushed, as `b2SolvePlanes` found.
        push: f32,
        /// Whether `b2ClipVector` heeds it.
        clipVelocity: bool,
    }

    /// The move that `b2SolvePlanes` found, and how many passes that took.
    struct b2PlaneSolverResult {
        translation: b2Vec2,
        iterationCount: i32,
    }
);

callbacks!(
    /// Gets each proxy that a query finds. Return false to stop.
    fn b2TreeQueryCallbackFcn(proxyId: i32, userData: u64, context: Opaque) -> bool;
    /// Gets each proxy that a ray meets. Return 0 to stop, a fraction to shorten the ray, or
    /// `input->maxFraction` to go on.
    fn b2TreeRayCastCallbackFcn(
        input: &b2RayCastInput,
        proxyId: i32,
        userData: u64,
        context: Opaque,
    ) -> f32;
    /// Gets each proxy that a cast shape may meet. It answers as a `b2TreeRayCastCallbackFcn` does.
    fn b2TreeShapeCastCallbackFcn(
        input: &b2ShapeCastInput,
        proxyId: i32,
        userData: u64,
        context: Opaque,
    ) -> f32;
);
