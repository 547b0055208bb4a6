//! The step, as its list of phases.

use std::time::Duration;

use super::World;
use super::stats::{Clock, Profile, system_clock, timed};
use crate::avoidance::speed_limit;
use crate::contact::{ContactGraph, Context};
use crate::continuous::{Paths, Resting, Solved};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::sleep::Islands;
use crate::solver::StepParams;
use crate::tasks::Workers;

impl World {
    /// Advances the world by `dt` seconds, solving its constraints in `sub_steps` parts.
    ///
    /// The usual values are 1/60 and 4. Keep `dt` the same from step to step, as with
    /// [`FixedTimestep`](crate::FixedTimestep). More sub-steps make stacks and crowds stiffer. A
    /// `dt` of zero empties the event lists and changes nothing else.
    ///
    /// # Errors
    /// `dt` is neither 0 nor from 10⁻⁹ to 10, or `sub_steps` is not from 1 to 1,024. Or a hook
    /// panicked in an earlier step.
    #[doc(alias = "b2World_Step")]
    pub fn step(&mut self, dt: f32, sub_steps: u32) -> Result<()> {
        self.step_with_clock(dt, sub_steps, &system_clock())
    }

    /// Like [`step`](Self::step), but times the phases of the [`profile`](Self::profile) with `now`,
    /// which gives the time since any fixed moment. It is for a host whose clock the standard library
    /// cannot read, such as a web page with `performance.now()`. Only the profile depends on it.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn step_with_clock(
        &mut self,
        dt: f32,
        sub_steps: u32,
        now: &dyn Fn() -> Duration,
    ) -> Result<()> {
        check_step(dt, sub_steps)?;
        if self.is_stepping {
            return Err(Error::Interrupted);
        }
        self.events.clear();
        if dt == 0.0 {
            return Ok(());
        }
        let last = (self.last_sub_step, self.last_contact_hertz);
        let params = StepParams::new(dt, sub_steps, last, &self.model.settings);
        self.last_contact_hertz = Some(params.contact_hertz);
        (self.last_step, self.last_sub_step, self.is_stepping) = (dt, params.h, true);
        self.model.bodies.measure_reshaped(&self.model.shapes);
        let workers = self.start_workers();
        self.profile = self.run_phases(&workers, &params, now).summed(workers.parallel_time());
        if std::mem::take(self.model.bodies.has_invalid.get_mut()) {
            self.quarantine_invalid_bodies();
        }
        self.apply_deferred_hits();
        self.is_stepping = false;
        Ok(())
    }

    /// The `dt` of the last step that advanced the world. It is zero before the first, and in a world
    /// just opened from a snapshot of format 1.
    pub fn time_step(&self) -> f32 {
        self.last_step
    }

    /// The phases run in the order in which they are written.
    fn run_phases(&mut self, workers: &Workers, params: &StepParams, now: Clock) -> Profile {
        let Self { model, graph, islands, sensors, avoidance, events, solver, continuous, .. } =
            self;
        let mut longest_rest = 0.0;
        Profile {
            avoidance: timed(now, || avoidance.run(workers, params.dt, model, graph, islands)),
            broad_phase: timed(now, || {
                graph.find_new_contacts(workers, model, islands.sleeper_count())
            }),
            narrow_phase: timed(now, || update_contacts(workers, model, graph, islands)),
            disc_sort: timed(now, || graph.broad_phase.discs.sort(workers, model)),
            disc_pairs: timed(now, || {
                let context = Context { model, broad_phase: &graph.broad_phase };
                graph.contacts.disc_pairs.update(workers, context);
            }),
            disc_shapes: timed(now, || {
                graph.contacts.disc_shapes.update(
                    workers,
                    params.dt,
                    model,
                    &mut graph.broad_phase,
                );
            }),
            prepare: timed(now, || solver.prepare(workers, params, model, graph)),
            solve: timed(now, || solver.solve(workers, params, graph.context(model))),
            finish: timed(now, || {
                solver.list_points(model, graph, &mut events.solved_points);
                solver.store(workers, model, graph, events);
                solver.limit_speeds(workers, |body| {
                    speed_limit(body, params.dt, graph.context(model))
                });
                longest_rest = solver.move_bodies(workers, params, model, graph);
                graph.broad_phase.trees.follow_bodies(workers, model);
            }),
            continuous: timed(now, || {
                let resting = &Resting::new(islands.sleeper_count() > 0);
                continuous.run(Solved { workers, params, solver, resting }, model, graph, events);
                model.bodies.clear_edited();
                model.shapes.clear_edited();
            }),
            events: timed(now, || graph.report_touches(workers, model, events)),
            sensors: timed(now, || {
                let paths = Paths { solver, bodies: &model.bodies, changed: &continuous.changed };
                sensors.update(workers, model, graph, paths, events);
                graph.destroyed.entries.clear();
            }),
            sleep: timed(now, || {
                islands.sleep_islands(params.dt, longest_rest, model, graph, events)
            }),
            ..Profile::default()
        }
    }
}

/// Updates the manifolds and wakes the sleepers that they touch, whose contacts follow in turn.
fn update_contacts(
    workers: &Workers,
    model: &mut Model,
    graph: &mut ContactGraph,
    islands: &mut Islands,
) {
    let mut done = 0;
    loop {
        done = graph.update_manifolds(workers, done, model);
        if graph.to_wake.is_empty() {
            break;
        }
        islands.wake_listed(model, graph);
    }
}

fn check_step(dt: f32, sub_steps: u32) -> Result<()> {
    if dt != 0.0 && !(1e-9..=10.0).contains(&dt) {
        return Err(Error::invalid("dt", format_args!("{dt:?}"), "0, or from 1e-9 to 10 seconds"));
    }
    if !(1..=1024).contains(&sub_steps) {
        return Err(Error::invalid("sub_steps", sub_steps, "from 1 to 1024"));
    }
    Ok(())
}
