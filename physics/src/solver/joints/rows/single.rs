//! Rows that are solved one at a time: locks, springs, motors and limits.

use super::{JointConstraints, SoftnessX8, outlined};
use crate::model::RowFlags;
use crate::simd::*;
use crate::solver::joints::angle::{nearest_angle, unwind_angle};
use crate::solver::joints::batch::JointDrive;
use crate::solver::sides::Axis;

impl<S: Simd> JointConstraints<'_, S> {
    /// An equality row, which drives the position `error` to zero.
    #[inline(always)]
    pub fn lock(&mut self, axis: Axis<S>, error: f32x8<S>, impulse: &mut Lanes) {
        outlined!(self.simd, {
            let new = self.unclamped_impulse(
                axis,
                self.lock_softness,
                self.lock_softness.rate * error,
                impulse,
            );
            self.apply_row(axis, impulse, new);
        })
    }

    /// Solves whichever spring, motor and limit `rows` has, on a linear degree of freedom whose
    /// position is `value`.
    #[inline(always)]
    pub fn drive(
        &mut self,
        axis: Axis<S>,
        value: f32x8<S>,
        rows: RowFlags,
        drive: &mut JointDrive,
    ) {
        self.drive_rows(axis, value, value - drive.target.load(self.simd), rows, drive);
    }

    /// Like [`Self::drive`], for the angle. With limits, the angle is followed through whole turns.
    /// Without, the spring's error is wrapped to ±π, so that it pulls the short way round.
    #[inline(always)]
    pub fn drive_angle(&mut self, rows: RowFlags, drive: &mut JointDrive) {
        let (mut angle, target) = (self.angle(), drive.target.load(self.simd));
        let spring_error = if rows.contains(RowFlags::LIMIT) {
            angle = nearest_angle(angle, drive.last_angle.load(self.simd));
            drive.last_angle.store(angle);
            angle - target
        } else {
            unwind_angle(angle - target)
        };
        self.drive_rows(self.angular_jacobian(), angle, spring_error, rows, drive);
    }

    /// A motor row, which drives toward the target speed with a clamped impulse.
    #[inline(always)]
    pub fn motor(&mut self, axis: Axis<S>, drive: &mut JointDrive) {
        outlined!(self.simd, {
            let (speed, bound) = (drive.speed.load(self.simd), drive.motor_bound.load(self.simd));
            let new =
                self.unclamped_impulse(axis, SoftnessX8::rigid(self.simd), -speed, &drive.motor);
            self.apply_row(axis, &mut drive.motor, min(max(new, -bound), bound));
        })
    }

    /// The limits are solved last, so that they take priority. A spring is a real force and not
    /// error correction, so it keeps its bias in the relax pass too.
    #[inline(always)]
    fn drive_rows(
        &mut self,
        axis: Axis<S>,
        value: f32x8<S>,
        spring_error: f32x8<S>,
        rows: RowFlags,
        drive: &mut JointDrive,
    ) {
        outlined!(self.simd, {
            let simd = self.simd;
            if rows.contains(RowFlags::SPRING) {
                let (softness, [lower, upper]) =
                    (SoftnessX8::soft(simd, &drive.softness), &drive.spring_bounds);
                let new = self.unclamped_impulse(
                    axis,
                    softness,
                    softness.rate * spring_error,
                    &drive.spring,
                );
                self.apply_row(
                    axis,
                    &mut drive.spring,
                    min(max(new, lower.load(simd)), upper.load(simd)),
                );
            }
            if rows.contains(RowFlags::MOTOR) {
                self.motor(axis, drive);
            }
            if rows.contains(RowFlags::LIMIT) {
                let clearance = value - drive.limits[0].load(simd);
                let softness = self.limit_softness(clearance);
                let new =
                    self.unclamped_impulse(axis, softness, softness.rate * clearance, &drive.lower);
                self.apply_row(axis, &mut drive.lower, max(new, 0.0));

                let clearance = drive.limits[1].load(simd) - value;
                let softness = self.limit_softness(clearance);
                let new = self.unclamped_impulse(
                    axis,
                    softness,
                    -(softness.rate * clearance),
                    &drive.upper,
                );
                self.apply_row(axis, &mut drive.upper, min(new, 0.0));
            }
        })
    }

    /// A limit works like a speculative contact. While `clearance` is positive the row is rigid,
    /// and allows the speed that closes it in one sub-step. Past the limit it has the locks'
    /// softness.
    #[inline(always)]
    fn limit_softness(&self, clearance: f32x8<S>) -> SoftnessX8<S> {
        let (is_clear, rigid) = (clearance.simd_gt(0.0), SoftnessX8::rigid(self.simd));
        SoftnessX8 {
            rate: is_clear.select(f32x8::splat(self.simd, self.inverse_h), self.lock_softness.rate),
            mass_scale: is_clear.select(rigid.mass_scale, self.lock_softness.mass_scale),
            impulse_scale: is_clear.select(rigid.impulse_scale, self.lock_softness.impulse_scale),
        }
    }

    /// A row's new accumulated impulse, before any clamping.
    #[inline(always)]
    fn unclamped_impulse(
        &self,
        axis: Axis<S>,
        softness: SoftnessX8<S>,
        bias: f32x8<S>,
        impulse: &Lanes,
    ) -> f32x8<S> {
        softness.next_impulse(
            impulse.load(self.simd),
            self.pair.mass(axis) * (self.pair.speed(axis) + bias),
        )
    }

    /// Stores `new` as the row's accumulated impulse, and applies the change to the bodies.
    #[inline(always)]
    pub(super) fn apply_row(&mut self, axis: Axis<S>, impulse: &mut Lanes, new: f32x8<S>) {
        let change = self.update_impulse(impulse, new);
        self.apply_impulse(axis.direction * change, axis.lever_a * change, axis.lever_b * change);
    }
}
