//! A unit's orders, and what each calls for in a turn.

use physics::{Error, Stance};

use super::fighter::Temper;
use super::{Intent, Load, Situation, Unit};
use crate::actor::Me;
use crate::actors::Context;
use crate::nav::{Progress, RouteId};
use crate::order::CargoId;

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

impl Unit {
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

    /// Lets go of all that the current task holds, and takes up the next, if there is one.
    pub(super) fn finish_task(&mut self, me: Me, cx: &mut Context) {
        if let Some(route) = self.task.and_then(|task| cx.shared.navigator.route_mut(task.route()?))
        {
            route.leave();
        }
        if let Some(Task::Carry(_, load)) = self.task {
            self.porter.let_go(load, me, cx);
        }
        (self.task, self.progress) = (self.queue.pop(), Progress::START);
    }

    pub(super) fn drop_tasks(&mut self, me: Me, cx: &mut Context) {
        while self.task.is_some() {
            self.finish_task(me, cx);
        }
    }

    /// What the current task calls for, or `None` if it is done.
    #[inline]
    pub(super) fn pursue(
        &mut self,
        now: &Situation,
        cx: &mut Context,
    ) -> Result<Option<Intent>, Error> {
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
                if let Some(route) = cx.shared.navigator.route_mut(route) {
                    route.excuse_delay();
                }
                fight
            }
            Some(Task::Move(route) | Task::AttackMove(route)) => {
                let step =
                    cx.shared.navigator.guide(route, &mut self.progress, now.place(), now.velocity);
                // A group passes through a waypoint without gathering there.
                let is_past = self.progress.reached_camp() && !self.queue.is_empty();
                step.filter(|_| !is_past).map(|step| now.walk(self.kind.pace(step)))
            }
            Some(Task::Carry(route, load)) => {
                self.porter.act(load, (route, &mut self.progress), now, cx)
            }
        })
    }
}
