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
//! Few points bounce in a step, so they are copied out of their batches and solved one by one.

mod graph;
mod point;
mod spin;

use glam::Vec2;

use super::StepParams;
use super::bodies::SolverBodies;
use crate::math::{clamp, max, min};
use crate::simd::Quad;
use graph::Graph;
use point::Velocity;
pub(super) use point::{BouncePoint, Bouncy, FrictionWork, Place, Selection};

/// The most waves that follow from one collision. A light body that is caught between two heavy ones
/// can bounce without end.
const MAX_WAVES: usize = 128;

/// The most iterations over the points that are solved together.
const MAX_ITERATIONS: usize = 32;

/// They stop when no speed changes by more than this share of the greatest change in the first.
const TOLERANCE: f32 = 1e-4;

/// The normal constraint of a point.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    mass: f32,
    /// The least speed that [`BounceSolver::iterate`] is to leave, and the impulse that it
    /// accumulates.
    target: f32,
    impulse: f32,
    /// The sum of its impulses in the sequence.
    sequence_impulse: f32,
    is_finished: bool,
}

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct BounceSolver {
    /// Those that collided, and then those that may pass on a blow.
    points: Vec<BouncePoint>,
    /// For each point, the index of the [`Bouncy`] that listed it.
    kinds: Vec<u8>,
    rows: Vec<Row>,
    graph: Graph,
    /// For each node, how the sequence has changed its velocity.
    changes: Vec<Velocity>,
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
        self.points.iter_mut().for_each(|point| point.add_work_of_forces(params, bodies));
        self.list(kinds, Selection { threshold, takes_collisions: false, slop }, bodies);
        self.load(bodies);
        collisions.clone().for_each(|point| self.play_sequence(point, threshold));
        collisions
            .clone()
            .for_each(|point| self.finish_group(point, params.sub_steps as f32, bodies));
        self.store(kinds, bodies);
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
        self.rows.extend(self.points.iter().map(|it| Row { mass: it.mass(), ..Row::default() }));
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
        if rows[first].sequence_impulse > 0.0 {
            return;
        }
        graph.start_at(first);
        for _ in 0..MAX_WAVES {
            graph
                .spread(|point, nodes| sequence_speed(&points[point], nodes, changes) < -threshold);
            if graph.taken.is_empty() {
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
            Self::iterate(points, rows, graph, changes);
            for &index in &graph.taken {
                let row = &mut rows[index as usize];
                row.sequence_impulse += row.impulse;
                graph.nodes_of(index as usize).into_iter().for_each(|node| struck[node] = true);
            }
            graph.start_at_taken();
        }
    }

    /// Gives the sequence's outcome to the struck bodies that are connected to the point `first`.
    /// Their points that did not bounce stay inelastic, and take back what they need not have given.
    fn finish_group(&mut self, first: usize, sub_steps: f32, bodies: &SolverBodies) {
        let Self { points, rows, graph, changes, struck, velocities, .. } = self;
        if rows[first].is_finished || rows[first].sequence_impulse == 0.0 {
            return;
        }
        graph.start_at(first);
        graph.spread(|_, nodes| nodes.into_iter().any(|node| struck[node]));
        for index in graph.taken.iter().map(|&it| it as usize) {
            let (point, row, nodes) = (&points[index], &mut rows[index], graph.nodes_of(index));
            (row.target, row.impulse, row.is_finished) = (0.0, point.total_impulse, true);
            if row.sequence_impulse > 0.0 {
                row.target = max(sequence_speed(point, nodes, changes), 0.0);
                // With no other force on the bodies, this is already the solution.
                row.impulse = row.sequence_impulse + sub_steps * point.initial_impulse;
                push(point, nodes, row.impulse - point.total_impulse, velocities);
            }
        }
        Self::iterate(points, rows, graph, velocities);

        let share = self.share_within_energy(sub_steps);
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

    /// Solves the rows of the points in `graph.taken`, by projected Gauss-Seidel iteration.
    fn iterate(
        points: &[BouncePoint],
        rows: &mut [Row],
        graph: &Graph,
        velocities: &mut [Velocity],
    ) {
        let mut tolerance = None;
        for _ in 0..if graph.taken.len() == 1 { 1 } else { MAX_ITERATIONS } {
            let mut greatest = 0.0;
            for index in graph.taken.iter().map(|&it| it as usize) {
                let (point, row, nodes) = (&points[index], &mut rows[index], graph.nodes_of(index));
                let speed = point.speed(point.normal, nodes.map(|node| velocities[node]));
                let change = max(row.mass * (row.target - speed), -row.impulse);
                row.impulse += change;
                push(point, nodes, change, velocities);
                greatest = max(change.abs() / row.mass, greatest);
            }
            if greatest <= *tolerance.get_or_insert(TOLERANCE * greatest) {
                break;
            }
        }
    }

    /// The greatest share of the current group's bounce with which its contacts have added no energy.
    ///
    /// The work of an impulse is its product with the mean of its row's speeds before and after the
    /// step. Both are linear in the share `s`, so twice the group's work is `a s² + b s + c`.
    fn share_within_energy(&self, sub_steps: f32) -> f32 {
        let (mut a, mut b, mut c) = (0.0, 0.0, 0.0);
        for index in self.graph.taken.iter().map(|&it| it as usize) {
            let (point, nodes) = (&self.points[index], self.graph.nodes_of(index));
            if point.restitution > 1.0 {
                return 1.0;
            }
            let speeds = |direction| {
                let [old, new] = [&self.inelastic, &self.velocities]
                    .map(|velocities| point.speed(direction, nodes.map(|node| velocities[node])));
                (old, new - old)
            };
            // A steady load is left out, as it only balances the force that causes it.
            let impulse = point.total_impulse - sub_steps * point.initial_impulse;
            let added = self.rows[index].impulse - point.total_impulse;
            let (speed, gain) = speeds(point.normal);
            a += added * gain;
            b += added * (point.initial_speed + speed) + impulse * gain;
            c += impulse * (point.initial_speed + speed);

            let (friction, (speed, gain)) = (point.friction, speeds(-point.normal.perp()));
            b += friction.total_impulse * gain;
            c += friction.total_impulse
                * (friction.initial_speed + speed - 2.0 * friction.tangent_speed);
        }
        // Work that was done before the bounce is not the bounce's to take back.
        let c = min(c, 0.0);
        if a <= 0.0 || a + b + c <= TOLERANCE * a {
            return 1.0;
        }
        let half_slope = 0.5 * b / a;
        clamp((half_slope * half_slope - c / a).sqrt() - half_slope, 0.0, 1.0)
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
            if row.sequence_impulse > 0.0 || row.is_finished && row.impulse == 0.0 {
                kinds[usize::from(kind)].forget_impact(point.place);
            }
        }
    }
}

/// A point's normal speed, as far as the sequence has been played.
#[inline]
fn sequence_speed(point: &BouncePoint, nodes: [usize; 2], changes: &[Velocity]) -> f32 {
    point.initial_speed + point.speed(point.normal, nodes.map(|node| changes[node]))
}

#[inline]
fn push(point: &BouncePoint, [a, b]: [usize; 2], impulse: f32, velocities: &mut [Velocity]) {
    [velocities[a], velocities[b]] = point.pushed([velocities[a], velocities[b]], impulse);
}
