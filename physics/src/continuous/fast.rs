//! Picks out the bodies that went far for their size.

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
    // Most bodies are slow even by the least factor, which spares a cache miss on their own.
    let least_factor = bodies.least_safety_factor();
    let path_if_fast = |body: BodyId, distance: f32, extent: f32| {
        let is_fast =
            distance > least_factor * extent && distance > bodies.info[body].safety_factor * extent;
        is_fast.then(|| (body, solver.sweep(body, bodies)))
    };

    // Since the sort, the grid's drift is the farthest shift. For a walking crowd it is too short.
    let grid = &discs.grid;
    if discs.least_radius.is_some_and(|radius| grid.drift() > least_factor * radius) {
        workers.collect(workers.ranges(grid.len(), 1024), &mut swept_paths.0, |places, fast| {
            fast.extend(places.filter_map(|place| {
                path_if_fast(
                    grid.items()[place].body,
                    solver.disc_shift(place).length(),
                    grid.radius(place),
                )
            }));
        });
    }
    let parts = bodies.awake.chunks(workers.part_len(bodies.awake.len(), 512));
    workers.collect(parts, &mut swept_paths.0, |part, fast| {
        fast.extend(part.iter().filter_map(|&body| {
            let ((shift, turn), frame) = (solver.travel(body, bodies), &bodies.frame[body]);
            let arc = if turn.cos > 0.0 { turn.sin.abs() } else { 2.0 };
            path_if_fast(body, shift.length() + arc * frame.max_extent, frame.min_extent)
        }));
    });
    swept_paths.0.sort_unstable_by_key(|entry| entry.0);
}
