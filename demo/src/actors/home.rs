use physics::{BodyDef, BodyType, Circle, Error, Filter, ShapeDef, Vec2};

use super::{Cargo, Context, Shared, Stage, Weight, cargo};
use crate::actor::{Actor, Address, Me, Touch};
use crate::rules::category;
use crate::team::Team;

/// A box is taken in once it reaches this share of the radius, so that it is seen to arrive.
const CORE: f32 = 0.4;

/// Where a team brings its cargo. It takes in every box that comes, however it got there.
#[derive(Debug)]
pub struct Home {
    team: Team,
    radius: f32,
    score: u32,
}

impl Home {
    pub(crate) fn spawn(
        stage: &mut Stage,
        team: Team,
        position: Vec2,
        radius: f32,
    ) -> Result<Address<Self>, Error> {
        let body = BodyDef::new(BodyType::Static).position(position);
        let boxes = Filter::default().mask(category::CARGO);
        let sensor = ShapeDef::default().sensor(true).sensor_events(true).filter(boxes);
        let core = Circle::new(Vec2::ZERO, CORE * radius)?;
        stage.spawn(Self { team, radius, score: 0 }, body, sensor, core)
    }

    /// Whose it is.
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
    /// A box's receipt. Asking for one keeps two homes from both counting the same box.
    type Message = Weight;

    fn receive(&mut self, weight: Weight, _: Me, _: &mut Context) -> Result<(), Error> {
        self.score += weight.soldiers();
        Ok(())
    }

    fn feel(&mut self, touch: Touch, me: Me, cx: &mut Context) {
        if let Touch::Began(visitor) = touch {
            let deliver = cargo::Message::Deliver(Address::new(me.entity));
            cx.post.send(Address::<Cargo>::new(visitor), deliver);
        }
    }
}
