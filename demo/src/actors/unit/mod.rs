//! The unit actor: its state, its messages and its update.

mod carry;
mod combat;
mod intent;
mod kind;
mod steering;
mod task;
mod throttle;

use physics::{BodyDef, BodyType, Circle, Error, Filter, Levels, ShapeDef, Stance, Vec2};

pub(crate) use carry::CargoTarget;
pub use kind::UnitKind;
pub use task::Duty;
pub(crate) use task::Task;

use super::cargo::{Cargo, CarrierMessage};
use super::{ActorWorld, Context, Shared};
use crate::actor::{Activity, Actor, ActorIds, Address};
use crate::occupancy::{OccupancyEntry, Occupant};
use crate::order::UnitId;
use crate::rules::{category, class_of};
use crate::team::Team;
use carry::CarryState;
use combat::CombatState;
use intent::{Intent, UnitState};
use steering::Steering;
use throttle::Throttle;

/// What a unit receives.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Message {
    /// Drop all tasks.
    Stop,
    /// Do this after the other tasks.
    Assign(Task),
    /// Lose this much health.
    Damage(u8),
    /// An enemy is near.
    Alarm,
    /// The unit is now on these levels.
    SetLevels(Levels),
    /// From a box, to one of its carriers.
    Cargo(Address<Cargo>, CarrierMessage),
}

/// A circle that walks, fights and carries as it is told.
#[derive(Debug)]
pub struct Unit {
    id: UnitId,
    team: Team,
    kind: UnitKind,
    health: u8,
    levels: Levels,
    task: Option<Task>,
    /// The queued tasks in reverse order, so that the next one is last.
    queue: Vec<Task>,
    /// Whether it has set off along the route of its current task.
    has_set_off: bool,
    occupancy_entry: OccupancyEntry,
    throttle: Throttle,
    combat: CombatState,
    carry: CarryState,
}

impl Unit {
    /// Adds an idle unit at ground level, which faces the other team's side.
    pub(crate) fn spawn(
        actors: &mut ActorWorld,
        id: UnitId,
        (team, kind, position): (Team, UnitKind, Vec2),
    ) -> Result<Address<Self>, Error> {
        let body = BodyDef::new(BodyType::Dynamic)
            .position(position)
            .angle(if team == Team::Blue { 0.0 } else { std::f32::consts::PI })
            .fixed_rotation(true)
            .drive(kind.drive(1.0, false))
            .push_class(class_of(team, Stance::Idle));
        let shape = ShapeDef::default()
            .density(kind.stats().density)
            .friction(0.0)
            .filter(Filter::default().category(category::of(team)))
            .sensor_events(true);
        let unit = Self {
            id,
            team,
            kind,
            health: kind.stats().health,
            levels: Levels::GROUND,
            task: None,
            queue: Vec::new(),
            has_set_off: false,
            occupancy_entry: OccupancyEntry::default(),
            throttle: Throttle::default(),
            combat: CombatState::new(id),
            carry: CarryState::Walking,
        };
        actors.spawn(unit, body, shape, Circle::new(Vec2::ZERO, kind.radius())?)
    }

    /// Its number, for orders.
    #[inline]
    pub fn id(&self) -> UnitId {
        self.id
    }

    /// Its team.
    #[inline]
    pub fn team(&self) -> Team {
        self.team
    }

    /// Its type.
    #[inline]
    pub fn kind(&self) -> UnitKind {
        self.kind
    }

    /// The fraction of its health that is left, from 0 to 1.
    #[inline]
    pub fn health(&self) -> f32 {
        f32::from(self.health) / f32::from(self.kind.stats().health)
    }

    /// Whether it is on a bridge or its ramps.
    #[inline]
    pub fn is_aloft(&self) -> bool {
        self.levels.intersects(Levels::UPPER)
    }

    /// Whether it has just attacked.
    #[inline]
    pub fn is_striking(&self) -> bool {
        self.combat.has_just_attacked(self.kind)
    }
}

impl Actor for Unit {
    type Shared = Shared;
    type Message = Message;

    /// The drive tracks its target velocity between updates, so 15 updates a second are enough.
    const PERIOD: u32 = 4;

    fn receive(&mut self, message: Message, me: ActorIds, cx: &mut Context) -> Result<(), Error> {
        match message {
            Message::Stop => self.drop_tasks(me, cx),
            Message::Assign(task) => self.assign(task, cx),
            Message::Damage(damage) => {
                self.health = self.health.saturating_sub(damage);
                self.combat.provoke();
            }
            Message::Alarm => self.combat.alert(),
            Message::SetLevels(levels) => {
                self.levels = levels;
                let shape = cx.physics.body(me.body)?.shapes().next().map(|shape| shape.id());
                cx.physics.shape_mut(shape.unwrap_or_default())?.set_levels(levels);
            }
            Message::Cargo(from, message) => {
                if matches!(self.task, Some(Task::Carry(_, target)) if target.address == from) {
                    self.carry.receive(message);
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn update(&mut self, me: ActorIds, cx: &mut Context) -> Result<Activity, Error> {
        if self.health == 0 {
            self.drop_tasks(me, cx);
            cx.shared.occupancy.report(Occupant::Units(self.team), &mut self.occupancy_entry, None);
            return Ok(Activity::Dead);
        }
        let (body, Self { team, kind, levels, .. }) = (cx.physics.body(me.body)?, &*self);
        let (position, velocity) = (body.position(), body.linear_velocity());
        let state = UnitState { me, team: *team, kind: *kind, levels: *levels, position, velocity };
        cx.shared.occupancy.report(
            Occupant::Units(self.team),
            &mut self.occupancy_entry,
            Some(position),
        );
        let intent = loop {
            match self.update_task(&state, cx)? {
                Some(intent) => break intent,
                None => self.finish_task(me, cx),
            }
        };
        self.apply_intent(intent, &state, cx)?;
        let stands = matches!(self.task, None | Some(Task::Hold));
        Ok(if stands && self.combat.is_idle() { Activity::Idle } else { Activity::Busy })
    }
}
