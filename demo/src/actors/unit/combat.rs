//! Finding an enemy, and attacking it.
//!
//! Only busy units scan for enemies. One that finds an enemy sends it an alarm, which wakes it. So
//! an idle army costs nothing, but still joins a fight that reaches it.

use physics::{BodyId, Error, Levels, Neighbor, QueryFilter, Stance, Vec2};

use super::{Intent, Message, Steering, Unit, UnitKind, UnitState};
use crate::actor::Address;
use crate::actors::{Context, Dart, Shell};
use crate::occupancy::Occupant;
use crate::order::UnitId;
use crate::rules::category;

/// The updates from one scan for enemies to the next.
const SCAN_PERIOD: u8 = 6;

/// After taking damage, a unit without orders sees this far, in metres, for this many updates. The
/// distance exceeds every weapon's range, so that it can find its attacker.
const PROVOKED_SIGHT: f32 = 13.0;
const PROVOKED_UPDATES: u8 = 45;

/// An idle or holding unit that enters a fight alarms its allies within this many metres.
const ALARM_RADIUS: f32 = 2.5;

/// A unit attacks only while the cosine of the angle between its facing and its target is above
/// this.
const MIN_AIM_COSINE: f32 = 0.95;

/// A soldier's hitbox is a circle of this radius, in metres, whose far edge is at its range.
const HITBOX_RADIUS: f32 = 0.4;
const MELEE_DAMAGE: u8 = 10;

/// How a unit's orders let it fight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CombatMode {
    /// It never attacks.
    Passive,
    /// It is on an attack-move, and chases any enemy in sight.
    Aggressive,
    /// It has no orders. Once alarmed, it chases any enemy in sight.
    Guard,
    /// It is holding position. Once alarmed, it attacks enemies in range, but does not move.
    HoldPosition,
}

/// The enemy that a unit is attacking or chasing.
#[derive(Clone, Copy, Debug)]
struct Target {
    body: BodyId,
    radius: f32,
}

/// A unit's target and combat timers. The timers count down, by one in each of the unit's updates.
#[derive(Debug)]
pub(super) struct CombatState {
    target: Option<Target>,
    scan_timer: u8,
    cooldown_timer: u8,
    /// While this runs, the unit stays busy, and so keeps scanning.
    alert_timer: u8,
    /// While this runs, a unit without orders sees as far as [`PROVOKED_SIGHT`].
    provoked_timer: u8,
}

impl CombatState {
    pub fn new(id: UnitId) -> Self {
        // Staggering the scans by id spreads the work, and the attacks, over several updates.
        let scan_timer = (id.0 % u32::from(SCAN_PERIOD)) as u8;
        Self {
            target: None,
            scan_timer,
            cooldown_timer: 0,
            alert_timer: SCAN_PERIOD + 1,
            provoked_timer: 0,
        }
    }

    /// Keeps the unit busy for long enough to scan at least once.
    pub fn alert(&mut self) {
        self.alert_timer = self.alert_timer.max(SCAN_PERIOD + 1);
    }

    /// Reacts to damage: keeps the unit busy, and extends its sight.
    pub fn provoke(&mut self) {
        (self.alert_timer, self.provoked_timer) = (PROVOKED_UPDATES, PROVOKED_UPDATES);
    }

    /// Whether combat needs no more updates: there is no target, alert or cooldown.
    pub fn is_idle(&self) -> bool {
        self.target.is_none() && self.alert_timer == 0 && self.cooldown_timer == 0
    }

    /// Whether it attacked in one of its last two updates.
    #[inline]
    pub fn has_just_attacked(&self, kind: UnitKind) -> bool {
        self.cooldown_timer + 2 > kind.stats().cooldown
    }

    /// Advances the timers, scans if a scan is due, and returns the unit's intent if it is
    /// fighting.
    #[inline]
    pub fn update(
        &mut self,
        mode: CombatMode,
        state: &UnitState,
        cx: &mut Context,
    ) -> Result<Option<Intent>, Error> {
        let Self { scan_timer, cooldown_timer, alert_timer, provoked_timer, .. } = self;
        for timer in [scan_timer, cooldown_timer, alert_timer, provoked_timer] {
            *timer = timer.saturating_sub(1);
        }
        if self.scan_timer == 0 {
            self.scan_timer = SCAN_PERIOD;
            self.scan(mode, state, cx)?;
        }
        match self.target {
            Some(target) if mode != CombatMode::Passive => self.engage(target, mode, state, cx),
            _ => Ok(None),
        }
    }

