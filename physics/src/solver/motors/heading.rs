//! Decides, once per step, how eight driven bodies turn and whether they may move.

use glam::Vec2;

use crate::math::{self, Rot};
use crate::simd::*;

/// A body without fixed rotation has finished turning when it is within this many radians of the
/// wanted direction.
const AIM_TOLERANCE: f32 = 0.01;

/// Rotations are unit vectors along the x axis that they give.
#[derive(Clone, Copy)]
pub(super) struct Headings<S: Simd> {
    /// The direction of the target velocity, in the lanes of `has_course`.
    course: Vec2x8<S>,
    has_course: mask32x8<S>,
    /// The rotation to turn to, in the lanes of `turns`.
    wanted: Vec2x8<S>,
    /// The lanes that have a turn rate, and a facing or a course.
    pub turns: mask32x8<S>,
}

impl<S: Simd> Headings<S> {
    /// The arguments are fields of [`Motor`](crate::model::Motor).
    #[inline(always)]
    pub fn new(target: Vec2x8<S>, facing: Vec2x8<S>, turn_rate: f32x8<S>) -> Self {
        let length = target.dot(target).sqrt();
        let (course, has_course) = (target * reciprocal_or_zero(length), length.simd_gt(0.0));
        let has_facing = facing.is_nonzero();
        Self {
            course,
            has_course,
            wanted: Vec2x8::select(has_facing, facing, course),
            turns: turn_rate.simd_gt(0.0) & (has_facing | has_course),
        }
    }

    /// The rotation that takes `rotation` to the wanted one.
    #[inline(always)]
    pub fn error(&self, rotation: Vec2x8<S>) -> Vec2x8<S> {
        Vec2x8 { x: rotation.dot(self.wanted), y: rotation.cross(self.wanted) }
    }

    /// Turns bodies of fixed rotation toward the wanted one, by at most `max_turn`. Returns their new
    /// rotations, and which have further to turn.
    #[inline(always)]
    pub fn turn(&self, rotation: Vec2x8<S>, max_turn: Vec2x8<S>) -> (Vec2x8<S>, mask32x8<S>) {
        let error = self.error(rotation);
        // The cosine is too flat near zero to compare small angles, so the sine is compared too, if
        // `max_turn` is under a quarter turn.
        let is_far = error.x.simd_lt(max_turn.x)
            | max_turn.x.simd_gt(0.0) & error.y.abs().simd_gt(max_turn.y);
        let is_far = is_far & self.turns;
        if !is_far.any_true() {
            return (self.wanted, is_far);
        }
        let sin = error.y.simd_lt(0.0).select(-max_turn.y, max_turn.y);
        let turned = rotation.rotated(Vec2x8 { x: max_turn.x, y: sin });
        let turned = turned * (1.0 / turned.dot(turned).sqrt());
        (Vec2x8::select(is_far, turned, self.wanted), is_far)
    }

    /// The lanes that face closely enough along their course to move.
    #[inline(always)]
    pub fn may_move(&self, rotation: Vec2x8<S>, min_alignment: f32x8<S>) -> mask32x8<S> {
        !self.has_course | max(rotation.dot(self.course), -1.0).simd_ge(min_alignment)
    }
}

/// The spin with which a body that is free to rotate removes the rotation `error`, and whether it has
/// further to turn. `acceleration` is what its torque can give it, in rad/s².
pub(super) fn target_spin(error: Vec2, rate: f32, acceleration: f32, dt: f32) -> (f32, bool) {
    let angle = Rot { cos: error.x, sin: error.y }.angle();
    // Limit the spin so that the torque can stop it within the remaining angle.
    let stoppable_spin = (angle.abs() * acceleration).sqrt();
    let spin = math::min(math::min(rate, stoppable_spin), angle.abs() / dt);
    (spin.copysign(angle), angle.abs() > AIM_TOLERANCE)
}

/// A cache of the rotation in one step at each turn rate. It saves a sine and a cosine per body, as
/// most units share a few rates.
pub(super) struct TurnsPerStep {
    dt: f32,
    /// A rate, then the cosine and sine of its rotation.
    entries: [Quad; 1 << Self::INDEX_BITS],
}

impl TurnsPerStep {
    const INDEX_BITS: u32 = 6;

    pub fn new(dt: f32) -> Self {
        Self { dt, entries: [Quad([0.0, 1.0, 0.0, 0.0]); _] }
    }

    #[inline(always)]
    pub fn get<S: Simd>(&mut self, rates: f32x8<S>) -> Vec2x8<S> {
        // Fibonacci hashing.
        let indices = (rates.bitcast::<u32x8<S>>() * 0x9e37_79b9) >> (32 - Self::INDEX_BITS);
        let indices: Indices = indices.into();
        let [cached_rates, x, y, _] = gather(rates.simd, &self.entries, &indices);
        if cached_rates.simd_eq(rates).all_true() {
            return Vec2x8 { x, y };
        }
        self.fill(indices, rates.into()).load(rates.simd)
    }

    #[cold]
    fn fill(&mut self, indices: Indices, rates: [f32; LANES]) -> Vec2Lanes {
        let mut turns = Vec2Lanes::default();
        for (lane, rate) in rates.into_iter().enumerate() {
            let Quad([cached_rate, cos, sin, _]) = &mut self.entries[indices[lane] as usize];
            if *cached_rate != rate {
                let turn = Rot::from_angle(math::min(rate * self.dt, std::f32::consts::PI));
                (*cached_rate, *cos, *sin) = (rate, turn.cos, turn.sin);
            }
            turns.set(lane, Vec2::new(*cos, *sin));
        }
        turns
    }
}
