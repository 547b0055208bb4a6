//! A scene built in Box2D, through its C API.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::sync::{Mutex, MutexGuard, PoisonError};

use boxdd_sys::ffi;
use physics::{Error, Rot, Transform, Vec2};
use throng_scenes::{
    Body, BodyKind, Outline, SUB_STEPS, Scene, Shape, Simulation, TIME_STEP, Unit,
};

const UNROTATED: ffi::b2Rot = ffi::b2Rot { c: 1.0, s: 0.0 };

/// A scene being played in Box2D.
pub struct Box2d {
    /// Valid until this is dropped, as are the bodies, which are never destroyed.
    world: ffi::b2WorldId,
    bodies: Vec<ffi::b2BodyId>,
}

impl Box2d {
    /// Builds `scene` in a new world with Box2D's defaults.
    ///
    /// # Panics
    ///
    /// If a polygon has no hull of three to eight corners, or Box2D has no room for another world.
    pub fn new(scene: &Scene) -> Self {
        // SAFETY: the definition starts from the default, and the table of worlds is locked.
        let world = unsafe {
            let mut def = ffi::b2DefaultWorldDef();
            def.gravity = to_c(scene.gravity);
            def.enableSleep = scene.enable_sleep;
            def.workerCount = 1;
            let _table = lock_world_table();
            let world = ffi::b2CreateWorld(&def);
            assert!(ffi::b2World_IsValid(world), "Box2D has no room for another world");
            world
        };
        let mut this = Self { world, bodies: Vec::with_capacity(scene.bodies.len()) };
        scene.bodies.iter().for_each(|body| this.add_body(body));
        this
    }

    /// The version of the linked library.
    pub fn version() -> String {
        // SAFETY: the call has no arguments and reads no state.
        let version = unsafe { ffi::b2GetVersion() };
        format!("{}.{}.{}", version.major, version.minor, version.revision)
    }

    fn add_body(&mut self, body: &Body) {
        // SAFETY: the call has no arguments and reads no state.
        let mut def = unsafe { ffi::b2DefaultBodyDef() };
        def.type_ = match body.kind {
            BodyKind::Static => ffi::b2BodyType_b2_staticBody,
            BodyKind::Kinematic => ffi::b2BodyType_b2_kinematicBody,
            BodyKind::Dynamic => ffi::b2BodyType_b2_dynamicBody,
        };
        def.position = to_c(body.position);
        def.linearVelocity = to_c(body.linear_velocity);
        def.angularVelocity = body.angular_velocity;
        def.linearDamping = body.damping;
        def.angularDamping = body.damping;
        def.motionLocks.angularZ = body.fixed_rotation;
        def.isAwake = body.awake;
        // SAFETY: the world is valid, and the definition outlives the call.
        self.bodies.push(unsafe { ffi::b2CreateBody(self.world, &def) });
        body.shapes.iter().for_each(|shape| self.add_shape(self.bodies.len() - 1, shape));
    }

    fn add_shape(&mut self, body: usize, shape: &Shape) {
        let body = self.bodies[body];
        // SAFETY: the call has no arguments and reads no state.
        let mut def = unsafe { ffi::b2DefaultShapeDef() };
        def.density = shape.density;
        def.material.friction = shape.friction;
        def.enableHitEvents = shape.hit_events;
        // SAFETY: the body is valid, every pointer outlives its call, the corners come with their
        // own count, and the hull is checked before use.
        unsafe {
            match shape.outline {
                Outline::Circle { radius } => {
                    let circle = ffi::b2Circle { center: to_c(Vec2::ZERO), radius };
                    ffi::b2CreateCircleShape(body, &def, &circle)
                }
                Outline::Rectangle { center, half_extent: Vec2 { x, y } } => {
                    let polygon = ffi::b2MakeOffsetBox(x, y, to_c(center), UNROTATED);
                    ffi::b2CreatePolygonShape(body, &def, &polygon)
                }
                Outline::Polygon(ref corners) => {
                    let corners: Vec<_> = corners.iter().copied().map(to_c).collect();
                    let hull = ffi::b2ComputeHull(corners.as_ptr(), corners.len() as c_int);
                    assert!(hull.count >= 3, "Box2D finds no hull for {:?}", shape.outline);
                    ffi::b2CreatePolygonShape(body, &def, &ffi::b2MakePolygon(&hull, 0.0))
                }
                Outline::Segment(a, b) => {
                    let segment = ffi::b2Segment { point1: to_c(a), point2: to_c(b) };
                    ffi::b2CreateSegmentShape(body, &def, &segment)
                }
            }
        };
    }
}

impl Simulation for Box2d {
    #[inline]
    fn steer(&mut self, unit: &Unit) -> Result<(), Error> {
        let body = self.bodies[unit.body];
        // SAFETY: the body is valid, and nothing else is using its world.
        unsafe {
            let velocity = from_c(ffi::b2Body_GetLinearVelocity(body));
            let velocity = unit.steered(velocity, || from_c(ffi::b2Body_GetPosition(body)));
            ffi::b2Body_SetLinearVelocity(body, to_c(velocity));
        }
        Ok(())
    }

    fn move_to(&mut self, body: usize, target: Vec2) -> Result<(), Error> {
        let target = ffi::b2Transform { p: to_c(target), q: UNROTATED };
        // SAFETY: the body is valid, and nothing else is using its world.
        unsafe { ffi::b2Body_SetTargetTransform(self.bodies[body], target, TIME_STEP, true) };
        Ok(())
    }

    fn step(&mut self) -> Result<(), Error> {
        // SAFETY: the world is valid, and nothing else is using it.
        unsafe { ffi::b2World_Step(self.world, TIME_STEP, SUB_STEPS as c_int) };
        Ok(())
    }

    fn transform(&self, body: usize) -> Result<Transform, Error> {
        // SAFETY: the body is valid, and nothing is changing its world.
        let ffi::b2Transform { p, q } = unsafe { ffi::b2Body_GetTransform(self.bodies[body]) };
        let rotation = Rot::from_direction([q.c, q.s]).unwrap_or(Rot::IDENTITY);
        Ok(Transform { position: from_c(p), rotation })
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        let _table = lock_world_table();
        // SAFETY: the world is valid and never used again, and the table of worlds is locked.
        unsafe { ffi::b2DestroyWorld(self.world) };
    }
}

/// Box2D keeps its worlds in a global table, and does not guard it.
fn lock_world_table() -> MutexGuard<'static, ()> {
    static TABLE: Mutex<()> = Mutex::new(());
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn to_c(Vec2 { x, y }: Vec2) -> ffi::b2Vec2 {
    ffi::b2Vec2 { x, y }
}

fn from_c(ffi::b2Vec2 { x, y }: ffi::b2Vec2) -> Vec2 {
    Vec2 { x, y }
}
