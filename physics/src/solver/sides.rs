//! The two bodies of eight contacts or joints, and the rows that act between them.
//!
//! A row along direction `d` at anchors `rA`, `rB` has the speed
//! `(vB − vA)·d + wB (rB×d) − wA (rA×d)`.

use super::bodies::SolverBodies;
use super::schedule::{Access, Link, Part};
use crate::simd::*;

/// How one of the two bodies takes an impulse.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Side {
    pub inverse_mass: Vec2Lanes,
    pub inverse_inertia: Lanes,
}

impl Side {
    #[inline(always)]
    pub fn fill_both<S: Simd>(simd: S, sides: &mut [Self; 2], link: &Link, bodies: &SolverBodies) {
        for (index, side) in sides.iter_mut().enumerate() {
            let rows = link.rows(index);
            let [x, y, inverse_inertia, _] = columns(
                simd,
                #[inline(always)]
                |lane| {
                    let inverse_mass = bodies.inverse_mass(rows[lane]);
                    let Row([.., inverse_inertia]) = bodies.angular[rows[lane] as usize];
                    Row([inverse_mass.x, inverse_mass.y, inverse_inertia, 0.0])
                },
            );
            side.inverse_mass.store(Vec2x8 { x, y });
            side.inverse_inertia.store(inverse_inertia);
        }
    }
}

/// One side's bodies, in registers.
pub(super) struct Body<'a, S: Simd> {
    side: &'a Side,
    pub velocity: Vec2x8<S>,
    pub shift: Vec2x8<S>,
    pub spin: f32x8<S>,
    pub turn: Vec2x8<S>,
    /// The last column of the angular rows, only to be put back.
    spare: f32x8<S>,
}

impl<'a, S: Simd> Body<'a, S> {
    #[inline(always)]
    fn new(
        side: &'a Side,
        [x, y, dx, dy]: [f32x8<S>; 4],
        [spin, cos, sin, spare]: [f32x8<S>; 4],
    ) -> Self {
        let (velocity, shift) = (Vec2x8 { x, y }, Vec2x8 { x: dx, y: dy });
        Self { side, velocity, shift, spin, turn: Vec2x8 { x: cos, y: sin }, spare }
    }

    #[inline(always)]
    fn load(simd: S, sides: &'a [Side; 2], access: Access<'_>, side: usize) -> Self {
        let linear = access.load(simd, Part::Linear, side).columns();
        Self::new(&sides[side], linear, access.load(simd, Part::Angular, side).columns())
    }

    #[inline(always)]
    fn store(self, access: Access<'_>, side: usize) {
        let Self { velocity, shift, spin, turn, spare, .. } = self;
        access.store(
            Part::Linear,
            side,
            RowLanes::from_columns([velocity.x, velocity.y, shift.x, shift.y]),
        );
        access.store(Part::Angular, side, RowLanes::from_columns([spin, turn.x, turn.y, spare]));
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

/// A direction at a point, with its lever on each body.
#[derive(Clone, Copy)]
pub(super) struct Axis<S: Simd> {
    pub direction: Vec2x8<S>,
    pub lever_a: f32x8<S>,
    pub lever_b: f32x8<S>,
}

impl<S: Simd> Axis<S> {
    /// The impulse that changes the speed along it by 1 m/s.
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

/// Both sides of a batch.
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

    /// Like [`Self::load`], outside a sweep.
    #[inline(always)]
    pub fn read(simd: S, sides: &'a [Side; 2], link: &Link, bodies: &SolverBodies) -> Self {
        let (SolverBodies { linear, angular, .. }, a, b) = (bodies, link.rows(0), link.rows(1));
        Self {
            sides,
            a: Body::new(&sides[0], gather(simd, linear, &a), gather(simd, angular, &a)),
            b: Body::new(&sides[1], gather(simd, linear, &b), gather(simd, angular, &b)),
        }
    }

    #[inline(always)]
    pub fn store(self, access: Access<'_>) {
        self.a.store(access, 0);
        self.b.store(access, 1);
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
