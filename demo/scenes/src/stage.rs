//! A scene built in Throng.

use physics::{
    BodyDef, BodyId, BodyType, Capsule, ChainDef, Circle, Error, Geometry, JointDef, Polygon,
    Segment, ShapeDef, Transform, Vec2, World, WorldDef,
};

use crate::body::{Body, BodyKind, Outline, Shape};
use crate::control::{SUB_STEPS, TIME_STEP, Unit};
use crate::joint::Joint;
use crate::scene::Scene;
use crate::simulation::{EventCounts, Simulation, keep_id};

/// A scene being played in Throng.
#[derive(Clone)]
pub struct Stage {
    /// The world that holds it.
    pub world: World,
    /// The id of each of the scene's bodies that has appeared, in its order.
    pub bodies: Vec<BodyId>,
    has_drives: bool,
}

impl Stage {
    /// Builds `scene` in a new world. The scene sets gravity and sleep, and `settings` the rest.
    ///
    /// # Errors
    /// The engine refuses a value of either.
    ///
    /// # Panics
    /// An index in `scene` names no body or joint.
    pub fn new(scene: &Scene, settings: WorldDef) -> Result<Self, Error> {
        let settings = settings.gravity(scene.gravity).enable_sleep(scene.enable_sleep);
        let mut stage = Self {
            world: World::new(&settings)?,
            bodies: Vec::with_capacity(scene.bodies.len()),
            has_drives: scene.tactics.is_some(),
        };
        stage.populate(scene)?;
        if let Some(tactics) = scene.tactics {
            tactics.apply(&mut stage.world, &stage.bodies, &scene.units)?;
        }
        Ok(stage)
    }
}

impl Simulation for Stage {
    fn create_body(&mut self, index: usize, body: &Body) -> Result<(), Error> {
        let id = self.world.create_body(&body_def(body))?;
        keep_id(&mut self.bodies, index, id);
        body.shapes.iter().try_for_each(|shape| create_shape(&mut self.world, id, shape))
    }

    fn destroy_body(&mut self, body: usize) -> Result<(), Error> {
        self.world.destroy_body(self.bodies[body])
    }

    fn create_joint(&mut self, joint: &Joint) -> Result<(), Error> {
        let [a, b] = joint.bodies.map(|body| self.bodies[body]);
        let def = JointDef::new(a, b, joint.kind)
            .local_frame_a(joint.frames[0])
            .local_frame_b(joint.frames[1])
            .collide_connected(joint.collide_connected);
        self.world.create_joint(&def).map(drop)
    }

    fn body_count(&self) -> usize {
        self.bodies.len()
    }

    #[inline]
    fn steer(&mut self, unit: &Unit) -> Result<(), Error> {
        let mut body = self.world.body_mut(self.bodies[unit.body])?;
        if self.has_drives {
            return body.set_target_velocity(unit.desired_velocity(|| body.position()));
        }
        let velocity = unit.steered(body.linear_velocity(), || body.position());
        body.set_linear_velocity(velocity)
    }

    fn move_to(&mut self, body: usize, target: Vec2) -> Result<(), Error> {
        self.world.body_mut(self.bodies[body])?.set_target_transform(target, 0.0, TIME_STEP)
    }

    fn step(&mut self) -> Result<(), Error> {
        self.world.step(TIME_STEP, SUB_STEPS)
    }

    fn transform(&self, body: usize) -> Result<Transform, Error> {
        Ok(self.world.body(self.bodies[body])?.transform())
    }

    fn linear_velocity(&self, body: usize) -> Result<Vec2, Error> {
        Ok(self.world.body(self.bodies[body])?.linear_velocity())
    }

    #[inline]
    fn position(&self, body: usize) -> Result<Vec2, Error> {
        Ok(self.world.body(self.bodies[body])?.position())
    }

    fn read_contact_events(&mut self) -> EventCounts {
        let events = self.world.contact_events();
        EventCounts::read(events.begin().iter().copied(), events.end().iter().copied())
    }
}

fn body_def(body: &Body) -> BodyDef {
    let body_type = match body.kind {
        BodyKind::Static => BodyType::Static,
        BodyKind::Kinematic => BodyType::Kinematic,
        BodyKind::Dynamic => BodyType::Dynamic,
    };
    BodyDef::new(body_type)
        .position(body.position)
        .angle(body.angle)
        .linear_velocity(body.linear_velocity)
        .angular_velocity(body.angular_velocity)
        .linear_damping(body.damping)
        .angular_damping(body.damping)
        .fixed_rotation(body.fixed_rotation)
        .awake(body.awake)
        .enable_sleep(body.enable_sleep)
        .enable_contact_recycling(body.recycle_contacts)
}

fn create_shape(world: &mut World, body: BodyId, shape: &Shape) -> Result<(), Error> {
    let def = ShapeDef::default()
        .density(shape.density)
        .friction(shape.friction)
        .restitution(shape.restitution)
        .filter(shape.filter)
        .hit_events(shape.hit_events)
        .contact_events(shape.contact_events);
    let geometry: Geometry = match shape.outline {
        Outline::Circle { radius } => Circle::new(Vec2::ZERO, radius)?.into(),
        Outline::Capsule { centers: [a, b], radius } => Capsule::new(a, b, radius)?.into(),
        Outline::Rectangle { center, half_extent } => {
            Polygon::make_offset_box(half_extent.x, half_extent.y, center, 0.0)?.into()
        }
        Outline::Polygon(ref corners) => Polygon::from_points(corners)?.into(),
        Outline::RoundedPolygon { ref corners, radius } => {
            Polygon::from_points(corners)?.rounded(radius)?.into()
        }
        Outline::Segment(a, b) => Segment::new(a, b)?.into(),
        Outline::Loop(ref points) => {
            let chain = ChainDef::closed(points.iter().copied());
            return world
                .create_chain(body, &chain.material(def.material).filter(def.filter))
                .map(drop);
        }
    };
    world.create_shape(body, &def, geometry).map(drop)
}
