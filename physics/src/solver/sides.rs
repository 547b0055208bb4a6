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
#[derive(Clone, Copy)]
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

    #[inline(always)]
    fn store(self, access: Access<'_>, side: usize) {
        let Self { velocity, translation, .. } = self;
        let linear = [velocity.x, velocity.y, translation.x, translation.y];
        access.store(Part::Linear, side, QuadLanes::from_columns(linear));
        if !self.side.is_unturning {
            self.store_angular(access, side);
        }
    }

    #[inline(always)]
    fn store_angular(self, access: Access<'_>, side: usize) {
        let angular = [self.spin, self.turn.x, self.turn.y, self.overflow_mark];
        access.store(Part::Angular, side, QuadLanes::from_columns(angular));
    }

    #[inline(always)]
    fn with_mark(self, access: Access<'_>, side: usize) -> Self {
        Self {
            overflow_mark: access.load(self.spin.simd, Part::Angular, side).columns()[3],
            ..self
        }
    }

    #[inline(always)]
    fn resume(simd: S, side: &'a Side, lanes: &BodyLanes) -> Self {
        Self {
            side,
            velocity: lanes.velocity.load(simd),
            translation: lanes.translation.load(simd),
            spin: lanes.spin.load(simd),
            turn: lanes.turn.load(simd),
            overflow_mark: f32x8::splat(simd, 0.0),
        }
    }

    /// The sum of the squares of its speeds.
    #[inline(always)]
    fn speed_squared(&self) -> f32x8<S> {
        self.velocity.dot(self.velocity) + self.spin * self.spin
    }

    /// Takes back the velocities in the lanes that are not `kept`, and marks those lanes. A body that was
    /// in range is not marked if its partner had already overflowed.
    #[inline(always)]
    fn reverted(self, kept: mask32x8<S>, old: Self, partner: Self) -> Self {
        let keeps_mark = kept | (old.is_far_from_overflow() & !partner.is_far_from_overflow());
        Self {
            velocity: Vec2x8::select(kept, self.velocity, old.velocity),
            spin: kept.select(self.spin, old.spin),
            overflow_mark: keeps_mark
                .select(old.overflow_mark, f32x8::splat(old.spin.simd, f32::NAN)),
            ..old
        }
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
    pub fn mass(self, sides: &[Side; 2]) -> f32x8<S> {
        reciprocal_or_zero(self.coupling(self, sides))
    }

    /// The change of speed that a unit impulse makes in `other`, which has the same direction.
    #[inline(always)]
    pub fn coupling(self, other: Self, [a, b]: &[Side; 2]) -> f32x8<S> {
        let (Self { direction, lever_a, lever_b }, simd) = (self, self.lever_a.simd);
        let linear =
            (direction * direction).dot(a.inverse_mass.load(simd) + b.inverse_mass.load(simd));
        let angular = lever_a * other.lever_a * a.inverse_inertia.load(simd)
            + lever_b * other.lever_b * b.inverse_inertia.load(simd);
        linear + angular
    }
}

/// A [`Body`] in memory.
#[derive(Clone, Copy, Default)]
struct BodyLanes {
    velocity: Vec2Lanes,
    spin: Lanes,
    translation: Vec2Lanes,
    turn: Vec2Lanes,
}

/// A [`Pair`] in memory, between two stages of a pass.
#[derive(Clone, Copy, Default)]
pub(super) struct PairLanes([BodyLanes; 2]);

/// The new velocities of each side, which are all that a constraint changes.
#[derive(Clone, Copy, Default)]
pub(super) struct SolvedPair {
    velocities: [ZippedLanes; 2],
    spins: [Lanes; 2],
}

impl SolvedPair {
    #[inline(always)]
    pub fn store(&self, sides: &[Side; 2], access: Access<'_>) {
        self.store_side(0, sides, access);
        self.store_side(1, sides, access);
    }