    fn scan(&mut self, mode: CombatMode, state: &UnitState, cx: &mut Context) -> Result<(), Error> {
        let was_fighting = self.target.take().is_some();
        let is_provoked = self.provoked_timer > 0 && mode == CombatMode::Guard;
        let sight = if is_provoked { PROVOKED_SIGHT } else { state.kind.stats().sight };
        let Some(enemy) = nearest_enemy(state, sight, cx)? else { return Ok(()) };
        cx.bus.send(Address::<Unit>::from_user_data(enemy.user_data), Message::Alarm);

        let radius = cx.physics.body(enemy.body)?.position().distance(enemy.point);
        self.target = Some(Target { body: enemy.body, radius });
        if !was_fighting && matches!(mode, CombatMode::Guard | CombatMode::HoldPosition) {
            let allies = QueryFilter::default().mask(category::of(state.team)).levels(state.levels);
            let near = cx.physics.within_radius(state.position, ALARM_RADIUS, &allies)?;
            let near = near.map(|ally| Address::<Unit>::from_user_data(ally.user_data));
            cx.bus.broadcast(near, Message::Alarm);
        }
        Ok(())
    }

    fn engage(
        &mut self,
        target: Target,
        mode: CombatMode,
        state: &UnitState,
        cx: &mut Context,
    ) -> Result<Option<Intent>, Error> {
        let Ok(target_position) = cx.physics.body(target.body).map(|body| body.position()) else {
            (self.target, self.scan_timer) = (None, 0);
            self.alert();
            return Ok(None);
        };
        let Steering { heading, distance } = Steering::straight(target_position - state.position);
        let stance =
            if mode == CombatMode::HoldPosition { Stance::Holding } else { Stance::Moving };
        let mut intent = Intent { facing: Some(heading), ..state.stand(stance) };

        let (stats, facing) = (state.kind.stats(), cx.physics.body(state.me.body)?.rotation());
        let gap = distance - target.radius - stats.range;
        if gap > 0.0 && mode != CombatMode::HoldPosition {
            intent.velocity =
                Some(state.kind.velocity_for(Steering { heading, distance: gap + 0.2 }));
        } else if gap <= 0.0
            && self.cooldown_timer == 0
            && facing.x_axis().dot(heading) > MIN_AIM_COSINE
        {
            self.cooldown_timer = stats.cooldown;
            attack(*state, heading, target_position, cx)?;
        }
        Ok(Some(intent))
    }
}

/// The nearest enemy within `sight` metres that the unit could attack. A brute's shell flies over
/// walls and reaches both levels. The other weapons need the same level and a line of sight.
fn nearest_enemy(state: &UnitState, sight: f32, cx: &Context) -> Result<Option<Neighbor>, Error> {
    let to_center = sight + UnitKind::Brute.radius();
    let enemy_units = Occupant::Units(state.team.enemy());
    if !cx.shared.occupancy.may_contain(enemy_units, state.position, to_center) {
        return Ok(None);
    }
    let is_brute = state.kind == UnitKind::Brute;
    let filter = QueryFilter::default().levels(if is_brute { Levels::ALL } else { state.levels });
    let enemies = filter.mask(category::of(state.team.enemy()));
    match cx.physics.closest_point(state.position, sight, &enemies)? {
        Some(enemy) if !is_brute && enemy.distance > 1.0 => {
            let (line, walls) = (enemy.point - state.position, filter.mask(category::WALL));
            let wall = cx.physics.cast_ray_closest(state.position, line, &walls)?;
            Ok(wall.is_none().then_some(enemy))
        }
        found => Ok(found),
    }
}

fn attack(
    state: UnitState,
    heading: Vec2,
    target_position: Vec2,
    cx: &mut Context,
) -> Result<(), Error> {
    let UnitState { team, kind, levels, position, .. } = state;
    match kind {
        UnitKind::Scout => {
            cx.spawn(move |actors| Dart::spawn(actors, team, levels, position, heading));
        }
        UnitKind::Brute => {
            cx.spawn(move |actors| Shell::spawn(actors, team, position, target_position));
        }
        UnitKind::Soldier => {
            let hitbox = position + heading * (kind.stats().range - HITBOX_RADIUS);
            let enemies = QueryFilter::default().mask(category::of(team.enemy())).levels(levels);
            if let Some(hit) = cx.physics.closest_point(hitbox, HITBOX_RADIUS, &enemies)? {
                let victim = Address::<Unit>::from_user_data(hit.user_data);
                cx.bus.send(victim, Message::Damage(MELEE_DAMAGE));
            }
        }
    }
    Ok(())
}
