//! Eight pairs of discs in lanes, and their normal and friction rows.
//!
//! An impulse here is divided by the pair's effective mass, so it is a change of relative velocity in
//! m/s. The normal row then has a mass of 1, and each disc takes a share of the change.

use crate::math::both;
use crate::simd::*;
use crate::solver::rows;
use crate::solver::schedule::{Access, Part};

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct PairBatch {
    pub normal: Vec2Lanes,
    /// At the start of the step.
    pub separation: Lanes,
    /// Each disc's inverse mass, over the sum of both.
    pub shares: [Lanes; 2],
    pub impulse: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Friction {
    pub coefficient: Lanes,
    pub impulse: Lanes,
}

/// The angular terms of the friction row. They are zero for a disc of fixed rotation.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rolling {
    /// The distance from each centre to the contact point.
    pub arms: [Lanes; 2],
    /// The spin that each disc gains from a unit of impulse.
    pub gains: [Lanes; 2],
    /// The friction row's effective mass: the impulse that changes the sliding speed by 1 m/s.
    pub mass: Lanes,
}

/// The discs of a batch, in registers.
pub(super) struct LoadedDiscs<'a, S: Simd> {
    access: Access<'a>,
    states: [QuadLanes<S>; 2],
    pub normal: Vec2x8<S>,
    /// Of the second disc relative to the first.
    velocity: Vec2x8<S>,
    pub separation: f32x8<S>,
}

impl<S: Simd> LoadedDiscs<'_, S> {
    #[inline(always)]
    pub fn normal_speed(&self) -> f32x8<S> {
        self.velocity.dot(self.normal)
    }
}

impl PairBatch {
    #[inline(always)]
    pub fn load<'a, S: Simd>(&self, simd: S, access: Access<'a>) -> LoadedDiscs<'a, S> {
        let states = [access.load(simd, Part::Linear, 0), access.load(simd, Part::Linear, 1)];
        let [x, y, dx, dy] = (states[1] - states[0]).columns();
        let normal = self.normal.load(simd);
        let separation = self.separation.load(simd) + Vec2x8 { x: dx, y: dy }.dot(normal);
        LoadedDiscs { access, states, normal, velocity: Vec2x8 { x, y }, separation }
    }

    /// Applies the impulse `along` the normal, and the one `across` it, which points to its right.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        discs: LoadedDiscs<'_, S>,
        along: f32x8<S>,
        across: Option<f32x8<S>>,
    ) {
        let LoadedDiscs { access, states, normal, .. } = discs;
        let [to_a, to_b] = both(
            self.shares.each_ref(),
            #[inline(always)]
            |share| {
                // Multiplied first, as this does not depend on the impulse that is still being computed.
                let normal = normal * share.load(along.simd);
                let change = match across {
                    Some(across) => normal * along + normal.right() * across,
                    None => normal * along,
                };
                QuadLanes::from_two_columns(change.x, change.y)
            },
        );
        access.store(Part::Linear, 0, states[0] - to_a);
        access.store(Part::Linear, 1, states[1] + to_b);
    }

    /// Like [`Self::apply`] with no impulse across, and faster if the two shares `are_even`.
    #[inline(always)]
    pub fn apply_normal<S: Simd>(
        &self,
        discs: LoadedDiscs<'_, S>,
        along: f32x8<S>,
        are_even: bool,
    ) {
        if !are_even {
            return self.apply(discs, along, None);
        }
        let LoadedDiscs { access, states, normal, .. } = discs;
        let Vec2x8 { x, y } = normal * self.shares[0].load(along.simd) * along;
        let change = QuadLanes::from_two_columns(x, y);
        access.store(Part::Linear, 0, states[0] - change);
        access.store(Part::Linear, 1, states[1] + change);
    }

    /// Adds `wanted` to the accumulated impulse, as far as `limit` allows. Returns what it added.
    #[inline(always)]
    pub fn accumulate<S: Simd>(&mut self, wanted: f32x8<S>, limit: Option<&Lanes>) -> f32x8<S> {
        let old = self.impulse.load(wanted.simd);
        let change = match limit {
            Some(limit) => min(wanted, limit.load(wanted.simd) - old),
            None => wanted,
        };
        self.impulse.store(old + change);
        change
    }
}

impl Friction {
    /// Runs the tangent row, and returns the change of impulse. The discs' spins are changed here.
    ///
    /// The normal impulse is perpendicular to the tangent and turns neither disc, so it does not change
    /// the sliding speed. The velocities that were loaded for the normal row therefore serve here too.
    #[inline(always)]
    pub fn friction_impulse<S: Simd>(
        &mut self,
        discs: &LoadedDiscs<'_, S>,
        load: f32x8<S>,
        rolling: Option<&Rolling>,
    ) -> f32x8<S> {
        let simd = load.simd;
        let (old, limit) = (self.impulse.load(simd), self.coefficient.load(simd) * load);
        let slip = discs.velocity.dot(discs.normal.right());
        let new = match rolling {
            None => rows::friction_impulse(old, unit_mass(simd), slip, limit),
            Some(rolling) => {
                let states = Rolling::load(simd, discs.access);
                let rim_speed = states[0].columns()[0] * rolling.arms[0].load(simd)
                    + states[1].columns()[0] * rolling.arms[1].load(simd);
                let new =
                    rows::friction_impulse(old, rolling.mass.load(simd), slip + rim_speed, limit);
                rolling.apply(discs.access, states, new - old);
                new
            }
        };
        self.impulse.store(new);
        new - old
    }
}

impl Rolling {
    #[inline(always)]
    pub fn load<S: Simd>(simd: S, access: Access<'_>) -> [QuadLanes<S>; 2] {
        [access.load(simd, Part::Angular, 0), access.load(simd, Part::Angular, 1)]
    }

    /// Applies the torque of a friction impulse, which turns both discs in the same direction.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, access: Access<'_>, states: [QuadLanes<S>; 2], impulse: f32x8<S>) {
        let (simd, zero) = (impulse.simd, f32x8::splat(impulse.simd, 0.0));
        let (to_a, to_b) = (impulse * self.gains[0].load(simd), impulse * self.gains[1].load(simd));
        access.store(Part::Angular, 0, states[0] + QuadLanes::from_two_columns(to_a, zero));
        access.store(Part::Angular, 1, states[1] + QuadLanes::from_two_columns(to_b, zero));
    }
}

#[inline(always)]
pub(super) fn unit_mass<S: Simd>(simd: S) -> f32x8<S> {
    f32x8::splat(simd, 1.0)
}
