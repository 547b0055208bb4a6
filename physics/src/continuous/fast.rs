//! Picks out the bodies that went far for their size.

use crate::contact::Discs;
use crate::id::BodyId;
use crate::model::{Model, Passages};
use crate::solver::Solver;

/// Lists the bodies that moved by more than their safety factor times half their thickness.
pub(super) fn list(solver: &Solver, model: &Model, discs: &Discs, passages: &mut Passages) {
    let bodies = &model.bodies;
    // The least factor turns most bodies away before their own, which is seldom read, is needed.
    let least_factor = bodies.least_safety_factor();
    let mut consider = |body: BodyId, distance: f32, extent: f32| {
        if distance > least_factor * extent && distance > bodies.info[body].safety_factor * extent {
            passages.0.push((body, solver.sweep(body, bodies)));
        }
    };

    // Since the sort, the grid's drift is the farthest shift. A walking crowd ends here.
    let grid = &discs.grid;
    if discs.least_radius.is_some_and(|radius| grid.drift() > least_factor * radius) {
        for ((shift, &radius), disc) in solver.shifts().zip(grid.radii()).zip(grid.items()) {
            consider(disc.body, shift.length(), radius);
        }
    }
    for &body in &bodies.awake {
        let ((shift, turn), frame) = (solver.travel(body, bodies), &bodies.frame[body]);
        let arc = if turn.cos > 0.0 { turn.sin.abs() } else { 2.0 };
        consider(body, shift.length() + arc * frame.max_extent, frame.min_extent);
    }
    passages.0.sort_unstable_by_key(|entry| entry.0);
}
