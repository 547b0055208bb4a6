use std::convert::Infallible;

use physics::{BodyDef, BodyType, Error, Filter, Levels, Polygon, ShapeDef, Vec2};

use super::{Context, Pose, Shared, Stage, Unit, unit};
use crate::actor::{Actor, Address, Me, Touch};
use crate::map::Bridge;
use crate::rules::category;

/// Half the depth of the sensor, in metres.
const HALF_DEPTH: f32 = 0.5;

/// A sensor across the foot of a bridge's ramp. A unit that touches it is on both levels, so it
/// meets those on either side, and leaves it on the level of the side that it leaves by.
#[derive(Debug)]
pub(crate) struct Ramp {
    middle: Vec2,
    uphill: Vec2,
}

impl Ramp {
    /// Adds both ramps of `bridge`.
    pub fn spawn_pair(stage: &mut Stage, bridge: Bridge) -> Result<(), Error> {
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
            stage.spawn(Self { middle, uphill }, body, sensor, strip)?;
        }
        Ok(())
    }
}

impl Actor for Ramp {
    type Shared = Shared;
    type Message = Infallible;

    fn receive(&mut self, message: Infallible, _: Me, _: &mut Context) -> Result<(), Error> {
        match message {}
    }

    fn feel(&mut self, touch: Touch, _: Me, cx: &mut Context) {
        let (visitor, levels) = match touch {
            Touch::Began(visitor) => (visitor, Levels::GROUND | Levels::UPPER),
            Touch::Ended(visitor) => {
                let Ok(pose) = cx.entities.get::<&Pose>(visitor) else { return };
                let went_up = (pose.current().position - self.middle).dot(self.uphill) > 0.0;
                (visitor, if went_up { Levels::UPPER } else { Levels::GROUND })
            }
        };
        cx.post.send(Address::<Unit>::new(visitor), unit::Message::Climb(levels));
    }
}
