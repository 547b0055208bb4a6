//! What sensors report.

use super::EventBuffers;
use crate::id::ShapeId;

/// A shape began or ended overlapping a sensor. In an end event either may be destroyed already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "b2SensorBeginTouchEvent", alias = "b2SensorEndTouchEvent")]
pub struct SensorEvent {
    /// The sensor.
    pub sensor: ShapeId,
    /// The shape that came or went.
    pub visitor: ShapeId,
    /// The sensor's user data.
    pub sensor_user_data: u64,
    /// The visitor's user data.
    pub visitor_user_data: u64,
}

/// The sensor events of the last step, with those caused by the edits before it.
///
/// Each list is in the order of sensor, then visitor. Every begin event gets exactly one end event,
/// in a later step.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "b2SensorEvents")]
pub struct SensorEvents<'w>(pub(crate) &'w EventBuffers);

impl<'w> SensorEvents<'w> {
    /// The overlaps that began.
    pub fn begin(&self) -> &'w [SensorEvent] {
        &self.0.sensor_begin
    }

    /// The overlaps that ended, for whatever reason.
    pub fn end(&self) -> &'w [SensorEvent] {
        &self.0.sensor_end
    }
}
