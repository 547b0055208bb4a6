//! Continuous collision. Sweeping bodies after the solver, and their cores, are Erin Catto's ideas.
//!
//! A dynamic body that may have passed through a *wall*, which here is any static or kinematic shape,
//! or sunk into one, is swept along its path. It bounces or slides where it first hit, and goes on for
//! the rest of the step. One that falls is also swept against its [`floors`].
//! Bullets are swept next, against all other dynamic bodies. No two bodies are swept against each other,
//! so a group's first hits are found side by side. They are then resolved in the order of the bodies' ids.

mod advance;
mod burial;
mod clearance;
mod fast;
mod flight;
mod floors;
mod guard;
mod impact;
mod motion;
mod paths;
mod response;
mod resting;
mod scene;
mod targets;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use fast::list_fast;
pub(crate) use motion::Velocity;
pub(crate) use paths::{Leg, Paths, Travel};
pub(crate) use resting::Resting;

use crate::broad_phase::BroadPhase;
use crate::contact::ContactGraph;
use crate::id::{BodyId, ShapeId};
use crate::math::{Aabb, Transform, max};
use crate::model::{BodyFlags, EventBuffers, Model};
use crate::solver::{Solver, StepParams};
use crate::spatial::AabbTree;
use crate::tasks::Workers;
use advance::Advance;
use burial::{Burial, Escape};
use fast::Pace;
use impact::SweepResult;
use scene::{Scene, is_bullet};

/// Working memory. Nothing in it outlives a step.
#[derive(Debug, Default)]
pub(crate) struct Continuous {
    /// For [`Paths::changed`].
    pub changed: Vec<(BodyId, Leg)>,
    /// The moves that have to wait for the end of the step, as they wake bodies.
    pub relocations: Vec<Relocation>,
    /// The bodies that bullets have hit. Those that sleep are woken at the end of the step.
    pub to_wake: Vec<BodyId>,
    /// The bodies to sweep, besides the awake ones that are fast and not discs.
    listed: Vec<BodyId>,
    /// The farthest that a point of a kinematic body moved, apart from those in `long_paths`.
    kinematic_travel: f32,
    /// The kinematic shapes that moved far. While bodies are swept, their leaves hold their whole paths.
    long_paths: Vec<(ShapeId, Aabb)>,
    fast: Vec<(BodyId, f32)>,
    bullet_targets: AabbTree<ShapeId>,
    results: Vec<(BodyId, SweepResult)>,
    advance: Advance,
    /// The legs that have yet to join `changed`.
    new_legs: Vec<(BodyId, Leg)>,
    /// The bodies that [`guard`] must check: those pressed into a wall, and those whose sweep
    /// started overlapped or was carried along by its target.
    guarded: Vec<BodyId>,
    burial: Burial,
    walls: Vec<ShapeId>,
}

/// A new state for a body that was struck in its sleep, or buried.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Relocation {
    pub body: BodyId,
    pub pose: Transform,
    pub velocity: Velocity,
}

/// The step that has just been solved.
#[derive(Clone, Copy)]
pub(crate) struct Solved<'a> {
    pub workers: &'a Workers,
    pub params: &'a StepParams,
    pub solver: &'a Solver,
    pub resting: &'a Resting,
}

impl Continuous {
    /// Corrects the poses and velocities that the solver has just written.
    pub fn run(
        &mut self,
        solved: Solved<'_>,
        model: &mut Model,
        graph: &mut ContactGraph,
        events: &mut EventBuffers,
    ) {
        self.changed.clear();
        if !model.settings.enable_continuous {
            return;
        }
        graph.for_each_pressed(model, |body| self.guarded.push(body));
        let scene = Scene::new(solved, (model, &graph.broad_phase), &[], 0.0);
        self.listed.clear();
        self.kinematic_travel = scene.list_struck(&mut self.listed, &mut self.long_paths);
        for &(shape, path) in &self.long_paths {
            graph.broad_phase.trees.widen_kinematic(shape, path);
        }
        let scene = Scene::new(solved, (model, &graph.broad_phase), &[], self.kinematic_travel);
        scene.list_discs(solved.workers, &graph.contacts.disc_shapes, &mut self.listed);
        scene.list_falling_discs(solved.workers, &mut self.listed);

        if scene.has_walls() || scene.may_have_floors() {
            self.sweep_group(solved, false, model, graph, events);
        }
        if !graph.broad_phase.trees.bullets.is_empty() {
            self.index_bullet_targets(solved, model, &graph.broad_phase);
            self.sweep_group(solved, true, model, graph, events);
        }
        for (shape, _) in self.long_paths.drain(..) {
            graph.broad_phase.trees.widen_kinematic(shape, Aabb::EMPTY);
        }
        self.guard(solved, model, &mut graph.broad_phase, events);
        events.report_swept_hits(model);
        events.merge_joint_events(&mut self.advance.targets.events);
    }

