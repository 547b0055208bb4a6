//! The unit: its orders, and how it turns them into a target for its drive.

mod effort;
mod fighter;
mod kind;
mod porter;

use physics::{
    BodyDef, BodyType, Circle, Error, Filter, Levels, PushClass, ShapeDef, Stance, Vec2,
};

pub use kind::UnitKind;
pub(crate) use porter::Load;

use super::cargo::{Cargo, Word};
use crate::actor::{Activity, Actor, Address, Context, Me, Stage};
use crate::nav::{Place, Progress, Registration, RouteId, Sort};
use crate::order::{CargoId, UnitId};
use crate::rules::{category, class_of, load_class};
use crate::team::Team;
use effort::Effort;
use fighter::{Fighter, Temper};
use porter::Porter;

/// An order as it reaches one unit.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Task {
    Move(RouteId),
    AttackMove(RouteId),
    Carry(RouteId, Load),
    Hold,
}

impl Task {
    fn route(self) -> Option<RouteId> {
        match self {
            Self::Move(route) | Self::AttackMove(route) | Self::Carry(route, _) => Some(route),
            Self::Hold => None,
        }
    }
}

/// What a unit is under orders to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Duty {
    /// Nothing.
    Idle,
    /// Walk somewhere, fighting or not.
    March,
    /// Fetch this box.
    Carry(CargoId),
    /// Stand fast.
    Hold,
}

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

/// What a unit knows of itself in one turn.
#[derive(Clone, Copy)]
struct Situation {
    me: Me,
    team: Team,
    kind: UnitKind,
    levels: Levels,
    position: Vec2,
    velocity: Vec2,
}

/// What a unit wants of its body until its next turn.
#[derive(Clone, Copy)]
struct Intent {
    velocity: Vec2,
    /// By default it faces its course.
    facing: Option<Vec2>,
    class: PushClass,
}

impl Situation {
    fn place(&self) -> Place {
        Place::new(self.position, self.levels)
    }

    fn stand(&self, stance: Stance) -> Intent {
        Intent { velocity: Vec2::ZERO, facing: None, class: class_of(self.team, stance) }
    }

    fn walk(&self, velocity: Vec2) -> Intent {
        Intent { velocity, ..self.stand(Stance::Moving) }
    }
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

    /// What it is under orders to do now.
    #[inline]
    pub fn duty(&self) -> Duty {
        match self.task {
            None => Duty::Idle,
            Some(Task::Move(_) | Task::AttackMove(_)) => Duty::March,
            Some(Task::Carry(_, load)) => Duty::Carry(load.id),
            Some(Task::Hold) => Duty::Hold,
        }
    }

    /// Whether it has just attacked.
    #[inline]
    pub fn is_striking(&self) -> bool {
        self.fighter.has_just_attacked(self.kind)
    }

    /// The routes of all its tasks.
    pub(crate) fn routes(&self) -> impl Iterator<Item = RouteId> {
        self.task.iter().chain(self.queue.iter().rev()).filter_map(|task| task.route())
    }

    /// Lets go of all that the current task holds, and takes up the next, if there is one.
    fn finish_task(&mut self, me: Me, cx: &mut Context) {
        if let Some(route) = self.task.and_then(|task| cx.navigator.route_mut(task.route()?)) {
            route.leave();
        }
        if let Some(Task::Carry(_, load)) = self.task {
            self.porter.let_go(load, me, cx);
        }
        (self.task, self.progress) = (self.queue.pop(), Progress::START);
    }

    fn drop_tasks(&mut self, me: Me, cx: &mut Context) {
        while self.task.is_some() {
            self.finish_task(me, cx);
        }
    }

    /// What the current task calls for, or `None` if it is done.
    #[inline]
    fn pursue(&mut self, now: &Situation, cx: &mut Context) -> Result<Option<Intent>, Error> {
        let temper = match self.task {
            Some(Task::Move(_) | Task::Carry(..)) => Temper::Peaceful,
            Some(Task::AttackMove(_)) => Temper::Eager,
            Some(Task::Hold) => Temper::Steadfast,
            None => Temper::Watchful,
        };
        let fight = self.fighter.act(temper, now, cx)?;
        Ok(match self.task {
            None => fight.or(Some(now.stand(Stance::Idle))),
            Some(Task::Hold) if !self.queue.is_empty() => None,
            Some(Task::Hold) => fight.or(Some(now.stand(Stance::Holding))),
            Some(Task::AttackMove(route)) if fight.is_some() => {
                if let Some(route) = cx.navigator.route_mut(route) {
                    route.excuse_delay();
                }
                fight
            }
            Some(Task::Move(route) | Task::AttackMove(route)) => {
                let step = cx.navigator.guide(route, &mut self.progress, now.place(), now.velocity);
                // A group passes through a waypoint without gathering there.
                let is_past = self.progress.reached_camp() && !self.queue.is_empty();
                step.filter(|_| !is_past).map(|step| now.walk(self.kind.pace(step)))
            }
            Some(Task::Carry(route, load)) => {
                self.porter.act(load, (route, &mut self.progress), now, cx)
            }
        })
    }

    #[inline]
    fn carry_out(
        &mut self,
        intent: Intent,
        now: &Situation,
        cx: &mut Context,
    ) -> Result<(), Error> {
        // A plain move needs its full strength, to pack the group tightly round its goal.
        let may_ease = !matches!(self.task, Some(Task::Move(_)));
        let wanted = if may_ease { intent.velocity } else { Vec2::ZERO };
        let effort_changed = self.effort.adapt(wanted, now, &cx.navigator.presence);
        let mut body = cx.physics.body_mut(now.me.body)?;
        if effort_changed || body.push_class() != intent.class {
            body.set_push_class(intent.class);
            body.set_drive(
                self.kind.drive(self.effort.share(), intent.class == load_class(self.team)),
            )?;
        }
        match intent.facing {
            Some(direction) => body.set_target_facing(direction)?,
            None => body.clear_target_facing()?,
        }
        body.set_target_velocity(intent.velocity)
    }
}

impl Actor for Unit {
    type Message = Message;

    /// The drive keeps to its target in between, so 15 decisions a second are plenty.
    const PERIOD: u32 = 4;

    fn receive(&mut self, message: Message, me: Me, cx: &mut Context) -> Result<(), Error> {
        match message {
            Message::Stop => self.drop_tasks(me, cx),
            Message::Assign(task) => {
                if let Some(route) = task.route().and_then(|id| cx.navigator.route_mut(id)) {
                    route.join();
                }
                match self.task {
                    Some(_) => self.queue.insert(0, task),
                    None => self.task = Some(task),
                }
            }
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
            cx.navigator.presence.report(Sort::Units(self.team), &mut self.registration, None);
            return Ok(Activity::Dead);
        }
        let (body, Self { team, kind, levels, .. }) = (cx.physics.body(me.body)?, &*self);
        let (position, velocity) = (body.position(), body.linear_velocity());
        let now = Situation { me, team: *team, kind: *kind, levels: *levels, position, velocity };
        cx.navigator.presence.report(
            Sort::Units(self.team),
            &mut self.registration,
            Some(position),
        );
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
