use physics::{BodyDef, BodyType, Filter, Levels, Polygon, ShapeDef, Vec2};
use serde::Serialize;
use throng_actors::{Actor, ActorDef, Event, Parts, Result};

use super::{Context, Shared, Unit, unit};
use crate::map::Bridge;
use crate::rules::category;

/// Half the depth of the sensor, in metres.
const HALF_DEPTH: f32 = 0.5;

/// A sensor across the foot of a bridge's ramp, which moves units between levels. A unit that
/// overlaps it is on both levels, so it collides with the units on either side. On leaving, the
/// unit gets the upper level if it left uphill, and the ground level otherwise.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Ramp {
    middle: Vec2,
    uphill: Vec2,
}

impl Ramp {
    /// The ramp of `bridge` that rises in the direction `uphill`, which is east or west.
    pub fn def(bridge: Bridge, uphill: Vec2) -> Result<ActorDef<Self, impl Parts>> {
        let (center, half) = (bridge.bounds().center(), 0.5 * bridge.bounds().size());
        let middle = center - uphill * (half.x - 2.0 * HALF_DEPTH);
        let sensor = ShapeDef::default()
            .sensor(true)
            .sensor_events(true)
            .filter(Filter::default().mask(category::UNITS))
            .levels(Levels::ALL);
        Ok(ActorDef::new(Self { middle, uphill })
            .body(BodyDef::new(BodyType::Static).position(middle))
            .shape(sensor, Polygon::make_box(HALF_DEPTH, half.y)?))
    }
}

impl Actor<Shared> for Ramp {
    fn on_event(&mut self, event: Event, cx: &mut Context<Self>) -> Result {
        let (Event::SensorBegin(touch) | Event::SensorEnd(touch)) = event else { return Ok(()) };
        let Some(visitor) = cx.address_of::<Unit>(touch.other_body) else { return Ok(()) };
        let offset = cx.physics().body(touch.other_body)?.position() - self.middle;
        let levels = match event {
            Event::SensorBegin(_) => Levels::GROUND | Levels::UPPER,
            _ if offset.dot(self.uphill) > 0.0 => Levels::UPPER,
            _ => Levels::GROUND,
        };
        cx.send(visitor, unit::Message::SetLevels(levels.bits()));
        Ok(())
    }
}
