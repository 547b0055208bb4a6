//! Solves the contacts in which neither body may move the other.
//!
//! Each body gets a row of its own, in which the other is a wall that may retreat but never
//! advances. Their overlap is shared out by how hard each is pressing, so one that only stands there
//! is not pushed out. Impulses are changes of velocity at the centre of mass.

use glam::Vec2;

use super::StepParams;
use super::batching::Batcher;
use super::bodies::{Handle, SolverBodies};
use super::rows::{self, Impact, Spring};
use crate::contact::{ContactGraph, PairImpulse, ShapePair};
use crate::math;
use crate::model::{HitEvent, Model, ShapeFlags};
use crate::simd::*;

/// Where a block's impulses are kept between steps.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    DiscPair(u32),
    Contact(u32),
}

/// A blocking contact, with the lesser shape id first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub source: Source,
    pub shapes: ShapePair,
    pub point: Vec2,
    pub normal: Vec2,
    pub separation: f32,
    pub impulses: [f32; 2],
}

/// One body's row.
#[derive(Clone, Copy, Debug, Default)]
struct Side {
    rows: Indices,
    /// Away from the other body, less any locked axis.
    away: Vec2Lanes,
    separation: Lanes,
    impulse: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
struct BlockBatch {
    sides: [Side; 2],
    impact: Impact,
}

#[derive(Debug, Default)]
pub(super) struct BlockSolver {
    /// Filled by the solvers of pairs and contacts, as they meet them.
    pub blocks: Vec<Block>,
    handles: Vec<[Handle; 2]>,
    lanes: Vec<Indices>,
    batches: Vec<BlockBatch>,
}

impl BlockSolver {
    pub fn prepare(
        &mut self,
        params: &StepParams,
        model: &Model,
        bodies: &SolverBodies,
        batcher: &mut Batcher,
    ) {
        let handle = |shape| bodies.handle(model.shapes.info[shape].body, &model.bodies);
        self.handles.clear();
        self.handles.extend(self.blocks.iter().map(|block| block.shapes.map(handle)));
        self.lanes.clear();
        let rows = |index: usize| self.handles[index].map(|body| body.linear);
        batcher.batch(self.blocks.len(), bodies.linear.len(), rows, &mut self.lanes);

        let idle = Side { rows: [bodies.ground; LANES], ..Side::default() };
        self.batches.clear();
        for lanes in &self.lanes {
            let mut batch = BlockBatch { sides: [idle; 2], impact: Impact::default() };
            for (lane, &index) in lanes.iter().enumerate() {
                if let Some(block) = self.blocks.get(index as usize) {
                    batch.set(
                        lane,
                        block,
                        &self.handles[index as usize],
                        bodies,
                        params.warm_share,
                    );
                }
            }
            self.batches.push(batch);
        }
    }

    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, bodies: &mut SolverBodies) {
        for side in self.batches.iter().flat_map(|batch| &batch.sides) {
            let body = gather(simd, &bodies.linear, &side.rows);
            side.apply(body, side.impulse.load(simd), &mut bodies.linear);
        }
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, spring: Spring) {
        for batch in &mut self.batches {
            for (own, (body, speed, separation)) in
                batch.measure(simd, &bodies.linear).into_iter().enumerate()
            {
                let (side, mass) = (&mut batch.sides[own], f32x8::splat(simd, 1.0));
                let old = side.impulse.load(simd);
                let new = spring.push(old, mass, speed, separation);
                side.impulse.store(new);
                side.apply(body, new - old, &mut bodies.linear);
            }
        }
    }

    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, inverse_h: f32) {
        for batch in &mut self.batches {
            for (own, (body, speed, separation)) in
                batch.measure(simd, &bodies.linear).into_iter().enumerate()
            {
                let (side, mass) = (&mut batch.sides[own], f32x8::splat(simd, 1.0));
                let old = side.impulse.load(simd);
                let new = rows::relax(old, mass, speed, separation, inverse_h);
                side.impulse.store(new);
                side.apply(body, new - old, &mut bodies.linear);
                batch.impact.note(old, new);
            }
        }
    }

    /// Keeps the impulses for the next step, and reports the hits.
    pub fn store(&self, model: &Model, graph: &mut ContactGraph, hits: &mut Vec<HitEvent>) {
        for (batch, lanes) in self.batches.iter().zip(&self.lanes) {
            let blocks = lanes.iter().map_while(|&index| self.blocks.get(index as usize));
            for (lane, block) in blocks.enumerate() {
                let impulses = batch.sides.each_ref().map(|side| side.impulse.0[lane]);
                match block.source {
                    Source::DiscPair(pair) => {
                        let [normal, tangent] = impulses;
                        graph.disc_pairs.impulses_mut()[pair as usize] =
                            PairImpulse { normal, tangent };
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

impl BlockBatch {
    fn set(
        &mut self,
        lane: usize,
        block: &Block,
        handles: &[Handle; 2],
        bodies: &SolverBodies,
        warm_share: f32,
    ) {
        let away = [-block.normal, block.normal];
        let speeds = [0, 1].map(|own| {
            let Row([x, y, ..]) = bodies.linear[handles[own].linear as usize];
            Vec2::new(x, y).dot(away[own])
        });
        let impulses = block.impulses.map(|impulse| math::max(impulse, 0.0) * warm_share);
        // A spring's depth goes with its load, so these are the shares that each has pressed in.
        let pressing = [0, 1].map(|own| impulses[own] + math::max(-speeds[own], 0.0));
        let total = pressing[0] + pressing[1];
        self.impact.initial_speed.0[lane] = speeds[0] + speeds[1];

        for (own, side) in self.sides.iter_mut().enumerate() {
            let share = if total > 1e-6 { pressing[own] / total } else { 0.5 };
            let yields = handles[own].inverse_mass.cmpgt(Vec2::ZERO);
            side.rows[lane] = handles[own].linear;
            side.away.set(lane, Vec2::select(yields, away[own], Vec2::ZERO));
            side.separation.0[lane] = share * block.separation;
            side.impulse.0[lane] = impulses[own];
        }
    }

    /// Per side: its body's row, its speed and its separation. What the other body gives up counts
    /// as room, and what it takes does not count at all.
    #[inline(always)]
    fn measure<S: Simd>(
        &self,
        simd: S,
        linear: &[Row],
    ) -> [([f32x8<S>; 4], f32x8<S>, f32x8<S>); 2] {
        let [a, b] = &self.sides;
        let (body_a, body_b) = (gather(simd, linear, &a.rows), gather(simd, linear, &b.rows));
        let ((speed_a, shift_a), (speed_b, shift_b)) = (a.retreat(body_a), b.retreat(body_b));
        let (gap_a, gap_b) = (a.separation.load(simd) + shift_a, b.separation.load(simd) + shift_b);
        [
            (body_a, speed_a + max(speed_b, 0.0), gap_a + max(shift_b, 0.0)),
            (body_b, speed_b + max(speed_a, 0.0), gap_b + max(shift_a, 0.0)),
        ]
    }
}

impl Side {
    /// How fast the body is moving away from the other, and how far it has in this step.
    #[inline(always)]
    fn retreat<S: Simd>(&self, [x, y, dx, dy]: [f32x8<S>; 4]) -> (f32x8<S>, f32x8<S>) {
        let away = self.away.load(x.simd);
        (Vec2x8 { x, y }.dot(away), Vec2x8 { x: dx, y: dy }.dot(away))
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, [x, y, dx, dy]: [f32x8<S>; 4], impulse: f32x8<S>, linear: &mut [Row]) {
        let change = self.away.load(x.simd) * impulse;
        scatter([x + change.x, y + change.y, dx, dy], linear, &self.rows);
    }
}
