//! Where units are going, for an interface to draw.

use std::collections::{BTreeMap, BTreeSet};

use physics::Vec2;

use super::Game;
use crate::order::{Order, UnitId};
use crate::routes::RouteId;

/// One order in the plans of some units, from [`Game::legs`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leg {
    /// The order.
    pub order: Order,
    /// Where the order before it ends, or else the middle of the units that it is the first order of.
    pub from: Vec2,
    /// Its goal, or where its box or enemy is now, in metres.
    pub to: Vec2,
}

/// An order that has a place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    Sent(RouteId),
    /// An index in the orders that wait for the next update.
    Pending(usize),
}

/// Where units come from to a stop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Here,
    Stop(Stop),
}

/// Reading the units' plans.
impl Game {
    /// The current and queued orders of `units` that lead somewhere, with those that wait for the next
    /// update. Each is listed once for each order that it follows. Dead or unknown units are ignored.
    pub fn legs(&self, units: &[UnitId]) -> Vec<Leg> {
        let legs =
            self.steps(units, true).into_iter().filter_map(|((stop, origin), (sum, count))| {
                let from = match origin {
                    Origin::Here => sum / count,
                    Origin::Stop(before) => match self.locate(before)? {
                        (Order::Push(_, goal), _) | (_, goal) => goal,
                    },
                };
                self.locate(stop).map(|(order, to)| Leg { order, from, to })
            });
        legs.collect()
    }

    /// The goals of the current and queued orders of `units`, in metres, once per order. Dead or
    /// unknown units are ignored.
    pub fn goals(&self, units: &[UnitId]) -> Vec<Vec2> {
        let stops: BTreeSet<_> = self.steps(units, false).into_keys().map(|step| step.0).collect();
        stops.into_iter().filter_map(|stop| Some(self.locate(stop)?.1)).collect()
    }

    /// Each step of the units' plans, with the sum of the positions of those that take it, and their number.
    fn steps(&self, units: &[UnitId], with_pending: bool) -> BTreeMap<(Stop, Origin), (Vec2, f32)> {
        let (mut steps, mut plan) = (BTreeMap::<_, (Vec2, f32)>::new(), Vec::new());
        self.for_each_living(units, |unit, pose| {
            plan.extend(unit.routes().map(Stop::Sent));
            for (index, issued) in self.new_orders.iter().enumerate().filter(|_| with_pending) {
                if issued.units.binary_search(&unit.id()).is_ok() {
                    plan.retain(|_| issued.is_queued);
                    plan.push(Stop::Pending(index));
                }
            }
            let mut origin = Origin::Here;
            for stop in plan.drain(..) {
                let (sum, count) = steps.entry((stop, origin)).or_default();
                (*sum, *count, origin) =
                    (*sum + pose.current().position, *count + 1.0, Origin::Stop(stop));
            }
        });
        steps
    }

    fn locate(&self, stop: Stop) -> Option<(Order, Vec2)> {
        let (order, goal) = match stop {
            Stop::Sent(id) => {
                let route = self.actors.shared().routes.get(id);
                (route.order, Some(route.goal))
            }
            Stop::Pending(index) => (self.new_orders[index].order, None),
        };
        match order {
            Order::Move(point) | Order::AttackMove(point) => Some((order, goal.unwrap_or(point))),
            _ => Some((order, self.physics().body(self.body_named_by(order)?).ok()?.position())),
        }
    }
}
