//! Finding an enemy, and attacking it.
//!
//! Only busy units scan for enemies. One that finds an enemy sends it an alarm, which wakes it. So
//! an idle army costs nothing, but still joins a fight that reaches it.

use physics::{BodyId, BodyRef, Levels, Neighbor, QueryFilter, Stance, Vec2};
use serde::Serialize;
use throng_actors::{Result, SearchDef};

use super::{Context, Intent, Message, Steering, Unit, UnitKind};
use crate::actors::{Dart, Shell};
use crate::order::Order;
use crate::rules::{TIME_STEP, category};

/// The time from one scan for enemies to the next, in ticks and in seconds.
const SCAN_TICKS: u32 = 24;
pub(super) const SCAN_PERIOD: f32 = SCAN_TICKS as f32 * TIME_STEP;

/// After taking damage, a unit without orders sees this far, in metres, for this many ticks. The
/// distance exceeds every weapon's range, so that it can find its attacker.
const PROVOKED_SIGHT: f32 = 13.0;
const PROVOKED_TICKS: u32 = 180;

/// An idle or holding unit that enters a fight alarms its allies within this many metres.
const ALARM_RADIUS: f32 = 2.5;

/// A unit attacks only while the cosine of the angle between its facing and its target is above
/// this.
const MIN_AIM_COSINE: f32 = 0.95;

/// A soldier's hitbox is a circle of this radius, in metres, whose far edge is at its range.
const HITBOX_RADIUS: f32 = 0.4;
const MELEE_DAMAGE: u8 = 10;

/// A unit's target and combat timers. Ticks are those of the game, and wrap after two years.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Combat {
    /// The nearest enemy at the last scan, and its radius.
    target: Option<(BodyId, f32)>,
    /// The updates until it can attack again.
    cooldown: u8,
    next_scan: u32,
    /// Until this tick the unit keeps scanning, even with no orders.
    alert_until: u32,
    /// Until this tick a unit without orders sees as far as [`PROVOKED_SIGHT`].
    provoked_until: u32,
}

impl Combat {
    /// All units update in the first tick, so their first scans come after it, and spread out.
    pub fn new() -> Self {
        Self { target: None, cooldown: 0, next_scan: 1, alert_until: 1, provoked_until: 0 }
    }

    /// Keeps the unit awake for at least one more scan.
    pub fn alert(&mut self, cx: &Context) {
        self.alert_until = self.alert_until.max((cx.ticks() as u32).saturating_add(SCAN_TICKS));
    }

    /// Reacts to damage: keeps the unit awake, and extends its sight.
    pub fn provoke(&mut self, cx: &Context) {
        self.provoked_until = (cx.ticks() as u32).saturating_add(PROVOKED_TICKS);
        self.alert_until = self.provoked_until;
    }

    pub fn is_alert(&self, cx: &Context) -> bool {
        self.target.is_some() || (cx.ticks() as u32) < self.alert_until
    }

    pub fn is_cooling_down(&self) -> bool {
        self.cooldown > 0
    }

    /// Whether it attacked in one of its last two updates.
    #[inline]
    pub fn has_just_attacked(&self, kind: UnitKind) -> bool {
        self.cooldown + 2 > kind.stats().cooldown
    }
}

impl Unit {
    /// The levels that its weapon reaches, and the categories that stop it. A brute's shell flies over
    /// walls and reaches both levels.
    fn line_of_fire(&self) -> (Levels, u64) {
        if self.kind == UnitKind::Brute {
            (Levels::ALL, 0)
        } else {
            (self.levels(), category::WALL)
        }
    }

    /// Counts the cooldown down, and asks for the nearest enemy if a scan is due.
    #[inline]
    pub(super) fn keep_watch(&mut self, cx: &mut Context) -> Result {
        self.combat.cooldown = self.combat.cooldown.saturating_sub(1);
        let now = cx.ticks() as u32;
        if now < self.combat.next_scan {
            return Ok(());
        }
        // A little early, as updates come only in every fourth tick.
        self.combat.next_scan = now.wrapping_add(SCAN_TICKS - 3);
        let is_provoked = self.task.is_none() && now < self.combat.provoked_until;
        let sight = if is_provoked { PROVOKED_SIGHT } else { self.kind.stats().sight };
        let (levels, blockers) = self.line_of_fire();
        let enemies = QueryFilter::default().mask(category::of(self.team.enemy())).levels(levels);
        cx.find_target(SearchDef::new(sight, enemies).blockers(blockers))
    }

