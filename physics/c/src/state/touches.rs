//! Begin and end events at the times that Box2D gives them.
//!
//! The engine reports how the touching pairs differ from one step to the next. Box2D's events follow
//! the life of its contacts, which differs in three ways:
//!
//! - Some edits destroy a shape's contacts. A pair that goes on touching ends and begins again.
//! - The ends that edits cause come with the next step, even one of no length.
//! - Whether a contact has events is settled when it is made.

use std::collections::BTreeSet;
use std::mem::take;

use physics::{BodyId, ContactEvent, ShapeId};
use serde::{Deserialize, Serialize};

use super::{World, in_box2d_order};
use crate::error::Result;

/// The bits of two shapes' ids, in the engine's order.
type Pair = [u64; 2];

fn bits(pair: [ShapeId; 2]) -> Pair {
    pair.map(ShapeId::to_bits)
}

fn keys([a, b]: Pair) -> Option<[ShapeId; 2]> {
    Some([ShapeId::from_bits(a)?, ShapeId::from_bits(b)?])
}

/// Where C's events depart from the engine's. It is empty unless an edit has made them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Touches {
    /// The shapes whose contacts have been destroyed since the last step.
    restarted: BTreeSet<u64>,
    /// The pairs that have had their end event ahead of the engine's.
    ended: BTreeSet<Pair>,
    /// The shapes whose events are off to C, and on in the engine so that their contacts still end.
    silenced: BTreeSet<u64>,
    /// The pairs that were touching when their events were turned on, since the last step.
    overlooked: BTreeSet<Pair>,
    /// The pairs whose begin was withheld, and whose end will be.
    withheld: BTreeSet<Pair>,
    /// The overlaps of the sensors destroyed since the last step, and those that have had their end.
    lost_overlaps: BTreeSet<Pair>,
    ended_overlaps: BTreeSet<Pair>,
}

/// A step's events, in place of the engine's. Each pair is in Box2D's order.
#[derive(Default)]
pub(super) struct Amended {
    pub begins: Vec<[ShapeId; 2]>,
    pub ends: Vec<[ShapeId; 2]>,
    pub sensor_ends: Vec<[ShapeId; 2]>,
}

pub(super) fn ordered_event(event: &ContactEvent) -> [ShapeId; 2] {
    in_box2d_order((event.shape_a, event.user_data_a), (event.shape_b, event.user_data_b))
}

impl World {
    /// Ends a shape's contacts. Those that still touch begin again in the next step.
    pub fn restart_contacts(&mut self, shape: ShapeId) {
        self.records.touches.restarted.insert(shape.to_bits());
    }

    pub fn restart_contacts_of(&mut self, body: BodyId) -> Result {
        let shapes = self.engine.body(body)?.shapes();
        self.records.touches.restarted.extend(shapes.map(|it| it.id().to_bits()));
        Ok(())
    }

    /// Call it before a shape is destroyed.
    pub fn note_destruction(&mut self, shape: ShapeId) -> Result {
        let touches = &mut self.records.touches;
        touches.silenced.remove(&shape.to_bits());
        let visitors = self.engine.shape(shape)?.sensor_overlaps();
        touches.lost_overlaps.extend(visitors.map(|it| bits([shape, it])));
        Ok(())
    }

    pub fn has_contact_events(&self, shape: ShapeId) -> bool {
        self.engine.shape(shape).is_ok_and(|it| it.are_contact_events_enabled())
            && !self.records.touches.silenced.contains(&shape.to_bits())
    }

