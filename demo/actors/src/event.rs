//! What the engine and the navigator tell an actor.

use physics::{BodyId, ShapeId, Vec2};
use serde::Serialize;
use throng_nav::StopEvent;

use crate::digest::{Digest, Section};
use crate::error::Result;
use crate::search::SearchResult;

/// Something that happened to an actor's body in the last tick. An actor gets them in the order of
/// these variants.
///
/// As in the engine, a contact, hit or sensor event needs its flag in the `ShapeDef`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The navigator has stopped steering it: it has arrived, come as near as it can, given up, or
    /// lost its drive.
    Stopped(StopEvent),
    /// One of its shapes no longer touches another.
    ContactEnd(Touch),
    /// A shape has left one of its sensors.
    SensorEnd(Touch),
    /// One of its shapes has begun to touch another.
    ContactBegin(Touch),
    /// A shape has entered one of its sensors.
    SensorBegin(Touch),
    /// One of its shapes has hit another at speed.
    Hit(Hit),
    /// The answer to [`Context::find_target`](crate::Context::find_target).
    Target(SearchResult),
}

/// One of an actor's shapes, and another that it has met or left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    /// The actor's own shape. In an end event it may have been destroyed.
    pub shape: ShapeId,
    /// The other shape.
    pub other_shape: ShapeId,
    /// The other shape's body. If that shape has been destroyed, this is an id that names nothing.
    pub other_body: BodyId,
}

/// A collision that was faster than the world's hit threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The two shapes.
    pub touch: Touch,
    /// Where they met.
    pub point: Vec2,
    /// The unit normal, from the actor's shape to the other.
    pub normal: Vec2,
    /// How fast they were closing, in m/s.
    pub approach_speed: f32,
}

impl Event {
    /// Adds every field to the hash. None follows from the physics world, as its shapes may be gone.
    pub(crate) fn hash(&self, key: impl Serialize, digest: &mut Digest) -> Result {
        let ids = |Touch { shape, other_shape, other_body }| (shape, other_shape, other_body);
        let (section, variant) = (Section::Event, |name: &'static str| (&key, name));
        match *self {
            Self::Stopped(it) => {
                let fields = (it.body, it.order.to_bits(), it.outcome as u8);
                digest.add(section, variant("Stopped"), &fields)
            }
            Self::ContactEnd(touch) => digest.add(section, variant("ContactEnd"), &ids(touch)),
            Self::SensorEnd(touch) => digest.add(section, variant("SensorEnd"), &ids(touch)),
            Self::ContactBegin(touch) => digest.add(section, variant("ContactBegin"), &ids(touch)),
            Self::SensorBegin(touch) => digest.add(section, variant("SensorBegin"), &ids(touch)),
            Self::Hit(Hit { touch, point, normal, approach_speed }) => {
                digest.add(section, variant("Hit"), &(ids(touch), point, normal, approach_speed))
            }
            Self::Target(SearchResult { target, user_data }) => {
                let fields =
                    target.map(|it| (it.shape, it.body, it.user_data, it.point, it.distance));
                digest.add(section, variant("Target"), &(fields, user_data))
            }
        }
    }
}
