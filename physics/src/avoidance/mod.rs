//! Local avoidance: bends the target velocities of the drives that ask for it.
//!
//! Ten times a second, the units that move are summed into a coarse [`traffic`] field, as in the
//! continuum crowds of Treuille, Cooper and Popović. From that, and with no list of neighbours, each
//! mover [keeps right](lanes) of other streams, and each standing unit [makes way](standing). Only a
//! mover near something that it cannot move looks at single bodies, to [go round](obstacles) them. One
//! that gets nowhere [loosens the jam](jams).
//!
//! Two parts act in every step: the solver's slip between movers, and the [speed limit](mod@speed_limit).

mod agent;
mod jams;
mod lanes;
mod obstacles;
mod speed_limit;
mod standing;
mod traffic;

use glam::Vec2;

use crate::contact::{ContactGraph, Context};
use crate::id::BodyId;
use crate::math::max;
use crate::model::{BodyFlags, Model, SPEED_MARGIN, Steering};
use crate::sleep::Islands;
use crate::storage::{Scratch, fieldwise_clone};
use crate::tasks::Workers;
use agent::Agent;
pub(crate) use speed_limit::speed_limit;
use traffic::TrafficField;

/// Seconds between updates.
const INTERVAL: f32 = 0.1;

/// A body that goes at less than this share of the speed that it tries for has stalled.
const STALL_SPEED: f32 = 0.15;

/// Fewer agents would be done before another worker could start on them.
const MIN_AGENTS_PER_TASK: usize = 128;

#[derive(Debug)]
pub(crate) struct LocalAvoidance {
    /// Seconds since the last update.
    pub elapsed: f32,
    /// How many updates have had an awake body, modulo 2³².
    pub updates: u32,
    buffers: Scratch<Buffers>,
}

fieldwise_clone!(LocalAvoidance: elapsed, updates, buffers);

#[derive(Debug, Default)]
struct Buffers {
    awake: Vec<BodyId>,
    /// The awake bodies that have avoidance, and then the sleeping ones that traffic is near.
    agents: Vec<Agent>,
    traffic: TrafficField,
    decisions: Vec<Decision>,
}

/// What an agent does until the next update.
#[derive(Clone, Copy, Debug, Default)]
struct Decision {
    steering: Steering,
    velocity: Vec2,
    /// The share of its drive's force that it uses.
    effort: f32,
    /// The speed of the traffic around it.
    traffic_speed: f32,
}

/// What decisions are made from.
#[derive(Clone, Copy)]
struct Surroundings<'a> {
    context: Context<'a>,
    agents: &'a [Agent],
    traffic: &'a TrafficField,
    /// Seconds since the last update.
    elapsed: f32,
    updates: u32,
}

impl Default for LocalAvoidance {
    fn default() -> Self {
        Self { elapsed: INTERVAL, updates: 0, buffers: Scratch::default() }
    }
}

impl LocalAvoidance {
    /// Before a step of `dt`, updates the motors of the bodies that have avoidance, if that is due.
    pub fn run(
        &mut self,
        workers: &Workers,
        dt: f32,
        model: &mut Model,
        graph: &mut ContactGraph,
        islands: &mut Islands,
    ) {
        if model.drives.avoider_count == 0 {
            return;
        }
        let is_due = self.elapsed + 0.25 * dt >= INTERVAL;
        if is_due {
            let has_sleepers = islands.sleeper_count() > 0;
            self.buffers.decide(
                workers,
                graph.context(model),
                has_sleepers,
                (self.elapsed, self.updates),
            );
            self.updates = self.updates.wrapping_add((!self.buffers.awake.is_empty()).into());
            self.buffers.apply(model, &mut graph.to_wake);
            islands.wake_listed(model, graph);
        }
        // While every body sleeps an update stays due, so that the world's state stays the same.
        self.elapsed = match is_due {
            true if self.buffers.awake.is_empty() => INTERVAL,
            true => dt,
            false => self.elapsed + dt,
        };
    }
}

