use physics::{BodyDef, BodyType, ExplosionDef, Levels, QueryFilter, Vec2};
use serde::Serialize;
use throng_actors::{Actor, ActorDef, Result};

use super::{Context, Shared, Unit, unit};
use crate::rules::{TIME_STEP, category};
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
#[derive(Clone, Debug, Serialize)]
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

    pub(crate) fn def(team: Team, from: Vec2, to: Vec2) -> ActorDef<Self> {
        let velocity = (to - from) / (f32::from(FLIGHT_TICKS) * TIME_STEP);
        let body = BodyDef::new(BodyType::Kinematic).position(from).linear_velocity(velocity);
        ActorDef::new(Self { team, age: 0 }).body(body)
    }

    /// Whether it is flying or has burst, and how far through that phase it is.
    pub fn phase(&self) -> ShellPhase {
        match self.age.checked_sub(FLIGHT_TICKS) {
            None => ShellPhase::Flying(f32::from(self.age) / f32::from(FLIGHT_TICKS)),
            Some(ticks) => ShellPhase::Burst(f32::from(ticks) / f32::from(FADE_TICKS)),
        }
    }

    fn explode(&self, cx: &mut Context<Self>) -> Result {
        let (center, all_levels) =
            (cx.body()?.position(), QueryFilter::default().levels(Levels::ALL));
        let enemies = all_levels.mask(category::of(self.team.enemy()));
        for hit in cx.physics().within_radius(center, Self::BLAST_RADIUS, &enemies)? {
            let damage = DAMAGE * (1.0 - 0.5 * hit.distance / Self::BLAST_RADIUS);
            if let Some(victim) = cx.address_of::<Unit>(hit.body) {
                cx.send(victim, unit::Message::Damage(damage as u8));
            }
        }
        let half = 0.5 * Self::BLAST_RADIUS;
        let blast = ExplosionDef::default().position(center).radius(half).falloff(half);
        for (mask, impulse) in IMPULSES {
            cx.explode(blast.impulse_per_length(impulse).filter(all_levels.mask(mask)));
        }
        cx.edit_body(|body| body.set_linear_velocity(Vec2::ZERO))
    }
}

impl Actor<Shared> for Shell {
    fn update(&mut self, cx: &mut Context<Self>) -> Result {
        self.age += 1;
        if self.age == FLIGHT_TICKS {
            self.explode(cx)?;
        } else if self.age == FLIGHT_TICKS + FADE_TICKS {
            cx.despawn();
        }
        cx.wake_after(TIME_STEP)
    }
}
