//! A contact point that may bounce, as every kind of contact describes it.

use glam::Vec2;

use crate::math::max;
use crate::simd::{LANES, Lanes, Quad};
use crate::solver::StepParams;
use crate::solver::bodies::SolverBodies;
use crate::solver::rows::Impact;

/// Contacts that have restitution, after the sub-steps.
pub(in crate::solver) trait Bouncy {
    /// Appends the points that `selection` takes.
    fn list(&self, selection: Selection, bodies: &SolverBodies, points: &mut Vec<BouncePoint>);

    /// Takes a collision out of the impulse that a point keeps for the next step's warm start.
    fn forget_impact(&mut self, place: Place);
}

/// Which of the points that carried an impulse in this step to list.
#[derive(Clone, Copy, Debug)]
pub(in crate::solver) struct Selection {
    /// The restitution threshold.
    pub threshold: f32,
    /// Either those that closed faster than it before the step, or the others, which can pass on a blow.
    pub takes_collisions: bool,
    /// Two points of a contact whose gaps differ by less than this touch together.
    pub slop: f32,
}

impl Selection {
    /// A bit for each lane to list, if it touched.
    #[inline]
    pub fn lanes(self, impact: &Impact, restitution: &Lanes) -> u64 {
        (0..LANES).fold(0, |mask, lane| {
            let collides = impact.initial_speed.0[lane] < -self.threshold;
            let is_taken = (collides == self.takes_collisions) & (restitution.0[lane] > 0.0);
            mask | u64::from(is_taken) << lane
        })
    }
}

/// Where a point is among the batches of its kind.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct Place {
    /// Only the pairs of discs are in strips.
    pub strip: u32,
    pub batch: u32,
    pub lane: u8,
    pub point: u8,
}

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct BouncePoint {
    pub place: Place,
    /// Indices in [`SolverBodies`].
    pub bodies: [u32; 2],
    pub normal: Vec2,
    /// From each centre of mass to the point.
    pub anchors: [Vec2; 2],
    pub inverse_masses: [Vec2; 2],
    pub inverse_inertias: [f32; 2],
    pub restitution: f32,
    /// The normal speed before the step.
    pub initial_speed: f32,
    /// The normal impulse that it inherited, for one sub-step: its steady load.
    pub initial_impulse: f32,
    /// The normal impulse of all the sub-steps.
    pub total_impulse: f32,
    pub friction: FrictionWork,
}

/// What is needed to tell the work of a point's friction. It is left at zero between discs, where a
/// normal impulse does not change the sliding speed.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct FrictionWork {
    /// The speed along the tangent before the step.
    pub initial_speed: f32,
    /// The speed that friction aims for.
    pub tangent_speed: f32,
    /// The tangent impulse of all the sub-steps.
    pub total_impulse: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Velocity {
    pub linear: Vec2,
    pub spin: f32,
}

impl BouncePoint {
    /// Corrects `initial_speed` for what gravity and other forces did while the point closed its gap.
    /// A ball would otherwise lose about a hundredth of its height at every bounce.
    pub(super) fn add_work_of_forces(&mut self, params: &StepParams, bodies: &SolverBodies) {
        let [a, b] = self.bodies.map(|body| bodies.forced_change(body as usize));
        let change = (b - a).dot(self.normal);
        // A point that is slower than one step's fall is resting, and has had no flight.
        if change == 0.0 || -self.initial_speed < change.abs() * params.sub_steps as f32 {
            return;
        }
        let travels = self.bodies.map(|body| {
            let (Quad([_, _, dx, dy]), Quad([_, _, sin, _])) =
                (bodies.linear[body as usize], bodies.angular[body as usize]);
            Velocity { linear: Vec2::new(dx, dy), spin: sin }
        });
        let work = change * params.inverse_h * self.speed(self.normal, travels);
        // A velocity is the mean over the last sub-step. So it is half a sub-step behind the true one,
        // both on the way in and on the way out.
        let true_speed = self.initial_speed + 0.5 * change;
        self.initial_speed = 0.5 * change - max(true_speed * true_speed + 2.0 * work, 0.0).sqrt();
    }

    /// The speed of the second body's point relative to the first's, along `direction`.
    #[inline]
    pub(super) fn speed(&self, direction: Vec2, [a, b]: [Velocity; 2]) -> f32 {
        let [lever_a, lever_b] = self.levers(direction);
        (b.linear - a.linear).dot(direction) + (b.spin * lever_b - a.spin * lever_a)
    }

    /// The velocities after an impulse along the normal.
    #[inline]
    pub(super) fn pushed(&self, [mut a, mut b]: [Velocity; 2], impulse: f32) -> [Velocity; 2] {
        let [lever_a, lever_b] = self.levers(self.normal);
        a.linear -= self.normal * self.inverse_masses[0] * impulse;
        b.linear += self.normal * self.inverse_masses[1] * impulse;
        a.spin -= lever_a * self.inverse_inertias[0] * impulse;
        b.spin += lever_b * self.inverse_inertias[1] * impulse;
        [a, b]
    }

    /// The impulse that changes the normal speed by 1 m/s.
    #[inline]
    pub(super) fn mass(&self) -> f32 {
        let response = self.speed(self.normal, self.pushed(Default::default(), 1.0));
        if response > 0.0 { 1.0 / response } else { 0.0 }
    }

    #[inline]
    fn levers(&self, direction: Vec2) -> [f32; 2] {
        [self.anchors[0].perp_dot(direction), self.anchors[1].perp_dot(direction)]
    }
}
