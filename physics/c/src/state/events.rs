//! The last step's events, as arrays that last until the next.
//!
//! Each kind is converted when it is first asked for. Moves and manifolds are read from the world
//! as it stands, so they are also converted before the first edit that could change them.

use std::sync::{MutexGuard, PoisonError};

use physics::{BodyId, ShapeId};

use super::touches::{Amended, ordered_event};
use super::{World, in_box2d_order};
use crate::pointers::to_int;
use crate::types::*;

#[derive(Default)]
pub(super) struct Events {
    /// Which kinds have yet to be converted.
    pending: Pending,
    amended: Option<Amended>,
    /// The bodies that C saw as asleep before the step, though they took part in it. In order.
    sleepers: Vec<BodyId>,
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

    /// The sleepers that the engine will step once more, as they have been edited. In order.
    pub(super) fn edited_sleepers(&self) -> Vec<BodyId> {
        // Any edit that could make one has converted the moves, apart from a servo's.
        if self.events().pending.moves && self.records.servos.is_empty() {
            return Vec::new();
        }
        let stepped = self.engine.moved_bodies().filter(|it| !it.fell_asleep).map(|it| it.body);
        let is_asleep = |&body: &BodyId| self.engine.body(body).is_ok_and(|it| !it.is_awake());
        let mut sleepers: Vec<_> = stepped.filter(is_asleep).collect();
        sleepers.sort_unstable();
        sleepers
    }

    /// Takes note that a step has made events.
    pub(super) fn offer_events(
        &mut self,
        moves: bool,
        amended: Option<Amended>,
        sleepers: Vec<BodyId>,
    ) {
        let mut events = self.events();
        events.pending = Pending { moves, contacts: true, sensors: true };
        (events.amended, events.sleepers) = (amended, sleepers);
    }

    pub fn forget_events(&mut self) {
        let mut events = self.events();
        events.pending = Pending::default();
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
        let Events { pending, moves, sleepers, .. } = &mut *self.events();
        if std::mem::take(&mut pending.moves) {
            self.engine.moved_bodies().for_each(|it| {
                if it.fell_asleep && sleepers.binary_search(&it.body).is_ok() {
                    return;
                }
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
        let Events { pending, amended, contact_begins: begins, contact_ends: ends, hits, .. } =
            &mut *self.events();
        if std::mem::take(&mut pending.contacts) {
            let found = self.engine.contact_events();
            let begin = |pair: [ShapeId; 2]| {
                let [shapeIdA, shapeIdB] = pair.map(|it| self.shape_id(it));
                let manifold = self.initial_manifold(pair).unwrap_or_default();
                b2ContactBeginTouchEvent { shapeIdA, shapeIdB, manifold }
            };
            let end = |pair: [ShapeId; 2]| {
                let [shapeIdA, shapeIdB] = pair.map(|it| self.shape_id(it));
                b2ContactEndTouchEvent { shapeIdA, shapeIdB }
            };
            if let Some(amended) = amended {
                begins.extend(amended.begins.iter().copied().map(begin));
                ends.extend(amended.ends.iter().copied().map(end));
            } else {
                begins.extend(found.begin().iter().map(ordered_event).map(begin));
                ends.extend(found.end().iter().map(ordered_event).map(end));
            }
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
        let Events { pending, amended, sensor_begins: begins, sensor_ends: ends, .. } =
            &mut *self.events();
        if std::mem::take(&mut pending.sensors) {
            let found = self.engine.sensor_events();
            begins.extend(found.begin().iter().map(|it| b2SensorBeginTouchEvent {
                sensorShapeId: self.shape_id(it.sensor),
                visitorShapeId: self.shape_id(it.visitor),
            }));
            let end = |pair: [ShapeId; 2]| {
                let [sensorShapeId, visitorShapeId] = pair.map(|it| self.shape_id(it));
                b2SensorEndTouchEvent { sensorShapeId, visitorShapeId }
            };
            match amended {
                Some(amended) => ends.extend(amended.sensor_ends.iter().copied().map(end)),
                None => ends.extend(found.end().iter().map(|it| end([it.sensor, it.visitor]))),
            }
        }
        b2SensorEvents {
            beginEvents: begins.as_mut_ptr(),
            endEvents: ends.as_mut_ptr(),
            beginCount: to_int(begins.len()),
            endCount: to_int(ends.len()),
        }
    }
}
