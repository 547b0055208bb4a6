//! The two bodies of eight contacts or joints, and the rows that act between them.
//!
//! A row along direction `d` at anchors `rA`, `rB` has the speed
//! `(vB − vA)·d + wB (rB×d) − wA (rA×d)`.

use super::bodies::SolverBodies;
use super::schedule::{Access, BatchIndices, Part};
use crate::simd::*;

/// A speed or spin far beyond any that a body may keep, and whose square is still finite.
const OVERFLOW: f32 = 1e15;

/// The inverse mass and inertia of one of the two bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Side {
    pub inverse_mass: Vec2Lanes,
    pub inverse_inertia: Lanes,
    /// Set if every lane is a disc that cannot turn. Their angular states are then left alone.
    is_unturning: bool,
}

impl Side {
    #[inline(always)]
    pub fn fill_both<S: Simd>(
        simd: S,
        sides: &mut [Self; 2],
        indices: &BatchIndices,
        bodies: &SolverBodies,
    ) {
        for (index, side) in sides.iter_mut().enumerate() {
            let lanes = indices.bodies(index);
            let [x, y, inverse_inertia, _] = columns(
                simd,
                #[inline(always)]
                |lane| {
                    let inverse_mass = bodies.inverse_mass(lanes[lane]);
                    let Quad([.., inverse_inertia]) = bodies.angular[lanes[lane] as usize];
                    Quad([inverse_mass.x, inverse_mass.y, inverse_inertia, 0.0])
                },
            );
            side.inverse_mass.store(Vec2x8 { x, y });
            side.inverse_inertia.store(inverse_inertia);
            side.is_unturning =
                u32x8::simd_from(simd, lanes).simd_lt(bodies.first_turning as u32).all_true();
        }
    }
}

/// The first or the second bodies of a batch, in registers.
pub(super) struct Body<'a, S: Simd> {
    side: &'a Side,
    pub velocity: Vec2x8<S>,
    pub translation: Vec2x8<S>,
    pub spin: f32x8<S>,
    pub turn: Vec2x8<S>,
    /// NaN if the body has overflowed: see [`SolverBodies::angular`].
    overflow_mark: f32x8<S>,
}

impl<'a, S: Simd> Body<'a, S> {
    #[inline(always)]
    fn new(
        side: &'a Side,
        [x, y, dx, dy]: [f32x8<S>; 4],
        [spin, cos, sin, overflow_mark]: [f32x8<S>; 4],
    ) -> Self {
        let (velocity, translation) = (Vec2x8 { x, y }, Vec2x8 { x: dx, y: dy });
        Self { side, velocity, translation, spin, turn: Vec2x8 { x: cos, y: sin }, overflow_mark }
    }

    #[inline(always)]
    fn load(simd: S, sides: &'a [Side; 2], access: Access<'_>, side: usize) -> Self {
        let linear = access.load(simd, Part::Linear, side).columns();
        let angular = if sides[side].is_unturning {
            let zero = f32x8::splat(simd, 0.0);
            [zero, zero + 1.0, zero, zero]
        } else {
            access.load(simd, Part::Angular, side).columns()
        };
        Self::new(&sides[side], linear, angular)
    }

    /// `is_marked` says that the overflow marks may have changed.
    #[inline(always)]
    fn store(self, access: Access<'_>, side: usize, is_marked: bool) {
        let Self { velocity, translation, spin, turn, overflow_mark, .. } = self;
        access.store(
            Part::Linear,
            side,
            QuadLanes::from_columns([velocity.x, velocity.y, translation.x, translation.y]),
        );
        if is_marked || !self.side.is_unturning {
            access.store(
                Part::Angular,
                side,
                QuadLanes::from_columns([spin, turn.x, turn.y, overflow_mark]),
            );
        }
    }

    /// The sum of the squares of its speeds.
    #[inline(always)]
    fn speed_squared(&self) -> f32x8<S> {
        self.velocity.dot(self.velocity) + self.spin * self.spin
    }

    /// Takes back the velocities in the lanes that are not `kept`.
    #[inline(always)]
    fn revert(&mut self, kept: mask32x8<S>, old: &Self) {
        self.velocity.x = kept.select(self.velocity.x, old.velocity.x);
        self.velocity.y = kept.select(self.velocity.y, old.velocity.y);
        self.spin = kept.select(self.spin, old.spin);
    }

    /// Whether it has neither overflowed nor come near to it.
    #[inline(always)]
    fn is_far_from_overflow(&self) -> mask32x8<S> {
        (self.speed_squared() + 0.0 * self.overflow_mark).simd_lt(0.5 * OVERFLOW * OVERFLOW)
    }

    #[inline(always)]
    pub fn inverse_mass(&self) -> Vec2x8<S> {
        self.side.inverse_mass.load(self.spin.simd)
    }

    #[inline(always)]
    pub fn inverse_inertia(&self) -> f32x8<S> {
        self.side.inverse_inertia.load(self.spin.simd)
    }
}

