//! Playing a scene against the clock.

use std::time::Instant;

use physics::{Error, Transform};
use serde::{Deserialize, Serialize};
use throng_scenes::Scene;

use crate::engines::Engine;
use crate::memory::Baseline;
use crate::quality::Quality;
use crate::timing::Timing;

/// Quality is averaged over this many ticks at the end of a run.
const JUDGED_TICKS: u32 = 30;

/// How to play a scene once.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Run {
    /// What plays it.
    pub engine: Engine,
    /// The threads that a step may use.
    pub workers: usize,
    /// For how long.
    pub ticks: u32,
    /// Whether to judge its quality.
    pub judge: bool,
}

/// What a [`Run`] measured.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// How long it took.
    pub timing: Timing,
    /// The quality of the last 30 ticks, if it was judged.
    pub quality: Option<Quality>,
    /// The bytes that building and playing the scene added to the peak resident size of the process.
    /// It means something only for the first run in a process, and is known only on Linux.
    pub peak_memory: Option<u64>,
}

impl Run {
    /// Builds `scene` and plays it, calling `after_tick` while the clock is stopped.
    pub fn play(&self, scene: &Scene, mut after_tick: impl FnMut()) -> Result<Outcome, Error> {
        // Judging during the run would empty the engine's caches, so the last poses are kept. Their
        // room is filled now, so that it does not count as the engine's memory.
        let judged = if self.judge { self.ticks.min(JUDGED_TICKS) } else { 0 };
        let mut ending: Vec<_> =
            (0..judged).map(|_| vec![Transform::IDENTITY; scene.bodies.len()]).collect();
        let baseline = Baseline::now();

        let mut contender = self.engine.load(scene, self.workers)?;
        let mut timing = Timing::default();
        for tick in 0..self.ticks {
            let start = Instant::now();
            contender.control(scene, tick)?;
            let controlled = Instant::now();
            contender.step()?;
            let stepped = Instant::now();

            if tick == 0 {
                timing.first_tick = stepped - start;
            } else {
                timing.control += controlled - start;
                timing.step += stepped - controlled;
                timing.ticks.push(stepped - start);
                timing.add_phases(contender.phases());
            }
            if let Some(poses) = ending.get_mut((self.ticks - 1 - tick) as usize) {
                poses.truncate(contender.body_count());
                for (body, pose) in poses.iter_mut().enumerate() {
                    *pose = contender.transform(body)?;
                }
            }
            after_tick();
        }
        timing.finish();
        let peak_memory = baseline.and_then(|baseline| baseline.peak_growth());

        let moments: Vec<_> = ending.iter().map(|poses| Quality::measure(scene, poses)).collect();
        Ok(Outcome { timing, quality: self.judge.then(|| Quality::average(&moments)), peak_memory })
    }
}
