//! Eight contacts laid out in lanes, and how they get there.

use crate::contact::{Contact, ContactPoint};
use crate::simd::*;
use crate::solver::modification::NO_LIMIT;
use crate::solver::rows::Impact;
use crate::solver::sides::Side;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct PointLanes {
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
pub(super) struct ContactBatch {
    /// The most points that a lane has.
    pub point_count: usize,
    pub resists_rolling: bool,
    pub is_bouncy: bool,
    /// Whether `impacts` are kept up, for a bounce or a hit event.
    pub minds_impacts: bool,
    /// The greatest change of relative velocity that a point may make in a sub-step.
    pub limit: Lanes,
    pub sides: [Side; 2],
    pub normal: Vec2Lanes,
    pub friction: Lanes,
    pub tangent_speed: Lanes,
    pub points: [PointLanes; 2],
    pub rolling_impulse: Lanes,
    pub rolling_arm: Lanes,
    pub restitution: Lanes,
    pub impacts: [Impact; 2],
}

impl ContactBatch {
    #[inline(always)]
    pub fn points(&self) -> &[PointLanes] {
        &self.points[..self.point_count]
    }

    /// Copies the contacts in. Until [`Self::prepare`], a point's normal mass says if it exists.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, contacts: &[&Contact; LANES]) {
        let [x, y, rolling_impulse, point_count] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let it = contacts[lane];
                Quad([it.normal.x, it.normal.y, it.rolling_impulse, it.point_count.into()])
            },
        );
        let [friction, restitution, rolling_arm, tangent_speed] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let mix = &contacts[lane].mix;
                Quad([mix.friction, mix.restitution, mix.rolling_arm, mix.tangent_speed])
            },
        );
        self.limit = Lanes([NO_LIMIT; LANES]);
        self.normal.store(Vec2x8 { x, y });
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

        self.point_count = 1 + usize::from(point_count.simd_gt(1.0).any_true());
        for (index, point) in self.points[..self.point_count].iter_mut().enumerate() {
            let exists = point_count.simd_gt(index as f32).select(zero + 1.0, zero);
            point.fill(
                exists,
                #[inline(always)]
                |lane| &contacts[lane].points[index],
            );
        }
    }
}

impl PointLanes {
    #[inline(always)]
    fn fill<'a, S: Simd>(&mut self, exists: f32x8<S>, point: impl Fn(usize) -> &'a ContactPoint) {
        let [ax, ay, bx, by] = columns(
            exists.simd,
            #[inline(always)]
            |lane| {
                let [a, b] = point(lane).anchors;
                Quad([a.x, a.y, b.x, b.y])
            },
        );
        let [separation, normal, tangent, _] = columns(
            exists.simd,
            #[inline(always)]
            |lane| {
                let it = point(lane);
                // The id is only there so that the row loads as one vector.
                Quad([it.separation, it.normal_impulse, it.tangent_impulse, f32::from_bits(it.id)])
            },
        );
        self.anchors[0].store(Vec2x8 { x: ax, y: ay });
        self.anchors[1].store(Vec2x8 { x: bx, y: by });
        self.base_separation.store(separation);
        self.normal_mass.store(exists);
        self.normal_impulse.store(normal);
        self.tangent_impulse.store(tangent);
    }
}
