use physics::{BodyDef, BodyType, Circle, Filter, Levels, ShapeDef, Vec2};
use serde::Serialize;
use throng_actors::{Actor, ActorDef, Event, Parts, Result};

use super::{Context, Shared, Unit, unit};
use crate::rules::{TIME_STEP, category};
use crate::team::Team;

/// In m/s.
const SPEED: f32 = 18.0;
/// The dart's lifetime in seconds, which gives it a range of 7.2 m.
const FLIGHT_TIME: f32 = 0.4;
/// In metres.
const HITBOX_RADIUS: f32 = 0.12;
const DAMAGE: u8 = 6;

/// A scout's shot: a round sensor that flies past allies, on the level that it was shot on, and
/// stops at the first enemy, box or wall.
#[derive(Clone, Debug, Serialize)]
pub struct Dart {
    team: Team,
    is_aloft: bool,
    is_launched: bool,
}

impl Dart {
    pub(crate) fn def(
        team: Team,
        levels: Levels,
        from: Vec2,
        heading: Vec2,
    ) -> Result<ActorDef<Self, impl Parts>> {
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
        let dart = ActorDef::new(Self { team, is_aloft, is_launched: false });
        Ok(dart.body(body).shape(hitbox, Circle::new(Vec2::ZERO, HITBOX_RADIUS)?))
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

impl Actor<Shared> for Dart {
    fn update(&mut self, cx: &mut Context<Self>) -> Result {
        if std::mem::replace(&mut self.is_launched, true) {
            cx.despawn();
        }
        cx.wake_after(FLIGHT_TIME - TIME_STEP)
    }

    fn on_event(&mut self, event: Event, cx: &mut Context<Self>) -> Result {
        if let Event::SensorBegin(touch) = event {
            if let Some(victim) = cx.address_of::<Unit>(touch.other_body) {
                cx.send(victim, unit::Message::Damage(DAMAGE));
            }
            cx.despawn();
        }
        Ok(())
    }
}
