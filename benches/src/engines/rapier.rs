//! A scene built in Rapier.

use std::f32::consts::TAU;
use std::sync::mpsc::{Receiver, channel};

use physics::{Error, JointKind, Transform, Vec2};
use rapier2d::prelude::{
    ActiveEvents, ChannelEventCollector, CoefficientCombineRule, ColliderBuilder, CollisionEvent,
    Group, InteractionGroups, InteractionTestMode, PhysicsWorld, Pose, RevoluteJointBuilder,
    RigidBodyBuilder, RigidBodyHandle, RigidBodyType, Vector,
};
use throng_scenes::{
    Body, BodyKind, EventCounts, Joint, Outline, SUB_STEPS, Scene, Shape, Simulation, TIME_STEP,
    Unit, keep_id,
};

/// The gain of a motor that should hold its speed, in 1/s: far above the rate of sub-steps.
const MOTOR_GAIN: f32 = 1e6;

/// A scene being played in Rapier.
///
/// Hit events are left out. So is the friction of a hinge that also has a spring, as Rapier's joint
/// has one motor, which can model either but not both.
pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    enable_sleep: bool,
    /// The kinematic bodies that are moved by position.
    movers: Vec<usize>,
    /// Both ends of the channel for contact events, if the scene reads them.
    events: Option<(ChannelEventCollector, Receiver<CollisionEvent>)>,
}

impl Rapier {
    /// Builds `scene` in a new world with Rapier's defaults, whose contacts are as soft as Box2D's.
    ///
    /// # Panics
    ///
    /// If a polygon has no hull, or the worker threads cannot be started.
    pub fn new(scene: &Scene, workers: usize) -> Result<Self, Error> {
        let mut world = PhysicsWorld::new();
        world.gravity = to_rapier(scene.gravity);
        world.integration_parameters.dt = TIME_STEP;
        world.integration_parameters.num_solver_iterations = SUB_STEPS as usize;
        #[cfg(feature = "rapier")]
        world.configure_thread_pool(workers).expect("Rapier's workers start");
        assert!(cfg!(feature = "rapier") || workers == 1, "workers need the feature `rapier`");

        let mut this = Self {
            world,
            bodies: Vec::with_capacity(scene.bodies.len()),
            enable_sleep: scene.enable_sleep,
            movers: scene.movers.iter().map(|mover| mover.body).collect(),
            events: scene.reads_contact_events.then(|| {
                let (sender, receiver) = channel();
                (ChannelEventCollector::new(sender, channel().0, channel().0), receiver)
            }),
        };
        this.populate(scene)?;
        Ok(this)
    }

    /// The version of the linked library.
    pub fn version() -> &'static str {
        rapier2d::VERSION
    }
}

impl super::Contender for Rapier {
    fn advance(&mut self, dt: f32) -> Result<(), Error> {
        self.world.integration_parameters.dt = dt;
        let outcome = self.step();
        self.world.integration_parameters.dt = TIME_STEP;
        outcome
    }
}

impl Simulation for Rapier {
    fn create_body(&mut self, index: usize, body: &Body) -> Result<(), Error> {
        let builder = rigid_body(body, self.movers.contains(&index));
        let handle =
            self.world.insert_body(builder.can_sleep(self.enable_sleep && body.enable_sleep));
        keep_id(&mut self.bodies, index, handle);
        for shape in &body.shapes {
            self.world.insert_collider(collider(shape), Some(handle));
        }
        Ok(())
    }

    fn destroy_body(&mut self, body: usize) -> Result<(), Error> {
        self.world.remove_body(self.bodies[body]);
        Ok(())
    }

    fn create_joint(&mut self, joint: &Joint) -> Result<(), Error> {
        let JointKind::Revolute(hinge) = joint.kind else { panic!("{joint:?} is not a hinge") };
        let mut builder = RevoluteJointBuilder::new().contacts_enabled(joint.collide_connected);
        if hinge.enable_limit {
            builder = builder.limits([hinge.lower_angle, hinge.upper_angle]);
        }
        if hinge.enable_spring {
            let rate = TAU * hinge.hertz;
            builder = builder.motor_position(
                hinge.target_angle,
                rate * rate,
                2.0 * hinge.damping_ratio * rate,
            );
        } else if hinge.enable_motor {
            builder = builder
                .motor_velocity(hinge.motor_speed, MOTOR_GAIN)
                .motor_max_force(hinge.max_motor_torque);
        }
        let mut data = builder.build().data;
        let [frame_a, frame_b] =
            joint.frames.map(|frame| Pose::new(to_rapier(frame.position), frame.rotation.angle()));
        data.set_local_frame1(frame_a).set_local_frame2(frame_b);
        let [a, b] = joint.bodies.map(|body| self.bodies[body]);
        self.world.insert_impulse_joint(a, b, data);
        Ok(())
    }

