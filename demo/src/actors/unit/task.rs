//! A unit's task queue, and the intent that each task gives in an update.

use physics::{Error, Stance};
use throng_nav::{OrderId, Status};

use super::combat::CombatMode;
use super::{CargoTarget, Intent, Unit, UnitState};
use crate::actor::ActorIds;
use crate::actors::Context;
use crate::order::CargoId;

/// One unit's part of an order, with the route that its group shares.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Task {
    Move(OrderId),
    AttackMove(OrderId),
    Carry(OrderId, CargoTarget),
    Hold,
}

impl Task {
    fn route(self) -> Option<OrderId> {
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
    /// Go to this box and carry it home.
    Carry(CargoId),
    /// Hold position.
    Hold,
}

impl Unit {
    /// What it is under orders to do now.
    #[inline]
    pub fn duty(&self) -> Duty {
        match self.task {
            None => Duty::Idle,
            Some(Task::Move(_) | Task::AttackMove(_)) => Duty::March,
            Some(Task::Carry(_, target)) => Duty::Carry(target.id),
            Some(Task::Hold) => Duty::Hold,
        }
    }

    /// The routes of all its tasks.
    pub(crate) fn routes(&self) -> impl Iterator<Item = OrderId> {
        self.task.iter().chain(self.queue.iter().rev()).filter_map(|task| task.route())
    }

    /// Adds a task after the others.
    pub(super) fn assign(&mut self, task: Task, cx: &mut Context) {
        task.route().inspect(|&route| cx.shared.routes.join(route));
        match self.task {
            Some(_) => self.queue.insert(0, task),
            None => self.task = Some(task),
        }
    }

    /// Releases the current task's route and ring slot, and starts the next task, if there is one.
    pub(super) fn finish_task(&mut self, me: ActorIds, cx: &mut Context) {
        if let Some(route) = self.task.and_then(Task::route) {
            cx.shared.routes.stop(me.body);
            cx.shared.routes.leave(route);
        }
        if let Some(Task::Carry(_, target)) = self.task {
            self.carry.release(target, me, cx);
        }
        (self.task, self.has_set_off) = (self.queue.pop(), false);
    }

    pub(super) fn drop_tasks(&mut self, me: ActorIds, cx: &mut Context) {
        while self.task.is_some() {
            self.finish_task(me, cx);
        }
    }

    /// Updates combat and the current task. Returns the unit's intent, or `None` if the task is
    /// done.
    #[inline]
    pub(super) fn update_task(
        &mut self,
        state: &UnitState,
        cx: &mut Context,
    ) -> Result<Option<Intent>, Error> {
        let mode = match self.task {
            Some(Task::Move(_) | Task::Carry(..)) => CombatMode::Passive,
            Some(Task::AttackMove(_)) => CombatMode::Aggressive,
            Some(Task::Hold) => CombatMode::HoldPosition,
            None => CombatMode::Guard,
        };
        let fight = self.combat.update(mode, state, cx)?;
        Ok(match self.task {
            None => fight.or(Some(state.stand(Stance::Idle))),
            Some(Task::Hold) if !self.queue.is_empty() => None,
            Some(Task::Hold) => fight.or(Some(state.stand(Stance::Holding))),
            Some(Task::AttackMove(_)) if fight.is_some() => {
                cx.shared.routes.set_paused(state.me.body, true);
                fight
            }
            Some(Task::Move(route) | Task::AttackMove(route)) => {
                cx.shared.routes.set_paused(state.me.body, false);
                // With more tasks queued, the goal is a waypoint. The unit moves on as soon as it
                // comes to its group's place there, and does not wait for the others.
                let status = self.follow(route, state, cx);
                status
                    .filter(|&it| it != Status::Gathering || self.queue.is_empty())
                    .map(|_| state.follow_route())
            }
            Some(Task::Carry(route, target)) => {
                let is_on_route = self.follow(route, state, cx).is_some();
                let intent = self.carry.update(target, is_on_route, state, cx);
                if intent.is_some_and(|intent| intent.velocity.is_some()) {
                    cx.shared.routes.stop(state.me.body);
                }
                intent
            }
        })
    }

    /// Sets off along the route of the current task, unless it has, and returns how that is going.
    /// `None` once it has arrived or given up.
    #[inline]
    fn follow(&mut self, route: OrderId, state: &UnitState, cx: &mut Context) -> Option<Status> {
        if std::mem::replace(&mut self.has_set_off, true) {
            return cx.shared.routes.status(state.me.body);
        }
        cx.shared.routes.start(state.me.body, route, self.kind.stats().speed);
        Some(Status::Planning)
    }
}
