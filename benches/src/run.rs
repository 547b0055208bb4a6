//! One timed run of a scene.

use std::time::Instant;

use physics::{Error, Transform};
use serde::{Deserialize, Serialize};
use throng_scenes::Scene;

use crate::engines::Engine;
use crate::memory::ResidentSize;
use crate::quality::Quality;
use crate::timing::Timing;

/// Quality is averaged over this many ticks at the end of a run.
const QUALITY_TICKS: u32 = 30;

/// How to play a scene once.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Run {
    /// The engine to play it in.
    pub engine: Engine,
    /// The threads that a step may use.
    pub workers: usize,
    /// The number of ticks to play.
    pub ticks: u32,
    /// Whether to measure its quality.
    pub judge: bool,
}

/// What a [`Run`] measured.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// How long it took.
    pub timing: Timing,
    /// The quality of the last 30 ticks, if it was measured.
    pub quality: Option<Quality>,
    /// The bytes that building and playing the scene added to the peak resident size of the process.
    /// It means something only for the first run in a process, and is known only on Linux.
    pub peak_memory: Option<u64>,
}

impl Run {
    /// Builds `scene` and plays it, calling `after_tick` outside the timed part of each tick.
    pub fn play(&self, scene: &Scene, mut after_tick: impl FnMut()) -> Result<Outcome, Error> {
        // Measuring quality during the run would evict the engine's data from the caches, so the last
        // poses are recorded. Their buffers are written now, so that they are resident already and do
        // not count as the engine's memory.
        let recorded = if self.judge { self.ticks.min(QUALITY_TICKS) } else { 0 };
        let mut last_poses: Vec<_> =
            (0..recorded).map(|_| vec![Transform::IDENTITY; scene.bodies.len()]).collect();
        let initial_size = ResidentSize::now();

        let mut simulation = self.engine.load(scene, self.workers)?;
        let mut timing = Timing::default();
        for tick in 0..self.ticks {
            let start = Instant::now();
            simulation.control(scene, tick)?;
            let controlled = Instant::now();
            simulation.step()?;
            let stepped = Instant::now();

            if tick == 0 {
                timing.first_tick = stepped - start;
            } else {
                timing.control += controlled - start;
                timing.step += stepped - controlled;
                timing.ticks.push(stepped - start);
                timing.add_phases(simulation.phases());
            }
            if let Some(poses) = last_poses.get_mut((self.ticks - 1 - tick) as usize) {
                poses.truncate(simulation.body_count());
                for (body, pose) in poses.iter_mut().enumerate() {
                    *pose = simulation.transform(body)?;
                }
            }
            after_tick();
        }
        timing.finish();
        let peak_memory = initial_size.and_then(|size| size.peak_growth());

        let samples: Vec<_> =
            last_poses.iter().map(|poses| Quality::measure(scene, poses)).collect();
        Ok(Outcome { timing, quality: self.judge.then(|| Quality::average(&samples)), peak_memory })
    }
}
