//! Lists the fast bodies: those that moved far relative to their size in this step.

use crate::broad_phase::Discs;
use crate::id::BodyId;
use crate::model::{Model, SweptPaths};
use crate::solver::Solver;
use crate::tasks::Workers;

/// Lists the bodies that moved by more than their safety factor times half their thickness.
pub(super) fn list(
    workers: &Workers,
    solver: &Solver,
    model: &Model,
    discs: &Discs,
    swept_paths: &mut SweptPaths,
) {
    let bodies = &model.bodies;
    // The least safety factor of any body is tried first. That rules out most bodies without
    // reading their own factor, which would be a cache miss.
    let least_factor = bodies.min_safety_factor();
    let path_if_fast = |body: BodyId, distance: f32, extent: f32| {
        let is_fast =
            distance > least_factor * extent && distance > bodies.info[body].safety_factor * extent;
        is_fast.then(|| (body, solver.sweep(body, bodies)))
    };

    // Since the sort, the grid's drift is the greatest translation of a disc. In a walking crowd that
    // is below the threshold, and no disc is looked at.
    let grid = &discs.grid;
    if discs.min_radius.is_some_and(|radius| grid.drift() > least_factor * radius) {
        workers.collect(workers.ranges(grid.len(), 1024), &mut swept_paths.0, |indices, fast| {
            fast.extend(indices.filter_map(|index| {
                path_if_fast(
                    grid.items()[index].body,
                    solver.disc_translation(index).length(),
                    grid.radius(index),
                )
            }));
        });
    }
    let parts = bodies.awake.chunks(workers.part_len(bodies.awake.len(), 512));
    workers.collect(parts, &mut swept_paths.0, |part, fast| {
        fast.extend(part.iter().filter_map(|&body| {
            let ((translation, turn), pose) = (solver.travel(body, bodies), &bodies.poses[body]);
            let arc = if turn.cos > 0.0 { turn.sin.abs() } else { 2.0 };
            path_if_fast(body, translation.length() + arc * pose.max_extent, pose.min_extent)
        }));
    });
    swept_paths.0.sort_unstable_by_key(|entry| entry.0);
}
