//! The velocity and the mass of one body, for the impulses of an impact.

use glam::Vec2;

use super::Scene;
use crate::id::BodyId;
use crate::model::Bodies;

/// The velocity of a body's centre of mass, and its spin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Velocity {
    pub linear: Vec2,
    pub angular: f32,
}

impl Velocity {
    pub fn of(body: BodyId, bodies: &Bodies) -> Self {
        Self { linear: bodies.motion[body].velocity, angular: bodies.poses[body].angular_velocity }
    }

    pub fn store(self, body: BodyId, bodies: &mut Bodies) {
        bodies.motion[body].velocity = self.linear;
        bodies.poses[body].angular_velocity = self.angular;
    }

    /// The velocity of the point that is `arm` from the centre.
    pub fn at(self, arm: Vec2) -> Vec2 {
        self.linear + self.angular * arm.perp()
    }

    pub fn add_scaled(&mut self, change: Self, factor: f32) {
        self.linear += factor * change.linear;
        self.angular += factor * change.angular;
    }
}

/// A body's inverse mass along each axis, as one may be locked, and its inverse inertia.
#[derive(Clone, Copy, Debug)]
pub(super) struct InverseMass {
    pub linear: Vec2,
    pub angular: f32,
}

impl InverseMass {
    pub fn of(body: BodyId, bodies: &Bodies) -> Self {
        let motion = &bodies.motion[body];
        let linear = motion.unlocked(Vec2::splat(motion.inverse_mass));
        Self { linear, angular: bodies.poses[body].inverse_inertia }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { linear: factor * self.linear, angular: factor * self.angular }
    }

    /// The change of velocity for a unit impulse along `axis` at `arm`.
    pub fn response(self, arm: Vec2, axis: Vec2) -> Velocity {
        Velocity { linear: self.linear * axis, angular: self.angular * arm.perp_dot(axis) }
    }
}

/// The limit that the solver holds a body's spin to.
pub(super) fn max_spin(body: BodyId, Scene { model, params, .. }: &Scene<'_>) -> f32 {
    model.bodies.poses[body].max_spin(&model.bodies.motion[body], params.dt)
}
