//! Finishes eight discs at once, in the usual case: they cannot turn, and none has overflowed.

use glam::Vec2;

use super::{Finish, Maxima, POSITION_SPEED_WEIGHT};
use crate::broad_phase::Disc;
use crate::math;
use crate::model::{BodyFlags, Motion};
use crate::simd::*;
use crate::tasks::DisjointMut;

/// [`Maxima`], by lane.
pub(super) struct MaximaLanes<S: Simd> {
    rest_time: f32x8<S>,
    translation_squared: f32x8<S>,
}

impl<S: Simd> MaximaLanes<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { rest_time: f32x8::splat(simd, 0.0), translation_squared: f32x8::splat(simd, 0.0) }
    }

    /// Does what [`Finish::body`] would, to the discs from solver index `index` on, which is `first`
    /// in `motions`. It does nothing and returns false if any of the eight can turn, is about to be
    /// put to sleep, has overflowed, or is past the speed limit or the world's edge.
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
        let [x, y, remainder_x, remainder_y] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let Motion { center, remainder, .. } = *bodies[lane];
                Quad([center.x, center.y, remainder.x, remainder.y])
            },
        );
        let [threshold, rest_time, flags, _] = columns(
            simd,
            #[inline(always)]
            |lane| {
                // Four neighbouring fields, which load as one vector.
                let Motion { sleep_threshold, rest_time, flags, index, .. } = *bodies[lane];
                Quad([
                    sleep_threshold,
                    rest_time,
                    f32::from_bits(flags.bits()),
                    f32::from_bits(index),
                ])
            },
        );
        let flags: u32x8<S> = flags.bitcast();
        if (flags & (BodyFlags::SPINS | BodyFlags::SLEEP_CANDIDATE).bits()).simd_ne(0).any_true() {
            return false;
        }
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

        let (old, wanted) =
            (Vec2x8 { x, y }, translation + Vec2x8 { x: remainder_x, y: remainder_y });
        let center = old + wanted;
        let remainder = wanted - (center - old);
        let sleep_speed =
            max(speed_squared.sqrt(), translation_squared.sqrt() * (POSITION_SPEED_WEIGHT / dt));
        let drives = solved.drive_states[index / LANES];
        let may_rest = (flags & BodyFlags::CAN_SLEEP.bits()).simd_ne(0)
            & !mask32x8::from_bitmask(simd, drives.is_active.into());
        let rest_time = (sleep_speed.simd_le(threshold) & may_rest)
            .select(rest_time + dt, f32x8::splat(simd, 0.0));
        self.rest_time = max(rest_time, self.rest_time);
        self.translation_squared = max(translation_squared, self.translation_squared);

        (*xs, *ys) = (center.x.into(), center.y.into());
        let is_aimed = mask32x8::from_bitmask(simd, drives.is_aimed.into());
        let flags = is_aimed.select(flags & !BodyFlags::NEEDS_HEADING_UPDATE.bits(), flags);
        let (rest_times, flags): ([f32; LANES], [u32; LANES]) = (rest_time.into(), flags.into());
        let mut positions = [Quad::default(); LANES];
        store_quads([center.x, center.y, remainder.x, remainder.y], &mut positions);
        motions.change_eight(
            first,
            #[inline(always)]
            |lane, motion| {
                let (Quad([x, y, remainder_x, remainder_y]), Quad([vx, vy, ..])) =
                    (positions[lane], states[lane]);
                (motion.center, motion.remainder) =
                    (Vec2::new(x, y), Vec2::new(remainder_x, remainder_y));
                (motion.velocity, motion.force) = (Vec2::new(vx, vy), Vec2::ZERO);
                (motion.rest_time, motion.flags) =
                    (rest_times[lane], BodyFlags::from_bits_retain(flags[lane]));
            },
        );
        true
    }

    #[inline(always)]
    pub fn maxima(&self) -> Maxima {
        let greatest = |lanes: f32x8<S>| lanes.iter().copied().fold(0.0, math::max);
        Maxima {
            rest_time: greatest(self.rest_time),
            translation_squared: greatest(self.translation_squared),
        }
    }
}
