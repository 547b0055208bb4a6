//! Pairs of coupled rows, solved as a 2×2 block. Solved in turn, each would disturb the other.

use super::{JointConstraints, SoftnessX8, outlined};
use crate::model::RowFlags;
use crate::simd::*;
use crate::solver::Pass;
use crate::solver::joints::batch::JointDrive;
use crate::solver::sides::{Axis, Pair};

/// The symmetric matrix `K = J M⁻¹ Jᵀ` of two rows, which maps their impulses to their changes of
/// speed.
struct InverseMassMatrix<S: Simd> {
    k11: f32x8<S>,
    k12: f32x8<S>,
    k22: f32x8<S>,
    /// Callers compute this as a sum of non-negative terms, because `k11 · k22 − k12²` would lose
    /// its precision to cancellation.
    determinant: f32x8<S>,
}

impl<S: Simd> InverseMassMatrix<S> {
    /// Solves `K · impulses = speeds`. Where motion locks reduce `K` to rank one, this uses the
    /// pseudo-inverse `K / trace²`, which solves for the one direction that can still move.
    #[inline(always)]
    fn solve(&self, speeds: Vec2x8<S>) -> Vec2x8<S> {
        let Self { k11, k12, k22, determinant } = *self;
        let is_invertible = determinant.simd_gt(f32::MIN_POSITIVE);
        let trace = k11 + k22;
        let divisor = is_invertible.select(determinant, trace * trace);
        let zero = f32x8::splat(trace.simd, 0.0);
        let scale = divisor.simd_gt(f32::MIN_POSITIVE).select(1.0 / divisor, zero);
        let k12 = is_invertible.select(-k12, k12) * scale;
        Vec2x8 {
            x: is_invertible.select(k22, k11) * scale * speeds.x + k12 * speeds.y,
            y: is_invertible.select(k11, k22) * scale * speeds.y + k12 * speeds.x,
        }
    }
}

impl<S: Simd> JointConstraints<'_, S> {
    /// The point-to-point constraint, which holds the anchors together.
    #[inline(always)]
    pub fn lock_point(&mut self, [x, y, _]: &mut [Lanes; 3]) {
        let new = self.unclamped_point_impulse(
            self.lock_softness,
            self.separation * self.lock_softness.rate,
            x,
            y,
        );
        self.apply_point(x, y, new);
    }

    /// A 2D spring and a 2D motor between the anchors. Each clamps the length of its impulse
    /// vector, not its components.
    #[inline(always)]
    pub fn drive_point(&mut self, rows: RowFlags, x: &mut JointDrive, y: &mut JointDrive) {
        outlined!(self.simd, {
            let simd = self.simd;
            if rows.contains(RowFlags::SPRING) {
                let (softness, bound) =
                    (SoftnessX8::soft(simd, &x.softness), x.spring_bounds[1].load(simd));
                let new = self.unclamped_point_impulse(
                    softness,
                    self.separation * softness.rate,
                    &x.spring,
                    &y.spring,
                );
                self.apply_point(&mut x.spring, &mut y.spring, clamp_length(new, bound));
            }
            if rows.contains(RowFlags::MOTOR) {
                let bias = Vec2x8 { x: -x.speed.load(simd), y: -y.speed.load(simd) };
                let new =
                    self.unclamped_point_impulse(SoftnessX8::rigid(simd), bias, &x.motor, &y.motor);
                self.apply_point(
                    &mut x.motor,
                    &mut y.motor,
                    clamp_length(new, x.motor_bound.load(simd)),
                );
            }
        })
    }

    /// A prismatic joint's two locks: no translation along `normal`, which is perpendicular to the
    /// sliding axis, and no relative rotation.
    #[inline(always)]
    pub fn lock_prismatic(&mut self, normal: Vec2x8<S>, [_, lateral, angular]: &mut [Lanes; 3]) {
        outlined!(self.simd, {
            let (across, rotation, softness) =
                (self.sliding_jacobian(normal), self.angular_jacobian(), self.lock_softness);
            let (Pair { a, b, .. }, Axis { lever_a, lever_b, .. }) = (&self.pair, across);
            let (inertia_a, inertia_b) = (a.inverse_inertia(), b.inverse_inertia());
            let linear = (normal * normal).dot(a.inverse_mass() + b.inverse_mass());
            let matrix = InverseMassMatrix {
                k11: linear + inertia_a * lever_a * lever_a + inertia_b * lever_b * lever_b,
                k12: inertia_a * lever_a + inertia_b * lever_b,
                k22: inertia_a + inertia_b,
                determinant: linear * (inertia_a + inertia_b)
                    + inertia_a * inertia_b * ((lever_a - lever_b) * (lever_a - lever_b)),
            };
            let speeds = Vec2x8 { x: self.pair.speed(across), y: b.spin - a.spin };
            let errors = Vec2x8 { x: self.separation.dot(normal), y: self.angle() };
            let rigid_impulse = matrix.solve(speeds + errors * softness.rate);
            let (new_lateral, new_angular) = (
                softness.next_impulse(lateral.load(self.simd), rigid_impulse.x),
                softness.next_impulse(angular.load(self.simd), rigid_impulse.y),
            );
            self.apply_row(across, lateral, new_lateral);
            self.apply_row(rotation, angular, new_angular);
        })
    }

    /// The new accumulated impulse of a point-to-point constraint, before any clamping. The warm
    /// start keeps the old one.
    #[inline(always)]
    fn unclamped_point_impulse(
        &self,
        softness: SoftnessX8<S>,
        bias: Vec2x8<S>,
        x: &Lanes,
        y: &Lanes,
    ) -> Vec2x8<S> {
        if self.pass == Pass::WarmStart {
            return Vec2x8 { x: x.load(self.simd), y: y.load(self.simd) };
        }
        let (Pair { a, b, .. }, ra, rb) = (&self.pair, self.anchor_a, self.anchor_b);
        let (inertia_a, inertia_b) = (a.inverse_inertia(), b.inverse_inertia());
        let linear = a.inverse_mass() + b.inverse_mass();
        let angular = ra * ra * inertia_a + rb * rb * inertia_b;
        let matrix = InverseMassMatrix {
            k11: linear.x + angular.y,
            k12: -(inertia_a * ra.x * ra.y + inertia_b * rb.x * rb.y),
            k22: linear.y + angular.x,
            determinant: linear.x * linear.y
                + linear.dot(angular)
                + inertia_a * inertia_b * (ra.cross(rb) * ra.cross(rb)),
        };
        let velocity = (b.velocity - rb.right() * b.spin) - (a.velocity - ra.right() * a.spin);
        let rigid_impulse = matrix.solve(velocity + bias);
        Vec2x8 {
            x: softness.next_impulse(x.load(self.simd), rigid_impulse.x),
            y: softness.next_impulse(y.load(self.simd), rigid_impulse.y),
        }
    }

    /// Stores `new` as the accumulated impulse, and applies the change at the anchors.
    #[inline(always)]
    fn apply_point(&mut self, x: &mut Lanes, y: &mut Lanes, new: Vec2x8<S>) {
        let change = Vec2x8 { x: self.update_impulse(x, new.x), y: self.update_impulse(y, new.y) };
        self.apply_impulse(change, self.anchor_a.cross(change), self.anchor_b.cross(change));
    }
}

#[inline(always)]
fn clamp_length<S: Simd>(vector: Vec2x8<S>, bound: f32x8<S>) -> Vec2x8<S> {
    let length = vector.dot(vector).sqrt();
    vector * length.simd_gt(bound).select(bound / length, f32x8::splat(bound.simd, 1.0))
}
