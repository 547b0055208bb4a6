//! An exhibit in play.

use std::time::Duration;

use physics::{Aabb, BodyRef, Error, World, WorldDef};

use super::benchmark::Benchmark;
use super::{Exhibit, Settings, Source};
use crate::samples::{Build, Input, Mark, Script, ScriptContext};

/// An [`Exhibit`] being played.
pub struct Show {
    exhibit: Exhibit,
    settings: Settings,
    state: State,
    view: Aabb,
    pub(super) context: ScriptContext,
}

enum State {
    Sample(Box<World>, Script),
    Benchmark(Box<Benchmark>),
}

impl Show {
    pub(super) fn new(exhibit: Exhibit, settings: Settings) -> Result<Self, Error> {
        let units = settings.units.or(exhibit.standard_units()).unwrap_or(0);
        let (state, view) = match exhibit.source {
            Source::Sample(sample) => {
                let mut world = Box::new(World::new(&WorldDef::default())?);
                let script = match sample.build {
                    Build::Fixed(build) => build(&mut world)?,
                    Build::Crowd { build, max_units, .. } => {
                        world.set_gravity([0.0, 0.0])?;
                        build(&mut world, units.clamp(1, max_units))?
                    }
                };
                (State::Sample(world, script), sample.view())
            }
            Source::Recipe(recipe) => {
                let benchmark = Benchmark::new(recipe.scene(units, settings.seed))?;
                let view = benchmark.view();
                (State::Benchmark(Box::new(benchmark)), view)
            }
        };
        let built = Settings { units: settings.units, seed: settings.seed, ..Settings::default() };
        let mut show =
            Self { exhibit, settings: built, state, view, context: ScriptContext::default() };
        show.set_settings(settings)?;
        Ok(show)
    }

    /// What is being played.
    pub fn exhibit(&self) -> Exhibit {
        self.exhibit
    }

    /// How it is being played.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings in play. The scene starts again if `units` or `seed` has changed, or if
    /// a choice is left to the scene again.
    ///
    /// # Errors
    /// The engine refuses a value. Nothing is changed then.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        settings.check()?;
        if settings.need_restart_after(&self.settings) {
            *self = Self::new(self.exhibit, settings)?;
            return Ok(());
        }
        let old = self.settings.clone();
        settings.apply(self.world_mut(), &old)?;
        self.context.set_tick_rate(settings.tick_rate);
        self.context.parameters.clone_from(&settings.parameters);
        self.settings = settings;
        Ok(())
    }

    /// Plays a tick: the script, then the step.
    ///
    /// # Errors
    /// The engine refuses a value of `input`, or a body that the script needs has been destroyed.
    pub fn tick(&mut self, input: Input) -> Result<(), Error> {
        self.play(input, World::step)
    }

    /// Like [`tick`](Self::tick), with a [clock for the profile](World::step_with_clock).
    ///
    /// # Errors
    /// As for [`tick`](Self::tick).
    pub fn tick_with_clock(
        &mut self,
        input: Input,
        now: &dyn Fn() -> Duration,
    ) -> Result<(), Error> {
        self.play(input, |world, dt, sub_steps| world.step_with_clock(dt, sub_steps, now))
    }

    fn play(
        &mut self,
        input: Input,
        step: impl FnOnce(&mut World, f32, u32) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.context.input = input;
        self.context.marks.clear();
        match &mut self.state {
            State::Sample(world, script) => script(world, &mut self.context)?,
            State::Benchmark(it) => it.control(&self.context, self.settings.avoidance)?,
        }
        let (dt, sub_steps) = (self.context.dt, self.settings.sub_steps);
        step(self.world_mut(), dt, sub_steps)?;
        self.context.finish_tick();
        Ok(())
    }

    /// The ticks played so far.
    pub fn ticks(&self) -> u32 {
        self.context.tick
    }

    /// The region that the camera should show, in metres. It follows an army that marches away.
    pub fn view(&self) -> Aabb {
        let State::Benchmark(benchmark) = &self.state else { return self.view };
        let offset = benchmark.distance_marched();
        Aabb::new(self.view.min + offset, self.view.max + offset)
    }

    /// The marks that the script added in the last tick, to be drawn over the world.
    pub fn marks(&self) -> &[Mark] {
        &self.context.marks
    }

    /// The team of a body of this world, if it is a unit. Even teams are blue, and odd ones red.
    pub fn team(&self, body: BodyRef) -> Option<u8> {
        match (body.push_class().team(), &self.state) {
            (Some((team, _)), _) => Some(team),
            (None, State::Benchmark(_)) => Benchmark::team(body),
            (None, State::Sample(..)) => None,
        }
    }

    /// The world. Bodies that have a name should be labelled with it.
    pub fn world(&self) -> &World {
        match &self.state {
            State::Sample(world, _) => world,
            State::Benchmark(benchmark) => &benchmark.stage.world,
        }
    }

    /// The world, for editing.
    pub fn world_mut(&mut self) -> &mut World {
        match &mut self.state {
            State::Sample(world, _) => world,
            State::Benchmark(benchmark) => &mut benchmark.stage.world,
        }
    }
}
