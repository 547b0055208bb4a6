use std::collections::VecDeque;

use physics::{BodyDef, BodyId, BodyType, Circle, Error, ShapeDef, Vec2};

use crate::actor::{Activity, Actor, Address, Context, DT, Stage};
use crate::nav::{Navigator, Progress, RouteId, Step};
use crate::team::Team;

/// The most that a unit can change its own velocity, in m/s². Its strength follows its mass.
const ACCELERATION: f32 = 10.0;

/// Stops an idle unit that was shoved, in 1/s. The engine does it, so the actor can stay idle.
const IDLE_DAMPING: f32 = 5.0;

/// The types of unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    /// Small and quick.
    Scout,
    /// The bulk of an army.
    Soldier,
    /// Slow, and as strong as six soldiers.
    Brute,
}

impl UnitKind {
    /// In metres.
    pub fn radius(self) -> f32 {
        match self {
            Self::Scout => 0.38,
            Self::Soldier => 0.5,
            Self::Brute => 0.95,
        }
    }

    /// In m/s.
    fn speed(self) -> f32 {
        match self {
            Self::Scout => 5.0,
            Self::Soldier => 4.0,
            Self::Brute => 3.5,
        }
    }

    /// In kg/m².
    fn density(self) -> f32 {
        match self {
            Self::Scout | Self::Soldier => 1.0,
            Self::Brute => 1.7,
        }
    }
}

/// An order as it reaches one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Follow this route now.
    Follow(RouteId),
    /// Follow this route after the others.
    FollowNext(RouteId),
    /// Drop all routes.
    Stop,
}

/// A circle that walks where it is told. It also has a [`Team`] component.
#[derive(Debug)]
pub struct Unit {
    body: BodyId,
    kind: UnitKind,
    facing: Vec2,
    route: Option<(RouteId, Progress)>,
    queue: VecDeque<RouteId>,
}

impl Unit {
    /// Adds an idle unit that faces the other team's side.
    pub fn spawn(
        stage: &mut Stage,
        team: Team,
        kind: UnitKind,
        position: Vec2,
    ) -> Result<Address<Self>, Error> {
        let body = BodyDef::new(BodyType::Dynamic)
            .position(position)
            .fixed_rotation(true)
            .linear_damping(IDLE_DAMPING);
        let shape = ShapeDef::default().density(kind.density()).friction(0.0);
        let circle = Circle::new(Vec2::ZERO, kind.radius())?;
        let facing = Vec2::new(-team.side(), 0.0);
        let unit = |body| Self { body, kind, facing, route: None, queue: VecDeque::new() };
        stage.spawn(body, (shape, circle), unit, (team,))
    }

    /// Its type.
    pub fn kind(&self) -> UnitKind {
        self.kind
    }

    /// The way it looks, of length 1.
    pub fn facing(&self) -> Vec2 {
        self.facing
    }

    /// Whether it is following a route.
    pub fn is_marching(&self) -> bool {
        self.route.is_some()
    }

    /// The route that it follows, and then those in its queue.
    pub fn routes(&self) -> impl Iterator<Item = RouteId> {
        self.route.iter().map(|&(id, _)| id).chain(self.queue.iter().copied())
    }

    /// Leaves the current route for the next in the queue, if there is one.
    fn take_next_route(&mut self, navigator: &mut Navigator) {
        if let Some(route) = self.route.and_then(|(id, _)| navigator.route_mut(id)) {
            route.leave();
        }
        self.route = self.queue.pop_front().map(|id| (id, Progress::START));
    }

    /// Lets the unit walk freely while it has a route, and brakes it otherwise.
    fn set_brake(&self, context: &mut Context) -> Result<(), Error> {
        let damping = if self.is_marching() { 0.0 } else { IDLE_DAMPING };
        context.physics.body_mut(self.body)?.set_linear_damping(damping)
    }

    /// The velocity one tick on. Changing it by a limited amount gives the unit a finite strength.
    fn steer(&mut self, velocity: Vec2, step: Step) -> Vec2 {
        // Braking at half strength from this speed ends at the goal.
        let speed = (ACCELERATION * step.distance).sqrt().clamp(0.0, self.kind.speed());
        self.facing = (self.facing + 0.2 * step.heading + 0.1 * velocity).normalize_or(self.facing);
        velocity + (step.heading * speed - velocity).clamp_length_max(ACCELERATION * DT)
    }
}

impl Actor for Unit {
    type Message = Command;

    fn receive(&mut self, command: Command, context: &mut Context) -> Result<(), Error> {
        let was_marching = self.is_marching();
        if !matches!(command, Command::FollowNext(_)) {
            while self.is_marching() {
                self.take_next_route(context.navigator);
            }
        }
        if let Command::Follow(id) | Command::FollowNext(id) = command
            && let Some(route) = context.navigator.route_mut(id)
        {
            route.join();
            match self.route {
                Some(_) => self.queue.push_back(id),
                None => self.route = Some((id, Progress::START)),
            }
        }
        if self.is_marching() == was_marching { Ok(()) } else { self.set_brake(context) }
    }

    #[inline]
    fn update(&mut self, context: &mut Context) -> Result<Activity, Error> {
        let Some((id, progress)) = &mut self.route else { return Ok(Activity::Idle) };
        let mut body = context.physics.body_mut(self.body)?;
        let (position, velocity) = (body.position(), body.linear_velocity());
        let route = context.navigator.route_mut(*id);
        let step = route.and_then(|route| route.guide(progress, position, velocity));

        // A group passes through a waypoint without gathering there.
        let passed_waypoint = progress.reached_camp() && !self.queue.is_empty();
        if let Some(step) = step.filter(|_| !passed_waypoint) {
            body.set_linear_velocity(self.steer(velocity, step))?;
        } else {
            self.take_next_route(context.navigator);
            self.set_brake(context)?;
        }
        Ok(Activity::Busy)
    }
}
