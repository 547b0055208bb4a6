//! Begin and end events, as the difference between two steps' lists of touching shapes.
//!
//! The lists hold shape ids and nothing of how the pair was found. So every begin gets one end,
//! whatever edits came between, and a body changes paths without an event.

use std::cmp::Ordering;

use super::{ContactGraph, ShapePair, ordered, sort_key};
use crate::id::ShapeId;
use crate::model::{BodyFlags, ContactEvent, EventBuffers, Model, ShapeFlags, Shapes};
use crate::storage::{Scratch, fieldwise_clone};

#[derive(Debug, Default)]
pub(crate) struct Touches {
    /// The pairs that have had a begin event and no end. Those asleep are with their islands.
    pub reported: Vec<ShapePair>,
    /// The user data of the shapes destroyed since the last step.
    pub destroyed: Vec<(ShapeId, u64)>,
    current: Scratch<Vec<ShapePair>>,
}

fieldwise_clone!(Touches: reported, destroyed, current);

impl Touches {
    pub fn note_destroyed(&mut self, shape: ShapeId, user_data: u64) {
        self.destroyed.push((shape, user_data));
    }

    fn report_changes(&mut self, shapes: &Shapes, events: &mut EventBuffers) {
        self.current.sort_unstable_by_key(sort_key);
        self.reported.sort_unstable_by_key(sort_key);
        self.destroyed.sort_unstable();
        let user_data = |shape| match self.destroyed.binary_search_by_key(&shape, |entry| entry.0) {
            Ok(found) => self.destroyed[found].1,
            Err(_) => shapes.info[shape].user_data,
        };
        let event = |&[shape_a, shape_b]: &ShapePair| ContactEvent {
            shape_a,
            shape_b,
            user_data_a: user_data(shape_a),
            user_data_b: user_data(shape_b),
        };

        let (mut old, mut new) = (self.reported.iter().peekable(), self.current.iter().peekable());
        while let (Some(&was), Some(&is)) = (old.peek(), new.peek()) {
            match sort_key(was).cmp(&sort_key(is)) {
                Ordering::Equal if was == is => _ = (old.next(), new.next()),
                Ordering::Greater => events.contact_begin.extend(new.next().map(event)),
                // Equal keys with other ids: a slot has been reused.
                _ => events.contact_end.extend(old.next().map(event)),
            }
        }
        events.contact_end.extend(old.map(event));
        events.contact_begin.extend(new.map(event));

        std::mem::swap(&mut self.reported, &mut self.current);
        self.destroyed.clear();
    }
}

impl ContactGraph {
    /// Reports the pairs that have begun or ended touching since the last call.
    pub fn report_touches(&mut self, model: &Model, events: &mut EventBuffers) {
        let current = &mut *self.touches.current;
        current.clear();
        if model.shapes.flags_in_use.contains(ShapeFlags::CONTACT_EVENTS) {
            let contacts = self.contacts.touching().map(|(_, contact)| contact);
            let wanted = contacts.filter(|it| it.flags.contains(ShapeFlags::CONTACT_EVENTS));
            current.extend(wanted.map(|contact| contact.shapes));
        }
        if self.discs.needs.contains(BodyFlags::CONTACT_EVENTS) {
            for (pair, _) in self.disc_pairs.iter() {
                let [a, b] = pair.map(|index| self.discs.grid.items()[index as usize]);
                let flags = model.bodies.motion[a.body].flags | model.bodies.motion[b.body].flags;
                if flags.contains(BodyFlags::CONTACT_EVENTS) {
                    current.push(ordered(a.shape, b.shape));
                }
            }
        }
        self.touches.report_changes(&model.shapes, events);
    }
}
