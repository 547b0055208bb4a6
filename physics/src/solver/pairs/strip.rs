//! The batches of one strip of discs, and the passes over them.

use super::batch::{Friction, PairBatch, Rolling, unit_mass};
use crate::simd::*;
use crate::solver::immovable::ImmovableContact;
use crate::solver::rows::{self, Impact, Spring};
use crate::solver::schedule::Run;

/// Each list after `batches` has an entry per batch, or none if no awake disc needs it.
#[derive(Debug, Default)]
pub(super) struct StripSolver {
    pub batches: Vec<PairBatch>,
    /// The greatest impulses that the push rules allow.
    pub limits: Vec<Lanes>,
    pub frictions: Vec<Friction>,
    pub rolling: Vec<Rolling>,
    pub impacts: Vec<Impact>,
    pub restitutions: Vec<Lanes>,
    /// The pairs in which neither disc may move the other, which have a solver of their own.
    pub immovable: Vec<ImmovableContact>,
}

impl StripSolver {
    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, run: Run<'_>) {
        for (index, (batch, access)) in self.batches.iter().zip(run).enumerate() {
            let discs = batch.load(simd, access);
            let Some(friction) = self.frictions.get(index) else {
                batch.apply(discs, batch.impulse.load(simd), None);
                continue;
            };
            let friction_impulse = friction.impulse.load(simd);
            if let Some(rolling) = self.rolling.get(index) {
                rolling.apply(access, Rolling::load(simd, access), friction_impulse);
            }
            batch.apply(discs, batch.impulse.load(simd), Some(friction_impulse));
        }
    }

    #[inline(always)]
    pub fn biased<S: Simd>(&mut self, simd: S, run: Run<'_>, spring: Spring) {
        let limits = &self.limits[..];
        for (index, (batch, access)) in self.batches.iter_mut().zip(run).enumerate() {
            let (discs, accumulated) = (batch.load(simd, access), batch.impulse.load(simd));
            let wanted =
                spring.biased(accumulated, unit_mass(simd), discs.normal_speed(), discs.separation);
            let change = batch.accumulate(wanted, limits.get(index));
            batch.apply(discs, change, None);
        }
    }

    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, run: Run<'_>, inverse_h: f32) {
        let (limits, rolling) = (&self.limits[..], &self.rolling[..]);
        let (frictions, impacts) = (&mut self.frictions[..], &mut self.impacts[..]);
        for (index, (batch, access)) in self.batches.iter_mut().zip(run).enumerate() {
            let (discs, accumulated) = (batch.load(simd, access), batch.impulse.load(simd));
            let wanted = rows::relax(
                accumulated,
                unit_mass(simd),
                discs.normal_speed(),
                discs.separation,
                inverse_h,
            );
            let change = batch.accumulate(wanted, limits.get(index));
            if let Some(impact) = impacts.get_mut(index) {
                impact.note(accumulated, accumulated + change);
            }
            if let Some(friction) = frictions.get_mut(index) {
                let friction_impulse =
                    friction.friction_impulse(&discs, accumulated + change, rolling.get(index));
                batch.apply(discs, change, Some(friction_impulse));
            } else {
                batch.apply(discs, change, None);
            }
        }
    }

    #[inline(always)]
    pub fn bounce<S: Simd>(&self, simd: S, run: Run<'_>, threshold: f32) {
        let bounces = self.impacts.iter().zip(&self.restitutions);
        for ((batch, access), (impact, restitution)) in self.batches.iter().zip(run).zip(bounces) {
            let (discs, accumulated) = (batch.load(simd, access), batch.impulse.load(simd));
            let (speed, restitution) = (discs.normal_speed(), restitution.load(simd));
            let extra = impact.bounce(accumulated, unit_mass(simd), speed, restitution, threshold);
            batch.apply(discs, extra, None);
        }
    }
}
