//! Pairs of rows that are solved together, as each would undo the other.

use super::{Law, Linkage, outlined};
use crate::model::Rows;
use crate::simd::*;
use crate::solver::Pass;
use crate::solver::joints::batch::Drive;
use crate::solver::sides::{Axis, Pair};

/// The symmetric matrix that turns the impulses of two rows into their changes of speed.
struct Response<S: Simd> {
    first: f32x8<S>,
    cross: f32x8<S>,
    second: f32x8<S>,
    /// Callers expand it into a sum of squares, as `first · second − cross²` would cancel badly.
    determinant: f32x8<S>,
}

impl<S: Simd> Response<S> {
    /// The impulses that give `speeds`. Where motion locks leave the matrix `K` one dimension, its
    /// pseudo-inverse `K / trace²` gives what they allow.
    #[inline(always)]
    fn solve(&self, speeds: Vec2x8<S>) -> Vec2x8<S> {
        let Self { first, cross, second, determinant } = *self;
        let regular = determinant.simd_gt(f32::MIN_POSITIVE);
        let trace = first + second;
        let divisor = regular.select(determinant, trace * trace);
        let zero = f32x8::splat(trace.simd, 0.0);
        let scale = divisor.simd_gt(f32::MIN_POSITIVE).select(1.0 / divisor, zero);
        let cross = regular.select(-cross, cross) * scale;
        Vec2x8 {
            x: regular.select(second, first) * scale * speeds.x + cross * speeds.y,
            y: regular.select(first, second) * scale * speeds.y + cross * speeds.x,
        }
    }
}

impl<S: Simd> Linkage<'_, S> {
    /// Holds the anchors together.
    #[inline(always)]
    pub fn lock_point(&mut self, [x, y, _]: &mut [Lanes; 3]) {
        let new = self.wanted_at_point(self.stiffness, self.gap * self.stiffness.rate, x, y);
        self.settle_point(x, y, new);
    }

    /// A spring and a motor between the anchors, each bounded in the length of its impulse.
    #[inline(always)]
    pub fn drive_point(&mut self, rows: Rows, x: &mut Drive, y: &mut Drive) {
        outlined!(self.simd, {
            let simd = self.simd;
            if rows.contains(Rows::SPRING) {
                let (law, bound) = (Law::soft(simd, &x.softness), x.spring_bounds[1].load(simd));
                let new = self.wanted_at_point(law, self.gap * law.rate, &x.spring, &y.spring);
                self.settle_point(&mut x.spring, &mut y.spring, shortened(new, bound));
            }
            if rows.contains(Rows::MOTOR) {
                let bias = Vec2x8 { x: -x.speed.load(simd), y: -y.speed.load(simd) };
                let new = self.wanted_at_point(Law::rigid(simd), bias, &x.motor, &y.motor);
                self.settle_point(
                    &mut x.motor,
                    &mut y.motor,
                    shortened(new, x.motor_bound.load(simd)),
                );
            }
        })
    }

    /// Holds the second anchor on the rail that `normal` is square to, and the frames aligned.
    #[inline(always)]
    pub fn lock_to_rail(&mut self, normal: Vec2x8<S>, [_, side, turn]: &mut [Lanes; 3]) {
        outlined!(self.simd, {
            let (across, turning, law) = (self.on_rail(normal), self.turning(), self.stiffness);
            let (Pair { a, b, .. }, Axis { lever_a, lever_b, .. }) = (&self.pair, across);
            let (inertia_a, inertia_b) = (a.inverse_inertia(), b.inverse_inertia());
            let linear = (normal * normal).dot(a.inverse_mass() + b.inverse_mass());
            let response = Response {
                first: linear + inertia_a * lever_a * lever_a + inertia_b * lever_b * lever_b,
                cross: inertia_a * lever_a + inertia_b * lever_b,
                second: inertia_a + inertia_b,
                determinant: linear * (inertia_a + inertia_b)
                    + inertia_a * inertia_b * ((lever_a - lever_b) * (lever_a - lever_b)),
            };
            let speeds = Vec2x8 { x: self.pair.speed(across), y: b.spin - a.spin };
            let errors = Vec2x8 { x: self.gap.dot(normal), y: self.angle() };
            let excess = response.solve(speeds + errors * law.rate);
            let (new_side, new_turn) = (
                law.advance(side.load(self.simd), excess.x),
                law.advance(turn.load(self.simd), excess.y),
            );
            self.settle(across, side, new_side);
            self.settle(turning, turn, new_turn);
        })
    }

    #[inline(always)]
    fn wanted_at_point(&self, law: Law<S>, bias: Vec2x8<S>, x: &Lanes, y: &Lanes) -> Vec2x8<S> {
        if self.pass == Pass::WarmStart {
            return Vec2x8 { x: x.load(self.simd), y: y.load(self.simd) };
        }
        let (Pair { a, b, .. }, ra, rb) = (&self.pair, self.anchor_a, self.anchor_b);
        let (inertia_a, inertia_b) = (a.inverse_inertia(), b.inverse_inertia());
        let linear = a.inverse_mass() + b.inverse_mass();
        let swing = ra * ra * inertia_a + rb * rb * inertia_b;
        let response = Response {
            first: linear.x + swing.y,
            cross: -(inertia_a * ra.x * ra.y + inertia_b * rb.x * rb.y),
            second: linear.y + swing.x,
            determinant: linear.x * linear.y
                + linear.dot(swing)
                + inertia_a * inertia_b * (ra.cross(rb) * ra.cross(rb)),
        };
        let velocity = (b.velocity - rb.right() * b.spin) - (a.velocity - ra.right() * a.spin);
        let excess = response.solve(velocity + bias);
        Vec2x8 {
            x: law.advance(x.load(self.simd), excess.x),
            y: law.advance(y.load(self.simd), excess.y),
        }
    }

    #[inline(always)]
    fn settle_point(&mut self, x: &mut Lanes, y: &mut Lanes, new: Vec2x8<S>) {
        let change = Vec2x8 { x: self.replace(x, new.x), y: self.replace(y, new.y) };
        self.give(change, self.anchor_a.cross(change), self.anchor_b.cross(change));
    }
}

#[inline(always)]
fn shortened<S: Simd>(vector: Vec2x8<S>, bound: f32x8<S>) -> Vec2x8<S> {
    let length = vector.dot(vector).sqrt();
    vector * length.simd_gt(bound).select(bound / length, f32x8::splat(bound.simd, 1.0))
}
