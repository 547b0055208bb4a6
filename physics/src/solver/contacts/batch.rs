//! Eight contacts laid out in lanes.

use crate::model::Mix;
use crate::simd::*;
use crate::solver::rows::Impact;
use crate::solver::sides::Side;

/// A point of eight contacts as their records give it, before the batch is prepared.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct PointLanes {
    /// 1 in the lanes that have this point, and 0 in the others.
    pub exists: Lanes,
    pub anchors: [Vec2Lanes; 2],
    pub separation: Lanes,
    /// Along the normal, and along the tangent.
    pub impulses: [Lanes; 2],
}

/// The rows of a batch's points along one direction: the normal, or the tangent.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(in crate::solver) struct Rows {
    pub impulses: [Lanes; 2],
    /// Zero in a lane that lacks the point, which then does nothing.
    pub masses: [Lanes; 2],
    /// For each point, its lever arm on each body.
    pub levers: [[Lanes; 2]; 2],
    /// How much a unit impulse at one point changes the speed at the other.
    pub coupling: Lanes,
}

/// The fields are in the order of how many passes read them.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(in crate::solver) struct ContactBatch {
    /// The greatest number of points in any lane.
    pub point_count: usize,
    pub has_friction: bool,
    pub resists_rolling: bool,
    pub is_bouncy: bool,
    /// Whether any of `radii` is above zero.
    pub has_circles: bool,
    /// Whether `limit` applies.
    pub is_limited: bool,
    /// Whether [`BatchImpacts`] are recorded, for a bounce, a hit event or a solved point.
    pub records_impacts: bool,
    /// A bit for each lane that [lands](super::landing::MIN_LANDING_TRAVEL) in this step.
    pub landings: u8,
    pub normal_rows: Rows,
    pub normal: Vec2Lanes,
    /// As of the last relax pass. The bodies do not move between that and the next biased solve.
    pub separations: [Lanes; 2],
    pub sides: [Side; 2],
    pub tangent_rows: Rows,
    pub friction: Lanes,
    /// Each point's separation, less the part that the anchors account for.
    pub base_separations: [Lanes; 2],
    pub tangent_speed: Lanes,
    /// The greatest change of relative velocity that a point may make in a sub-step.
    pub limit: Lanes,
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
    /// The normal and the tangent impulse of a point.
    #[inline(always)]
    pub fn impulses(&self, point: usize, lane: usize) -> [f32; 2] {
        [self.normal_rows.impulses[point].0[lane], self.tangent_rows.impulses[point].0[lane]]
    }

    /// Starts to load what [`Self::impulses`] and [`Self::rolling_impulse`] usually read.
    #[inline(always)]
    pub fn prefetch_impulses(&self) {
        prefetch(&raw const self.point_count);
        for rows in [&self.normal_rows, &self.tangent_rows] {
            prefetch(&raw const rows.impulses[1]);
        }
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
        self.is_limited = false;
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
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        exists: f32x8<S>,
        anchors: [Vec2x8<S>; 2],
        separation: f32x8<S>,
        [normal_impulse, tangent_impulse]: [f32x8<S>; 2],
    ) {
        self.exists.store(exists);
        self.anchors[0].store(anchors[0]);
        self.anchors[1].store(anchors[1]);
        self.separation.store(separation);
        self.impulses[0].store(normal_impulse);
        self.impulses[1].store(tangent_impulse);
    }
}
