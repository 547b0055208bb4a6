//! Sensors: shapes that collide with nothing, and report what overlaps them.
//!
//! After each step every sensor lists its visitors afresh, and the events are the difference from
//! its last list. So every begin gets one end whatever edits came between, and sleeping changes
//! nothing. Round sensors search the index in [groups](group), and the others [one by one](search).

mod crossings;
mod group;
mod overlaps;
mod search;

use std::ops::Range;

use crate::broad_phase::BroadPhase;
use crate::contact::{ContactGraph, sort_key};
use crate::continuous::Paths;
use crate::id::ShapeId;
use crate::model::{EventBuffers, Model, SensorEvent};
use crate::storage::{Scratch, fieldwise_clone};
use crate::tasks::Workers;
use crossings::{FastVisitors, SensorMotion};
use group::GroupSearch;
use overlaps::Findings;
pub(crate) use overlaps::{Overlap, Overlaps};

/// The fewest sensors that are worth passing to another thread.
const MIN_SENSORS_PER_TASK: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Sensors {
    pub overlaps: Overlaps,
    buffers: Scratch<Buffers>,
}

fieldwise_clone!(Sensors: overlaps, buffers);

#[derive(Debug, Default)]
struct Buffers {
    fast_visitors: FastVisitors,
    /// By round sensor.
    motions: Vec<SensorMotion>,
    /// One of each for every task.
    searches: Vec<GroupSearch>,
    findings: Vec<Findings>,
    changes: Vec<Overlap>,
}

/// What the searches of a step read.
#[derive(Clone, Copy)]
struct Scene<'a> {
    model: &'a Model,
    broad_phase: &'a BroadPhase,
    paths: Paths<'a>,
    fast_visitors: &'a FastVisitors,
    /// The overlaps of the last step.
    last: &'a Overlaps,
}

impl Sensors {
    /// Finds each sensor's visitors, and reports the changes.
    pub fn update(
        &mut self,
        workers: &Workers,
        model: &Model,
        ContactGraph { broad_phase, destroyed, .. }: &mut ContactGraph,
        paths: Paths<'_>,
        events: &mut EventBuffers,
    ) {
        if broad_phase.sensors.len() == 0 && self.overlaps.is_empty() {
            return;
        }
        let Buffers { fast_visitors, motions, .. } = &mut *self.buffers;
        fast_visitors.update(workers, paths, model, broad_phase);
        let BroadPhase { sensors, discs, .. } = &mut *broad_phase;
        sensors.update_leaves(model);
        sensors.round.update(workers, &model.bodies, motions, |body, radius| {
            SensorMotion::of_round(body, radius, paths, (model, discs), fast_visitors)
        });
        self.search(workers, model, broad_phase, paths);

        let Buffers { findings, changes, .. } = &mut *self.buffers;
        self.overlaps.replace(findings);
        let user_data = destroyed.user_data(&model.shapes);
        let mut report = |events: &mut Vec<_>, list: fn(&mut Findings) -> &mut Vec<Overlap>| {
            findings.iter_mut().for_each(|found| changes.append(list(found)));
            changes.sort_unstable_by_key(sort_key);
            events.extend(changes.drain(..).map(|[sensor, visitor]| SensorEvent {
                sensor,
                visitor,
                sensor_user_data: user_data(sensor),
                visitor_user_data: user_data(visitor),
            }));
        };
        report(&mut events.sensor_begin, |found| &mut found.begins);
        report(&mut events.sensor_end, |found| &mut found.ends);
    }

    /// Fills the findings. Each task takes a share of the round sensors and a share of the others.
    fn search(&mut self, workers: &Workers, model: &Model, broad_phase: &BroadPhase, paths: Paths) {
        let Buffers { fast_visitors, motions, searches, findings, .. } = &mut *self.buffers;
        let scene = Scene { model, broad_phase, paths, fast_visitors, last: &self.overlaps };
        let index = &broad_phase.sensors;
        let task_count = workers.part_count().min(index.len().div_ceil(MIN_SENSORS_PER_TASK));
        let kept_count = task_count.max(findings.len()).max(self.overlaps.part_count());
        searches.resize_with(kept_count, GroupSearch::default);
        findings.resize_with(kept_count, Findings::default);

        let tasks = (0..task_count).zip(searches.iter_mut().zip(findings));
        workers.each(tasks, |(task, (search, found))| {
            search.run(scene, share(index.round.all().len(), task, task_count), motions, found);
            for leaf in &index.leaves()[share(index.leaves().len(), task, task_count)] {
                search::find_visitors(leaf.sensor, scene, &mut search.visitors);
                found.add(leaf.sensor, &search.visitors, scene.last);
            }
        });
    }
}

/// One of `count` nearly equal parts of `0..len`.
fn share(len: usize, part: usize, count: usize) -> Range<usize> {
    let part_len = len.div_ceil(count);
    len.min(part * part_len)..len.min((part + 1) * part_len)
}

fn sort_and_dedup(visitors: &mut Vec<ShapeId>) {
    visitors.sort_unstable();
    visitors.dedup();
}
