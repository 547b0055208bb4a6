//! A scene built in Throng.

use physics::{
    BodyDef, BodyId, BodyType, Circle, Error, Geometry, Polygon, Segment, ShapeDef, Transform,
    Vec2, World, WorldDef,
};

use crate::body::{Body, BodyKind, Outline};
use crate::control::{SUB_STEPS, TIME_STEP, Unit};
use crate::scene::Scene;
use crate::simulation::Simulation;

/// A scene being played in Throng.
#[derive(Clone)]
pub struct Stage {
    /// The world that holds it.
    pub world: World,
    /// The id of each of the scene's bodies, in its order.
    pub bodies: Vec<BodyId>,
    has_drives: bool,
}

impl Stage {
    /// Builds `scene` in a new world. The scene sets gravity and sleep, and `settings` the rest.
    pub fn new(scene: &Scene, settings: WorldDef) -> Result<Self, Error> {
        let settings = settings.gravity(scene.gravity).enable_sleep(scene.enable_sleep);
        let mut world = World::new(&settings)?;
        let bodies = scene.bodies.iter().map(|body| create_body(&mut world, body));
        let bodies: Vec<_> = bodies.collect::<Result<_, _>>()?;
        if let Some(tactics) = scene.tactics {
            tactics.apply(&mut world, &bodies, &scene.units)?;
        }
        Ok(Self { bodies, world, has_drives: scene.tactics.is_some() })
    }
}

impl Simulation for Stage {
    #[inline]
    fn steer(&mut self, unit: &Unit) -> Result<(), Error> {
        let mut body = self.world.body_mut(self.bodies[unit.body])?;
        if self.has_drives {
            return body.set_target_velocity(unit.wanted(|| body.position()));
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
}

fn create_body(world: &mut World, body: &Body) -> Result<BodyId, Error> {
    let body_type = match body.kind {
        BodyKind::Static => BodyType::Static,
        BodyKind::Kinematic => BodyType::Kinematic,
        BodyKind::Dynamic => BodyType::Dynamic,
    };
    let def = BodyDef::new(body_type)
        .position(body.position)
        .linear_velocity(body.linear_velocity)
        .angular_velocity(body.angular_velocity)
        .linear_damping(body.damping)
        .angular_damping(body.damping)
        .fixed_rotation(body.fixed_rotation)
        .awake(body.awake);
    let id = world.create_body(&def)?;
    for shape in &body.shapes {
        let def = ShapeDef::default()
            .density(shape.density)
            .friction(shape.friction)
            .hit_events(shape.hit_events);
        world.create_shape(id, &def, geometry(&shape.outline)?)?;
    }
    Ok(id)
}

fn geometry(outline: &Outline) -> Result<Geometry, Error> {
    Ok(match *outline {
        Outline::Circle { radius } => Circle::new(Vec2::ZERO, radius)?.into(),
        Outline::Rectangle { center, half_extent } => {
            Polygon::make_offset_box(half_extent.x, half_extent.y, center, 0.0)?.into()
        }
        Outline::Polygon(ref corners) => Polygon::from_points(corners)?.into(),
        Outline::Segment(a, b) => Segment::new(a, b)?.into(),
    })
}
