//! Playing a scene against the clock.

use std::time::{Duration, Instant};

use physics::{Error, Transform};
use throng_scenes::Scene;

use crate::engines::Engine;
use crate::quality::Quality;

/// Quality is averaged over this many ticks at the end of a run.
const JUDGED_TICKS: u32 = 30;

/// The times of one run. All but the first tick's are means over the later ticks.
#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// The first tick, in which engines finish building the scene.
    pub first_tick: Duration,
    /// Steering every unit through the engine's public API.
    pub steering: Duration,
    /// The step.
    pub step: Duration,
    /// The phases of the step, if the engine reports them.
    pub phases: Vec<(&'static str, Duration)>,
}

impl Timing {
    /// What a game pays for a tick: steering and the step.
    pub fn tick(&self) -> Duration {
        self.steering + self.step
    }

    fn add_phases(&mut self, phases: Vec<(&'static str, Duration)>) {
        for (name, time) in phases {
            match self.phases.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += time,
                None => self.phases.push((name, time)),
            }
        }
    }

    fn divide_totals(&mut self, ticks: u32) {
        let phases = self.phases.iter_mut().map(|(_, time)| time);
        phases.chain([&mut self.steering, &mut self.step]).for_each(|time| *time /= ticks);
    }
}

/// One play of a scene in one engine.
pub struct Run {
    /// How long it took.
    pub timing: Timing,
    /// The last ticks' transforms. Judging them during the run would empty the engine's caches.
    ending: Vec<Vec<Transform>>,
}

impl Run {
    /// Builds `scene` and plays it for `ticks`, calling `after_tick` while the clock is stopped.
    pub fn play(
        engine: Engine,
        scene: &Scene,
        ticks: u32,
        workers: usize,
        mut after_tick: impl FnMut(),
    ) -> Result<Self, Error> {
        let mut contender = engine.load(scene, workers)?;
        let (mut timing, mut ending) = (Timing::default(), Vec::new());
        for tick in 0..ticks {
            let start = Instant::now();
            contender.control(scene, tick)?;
            let steered = Instant::now();
            contender.step()?;
            let stepped = Instant::now();

            if tick == 0 {
                timing.first_tick = stepped - start;
            } else {
                timing.steering += steered - start;
                timing.step += stepped - steered;
                timing.add_phases(contender.phases());
            }
            if ticks - tick <= JUDGED_TICKS {
                ending.push(contender.transforms()?);
            }
            after_tick();
        }
        timing.divide_totals(ticks.max(2) - 1);
        Ok(Self { timing, ending })
    }

    /// The quality of the run's last 30 ticks.
    pub fn quality(&self, scene: &Scene) -> Quality {
        let moments = self.ending.iter().map(|transforms| Quality::measure(scene, transforms));
        Quality::average(&moments.collect::<Vec<_>>())
    }
}
