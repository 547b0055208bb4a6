//! Restitution, applied once after the sub-steps, which have solved every collision as inelastic.
//!
//! A lone point leaves at its restitution times the speed that it came with. Where bodies touch
//! several others, that rule alone loses or makes energy, so there are four parts:
//!
//! 1. The collisions are played again from the velocities before the step, as a sequence of waves.
//!    In each, all the points that are closing bounce together. This is Smith, Kaufman, Vouga,
//!    Tamstorf and Grinspun's method of generalized reflections. It carries a blow along a row of
//!    balls, and keeps a symmetric collision symmetric.
//! 2. The real velocities are solved for the speeds at which the sequence leaves each point.
//! 3. That change is scaled down if the contacts would otherwise have added energy.
//! 4. What a body would lose to its limit on spin goes into parting faster.
//!
//! Points of low restitution lose or make little that way, and get only the rule for a lone point.
//! At any restitution, the rows of the joints near a point are solved with it.
//! Few points bounce in a step, so they are copied out of their batches and solved one by one.

mod energy;
mod graph;
mod joints;
mod point;
mod spin;

use glam::Vec2;

use super::StepParams;
use super::bodies::SolverBodies;
use super::joints::JointSolver;
use crate::contact::Context;
use crate::id::JointId;
use crate::math::{clamp, max, min};
use crate::model::{JointRow, MAX_ITERATIONS_WITH_JOINTS};
use crate::simd::Quad;
use graph::Graph;
pub(crate) use point::MIN_RESTITUTION_TO_PASS_ON;
use point::Velocity;
pub(super) use point::{BouncePoint, Bouncy, FrictionWork, Place, Selection};

/// The most waves that follow from one collision. A light body that is caught between two heavy ones
/// can bounce without end.
const MAX_WAVES: usize = 128;

/// The most iterations over the points that are solved together.
const MAX_ITERATIONS: usize = 32;

/// The iterations over the points of low restitution. The two points of a face disturb each other, and
/// one iteration would leave a flat box spinning.
const DULL_ITERATIONS: usize = 4;

/// They stop when no speed changes by more than this share of the greatest change in the first.
const TOLERANCE: f32 = 1e-4;

/// The normal constraint of a point.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    mass: f32,
    /// The least and the greatest `impulse`.
    bounds: [f32; 2],
    /// Its speed before the step, without the work of forces.
    speed_before: f32,
    /// The least speed that [`BounceSolver::iterate`] is to leave, and the impulse that it
    /// accumulates.
    target: f32,
    impulse: f32,
    /// The sum of its impulses in the sequence.
    sequence_impulse: f32,
    /// Whether it is a lock or a limit that has resisted in the sequence.
    has_held: bool,
    is_finished: bool,
}

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct BounceSolver {
    /// Those that collided, then those that may pass on a blow, and then the joints' rows.
    points: Vec<BouncePoint>,
    /// The index of the first of those rows.
    first_joint_row: usize,
    joint_rows: Vec<(JointId, JointRow)>,
    joints: Vec<JointId>,
    /// For each point of a contact, the index of the [`Bouncy`] that listed it.
    kinds: Vec<u8>,
    rows: Vec<Row>,
    /// The rows again, as they would hold against the forces.
    loads: Vec<Row>,
    graph: Graph,
    /// For each node, how the sequence has changed its velocity.
    changes: Vec<Velocity>,
    /// For each node, what forces add to its velocity in a sub-step, until its loads are solved.
    forced: Vec<Velocity>,
    /// For each node, whether a point on it bounced in the sequence.
    struck: Vec<bool>,
    /// For each node, its real velocity, and what that was before the current group of points.
    velocities: Vec<Velocity>,
    inelastic: Vec<Velocity>,
}

