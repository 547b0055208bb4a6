//! How long the ticks of a run took.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A slow tick is compared with this many on each side of it.
const NEIGHBORS: usize = 10;

/// The times of a run. Every field but `first_tick` excludes the first tick.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timing {
    /// The first tick, in which engines finish building the scene.
    pub first_tick: Duration,
    /// The mean of the game's part: steering, creating and destroying through the public API.
    pub control: Duration,
    /// The mean of the step.
    pub step: Duration,
    /// The mean of each phase of the step, if the engine reports them.
    pub phases: Vec<(String, Duration)>,
    /// The time of each tick.
    pub ticks: Vec<Duration>,
}

impl Timing {
    /// What a game pays for a tick: its own part and the step.
    pub fn tick(&self) -> Duration {
        self.control + self.step
    }

    /// Merges a repeat of the same run. Keeps the means of the faster one, and the best time of each
    /// tick. An engine does the same work in both, so any difference is noise.
    pub fn keep_best(&mut self, mut other: Self) {
        if other.tick() < self.tick() {
            std::mem::swap(self, &mut other);
        }
        self.first_tick = self.first_tick.min(other.first_tick);
        self.ticks.iter_mut().zip(other.ticks).for_each(|(best, time)| *best = time.min(*best));
    }

    /// Among the slowest 1% of ticks, the greatest ratio of one to the mean of the ten on each side.
    pub fn spike(&self) -> Option<f64> {
        let ticks = &self.ticks;
        let mut order: Vec<_> = (0..ticks.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(ticks[index]));
        let ratios = order[..ticks.len().div_ceil(100)].iter().filter_map(|&index| {
            let before = ticks[..index].iter().rev().take(NEIGHBORS);
            let around = before.chain(ticks[index + 1..].iter().take(NEIGHBORS));
            let mean = around.clone().sum::<Duration>().checked_div(around.count() as u32)?;
            Some(ticks[index].div_duration_f64(mean))
        });
        ratios.max_by(f64::total_cmp)
    }

    pub(crate) fn add_phases(&mut self, phases: Vec<(&str, Duration)>) {
        for (name, time) in phases {
            match self.phases.iter_mut().find(|(known, _)| known == name) {
                Some((_, total)) => *total += time,
                None => self.phases.push((name.into(), time)),
            }
        }
    }

    /// Turns totals into means.
    pub(crate) fn finish(&mut self) {
        let count = self.ticks.len().max(1) as u32;
        let phases = self.phases.iter_mut().map(|(_, time)| time);
        phases.chain([&mut self.control, &mut self.step]).for_each(|time| *time /= count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing(seconds: impl IntoIterator<Item = u64>) -> Timing {
        let ticks: Vec<_> = seconds.into_iter().map(Duration::from_secs).collect();
        let mut timing = Timing { step: ticks.iter().sum(), ticks, ..Timing::default() };
        timing.finish();
        timing
    }

    #[test]
    fn a_spike_is_measured_against_its_neighbours_alone() {
        let load = |tick| if tick < 100 { 1 } else { 4 };
        let spiky = timing((0..200).map(|tick| if tick == 150 { 12 } else { load(tick) }));
        assert_eq!(spiky.spike(), Some(3.0));
        assert_eq!(timing([7]).spike(), None);
    }

    #[test]
    fn a_spike_counts_only_if_every_run_has_it() {
        let mut best = timing([2, 14, 2, 6]);
        best.keep_best(timing([10, 2, 2, 6]));
        assert_eq!((best.tick().as_secs(), best.spike()), (5, Some(3.0)));
    }
}
