//! How users describe a body.

use glam::Vec2;

use super::definition::definition;
use super::{Drive, GroundFriction, PushClass, Settings};
use crate::error::{Result, check};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "b2BodyType")]
pub enum BodyType {
    /// Nothing: it stays where it is put.
    #[default]
    Static,
    /// Its velocity alone. It pushes dynamic bodies, and nothing pushes it.
    Kinematic,
    /// Forces and contacts.
    Dynamic,
}

definition! {
    /// The ways in which a body cannot move.
    #[derive(Copy, Eq, Hash)]
    #[doc(alias = "b2MotionLocks")]
    pub struct MotionLocks {
        /// Stops motion along the world's x axis.
        linear_x: bool = false,
        /// Stops motion along the world's y axis.
        linear_y: bool = false,
        /// Stops turning.
        angular: bool = false,
    }
}

definition! {
    /// How to make a body. The defaults are Box2D's.
    #[doc(alias = "b2BodyDef", alias = "b2DefaultBodyDef")]
    pub struct BodyDef {
        /// What moves the body. By default it is static.
        body_type: BodyType = BodyType::Static,
        /// Where the body's origin starts, in metres.
        position: Vec2 as impl Into<Vec2> = Vec2::ZERO,
        /// The starting angle, in radians.
        angle: f32 = 0.0,
        /// The starting velocity of the body's origin, in m/s.
        linear_velocity: Vec2 as impl Into<Vec2> = Vec2::ZERO,
        /// The starting spin, in rad/s.
        angular_velocity: f32 = 0.0,
        /// The rate at which velocity decays, per second.
        linear_damping: f32 = 0.0,
        /// The rate at which spin decays, per second.
        angular_damping: f32 = 0.0,
        /// The factor on the world's gravity, by default 1.
        gravity_scale: f32 = 1.0,
        /// The ways in which the body cannot move.
        motion_locks: MotionLocks = MotionLocks::default(),
        /// Whether the body may fall asleep. On by default.
        enable_sleep: bool = true,
        /// The speed below which the body is at rest: by default 0.05 m/s times the length scale.
        sleep_threshold: Option<f32> as f32 = None,
        /// Whether the body starts awake, as it does by default. One that starts with a velocity
        /// is awake regardless.
        awake: bool = true,
        /// Whether the body takes part in the world, as it does by default.
        enabled: bool = true,
        /// Sweeps a dynamic body against other dynamic bodies too, apart from other bullets. It keeps
        /// the body off the disc path.
        bullet: bool = false,
        /// The body is swept in a step that moves it by more than this fraction of half its
        /// thickness: from 0 to 1, by default 0.5. A slower body is swept only if it ends a step
        /// more than 2 cm deep in a wall. More than 0.5 may let it through a thin wall.
        safety_factor: f32 = Self::SAFETY_FACTOR,
        /// Lifts the limit of an eighth of a turn per step. A body that is a circle about its centre
        /// of mass has no such limit.
        allow_fast_rotation: bool = false,
        /// Whether contacts that have hardly moved may skip their update. On by default.
        enable_contact_recycling: bool = true,
        /// The body's own power to move and turn. By default it has none.
        drive: Option<Drive> as Drive = None,
        /// What the body resists before it slides, in a top-down world. By default nothing.
        ground_friction: GroundFriction = GroundFriction::default(),
        /// The body's class in the world's [`PushRules`](crate::PushRules).
        push_class: PushClass = PushClass::NEUTRAL,
        /// A name for debugging.
        name: String as impl Into<String> = String::new(),
        /// Any number of yours, such as an entity. Poses carry it. Contact and sensor events and
        /// queries carry the [shape's](crate::ShapeDef::user_data) instead.
        user_data: u64 = 0,
    }
}

impl BodyDef {
    /// The defaults, for a body of the given type.
    pub fn new(body_type: BodyType) -> Self {
        Self::default().body_type(body_type)
    }

    /// Stops contacts and torques from turning the body. Its [`Drive`] still can.
    #[must_use]
    pub fn fixed_rotation(mut self, fixed: bool) -> Self {
        self.motion_locks.angular = fixed;
        self
    }

    pub(crate) fn validate(&self, settings: &Settings) -> Result<()> {
        settings.check_position("position", self.position)?;
        check::finite("angle", self.angle)?;
        check::vector("linear_velocity", self.linear_velocity)?;
        Self::check_spin(self.angular_velocity)?;
        check::non_negative("linear_damping", self.linear_damping)?;
        check::non_negative("angular_damping", self.angular_damping)?;
        Self::check_safety_factor(self.safety_factor)?;
        Self::check_gravity_scale(self.gravity_scale)?;
        self.drive.as_ref().map_or(Ok(()), Drive::validate)?;
        self.ground_friction.validate()?;
        check::non_negative("sleep_threshold", self.sleep_threshold.unwrap_or(0.0))?;
        Ok(())
    }

    pub(crate) const SAFETY_FACTOR: f32 = 0.5;

    pub(crate) fn check_safety_factor(factor: f32) -> Result<f32> {
        check::range("safety_factor", factor, 0.0, 1.0)
    }

    /// The fastest spin, in rad/s.
    pub(crate) const MAX_SPIN: f32 = 1e6;

    pub(crate) fn check_spin(spin: f32) -> Result<f32> {
        check::range("angular_velocity", spin, -Self::MAX_SPIN, Self::MAX_SPIN)
    }

    pub(crate) fn check_gravity_scale(scale: f32) -> Result<f32> {
        check::range("gravity_scale", scale, -1e6, 1e6)
    }
}
