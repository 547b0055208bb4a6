//! Sensors: shapes that collide with nothing, and report what overlaps them.
//!
//! After each step every sensor lists its visitors afresh, and the events are the difference from
//! its last list. So every begin gets one end whatever edits came between, and sleeping changes
//! nothing.

mod crossings;
mod search;

use crate::contact::{ContactGraph, PairTracker};
use crate::continuous::Paths;
use crate::id::ShapeId;
use crate::model::{EventBuffers, Model, SensorEvent};
use crate::storage::{Scratch, fieldwise_clone, slot};
use crate::tasks::Workers;
use crossings::{FastVisitors, SensorPath};

#[derive(Debug, Default)]
pub(crate) struct Sensors {
    /// Every sensor, and those destroyed since the last step.
    pub all: Vec<ShapeId>,
    /// Each sensor with each visitor that has had a begin event and no end, in order.
    pub overlaps: PairTracker,
    fast_visitors: Scratch<FastVisitors>,
}

fieldwise_clone!(Sensors: all, overlaps, fast_visitors);

impl Sensors {
    /// A sensor's visitors as of the last step, in order.
    pub fn visitors(&self, sensor: ShapeId) -> impl Iterator<Item = ShapeId> {
        let overlaps = &self.overlaps.reported;
        let from_sensor = &overlaps[overlaps.partition_point(|it| it[0] < sensor)..];
        from_sensor.iter().take_while(move |it| it[0] == sensor).map(|it| it[1])
    }

    /// Finds each sensor's visitors, and reports the changes.
    pub fn update(
        &mut self,
        workers: &Workers,
        model: &Model,
        ContactGraph { broad_phase, destroyed, .. }: &mut ContactGraph,
        paths: Paths<'_>,
        events: &mut EventBuffers,
    ) {
        if self.is_idle() {
            return;
        }
        let Self { all, overlaps, fast_visitors } = self;
        all.retain(|&sensor| model.shapes.ids.contains_key(sensor));
        all.sort_unstable_by_key(|&sensor| slot(sensor));
        broad_phase.sensors.follow_bodies(all.iter().copied(), model);
        let is_swept = model.settings.enable_continuous;
        if is_swept {
            fast_visitors.update(workers, paths, (model, &broad_phase.discs), all.len());
        }

        let current = overlaps.start_listing();
        let (broad_phase, fast_visitors) = (&*broad_phase, &**fast_visitors);
        workers.collect(all.chunks(workers.part_len(all.len(), 32)), current, |sensors, found| {
            for &sensor in sensors {
                let start = found.len();
                let path = || SensorPath::new(sensor, paths, fast_visitors, model);
                search::find_visitors(
                    sensor,
                    is_swept.then(path).flatten(),
                    model,
                    broad_phase,
                    |visitor| found.push([sensor, visitor]),
                );
                found[start..].sort_unstable_by_key(|it| slot(it[1]));
            }
        });
        current.dedup();

        let user_data = destroyed.user_data(&model.shapes);
        let (begins, ends) = (&mut events.sensor_begin, &mut events.sensor_end);
        overlaps.report_changes(begins, ends, |[sensor, visitor]| SensorEvent {
            sensor,
            visitor,
            sensor_user_data: user_data(sensor),
            visitor_user_data: user_data(visitor),
        });
    }

    fn is_idle(&self) -> bool {
        self.all.is_empty() && self.overlaps.reported.is_empty()
    }
}
