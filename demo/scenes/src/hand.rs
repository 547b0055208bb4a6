//! Dragging a body with the mouse.

use physics::{
    BodyDef, BodyId, BodyType, Error, JointDef, JointId, Levels, MotorJoint, QueryFilter,
    Transform, Vec2, World,
};

/// The spring's greatest force per unit of the held body's mass, in m/s².
const MAX_ACCELERATION: f32 = 1000.0;

/// Holds a point of a dynamic body on a spring. The body still collides, and keeps its joints.
#[derive(Debug)]
pub struct Hand {
    /// A static body at the origin, with no shape.
    anchor: BodyId,
    joint: JointId,
}

impl Hand {
    /// Takes hold of the nearest dynamic body within `reach` metres of `point`, if there is one.
    ///
    /// # Errors
    /// The engine refuses `point` or `reach`.
    pub fn grab(world: &mut World, point: Vec2, reach: f32) -> Result<Option<Self>, Error> {
        let anything = QueryFilter::default().category(u64::MAX).levels(Levels::ALL);
        let is_dynamic =
            |body| world.body(body).is_ok_and(|it| it.body_type() == BodyType::Dynamic);
        let Some(found) = world.nearest(point, reach, &anything, |it| is_dynamic(it.body))? else {
            return Ok(None);
        };
        let body = world.body(found.body)?;
        let spring = MotorJoint::default().linear_hertz(6.0).linear_damping_ratio(1.0);
        // A small friction torque, in proportion to mass times radius of gyration, stops it spinning.
        let friction = 2.0 * (body.mass() * body.rotational_inertia()).sqrt();
        let spring =
            spring.max_spring_force(MAX_ACCELERATION * body.mass()).max_velocity_torque(friction);

        let anchor = world.create_body(&BodyDef::default())?;
        let joint = JointDef::new(anchor, found.body, spring).world_anchor(found.point);
        Ok(Some(Self { anchor, joint: world.create_joint(&joint)? }))
    }

    /// Pulls toward `point`. Does nothing once the body has been destroyed.
    ///
    /// # Errors
    /// The engine refuses `point`.
    pub fn move_to(&self, world: &mut World, point: Vec2) -> Result<(), Error> {
        let frame = Transform::from_position(point);
        world.joint_mut(self.joint).map_or(Ok(()), |mut joint| joint.set_local_frame_a(frame))
    }

    /// Releases the body, and removes the joint and its anchor.
    ///
    /// # Errors
    /// The body that the hand added to `world` is no longer there.
    pub fn release(self, world: &mut World) -> Result<(), Error> {
        world.destroy_body(self.anchor)
    }
}