    /// Sweeps the bullets, or the other bodies.
    fn sweep_group(
        &mut self,
        solved: Solved<'_>,
        is_for_bullets: bool,
        model: &mut Model,
        ContactGraph { broad_phase, contacts, .. }: &mut ContactGraph,
        events: &mut EventBuffers,
    ) {
        let (workers, bullet_targets) =
            (solved.workers, is_for_bullets.then_some(&self.bullet_targets));
        let scene = Scene::new(solved, (model, broad_phase), &self.changed, self.kinematic_travel);
        let (scene, bodies) = (Scene { bullet_targets, ..scene }, &model.bodies);
        let (parts, has_moderate) =
            (workers.ranges(bodies.awake.len(), 128), AtomicBool::new(false));
        workers.collect(parts, &mut self.results, |indices, results| {
            if scene.sweep_awake_bodies(indices, results) {
                has_moderate.store(true, Ordering::Relaxed);
            }
        });
        if has_moderate.into_inner() && !is_for_bullets {
            scene.list_landing(workers, &contacts.manifolds, &mut self.listed);
        }
        self.listed.retain(|&body| scene.pace_of(body) != Some(Pace::Fast));
        self.listed.sort_unstable();
        self.listed.dedup();
        let parts = self.listed.chunks(workers.part_len(self.listed.len(), 32));
        workers.collect(parts, &mut self.results, |part, results| {
            part.iter().for_each(|&body| scene.sweep_body(body, results));
        });

        self.results.sort_unstable_by_key(|entry| entry.0);
        self.results.dedup_by_key(|entry| entry.0);
        for (body, result) in self.results.drain(..) {
            let is_awake = model.bodies.motion[body].is_awake_to_user();
            if result.hit.is_none() && !(is_awake && result.has_sunk) {
                self.guarded.extend(is_awake.then_some(body));
                continue;
            }
            let scene =
                Scene::new(solved, (model, broad_phase), &self.changed, self.kinematic_travel);
            self.advance.run(
                &Scene { bullet_targets, ..scene },
                body,
                scene.solved_leg(body),
                result,
            );
            let Advance { legs, impacts, targets, velocity, needs_guard, .. } = &self.advance;
            let Some(&Leg { sweep, .. }) = legs.last() else { continue };
            if is_awake {
                self.guarded.extend(needs_guard.then_some(body));
                self.new_legs.extend(legs.iter().map(|&leg| (body, leg)));
                events.swept_contacts.extend(impacts);
                broad_phase.end_sweep(body, legs[0].sweep.start_center, &sweep, model);
                model.bodies.motion[body].rest_time = 0.0;
                velocity.store(body, &mut model.bodies);
                for target in &targets.all {
                    target.velocity.store(target.body, &mut model.bodies);
                    model.bodies.motion[target.body].rest_time = 0.0;
                    self.to_wake.push(target.body);
                }
            } else {
                // What the sleeper touched already is in its island, and has had its events.
                let is_awake =
                    |&it| model.bodies.motion[model.shapes.info[it].body].is_awake_to_user();
                events
                    .swept_contacts
                    .extend(impacts.iter().filter(|it| it.shapes.iter().any(is_awake)));
                let kept =
                    guard::keep_out_of_walls(body, sweep, model, broad_phase, &mut self.walls);
                let pose = kept.unwrap_or(sweep).transform(1.0);
                self.relocations.push(Relocation { body, pose, velocity: *velocity });
            }
        }
        self.merge_new_legs();
    }