impl BounceSolver {
    pub fn run(
        &mut self,
        kinds: &mut [&mut dyn Bouncy],
        (context, joints): (Context<'_>, &mut JointSolver),
        params: &StepParams,
        bodies: &mut SolverBodies,
    ) {
        let StepParams { restitution_threshold: threshold, slop, .. } = *params;
        self.points.clear();
        self.kinds.clear();
        self.list(kinds, Selection { threshold, takes_collisions: true, slop }, bodies);
        let collisions = 0..self.points.len();
        if collisions.is_empty() {
            return;
        }
        self.list(kinds, Selection { threshold, takes_collisions: false, slop }, bodies);
        self.list_joint_rows(context, joints, params, bodies);
        self.load(bodies);
        self.load_forces(context, bodies);
        collisions.clone().for_each(|point| self.add_work_of_forces(point, params, bodies));
        collisions.clone().for_each(|point| self.play_sequence(point, threshold));
        collisions.clone().for_each(|point| self.finish_group(point, params, context, bodies));
        self.bounce_dull(collisions.end);
        self.store(kinds, bodies);
        self.forget_joint_impacts(joints, &context.model.joints, params);
    }

    fn list(&mut self, kinds: &[&mut dyn Bouncy], selection: Selection, bodies: &SolverBodies) {
        for (index, kind) in (0..).zip(kinds) {
            kind.list(selection, bodies, &mut self.points);
            self.kinds.resize(self.points.len(), index);
        }
    }

    fn load(&mut self, bodies: &SolverBodies) {
        self.graph.build(&self.points, bodies);
        self.rows.clear();
        self.rows.extend(self.points.iter().map(|it| Row {
            mass: it.mass(),
            bounds: [0.0, f32::INFINITY],
            speed_before: it.initial_speed,
            ..Row::default()
        }));
        for (row, (_, joint)) in self.rows[self.first_joint_row..].iter_mut().zip(&self.joint_rows)
        {
            row.bounds = joint.bounds;
        }
        self.loads.resize(self.rows.len(), Row::default());
        self.changes.clear();
        self.changes.resize(self.graph.bodies().len(), Velocity::default());
        self.struck.clear();
        self.struck.resize(self.changes.len(), false);
        self.velocities.clear();
        self.velocities.extend(self.graph.bodies().map(|body| {
            let (Quad([x, y, ..]), Quad([spin, ..])) = (bodies.linear[body], bodies.angular[body]);
            Velocity { linear: Vec2::new(x, y), spin }
        }));
        self.inelastic.clone_from(&self.velocities);
    }

    /// Plays the waves that follow from the collision at `first`, unless earlier ones have included it.
    fn play_sequence(&mut self, first: usize, threshold: f32) {
        let Self { points, rows, graph, changes, struck, .. } = self;
        if rows[first].sequence_impulse > 0.0 || !points[first].passes_on() {
            return;
        }
        graph.start_at(first);
        for _ in 0..MAX_WAVES {
            graph.spread(|point, nodes| {
                let point = &points[point];
                point.is_joint
                    || point.passes_on() && sequence_speed(point, nodes, changes) < -threshold
            });
            if graph.taken.iter().all(|&it| points[it as usize].is_joint) {
                break;
            }
            for index in graph.taken.iter().map(|&it| it as usize) {
                let (point, row) = (&points[index], &mut rows[index]);
                // A restitution above 1 counts once, or speeds would grow with every wave.
                let is_first = row.sequence_impulse == 0.0 && point.initial_speed < -threshold;
                let restitution =
                    if is_first { point.restitution } else { min(point.restitution, 1.0) };
                let speed = sequence_speed(point, graph.nodes_of(index), changes);
                (row.target, row.impulse) = (-restitution * speed - point.initial_speed, 0.0);
            }
            Self::iterate(points, rows, graph, changes, MAX_ITERATIONS);
            for &index in &graph.taken {
                let row = &mut rows[index as usize];
                if points[index as usize].is_joint {
                    let bound = row.bounds[usize::from(row.impulse > 0.0)];
                    row.has_held |= row.impulse != 0.0 && bound.is_infinite();
                } else {
                    row.sequence_impulse += row.impulse;
                }
                graph.nodes_of(index as usize).into_iter().for_each(|node| struck[node] = true);
            }
            graph.start_at_taken();
        }
    }

    /// Gives the sequence's outcome to the struck bodies that are connected to the point `first`.
    /// Their points that did not bounce stay inelastic, and take back what they need not have given.
    fn finish_group(
        &mut self,
        first: usize,
        params: &StepParams,
        context: Context<'_>,
        bodies: &SolverBodies,
    ) {
        let Self { points, rows, graph, changes, struck, velocities, joint_rows, .. } = self;
        if rows[first].is_finished || rows[first].sequence_impulse == 0.0 {
            return;
        }
        graph.start_at(first);
        graph.spread(|point, nodes| {
            points[point].passes_on() && nodes.into_iter().any(|node| struck[node])
        });
        for index in graph.taken.iter().map(|&it| it as usize) {
            let (point, row, nodes) = (&points[index], &mut rows[index], graph.nodes_of(index));
            (row.target, row.impulse, row.is_finished) = (0.0, point.total_impulse, true);
            if row.sequence_impulse > 0.0 {
                row.target = max(sequence_speed(point, nodes, changes), 0.0);
            } else if row.has_held {
                // A limit may have pushed too hard in the sub-steps, and must be able to take that back.
                row.bounds = [f32::NEG_INFINITY, f32::INFINITY];
                row.target = sequence_speed(point, nodes, changes);
            } else if let Some(at) = index.checked_sub(self.first_joint_row) {
                let speed = point.speed(nodes.map(|it| velocities[it]));
                row.target = joint_rows[at].1.target(speed, row.mass);
            }
            // With no other force on the bodies, this is already the solution.
            if row.sequence_impulse > 0.0 && !point.has_joints {
                row.impulse =
                    row.sequence_impulse + params.sub_steps as f32 * point.initial_impulse;
                push(point, nodes, row.impulse - point.total_impulse, velocities);
            }
        }
        Self::iterate(points, rows, graph, velocities, MAX_ITERATIONS);

        let share = min(
            self.share_within_work(params, bodies),
            self.share_within_assembly_energy(params, context, bodies),
        );
        if share < 1.0 {
            for &node in &self.graph.reached {
                let (old, new) =
                    (self.inelastic[node as usize], &mut self.velocities[node as usize]);
                new.linear = old.linear + share * (new.linear - old.linear);
                new.spin = old.spin + share * (new.spin - old.spin);
            }
        }
        self.hold_spins(share, bodies);
        for &node in &self.graph.reached {
            self.inelastic[node as usize] = self.velocities[node as usize];
        }
    }

    /// Bounces those of the first `count` points whose restitution is too low to pass on a blow.
    fn bounce_dull(&mut self, count: usize) {
        let Self { points, rows, graph, velocities, joint_rows, .. } = self;
        // Those on jointed bodies are solved apart from the many others, as they converge slowly.
        for has_joints in [false, true] {
            graph.taken.clear();
            for (index, point) in points[..count].iter().enumerate() {
                if !point.passes_on() && point.has_joints == has_joints {
                    let row = &mut rows[index];
                    (row.target, row.impulse) =
                        (-point.restitution * point.initial_speed, point.total_impulse);
                    graph.taken.push(index as u32);
                }
            }
            if has_joints && !graph.taken.is_empty() {
                for (index, (_, joint)) in (self.first_joint_row..).zip(&*joint_rows) {
                    let speed = points[index].speed(graph.nodes_of(index).map(|it| velocities[it]));
                    rows[index].target = joint.target(speed, rows[index].mass);
                    graph.taken.push(index as u32);
                }
            }
            Self::iterate(points, rows, graph, velocities, DULL_ITERATIONS);
        }
    }

    /// Solves the rows of the points in `graph.taken`, by projected Gauss-Seidel iteration.
    fn iterate(
        points: &[BouncePoint],
        rows: &mut [Row],
        graph: &Graph,
        velocities: &mut [Velocity],
        max_iterations: usize,
    ) {
        let has_joints = graph.taken.iter().any(|&it| points[it as usize].is_joint);
        let max_iterations = if has_joints { MAX_ITERATIONS_WITH_JOINTS } else { max_iterations };
        let mut tolerance = None;
        for _ in 0..if graph.taken.len() == 1 { 1 } else { max_iterations } {
            let mut greatest = 0.0;
            for index in graph.taken.iter().map(|&it| it as usize) {
                let (point, row, nodes) = (&points[index], &mut rows[index], graph.nodes_of(index));
                let wanted =
                    row.mass * (row.target - point.speed(nodes.map(|node| velocities[node])));
                let change =
                    clamp(wanted, row.bounds[0] - row.impulse, row.bounds[1] - row.impulse);
                row.impulse += change;
                push(point, nodes, change, velocities);
                greatest = max(change.abs() / row.mass, greatest);
            }
            if greatest <= *tolerance.get_or_insert(TOLERANCE * greatest) {
                break;
            }
        }
    }

    fn store(&self, kinds: &mut [&mut dyn Bouncy], bodies: &mut SolverBodies) {
        for (body, &Velocity { linear, spin }) in self.graph.bodies().zip(&self.velocities) {
            if !bodies.masses().is_fixed(body as u32) {
                linear.write_to_slice(&mut bodies.linear[body].0);
                if body >= bodies.first_turning {
                    bodies.angular[body].0[0] = spin;
                }
            }
        }
        for ((point, row), &kind) in self.points.iter().zip(&self.rows).zip(&self.kinds) {
            let has_bounced = row.sequence_impulse > 0.0 || point.has_joints && !point.passes_on();
            if has_bounced || row.is_finished && row.impulse == 0.0 {
                kinds[usize::from(kind)].forget_impact(point.place);
            }
        }
    }
}

/// A point's normal speed, as far as the sequence has been played.
#[inline]
fn sequence_speed(point: &BouncePoint, nodes: [usize; 2], changes: &[Velocity]) -> f32 {
    point.initial_speed + point.speed(nodes.map(|node| changes[node]))
}

#[inline]
fn push(point: &BouncePoint, [a, b]: [usize; 2], impulse: f32, velocities: &mut [Velocity]) {
    [velocities[a], velocities[b]] = point.pushed([velocities[a], velocities[b]], impulse);
}
