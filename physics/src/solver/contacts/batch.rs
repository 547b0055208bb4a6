//! Eight contacts laid out in lanes.

use crate::model::Mix;
use crate::simd::*;
use crate::solver::modification::NO_LIMIT;
use crate::solver::rows::Impact;
use crate::solver::sides::Side;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(in crate::solver) struct PointLanes {
    pub anchors: [Vec2Lanes; 2],
    /// The separation, less the part that the anchors account for.
    pub base_separation: Lanes,
    /// Zero in a lane that lacks this point, which then does nothing.
    pub normal_mass: Lanes,
    pub normal_impulse: Lanes,
    pub tangent_impulse: Lanes,
    pub tangent_mass: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(in crate::solver) struct ContactBatch {
    /// The greatest number of points in any lane.
    pub point_count: usize,
    pub has_friction: bool,
    pub resists_rolling: bool,
    pub is_bouncy: bool,
    /// Whether any of `radii` is above zero.
    pub has_circles: bool,
    /// Whether [`BatchImpacts`] are recorded, for a bounce or a hit event.
    pub records_impacts: bool,
    /// The greatest change of relative velocity that a point may make in a sub-step.
    pub limit: Lanes,
    pub sides: [Side; 2],
    pub normal: Vec2Lanes,
    pub friction: Lanes,
    pub tangent_speed: Lanes,
    pub points: [PointLanes; 2],
    /// On each side, the distance from a circle's centre to the contact. Zero for other shapes.
    pub radii: [Lanes; 2],
    pub rolling_impulse: Lanes,
    pub rolling_arm: Lanes,
    pub restitution: Lanes,
}

/// What the points of a batch have done in a step. It is kept apart, as most batches do not record it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct BatchImpacts {
    pub normal: [Impact; 2],
    /// Recorded only if the batch is bouncy.
    pub sliding: [Sliding; 2],
}

/// What a point's friction has done in a step.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct Sliding {
    /// The speed along the tangent before the step.
    pub initial_speed: Lanes,
    /// The sum of the sub-steps' tangent impulses.
    pub total_impulse: Lanes,
}

impl ContactBatch {
    #[inline(always)]
    pub fn points(&self) -> &[PointLanes] {
        &self.points[..self.point_count]
    }

    #[inline(always)]
    pub fn rolling_impulse(&self, lane: usize) -> f32 {
        if self.resists_rolling { self.rolling_impulse.0[lane] } else { 0.0 }
    }

    /// Sets `radii`, from those of the circles. A contact point is midway across the `separation`.
    #[inline(always)]
    pub fn set_radii<S: Simd>(&mut self, radii: [f32x8<S>; 2], separation: f32x8<S>) {
        self.has_circles = (radii[0] + radii[1]).simd_gt(0.0).any_true();
        if self.has_circles {
            for (lanes, radius) in self.radii.iter_mut().zip(radii) {
                lanes.store(radius.simd_gt(0.0).select(radius + separation * 0.5, radius));
            }
        }
    }

    /// Sets all but the sides, the radii and the points.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        normal: Vec2x8<S>,
        rolling_impulse: f32x8<S>,
        mix: impl Fn(usize) -> Mix,
    ) {
        let simd = rolling_impulse.simd;
        let [friction, restitution, rolling_arm, tangent_speed] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let mix = mix(lane);
                Quad([mix.friction, mix.restitution, mix.rolling_arm, mix.tangent_speed])
            },
        );
        self.limit = Lanes([NO_LIMIT; LANES]);
        self.normal.store(normal);
        self.has_friction = friction.simd_gt(0.0).any_true();
        self.friction.store(friction);
        self.tangent_speed.store(tangent_speed);

        let zero = f32x8::splat(simd, 0.0);
        self.resists_rolling = rolling_arm.simd_gt(0.0).any_true();
        if self.resists_rolling {
            self.rolling_arm.store(rolling_arm);
            self.rolling_impulse.store(rolling_arm.simd_gt(0.0).select(rolling_impulse, zero));
        }
        self.is_bouncy = restitution.simd_gt(0.0).any_true();
        if self.is_bouncy {
            self.restitution.store(restitution);
        }
    }
}

impl PointLanes {
    /// `exists` is 1 in the lanes that have this point, and 0 in the others. It is kept in
    /// `normal_mass` until [`ContactBatch::prepare`].
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        exists: f32x8<S>,
        anchors: [Vec2x8<S>; 2],
        separation: f32x8<S>,
        [normal_impulse, tangent_impulse]: [f32x8<S>; 2],
    ) {
        self.anchors[0].store(anchors[0]);
        self.anchors[1].store(anchors[1]);
        self.base_separation.store(separation);
        self.normal_mass.store(exists);
        self.normal_impulse.store(normal_impulse);
        self.tangent_impulse.store(tangent_impulse);
    }
}
