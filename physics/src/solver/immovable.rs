//! Solves the contacts in which neither body may move the other.
//!
//! Each body gets a row of its own, in which the other is a wall that may retreat but never
//! advances. Their overlap is shared out by how hard each is pressing, so one that only stands there
//! is not pushed out. Impulses are changes of velocity at the centre of mass.

use glam::Vec2;

use super::bodies::SolverBodies;
use super::modification::STAND_ACCELERATION;
use super::rows::{self, Impact, Spring};
use super::schedule::{Access, Part, Schedule, used_lanes};
use super::{Pass, StepParams};
use crate::contact::{ContactGraph, PairId, PairImpulse, ShapePair};
use crate::math;
use crate::model::{HitEvent, Model, ShapeFlags};
use crate::simd::*;
use crate::tasks::Workers;

/// Where a block's impulses are kept between steps.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    DiscPair(PairId),
    Contact(u32),
}

/// A blocking contact, with the lesser shape id first.
#[derive(Clone, Copy, Debug)]
pub(super) struct ImmovableContact {
    pub source: Source,
    pub shapes: ShapePair,
    pub point: Vec2,
    pub normal: Vec2,
    pub separation: f32,
    pub impulses: [f32; 2],
}

/// One body's row.
#[derive(Clone, Copy, Debug, Default)]
struct Half {
    /// Away from the other body, less any locked axis.
    away: Vec2Lanes,
    separation: Lanes,
    impulse: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
struct ImmovableBatch {
    sides: [Half; 2],
    impact: Impact,
}

#[derive(Debug, Default)]
pub(super) struct ImmovableSolver {
    /// Filled by the solvers of pairs and contacts, as they meet them.
    pub blocks: Vec<ImmovableContact>,
    rows: Vec<[u32; 2]>,
    schedule: Schedule,
    batches: Vec<ImmovableBatch>,
}

impl ImmovableSolver {
    pub fn prepare(
        &mut self,
        workers: &Workers,
        params: &StepParams,
        model: &Model,
        bodies: &SolverBodies,
    ) {
        let Self { blocks, rows, schedule, batches } = self;
        let row = |shape| bodies.row(model.shapes.info[shape].body, &model.bodies);
        workers.fill(rows, blocks.len(), |index| blocks[index].shapes.map(row));
        schedule.build(rows, bodies.linear.len(), bodies.masses());
        let most_borne = STAND_ACCELERATION * model.settings.length_scale * params.h;
        workers.fill(batches, schedule.len(), |index| {
            let mut batch = ImmovableBatch::default();
            for (lane, at) in schedule.lanes()[index].map(|at| at as usize).into_iter().enumerate()
            {
                batch.set(lane, &blocks[at], rows[at], bodies, (params.warm_share, most_borne));
            }
            batch
        });
    }

    pub fn solve(
        &mut self,
        workers: &Workers,
        pass: Pass,
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        let StepParams { level, inverse_h, springs: [_, spring], .. } = *params;
        let mut left = &mut self.batches[..];
        let take = |len| left.split_off_mut(..len).unwrap_or_default();
        self.schedule.solve(workers, bodies.rows(), take, |batches, run| {
            dispatch!(level, simd => for (batch, access) in batches.iter_mut().zip(run) {
                batch.solve(simd, access, pass, &spring, inverse_h);
            });
        });
    }

