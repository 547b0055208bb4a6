//! Joints: against mechanics, and through every kind of edit.

mod drives;
mod edits;
mod heavy_loads;
mod input;
mod mechanics;
mod winding;

use physics::*;

use crate::support::*;

/// A world with a static body at the origin, and a square of side 1 and mass 1 to join to it.
struct Rig {
    world: World,
    ground: BodyId,
    body: BodyId,
}

/// The rotational inertia of the rig's square.
const INERTIA: f32 = 1.0 / 6.0;

impl Rig {
    fn new(world: &WorldDef, body: &BodyDef) -> Self {
        let mut world = World::new(world).unwrap();
        let ground = world.create_body(&fixed([0.0, 0.0])).unwrap();
        let body = world.add(body, &smooth(), block(1.0, 1.0));
        Self { world, ground, body }
    }

    /// Under gravity, and never asleep.
    fn heavy(body: &BodyDef) -> Self {
        Self::new(&WorldDef::default().enable_sleep(false), body)
    }

    /// Without gravity, and never asleep.
    fn weightless(body: &BodyDef) -> Self {
        Self::new(&weightless().enable_sleep(false), body)
    }

    /// A joint between the origins of the ground and the square.
    fn def(&self, kind: impl Into<JointKind>) -> JointDef {
        JointDef::new(self.ground, self.body, kind)
    }

    fn join(&mut self, kind: impl Into<JointKind>) -> JointId {
        self.world.create_joint(&self.def(kind)).unwrap()
    }

    /// Joins the two at the ground's origin, wherever the square is.
    fn pin(&mut self, kind: impl Into<JointKind>) -> JointId {
        self.world.create_joint(&self.def(kind).world_anchor([0.0, 0.0])).unwrap()
    }

    fn square(&self) -> BodyRef<'_> {
        self.world.body(self.body).unwrap()
    }

    /// The mean time between the upward zero crossings of `signal`, over 10 s.
    fn period(&mut self, signal: impl Fn(BodyRef) -> f32) -> f32 {
        let mut crossings = Vec::new();
        for step in 0..600 {
            let before = signal(self.square());
            self.world.run(1);
            let after = signal(self.square());
            if before < 0.0 && after >= 0.0 {
                crossings.push(DT * (step as f32 + before / (before - after)));
            }
        }
        assert!(crossings.len() >= 3, "it hardly swings: {crossings:?}");
        (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f32
    }
}

/// One joint of each kind, with its springs, limits and motors at work.
fn every_kind() -> [JointKind; 9] {
    [
        DistanceJoint::default().spring(2.0, 0.3).limits(0.5, 1.5).motor(0.1, 1.0).into(),
        MotorJoint::default()
            .linear_hertz(2.0)
            .max_spring_force(99.0)
            .max_velocity_torque(1.0)
            .into(),
        MoverJoint::default().linear_velocity([1.0, 0.0]).max_velocity_force([5.0, 5.0]).into(),
        PogoJoint::default().rest_length(1.0).hertz(3.0).damping_ratio(0.5).into(),
        PrismaticJoint::default().spring(1.0, 0.1).limits(-0.5, 0.5).motor(1.0, 3.0).into(),
        RevoluteJoint::default().spring(1.0, 0.1).limits(-0.5, 0.5).motor(1.0, 3.0).into(),
        WeldJoint::default().angular_hertz(3.0).into(),
        WheelJoint::default().limits(-0.5, 0.5).motor(2.0, 3.0).into(),
        JointKind::Filter,
    ]
}
