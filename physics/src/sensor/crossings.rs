//! Finds the overlaps that a fast body began within a step, and may have left again by its end.

use super::search::sees;
use crate::broad_phase::{BroadPhase, ShapeSet};
use crate::collide::{self, Impact, Sweep};
use crate::id::ShapeId;
use crate::model::{Model, ShapeFlags, SweptPaths};

/// Lists the sensors and visitors that met, in order, where either was fast.
pub(super) fn find(
    swept_paths: &SweptPaths,
    model: &Model,
    broad_phase: &BroadPhase,
    crossings: &mut Vec<[ShapeId; 2]>,
) {
    crossings.clear();
    let Model { bodies, shapes, .. } = model;
    let has_crossed =
        |pair: &[ShapeId; 2]| sees(pair[0], pair[1], model) && met(*pair, swept_paths, model);
    for (body, sweep) in swept_paths.iter() {
        for shape in shapes.ring(bodies.poses[body].first_shape) {
            let info = &shapes.info[shape];
            if !info.flags.contains(ShapeFlags::SENSOR_EVENTS) {
                continue;
            }
            let path = sweep.bounds(&shapes.geometry[shape]);
            if info.is_sensor() {
                let pairs = broad_phase
                    .shapes_near(ShapeSet::SOLID, path.into())
                    .map(|visitor| [shape, visitor]);
                crossings.extend(pairs.filter(has_crossed));
            } else {
                let pairs = broad_phase
                    .shapes_near(ShapeSet::SENSORS, path.into())
                    .map(|sensor| [sensor, shape]);
                crossings.extend(pairs.filter(has_crossed));
            }
        }
    }
    crossings.sort_unstable();
}

/// Whether two shapes that started the step apart touched in it.
fn met(pair: [ShapeId; 2], swept_paths: &SweptPaths, model: &Model) -> bool {
    let [a, b] = pair.map(|shape| &model.shapes.geometry[shape]);
    let [sweep_a, sweep_b] = pair.map(|shape| {
        let body = model.shapes.info[shape].body;
        swept_paths.get(body).unwrap_or_else(|| Sweep::stationary(model.bodies.transform(body)))
    });
    let tolerance = model.settings.tolerance;
    let impact = collide::time_of_impact(a, &sweep_a, b, &sweep_b, 1.0, tolerance);
    let Impact::Hit { fraction, normal, .. } = impact else { return false };
    // Shapes that start less than a slop apart hit at once, even if they then slide or part.
    fraction > 0.0
        || normal.dot(sweep_a.translation() - sweep_b.translation())
            > tolerance.speculative_distance()
            && !collide::overlap(a, sweep_a.transform(0.0), b, sweep_b.transform(0.0))
}
