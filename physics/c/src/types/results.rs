//! What a world reports: events, the results of queries, and statistics.

use super::{b2BodyId, b2Manifold, b2PlaneResult, b2ShapeId, b2Transform, b2Vec2};
use crate::pointers::Opaque;

structs!(
    /// The first shape that a ray enters.
    struct b2RayResult {
        shapeId: b2ShapeId,
        point: b2Vec2,
        normal: b2Vec2,
        fraction: f32,
        /// Always 0.
        nodeVisits: i32,
        /// Always 0.
        leafVisits: i32,
        hit: bool,
    }

    /// How long the last step took, in milliseconds. Throng fills `step`, `pairs`, `collide`,
    /// `solve`, `solveConstraints`, `bullets`, `sleepIslands` and `sensors`. The others are 0.
    struct b2Profile {
        step: f32,
        pairs: f32,
        collide: f32,
        solve: f32,
        mergeIslands: f32,
        prepareStages: f32,
        solveConstraints: f32,
        prepareConstraints: f32,
        integrateVelocities: f32,
        warmStart: f32,
        solveImpulses: f32,
        integratePositions: f32,
        relaxImpulses: f32,
        applyRestitution: f32,
        storeImpulses: f32,
        splitIslands: f32,
        transforms: f32,
        hitEvents: f32,
        refit: f32,
        bullets: f32,
        sleepIslands: f32,
        sensors: f32,
    }

    /// How much a world holds. Throng fills the first four counts and `byteCount`, which is for all
    /// worlds together. The others are 0.
    struct b2Counters {
        bodyCount: i32,
        shapeCount: i32,
        contactCount: i32,
        jointCount: i32,
        islandCount: i32,
        stackUsed: i32,
        staticTreeHeight: i32,
        treeHeight: i32,
        byteCount: i32,
        taskCount: i32,
        colorCounts: [i32; 12],
    }

    /// A shape began to overlap a sensor.
    struct b2SensorBeginTouchEvent {
        sensorShapeId: b2ShapeId,
        visitorShapeId: b2ShapeId,
    }

    /// A shape ceased to overlap a sensor. Either may be destroyed already.
    struct b2SensorEndTouchEvent {
        sensorShapeId: b2ShapeId,
        visitorShapeId: b2ShapeId,
    }

    /// The sensor events of the last step. The arrays last until the next.
    struct b2SensorEvents {
        beginEvents: *mut b2SensorBeginTouchEvent,
        endEvents: *mut b2SensorEndTouchEvent,
        beginCount: i32,
        endCount: i32,
    }

    /// Two shapes began to touch, which includes gaps of up to 2 cm.
    struct b2ContactBeginTouchEvent {
        shapeIdA: b2ShapeId,
        shapeIdB: b2ShapeId,
        /// Where they met, before the step was solved. It has at least one point, and no impulses.
        manifold: b2Manifold,
    }

    /// Two shapes ceased to touch. Either may be destroyed already.
    struct b2ContactEndTouchEvent {
        shapeIdA: b2ShapeId,
        shapeIdB: b2ShapeId,
    }

    /// Two shapes collided faster than the world's threshold.
    struct b2ContactHitEvent {
        shapeIdA: b2ShapeId,
        shapeIdB: b2ShapeId,
        point: b2Vec2,
        /// From A to B.
        normal: b2Vec2,
        /// How fast they were closing along the normal.
        approachSpeed: f32,
    }

    /// The contact events of the last step. The arrays last until the next.
    struct b2ContactEvents {
        beginEvents: *mut b2ContactBeginTouchEvent,
        endEvents: *mut b2ContactEndTouchEvent,
        hitEvents: *mut b2ContactHitEvent,
        beginCount: i32,
        endCount: i32,
        hitCount: i32,
    }

    /// Where a body is after a step in which it was awake.
    struct b2BodyMoveEvent {
        transform: b2Transform,
        bodyId: b2BodyId,
        userData: Opaque,
        /// Whether it has just fallen asleep, and will not be listed again until it wakes.
        fellAsleep: bool,
    }

    /// The bodies that the last step moved. The array lasts until the next.
    struct b2BodyEvents {
        moveEvents: *mut b2BodyMoveEvent,
        moveCount: i32,
    }

    /// Two shapes that touch, as the last step found them.
    struct b2ContactData {
        shapeIdA: b2ShapeId,
        shapeIdB: b2ShapeId,
        manifold: b2Manifold,
    }
);

callbacks!(
    /// Decides whether two shapes may collide, once their filters allow it. A step may ask about a
    /// pair many times, from any worker. It may read the world, as it was before the step.
    fn b2CustomFilterFcn(shapeIdA: b2ShapeId, shapeIdB: b2ShapeId, context: Opaque) -> bool;
    /// Decides whether a contact acts in this step, if either shape has pre-solve events enabled.
    /// It may be called from any worker. It may read the world, as it was before the step. It may
    /// change the normal, the separations and the anchors, and lower `pointCount`.
    fn b2PreSolveFcn(
        shapeIdA: b2ShapeId,
        shapeIdB: b2ShapeId,
        manifold: &mut b2Manifold,
        context: Opaque,
    ) -> bool;
    /// Gets each shape that an overlap query finds. Return false to stop.
    fn b2OverlapResultFcn(shapeId: b2ShapeId, context: Opaque) -> bool;
    /// Gets each shape that a cast hits. Return -1 or 1 to go on, 0 to stop, or `fraction` to
    /// ignore all that is farther. The fraction and the normal are zero for a shape that it starts
    /// in.
    fn b2CastResultFcn(
        shapeId: b2ShapeId,
        point: b2Vec2,
        normal: b2Vec2,
        fraction: f32,
        context: Opaque,
    ) -> f32;
    /// Gets each surface that a mover overlaps. Return false to stop.
    fn b2PlaneResultFcn(shapeId: b2ShapeId, plane: &b2PlaneResult, context: Opaque) -> bool;
);