    /// Turns a shape's events on or off, for the contacts that it has yet to make.
    pub fn enable_contact_events(&mut self, key: ShapeId, enable: bool) -> Result {
        if self.has_contact_events(key) == enable {
            return Ok(());
        }
        let (shape, touches) = (self.engine.shape(key)?, &mut self.records.touches);
        if !enable && shape.contacts().next().is_some() {
            touches.silenced.insert(key.to_bits());
            return Ok(());
        }
        touches.silenced.remove(&key.to_bits());
        if !shape.are_contact_events_enabled() {
            let others = shape.contacts().map(|it| it.other_shape);
            touches.overlooked.extend(others.map(|it| bits([key.min(it), key.max(it)])));
        }
        self.records.lists_points |= enable;
        self.engine
            .keep_asleep(|it| it.shape_mut(key).map(|mut it| it.enable_contact_events(enable)))?;
        Ok(())
    }

    /// Whether Box2D would have destroyed the contact of two shapes since the last step.
    pub(super) fn is_contact_destroyed(&self, pair: [ShapeId; 2]) -> bool {
        let body_of = |shape| self.engine.body(self.engine.shape(shape).ok()?.body()).ok();
        let [Some(mut a), Some(mut b)] = pair.map(body_of) else { return true };
        if a.joints().len() > b.joints().len() {
            (a, b) = (b, a);
        }
        self.is_restarted(bits(pair))
            || a.joints()
                .any(|it| !it.collide_connected() && [it.body_a(), it.body_b()].contains(&b.id()))
    }

    fn is_restarted(&self, pair: Pair) -> bool {
        pair.iter().any(|it| self.records.touches.restarted.contains(it))
    }

    /// Either shape may be destroyed.
    fn ordered(&self, pair: [ShapeId; 2]) -> [ShapeId; 2] {
        let [a, b] = pair.map(|it| (it, self.records.shapes[it].form.rank(false)));
        in_box2d_order(a, b)
    }

    /// Before a step, the ends that edits have caused and that the engine would not give in it. `None`
    /// if the engine's events will do as they are.
    pub(super) fn early_ends(&mut self, advances: bool) -> Option<Amended> {
        if advances && self.records.touches == Touches::default() {
            return None;
        }
        let mut events = Amended::default();
        if !advances || !self.records.touches.restarted.is_empty() {
            for pair in self.engine.pairs_awaiting_end() {
                let key = bits(pair);
                let is_over =
                    if advances { self.is_restarted(key) } else { self.is_contact_destroyed(pair) };
                let Touches { ended, withheld, .. } = &mut self.records.touches;
                if is_over && ended.insert(key) && !withheld.remove(&key) {
                    events.ends.push(self.ordered(pair));
                }
            }
        }
        let touches = &mut self.records.touches;
        let lost = take(&mut touches.lost_overlaps);
        if !advances {
            events.sensor_ends.extend(lost.iter().copied().filter_map(keys));
            touches.ended_overlaps.extend(lost);
        }
        Some(events)
    }

    /// After a step that has advanced the world, adds the engine's events to its early ends.
    pub(super) fn amend_events(&mut self, events: &mut Amended) {
        let (found, touches) = (self.engine.contact_events(), &mut self.records.touches);
        let pair_of = |event: &ContactEvent| bits([event.shape_a, event.shape_b]);
        let is_new = |event: &&ContactEvent| {
            !touches.ended.remove(&pair_of(event)) && !touches.withheld.remove(&pair_of(event))
        };
        events.ends.extend(found.end().iter().filter(is_new).map(ordered_event));

        let given = take(&mut touches.ended_overlaps);
        let ends = self.engine.sensor_events().end().iter().map(|it| [it.sensor, it.visitor]);
        events.sensor_ends.extend(ends.filter(|&it| !given.contains(&bits(it))));

        // What is left of `ended` has gone on touching.
        let (again, overlooked) = (take(&mut touches.ended), take(&mut touches.overlooked));
        for pair in found.begin().iter().map(pair_of).chain(again).filter_map(keys) {
            let is_new = !overlooked.contains(&bits(pair)) || self.is_restarted(bits(pair));
            if is_new && pair.iter().any(|&it| self.has_contact_events(it)) {
                events.begins.push(self.ordered(pair));
            } else {
                self.records.touches.withheld.insert(bits(pair));
            }
        }
        self.records.touches.restarted.clear();
    }
}