    /// Keeps the impulses for the next step, and reports the hits.
    pub fn store(&self, model: &Model, graph: &mut ContactGraph, hits: &mut Vec<HitEvent>) {
        for (batch, lanes) in self.batches.iter().zip(self.schedule.lanes()) {
            let blocks =
                lanes[..used_lanes(lanes)].iter().map(|&index| &self.blocks[index as usize]);
            for (lane, block) in blocks.enumerate() {
                let impulses = batch.sides.each_ref().map(|side| side.impulse.0[lane]);
                match block.source {
                    Source::DiscPair(pair) => {
                        let [normal, tangent] = impulses;
                        *graph.disc_pairs.impulse_mut(pair) = PairImpulse { normal, tangent };
                    }
                    Source::Contact(index) => {
                        graph.contacts.records[index].block_impulses = impulses
                    }
                }
                let wants_hits =
                    |shape| model.shapes.info[shape].flags.contains(ShapeFlags::HIT_EVENTS);
                if let Some(speed) =
                    batch.impact.hit_speed(lane, model.settings.hit_event_threshold)
                    && block.shapes.into_iter().any(wants_hits)
                {
                    hits.push(HitEvent::new(
                        block.shapes,
                        &model.shapes,
                        block.point,
                        block.normal,
                        speed,
                    ));
                }
            }
        }
    }
}

impl ImmovableBatch {
    fn set(
        &mut self,
        lane: usize,
        block: &ImmovableContact,
        rows: [u32; 2],
        bodies: &SolverBodies,
        (warm_share, most_borne): (f32, f32),
    ) {
        let away = [-block.normal, block.normal];
        let speeds = [0, 1].map(|own| {
            let Quad([x, y, ..]) = bodies.linear[rows[own] as usize];
            Vec2::new(x, y).dot(away[own])
        });
        let impulses = block.impulses.map(|impulse| math::max(impulse, 0.0) * warm_share);
        // A spring's depth goes with its load, so these are the shares that each has pressed in.
        // Past the load of the deepest crowd, one is caught in a heap, and the other must make room.
        let pressing = [0, 1].map(|own| {
            let excess = math::max(impulses[1 - own] - most_borne, 0.0);
            impulses[own] + math::max(-speeds[own], 0.0) + excess
        });
        let total = pressing[0] + pressing[1];
        self.impact.initial_speed.0[lane] = speeds[0] + speeds[1];

        for (own, side) in self.sides.iter_mut().enumerate() {
            let share = if total > 1e-6 { pressing[own] / total } else { 0.5 };
            let yields = bodies.inverse_mass(rows[own]).cmpgt(Vec2::ZERO);
            side.away.set(lane, Vec2::select(yields, away[own], Vec2::ZERO));
            side.separation.0[lane] = share * block.separation;
            side.impulse.0[lane] = impulses[own];
        }
    }

    /// What the other body gives up counts as room, and what it takes does not count at all.
    #[inline(always)]
    fn solve<S: Simd>(
        &mut self,
        simd: S,
        access: Access<'_>,
        pass: Pass,
        spring: &Spring,
        inverse_h: f32,
    ) {
        let bodies = [access.load(simd, Part::Linear, 0), access.load(simd, Part::Linear, 1)];
        let retreats = [
            self.sides[0].retreat(bodies[0].columns()),
            self.sides[1].retreat(bodies[1].columns()),
        ];
        for (own, side) in self.sides.iter_mut().enumerate() {
            let ((own_speed, own_shift), (other_speed, other_shift)) =
                (retreats[own], retreats[1 - own]);
            let speed = own_speed + max(other_speed, 0.0);
            let separation = side.separation.load(simd) + own_shift + max(other_shift, 0.0);
            let (old, mass) = (side.impulse.load(simd), f32x8::splat(simd, 1.0));
            let (new, change);
            if pass == Pass::WarmStart {
                (new, change) = (old, old);
            } else if pass == Pass::Biased {
                change = spring.biased(old, mass, speed, separation);
                new = old + change;
            } else {
                change = rows::relax(old, mass, speed, separation, inverse_h);
                new = old + change;
                self.impact.note(old, new);
            }
            side.impulse.store(new);
            let Vec2x8 { x, y } = side.away.load(simd) * change;
            access.store(Part::Linear, own, bodies[own] + QuadLanes::from_two_columns(x, y));
        }
    }
}

impl Half {
    /// How fast the body is moving away from the other, and how far it has in this step.
    #[inline(always)]
    fn retreat<S: Simd>(&self, [x, y, dx, dy]: [f32x8<S>; 4]) -> (f32x8<S>, f32x8<S>) {
        let away = self.away.load(x.simd);
        (Vec2x8 { x, y }.dot(away), Vec2x8 { x: dx, y: dy }.dot(away))
    }
}
