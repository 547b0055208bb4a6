//! The unit actor: its state, its messages and its update.

mod carry;
mod combat;
mod intent;
mod kind;
mod push;
mod steering;
mod task;

use physics::{BodyDef, BodyType, Circle, Filter, Levels, ShapeDef, Stance, Vec2};
use serde::Serialize;
use throng_actors::{Actor, ActorDef, Event, Parts, Public, Receive, Result};

pub use kind::UnitKind;
pub use task::Duty;
pub(crate) use task::Task;

use super::Shared;
use crate::order::{CargoId, UnitId};
use crate::rules::{BUSY_PERIOD, category, class_of};
use crate::team::Team;
use carry::CarryState;
use combat::{Combat, SCAN_PERIOD};
use intent::{Intent, Manner};
use kind::Gait;
use steering::Steering;
use task::Walk;

type Context<'a> = super::Context<'a, Unit>;

/// What a unit receives.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum Message {
    /// Drop all tasks, and do this one.
    Replace(Option<Task>),
    /// Do this after the other tasks.
    Queue(Task),
    /// Lose this much health.
    Damage(u8),
    /// An enemy is near.
    Alarm,
    /// The unit is now on the levels with these bits.
    SetLevels(u32),
    /// A box gives it the slot at this point of the box's frame, or takes its slot away.
    Slot(CargoId, Option<Vec2>),
}

/// A circle that walks, fights, pushes and carries as it is told.
#[derive(Clone, Debug, Serialize)]
pub struct Unit {
    id: UnitId,
    team: Team,
    kind: UnitKind,
    health: u8,
    /// The bits of its `Levels`.
    levels: u32,
    task: Option<Task>,
    /// The queued tasks in reverse order, so that the next one is last.
    queue: Vec<Task>,
    walk: Walk,
    manner: Manner,
    gait: Gait,
    combat: Combat,
    carry: CarryState,
    /// The updates for which it has got no nearer to its slot, or the box that it pushes to its goal.
    stalled_updates: u8,
}

impl Unit {
    /// An idle unit at ground level, which faces the other team's side.
    pub(crate) fn def(
        id: UnitId,
        team: Team,
        kind: UnitKind,
        position: Vec2,
    ) -> Result<ActorDef<Self, impl Parts>> {
        let body = BodyDef::new(BodyType::Dynamic)
            .position(position)
            .angle(if team == Team::Blue { 0.0 } else { std::f32::consts::PI })
            .fixed_rotation(true)
            .drive(kind.drive(Gait::Walking))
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
            levels: Levels::GROUND.bits(),
            task: None,
            queue: Vec::new(),
            walk: Walk::Off,
            manner: Manner::Idle,
            gait: Gait::Walking,
            combat: Combat::new(),
            carry: CarryState::Escorting,
            stalled_updates: 0,
        };
        let circle = Circle::new(Vec2::ZERO, kind.radius())?;
        Ok(ActorDef::new(unit).body(body).shape(shape, circle).with(Public(team)))
    }

    #[inline]
    fn levels(&self) -> Levels {
        Levels::from_bits(self.levels)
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
        self.levels().intersects(Levels::UPPER)
    }

    /// Whether it has just attacked.
    #[inline]
    pub fn is_striking(&self) -> bool {
        self.combat.has_just_attacked(self.kind)
    }
}

impl Actor<Shared> for Unit {
    /// A unit that steers itself updates 15 times a second. One that the navigator steers, or that
    /// stands on the alert, updates only to scan for enemies.
    fn update(&mut self, cx: &mut Context) -> Result {
        if self.health == 0 {
            let team = self.team;
            cx.edit_shared(move |shared| shared.losses[team as usize] += 1);
            cx.despawn();
            return self.drop_tasks(cx);
        }
        self.keep_watch(cx)?;
        let intent = loop {
            match self.update_task(cx)? {
                Some(intent) => break intent,
                None => self.finish_task(cx)?,
            }
        };
        self.apply(intent, cx)?;
        if self.manner == Manner::Steered || self.combat.is_cooling_down() {
            cx.wake_within(BUSY_PERIOD)
        } else if self.task.is_some_and(|task| task.route.is_some()) || self.combat.is_alert(cx) {
            cx.wake_within(SCAN_PERIOD)
        } else {
            Ok(())
        }
    }

    fn on_event(&mut self, event: Event, cx: &mut Context) -> Result {
        match event {
            Event::Target(found) => self.notice(found.target, cx),
            Event::Stopped(stop) => {
                self.walk = Walk::Done(stop.order);
                cx.wake_within(BUSY_PERIOD)
            }
            _ => Ok(()),
        }
    }
}

impl Receive<Shared> for Unit {
    type Message = Message;

    fn receive(&mut self, message: Message, cx: &mut Context) -> Result {
        match message {
            Message::Replace(task) => {
                self.drop_tasks(cx)?;
                self.task = task;
                cx.wake_after(0.0)
            }
            Message::Queue(task) => {
                match self.task {
                    Some(_) => self.queue.insert(0, task),
                    None => self.task = Some(task),
                }
                cx.wake_after(0.0)
            }
            Message::Damage(damage) => {
                self.health = self.health.saturating_sub(damage);
                self.combat.provoke(cx);
                cx.wake_within(if self.health == 0 { 0.0 } else { SCAN_PERIOD })
            }
            Message::Alarm => {
                self.combat.alert(cx);
                cx.wake_within(SCAN_PERIOD)
            }
            Message::SetLevels(levels) => {
                self.levels = levels;
                cx.edit_shapes(move |shape| {
                    shape.set_levels(Levels::from_bits(levels));
                    Ok(())
                })
            }
            Message::Slot(cargo, slot) => self.take_slot(cargo, slot, cx),
        }
    }
}
