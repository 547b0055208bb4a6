//! A scene built in Rapier.

use physics::{Error, Transform, Vec2};
use rapier2d::prelude::{
    CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
    RigidBodyType, Vector,
};
use throng_scenes::{BodyKind, Outline, SUB_STEPS, Scene, Shape, Simulation, TIME_STEP, Unit};

/// A scene being played in Rapier. It has no hit events, so it is spared the work for them.
pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Rapier {
    /// Builds `scene` in a new world with Rapier's defaults, whose contacts are as soft as Box2D's.
    ///
    /// # Panics
    ///
    /// If a polygon has no hull, or the worker thread cannot be started.
    pub fn new(scene: &Scene) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = to_rapier(scene.gravity);
        world.integration_parameters.dt = TIME_STEP;
        world.integration_parameters.num_solver_iterations = SUB_STEPS as usize;
        world.configure_thread_pool(1).expect("Rapier's worker starts");

        let mut bodies = Vec::with_capacity(scene.bodies.len());
        for (index, body) in scene.bodies.iter().enumerate() {
            let handle = world.insert_body(rigid_body(scene, index));
            for shape in &body.shapes {
                world.insert_collider(collider(shape), Some(handle));
            }
            bodies.push(handle);
        }
        Self { world, bodies }
    }

    /// The version of the linked library.
    pub fn version() -> &'static str {
        rapier2d::VERSION
    }
}

impl Simulation for Rapier {
    #[inline]
    fn steer(&mut self, unit: &Unit) -> Result<(), Error> {
        let body = &mut self.world.bodies[self.bodies[unit.body]];
        let velocity = unit.steered(from_rapier(body.linvel()), || from_rapier(body.translation()));
        body.set_linvel(to_rapier(velocity), true);
        Ok(())
    }

    fn move_to(&mut self, body: usize, target: Vec2) -> Result<(), Error> {
        self.world.bodies[self.bodies[body]].set_next_kinematic_translation(to_rapier(target));
        Ok(())
    }

    fn step(&mut self) -> Result<(), Error> {
        self.world.step();
        Ok(())
    }

    fn transform(&self, body: usize) -> Result<Transform, Error> {
        let body = &self.world.bodies[self.bodies[body]];
        Ok(Transform::new(from_rapier(body.translation()), body.rotation().angle()))
    }
}

fn rigid_body(scene: &Scene, index: usize) -> RigidBodyBuilder {
    let body = &scene.bodies[index];
    let follows_path = scene.movers.iter().any(|mover| mover.body == index);
    let body_type = match body.kind {
        BodyKind::Static => RigidBodyType::Fixed,
        BodyKind::Kinematic if follows_path => RigidBodyType::KinematicPositionBased,
        BodyKind::Kinematic => RigidBodyType::KinematicVelocityBased,
        BodyKind::Dynamic => RigidBodyType::Dynamic,
    };
    let builder = RigidBodyBuilder::new(body_type)
        .translation(to_rapier(body.position))
        .linvel(to_rapier(body.linear_velocity))
        .angvel(body.angular_velocity)
        .linear_damping(body.damping)
        .angular_damping(body.damping)
        .can_sleep(scene.enable_sleep)
        .sleeping(!body.awake);
    if body.fixed_rotation { builder.lock_rotations() } else { builder }
}

fn collider(shape: &Shape) -> ColliderBuilder {
    let builder = match shape.outline {
        Outline::Circle { radius } => ColliderBuilder::ball(radius),
        Outline::Rectangle { center, half_extent } => {
            ColliderBuilder::cuboid(half_extent.x, half_extent.y).translation(to_rapier(center))
        }
        Outline::Polygon(ref corners) => {
            let corners: Vec<_> = corners.iter().copied().map(to_rapier).collect();
            ColliderBuilder::convex_hull(&corners).expect("the polygon has a hull")
        }
        Outline::Segment(a, b) => ColliderBuilder::segment(to_rapier(a), to_rapier(b)),
    };
    builder
        .density(shape.density)
        .friction(shape.friction)
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
}

/// Rapier has its own version of `glam`.
fn to_rapier(vector: Vec2) -> Vector {
    vector.to_array().into()
}

fn from_rapier(vector: Vector) -> Vec2 {
    vector.to_array().into()
}