    fn body_count(&self) -> usize {
        self.bodies.len()
    }

    #[inline]
    fn steer(&mut self, unit: &Unit) -> Result<(), Error> {
        let body = &mut self.world.bodies[self.bodies[unit.body]];
        let velocity = unit.steered(from_rapier(body.linvel()), || from_rapier(body.translation()));
        // In the other engines, a velocity of zero wakes no body.
        body.set_linvel(to_rapier(velocity), velocity != Vec2::ZERO);
        Ok(())
    }

    fn move_to(&mut self, body: usize, target: Vec2) -> Result<(), Error> {
        self.world.bodies[self.bodies[body]].set_next_kinematic_translation(to_rapier(target));
        Ok(())
    }

    fn step(&mut self) -> Result<(), Error> {
        match &self.events {
            Some((collector, _)) => self.world.step_with_events(&(), collector),
            None => self.world.step(),
        }
        Ok(())
    }

    fn transform(&self, body: usize) -> Result<Transform, Error> {
        let body = &self.world.bodies[self.bodies[body]];
        Ok(Transform::new(from_rapier(body.translation()), body.rotation().angle()))
    }

    fn linear_velocity(&self, body: usize) -> Result<Vec2, Error> {
        Ok(from_rapier(self.world.bodies[self.bodies[body]].linvel()))
    }

    #[inline]
    fn position(&self, body: usize) -> Result<Vec2, Error> {
        Ok(from_rapier(self.world.bodies[self.bodies[body]].translation()))
    }

    fn read_contact_events(&mut self) -> EventCounts {
        let mut counts = EventCounts::default();
        for event in self.events.iter().flat_map(|(_, receiver)| receiver.try_iter()) {
            if event.started() { counts.begin += 1 } else { counts.end += 1 }
        }
        counts
    }
}

fn rigid_body(body: &Body, follows_path: bool) -> RigidBodyBuilder {
    let body_type = match body.kind {
        BodyKind::Static => RigidBodyType::Fixed,
        BodyKind::Kinematic if follows_path => RigidBodyType::KinematicPositionBased,
        BodyKind::Kinematic => RigidBodyType::KinematicVelocityBased,
        BodyKind::Dynamic => RigidBodyType::Dynamic,
    };
    let builder = RigidBodyBuilder::new(body_type)
        .translation(to_rapier(body.position))
        .rotation(body.angle)
        .linvel(to_rapier(body.linear_velocity))
        .angvel(body.angular_velocity)
        .linear_damping(body.damping)
        .angular_damping(body.damping)
        .sleeping(!body.awake);
    if body.fixed_rotation { builder.lock_rotations() } else { builder }
}

fn collider(shape: &Shape) -> ColliderBuilder {
    let points = |points: &[Vec2]| points.iter().copied().map(to_rapier).collect::<Vec<_>>();
    let builder = match shape.outline {
        Outline::Circle { radius } => ColliderBuilder::ball(radius),
        Outline::Capsule { centers: [a, b], radius } => {
            ColliderBuilder::capsule_from_endpoints(to_rapier(a), to_rapier(b), radius)
        }
        Outline::Rectangle { center, half_extent } => {
            ColliderBuilder::cuboid(half_extent.x, half_extent.y).translation(to_rapier(center))
        }
        Outline::Polygon(ref corners) => {
            ColliderBuilder::convex_hull(&points(corners)).expect("the polygon has a hull")
        }
        Outline::RoundedPolygon { ref corners, radius } => {
            ColliderBuilder::round_convex_hull(&points(corners), radius)
                .expect("the polygon has a hull")
        }
        Outline::Loop(ref corners) => {
            let count = corners.len() as u32;
            let links = (0..count).map(|index| [index, (index + 1) % count]);
            ColliderBuilder::oriented_polyline(points(corners), Some(links.collect()))
        }
        Outline::Segment(a, b) => ColliderBuilder::segment(to_rapier(a), to_rapier(b)),
    };
    let [category, mask] =
        [shape.filter.category, shape.filter.mask].map(|bits| Group::from_bits_retain(bits as u32));
    let events =
        if shape.contact_events { ActiveEvents::COLLISION_EVENTS } else { ActiveEvents::empty() };
    builder
        .active_events(events)
        .density(shape.density)
        .friction(shape.friction)
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(shape.restitution)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(InteractionGroups::new(category, mask, InteractionTestMode::And))
}

/// Rapier has its own version of `glam`.
fn to_rapier(vector: Vec2) -> Vector {
    vector.to_array().into()
}

fn from_rapier(vector: Vector) -> Vec2 {
    vector.to_array().into()
}
