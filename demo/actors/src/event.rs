//! What the engine and the navigator tell an actor.

use physics::{BodyId, Neighbor, ShapeId, Vec2};
use throng_nav::StopEvent;

/// Something that happened to an actor's body in the last tick. An actor gets them in the order of
/// these variants.
///
/// As in the engine, a contact, hit or sensor event needs its flag in the `ShapeDef`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The navigator has stopped steering it: it has arrived, come as near as it can, or given up.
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
    Target(Option<Neighbor>),
}

/// One of an actor's shapes, and another that it has met or left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    /// The actor's own shape.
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
    /// Its variant and its ids, for the hash. The rest follows from the physics world.
    pub(crate) fn summary(&self) -> (u8, u64, u64) {
        let of = |tag, touch: &Touch| (tag, touch.shape.to_bits(), touch.other_shape.to_bits());
        match self {
            Self::Stopped(stop) => (0, stop.order.to_bits(), stop.outcome as u64),
            Self::ContactEnd(touch) => of(1, touch),
            Self::SensorEnd(touch) => of(2, touch),
            Self::ContactBegin(touch) => of(3, touch),
            Self::SensorBegin(touch) => of(4, touch),
            Self::Hit(hit) => of(5, &hit.touch),
            Self::Target(target) => (6, target.map_or(0, |it| it.shape.to_bits()), 0),
        }
    }
}
