//! A scene built in Box2D, through its C API.

#![allow(unsafe_code)]

mod convert;
mod joints;
mod shapes;

use std::ffi::c_int;
use std::sync::{Mutex, MutexGuard, PoisonError};

use boxdd_sys::ffi;
use physics::{Error, Rot, Transform, Vec2};
use throng_scenes::{
    Body, BodyKind, EventCounts, Joint, SUB_STEPS, Scene, Simulation, TIME_STEP, Unit, keep_id,
};

use convert::{from_c, to_c, transform_to_c};

/// A scene being played in Box2D.
pub struct Box2d {
    /// Valid until this is dropped.
    world: ffi::b2WorldId,
    /// `None` between a body's destruction and its replacement.
    bodies: Vec<Option<ffi::b2BodyId>>,
}

impl Box2d {
    /// Builds `scene` in a new world with Box2D's defaults.
    ///
    /// # Panics
    ///
    /// If a polygon has no hull of three to eight corners, or Box2D has no room for another world.
    pub fn new(scene: &Scene, workers: usize) -> Result<Self, Error> {
        // SAFETY: the definition starts from the default, and the table of worlds is locked.
        let world = unsafe {
            let mut def = ffi::b2DefaultWorldDef();
            def.gravity = to_c(scene.gravity);
            def.enableSleep = scene.enable_sleep;
            def.workerCount = workers as c_int;
            def.capacity.contactCount = scene.expected_contacts as c_int;
            let _table = lock_world_table();
            let world = ffi::b2CreateWorld(&def);
            assert!(ffi::b2World_IsValid(world), "Box2D has no room for another world");
            world
        };
        let mut this = Self { world, bodies: Vec::with_capacity(scene.bodies.len()) };
        this.populate(scene)?;
        Ok(this)
    }

    /// The version of the linked library.
    pub fn version() -> String {
        // SAFETY: the call has no arguments and reads no state.
        let version = unsafe { ffi::b2GetVersion() };
        format!("{}.{}.{}", version.major, version.minor, version.revision)
    }

    /// The valid id of a body.
    #[inline]
    fn id(&self, body: usize) -> ffi::b2BodyId {
        self.bodies[body].expect("the body is not destroyed")
    }
}

impl super::Contender for Box2d {
    fn advance(&mut self, dt: f32) -> Result<(), Error> {
        // SAFETY: the world is valid, and nothing else is using it.
        unsafe { ffi::b2World_Step(self.world, dt, SUB_STEPS as c_int) };
        Ok(())
    }
}

impl Simulation for Box2d {
    fn create_body(&mut self, index: usize, body: &Body) -> Result<(), Error> {
        // SAFETY: the call has no arguments and reads no state.
        let mut def = unsafe { ffi::b2DefaultBodyDef() };
        def.type_ = match body.kind {
            BodyKind::Static => ffi::b2BodyType_b2_staticBody,
            BodyKind::Kinematic => ffi::b2BodyType_b2_kinematicBody,
            BodyKind::Dynamic => ffi::b2BodyType_b2_dynamicBody,
        };
        ffi::b2Transform { p: def.position, q: def.rotation } = transform_to_c(body.transform());
        def.linearVelocity = to_c(body.linear_velocity);
        def.angularVelocity = body.angular_velocity;
        def.linearDamping = body.damping;
        def.angularDamping = body.damping;
        def.motionLocks.angularZ = body.fixed_rotation;
        def.isAwake = body.awake;
        def.enableSleep = body.enable_sleep;
        def.enableContactRecycling = body.recycle_contacts;
        // SAFETY: the world is valid, and the definition outlives the call.
        let id = unsafe { ffi::b2CreateBody(self.world, &def) };
        keep_id(&mut self.bodies, index, Some(id));
        for shape in &body.shapes {
            // SAFETY: the body is valid, and nothing else is using its world.
            unsafe { shapes::create(id, shape) };
        }
        Ok(())
    }

    fn destroy_body(&mut self, body: usize) -> Result<(), Error> {
        // SAFETY: the body is valid, and its id is forgotten.
        unsafe { ffi::b2DestroyBody(self.id(body)) };
        self.bodies[body] = None;
        Ok(())
    }

    fn create_joint(&mut self, joint: &Joint) -> Result<(), Error> {
        // SAFETY: the world and its bodies are valid, and nothing else is using them.
        unsafe { joints::create(self.world, joint.bodies.map(|body| self.id(body)), joint) };
        Ok(())
    }

    fn body_count(&self) -> usize {
        self.bodies.len()
    }

    #[inline]
    fn steer(&mut self, unit: &Unit) -> Result<(), Error> {
        let body = self.id(unit.body);
        // SAFETY: the body is valid, and nothing else is using its world.
        unsafe {
            let velocity = from_c(ffi::b2Body_GetLinearVelocity(body));
            let velocity = unit.steered(velocity, || from_c(ffi::b2Body_GetPosition(body)));
            ffi::b2Body_SetLinearVelocity(body, to_c(velocity));
        }
        Ok(())
    }

    fn move_to(&mut self, body: usize, target: Vec2) -> Result<(), Error> {
        let target = transform_to_c(Transform::from_position(target));
        // SAFETY: the body is valid, and nothing else is using its world.
        unsafe { ffi::b2Body_SetTargetTransform(self.id(body), target, TIME_STEP, true) };
        Ok(())
    }

    fn step(&mut self) -> Result<(), Error> {
        super::Contender::advance(self, TIME_STEP)
    }

    fn transform(&self, body: usize) -> Result<Transform, Error> {
        // SAFETY: the body is valid, and nothing is changing its world.
        let ffi::b2Transform { p, q } = unsafe { ffi::b2Body_GetTransform(self.id(body)) };
        let rotation = Rot::from_direction([q.c, q.s]).unwrap_or(Rot::IDENTITY);
        Ok(Transform { position: from_c(p), rotation })
    }

    fn linear_velocity(&self, body: usize) -> Result<Vec2, Error> {
        // SAFETY: the body is valid, and nothing is changing its world.
        Ok(from_c(unsafe { ffi::b2Body_GetLinearVelocity(self.id(body)) }))
    }

    #[inline]
    fn position(&self, body: usize) -> Result<Vec2, Error> {
        // SAFETY: the body is valid, and nothing is changing its world.
        Ok(from_c(unsafe { ffi::b2Body_GetPosition(self.id(body)) }))
    }

    fn read_contact_events(&mut self) -> EventCounts {
        // SAFETY: the world is valid. Each array has as many events as its count says, and stays as
        // it is until the world is changed.
        unsafe {
            let events = ffi::b2World_GetContactEvents(self.world);
            EventCounts::read(
                (0..events.beginCount as usize).map(|index| events.beginEvents.add(index).read()),
                (0..events.endCount as usize).map(|index| events.endEvents.add(index).read()),
            )
        }
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        let _table = lock_world_table();
        // SAFETY: the world is valid and never used again, and the table of worlds is locked.
        unsafe { ffi::b2DestroyWorld(self.world) };
    }
}

/// Box2D keeps its worlds in a global table, which it does not lock.
fn lock_world_table() -> MutexGuard<'static, ()> {
    static TABLE: Mutex<()> = Mutex::new(());
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}
