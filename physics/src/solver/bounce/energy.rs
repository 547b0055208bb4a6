//! The energy of a bounce, with the work that gravity and other forces do in its step.

use glam::Vec2;

use super::point::Velocity;
use super::{BouncePoint, BounceSolver, MAX_ITERATIONS, Row, TOLERANCE};
use crate::contact::Context;
use crate::math::{clamp, max, min};
use crate::model::BodyFlags;
use crate::simd::Quad;
use crate::solver::StepParams;
use crate::solver::bodies::SolverBodies;

/// The share of its energy that an assembly may gain in a step, by rounding and the error of its joints.
const ASSEMBLY_TOLERANCE: f32 = 1e-3;

impl BounceSolver {
    /// Notes what forces add to each node's velocity in a sub-step. A body that began the step without
    /// rising or falling is taken to rest on something, which cancels them.
    pub(super) fn load_forces(&mut self, context: Context<'_>, bodies: &SolverBodies) {
        let (stored, discs) = (&context.model.bodies, &context.broad_phase.discs);
        self.forced.clear();
        self.forced.extend(self.graph.bodies().map(|index| {
            let change = bodies.forced_change(index);
            let is_in_flight = change != Vec2::ZERO
                && bodies.body_at(index as u32, stored, discs).is_some_and(|body| {
                    stored.motion[body].velocity.dot(change).abs() > 0.5 * change.length_squared()
                });
            Velocity { linear: if is_in_flight { change } else { Vec2::ZERO }, spin: 0.0 }
        }));
    }

    /// Corrects a collision's `initial_speed` for what forces did while it closed its gap. A ball would
    /// otherwise lose about a hundredth of its height at every bounce.
    pub(super) fn add_work_of_forces(
        &mut self,
        index: usize,
        params: &StepParams,
        bodies: &SolverBodies,
    ) {
        let point = &mut self.points[index];
        let change = point.speed(self.graph.nodes_of(index).map(|node| self.forced[node]));
        // A point that is slower than one step's fall is resting, and has had no flight.
        if change == 0.0 || -point.initial_speed < change.abs() * params.sub_steps as f32 {
            return;
        }
        let work = change * params.inverse_h * travel(point, params, bodies);
        // A velocity is the mean over the last sub-step. So it is half a sub-step behind the true one,
        // both on the way in and on the way out.
        let true_speed = point.initial_speed + 0.5 * change;
        point.initial_speed = 0.5 * change - max(true_speed * true_speed + 2.0 * work, 0.0).sqrt();
    }

    /// The greatest share of the current group's bounce with which the step has added no energy.
    ///
    /// The work of an impulse is its product with the mean of its row's speeds before and after the
    /// step. Both are linear in the share `s`, so twice the group's work is `a s² + b s + c`.
    ///
    /// Forces count as the loads that they would put on the rows, as the rest of them acts on motions that
    /// no row disturbs. A load's impulse changes the kinetic energy like any other, but the potential
    /// energy follows the distance that its row has really gone.
    pub(super) fn share_within_work(&mut self, params: &StepParams, bodies: &SolverBodies) -> f32 {
        self.solve_loads();
        let (mut a, mut b, mut c) = (0.0, 0.0, 0.0);
        for index in self.graph.taken.iter().map(|&it| it as usize) {
            let (point, nodes) = (&self.points[index], self.graph.nodes_of(index));
            if point.restitution > 1.0 {
                return 1.0;
            }
            // A joint's row resists changes of its speed, which adds no energy.
            if point.is_joint {
                continue;
            }
            let speeds = |speed: fn(&BouncePoint, [Velocity; 2]) -> f32| {
                let [old, new] = [&self.inelastic, &self.velocities]
                    .map(|velocities| speed(point, nodes.map(|node| velocities[node])));
                (old, new - old)
            };
            // An inherited load is left out, as it only balances the weight of a body at rest.
            let (row, load) = (&self.rows[index], self.loads[index].impulse);
            let impulse =
                point.total_impulse - params.sub_steps as f32 * (point.initial_impulse + load);
            let added = row.impulse - point.total_impulse;
            let (before, (speed, gain)) = (row.speed_before, speeds(BouncePoint::speed));
            a += added * gain;
            b += added * (before + speed) + (impulse - load) * gain;
            c += impulse * (before + speed);
            if load != 0.0 {
                c += load
                    * (2.0 * params.inverse_h * travel(point, params, bodies) - (speed - before));
            }

            let (friction, (speed, gain)) = (point.friction, speeds(BouncePoint::sliding_speed));
            b += friction.total_impulse * gain;
            c += friction.total_impulse
                * (friction.initial_speed + speed - 2.0 * friction.tangent_speed);
        }
        greatest_share([a, b, c])
    }

