//! A unit's task queue, and the intent that each task gives in an update.

use physics::{Error, Stance};

use super::combat::CombatMode;
use super::{CargoTarget, Intent, Unit, UnitState};
use crate::actor::ActorIds;
use crate::actors::Context;
use crate::nav::{Progress, RouteId};
use crate::order::CargoId;

/// One unit's part of an order, with the route that its group shares.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Task {
    Move(RouteId),
    AttackMove(RouteId),
    Carry(RouteId, CargoTarget),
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
    pub(crate) fn routes(&self) -> impl Iterator<Item = RouteId> {
        self.task.iter().chain(self.queue.iter().rev()).filter_map(|task| task.route())
    }

    /// Adds a task after the others.
    pub(super) fn assign(&mut self, task: Task, cx: &mut Context) {
        if let Some(route) = task.route().and_then(|id| cx.shared.navigator.route_mut(id)) {
            route.join();
        }
        match self.task {
            Some(_) => self.queue.insert(0, task),
            None => self.task = Some(task),
        }
    }

    /// Releases the current task's route and ring slot, and starts the next task, if there is one.
    pub(super) fn finish_task(&mut self, me: ActorIds, cx: &mut Context) {
        if let Some(route) = self.task.and_then(|task| cx.shared.navigator.route_mut(task.route()?))
        {
            route.leave();
        }
        if let Some(Task::Carry(_, target)) = self.task {
            self.carry.release(target, me, cx);
        }
        (self.task, self.progress) = (self.queue.pop(), Progress::START);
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
            Some(Task::AttackMove(route)) if fight.is_some() => {
                if let Some(route) = cx.shared.navigator.route_mut(route) {
                    route.reset_stall_timer();
                }
                fight
            }
            Some(Task::Move(route) | Task::AttackMove(route)) => {
                let steering = cx.shared.navigator.steer(
                    route,
                    &mut self.progress,
                    state.location(),
                    state.velocity,
                );
                // With more tasks queued, the goal is a waypoint. The unit moves on as soon as it
                // enters the arrival region, and does not wait for the group.
                let is_past = self.progress.reached_arrival_region() && !self.queue.is_empty();
                steering
                    .filter(|_| !is_past)
                    .map(|steering| state.walk(self.kind.velocity_for(steering)))
            }
            Some(Task::Carry(route, target)) => {
                self.carry.update(target, (route, &mut self.progress), state, cx)
            }
        })
    }
}
