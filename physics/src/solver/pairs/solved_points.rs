//! Lists the solved points of the pairs of discs.

use super::PairSolver;
use crate::broad_phase::Discs;
use crate::model::{SolvedPoint, SolvedPoints};
use crate::solver::bodies::SolverBodies;
use crate::solver::schedule::used_lanes;

impl PairSolver {
    pub fn list_points(&self, discs: &Discs, bodies: &SolverBodies, list: &mut SolvedPoints) {
        let grid = &discs.grid;
        for (sources, solver) in self.strips.iter() {
            let batches = solver.batches.batches().iter().zip(solver.batches.impacts());
            for ((batch, impact), (indices, lanes)) in
                batches.zip(sources.indices().iter().zip(sources.lanes()))
            {
                for lane in 0..used_lanes(lanes) {
                    let [a, b] = [0, 1].map(|side| indices.bodies(side)[lane] as usize);
                    let (centers, normal) =
                        ([grid.center(a), grid.center(b)], batch.normal.get(lane));
                    // The batch's own gap is widened for a near miss.
                    let separation =
                        centers[0].distance(centers[1]) - (grid.radius(a) + grid.radius(b));
                    let at = centers[0] + normal * (grid.radius(a) + 0.5 * separation);
                    let shapes = [grid.items()[a].shape, grid.items()[b].shape];
                    let point =
                        SolvedPoint { separation, ..SolvedPoint::new(shapes, at, normal, centers) };
                    // A batch's impulses are changes of relative velocity.
                    let inverse_mass = bodies.discs[a].0[3] + bodies.discs[b].0[3];
                    list.push(impact.added_to(point, lane, inverse_mass));
                }
            }
        }
    }
}
