//! The step, as its list of phases.

use super::World;
use super::stats::{Profile, Stopwatch};
use crate::error::{Error, Result};
use crate::solver::StepParams;
use crate::tasks::Team;

const STEP_LENGTHS: std::ops::RangeInclusive<f32> = 1e-9..=10.0;
const SUB_STEPS: std::ops::RangeInclusive<u32> = 1..=1024;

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
        check_step(dt, sub_steps)?;
        if self.is_stepping {
            return Err(Error::Interrupted);
        }
        self.events.clear();
        if dt == 0.0 {
            return Ok(());
        }
        let params = StepParams::new(dt, sub_steps, self.last_sub_step, &self.model.settings);
        (self.last_sub_step, self.is_stepping) = (params.h, true);
        self.census.expire();
        let (mut clock, mut profile) = (Stopwatch::start(), Profile::default());
        let team = &self.muster();

        self.graph.find_new_contacts(team, &self.model);
        self.graph.find_touched_discs(&self.model);
        profile.broad_phase = clock.lap();
        self.update_contacts(team);
        profile.narrow_phase = clock.lap();

        let Self { model, graph, islands, events, solver, .. } = self;
        graph.discs.sort(team, model);
        profile.disc_sort = clock.lap();
        graph.disc_pairs.update(team, &graph.discs, model);
        profile.disc_pairs = clock.lap();
        graph.report_touches(model, events);
        profile.events = clock.lap();

        solver.prepare(team, &params, model, graph);
        profile.prepare = clock.lap();
        solver.solve(team, &params);
        profile.solve = clock.lap();
        solver.store(team, model, graph, events);
        let longest_rest = solver.move_bodies(team, &params, model, graph);
        graph.broad_phase.follow_bodies(team, model);
        profile.finish = clock.lap();
        self.continuous.run(team, solver, model, graph);
        profile.continuous = clock.lap();
        self.sensors.update(team, model, graph, &self.continuous.passages, events);
        profile.sensors = clock.lap();

        islands.doze(dt, longest_rest, model, graph, &mut events.fell_asleep);
        profile.sleep = clock.lap();
        if std::mem::take(model.bodies.has_strays.get_mut()) {
            self.quarantine_strays();
        }
        (self.profile, self.is_stepping) = (profile.summed(), false);
        Ok(())
    }

    /// Updates the contacts and wakes the sleepers that they touch, whose contacts follow in turn.
    fn update_contacts(&mut self, team: &Team) {
        let Self { model, graph, islands, .. } = self;
        let mut done = 0;
        loop {
            graph.contacts.update(team, done, model, &graph.broad_phase, &mut graph.to_wake);
            done = graph.contacts.active.len();
            if graph.to_wake.is_empty() {
                break;
            }
            islands.wake_listed(model, graph);
        }
        model.bodies.clear_edited();
    }
}

fn check_step(dt: f32, sub_steps: u32) -> Result<()> {
    if dt != 0.0 && !STEP_LENGTHS.contains(&dt) {
        let allowed = format_args!("0, or within {STEP_LENGTHS:?} seconds");
        return Err(Error::invalid("dt", format_args!("{dt:?}"), allowed));
    }
    if !SUB_STEPS.contains(&sub_steps) {
        return Err(Error::invalid("sub_steps", sub_steps, format_args!("within {SUB_STEPS:?}")));
    }
    Ok(())
}