    /// Indexes the paths of the fast dynamic shapes near a bullet, and lists the bullets on them.
    fn index_bullet_targets(
        &mut self,
        solved: Solved<'_>,
        model: &Model,
        broad_phase: &BroadPhase,
    ) {
        let Model { bodies, shapes, .. } = model;
        let paths = Paths { solver: solved.solver, bodies, changed: &self.changed };
        list_fast(solved.workers, paths, &broad_phase.discs, &mut self.fast);
        self.bullet_targets.clone_from(&AabbTree::default());
        let bullets = bodies.awake.iter().filter(|&&body| is_bullet(&bodies.motion[body]));
        let bullet_travel =
            bullets.map(|&body| paths.length(body, bodies.poses[body].max_extent)).fold(0.0, max);
        for &(body, travel) in &self.fast {
            let (motion, extent) = (&bodies.motion[body], bodies.poses[body].max_extent);
            // A bullet's path is within twice its length of its end, even if it bounces. One that a body
            // hits can gain twice that body's speed.
            let reach = Aabb::around(motion.center, extent + 3.0 * travel + 2.0 * bullet_travel);
            if !motion.is(BodyFlags::KINEMATIC | BodyFlags::BULLET)
                && broad_phase.trees.bullets.query(reach).next().is_some()
            {
                for shape in shapes.solids(bodies.poses[body].first_shape) {
                    let path = paths.bounds(body, &shapes.geometry[shape]);
                    self.bullet_targets.insert(path, shape);
                    let bullets = broad_phase.trees.bullets.query(path);
                    self.listed.extend(bullets.map(|bullet| shapes.info[bullet].body));
                }
            }
        }
    }

    /// Frees the bodies that are buried, and keeps the others from being pushed through a static shape.
    fn guard(
        &mut self,
        solved: Solved<'_>,
        model: &mut Model,
        broad_phase: &mut BroadPhase,
        events: &mut EventBuffers,
    ) {
        self.guarded.sort_unstable_by_key(|&body| Reverse(body));
        self.guarded.dedup();
        while let Some(body) = self.guarded.pop() {
            let index = self.changed.partition_point(|entry| entry.0 <= body).checked_sub(1);
            let changed = index.filter(|&index| self.changed[index].0 == body);
            let mut sweep = match changed {
                Some(index) => self.changed[index].1.sweep,
                None => solved.solver.sweep(body, &model.bodies),
            };
            let velocity = Velocity::default();
            let start_pose = |it| {
                if it == body { sweep } else { solved.solver.sweep(it, &model.bodies) }
                    .transform(0.0)
            };
            match self.burial.escape(body, start_pose, model, &broad_phase.trees) {
                Escape::NotNeeded => {
                    match guard::keep_out_of_walls(body, sweep, model, broad_phase, &mut self.walls)
                    {
                        Some(kept) => sweep = kept,
                        None => continue,
                    }
                }
                Escape::Found => {
                    for &(body, pose) in &self.burial.members {
                        self.relocations.push(Relocation { body, pose, velocity });
                        if let Ok(index) = self.guarded.binary_search_by(|it| body.cmp(it)) {
                            self.guarded.remove(index);
                        }
                    }
                    continue;
                }
                Escape::Impossible => {
                    (sweep.end_center, sweep.end_rotation) =
                        (sweep.start_center, sweep.start_rotation);
                    velocity.store(body, &mut model.bodies);
                    events.report_buried(body, model);
                }
            }
            let paths =
                Paths { solver: solved.solver, bodies: &model.bodies, changed: &self.changed };
            let start = paths.legs(body).next().map_or(sweep, |first| first.sweep).start_center;
            broad_phase.end_sweep(body, start, &sweep, model);
            match changed {
                Some(index) => self.changed[index].1.sweep = sweep,
                None => self.new_legs.push((body, Leg::whole_step(sweep))),
            }
        }
        self.merge_new_legs();
    }

    fn merge_new_legs(&mut self) {
        if !self.new_legs.is_empty() {
            self.changed.append(&mut self.new_legs);
            // Times are never negative, so their bits are in order.
            self.changed.sort_unstable_by_key(|(body, leg)| (*body, leg.times.map(f32::to_bits)));
        }
    }
}
