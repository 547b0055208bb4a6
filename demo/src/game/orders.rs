//! Checks orders, and turns them into the units' tasks.

use physics::{BodyId, Vec2};
use throng_nav::OrderDef;

use super::Game;
use crate::actors::unit::{Message, Task};
use crate::error::Error;
use crate::order::{IssuedOrder, Order, UnitId};
use crate::routes::{Route, order_to};

/// Giving orders.
impl Game {
    /// Gives `units` an order that replaces their current and queued ones, in the next update.
    ///
    /// Dead units are ignored, and so is an order for a box that has been delivered or an enemy
    /// that is dead.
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
        let (unit, cargo, goal) = match *order {
            Order::Move(goal) | Order::AttackMove(goal) => (None, None, Some(goal)),
            Order::Carry(cargo) => (None, Some(cargo), None),
            Order::Push(cargo, goal) => (None, Some(cargo), Some(goal)),
            Order::Attack(unit) => (Some(unit), None, None),
            Order::Hold | Order::Stop => (None, None, None),
        };
        let count = self.layout.units.len();
        if let Some(unit) = units.last().copied().max(unit).filter(|it| it.0 as usize >= count) {
            return Err(Error::UnknownUnit { unit, count });
        }
        let count = self.layout.cargo.len();
        if let Some(cargo) = cargo.filter(|it| it.0 as usize >= count) {
            return Err(Error::UnknownCargo { cargo, count });
        }
        let bad_goal = goal.filter(|it| !(Order::allows(it.x) && Order::allows(it.y)));
        bad_goal.map_or(Ok(()), |goal| Err(Error::GoalOutOfRange(goal)))
    }

    /// Sends the pending orders to their units, as messages.
    pub(super) fn send_orders(&mut self) -> Result<(), Error> {
        let orders = std::mem::take(&mut self.new_orders);
        orders.iter().try_for_each(|issued| self.send_order(issued))?;
        self.last_orders = orders;
        Ok(())
    }

    fn send_order(&mut self, issued: &IssuedOrder) -> Result<(), Error> {
        let &IssuedOrder { ref units, order, is_queued } = issued;
        let exempt = match order {
            Order::Attack(victim) => Some(self.layout.units[victim.0 as usize].0),
            _ => None,
        };
        let (mut members, mut widest) = (Vec::new(), 0.0);
        self.for_each_living(units, |unit, _| {
            if Some(unit.team()) != exempt {
                members.push(self.actors.shared().units[unit.id().0 as usize]);
                widest = unit.kind().radius().clamp(widest, f32::MAX);
            }
        });

        // The whole group shares one route.
        let body = self.body_named_by(order);
        let def = match order {
            Order::Move(goal) | Order::AttackMove(goal) => {
                Some(OrderDef::new(self.place_for(goal, widest)))
            }
            _ => body.and_then(|body| order_to(self.physics(), body)),
        };
        let task = match (order, def) {
            (_, Some(def)) => {
                let path = self.navigator_mut().create_order(&def)?;
                let route = Route {
                    order,
                    path,
                    goal: def.goals[0],
                    body,
                    followers: members.len() as u32,
                };
                Some(Task { order, route: Some(self.actors.shared_mut().routes.add(route)) })
            }
            (Order::Hold, None) => Some(Task { order, route: None }),
            (Order::Stop, None) if !is_queued => None,
            _ => return Ok(()),
        };
        let message = task.filter(|_| is_queued).map_or(Message::Replace(task), Message::Queue);
        members.into_iter().for_each(|unit| self.actors.send(unit, message));
        Ok(())
    }

    /// The body of the box or the enemy that an order is about, while it is in the game.
    pub(super) fn body_named_by(&self, order: Order) -> Option<BodyId> {
        let shared = self.actors.shared();
        match order {
            Order::Carry(id) | Order::Push(id, _) => {
                self.actors.body_of(shared.cargo[id.0 as usize].address)
            }
            Order::Attack(id) => self.actors.body_of(shared.units[id.0 as usize]),
            _ => None,
        }
    }

    /// A point on a bridge, or else the nearest that has room for a unit of `radius`. The whole
    /// group then gathers in one place, which is where its marker is drawn.
    fn place_for(&self, point: Vec2, radius: f32) -> Vec2 {
        if self.map.bridges().iter().any(|bridge| bridge.bounds().contains_point(point)) {
            return point;
        }
        self.ground.nearest_room(point, radius).unwrap_or(point)
    }

    pub(crate) fn last_orders(&self) -> &[IssuedOrder] {
        &self.last_orders
    }
}
