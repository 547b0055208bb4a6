//! Local avoidance: bends the target velocities of the drives that ask for it.
//!
//! Each body is updated five times a second. That *cycle* is cut into *slices*, each for some of
//! the bodies, so that all steps cost the same. In its slice a body is added to the cycle's [`survey`], and decides from the
//! [`traffic`] field that the last cycle's survey gave, as in the continuum crowds of Treuille, Cooper
//! and Popović.
//!
//! With no list of neighbours, a mover [keeps right](lanes) of other streams, and a standing unit
//! [makes way](standing). Only a mover near something that it cannot move looks at single bodies, to
//! [go round](obstacles) them. One that gets nowhere [loosens the jam](jams).
//!
//! Two parts act in every step: the solver's slip between movers, and the [speed limit](mod@speed_limit).

mod agent;
mod decision;
mod jams;
mod lanes;
mod lattice;
mod obstacles;
mod resistance;
mod speed_limit;
mod standing;
mod survey;
mod traffic;

use std::ops::Range;

use crate::contact::{ContactGraph, Context};
use crate::id::BodyId;
use crate::model::Model;
use crate::sleep::Islands;
use crate::storage::{Scratch, slot};
use crate::tasks::Workers;
use agent::Agent;
pub(crate) use agent::AgentKind;
use decision::{Decision, Surroundings};
pub(crate) use lattice::Lattice;
pub(crate) use speed_limit::speed_limit;
pub(crate) use survey::{Mark, Patch, Survey};
use traffic::TrafficField;

/// The length of a cycle, in seconds.
const CYCLE: f32 = 0.2;

/// The slices in a cycle. The steps of 15, 20, 30, 60 and 120 Hz each take a whole number of them.
const SLICES: u32 = 48;

/// Fewer agents would be done before another worker could start on them.
const MIN_AGENTS_PER_TASK: usize = 128;

#[derive(Debug, Default)]
pub(crate) struct LocalAvoidance {
    /// The next slice, counted from the first of all cycles.
    pub slice: u64,
    /// The survey of the last cycle.
    pub complete: Survey,
    /// The survey of this cycle so far.
    pub partial: Survey,
    buffers: Scratch<Buffers>,
}

#[derive(Debug, Default)]
struct Buffers {
    /// What `complete` gives, if `is_traffic_current`.
    traffic: TrafficField,
    is_traffic_current: bool,
    /// The awake bodies of this step's slices.
    bodies: Vec<BodyId>,
    /// Those of them that have avoidance, and then some sleeping ones that traffic is near.
    agents: Vec<Agent>,
    decisions: Vec<Decision>,
}

impl Clone for LocalAvoidance {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.slice = source.slice;
        self.complete.clone_from(&source.complete);
        self.partial.clone_from(&source.partial);
        self.buffers.is_traffic_current = false;
    }
}

impl LocalAvoidance {
    /// Before a step of `dt`, updates the motors of the bodies of this step's slices.
    pub fn run(
        &mut self,
        workers: &Workers,
        dt: f32,
        model: &mut Model,
        graph: &mut ContactGraph,
        islands: &mut Islands,
    ) {
        let is_idle = || {
            model.bodies.awake.is_empty()
                && graph.broad_phase.discs.awake(&model.bodies).next().is_none()
        };
        if model.drives.avoider_count == 0 || is_idle() {
            self.complete.clear();
            self.partial.clear();
            self.buffers.is_traffic_current = false;
            return;
        }
        let slices_per_step = ((dt / CYCLE * SLICES as f32 + 0.5) as u32).clamp(1, SLICES);
        let first = (self.slice % u64::from(SLICES)) as u32;
        let slices = first..SLICES.min(first + slices_per_step);
        let elapsed = dt * SLICES.div_ceil(slices_per_step) as f32;

        self.gather(workers, &slices, graph.context(model), islands.sleeper_count() > 0);
        self.decide(workers, elapsed, graph.context(model));
        let Buffers { agents, decisions, .. } = &*self.buffers;
        for (agent, decision) in agents.iter().zip(decisions) {
            if decision.apply(agent, model, &mut graph.to_wake) {
                self.partial.add_outcome(agent, &decision.activity);
            }
        }
        islands.wake_listed(model, graph);

        self.slice = self.slice.wrapping_add(slices.len() as u64);
        if slices.end == SLICES {
            std::mem::swap(&mut self.complete, &mut self.partial);
            self.partial.clear();
            self.partial.lattice = self.complete.fitted_lattice();
            self.buffers.is_traffic_current = false;
        }
    }

    /// Lists the agents of `slices`, and adds the awake bodies to the survey.
    fn gather(
        &mut self,
        workers: &Workers,
        slices: &Range<u32>,
        context: Context<'_>,
        has_sleepers: bool,
    ) {
        let Buffers { traffic, is_traffic_current, bodies, agents, .. } = &mut *self.buffers;
        if !std::mem::replace(is_traffic_current, true) {
            traffic.build(&self.complete);
        }
        let Context { model, broad_phase } = context;
        let is_due =
            |&body: &BodyId| (slot(body) % SLICES).wrapping_sub(slices.start) < slices.len() as u32;
        let discs = &broad_phase.discs;
        // Most bodies of the grid are in other slices, and a branch on that would be mispredicted often.
        bodies.resize(discs.grid.len() + 1, BodyId::default());
        let count = discs.grid.live_items().fold(0, |count, disc| {
            bodies[count] = disc.body;
            count + usize::from(is_due(&disc.body))
        });
        bodies.truncate(count);
        let others = discs.entering(&model.bodies).map(|it| it.item.body);
        bodies.extend(others.chain(model.bodies.awake.iter().copied()).filter(is_due));
        agents.clear();
        let parts = bodies.chunks(workers.part_len(bodies.len(), MIN_AGENTS_PER_TASK));
        workers.collect(parts, agents, |bodies, agents| agent::read_all(bodies, model, agents));

        self.partial.add_bodies(bodies, agents, context);
        if has_sleepers {
            let share = [slices.start, slices.end].map(|slice| slice as f32 / SLICES as f32);
            standing::add_sleepers_in_the_way(traffic, share, context, agents);
        }
    }

    fn decide(&mut self, workers: &Workers, elapsed: f32, context: Context<'_>) {
        let Buffers { traffic, agents, decisions, .. } = &mut *self.buffers;
        let cycle = (self.slice / u64::from(SLICES)) as u32;
        let surroundings = Surroundings { context, traffic, elapsed, cycle };
        decisions.resize(agents.len(), Decision::default());
        let len = workers.part_len(agents.len(), MIN_AGENTS_PER_TASK);
        workers.each(agents.chunks(len).zip(decisions.chunks_mut(len)), |(agents, decisions)| {
            for (agent, decision) in agents.iter().zip(decisions) {
                context.model.drives.motors.prefetch(Some(agent.body));
                *decision = surroundings.decide(agent);
            }
        });
    }
}
