//! Lists the solved points, for every kind of contact.

use super::Solver;
use super::rows::Impact;
use crate::contact::ContactGraph;
use crate::model::{Model, SolvedPoint, SolvedPoints};

impl Solver {
    /// Call it after the solve, and before the bodies move.
    pub fn list_points(&self, model: &Model, graph: &ContactGraph, list: &mut SolvedPoints) {
        list.start_step(model);
        if !model.settings.enable_solved_points {
            return;
        }
        let (context, contacts) = (graph.context(model), &graph.contacts);
        let with_shapes = &contacts.disc_shapes.contacts[..];
        self.pairs.list_points(&graph.broad_phase.discs, &self.bodies, list);
        self.walls.list_points((context, with_shapes), &self.bodies, list);
        self.disc_shapes.list_points((context, with_shapes), list);
        self.manifolds.list_points((context, contacts.manifolds.records.as_slice()), list);
    }
}

impl Impact {
    /// `point`, with what one lane has done. A unit of the lane's impulses is 1 / `scale` N·s.
    #[inline]
    pub(super) fn added_to(&self, point: SolvedPoint, lane: usize, scale: f32) -> SolvedPoint {
        let total = self.biased_impulse.0[lane] + self.total_impulse.0[lane];
        SolvedPoint {
            approach_speed: -self.initial_speed.0[lane],
            total_normal_impulse: if scale > 0.0 { total / scale } else { 0.0 },
            // This also holds for a contact that has just woken, and was in no list a step ago.
            persisted: self.initial_impulse.0[lane] > 0.0,
            ..point
        }
    }
}
