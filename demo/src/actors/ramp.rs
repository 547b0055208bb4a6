use std::convert::Infallible;

use physics::{BodyDef, BodyType, Error, Filter, Levels, Polygon, ShapeDef, Vec2};

use super::{ActorWorld, Context, Pose, Shared, Unit, unit};
use crate::actor::{Actor, ActorIds, Address, Touch};
use crate::map::Bridge;
use crate::rules::category;

/// Half the depth of the sensor, in metres.
const HALF_DEPTH: f32 = 0.5;

/// A sensor across the foot of a bridge's ramp, which moves units between levels. A unit that
/// overlaps it is on both levels, so it collides with the units on either side. On leaving, the
/// unit gets the upper level if it left uphill, and the ground level otherwise.
#[derive(Debug)]
pub(crate) struct Ramp {
    middle: Vec2,
    uphill: Vec2,
}

impl Ramp {
    /// Adds both ramps of `bridge`.
    pub fn spawn_pair(actors: &mut ActorWorld, bridge: Bridge) -> Result<(), Error> {
        let (center, half) = (bridge.bounds().center(), 0.5 * bridge.bounds().size());
        for uphill in [Vec2::X, Vec2::NEG_X] {
            let middle = center - uphill * (half.x - 2.0 * HALF_DEPTH);
            let sensor = ShapeDef::default()
                .sensor(true)
                .sensor_events(true)
                .filter(Filter::default().mask(category::UNITS))
                .levels(Levels::ALL);
            let body = BodyDef::new(BodyType::Static).position(middle);
            let strip = Polygon::make_box(HALF_DEPTH, half.y)?;
            actors.spawn(Self { middle, uphill }, body, sensor, strip)?;
        }
        Ok(())
    }
}

impl Actor for Ramp {
    type Shared = Shared;
    type Message = Infallible;

    fn receive(&mut self, message: Infallible, _: ActorIds, _: &mut Context) -> Result<(), Error> {
        match message {}
    }

    fn on_touch(&mut self, touch: Touch, _: ActorIds, cx: &mut Context) {
        let (visitor, levels) = match touch {
            Touch::Began(visitor) => (visitor, Levels::GROUND | Levels::UPPER),
            Touch::Ended(visitor) => {
                let Ok(pose) = cx.entities.get::<&Pose>(visitor) else { return };
                let went_up = (pose.current().position - self.middle).dot(self.uphill) > 0.0;
                (visitor, if went_up { Levels::UPPER } else { Levels::GROUND })
            }
        };
        cx.bus.send(Address::<Unit>::new(visitor), unit::Message::SetLevels(levels));
    }
}