    #[inline(always)]
    fn store_side(&self, side: usize, sides: &[Side; 2], access: Access<'_>) {
        access.store_first(Part::Linear, side, |lane| self.velocities[side].get(lane));
        if !sides[side].is_unturning {
            access.store_first(Part::Angular, side, |lane| [self.spins[side].0[lane]]);
        }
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

    /// Takes up the bodies where an earlier stage has left them.
    #[inline(always)]
    pub fn resume(simd: S, sides: &'a [Side; 2], PairLanes([a, b]): &PairLanes) -> Self {
        Self { sides, a: Body::resume(simd, &sides[0], a), b: Body::resume(simd, &sides[1], b) }
    }

    /// Leaves the velocities for the next stage.
    #[inline(always)]
    pub fn save(&self, PairLanes(lanes): &mut PairLanes) {
        for (body, lanes) in [&self.a, &self.b].into_iter().zip(lanes) {
            lanes.velocity.store(body.velocity);
            lanes.spin.store(body.spin);
        }
    }

    #[inline(always)]
    pub fn save_poses(&self, PairLanes(lanes): &mut PairLanes) {
        for (body, lanes) in [&self.a, &self.b].into_iter().zip(lanes) {
            lanes.translation.store(body.translation);
            lanes.turn.store(body.turn);
        }
    }

    /// Checks the new velocities, and stores them. The pair must come from [`Self::load`].
    #[inline(always)]
    pub fn store(self, access: Access<'_>) {
        let Self { a, b, .. } = self.without_overflow(access);
        a.store(access, 0);
        b.store(access, 1);
    }

    /// Checks the new velocities, and lays them out for a later stage to store.
    #[inline(always)]
    pub fn finish(self, access: Access<'_>, solved: &mut SolvedPair) {
        let Self { a, b, .. } = self.without_overflow(access);
        solved.velocities[0].store(a.velocity.x, a.velocity.y);
        solved.velocities[1].store(b.velocity.x, b.velocity.y);
        solved.spins[0].store(a.spin);
        solved.spins[1].store(b.spin);
    }

    /// Reverts the velocities in the lanes that have overflowed, so that the overflow does not spread, and
    /// marks their bodies, which the end of the step then stops. The bodies pass by value: a reference to
    /// them would keep them out of registers in every pass.
    #[inline(always)]
    fn without_overflow(self, access: Access<'_>) -> Self {
        let is_in_range =
            (self.a.speed_squared() + self.b.speed_squared()).simd_lt(OVERFLOW * OVERFLOW);
        if is_in_range.all_true() {
            return self;
        }
        let Self { a, b, sides } = Self::load(self.a.spin.simd, self.sides, access);
        // The marks of discs that cannot turn have not been loaded.
        let (a, b) = (a.with_mark(access, 0), b.with_mark(access, 1));
        let reverted = Self {
            sides,
            a: self.a.reverted(is_in_range, a, b),
            b: self.b.reverted(is_in_range, b, a),
        };
        reverted.a.store_angular(access, 0);
        reverted.b.store_angular(access, 1);
        reverted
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

    /// Like [`Self::apply`] for two rows that have the same direction.
    #[inline(always)]
    pub fn apply_both(&mut self, [first, second]: [Axis<S>; 2], impulses: [f32x8<S>; 2]) {
        let (Self { a, b, .. }, sum) = (self, impulses[0] + impulses[1]);
        a.velocity = a.velocity - first.direction * a.inverse_mass() * sum;
        b.velocity = b.velocity + first.direction * b.inverse_mass() * sum;
        a.spin -=
            (first.lever_a * impulses[0] + second.lever_a * impulses[1]) * a.inverse_inertia();
        b.spin +=
            (first.lever_b * impulses[0] + second.lever_b * impulses[1]) * b.inverse_inertia();
    }

    #[inline(always)]
    pub fn apply_angular(&mut self, impulse: f32x8<S>) {
        self.a.spin -= self.a.inverse_inertia() * impulse;
        self.b.spin += self.b.inverse_inertia() * impulse;
    }
}
