//! Sensors: shapes that collide with nothing, and report what overlaps them.
//!
//! After each step every sensor lists its visitors afresh, and the events are the difference from
//! its last list. So every begin gets one end whatever edits came between, and sleep plays no part.

mod crossings;
mod search;

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::contact::ContactGraph;
use crate::id::ShapeId;
use crate::model::{EventBuffers, Model, Passages, SensorEvent};
use crate::storage::{Scratch, slot};

#[derive(Clone, Debug, Default)]
pub(crate) struct Sensors {
    /// Each sensor's visitors, in the order of their ids. A destroyed sensor stays until the next
    /// step has ended its overlaps.
    pub visitors: BTreeMap<ShapeId, Vec<ShapeId>>,
    /// The user data of the shapes destroyed since the last step.
    destroyed: BTreeMap<ShapeId, u64>,
    found: Scratch<Vec<ShapeId>>,
    /// A sensor and a shape that met on the way, though they may be apart again.
    crossings: Scratch<Vec<[ShapeId; 2]>>,
}

impl Sensors {
    pub fn note_destroyed(&mut self, shape: ShapeId, user_data: u64) {
        if !self.visitors.is_empty() {
            self.destroyed.insert(shape, user_data);
        }
    }

    /// Finds each sensor's visitors, and reports the changes.
    pub fn update(
        &mut self,
        model: &Model,
        graph: &mut ContactGraph,
        passages: &Passages,
        events: &mut EventBuffers,
    ) {
        let Self { visitors, destroyed, found, crossings } = self;
        if visitors.is_empty() {
            return;
        }
        let is_live = |shape| model.shapes.ids.contains_key(shape);
        graph.sensors.follow_bodies(visitors.keys().copied().filter(|&it| is_live(it)), model);
        crossings::find(passages, model, graph, crossings);
        let mut crossings = crossings.iter().peekable();

        let user_data = |shape| match destroyed.get(&shape) {
            Some(&user_data) => user_data,
            None => model.shapes.info[shape].user_data,
        };
        visitors.retain(|&sensor, known| {
            found.clear();
            if is_live(sensor) {
                search::find_visitors(sensor, model, graph, found);
            }
            while let Some(&[_, visitor]) = crossings.next_if(|pair| pair[0] == sensor) {
                found.push(visitor);
            }
            found.sort_unstable_by_key(|&visitor| slot(visitor));
            found.dedup();
            if **found != *known {
                report_changes(known, found, events, |visitor| SensorEvent {
                    sensor,
                    visitor,
                    sensor_user_data: user_data(sensor),
                    visitor_user_data: user_data(visitor),
                });
                known.clone_from(found);
            }
            is_live(sensor)
        });
        destroyed.clear();
    }
}

/// Ends what is only in `old`, and begins what is only in `new`. Both are sorted.
fn report_changes(
    mut old: &[ShapeId],
    mut new: &[ShapeId],
    events: &mut EventBuffers,
    event: impl Fn(ShapeId) -> SensorEvent,
) {
    while let ([was, older @ ..], [is, newer @ ..]) = (old, new) {
        match was.cmp(is) {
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
