//! The soft-step solver, after Erin Catto's in Box2D.
//!
//! Contacts are found once per step. Each sub-step then solves them once as stiff springs, moves
//! the bodies, and solves them once more without the springs, which takes back the speed that
//! pushing apart added. Discs and other bodies share the loop, so they push each other both ways.

mod batching;
mod blocks;
mod bodies;
mod contacts;
mod finish;
mod helm;
mod integrate;
mod joints;
mod motors;
mod pairs;
mod rows;
mod ruling;
mod softness;
mod travel;

use crate::contact::ContactGraph;
use crate::model::{EventBuffers, Model, Settings};
use crate::simd::{SimdLevel, dispatch};
use batching::Batcher;
use blocks::BlockSolver;
use bodies::SolverBodies;
use contacts::ContactSolver;
use joints::{JointSolver, Pass};
use motors::MotorSolver;
use pairs::PairSolver;
use rows::Spring;

/// What is constant through one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepParams {
    pub dt: f32,
    pub sub_steps: u32,
    /// The length of a sub-step.
    pub h: f32,
    /// The share of the last step's impulses to start from.
    pub warm_share: f32,
    pub level: SimdLevel,
}

impl StepParams {
    /// `last_h` is the length of the last step's sub-steps.
    pub fn new(dt: f32, sub_steps: u32, last_h: f32, settings: &Settings) -> Self {
        let h = dt / sub_steps as f32;
        // A steady force gives less impulse in a shorter sub-step. The reverse is not applied, as
        // it would multiply the impulse of a blow.
        let warm_share = if h < last_h { h / last_h } else { 1.0 };
        let warm_share = if settings.enable_warm_starting { warm_share } else { 0.0 };
        Self { dt, sub_steps, h, warm_share, level: settings.simd_level }
    }
}

/// The solver's working memory. Nothing in it outlives a step.
#[derive(Debug, Default)]
pub(crate) struct Solver {
    bodies: SolverBodies,
    motors: MotorSolver,
    pairs: PairSolver,
    blocks: BlockSolver,
    contacts: ContactSolver,
    joints: JointSolver,
    batcher: Batcher,
}

impl Solver {
    /// Copies the awake bodies, and packs what touches into batches of eight.
    pub fn prepare(&mut self, params: &StepParams, model: &mut Model, graph: &ContactGraph) {
        self.bodies.load(params, model, &graph.discs.grid);
        self.joints.prepare(params, model, &self.bodies, &mut self.batcher);
        let blocks = &mut self.blocks.blocks;
        blocks.clear();
        self.pairs.prepare(params, model, graph, &self.bodies, &mut self.batcher, blocks);
        self.contacts.prepare(
            params,
            model,
            &graph.contacts,
            &self.bodies,
            &mut self.batcher,
            blocks,
        );
        self.blocks.prepare(params, model, &self.bodies, &mut self.batcher);
        self.motors.prepare(params, model, &graph.discs, self.bodies.ground);
    }

    /// Runs the sub-steps. In each pass walls come last, so that they win.
    pub fn solve(&mut self, params: &StepParams, settings: &Settings) {
        let Self { bodies, motors, pairs, blocks, contacts, joints, .. } = self;
        let (level, inverse_h) = (params.level, 1.0 / params.h);
        let [free, anchored] = Spring::for_contacts(&settings.contact_tuning, params.h);
        let has_constraints =
            !(motors.is_empty() && pairs.is_empty() && contacts.is_empty() && joints.is_empty());

        for sub_step in 0..params.sub_steps {
            // From the second sub-step on, warm starting would give each body just what its
            // contacts gave it in the sub-step before. The body repeats that by itself.
            let repeat = sub_step > 0 && has_constraints;
            if bodies.are_forced || has_constraints {
                dispatch!(level, simd => bodies.integrate_velocities(simd, repeat));
            }
            joints.sweep(Pass::WarmStart, level, bodies);
            if sub_step == 0 {
                dispatch!(level, simd => motors.warm_start(simd, bodies));
                dispatch!(level, simd => pairs.warm_start(simd, bodies));
                dispatch!(level, simd => blocks.warm_start(simd, bodies));
                dispatch!(level, simd => contacts.warm_start(simd, bodies));
            }
            joints.sweep(Pass::Push, level, bodies);
            dispatch!(level, simd => motors.solve(simd, bodies));
            dispatch!(level, simd => pairs.push(simd, bodies, free));
            dispatch!(level, simd => blocks.push(simd, bodies, anchored));
            dispatch!(level, simd => contacts.push(simd, bodies, [free, anchored]));
            let speed_limit = settings.maximum_linear_speed;
            dispatch!(level, simd => bodies.integrate_positions(simd, params.h, speed_limit));
            joints.sweep(Pass::Relax, level, bodies);
            dispatch!(level, simd => motors.solve(simd, bodies));
            dispatch!(level, simd => pairs.relax(simd, bodies, inverse_h));
            dispatch!(level, simd => blocks.relax(simd, bodies, inverse_h));
            dispatch!(level, simd => contacts.relax(simd, bodies, inverse_h));
        }

        let threshold = settings.restitution_threshold;
        dispatch!(level, simd => pairs.bounce(simd, bodies, threshold));
        dispatch!(level, simd => contacts.bounce(simd, bodies, threshold));
    }

    /// Reports the hits, and keeps the impulses for the next step.
    pub fn store(&self, model: &mut Model, graph: &mut ContactGraph, events: &mut EventBuffers) {
        self.joints.store(&mut model.joints, &mut events.joints);
        self.pairs.store(&mut graph.disc_pairs);
        self.contacts.store(&mut graph.contacts);
        self.motors.store(&mut model.drives);
        self.blocks.store(model, graph, &mut events.hits);
        self.pairs.report_hits(model, &graph.discs, &mut events.hits);
        self.contacts.report_hits(model, &graph.contacts, &mut events.hits);
        events.hits.sort_unstable_by_key(|hit| (hit.shape_a, hit.shape_b));
    }

    /// Writes the new poses and velocities to the bodies. Returns the longest that one has rested.
    pub fn move_bodies(&self, dt: f32, model: &mut Model, graph: &mut ContactGraph) -> f32 {
        let discs = finish::move_discs(&self.bodies, dt, model, &mut graph.discs.grid);
        crate::math::max(discs, finish::move_others(&self.bodies, dt, model))
    }
}
