//! Finding an enemy, and attacking it.
//!
//! Only busy units look round. One that sees an enemy raises the alarm there, so an idle army can
//! be caught up in a fight and yet costs nothing until then.

use physics::{BodyId, Error, Levels, Neighbor, QueryFilter, Stance, Vec2};

use super::{Intent, Message, Situation, Unit, UnitKind};
use crate::actor::Address;
use crate::actors::{Context, Dart, Shell};
use crate::nav::{Sort, Step};
use crate::order::UnitId;
use crate::rules::category;

/// The turns from one look round to the next.
const LOOK_TURNS: u8 = 6;

/// A unit that was hurt sees this far, in metres, for this many turns. It outreaches every weapon.
const PROVOKED_SIGHT: f32 = 13.0;
const PROVOKED_TURNS: u8 = 45;

/// How far a unit that joins a fight calls its allies from, in metres.
const EARSHOT: f32 = 2.5;

/// A unit attacks only while the cosine of the angle to its foe is above this.
const AIMED: f32 = 0.95;

/// A soldier's hitbox is a circle of this radius, in metres, whose far edge is at its range.
const HITBOX_RADIUS: f32 = 0.4;
const BLOW_DAMAGE: u8 = 10;

/// How a unit's orders let it fight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Temper {
    /// Not at all.
    Peaceful,
    /// It seeks fights.
    Eager,
    /// It has no orders, and fights once it is alarmed.
    Watchful,
    /// The same, but it never leaves its place.
    Steadfast,
}

#[derive(Clone, Copy, Debug)]
struct Foe {
    body: BodyId,
    radius: f32,
}

/// A unit's part in the fighting. Its clocks count the unit's turns.
#[derive(Debug)]
pub(super) struct Fighter {
    foe: Option<Foe>,
    until_look: u8,
    until_loaded: u8,
    /// While this runs, it stays on the watch.
    until_calm: u8,
    until_appeased: u8,
}

impl Fighter {
    pub fn new(id: UnitId) -> Self {
        // Neighbours look at different times, which spreads the work and the blows.
        let until_look = (id.0 % u32::from(LOOK_TURNS)) as u8;
        Self {
            foe: None,
            until_look,
            until_loaded: 0,
            until_calm: LOOK_TURNS + 1,
            until_appeased: 0,
        }
    }

    pub fn alert(&mut self) {
        self.until_calm = self.until_calm.max(LOOK_TURNS + 1);
    }

    pub fn provoke(&mut self) {
        (self.until_calm, self.until_appeased) = (PROVOKED_TURNS, PROVOKED_TURNS);
    }

    /// Whether it has no more need of its turns.
    pub fn is_calm(&self) -> bool {
        self.foe.is_none() && self.until_calm == 0 && self.until_loaded == 0
    }

    #[inline]
    pub fn has_just_attacked(&self, kind: UnitKind) -> bool {
        self.until_loaded + 2 > kind.traits().reload
    }

    /// Takes a turn, and returns what the fight calls for, if the unit is in one.
    #[inline]
    pub fn act(
        &mut self,
        temper: Temper,
        now: &Situation,
        cx: &mut Context,
    ) -> Result<Option<Intent>, Error> {
        let Self { until_look, until_loaded, until_calm, until_appeased, .. } = self;
        for clock in [until_look, until_loaded, until_calm, until_appeased] {
            *clock = clock.saturating_sub(1);
        }
        if self.until_look == 0 {
            self.until_look = LOOK_TURNS;
            self.look(temper, now, cx)?;
        }
        match self.foe {
            Some(foe) if temper != Temper::Peaceful => self.engage(foe, temper, now, cx),
            _ => Ok(None),
        }
    }

