//! A swept body between its impacts, and the account of its energy.
//!
//! A body that waits, slides or is lifted does not end the step where its velocity would have taken it.
//! Gravity's work depends only on where it ends, so its speed is corrected for the difference. Its next
//! bounce would otherwise be higher or lower than the last.

use glam::Vec2;

use super::Scene;
use super::motion::{InverseMass, Velocity};
use crate::id::{BodyId, ShapeId};
use crate::math::{max, min};

#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub body: BodyId,
    pub mass: InverseMass,
    pub acceleration: Vec2,
    pub is_round: bool,
    /// The last dynamic shape that it hit.
    pub target: Option<ShapeId>,
    /// The true velocity at the start of the current leg.
    pub velocity: Velocity,
    /// The work per unit of mass that [`Self::accelerate`] has done on the solver's velocity.
    work: f32,
}

impl Flight {
    /// The body as it would have begun the step, had only steady forces acted on it.
    pub fn new(body: BodyId, Scene { model, params, paths, .. }: &Scene<'_>) -> Self {
        let mut flight = Self {
            body,
            mass: InverseMass::of(body, &model.bodies),
            acceleration: paths.solver.velocity_change(body, &model.bodies) / params.h,
            target: None,
            is_round: model.bodies.poses[body].is_round(),
            velocity: Velocity::of(body, &model.bodies),
            work: 0.0,
        };
        // The solver's velocity is the mean over its last sub-step, half of one before the step's end.
        flight.velocity.linear += 0.5 * params.h * flight.acceleration;
        flight.accelerate(-params.dt);
        flight
    }

    pub fn accelerate(&mut self, duration: f32) {
        let change = duration * self.acceleration;
        self.work += change.dot(self.velocity.linear + 0.5 * change);
        self.velocity.linear += change;
    }

    /// The velocity that the solver would store for a body that ends `shift` from where it left it.
    pub fn end_velocity(&self, shift: Vec2, scene: &Scene<'_>) -> Velocity {
        let owed = self.acceleration.dot(shift) - self.work;
        let Velocity { linear, angular } = self.after_work(self.velocity, owed, scene);
        Velocity { linear: linear - 0.5 * scene.params.h * self.acceleration, angular }
    }

    /// `velocity` with `work` added to its energy per unit of mass. That changes only the speed along the
    /// acceleration, which grows by at most one step's fall. What that speed cannot pay, the spin does.
    pub fn after_work(&self, mut velocity: Velocity, work: f32, scene: &Scene<'_>) -> Velocity {
        let (down, acceleration) = self.acceleration.normalize_and_length();
        if work == 0.0 || acceleration == 0.0 {
            return velocity;
        }
        let speed = velocity.linear.dot(down);
        let squared = speed * speed + 2.0 * work;
        let new = min(max(squared, 0.0).sqrt(), speed.abs() + acceleration * scene.params.dt);
        velocity.linear += (new.copysign(speed) - speed) * down;
        if squared < 0.0 && self.mass.angular > 0.0 {
            let (spin, inverse_mass) = (velocity.angular, self.mass.linear.max_element());
            let spin_squared = spin * spin + squared * self.mass.angular / inverse_mass;
            velocity.angular = max(spin_squared, 0.0).sqrt().copysign(spin);
        }
        velocity
    }
}
