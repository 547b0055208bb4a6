//! Finishes eight discs at once, in the usual case: they cannot turn, and none has overflowed.

use glam::Vec2;

use super::{DRIFT_WEIGHT, Extremes, Finish};
use crate::broad_phase::Disc;
use crate::math;
use crate::model::{BodyFlags, Motion};
use crate::simd::*;
use crate::tasks::DisjointMut;

/// [`Extremes`], by lane.
pub(super) struct ExtremeLanes<S: Simd> {
    rest_time: f32x8<S>,
    translation_squared: f32x8<S>,
}

impl<S: Simd> ExtremeLanes<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { rest_time: f32x8::splat(simd, 0.0), translation_squared: f32x8::splat(simd, 0.0) }
    }

    /// Does what [`Finish::body`] would, to the discs from solver index `index` on, which is `first`
    /// in `motions`. In an
    /// unusual case it does nothing, and returns false.
    #[inline(always)]
    pub fn try_finish(
        &mut self,
        Finish { solved, settings, dt, has_contacts, .. }: Finish<'_>,
        index: usize,
        (motions, first): (&mut DisjointMut<'_, Disc, Motion>, usize),
        [xs, ys]: [&mut [f32; LANES]; 2],
    ) -> bool {
        let simd = self.rest_time.simd;
        let bodies = motions.eight(first);
        let flags = bodies.iter().fold(BodyFlags::empty(), |all, it| all | it.flags);
        if flags.intersects(BodyFlags::SPINS | BodyFlags::SLEEP_CANDIDATE) {
            return false;
        }
        let [x, y, rest_x, rest_y] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let Motion { center, remainder, .. } = *bodies[lane];
                Quad([center.x, center.y, remainder.x, remainder.y])
            },
        );
        let [threshold, rest_time, ..] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let it = bodies[lane];
                let threshold = if it.is(BodyFlags::CAN_SLEEP) { it.sleep_threshold } else { -1.0 };
                Quad([threshold, it.rest_time, 0.0, 0.0])
            },
        );
        if has_contacts && solved.any_overflowed(index..index + LANES) {
            return false;
        }
        let Some(states) = solved.linear[index..].first_chunk() else { return false };
        let [vx, vy, dx, dy] = load_quads(simd, states);
        let (velocity, translation) = (Vec2x8 { x: vx, y: vy }, Vec2x8 { x: dx, y: dy });
        let (speed_squared, translation_squared) =
            (velocity.dot(velocity), translation.dot(translation));
        let (bound, limit) = (settings.bound(), settings.maximum_linear_speed);
        let is_inside = (x + dx).abs().simd_le(bound) & (y + dy).abs().simd_le(bound);
        if !(is_inside & speed_squared.simd_le(limit * limit)).all_true() {
            return false;
        }

        let (old, wanted) = (Vec2x8 { x, y }, translation + Vec2x8 { x: rest_x, y: rest_y });
        let center = old + wanted;
        let remainder = wanted - (center - old);
        let pace = max(speed_squared.sqrt(), translation_squared.sqrt() * (DRIFT_WEIGHT / dt));
        let rest_time = pace.simd_le(threshold).select(rest_time + dt, f32x8::splat(simd, 0.0));
        self.rest_time = max(rest_time, self.rest_time);
        self.translation_squared = max(translation_squared, self.translation_squared);

        (*xs, *ys) = (center.x.into(), center.y.into());
        let rest_times: [f32; LANES] = rest_time.into();
        let mut indices = [Quad::default(); LANES];
        store_quads([center.x, center.y, remainder.x, remainder.y], &mut indices);
        motions.change_eight(
            first,
            #[inline(always)]
            |lane, motion| {
                let (Quad([x, y, rest_x, rest_y]), Quad([vx, vy, ..])) =
                    (indices[lane], states[lane]);
                (motion.center, motion.remainder) = (Vec2::new(x, y), Vec2::new(rest_x, rest_y));
                (motion.velocity, motion.force) = (Vec2::new(vx, vy), Vec2::ZERO);
                motion.rest_time = rest_times[lane];
            },
        );
        true
    }

    #[inline(always)]
    pub fn extremes(&self) -> Extremes {
        let greatest = |lanes: f32x8<S>| lanes.iter().copied().fold(0.0, math::max);
        Extremes {
            rest_time: greatest(self.rest_time),
            translation_squared: greatest(self.translation_squared),
        }
    }
}
