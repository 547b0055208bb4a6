use std::convert::Infallible;

use physics::{
    BodyDef, BodyType, Circle, Error, ExplosionDef, Levels, QueryFilter, ShapeDef, Vec2,
};

use super::{Context, Shared, Stage, Unit, unit};
use crate::actor::{Activity, Actor, Address, Me, TIME_STEP};
use crate::rules::category;
use crate::team::Team;

const FLIGHT_TICKS: u8 = 48;
/// The blast acts in one tick, and lingers for this many to be seen.
const AFTERGLOW_TICKS: u8 = 24;

/// At the centre. It falls to half at the rim.
const DAMAGE: f32 = 24.0;

/// The impulse for each metre of width, in N·s. Ground friction stops a box sooner than a unit's
/// legs stop it, so boxes get more.
const IMPULSES: [(u64, f32); 2] = [(category::UNITS, 4.0), (category::CARGO, 11.0)];

/// A brute's shot. It flies over everything, and its blast reaches both levels. That hurts enemies
/// only, but throws all units and boxes.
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

    pub(crate) fn spawn(stage: &mut Stage, team: Team, from: Vec2, to: Vec2) -> Result<(), Error> {
        let velocity = (to - from) / (f32::from(FLIGHT_TICKS) * TIME_STEP);
        let body = BodyDef::new(BodyType::Kinematic).position(from).linear_velocity(velocity);
        let shape = ShapeDef::default().sensor(true).levels(Levels::NONE);
        stage.spawn(Self { team, age: 0 }, body, shape, Circle::new(Vec2::ZERO, 0.3)?).map(drop)
    }

    /// What it is doing.
    pub fn phase(&self) -> ShellPhase {
        match self.age.checked_sub(FLIGHT_TICKS) {
            None => ShellPhase::Flying(f32::from(self.age) / f32::from(FLIGHT_TICKS)),
            Some(ticks) => ShellPhase::Burst(f32::from(ticks) / f32::from(AFTERGLOW_TICKS)),
        }
    }

    fn burst(&self, me: Me, cx: &mut Context) -> Result<(), Error> {
        let mut body = cx.physics.body_mut(me.body)?;
        body.set_linear_velocity(Vec2::ZERO)?;
        let (center, everywhere) = (body.position(), QueryFilter::default().levels(Levels::ALL));

        let enemies = everywhere.mask(category::of(self.team.enemy()));
        for hit in cx.physics.within_radius(center, Self::BLAST_RADIUS, &enemies)? {
            let damage = DAMAGE * (1.0 - 0.5 * hit.distance / Self::BLAST_RADIUS);
            let victim = Address::<Unit>::from_user_data(hit.user_data);
            cx.post.send(victim, unit::Message::Hurt(damage as u8));
        }
        let half = 0.5 * Self::BLAST_RADIUS;
        let blast = ExplosionDef::default().position(center).radius(half).falloff(half);
        IMPULSES.into_iter().try_for_each(|(mask, impulse)| {
            cx.physics.explode(&blast.impulse_per_length(impulse).filter(everywhere.mask(mask)))
        })
    }
}

impl Actor for Shell {
    type Shared = Shared;
    type Message = Infallible;

    fn receive(&mut self, message: Infallible, _: Me, _: &mut Context) -> Result<(), Error> {
        match message {}
    }

    fn update(&mut self, me: Me, cx: &mut Context) -> Result<Activity, Error> {
        self.age += 1;
        if self.age == FLIGHT_TICKS {
            self.burst(me, cx)?;
        }
        Ok(if self.age < FLIGHT_TICKS + AFTERGLOW_TICKS { Activity::Busy } else { Activity::Dead })
    }
}
