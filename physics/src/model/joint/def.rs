//! The definition that every kind of joint shares, and joint events.

use glam::Vec2;

use super::checks::{check_bound, check_direction, check_tuning};
use super::kinds::JointKind;
use crate::error::{Error, Result};
use crate::geometry::limits;
use crate::id::{BodyId, JointId};
use crate::math::Transform;
use crate::model::{Bodies, Settings, definition};

definition! {
    /// How to make a joint. The defaults are Box2D's.
    ///
    /// A joint fixes a frame to each of two bodies, and its [kind](JointKind) says how the second
    /// frame may move against the first. The frames' origins are the anchors.
    ///
    /// ```
    /// use physics::{BodyDef, BodyType, JointDef, RevoluteJoint, World, WorldDef};
    ///
    /// let mut world = World::new(&WorldDef::default())?;
    /// let wall = world.create_body(&BodyDef::new(BodyType::Static))?;
    /// let door = world.create_body(&BodyDef::new(BodyType::Dynamic).position([1.0, 2.0]))?;
    ///
    /// let hinge = RevoluteJoint::default().limits(0.0, 1.5).motor(0.0, 50.0);
    /// let hinge = world.create_joint(&JointDef::new(wall, door, hinge).world_anchor([0.0, 2.0]))?;
    /// world.joint_mut(hinge)?.revolute()?.set_motor_speed(1.0)?;
    /// # Ok::<(), physics::Error>(())
    /// ```
    #[doc(alias = "b2JointDef")]
    pub struct JointDef {
        /// The first body.
        body_a: BodyId = BodyId::default(),
        /// The second body.
        body_b: BodyId = BodyId::default(),
        /// The kind of joint, with its settings.
        kind: JointKind as impl Into<JointKind> = JointKind::Filter,
        /// The first frame, measured from the first body's origin.
        local_frame_a: Transform = Transform::IDENTITY,
        /// The second frame, measured from the second body's origin.
        local_frame_b: Transform = Transform::IDENTITY,
        /// Puts the two anchors at these points of the world, at the bodies' current poses, and
        /// turns the second frame to match the first. The joint's angle then starts at zero.
        world_anchors: Option<[Vec2; 2]> [no_setter] = None,
        /// Turns the x axes of both frames to this direction in the world, at the bodies' current
        /// poses. Prismatic and wheel joints slide along it.
        world_axis: Option<Vec2> [no_setter] = None,
        /// Whether the two bodies collide with each other. Off by default, except for mover and
        /// pogo joints, whose first body is usually the ground.
        collide_connected: bool = false,
        /// The force in newtons above which the joint reports a [`JointEvent`]. Infinite by
        /// default.
        force_threshold: f32 = f32::INFINITY,
        /// The torque in N·m above which the joint reports a [`JointEvent`]. Infinite by default.
        torque_threshold: f32 = f32::INFINITY,
        /// The rigid parts of a joint are stiff springs of this frequency, by default 60 Hz. A step
        /// limits it to a quarter of its sub-step rate.
        constraint_hertz: f32 = Self::CONSTRAINT_HERTZ,
        /// Their damping ratio, by default 2.
        constraint_damping_ratio: f32 = 2.0,
        /// Any number of yours. Events carry it.
        user_data: u64 = 0,
    }
}

impl JointDef {
    /// The default of `constraint_hertz`.
    pub(crate) const CONSTRAINT_HERTZ: f32 = 60.0;

    /// A joint between the origins of two bodies.
    pub fn new(body_a: BodyId, body_b: BodyId, kind: impl Into<JointKind>) -> Self {
        let kind = kind.into();
        let collide_connected = matches!(kind, JointKind::Mover(_) | JointKind::Pogo(_));
        Self { body_a, body_b, kind, collide_connected, ..Self::default() }
    }

    /// Puts the two anchors at these points of the world, at the bodies' current poses. The joint's
    /// angle then starts at zero.
    #[must_use]
    pub fn world_anchors(self, on_a: impl Into<Vec2>, on_b: impl Into<Vec2>) -> Self {
        Self { world_anchors: Some([on_a.into(), on_b.into()]), ..self }
    }

    /// Puts both [anchors](Self::world_anchors()) at one point of the world.
    #[must_use]
    pub fn world_anchor(self, point: impl Into<Vec2>) -> Self {
        Self { world_anchors: Some([point.into(); 2]), ..self }
    }

    /// Makes a prismatic or wheel joint slide along this direction in the world, at the bodies'
    /// current poses.
    #[must_use]
    pub fn world_axis(self, direction: impl Into<Vec2>) -> Self {
        Self { world_axis: Some(direction.into()), ..self }
    }

    /// Sets the positions of the two local frames.
    #[must_use]
    pub fn local_anchors(mut self, on_a: impl Into<Vec2>, on_b: impl Into<Vec2>) -> Self {
        (self.local_frame_a.position, self.local_frame_b.position) = (on_a.into(), on_b.into());
        self
    }

    /// Checks everything, and returns the two local frames.
    pub(crate) fn validate(&self, bodies: &Bodies, settings: &Settings) -> Result<[Transform; 2]> {
        let pair = [bodies.check(self.body_a)?, bodies.check(self.body_b)?];
        if self.body_a == self.body_b {
            let allowed = "another body than `body_a`";
            return Err(Error::invalid("body_b", format_args!("{:?}", self.body_b), allowed));
        }
        self.kind.validate()?;
        check_bound("force_threshold", self.force_threshold)?;
        check_bound("torque_threshold", self.torque_threshold)?;
        Self::check_constraint_tuning(self.constraint_hertz, self.constraint_damping_ratio)?;
        let mut a = Self::check_frame("local_frame_a", self.local_frame_a, settings)?;
        let mut b = Self::check_frame("local_frame_b", self.local_frame_b, settings)?;

        let [at_a, at_b] = pair.map(|body| bodies.transform(body));
        if let Some(axis) = self.world_axis {
            a.rotation = at_a.rotation.inverse() * check_direction("world_axis", axis)?;
        }
        if let Some([on_a, on_b]) = self.world_anchors {
            a.position = at_a.local_point(settings.check_position("world_anchors", on_a)?);
            b.position = at_b.local_point(settings.check_position("world_anchors", on_b)?);
        }
        if self.world_axis.is_some() || self.world_anchors.is_some() {
            b.rotation = at_b.rotation.inverse() * at_a.rotation * a.rotation;
        }
        Ok([a, b])
    }

    pub(crate) fn check_frame(
        name: &'static str,
        frame: Transform,
        settings: &Settings,
    ) -> Result<Transform> {
        settings.check_position(name, frame.position)?;
        limits::direction(name, frame.rotation.x_axis())?;
        Ok(frame)
    }

    pub(crate) fn check_constraint_tuning(hertz: f32, damping_ratio: f32) -> Result<[f32; 2]> {
        Ok([
            check_tuning("constraint_hertz", hertz)?,
            check_tuning("constraint_damping_ratio", damping_ratio)?,
        ])
    }
}

/// A joint's force or torque passed its threshold in the last step. To break it, destroy it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2JointEvent")]
pub struct JointEvent {
    /// The joint.
    pub joint: JointId,
    /// The joint's user data.
    pub user_data: u64,
    /// The greatest force of any sub-step, in newtons.
    pub force: f32,
    /// The greatest magnitude of the torque in any sub-step, in N·m.
    pub torque: f32,
}
