//! Keeps the energy of a bounce that would spin a body faster than its limit.

use super::BounceSolver;
use crate::solver::bodies::SolverBodies;

impl BounceSolver {
    /// Holds the spins of the current group to their limits, and repeats so much of the bounce's
    /// impulses, without their torques, as gives that energy back. `share` of those have been applied.
    pub(super) fn hold_spins(&mut self, share: f32, bodies: &SolverBodies) {
        let Self { points, rows, graph, velocities, inelastic, .. } = self;
        // Repeating the impulses t times does the work a·t²/2 + b·t.
        let (mut lost, mut a, mut b) = (0.0, 0.0, 0.0);
        for index in graph.taken.iter().map(|&it| it as usize) {
            let (point, nodes) = (&points[index], graph.nodes_of(index));
            for side in (0..2).filter(|&side| point.inverse_inertias[side] > 0.0) {
                let limit = bodies.max_spin(point.bodies[side] as usize);
                let spin = &mut velocities[nodes[side]].spin;
                if spin.abs() > limit {
                    lost += 0.5 * (*spin * *spin - limit * limit) / point.inverse_inertias[side];
                    *spin = limit.copysign(*spin);
                }
            }
            let [old, new] = [&*inelastic, &*velocities]
                .map(|it| (it[nodes[1]].linear - it[nodes[0]].linear).dot(point.normal));
            let impulse = share * (rows[index].impulse - point.total_impulse);
            a += impulse * (new - old);
            b += impulse * new;
        }
        if lost == 0.0 || a <= 0.0 {
            return;
        }
        let repeats = ((b * b + 2.0 * a * lost).sqrt() - b) / a;
        for node in graph.reached.iter().map(|&it| it as usize) {
            let change = velocities[node].linear - inelastic[node].linear;
            velocities[node].linear += repeats * change;
        }
    }
}
