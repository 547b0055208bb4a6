//! Keeps a speculative point from stopping two shapes that only pass each other.
//!
//! Such a point gets a wider gap: what the bodies close of it in the step, and their
//! [clearance](PlacedPair::clearance). It then acts only if they swerve by more than they would miss.

use super::StepParams;
use super::hits::ContactSite;
use crate::contact::{Approach, Context, PlacedPair};
use crate::simd::*;

/// Shapes that move less than this many slops across their normal in a step are not tested.
const MIN_PASSING_DISTANCE: f32 = 0.2;

/// The points that have a gap, and inherit no impulse. Shapes that pushed on each other in the last step
/// are sliding, and not passing.
#[inline(always)]
pub(super) fn are_apart<S: Simd>(separation: f32x8<S>, impulse: f32x8<S>) -> mask32x8<S> {
    separation.simd_gt(0.0) & impulse.simd_eq(0.0)
}

/// Eight contact points, before the step.
#[derive(Clone, Copy)]
pub(super) struct Passing<S: Simd> {
    pub normal: Vec2x8<S>,
    pub separation: f32x8<S>,
    /// The points that are [apart](are_apart).
    pub is_apart: mask32x8<S>,
    /// At most the sum of the radii of the shapes that are circles.
    pub radii: f32x8<S>,
    /// Of the second shape's point relative to the first's. For a circle it is that of the centre.
    pub velocity: Vec2x8<S>,
}

impl<S: Simd> Passing<S> {
    /// The separations to solve with, for two circles.
    #[inline(always)]
    pub fn of_circles(self, params: &StepParams) -> f32x8<S> {
        let misses = self.may_miss(params);
        if !misses.any_true() {
            return self.separation;
        }
        let clearance = self.moment() / self.velocity.dot(self.velocity).sqrt() - self.radii;
        misses.select(clearance + self.closing(params), self.separation)
    }

    /// The separations to solve with, for any shapes. `site` is given a lane.
    #[inline(always)]
    pub fn of_shapes(
        self,
        site: impl Fn(usize) -> ContactSite,
        params: &StepParams,
        context: Context<'_>,
    ) -> f32x8<S> {
        let mut separations = self.separation;
        for lane in set_lanes(self.may_miss(params).to_bitmask()) {
            let ContactSite { shapes, point, normal } = site(lane);
            let velocity = [self.velocity.x[lane], self.velocity.y[lane]].into();
            let approach = Approach { point, normal, separation: separations[lane], velocity };
            if let Some(clearance) =
                PlacedPair::new(shapes, context.model).clearance(approach, context)
            {
                separations[lane] = clearance + self.closing(params)[lane];
            }
        }
        separations
    }

    /// How far the points close along their normals in the step, and in the sub-step after it, which
    /// the last relax pass looks ahead to.
    #[inline(always)]
    fn closing(self, params: &StepParams) -> f32x8<S> {
        self.velocity.dot(self.normal) * -(params.dt + params.h)
    }

    /// The distance by which the circles' centres pass each other, times their relative speed.
    #[inline(always)]
    fn moment(self) -> f32x8<S> {
        self.velocity.cross(self.normal).abs() * (self.radii + self.separation)
    }

    /// The points whose gap closes within the step, although their circles miss each other. A shape that
    /// is no circle counts as its nearest point, which must be missed if the shape is to be.
    #[inline(always)]
    fn may_miss(self, params: &StepParams) -> mask32x8<S> {
        let Self { normal, separation, is_apart, radii, velocity } = self;
        let sideways = velocity.cross(normal).abs() * params.dt;
        is_apart
            & self.closing(params).simd_gt(separation)
            & sideways.simd_gt(MIN_PASSING_DISTANCE * params.slop)
            & (self.moment() * self.moment()).simd_gt(radii * radii * velocity.dot(velocity))
    }
}
