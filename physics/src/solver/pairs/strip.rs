//! The batches of one strip of discs, and the passes over them.

use super::batch::{Friction, PairBatch, Rolling, unit_mass};
use crate::simd::*;
use crate::solver::blocks::Block;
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
    /// The pairs that are left to the solver of blocks.
    pub blocks: Vec<Block>,
}

impl StripSolver {
    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, run: Run<'_>) {
        for (index, (batch, access)) in self.batches.iter().zip(run).enumerate() {
            let discs = batch.load(simd, access);
            let mut change = discs.normal * batch.impulse.load(simd);
            if let Some(friction) = self.frictions.get(index) {
                let impulse = friction.impulse.load(simd);
                change = change + discs.normal.right() * impulse;
                if let Some(rolling) = self.rolling.get(index) {
                    rolling.apply(access, Rolling::load(simd, access), impulse);
                }
            }
            batch.apply(discs, change);
        }
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, run: Run<'_>, spring: Spring) {
        let limits = &self.limits[..];
        for (index, (batch, access)) in self.batches.iter_mut().zip(run).enumerate() {
            let (discs, held) = (batch.load(simd, access), batch.impulse.load(simd));
            let wanted = spring.push(held, unit_mass(simd), discs.normal_speed(), discs.separation);
            let [old, new] = batch.accumulate(wanted, limits.get(index));
            let change = discs.normal * (new - old);
            batch.apply(discs, change);
        }
    }

    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, run: Run<'_>, inverse_h: f32) {
        let (limits, rolling) = (&self.limits[..], &self.rolling[..]);
        let (frictions, impacts) = (&mut self.frictions[..], &mut self.impacts[..]);
        for (index, (batch, access)) in self.batches.iter_mut().zip(run).enumerate() {
            let (discs, held) = (batch.load(simd, access), batch.impulse.load(simd));
            let wanted = rows::relax(
                held,
                unit_mass(simd),
                discs.normal_speed(),
                discs.separation,
                inverse_h,
            );
            let [old, new] = batch.accumulate(wanted, limits.get(index));
            let mut change = discs.normal * (new - old);
            if let Some(friction) = frictions.get_mut(index) {
                change =
                    change + discs.normal.right() * friction.grip(&discs, new, rolling.get(index));
            }
            if let Some(impact) = impacts.get_mut(index) {
                impact.note(old, new);
            }
            batch.apply(discs, change);
        }
    }

    #[inline(always)]
    pub fn bounce<S: Simd>(&self, simd: S, run: Run<'_>, threshold: f32) {
        let bounces = self.impacts.iter().zip(&self.restitutions);
        for ((batch, access), (impact, restitution)) in self.batches.iter().zip(run).zip(bounces) {
            let (discs, held) = (batch.load(simd, access), batch.impulse.load(simd));
            let (speed, restitution) = (discs.normal_speed(), restitution.load(simd));
            let change =
                discs.normal * impact.bounce(held, unit_mass(simd), speed, restitution, threshold);
            batch.apply(discs, change);
        }
    }
}
