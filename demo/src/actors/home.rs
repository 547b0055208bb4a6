use physics::{BodyDef, BodyType, Circle, Filter, ShapeDef, Vec2};
use serde::Serialize;
use throng_actors::{Actor, ActorDef, Event, Parts, Result};

use super::{Cargo, Context, Shared, cargo};
use crate::rules::category;
use crate::team::Team;

/// The radius of the delivery sensor, as a fraction of the home's. It is small so that a box is
/// seen to enter the home before it disappears.
const SENSOR_RADIUS_RATIO: f32 = 0.4;

/// Where a team brings its cargo. Every box that arrives scores for that team, however it got
/// there.
#[derive(Clone, Debug, Serialize)]
pub struct Home {
    team: Team,
    radius: f32,
}

impl Home {
    pub(crate) fn def(
        team: Team,
        position: Vec2,
        radius: f32,
    ) -> Result<ActorDef<Self, impl Parts>> {
        let body = BodyDef::new(BodyType::Static).position(position);
        let boxes = Filter::default().mask(category::CARGO);
        let sensor = ShapeDef::default().sensor(true).sensor_events(true).filter(boxes);
        let core = Circle::new(Vec2::ZERO, SENSOR_RADIUS_RATIO * radius)?;
        Ok(ActorDef::new(Self { team, radius }).body(body).shape(sensor, core))
    }

    /// The team that it belongs to.
    pub fn team(&self) -> Team {
        self.team
    }

    /// Its radius, in metres.
    pub fn radius(&self) -> f32 {
        self.radius
    }
}

impl Actor<Shared> for Home {
    fn on_event(&mut self, event: Event, cx: &mut Context<Self>) -> Result {
        if let Event::SensorBegin(touch) = event
            && let Some(cargo) = cx.address_of::<Cargo>(touch.other_body)
        {
            cx.send(cargo, cargo::Message::Deliver(self.team));
        }
        Ok(())
    }
}
