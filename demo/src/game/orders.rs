//! Checks orders, and turns them into the units' tasks.

use physics::{Levels, Vec2};
use throng_nav::OrderDef;

use super::Game;
use crate::actors::Unit;
use crate::actors::unit::{CargoTarget, Message, Task};
use crate::error::Error;
use crate::order::{IssuedOrder, Order, UnitId};

/// Giving orders.
impl Game {
    /// Gives `units` an order that replaces their current and queued ones, in the next update.
    ///
    /// Dead units are ignored, and so is an order to carry a box that has been delivered.
    ///
    /// # Errors
    /// A unit or the box was never in the game, or a coordinate of the goal is not finite or is
    /// beyond [`Order::MAX_COORDINATE`]. No unit then gets the order.
    pub fn order(&mut self, units: &[UnitId], order: Order) -> Result<(), Error> {
        self.submit(vec![IssuedOrder::new(units.iter().copied(), order, false)])
    }

    /// Gives `units` an order to follow after those that they have.
    ///
    /// # Errors
    /// As for [`order`](Self::order).
    pub fn queue(&mut self, units: &[UnitId], order: Order) -> Result<(), Error> {
        self.submit(vec![IssuedOrder::new(units.iter().copied(), order, true)])
    }

    /// Accepts all of `orders` for the next update, or none if any is invalid.
    pub(crate) fn submit(&mut self, orders: Vec<IssuedOrder>) -> Result<(), Error> {
        orders.iter().try_for_each(|issued| self.check(issued))?;
        self.new_orders.extend(orders.into_iter().filter(|issued| !issued.units.is_empty()));
        Ok(())
    }

    fn check(&self, IssuedOrder { units, order, .. }: &IssuedOrder) -> Result<(), Error> {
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

    /// Sends the pending orders to their units, as messages.
    pub(super) fn send_orders(&mut self) -> Result<(), Error> {
        let orders = std::mem::take(&mut self.new_orders);
        orders.iter().try_for_each(|issued| self.send_order(issued))?;
        self.last_orders = orders;
        Ok(())
    }

    fn send_order(
        &mut self,
        IssuedOrder { units, order, is_queued }: &IssuedOrder,
    ) -> Result<(), Error> {
        let task = self.task_for(units, *order)?;
        let addresses = || units.iter().map(|id| self.units[id.0 as usize]);
        if !is_queued && (task.is_some() || *order == Order::Stop) {
            self.actors.bus().broadcast(addresses(), Message::Stop);
        }
        if let Some(task) = task {
            self.actors.bus().broadcast(addresses(), Message::Assign(task));
        }
        Ok(())
    }

    /// Plans one route for the whole group, if the order needs one.
    fn task_for(&mut self, units: &[UnitId], order: Order) -> Result<Option<Task>, Error> {
        Ok(match order {
            Order::Move(goal) | Order::AttackMove(goal) => {
                let route = self.shared.routes.plan(&OrderDef::new(self.goal_for(units, goal)))?;
                Some(if matches!(order, Order::Move(_)) {
                    Task::Move(route)
                } else {
                    Task::AttackMove(route)
                })
            }
            Order::Carry(id) => {
                let address = self.cargo[id.0 as usize];
                let Some(body) = self.actors.body_of(address.entity()) else { return Ok(None) };
                let target =
                    CargoTarget { address, body, id, weight: self.layout.cargo[id.0 as usize].0 };
                let def = OrderDef::new(self.physics().body(body)?.position())
                    .goal_levels(Levels::GROUND);
                Some(Task::Carry(self.shared.routes.plan(&def)?, target))
            }
            Order::Hold => Some(Task::Hold),
            Order::Stop => None,
        })
    }

    /// A point on a bridge, or else the nearest that has room for the widest of `units`. The whole
    /// group then gathers in one place, which is where its marker is drawn.
    fn goal_for(&self, units: &[UnitId], point: Vec2) -> Vec2 {
        if self.map.bridges().iter().any(|bridge| bridge.bounds().contains_point(point)) {
            return point;
        }
        let living = self.actors.entities().view::<&Unit>();
        let members = units.iter().filter_map(|id| living.get(self.units[id.0 as usize].entity()));
        let widest = members.map(|unit| unit.kind().radius()).max_by(f32::total_cmp);
        self.ground.nearest_room(point, widest.unwrap_or(0.0)).unwrap_or(point)
    }

    pub(crate) fn last_orders(&self) -> &[IssuedOrder] {
        &self.last_orders
    }
}
