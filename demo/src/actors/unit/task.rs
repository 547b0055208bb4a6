//! A unit's task queue, and the intent that each task gives in an update.

use physics::{BodyRef, Levels, QueryFilter, Stance, Vec2};
use serde::Serialize;
use throng_actors::Result;
use throng_nav::{OrderId, Status};

use super::{Context, Intent, Unit};
use crate::order::{CargoId, Order, UnitId};
use crate::routes::RouteId;
use crate::rules::category;

/// One unit's part of an order, with the route that its group shares.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Task {
    pub order: Order,
    /// `None` for holding.
    pub route: Option<RouteId>,
}

/// How a unit stands with the navigator.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) enum Walk {
    Off,
    On {
        path: OrderId,
        is_paused: bool,
    },
    /// It has arrived at the end of this path, or given up.
    Done(OrderId),
}

/// What a unit is under orders to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Duty {
    /// Nothing.
    Idle,
    /// Walk somewhere, fighting or not.
    March,
    /// Go to this box and carry it home, or escort it.
    Carry(CargoId),
    /// Hold position.
    Hold,
    /// Attack this unit.
    Attack(UnitId),
    /// Push this box.
    Push(CargoId),
}

impl Unit {
    /// What it is under orders to do now.
    #[inline]
    pub fn duty(&self) -> Duty {
        match self.task.map_or(Order::Stop, |task| task.order) {
            Order::Stop => Duty::Idle,
            Order::Move(_) | Order::AttackMove(_) => Duty::March,
            Order::Carry(cargo) => Duty::Carry(cargo),
            Order::Hold => Duty::Hold,
            Order::Attack(unit) => Duty::Attack(unit),
            Order::Push(cargo, _) => Duty::Push(cargo),
        }
    }

    /// The routes of all its tasks.
    pub(crate) fn routes(&self) -> impl Iterator<Item = RouteId> {
        self.task.iter().chain(self.queue.iter().rev()).filter_map(|task| task.route)
    }

    /// Gives up the current task's route and ring slot, and starts the next task, if there is one.
    pub(super) fn finish_task(&mut self, cx: &mut Context) -> Result {
        if let Duty::Carry(cargo) = self.duty() {
            self.release_slot(cargo, cx);
        }
        if let Some(route) = self.task.and_then(|task| task.route) {
            cx.edit_shared(move |shared| shared.routes.leave(route));
        }
        (self.task, self.stalled_updates) = (self.queue.pop(), 0);
        // One that has arrived stays with its group, for the others to stop beside.
        match std::mem::replace(&mut self.walk, Walk::Off) {
            Walk::On { .. } => cx.stop(),
            _ => Ok(()),
        }
    }

    pub(super) fn drop_tasks(&mut self, cx: &mut Context) -> Result {
        while self.task.is_some() {
            self.finish_task(cx)?;
        }
        Ok(())
    }

    /// The unit's intent, or `None` if the current task is done.
    #[inline]
    pub(super) fn update_task(&mut self, cx: &mut Context) -> Result<Option<Intent>> {
        let Some(Task { order, route }) = self.task else {
            return Ok(self.fight(Stance::Moving, cx)?.or(Some(self.stand(Stance::Idle))));
        };
        let Some(route) = route else {
            let intent = self.fight(Stance::Holding, cx)?.unwrap_or(self.stand(Stance::Holding));
            return Ok(self.queue.is_empty().then_some(intent));
        };
        if let Order::AttackMove(_) = order
            && let Some(intent) = self.fight(Stance::Moving, cx)?
        {
            return Ok(Some(intent));
        }
        if let Order::Move(_) | Order::AttackMove(_) = order {
            // With more tasks queued, the goal is a waypoint. The unit moves on as soon as it comes to
            // its group's place there, and does not wait for the others.
            let is_at_waypoint = !self.queue.is_empty()
                && matches!(self.walk, Walk::On { .. })
                && cx.navigator()?.status(cx.body()?.id()) == Some(Status::Gathering);
            return if is_at_waypoint { Ok(None) } else { self.follow(route, cx) };
        }

        // The other orders are about a body, and end with it.
        let body = cx.shared().routes.get(route).body.and_then(|it| cx.physics().body(it).ok());
        match (order, body) {
            (Order::Carry(id), Some(cargo)) => self.update_carrying(id, cargo, route, cx),
            (Order::Push(id, goal), Some(cargo)) => self.update_pushing(id, cargo, goal, route, cx),
            (Order::Attack(_), Some(enemy)) => match self.fight_one(enemy, cx)? {
                None => Ok(self.follow(route, cx)?.or(Some(self.stand(Stance::Idle)))),
                intent => Ok(intent),
            },
            _ => Ok(None),
        }
    }

    /// Has the navigator steer it along a route. `None` once it has arrived or given up, until the route
    /// is planned again.
    #[inline]
    pub(super) fn follow(&mut self, route: RouteId, cx: &mut Context) -> Result<Option<Intent>> {
        let path = cx.shared().routes.get(route).path;
        match self.walk {
            Walk::Done(done) if done == path => return Ok(None),
            Walk::On { path: current, .. } if current == path => {}
            _ => {
                cx.follow(path, self.kind.stats().speed)?;
                self.walk = Walk::On { path, is_paused: false };
            }
        }
        Ok(Some(self.on_route()))
    }

    /// Whether it is within `reach` metres of a box's centre, with no wall between them.
    pub(super) fn is_near(&self, cargo: BodyRef, reach: f32, cx: &Context) -> Result<bool> {
        let from = cx.body()?.position();
        Ok(self.levels() == Levels::GROUND
            && from.distance(cargo.position()) < reach
            && is_clear(from, cargo.position(), cx)?)
    }
}

/// Whether no wall is between two points at ground level.
pub(super) fn is_clear(from: Vec2, to: Vec2, cx: &Context) -> Result<bool> {
    let walls = QueryFilter::default().mask(category::WALL).levels(Levels::GROUND);
    Ok(cx.physics().cast_ray_closest(from, to - from, &walls)?.is_none())
}
