//! Reading what sensors have seen.

use std::ops::Deref;

use super::{ShapeView, World};
use crate::id::ShapeId;
use crate::model::{SensorEvents, ShapeFlags};

impl World {
    /// The sensor events of the last step, with those caused by the edits before it.
    #[doc(alias = "b2World_GetSensorEvents")]
    pub fn sensor_events(&self) -> SensorEvents<'_> {
        SensorEvents(&self.events)
    }
}

impl<W: Deref<Target = World>> ShapeView<W> {
    /// Whether the shape is a [sensor](crate::ShapeDef::sensor).
    #[doc(alias = "b2Shape_IsSensor")]
    pub fn is_sensor(&self) -> bool {
        self.info().is_sensor()
    }

    /// Whether the shape takes part in sensor events, as sensor or as visitor.
    #[doc(alias = "b2Shape_AreSensorEventsEnabled")]
    pub fn are_sensor_events_enabled(&self) -> bool {
        self.info().flags.contains(ShapeFlags::SENSOR_EVENTS)
    }
}

impl<'w> ShapeView<&'w World> {
    /// A sensor's visitors as of the last step, in the order of their ids: the shapes that have had
    /// a begin event and no end, and still exist. A solid shape has none.
    #[doc(alias = "b2Shape_GetSensorData", alias = "b2Shape_GetSensorCapacity")]
    pub fn sensor_overlaps(&self) -> impl Iterator<Item = ShapeId> + use<'w> {
        let World { sensors, model, .. } = self.world;
        let visitors = sensors.overlaps.visitors(self.id).iter().copied();
        visitors.filter(|&visitor| model.shapes.ids.contains_key(visitor))
    }
}

impl ShapeView<&mut World> {
    /// Turns sensor events on or off. The shape's overlaps begin or end at the next step.
    #[doc(alias = "b2Shape_EnableSensorEvents")]
    pub fn enable_sensor_events(&mut self, enable: bool) {
        self.world.model.shapes.set_flag(self.id, ShapeFlags::SENSOR_EVENTS, enable);
        self.world.graph.broad_phase.update_flags(self.id, &self.world.model);
    }
}
