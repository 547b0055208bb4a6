//! The last step's events, as arrays that last until the next.
//!
//! Each kind is converted when it is first asked for. Moves and manifolds are read from the world
//! as it stands, so they are also converted before the first edit that could change them.

use std::sync::{MutexGuard, PoisonError};

use physics::ContactEvent;

use super::{World, in_box2d_order};
use crate::pointers::to_int;
use crate::types::*;

#[derive(Default)]
pub(super) struct Events {
    /// Which kinds have yet to be converted.
    pending: Pending,
    moves: Vec<b2BodyMoveEvent>,
    contact_begins: Vec<b2ContactBeginTouchEvent>,
    contact_ends: Vec<b2ContactEndTouchEvent>,
    hits: Vec<b2ContactHitEvent>,
    sensor_begins: Vec<b2SensorBeginTouchEvent>,
    sensor_ends: Vec<b2SensorEndTouchEvent>,
}

#[derive(Default)]
struct Pending {
    moves: bool,
    contacts: bool,
    sensors: bool,
}

impl World {
    fn events(&self) -> MutexGuard<'_, Events> {
        self.events.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Forgets the events. `has_new` says that a step has just made others.
    pub fn reset_events(&mut self, has_new: bool) {
        let mut events = self.events();
        events.pending = Pending { moves: has_new, contacts: has_new, sensors: has_new };
        events.moves.clear();
        events.contact_begins.clear();
        events.contact_ends.clear();
        events.hits.clear();
        events.sensor_begins.clear();
        events.sensor_ends.clear();
    }

    /// Converts the events that an edit could change.
    #[inline]
    pub fn capture_events(&mut self) {
        let pending = &self.events.get_mut().unwrap_or_else(PoisonError::into_inner).pending;
        if pending.moves || pending.contacts {
            self.body_events();
            self.contact_events();
        }
    }

    pub fn body_events(&self) -> b2BodyEvents {
        let Events { pending, moves, .. } = &mut *self.events();
        if std::mem::take(&mut pending.moves) {
            self.engine.moved_bodies().for_each(|it| {
                moves.push(b2BodyMoveEvent {
                    transform: it.transform.into(),
                    bodyId: self.body_id(it.body),
                    userData: it.user_data.into(),
                    fellAsleep: it.fell_asleep,
                });
            });
        }
        b2BodyEvents { moveEvents: moves.as_mut_ptr(), moveCount: to_int(moves.len()) }
    }

    pub fn contact_events(&self) -> b2ContactEvents {
        let Events { pending, contact_begins: begins, contact_ends: ends, hits, .. } =
            &mut *self.events();
        if std::mem::take(&mut pending.contacts) {
            let found = self.engine.contact_events();
            let ordered = |it: &ContactEvent| {
                in_box2d_order((it.shape_a, it.user_data_a), (it.shape_b, it.user_data_b))
            };
            begins.extend(found.begin().iter().map(ordered).map(|pair| {
                let [shapeIdA, shapeIdB] = pair.map(|it| self.shape_id(it));
                let manifold = self.manifold(pair).unwrap_or_default();
                b2ContactBeginTouchEvent { shapeIdA, shapeIdB, manifold }
            }));
            ends.extend(found.end().iter().map(ordered).map(|pair| {
                let [shapeIdA, shapeIdB] = pair.map(|it| self.shape_id(it));
                b2ContactEndTouchEvent { shapeIdA, shapeIdB }
            }));
            hits.extend(found.hit().iter().map(|it| {
                let pair =
                    in_box2d_order((it.shape_a, it.user_data_a), (it.shape_b, it.user_data_b));
                let [shapeIdA, shapeIdB] = pair.map(|it| self.shape_id(it));
                let normal = if pair[0] == it.shape_a { it.normal } else { -it.normal }.into();
                let (point, approachSpeed) = (it.point.into(), it.approach_speed);
                b2ContactHitEvent { shapeIdA, shapeIdB, point, normal, approachSpeed }
            }));
        }
        b2ContactEvents {
            beginEvents: begins.as_mut_ptr(),
            endEvents: ends.as_mut_ptr(),
            hitEvents: hits.as_mut_ptr(),
            beginCount: to_int(begins.len()),
            endCount: to_int(ends.len()),
            hitCount: to_int(hits.len()),
        }
    }

    pub fn sensor_events(&self) -> b2SensorEvents {
        let Events { pending, sensor_begins: begins, sensor_ends: ends, .. } = &mut *self.events();
        if std::mem::take(&mut pending.sensors) {
            let found = self.engine.sensor_events();
            begins.extend(found.begin().iter().map(|it| b2SensorBeginTouchEvent {
                sensorShapeId: self.shape_id(it.sensor),
                visitorShapeId: self.shape_id(it.visitor),
            }));
            ends.extend(found.end().iter().map(|it| b2SensorEndTouchEvent {
                sensorShapeId: self.shape_id(it.sensor),
                visitorShapeId: self.shape_id(it.visitor),
            }));
        }
        b2SensorEvents {
            beginEvents: begins.as_mut_ptr(),
            endEvents: ends.as_mut_ptr(),
            beginCount: to_int(begins.len()),
            endCount: to_int(ends.len()),
        }
    }
}
