//! A list of batches, and the passes over it.

use super::batch::{Friction, PairBatch, Rolling, unit_mass};
use crate::model::BodyFlags;
use crate::simd::*;
use crate::solver::bodies::SolverBodies;
use crate::solver::bounce::{BouncePoint, Place, Selection};
use crate::solver::rows::{self, Impact, Spring};
use crate::solver::schedule::{Batches, Run, used_lanes};
use crate::solver::{Pass, StepParams};

/// Batches of pairs, and their optional data. Each list after `batches` has an entry per
/// batch, or none if no awake disc needs it.
#[derive(Debug, Default)]
pub(super) struct PairBatches {
    batches: Vec<PairBatch>,
    limits: Vec<Lanes>,
    frictions: Vec<Friction>,
    rolling: Vec<Rolling>,
    impacts: Vec<Impact>,
    restitutions: Vec<Lanes>,
    /// Whether each pair's discs take equal shares of its impulse, as those of one mass do.
    are_even: bool,
}

/// A mutable range of [`PairBatches`], for one worker.
pub(super) struct PairSlices<'a> {
    pub batches: &'a mut [PairBatch],
    /// The greatest impulses that the push rules allow.
    pub limits: &'a mut [Lanes],
    pub frictions: &'a mut [Friction],
    pub rolling: &'a mut [Rolling],
    pub impacts: &'a mut [Impact],
    pub restitutions: &'a mut [Lanes],
    are_even: bool,
}

impl PairBatches {
    /// Sizes the lists for `len` batches with the features in `features`.
    pub fn resize(&mut self, len: usize, features: BodyFlags, has_limits: bool) {
        use BodyFlags as F;
        let len_if = |is_needed: bool| if is_needed { len } else { 0 };
        self.are_even = false;
        self.batches.resize(len, PairBatch::default());
        self.limits.resize(len_if(has_limits), Lanes::default());
        self.frictions.resize(len_if(features.contains(F::HAS_FRICTION)), Friction::default());
        self.rolling
            .resize(len_if(features.contains(F::HAS_FRICTION | F::SPINS)), Rolling::default());
        self.impacts.resize(
            len_if(features.intersects(F::HAS_RESTITUTION | F::HIT_EVENTS)),
            Impact::default(),
        );
        self.restitutions.resize(len_if(features.contains(F::HAS_RESTITUTION)), Lanes::default());
    }

    /// Call this once the batches are filled, to let the passes save work if the shares are equal.
    #[inline(always)]
    pub fn compare_shares<S: Simd>(&mut self, simd: S) {
        let mut shares = self.batches.iter().map(|batch| &batch.shares);
        self.are_even = shares.all(
            #[inline(always)]
            |[a, b]| a.load(simd).simd_eq(b.load(simd)).all_true(),
        );
    }

    pub fn batches(&self) -> &[PairBatch] {
        &self.batches
    }

    pub fn impacts(&self) -> &[Impact] {
        &self.impacts
    }

    /// Appends the points that `selection` takes. `sources` holds the bodies of the batches.
    pub fn list_bounces(
        &self,
        (strip, sources): (u32, &Batches),
        selection: Selection,
        bodies: &SolverBodies,
        points: &mut Vec<BouncePoint>,
    ) {
        for (index, (impact, restitution)) in
            self.impacts.iter().zip(&self.restitutions).enumerate()
        {
            let (batch, lanes) = (&self.batches[index], &sources.lanes()[index]);
            let selected = set_lanes(selection.lanes(impact, restitution) & impact.touched_lanes());
            points.extend(selected.take_while(|&lane| lane < used_lanes(lanes)).filter_map(
                |lane| {
                    let pair = [0, 1].map(|side| sources.indices()[index].bodies(side)[lane]);
                    // A batch's impulses are changes of relative velocity.
                    let inverse_mass = bodies.inverse_mass(pair[0]) + bodies.inverse_mass(pair[1]);
                    (inverse_mass.x > 0.0).then(|| BouncePoint {
                        place: Place { strip, batch: index as u32, lane: lane as u8, point: 0 },
                        bodies: pair,
                        normal: batch.normal.get(lane),
                        inverse_masses: batch.shares.each_ref().map(|it| it.0[lane] * inverse_mass),
                        restitution: restitution.0[lane],
                        initial_speed: impact.initial_speed.0[lane],
                        initial_impulse: impact.initial_impulse.0[lane] / inverse_mass.x,
                        total_impulse: impact.total_impulse.0[lane] / inverse_mass.x,
                        ..BouncePoint::default()
                    })
                },
            ));
        }
    }