    fn look(&mut self, temper: Temper, now: &Situation, cx: &mut Context) -> Result<(), Error> {
        let was_fighting = self.foe.take().is_some();
        let is_provoked = self.until_appeased > 0 && temper == Temper::Watchful;
        let sight = if is_provoked { PROVOKED_SIGHT } else { now.kind.traits().sight };
        let Some(enemy) = nearest_enemy(now, sight, cx)? else { return Ok(()) };
        cx.post.send(Address::<Unit>::from_user_data(enemy.user_data), Message::Alarm);

        let radius = cx.physics.body(enemy.body)?.position().distance(enemy.point);
        self.foe = Some(Foe { body: enemy.body, radius });
        if !was_fighting && matches!(temper, Temper::Watchful | Temper::Steadfast) {
            let allies = QueryFilter::default().mask(category::of(now.team)).levels(now.levels);
            let near = cx.physics.within_radius(now.position, EARSHOT, &allies)?;
            let near = near.map(|ally| Address::<Unit>::from_user_data(ally.user_data));
            cx.post.broadcast(near, Message::Alarm);
        }
        Ok(())
    }

    fn engage(
        &mut self,
        foe: Foe,
        temper: Temper,
        now: &Situation,
        cx: &mut Context,
    ) -> Result<Option<Intent>, Error> {
        let Ok(target) = cx.physics.body(foe.body).map(|body| body.position()) else {
            (self.foe, self.until_look) = (None, 0);
            self.alert();
            return Ok(None);
        };
        let Step { heading, distance } = Step::straight(target - now.position);
        let stance = if temper == Temper::Steadfast { Stance::Holding } else { Stance::Moving };
        let mut intent = Intent { facing: Some(heading), ..now.stand(stance) };

        let (traits, facing) = (now.kind.traits(), cx.physics.body(now.me.body)?.rotation());
        let gap = distance - foe.radius - traits.range;
        if gap > 0.0 && temper != Temper::Steadfast {
            intent.velocity = now.kind.pace(Step { heading, distance: gap + 0.2 });
        } else if gap <= 0.0 && self.until_loaded == 0 && facing.x_axis().dot(heading) > AIMED {
            self.until_loaded = traits.reload;
            attack(*now, heading, target, cx)?;
        }
        Ok(Some(intent))
    }
}

/// A shell flies over walls and reaches both levels. The other weapons need a clear line.
fn nearest_enemy(now: &Situation, sight: f32, cx: &Context) -> Result<Option<Neighbor>, Error> {
    let to_center = sight + UnitKind::Brute.radius();
    if !cx.shared.presence.may_have(Sort::Units(now.team.enemy()), now.position, to_center) {
        return Ok(None);
    }
    let lobs = now.kind == UnitKind::Brute;
    let filter = QueryFilter::default().levels(if lobs { Levels::ALL } else { now.levels });
    let enemies = filter.mask(category::of(now.team.enemy()));
    match cx.physics.closest_point(now.position, sight, &enemies)? {
        Some(enemy) if !lobs && enemy.distance > 1.0 => {
            let (line, walls) = (enemy.point - now.position, filter.mask(category::WALL));
            Ok(cx.physics.cast_ray_closest(now.position, line, &walls)?.is_none().then_some(enemy))
        }
        found => Ok(found),
    }
}

fn attack(now: Situation, heading: Vec2, target: Vec2, cx: &mut Context) -> Result<(), Error> {
    let Situation { team, kind, levels, position, .. } = now;
    match kind {
        UnitKind::Scout => {
            cx.spawn(move |stage| Dart::spawn(stage, team, levels, position, heading));
        }
        UnitKind::Brute => cx.spawn(move |stage| Shell::spawn(stage, team, position, target)),
        UnitKind::Soldier => {
            let hitbox = position + heading * (kind.traits().range - HITBOX_RADIUS);
            let enemies = QueryFilter::default().mask(category::of(team.enemy())).levels(levels);
            if let Some(hit) = cx.physics.closest_point(hitbox, HITBOX_RADIUS, &enemies)? {
                let victim = Address::<Unit>::from_user_data(hit.user_data);
                cx.post.send(victim, Message::Hurt(BLOW_DAMAGE));
            }
        }
    }
    Ok(())
}
