//! A contact point that may bounce, as every kind of contact describes it.

use glam::Vec2;

use crate::simd::{LANES, Lanes};
use crate::solver::bodies::SolverBodies;
use crate::solver::rows::Impact;

/// The least restitution at which a point passes on a blow. Below it, a collision loses most of its
/// energy whatever the order of the impacts, and the sub-steps have already spread its momentum.
/// Playing the waves through a churning pile of such bodies makes its step five times as long.
pub(crate) const MIN_RESTITUTION_TO_PASS_ON: f32 = 0.5;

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
    /// Either those that closed faster than it before the step, or the others that can pass on a blow.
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
            let restitution = restitution.0[lane];
            let is_taken = (collides == self.takes_collisions)
                & ((collides & (restitution > 0.0)) | (restitution >= MIN_RESTITUTION_TO_PASS_ON));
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
    /// The lever arm of an impulse along the normal, on each body.
    pub levers: [f32; 2],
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
    /// Whether it is no contact, but a [joint's row](crate::model::JointRow).
    pub is_joint: bool,
    /// Whether it is a contact of a body that has joints.
    pub has_joints: bool,
}

/// What is needed to tell the work of a point's friction. It is left at zero between discs, where a
/// normal impulse does not change the sliding speed.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct FrictionWork {
    pub levers: [f32; 2],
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
    /// Whether its restitution is high enough to pass on a blow.
    #[inline]
    pub(super) fn passes_on(&self) -> bool {
        self.restitution >= MIN_RESTITUTION_TO_PASS_ON || self.is_joint
    }

    /// The speed of the second body's point relative to the first's, along the normal.
    #[inline]
    pub(super) fn speed(&self, velocities: [Velocity; 2]) -> f32 {
        speed_along(self.normal, self.levers, velocities)
    }

    /// The same along the tangent.
    #[inline]
    pub(super) fn sliding_speed(&self, velocities: [Velocity; 2]) -> f32 {
        speed_along(-self.normal.perp(), self.friction.levers, velocities)
    }

    /// The velocities after an impulse along the normal.
    #[inline]
    pub(super) fn pushed(&self, [mut a, mut b]: [Velocity; 2], impulse: f32) -> [Velocity; 2] {
        let [lever_a, lever_b] = self.levers;
        a.linear -= self.normal * self.inverse_masses[0] * impulse;
        b.linear += self.normal * self.inverse_masses[1] * impulse;
        a.spin -= lever_a * self.inverse_inertias[0] * impulse;
        b.spin += lever_b * self.inverse_inertias[1] * impulse;
        [a, b]
    }

    /// The impulse that changes the normal speed by 1 m/s.
    #[inline]
    pub(super) fn mass(&self) -> f32 {
        let response = self.speed(self.pushed(Default::default(), 1.0));
        if response > 0.0 { 1.0 / response } else { 0.0 }
    }
}

#[inline]
fn speed_along(direction: Vec2, [lever_a, lever_b]: [f32; 2], [a, b]: [Velocity; 2]) -> f32 {
    (b.linear - a.linear).dot(direction) + (b.spin * lever_b - a.spin * lever_a)
}
