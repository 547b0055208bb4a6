//! What can be changed about an exhibit.

use std::collections::BTreeMap;

use physics::{Avoidance, Drive, Error, FixedTimestep, Vec2, World};

use crate::control::SUB_STEPS;
use crate::samples::STANDARD_TICK_RATE;

/// How an exhibit is played. A field that is `None` leaves the choice to the scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The size of a benchmark or a crowd sample, which takes no more than it has room for.
    pub units: Option<usize>,
    /// Decides the chance in a benchmark.
    pub seed: u64,
    /// Ticks per second. Scripts keep their timing in seconds.
    pub tick_rate: f32,
    /// The solver's sub-steps in a tick.
    pub sub_steps: u32,
    /// The most threads for a step.
    pub workers: usize,
    /// Whether resting bodies may fall asleep.
    pub sleep: Option<bool>,
    /// Whether circles take the engine's fast path.
    pub disc_path: bool,
    /// Whether units have avoidance. A benchmark's units get drives if this is set either way.
    pub avoidance: Option<bool>,
    /// In m/s².
    pub gravity: Option<Vec2>,
    /// Values for the [scene's own parameters](crate::Exhibit::parameters), by name.
    pub parameters: BTreeMap<&'static str, f32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            units: None,
            seed: 1,
            tick_rate: STANDARD_TICK_RATE,
            sub_steps: SUB_STEPS,
            workers: 1,
            sleep: None,
            disc_path: true,
            avoidance: None,
            gravity: None,
            parameters: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// Whether a scene that was played with `old` has to be built again to have these settings.
    pub(super) fn need_restart_after(&self, old: &Self) -> bool {
        let is_withdrawn = (old.sleep.is_some() && self.sleep.is_none())
            || (old.avoidance.is_some() && self.avoidance.is_none())
            || (old.gravity.is_some() && self.gravity.is_none());
        is_withdrawn || (self.units, self.seed) != (old.units, old.seed)
    }

    /// Has the engine check every number, on an empty world, so that a bad one changes nothing.
    pub(super) fn check(&self) -> Result<(), Error> {
        let mut empty = World::new(&Default::default())?;
        empty.step(FixedTimestep::new(self.tick_rate)?.dt(), self.sub_steps)?;
        self.apply(&mut empty, &Self::default())
    }

    /// Makes the changes from `old` in `world`.
    pub(super) fn apply(&self, world: &mut World, old: &Self) -> Result<(), Error> {
        world.set_workers(self.workers)?;
        if let Some(gravity) = self.gravity.filter(|&it| it != world.gravity()) {
            world.set_gravity(gravity)?;
            for body in world.bodies().map(|body| body.id()).collect::<Vec<_>>() {
                world.body_mut(body)?.set_awake(true);
            }
        }
        if let Some(sleep) = self.sleep {
            world.enable_sleep(sleep);
        }
        if self.disc_path != old.disc_path {
            world.enable_disc_path(self.disc_path);
        }
        if let Some(avoids) = self.avoidance.filter(|_| self.avoidance != old.avoidance) {
            let driven = world.bodies().filter_map(|body| Some((body.id(), body.drive()?)));
            for (body, drive) in driven.collect::<Vec<_>>() {
                world.body_mut(body)?.set_drive(with_avoidance(drive, avoids))?;
            }
        }
        Ok(())
    }
}

pub(super) fn with_avoidance(mut drive: Drive, avoids: bool) -> Drive {
    drive.avoidance = avoids.then(Avoidance::default);
    drive
}
