use physics::{BodyDef, BodyType, Circle, Error, Filter, ShapeDef, Vec2};

use super::{ActorWorld, Cargo, Context, Shared, Weight, cargo};
use crate::actor::{Actor, ActorIds, Address, Touch};
use crate::rules::category;
use crate::team::Team;

/// The radius of the delivery sensor, as a fraction of the home's. It is small so that a box is
/// seen to enter the home before it disappears.
const SENSOR_RADIUS_RATIO: f32 = 0.4;

/// Where a team brings its cargo. Every box that arrives scores for that team, however it got
/// there.
#[derive(Debug)]
pub struct Home {
    team: Team,
    radius: f32,
    score: u32,
}

impl Home {
    pub(crate) fn spawn(
        actors: &mut ActorWorld,
        team: Team,
        position: Vec2,
        radius: f32,
    ) -> Result<Address<Self>, Error> {
        let body = BodyDef::new(BodyType::Static).position(position);
        let boxes = Filter::default().mask(category::CARGO);
        let sensor = ShapeDef::default().sensor(true).sensor_events(true).filter(boxes);
        let core = Circle::new(Vec2::ZERO, SENSOR_RADIUS_RATIO * radius)?;
        actors.spawn(Self { team, radius, score: 0 }, body, sensor, core)
    }

    /// The team that it belongs to.
    pub fn team(&self) -> Team {
        self.team
    }

    /// Its radius, in metres.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    pub(crate) fn score(&self) -> u32 {
        self.score
    }
}

impl Actor for Home {
    type Shared = Shared;
    /// A box's reply to `Deliver`. A box replies only once, so two homes cannot both score it.
    type Message = Weight;

    fn receive(&mut self, weight: Weight, _: ActorIds, _: &mut Context) -> Result<(), Error> {
        self.score += weight.soldiers();
        Ok(())
    }

    fn on_touch(&mut self, touch: Touch, me: ActorIds, cx: &mut Context) {
        if let Touch::Began(visitor) = touch {
            let deliver = cargo::Message::Deliver(Address::new(me.entity));
            cx.bus.send(Address::<Cargo>::new(visitor), deliver);
        }
    }
}
