//! Sensors: shapes that collide with nothing, and report what overlaps them.
//!
//! After each step every sensor lists its visitors afresh, and the events are the difference from
//! its last list. So every begin gets one end whatever edits came between, and sleep plays no part.

mod crossings;
mod search;

use std::cmp::Ordering;

use crate::contact::ContactGraph;
use crate::id::ShapeId;
use crate::model::{EventBuffers, Model, SensorEvent, SweptPaths};
use crate::storage::{Scratch, fieldwise_clone, slot};
use crate::tasks::Workers;

/// A sensor, and a shape that it sees.
pub(crate) type Overlap = [ShapeId; 2];

#[derive(Debug, Default)]
pub(crate) struct Sensors {
    /// Every sensor, and those destroyed since the last step.
    pub all: Vec<ShapeId>,
    /// Those that have had a begin event and no end, in order.
    pub overlaps: Vec<Overlap>,
    /// The user data of the shapes destroyed since the last step.
    destroyed: Vec<(ShapeId, u64)>,
    current: Scratch<Vec<Overlap>>,
    /// Those that began on the way, though they may be over again.
    crossings: Scratch<Vec<Overlap>>,
}

fieldwise_clone!(Sensors: all, overlaps, destroyed, current, crossings);

impl Sensors {
    pub fn note_destroyed(&mut self, shape: ShapeId, user_data: u64) {
        if !self.is_idle() {
            self.destroyed.push((shape, user_data));
        }
    }

    /// A sensor's visitors as of the last step, in order.
    pub fn visitors(&self, sensor: ShapeId) -> impl Iterator<Item = ShapeId> {
        let from_sensor = &self.overlaps[self.overlaps.partition_point(|it| it[0] < sensor)..];
        from_sensor.iter().take_while(move |it| it[0] == sensor).map(|it| it[1])
    }

    /// Finds each sensor's visitors, and reports the changes.
    pub fn update(
        &mut self,
        workers: &Workers,
        model: &Model,
        graph: &mut ContactGraph,
        swept_paths: &SweptPaths,
        events: &mut EventBuffers,
    ) {
        if self.is_idle() {
            return;
        }
        let Self { all, overlaps, destroyed, current, crossings } = self;
        all.retain(|&sensor| model.shapes.ids.contains_key(sensor));
        all.sort_unstable_by_key(|&sensor| slot(sensor));
        graph.sensors.follow_bodies(all.iter().copied(), model);
        crossings::find(swept_paths, model, graph, crossings);

        current.clear();
        let (graph, crossings) = (&*graph, &crossings[..]);
        workers.collect(all.chunks(workers.part_len(all.len(), 32)), current, |sensors, found| {
            let skipped = crossings.partition_point(|it| it[0] < sensors[0]);
            let mut crossings = crossings[skipped..].iter().peekable();
            for &sensor in sensors {
                let start = found.len();
                search::find_visitors(sensor, model, graph, |visitor| {
                    found.push([sensor, visitor])
                });
                found.extend(std::iter::from_fn(|| crossings.next_if(|it| it[0] == sensor)));
                found[start..].sort_unstable_by_key(|it| slot(it[1]));
            }
        });
        current.dedup();

        destroyed.sort_unstable();
        let user_data = |shape| match destroyed.binary_search_by_key(&shape, |entry| entry.0) {
            Ok(found) => destroyed[found].1,
            Err(_) => model.shapes.info[shape].user_data,
        };
        report_changes(overlaps, current, events, |[sensor, visitor]| SensorEvent {
            sensor,
            visitor,
            sensor_user_data: user_data(sensor),
            visitor_user_data: user_data(visitor),
        });
        std::mem::swap(overlaps, current);
        destroyed.clear();
    }

    fn is_idle(&self) -> bool {
        self.all.is_empty() && self.overlaps.is_empty()
    }
}

/// Ends what is only in `old`, and begins what is only in `new`. Both are sorted.
fn report_changes(
    mut old: &[Overlap],
    mut new: &[Overlap],
    events: &mut EventBuffers,
    event: impl Fn(Overlap) -> SensorEvent,
) {
    while let ([was, older @ ..], [is, newer @ ..]) = (old, new) {
        // Most are unchanged, and equality is the cheaper test.
        match if was == is { Ordering::Equal } else { was.cmp(is) } {
            Ordering::Equal => (old, new) = (older, newer),
            Ordering::Less => {
                events.sensor_end.push(event(*was));
                old = older;
            }
            Ordering::Greater => {
                events.sensor_begin.push(event(*is));
                new = newer;
            }
        }
    }
    events.sensor_end.extend(old.iter().copied().map(&event));
    events.sensor_begin.extend(new.iter().copied().map(&event));
}
