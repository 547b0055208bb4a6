//! Checks orders, and turns them into the units' tasks.

use super::Game;
use crate::actors::Unit;
use crate::actors::unit::{Load, Message, Task};
use crate::error::Error;
use crate::nav::{Party, Place};
use crate::order::{Dispatch, Order, UnitId};

/// Giving orders.
impl Game {
    /// Gives `units` an order in place of all that they have, in the next update.
    ///
    /// Units that are dead are passed over. An order to carry a box that is gone is void.
    ///
    /// # Errors
    /// A unit or the box was never in the game, or a coordinate of the goal is not finite or is
    /// beyond [`Order::MAX_COORDINATE`]. No unit then gets the order.
    pub fn order(&mut self, units: &[UnitId], order: Order) -> Result<(), Error> {
        self.submit(vec![Dispatch::new(units.iter().copied(), order, false)])
    }

    /// Gives `units` an order to follow after those that they have.
    ///
    /// # Errors
    /// As for [`order`](Self::order).
    pub fn queue(&mut self, units: &[UnitId], order: Order) -> Result<(), Error> {
        self.submit(vec![Dispatch::new(units.iter().copied(), order, true)])
    }

    /// Takes all of `orders`, or none.
    pub(crate) fn submit(&mut self, orders: Vec<Dispatch>) -> Result<(), Error> {
        orders.iter().try_for_each(|dispatch| self.check(dispatch))?;
        self.new_orders.extend(orders.into_iter().filter(|dispatch| !dispatch.units.is_empty()));
        Ok(())
    }

    fn check(&self, Dispatch { units, order, .. }: &Dispatch) -> Result<(), Error> {
        if let Some(&unit) = units.last().filter(|unit| unit.0 as usize >= self.units.len()) {
            return Err(Error::UnknownUnit { unit, count: self.units.len() });
        }
        match *order {
            Order::Move(goal) | Order::AttackMove(goal)
                if !(Order::allows(goal.x) && Order::allows(goal.y)) =>
            {
                Err(Error::GoalOutOfRange(goal))
            }
            Order::Carry(cargo) if cargo.0 as usize >= self.cargo.len() => {
                Err(Error::UnknownCargo { cargo, count: self.cargo.len() })
            }
            _ => Ok(()),
        }
    }

    /// Mails the orders that have waited for this tick.
    pub(super) fn pass_on_orders(&mut self) {
        let orders = std::mem::take(&mut self.new_orders);
        orders.iter().for_each(|dispatch| self.pass_on(dispatch));
        self.last_orders = orders;
    }

    fn pass_on(&mut self, Dispatch { units, order, is_queued }: &Dispatch) {
        let task = self.task_for(units, *order);
        let addresses = || units.iter().map(|id| self.units[id.0 as usize]);
        if !is_queued && (task.is_some() || *order == Order::Stop) {
            self.stage.post().broadcast(addresses(), Message::Stop);
        }
        if let Some(task) = task {
            self.stage.post().broadcast(addresses(), Message::Assign(task));
        }
    }

    /// Plans one route for the whole group, if the order needs one.
    fn task_for(&mut self, units: &[UnitId], order: Order) -> Option<Task> {
        let living = self.stage.entities().view::<&Unit>();
        let members = units.iter().filter_map(|id| living.get(self.units[id.0 as usize].entity()));
        let party = Party::of(members.map(|unit| unit.kind().radius()));
        let mut plan =
            |point, is_aloft| self.shared.navigator.plan(Place { point, is_aloft }, party);
        match order {
            Order::Move(goal) => plan(goal, true).map(Task::Move),
            Order::AttackMove(goal) => plan(goal, true).map(Task::AttackMove),
            Order::Carry(id) => {
                let address = self.cargo[id.0 as usize];
                let body = self.stage.body_of(address.entity())?;
                let load = Load { address, body, id, weight: self.layout.cargo[id.0 as usize].0 };
                let position = self.stage.physics().body(body).ok()?.position();
                Some(Task::Carry(plan(position, false)?, load))
            }
            Order::Hold => Some(Task::Hold),
            Order::Stop => None,
        }
    }

    pub(crate) fn last_orders(&self) -> &[Dispatch] {
        &self.last_orders
    }
}