impl Buffers {
    fn decide(
        &mut self,
        workers: &Workers,
        context: Context<'_>,
        has_sleepers: bool,
        (elapsed, updates): (f32, u32),
    ) {
        let Self { awake, agents, traffic, decisions } = self;
        let (model, discs) = (context.model, &context.broad_phase.discs);
        awake.clear();
        awake.extend(discs.awake(&model.bodies).map(|disc| disc.body));
        awake.extend(&model.bodies.awake);
        agents.clear();
        let parts = awake.chunks(workers.part_len(awake.len(), MIN_AGENTS_PER_TASK));
        workers.collect(parts, agents, |bodies, agents| agent::read_all(bodies, model, agents));

        traffic.build(agents, awake, model);
        if has_sleepers {
            standing::add_sleepers_in_the_way(traffic, context, agents);
        }
        let surroundings = Surroundings { context, agents, traffic, elapsed, updates };
        decisions.resize(agents.len(), Decision::default());
        let len = workers.part_len(agents.len(), MIN_AGENTS_PER_TASK);
        workers.each(agents.chunks(len).zip(decisions.chunks_mut(len)), |(agents, decisions)| {
            for (index, (agent, decision)) in agents.iter().zip(decisions).enumerate() {
                model.drives.steering.prefetch(agents.get(index + 8).map(|it| it.body));
                let steering = model.drives.steering[agent.body];
                *decision = if agent.is_moving() {
                    surroundings.steer_mover(agent, steering)
                } else {
                    surroundings.steer_standing(agent, steering)
                };
            }
        });
    }

    /// Stores the decisions, and lists the sleepers that are to move.
    fn apply(&self, model: &mut Model, to_wake: &mut Vec<BodyId>) {
        for (index, (agent, decision)) in self.agents.iter().zip(&self.decisions).enumerate() {
            let upcoming = self.agents.get(index + 8).map(|it| it.body);
            model.drives.steering.prefetch(upcoming);
            model.drives.motors.prefetch(upcoming);
            model.bodies.motion.prefetch(upcoming);

            let Decision { steering, velocity, effort, traffic_speed } = *decision;
            let motion = &mut model.bodies.motion[agent.body];
            if !motion.is_awake_to_user() {
                if velocity == Vec2::ZERO {
                    continue;
                }
                to_wake.push(agent.body);
            }
            // A body that is away from home must not fall asleep there.
            if steering.traffic_speed > 0.0 {
                motion.rest_time = 0.0;
            }
            motion.flags.set(BodyFlags::SLIPS, agent.is_moving() && agent.target_body.is_none());
            let motor = &mut model.drives.motors[agent.body];
            if std::mem::replace(&mut motor.target, velocity) != velocity {
                motion.request_heading_update();
            }
            motor.max_force = effort * steering.max_force;
            motor.speed_limit = SPEED_MARGIN * max(agent.speed, traffic_speed);
            model.drives.steering[agent.body] = steering;
        }
    }
}

impl Surroundings<'_> {
    /// Whether there is an agent with the index `other`, and no wall hides it from `agent`.
    fn sees(self, agent: &Agent, other: Option<usize>) -> bool {
        other.is_some_and(|index| agent.sees(self.agents[index].position, self.context))
    }

    fn steer_mover(self, agent: &Agent, mut steering: Steering) -> Decision {
        let tried = steering.bend.length() * agent.speed;
        let has_stalled = agent.velocity.length() < STALL_SPEED * tried;
        steering.stall_time = if has_stalled { steering.stall_time + self.elapsed } else { 0.0 };

        let course = self.keep_right(agent, steering.settings.look_ahead);
        let course = self.go_round(agent, course, &mut steering);
        let (course, effort) = self.loosen_jam(agent, course, &mut steering);
        steering.bend = Vec2::new(agent.heading.dot(course), agent.heading.perp_dot(course));
        let velocity = steering.bend.rotate(steering.wanted);
        Decision { steering, velocity, effort, traffic_speed: 0.0 }
    }
}
