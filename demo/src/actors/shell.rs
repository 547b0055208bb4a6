use std::convert::Infallible;

use physics::{
    BodyDef, BodyType, Circle, Error, ExplosionDef, Levels, QueryFilter, ShapeDef, Vec2,
};

use super::{ActorWorld, Context, Shared, Unit, unit};
use crate::actor::{Activity, Actor, ActorIds, Address, TIME_STEP};
use crate::rules::category;
use crate::team::Team;

const FLIGHT_TICKS: u8 = 48;
/// The blast acts in one tick. The shell stays for this many more, so that the blast can be drawn.
const FADE_TICKS: u8 = 24;

/// The damage at the blast's centre. It falls linearly to half at the edge.
const DAMAGE: f32 = 24.0;

/// The blast's impulse per metre of a shape's width, in N·s/m, by category. Ground friction stops a
/// box sooner than a unit's drive stops the unit, so boxes get more.
const IMPULSES: [(u64, f32); 2] = [(category::UNITS, 4.0), (category::CARGO, 11.0)];

/// A brute's shot. It flies over everything, and its blast reaches both levels. The blast damages
/// only enemies, but knocks back all units and boxes.
#[derive(Debug)]
pub struct Shell {
    team: Team,
    age: u8,
}

/// What a shell is doing, and how far through that it is, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShellPhase {
    /// On its way.
    Flying(f32),
    /// Fading after the blast.
    Burst(f32),
}

impl Shell {
    /// The radius of the blast's hitbox, in metres.
    pub const BLAST_RADIUS: f32 = 2.2;

    pub(crate) fn spawn(
        actors: &mut ActorWorld,
        team: Team,
        from: Vec2,
        to: Vec2,
    ) -> Result<(), Error> {
        let velocity = (to - from) / (f32::from(FLIGHT_TICKS) * TIME_STEP);
        let body = BodyDef::new(BodyType::Kinematic).position(from).linear_velocity(velocity);
        let shape = ShapeDef::default().sensor(true).levels(Levels::NONE);
        actors.spawn(Self { team, age: 0 }, body, shape, Circle::new(Vec2::ZERO, 0.3)?).map(drop)
    }

    /// Whether it is flying or has burst, and how far through that phase it is.
    pub fn phase(&self) -> ShellPhase {
        match self.age.checked_sub(FLIGHT_TICKS) {
            None => ShellPhase::Flying(f32::from(self.age) / f32::from(FLIGHT_TICKS)),
            Some(ticks) => ShellPhase::Burst(f32::from(ticks) / f32::from(FADE_TICKS)),
        }
    }

    fn explode(&self, me: ActorIds, cx: &mut Context) -> Result<(), Error> {
        let mut body = cx.physics.body_mut(me.body)?;
        body.set_linear_velocity(Vec2::ZERO)?;
        let (center, all_levels) = (body.position(), QueryFilter::default().levels(Levels::ALL));

        let enemies = all_levels.mask(category::of(self.team.enemy()));
        for hit in cx.physics.within_radius(center, Self::BLAST_RADIUS, &enemies)? {
            let damage = DAMAGE * (1.0 - 0.5 * hit.distance / Self::BLAST_RADIUS);
            let victim = Address::<Unit>::from_user_data(hit.user_data);
            cx.bus.send(victim, unit::Message::Damage(damage as u8));
        }
        let half = 0.5 * Self::BLAST_RADIUS;
        let blast = ExplosionDef::default().position(center).radius(half).falloff(half);
        IMPULSES.into_iter().try_for_each(|(mask, impulse)| {
            cx.physics.explode(&blast.impulse_per_length(impulse).filter(all_levels.mask(mask)))
        })
    }
}

impl Actor for Shell {
    type Shared = Shared;
    type Message = Infallible;

    fn receive(&mut self, message: Infallible, _: ActorIds, _: &mut Context) -> Result<(), Error> {
        match message {}
    }

    fn update(&mut self, me: ActorIds, cx: &mut Context) -> Result<Activity, Error> {
        self.age += 1;
        if self.age == FLIGHT_TICKS {
            self.explode(me, cx)?;
        }
        Ok(if self.age < FLIGHT_TICKS + FADE_TICKS { Activity::Busy } else { Activity::Dead })
    }
}
