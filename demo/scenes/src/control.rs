//! What a game does to a scene before each step.

use physics::Vec2;

use crate::flow_field::FlowField;

/// The length of a tick, in seconds.
pub const TIME_STEP: f32 = 1.0 / 60.0;

/// The solver's sub-steps in a tick.
pub const SUB_STEPS: u32 = 4;

/// A unit's greatest acceleration in any direction, in m/s².
pub(crate) const ACCELERATION: f32 = 10.0;

/// Where a unit wants to go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// Onward at this velocity, in m/s.
    Velocity(Vec2),
    /// To a point, without slowing down near it: in a straight line, or along the scene's
    /// [flow field](crate::Scene::flow_field) if it has one.
    Point {
        /// In metres.
        target: Vec2,
        /// In m/s.
        speed: f32,
    },
}

/// A dynamic body that is steered by setting its velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unit {
    /// Its index among the scene's bodies.
    pub body: usize,
    /// Where it wants to go.
    pub goal: Goal,
}

impl Unit {
    /// The velocity to set for the next step, in m/s. `position` is read only if the goal needs it.
    #[inline]
    pub fn steered(&self, velocity: Vec2, position: impl FnOnce() -> Vec2) -> Vec2 {
        velocity
            + (self.desired_velocity(position) - velocity)
                .clamp_length_max(ACCELERATION * TIME_STEP)
    }

    /// The velocity that its goal asks for, before the limit on acceleration.
    #[inline]
    pub(crate) fn desired_velocity(&self, position: impl FnOnce() -> Vec2) -> Vec2 {
        match self.goal {
            Goal::Velocity(velocity) => velocity,
            Goal::Point { target, speed } => speed * (target - position()).normalize_or_zero(),
        }
    }

    /// This unit, with a point goal replaced by the velocity that `field` gives at `position`.
    #[inline]
    pub(crate) fn following(&self, field: &FlowField, position: Vec2) -> Self {
        let Goal::Point { speed, .. } = self.goal else { return *self };
        Self { goal: Goal::Velocity(speed * field.direction(position)), ..*self }
    }
}

/// A kinematic body that oscillates about the world's origin without turning.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mover {
    /// Its index among the scene's bodies.
    pub body: usize,
    /// Its greatest displacement, in metres.
    pub amplitude: Vec2,
    /// In rad/s.
    pub angular_frequency: f32,
}

impl Mover {
    /// A mover, from its fields.
    pub fn new(body: usize, amplitude: Vec2, angular_frequency: f32) -> Self {
        Self { body, amplitude, angular_frequency }
    }

    /// Where it should be at the end of `tick`, which counts from zero.
    pub(crate) fn target(&self, tick: u32) -> Vec2 {
        self.position_after((tick + 1) as f32)
    }

    /// Where it should be after a number of ticks, which need not be whole.
    pub(crate) fn position_after(&self, ticks: f32) -> Vec2 {
        self.amplitude * libm::sinf(self.angular_frequency * ticks * TIME_STEP)
    }
}