    /// The same from the bodies' own energies, for a group with joints that nothing drives. The work of its
    /// rows is only an estimate, as they turn with the bodies during the step.
    pub(super) fn share_within_assembly_energy(
        &self,
        params: &StepParams,
        Context { model, broad_phase }: Context<'_>,
        bodies: &SolverBodies,
    ) -> f32 {
        let rows = self
            .graph
            .taken
            .iter()
            .filter_map(|&it| (it as usize).checked_sub(self.first_joint_row));
        let mut joints = rows.map(|at| &model.joints.records[self.joint_rows[at].0]).peekable();
        if joints.peek().is_none() || joints.any(|it| it.can_do_work()) {
            return 1.0;
        }
        if self.graph.taken.iter().any(|&it| self.points[it as usize].restitution > 1.0) {
            return 1.0;
        }
        // Twice the gain of energy is `a s² + b s + c`.
        let (mut a, mut b, mut c) = (0.0, 0.0, 0.0);
        for node in self.graph.reached.iter().map(|&it| it as usize) {
            let (index, old, new) =
                (self.graph.body(node), self.inelastic[node], self.velocities[node]);
            let Some(body) = bodies.body_at(index as u32, &model.bodies, &broad_phase.discs) else {
                continue;
            };
            let (motion, pose) = (&model.bodies.motion[body], &model.bodies.poses[body]);
            let is_moving_wall =
                !motion.is(BodyFlags::DYNAMIC) && (old.linear != Vec2::ZERO || old.spin != 0.0);
            if is_moving_wall || motion.is(BodyFlags::DRIVEN) {
                return 1.0;
            }
            let [mass, inertia] = [motion.inverse_mass, pose.inverse_inertia]
                .map(|it| if it > 0.0 { 1.0 / it } else { 0.0 });
            let product = |u: Velocity, v: Velocity| {
                mass * u.linear.dot(v.linear) + inertia * u.spin * v.spin
            };
            let before = Velocity { linear: motion.velocity, spin: pose.angular_velocity };
            let gain = Velocity { linear: new.linear - old.linear, spin: new.spin - old.spin };
            let (impulse, (shift, turn)) =
                (mass * bodies.forced_change(index), bodies.travel(index));
            let work = params.inverse_h * impulse.dot(shift) + pose.torque * turn.angle();
            a += product(gain, gain);
            // The true velocity is half a sub-step ahead.
            b += 2.0 * product(old, gain) + impulse.dot(gain.linear);
            c += product(old, old) - (1.0 + ASSEMBLY_TOLERANCE) * product(before, before)
                + impulse.dot(old.linear - before.linear)
                - 2.0 * work;
        }
        greatest_share([a, b, c])
    }

    /// Finds the impulses per sub-step with which the current group's rows would hold against the forces.
    fn solve_loads(&mut self) {
        let Self { points, rows, loads, graph, forced, .. } = self;
        for index in graph.taken.iter().map(|&it| it as usize) {
            let Row { mass, bounds, .. } = rows[index];
            let bounds =
                if points[index].is_joint { bounds } else { [f32::NEG_INFINITY, f32::INFINITY] };
            loads[index] = Row { mass, bounds, ..Row::default() };
        }
        Self::iterate(points, loads, graph, forced, MAX_ITERATIONS);
    }
}

/// The greatest share `s`, up to 1, at which the gain `a s² + b s + c` is not above zero.
fn greatest_share([a, b, c]: [f32; 3]) -> f32 {
    // What was gained before the bounce is not the bounce's to take back.
    let c = min(c, 0.0);
    if a <= 0.0 || a + b + c <= TOLERANCE * a {
        return 1.0;
    }
    let half_slope = 0.5 * b / a;
    clamp((half_slope * half_slope - c / a).sqrt() - half_slope, 0.0, 1.0)
}

/// The integral of a point's normal speed over the step.
fn travel(point: &BouncePoint, params: &StepParams, bodies: &SolverBodies) -> f32 {
    point.speed(point.bodies.map(|body| {
        let (body, (linear, turn)) = (body as usize, bodies.travel(body as usize));
        if turn.sin == 0.0 {
            return Velocity { linear, spin: 0.0 };
        }
        // A body turns no faster than its limit, even while its spin is over it. To take that for the whole
        // step errs on the side of losing energy.
        let (Quad([spin, ..]), limit) = (bodies.angular[body], bodies.max_spin(body));
        Velocity { linear, spin: turn.angle() + (spin - clamp(spin, -limit, limit)) * params.dt }
    }))
}