/// The Jacobian of a row: its direction `d`, and the lever arm `r×d` on each body.
#[derive(Clone, Copy)]
pub(super) struct Axis<S: Simd> {
    pub direction: Vec2x8<S>,
    pub lever_a: f32x8<S>,
    pub lever_b: f32x8<S>,
}

impl<S: Simd> Axis<S> {
    /// The effective mass: the impulse that changes the row's speed by 1 m/s.
    #[inline(always)]
    pub fn mass(self, [a, b]: &[Side; 2]) -> f32x8<S> {
        let (Self { direction, lever_a, lever_b }, simd) = (self, self.lever_a.simd);
        let linear =
            (direction * direction).dot(a.inverse_mass.load(simd) + b.inverse_mass.load(simd));
        let angular = lever_a * lever_a * a.inverse_inertia.load(simd)
            + lever_b * lever_b * b.inverse_inertia.load(simd);
        reciprocal_or_zero(linear + angular)
    }
}

/// Both bodies of each constraint in a batch, in registers.
pub(super) struct Pair<'a, S: Simd> {
    sides: &'a [Side; 2],
    pub a: Body<'a, S>,
    pub b: Body<'a, S>,
}

impl<'a, S: Simd> Pair<'a, S> {
    #[inline(always)]
    pub fn load(simd: S, sides: &'a [Side; 2], access: Access<'_>) -> Self {
        Self { sides, a: Body::load(simd, sides, access, 0), b: Body::load(simd, sides, access, 1) }
    }

    /// Like [`Self::load`], outside a pass.
    #[inline(always)]
    pub fn read(
        simd: S,
        sides: &'a [Side; 2],
        indices: &BatchIndices,
        bodies: &SolverBodies,
    ) -> Self {
        let (SolverBodies { linear, angular, .. }, a, b) =
            (bodies, indices.bodies(0), indices.bodies(1));
        Self {
            sides,
            a: Body::new(&sides[0], gather(simd, linear, &a), gather(simd, angular, &a)),
            b: Body::new(&sides[1], gather(simd, linear, &b), gather(simd, angular, &b)),
        }
    }

    #[inline(always)]
    pub fn store(mut self, access: Access<'_>) {
        let is_in_range =
            (self.a.speed_squared() + self.b.speed_squared()).simd_lt(OVERFLOW * OVERFLOW);
        let has_overflowed = !is_in_range.all_true();
        if has_overflowed {
            self.undo_overflow(is_in_range, access);
        }
        self.a.store(access, 0, has_overflowed);
        self.b.store(access, 1, has_overflowed);
    }

    /// Reverts the velocities in the lanes that are not `is_in_range`, so that the overflow does
    /// not spread, and marks their bodies, which the end of the step then stops. A body that was in
    /// range is not marked if its partner had already overflowed.
    #[inline(always)]
    fn undo_overflow(&mut self, is_in_range: mask32x8<S>, access: Access<'_>) {
        let simd = self.a.spin.simd;
        let Self { mut a, mut b, .. } = Self::load(simd, self.sides, access);
        // The marks of discs that cannot turn have not been loaded.
        a.overflow_mark = access.load(simd, Part::Angular, 0).columns()[3];
        b.overflow_mark = access.load(simd, Part::Angular, 1).columns()[3];
        for (body, old, partner) in [(&mut self.a, &a, &b), (&mut self.b, &b, &a)] {
            body.revert(is_in_range, old);
            let keeps_mark =
                is_in_range | (old.is_far_from_overflow() & !partner.is_far_from_overflow());
            body.overflow_mark = keeps_mark.select(old.overflow_mark, f32x8::splat(simd, f32::NAN));
        }
    }

    #[inline(always)]
    pub fn speed(&self, axis: Axis<S>) -> f32x8<S> {
        let Self { a, b, .. } = self;
        (b.velocity - a.velocity).dot(axis.direction)
            + (b.spin * axis.lever_b - a.spin * axis.lever_a)
    }

    #[inline(always)]
    pub fn mass(&self, axis: Axis<S>) -> f32x8<S> {
        axis.mass(self.sides)
    }

    #[inline(always)]
    pub fn apply(&mut self, axis: Axis<S>, impulse: f32x8<S>) {
        let Self { a, b, .. } = self;
        a.velocity = a.velocity - axis.direction * a.inverse_mass() * impulse;
        b.velocity = b.velocity + axis.direction * b.inverse_mass() * impulse;
        a.spin -= axis.lever_a * a.inverse_inertia() * impulse;
        b.spin += axis.lever_b * b.inverse_inertia() * impulse;
    }

    #[inline(always)]
    pub fn apply_angular(&mut self, impulse: f32x8<S>) {
        self.a.spin -= self.a.inverse_inertia() * impulse;
        self.b.spin += self.b.inverse_inertia() * impulse;
    }
}
