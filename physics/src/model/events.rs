//! What a step reports.

use glam::Vec2;

use super::{JointEvent, SensorEvent, Shapes, SolvedPoints, SweptContact};
use crate::id::{BodyId, ShapeId};
use crate::math::Transform;
use crate::storage::fieldwise_clone;

/// Two shapes began or ended touching. Touching includes gaps of up to 2 cm.
///
/// `shape_a` is the lesser id. In an end event either shape may be destroyed already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "b2ContactBeginTouchEvent", alias = "b2ContactEndTouchEvent")]
pub struct ContactEvent {
    /// The first shape.
    pub shape_a: ShapeId,
    /// The second shape.
    pub shape_b: ShapeId,
    /// The first shape's user data.
    pub user_data_a: u64,
    /// The second shape's user data.
    pub user_data_b: u64,
}

impl ContactEvent {
    /// This event with a shape whose user data passes `is_wanted` as the first, if either's does.
    #[must_use]
    pub fn seen_from(self, mut is_wanted: impl FnMut(u64) -> bool) -> Option<Self> {
        if is_wanted(self.user_data_a) {
            return Some(self);
        }
        is_wanted(self.user_data_b).then_some(Self {
            shape_a: self.shape_b,
            shape_b: self.shape_a,
            user_data_a: self.user_data_b,
            user_data_b: self.user_data_a,
        })
    }
}

/// Two shapes collided faster than the world's hit threshold. `shape_a` is the lesser id.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2ContactHitEvent")]
pub struct HitEvent {
    /// The first shape.
    pub shape_a: ShapeId,
    /// The second shape.
    pub shape_b: ShapeId,
    /// The first shape's user data.
    pub user_data_a: u64,
    /// The second shape's user data.
    pub user_data_b: u64,
    /// Where they met.
    pub point: Vec2,
    /// The unit normal, from the first shape to the second.
    pub normal: Vec2,
    /// How fast they were closing along the normal, in m/s.
    pub approach_speed: f32,
}

impl HitEvent {
    /// This event with a shape whose user data passes `is_wanted` as the first, if either's does.
    /// The normal then points away from that shape.
    #[must_use]
    pub fn seen_from(self, mut is_wanted: impl FnMut(u64) -> bool) -> Option<Self> {
        if is_wanted(self.user_data_a) {
            return Some(self);
        }
        is_wanted(self.user_data_b).then_some(Self {
            shape_a: self.shape_b,
            shape_b: self.shape_a,
            user_data_a: self.user_data_b,
            user_data_b: self.user_data_a,
            normal: -self.normal,
            ..self
        })
    }

    /// Puts the shapes in order. `normal` points from the first given to the second.
    pub(crate) fn new(
        [a, b]: [ShapeId; 2],
        shapes: &Shapes,
        point: Vec2,
        normal: Vec2,
        approach_speed: f32,
    ) -> Self {
        let (shape_a, shape_b, normal) = if a < b { (a, b, normal) } else { (b, a, -normal) };
        let [user_data_a, user_data_b] = [shape_a, shape_b].map(|id| shapes.info[id].user_data);
        Self { shape_a, shape_b, user_data_a, user_data_b, point, normal, approach_speed }
    }
}

/// Where a body is after a step in which it was awake.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "b2BodyMoveEvent")]
pub struct BodyMove {
    /// The body.
    pub body: BodyId,
    /// The body's user data.
    pub user_data: u64,
    /// The body's origin and rotation.
    pub transform: Transform,
    /// Whether the body has just fallen asleep, and will not be listed again until it wakes.
    pub fell_asleep: bool,
}

/// A body that a step refused to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoppedBody {
    /// The body.
    pub body: BodyId,
    /// The body's user data.
    pub user_data: u64,
    /// Why it was stopped.
    pub cause: StopCause,
}

/// Why a step stopped a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopCause {
    /// Its centre of mass would have gone more than 10⁶ m from the origin along an axis. It has
    /// been disabled: destroy it, or move it back and enable it.
    OutOfBounds,
    /// The forces on it were too great for the solver's `f32`. It is still enabled.
    Overflow,
    /// Static shapes have been built over it, and there is no open place to move it to. It is still
    /// enabled: destroy it, move it, or remove what holds it.
    Buried,
}

/// The contact events of the last step, with those caused by the edits before it.
///
/// Each list is in the order of its shape ids. Every begin event gets exactly one end event.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "b2ContactEvents")]
pub struct ContactEvents<'w>(pub(crate) &'w EventBuffers);

impl<'w> ContactEvents<'w> {
    /// The pairs that began touching, of which either shape asks for contact events.
    pub fn begin(&self) -> &'w [ContactEvent] {
        &self.0.contact_begin
    }

    /// The pairs that ended touching, for whatever reason.
    pub fn end(&self) -> &'w [ContactEvent] {
        &self.0.contact_end
    }

    /// The fast collisions, of which either shape asks for hit events.
    pub fn hit(&self) -> &'w [HitEvent] {
        &self.0.hits
    }
}

#[derive(Debug, Default)]
pub(crate) struct EventBuffers {
    pub contact_begin: Vec<ContactEvent>,
    pub contact_end: Vec<ContactEvent>,
    pub hits: Vec<HitEvent>,
    pub sensor_begin: Vec<SensorEvent>,
    pub sensor_end: Vec<SensorEvent>,
    pub joints: Vec<JointEvent>,
    pub fell_asleep: Vec<BodyId>,
    pub stopped: Vec<StoppedBody>,
    pub swept_contacts: Vec<SweptContact>,
    /// The shapes of each of those, both ways round and in order.
    pub swept_pairs: Vec<[ShapeId; 2]>,
    /// These outlast [`Self::clear`], as contacts outlast a step of no length.
    pub solved_points: SolvedPoints,
}

fieldwise_clone!(
    EventBuffers: contact_begin, contact_end, hits, sensor_begin, sensor_end, joints, fell_asleep,
    stopped, swept_contacts, swept_pairs, solved_points
);

impl EventBuffers {
    pub fn clear(&mut self) {
        self.contact_begin.clear();
        self.contact_end.clear();
        self.hits.clear();
        self.sensor_begin.clear();
        self.sensor_end.clear();
        self.joints.clear();
        self.fell_asleep.clear();
        self.stopped.clear();
        self.swept_contacts.clear();
        self.swept_pairs.clear();
    }
}
