//! The unit: its state, its mail and its turn.

mod effort;
mod fighter;
mod intent;
mod kind;
mod porter;
mod task;

use physics::{BodyDef, BodyType, Circle, Error, Filter, Levels, ShapeDef, Stance, Vec2};

pub use kind::UnitKind;
pub(crate) use porter::Load;
pub use task::Duty;
pub(crate) use task::Task;

use super::cargo::{Cargo, Word};
use super::{Context, Shared, Stage};
use crate::actor::{Activity, Actor, Address, Me};
use crate::nav::{Progress, Registration, Sort};
use crate::order::UnitId;
use crate::rules::{category, class_of};
use crate::team::Team;
use effort::Effort;
use fighter::Fighter;
use intent::{Intent, Situation};
use porter::Porter;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Message {
    /// Drop all tasks.
    Stop,
    /// Do this after the other tasks.
    Assign(Task),
    /// Lose this much health.
    Hurt(u8),
    /// An enemy is near.
    Alarm,
    /// The unit is now on these levels.
    Climb(Levels),
    /// From a box, to one of its carriers.
    Cargo(Address<Cargo>, Word),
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
    /// The later tasks, last first.
    queue: Vec<Task>,
    progress: Progress,
    registration: Registration,
    effort: Effort,
    fighter: Fighter,
    porter: Porter,
}

impl Unit {
    /// Adds an idle unit at ground level, which faces the other team's side.
    pub(crate) fn spawn(
        stage: &mut Stage,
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
            .density(kind.traits().density)
            .friction(0.0)
            .filter(Filter::default().category(category::of(team)))
            .sensor_events(true);
        let unit = Self {
            id,
            team,
            kind,
            health: kind.traits().health,
            levels: Levels::GROUND,
            task: None,
            queue: Vec::new(),
            progress: Progress::START,
            registration: Registration::default(),
            effort: Effort::default(),
            fighter: Fighter::new(id),
            porter: Porter::Walking,
        };
        stage.spawn(unit, body, shape, Circle::new(Vec2::ZERO, kind.radius())?)
    }

    /// Its number, for orders.
    #[inline]
    pub fn id(&self) -> UnitId {
        self.id
    }

    /// Its side.
    #[inline]
    pub fn team(&self) -> Team {
        self.team
    }

    /// Its type.
    #[inline]
    pub fn kind(&self) -> UnitKind {
        self.kind
    }

    /// The share of its health that is left, from 0 to 1.
    #[inline]
    pub fn health(&self) -> f32 {
        f32::from(self.health) / f32::from(self.kind.traits().health)
    }

    /// Whether it is on a bridge or its ramps.
    #[inline]
    pub fn is_aloft(&self) -> bool {
        self.levels.intersects(Levels::UPPER)
    }

    /// Whether it has just attacked.
    #[inline]
    pub fn is_striking(&self) -> bool {
        self.fighter.has_just_attacked(self.kind)
    }
}

impl Actor for Unit {
    type Shared = Shared;
    type Message = Message;

    /// The drive keeps to its target in between, so 15 decisions a second are plenty.
    const PERIOD: u32 = 4;

    fn receive(&mut self, message: Message, me: Me, cx: &mut Context) -> Result<(), Error> {
        match message {
            Message::Stop => self.drop_tasks(me, cx),
            Message::Assign(task) => self.assign(task, cx),
            Message::Hurt(damage) => {
                self.health = self.health.saturating_sub(damage);
                self.fighter.provoke();
            }
            Message::Alarm => self.fighter.alert(),
            Message::Climb(levels) => {
                self.levels = levels;
                let shape = cx.physics.body(me.body)?.shapes().next().map(|shape| shape.id());
                cx.physics.shape_mut(shape.unwrap_or_default())?.set_levels(levels);
            }
            Message::Cargo(from, word) => {
                if matches!(self.task, Some(Task::Carry(_, load)) if load.address == from) {
                    self.porter.hear(word);
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn update(&mut self, me: Me, cx: &mut Context) -> Result<Activity, Error> {
        if self.health == 0 {
            self.drop_tasks(me, cx);
            cx.shared.presence.report(Sort::Units(self.team), &mut self.registration, None);
            return Ok(Activity::Dead);
        }
        let (body, Self { team, kind, levels, .. }) = (cx.physics.body(me.body)?, &*self);
        let (position, velocity) = (body.position(), body.linear_velocity());
        let now = Situation { me, team: *team, kind: *kind, levels: *levels, position, velocity };
        cx.shared.presence.report(Sort::Units(self.team), &mut self.registration, Some(position));
        let intent = loop {
            match self.pursue(&now, cx)? {
                Some(intent) => break intent,
                None => self.finish_task(me, cx),
            }
        };
        self.carry_out(intent, &now, cx)?;
        let stands = matches!(self.task, None | Some(Task::Hold));
        Ok(if stands && self.fighter.is_calm() { Activity::Idle } else { Activity::Busy })
    }
}
