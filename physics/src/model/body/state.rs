//! What the solver needs of every body: for one, and for eight in lanes.

use glam::Vec2;

use super::{BodyFlags, Motion};
use crate::simd::*;

/// A copy of the part of [`Motion`] that a step reads most.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub(crate) struct BodyState {
    pub velocity: Vec2,
    pub inverse_mass: f32,
    pub flags: BodyFlags,
}

impl BodyState {
    #[inline(always)]
    pub fn of(motion: &Motion) -> Self {
        let mut flags = motion.flags;
        flags.set(BodyFlags::FORCED, motion.is_forced());
        Self { velocity: motion.velocity, inverse_mass: motion.inverse_mass, flags }
    }
}

/// Eight [`BodyState`]s in registers.
#[derive(Clone, Copy)]
pub(crate) struct StateLanes<S: Simd> {
    pub velocity: Vec2x8<S>,
    pub inverse_mass: f32x8<S>,
    flags: u32x8<S>,
}

impl<S: Simd> StateLanes<S> {
    #[inline(always)]
    pub fn load(simd: S, states: &[BodyState; LANES]) -> Self {
        let [x, y, inverse_mass, flags] = columns(
            simd,
            #[inline(always)]
            |lane| {
                // The flags are only moved while they are a float, which keeps their bits.
                let BodyState { velocity, inverse_mass, flags } = states[lane];
                Quad([velocity.x, velocity.y, inverse_mass, f32::from_bits(flags.bits())])
            },
        );
        Self { velocity: Vec2x8 { x, y }, inverse_mass, flags: flags.bitcast() }
    }

    /// The lanes that have all of `flags`.
    #[inline(always)]
    pub fn are(&self, flags: BodyFlags) -> mask32x8<S> {
        (self.flags & flags.bits()).simd_eq(flags.bits())
    }

    /// Like [`Motion::unlocked`].
    #[inline(always)]
    pub fn unlocked(&self, Vec2x8 { x, y }: Vec2x8<S>) -> Vec2x8<S> {
        let zero = f32x8::splat(x.simd, 0.0);
        Vec2x8 {
            x: self.are(BodyFlags::LOCK_X).select(zero, x),
            y: self.are(BodyFlags::LOCK_Y).select(zero, y),
        }
    }
}
