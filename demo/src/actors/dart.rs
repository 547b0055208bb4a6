use std::convert::Infallible;

use physics::{BodyDef, BodyType, Circle, Error, Filter, Levels, ShapeDef, Vec2};

use super::{ActorWorld, Context, Shared, Unit, unit};
use crate::actor::{Activity, Actor, ActorIds, Address, Touch};
use crate::rules::category;
use crate::team::Team;

/// In m/s.
const SPEED: f32 = 18.0;
/// The dart's lifetime, which gives it a range of 7.2 m.
const FLIGHT_TICKS: u8 = 24;
/// In metres.
const HITBOX_RADIUS: f32 = 0.12;
const DAMAGE: u8 = 6;

/// A scout's shot: a round sensor that flies past allies, on the level that it was shot on, and
/// stops at the first enemy, box or wall.
#[derive(Debug)]
pub struct Dart {
    team: Team,
    is_aloft: bool,
    ticks_left: u8,
}

impl Dart {
    pub(crate) fn spawn(
        actors: &mut ActorWorld,
        team: Team,
        levels: Levels,
        from: Vec2,
        heading: Vec2,
    ) -> Result<(), Error> {
        let body = BodyDef::new(BodyType::Kinematic)
            .position(from)
            .angle(libm::atan2f(heading.y, heading.x))
            .linear_velocity(heading * SPEED);
        let targets = category::of(team.enemy()) | category::CARGO | category::WALL;
        let hitbox = ShapeDef::default()
            .sensor(true)
            .sensor_events(true)
            .filter(Filter::default().mask(targets))
            .levels(levels);
        let is_aloft = levels.intersects(Levels::UPPER);
        let dart = Self { team, is_aloft, ticks_left: FLIGHT_TICKS };
        actors.spawn(dart, body, hitbox, Circle::new(Vec2::ZERO, HITBOX_RADIUS)?).map(drop)
    }

    /// The team that shot it.
    pub fn team(&self) -> Team {
        self.team
    }

    /// Whether it flies at the level of the bridges.
    pub fn is_aloft(&self) -> bool {
        self.is_aloft
    }
}

impl Actor for Dart {
    type Shared = Shared;
    type Message = Infallible;

    fn receive(&mut self, message: Infallible, _: ActorIds, _: &mut Context) -> Result<(), Error> {
        match message {}
    }

    fn on_touch(&mut self, touch: Touch, _: ActorIds, cx: &mut Context) {
        if let (Touch::Began(victim), 1..) = (touch, self.ticks_left) {
            // If the dart hit a box or a wall, the message is dropped.
            cx.bus.send(Address::<Unit>::new(victim), unit::Message::Damage(DAMAGE));
            self.ticks_left = 0;
        }
    }

    fn update(&mut self, _: ActorIds, _: &mut Context) -> Result<Activity, Error> {
        self.ticks_left = self.ticks_left.saturating_sub(1);
        Ok(if self.ticks_left == 0 { Activity::Dead } else { Activity::Busy })
    }
}
