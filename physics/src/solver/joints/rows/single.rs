//! Rows of one dimension: locks, springs, motors and limits.

use super::{Law, Linkage, outlined};
use crate::model::Rows;
use crate::simd::*;
use crate::solver::joints::angle::unwound;
use crate::solver::joints::batch::Drive;
use crate::solver::sides::Axis;

impl<S: Simd> Linkage<'_, S> {
    /// Holds a freedom where its `error` is zero.
    #[inline(always)]
    pub fn lock(&mut self, axis: Axis<S>, error: f32x8<S>, impulse: &mut Lanes) {
        outlined!(self.simd, {
            let new = self.wanted(axis, self.stiffness, self.stiffness.rate * error, impulse);
            self.settle(axis, impulse, new);
        })
    }

    /// The spring, motor and limit of a linear freedom, as far as it has them.
    #[inline(always)]
    pub fn drive(&mut self, axis: Axis<S>, value: f32x8<S>, rows: Rows, drive: &mut Drive) {
        self.drive_rows(axis, value, value - drive.target.load(self.simd), rows, drive);
    }

    /// The same for the angle, whose spring pulls the short way round.
    #[inline(always)]
    pub fn drive_angle(&mut self, rows: Rows, drive: &mut Drive) {
        let angle = self.angle();
        let range = unwound(angle - drive.target.load(self.simd));
        self.drive_rows(self.turning(), angle, range, rows, drive);
    }

    /// Aims for the motor's speed, within its strength.
    #[inline(always)]
    pub fn motor(&mut self, axis: Axis<S>, drive: &mut Drive) {
        outlined!(self.simd, {
            let (speed, bound) = (drive.speed.load(self.simd), drive.motor_bound.load(self.simd));
            let new = self.wanted(axis, Law::rigid(self.simd), -speed, &drive.motor);
            self.settle(axis, &mut drive.motor, min(max(new, -bound), bound));
        })
    }

    /// The limits come last, so that they win. A spring is a real force, and pulls in both passes.
    #[inline(always)]
    fn drive_rows(
        &mut self,
        axis: Axis<S>,
        value: f32x8<S>,
        range: f32x8<S>,
        rows: Rows,
        drive: &mut Drive,
    ) {
        outlined!(self.simd, {
            let simd = self.simd;
            if rows.contains(Rows::SPRING) {
                let (law, [least, most]) = (Law::soft(simd, &drive.softness), &drive.spring_bounds);
                let new = self.wanted(axis, law, law.rate * range, &drive.spring);
                self.settle(
                    axis,
                    &mut drive.spring,
                    min(max(new, least.load(simd)), most.load(simd)),
                );
            }
            if rows.contains(Rows::MOTOR) {
                self.motor(axis, drive);
            }
            if rows.contains(Rows::LIMIT) {
                let room = value - drive.limits[0].load(simd);
                let law = self.limit_law(room);
                let new = self.wanted(axis, law, law.rate * room, &drive.lower);
                self.settle(axis, &mut drive.lower, max(new, 0.0));

                let room = drive.limits[1].load(simd) - value;
                let law = self.limit_law(room);
                let new = self.wanted(axis, law, -(law.rate * room), &drive.upper);
                self.settle(axis, &mut drive.upper, min(new, 0.0));
            }
        })
    }

    /// Like a contact, a limit lets its room close in one sub-step, and is soft once passed.
    #[inline(always)]
    fn limit_law(&self, room: f32x8<S>) -> Law<S> {
        let (is_clear, rigid) = (room.simd_gt(0.0), Law::rigid(self.simd));
        Law {
            rate: is_clear.select(f32x8::splat(self.simd, self.inverse_h), self.stiffness.rate),
            mass_scale: is_clear.select(rigid.mass_scale, self.stiffness.mass_scale),
            impulse_scale: is_clear.select(rigid.impulse_scale, self.stiffness.impulse_scale),
        }
    }

    /// The accumulated impulse that a row would have if nothing bounded it.
    #[inline(always)]
    fn wanted(&self, axis: Axis<S>, law: Law<S>, bias: f32x8<S>, impulse: &Lanes) -> f32x8<S> {
        law.advance(impulse.load(self.simd), self.pair.mass(axis) * (self.pair.speed(axis) + bias))
    }

    #[inline(always)]
    pub(super) fn settle(&mut self, axis: Axis<S>, impulse: &mut Lanes, new: f32x8<S>) {
        let change = self.replace(impulse, new);
        self.give(axis.direction * change, axis.lever_a * change, axis.lever_b * change);
    }
}