    pub fn forget_impact(&mut self, Place { batch, lane, .. }: Place) {
        self.impacts[batch as usize].forget(lane.into(), &mut self.batches[batch as usize].impulse);
    }

    /// The accumulated normal and tangent impulses of a batch.
    #[inline(always)]
    pub fn impulses(&self, batch: usize) -> [&Lanes; 2] {
        let tangent = self.frictions.get(batch).map_or(&Lanes([0.0; LANES]), |it| &it.impulse);
        [&self.batches[batch].impulse, tangent]
    }

    #[inline]
    pub fn slices(&mut self) -> PairSlices<'_> {
        let Self { batches, limits, frictions, rolling, impacts, restitutions, are_even } = self;
        PairSlices {
            batches,
            limits,
            frictions,
            rolling,
            impacts,
            restitutions,
            are_even: *are_even,
        }
    }
}

impl PairSlices<'_> {
    /// Splits off the first `len` batches.
    pub fn take(&mut self, len: usize) -> Self {
        Self {
            batches: self.batches.split_off_mut(..len).unwrap_or_default(),
            limits: self.limits.split_off_mut(..len).unwrap_or_default(),
            frictions: self.frictions.split_off_mut(..len).unwrap_or_default(),
            rolling: self.rolling.split_off_mut(..len).unwrap_or_default(),
            impacts: self.impacts.split_off_mut(..len).unwrap_or_default(),
            restitutions: self.restitutions.split_off_mut(..len).unwrap_or_default(),
            are_even: self.are_even,
        }
    }

    /// Scales the impulses for a sub-step that has become `ratio` times as long.
    #[inline(always)]
    pub fn retime<S: Simd>(&mut self, simd: S, spring: &Spring, ratio: f32) {
        for (index, batch) in self.batches.iter_mut().enumerate() {
            let (old, friction) = (batch.impulse.load(simd), self.frictions.get_mut(index));
            let tangent = friction.as_ref().map_or(Lanes::default(), |it| it.impulse).load(simd);
            let [normal, tangent] =
                spring.retimed([old, tangent], unit_mass(simd), batch.separation.load(simd), ratio);
            batch.accumulate(normal - old, self.limits.get(index));
            if let Some(friction) = friction {
                friction.impulse.store(tangent);
            }
        }
    }

    /// Runs one pass over the batches, whose bodies `run` gives.
    pub fn solve(mut self, run: Run<'_>, pass: Pass, spring: Spring, params: &StepParams) {
        let StepParams { level, inverse_h, .. } = *params;
        match pass {
            Pass::WarmStart => dispatch!(level, simd => self.warm_start(simd, run)),
            Pass::Biased => dispatch!(level, simd => self.biased(simd, run, spring)),
            Pass::Relax => dispatch!(level, simd => self.relax(simd, run, inverse_h)),
        }
    }

    #[inline(always)]
    fn warm_start<S: Simd>(&self, simd: S, run: Run<'_>) {
        for (index, (batch, access)) in self.batches.iter().zip(run).enumerate() {
            let discs = batch.load(simd, access);
            let Some(friction) = self.frictions.get(index) else {
                batch.apply_normal(discs, batch.impulse.load(simd), self.are_even);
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
    fn biased<S: Simd>(&mut self, simd: S, run: Run<'_>, spring: Spring) {
        let (limits, are_even) = (&self.limits[..], self.are_even);
        for (index, (batch, access)) in self.batches.iter_mut().zip(run).enumerate() {
            let (discs, accumulated) = (batch.load(simd, access), batch.impulse.load(simd));
            let wanted =
                spring.biased(accumulated, unit_mass(simd), discs.normal_speed(), discs.separation);
            let change = batch.accumulate(wanted, limits.get(index));
            batch.apply_normal(discs, change, are_even);
        }
    }

    #[inline(always)]
    fn relax<S: Simd>(&mut self, simd: S, run: Run<'_>, inverse_h: f32) {
        let (limits, rolling, are_even) = (&self.limits[..], &self.rolling[..], self.are_even);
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
                batch.apply_normal(discs, change, are_even);
            }
        }
    }
}
