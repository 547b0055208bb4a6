//! Continuous collision, after Erin Catto's scheme in Box2D.
//!
//! A body that moved far relative to its size is swept along its path, and put back where it first
//! hit. It keeps its velocity, and the next step's contact stops it. Fast bodies are swept against
//! static ones. Bullets are swept next, against everything but bullets. No body is swept against
//! one of its own group, so the order within a group has no effect.

mod fast;
mod guard;
mod impact;

use crate::broad_phase::{BroadPhase, ShapeSet};
use crate::collide::Sweep;
use crate::contact::ContactGraph;
use crate::id::{BodyId, ShapeId};
use crate::math::Aabb;
use crate::model::{BodyFlags, Model, Motion, SweptPaths};
use crate::solver::Solver;
use crate::spatial::AabbTree;
use crate::tasks::Workers;
use impact::{FastShape, SweepResult};

/// Working memory. Nothing in it outlives a step.
#[derive(Debug, Default)]
pub(crate) struct Continuous {
    pub swept_paths: SweptPaths,
    /// The bodies that [`guard`] must check: those pressed into a wall, and those whose sweep
    /// started overlapped or was carried along by its target.
    guarded: Vec<(BodyId, Sweep)>,
    walls: Vec<ShapeId>,
    fast_targets: AabbTree<ShapeId>,
    /// What the sweeps found, each with its index in `swept_paths`.
    results: Vec<(usize, SweepResult)>,
}

impl Continuous {
    /// Corrects the poses that the solver has just written.
    pub fn run(
        &mut self,
        workers: &Workers,
        solver: &Solver,
        model: &mut Model,
        graph: &mut ContactGraph,
    ) {
        self.swept_paths.0.clear();
        if !model.settings.enable_continuous {
            return;
        }
        graph
            .for_each_pressed(model, |it| self.guarded.push((it, solver.sweep(it, &model.bodies))));
        let broad_phase = &mut graph.broad_phase;
        fast::list(workers, solver, model, &broad_phase.discs, &mut self.swept_paths);

        self.stop_fast_bodies(workers, None, solver, model, broad_phase);
        if self.swept_paths.iter().any(|(body, _)| is_bullet(&model.bodies.motion[body])) {
            let mut fast_targets = std::mem::take(&mut self.fast_targets);
            self.index_fast_targets(&mut fast_targets, model);
            self.stop_fast_bodies(workers, Some(&fast_targets), solver, model, broad_phase);
            self.fast_targets = fast_targets;
        }

        self.guarded.sort_unstable_by_key(|entry| entry.0);
        self.guarded.dedup_by_key(|entry| entry.0);
        for (body, sweep) in self.guarded.drain(..) {
            let (end_center, end_rotation) =
                (model.bodies.motion[body].center, model.bodies.rotation(body));
            let sweep = Sweep { end_center, end_rotation, ..sweep };
            if let Some(kept) =
                guard::keep_out_of_walls(body, sweep, model, broad_phase, &mut self.walls)
            {
                broad_phase.end_sweep(body, &kept, model);
                self.swept_paths.amend(body, kept);
            }
        }
    }

    /// Sweeps the bullets if there are `fast_targets`, and the other fast bodies if not.
    fn stop_fast_bodies(
        &mut self,
        workers: &Workers,
        fast_targets: Option<&AabbTree<ShapeId>>,
        solver: &Solver,
        model: &mut Model,
        broad_phase: &mut BroadPhase,
    ) {
        let swept_paths = &self.swept_paths;
        workers.collect(
            workers.ranges(swept_paths.0.len(), 32),
            &mut self.results,
            |indices, results| {
                let swept = indices.map(|index| {
                    (
                        index,
                        sweep_body(swept_paths, index, fast_targets, solver, model, broad_phase),
                    )
                });
                results.extend(swept.filter(|(_, it)| it.hit.is_some() || it.needs_guard()));
            },
        );
        for (index, result) in self.results.drain(..) {
            let (body, sweep) = self.swept_paths.0[index];
            if result.needs_guard() {
                self.guarded.push((body, sweep));
            }
            if let Some(hit) = result.hit {
                let cut = hit.cut(&sweep, &model.bodies.motion[body]);
                broad_phase.end_sweep(body, &cut, model);
                self.swept_paths.0[index].1 = cut;
            }
        }
    }

    /// The paths of the fast shapes that bullets can hit. A slow one is found where it ended.
    fn index_fast_targets(
        &self,
        tree: &mut AabbTree<ShapeId>,
        Model { bodies, shapes, .. }: &Model,
    ) {
        tree.clone_from(&AabbTree::default());
        for (body, sweep) in self.swept_paths.iter().filter(|it| !is_bullet(&bodies.motion[it.0])) {
            for shape in shapes.solids(bodies.poses[body].first_shape) {
                tree.insert(sweep.bounds(&shapes.geometry[shape]), shape);
            }
        }
    }
}

/// What the body at `index` in `swept_paths` hits. Only bullets are swept if there are
/// `fast_targets`, and only other bodies if not.
fn sweep_body(
    swept_paths: &SweptPaths,
    index: usize,
    fast_targets: Option<&AabbTree<ShapeId>>,
    solver: &Solver,
    model: &Model,
    broad_phase: &BroadPhase,
) -> SweepResult {
    let ((body, sweep), mut result) = (&swept_paths.0[index], SweepResult::default());
    let Model { bodies, shapes, .. } = model;
    let motion = &bodies.motion[*body];
    // A body without mass is not swept, as no contact could then stop it.
    if motion.inverse_mass == 0.0 || is_bullet(motion) != fast_targets.is_some() {
        return result;
    }
    // Most fast bodies are nowhere near a wall.
    let pose = &bodies.poses[*body];
    let reach = Aabb::new(sweep.start_center, sweep.end_center).expanded(pose.max_extent);
    if fast_targets.is_none()
        && broad_phase.shapes_near(ShapeSet::STATIC, reach.into()).next().is_none()
    {
        return result;
    }
    for shape in shapes.solids(pose.first_shape) {
        let (fast_shape, path) =
            (FastShape { shape, sweep, model, broad_phase }, sweep.bounds(&shapes.geometry[shape]));
        for wall in broad_phase.shapes_near(ShapeSet::STATIC, path.into()) {
            let at = bodies.transform(shapes.info[wall].body);
            fast_shape.sweep_against(wall, || Sweep::stationary(at), &mut result);
        }
        let Some(fast_targets) = fast_targets else { continue };
        for target in
            broad_phase.shapes_near(ShapeSet::MOVING, path.into()).chain(fast_targets.query(path))
        {
            let other = shapes.info[target].body;
            if !is_bullet(&bodies.motion[other]) {
                let target_sweep =
                    || swept_paths.get(other).unwrap_or_else(|| solver.sweep(other, bodies));
                fast_shape.sweep_against(target, target_sweep, &mut result);
            }
        }
    }
    result
}

fn is_bullet(motion: &Motion) -> bool {
    motion.flags.contains(BodyFlags::BULLET | BodyFlags::DYNAMIC)
}