    /// Takes in the result of a scan.
    #[inline]
    pub(super) fn notice(&mut self, enemy: Option<Neighbor>, cx: &mut Context) -> Result {
        let was_fighting = self.combat.target.take().is_some();
        let Some(enemy) = enemy else { return Ok(()) };
        let radius = cx.physics().body(enemy.body)?.position().distance(enemy.point);
        self.combat.target = Some((enemy.body, radius));
        tell(enemy.body, Message::Alarm, cx);
        if !was_fighting && self.task.is_none_or(|task| task.order == Order::Hold) {
            let allies = QueryFilter::default().mask(category::of(self.team)).levels(self.levels());
            for ally in cx.physics().within_radius(cx.body()?.position(), ALARM_RADIUS, &allies)? {
                tell(ally.body, Message::Alarm, cx);
            }
        }
        cx.wake_within(super::BUSY_PERIOD)
    }

    /// Fights the enemy that its last scan found, if there is one. With the stance `Holding` it does not
    /// chase.
    #[inline]
    pub(super) fn fight(&mut self, stance: Stance, cx: &mut Context) -> Result<Option<Intent>> {
        let Some((target, radius)) = self.combat.target else { return Ok(None) };
        let Ok(enemy) = cx.physics().body(target) else {
            (self.combat.target, self.combat.next_scan) = (None, 0);
            self.combat.alert(cx);
            return self.keep_watch(cx).map(|()| None);
        };
        self.engage(enemy, radius, stance, cx).map(Some)
    }

    /// Fights one enemy that it was ordered to, if that is in sight.
    pub(super) fn fight_one(&mut self, enemy: BodyRef, cx: &mut Context) -> Result<Option<Intent>> {
        let (position, (levels, blockers)) = (cx.body()?.position(), self.line_of_fire());
        let Some(shape) = enemy.shapes().next() else { return Ok(None) };
        let nearest = shape.closest_point(position);
        let walls = QueryFilter::default().mask(blockers).levels(levels);
        let is_in_sight = shape.levels().intersects(levels)
            && position.distance(nearest) <= self.kind.stats().sight + 1.0
            && cx.physics().cast_ray_closest(position, nearest - position, &walls)?.is_none();
        let radius = enemy.position().distance(nearest);
        is_in_sight.then(|| self.engage(enemy, radius, Stance::Moving, cx)).transpose()
    }

    fn engage(
        &mut self,
        enemy: BodyRef,
        radius: f32,
        stance: Stance,
        cx: &mut Context,
    ) -> Result<Intent> {
        let (me, stats) = (cx.body()?, self.kind.stats());
        let Steering { heading, distance } = Steering::straight(enemy.position() - me.position());
        let gap = distance - radius - stats.range;
        if gap <= 0.0
            && self.combat.cooldown == 0
            && me.rotation().x_axis().dot(heading) > MIN_AIM_COSINE
        {
            self.combat.cooldown = stats.cooldown;
            self.attack(me.position(), heading, enemy.position(), cx)?;
        }
        let velocity = match gap > 0.0 && stance != Stance::Holding {
            true => self.kind.velocity_for(Steering { heading, distance: gap + 0.2 }),
            false => Vec2::ZERO,
        };
        Ok(self.steer(stance, velocity).facing(heading).target(enemy.id()))
    }

    fn attack(&self, from: Vec2, heading: Vec2, target: Vec2, cx: &mut Context) -> Result {
        match self.kind {
            UnitKind::Scout => cx.spawn(Dart::def(self.team, self.levels(), from, heading)?),
            UnitKind::Brute => cx.spawn(Shell::def(self.team, from, target)),
            UnitKind::Soldier => {
                let hitbox = from + heading * (self.kind.stats().range - HITBOX_RADIUS);
                let enemies = QueryFilter::default().mask(category::of(self.team.enemy()));
                let enemies = enemies.levels(self.levels());
                if let Some(hit) = cx.physics().closest_point(hitbox, HITBOX_RADIUS, &enemies)? {
                    tell(hit.body, Message::Damage(MELEE_DAMAGE), cx);
                }
            }
        }
        Ok(())
    }
}

fn tell(body: BodyId, message: Message, cx: &mut Context) {
    if let Some(unit) = cx.address_of::<Unit>(body) {
        cx.send(unit, message);
    }
}
