//! Orders, and the units that have them.

mod def;
mod group;
mod mover;
mod unit;

use std::collections::VecDeque;

use physics::{Levels, Vec2};
use serde::{Deserialize, Serialize};

pub(crate) use def::SavedOrderDef;
pub use def::{Course, OrderDef, OrderId, Outcome, Status, StopEvent};
pub(crate) use group::Group;
pub(crate) use mover::{Mover, levels_of};
pub(crate) use unit::{Progress, State, Unit};

use crate::budget::Budget;
use crate::graph::{Graphs, Pending, Profile, RegionId};
use crate::math::{max, min};
use crate::route::{March, Planner, Query, Route, Sample, Urgency};
use crate::terrain::{SIDE, Terrain};

/// While more fields than this are missing, searches for small groups are hurried.
const LONG_QUEUE: usize = 16;

/// A group has ample room in this many times its area, even if others stand there too.
const AMPLE_ROOM: f32 = 1.3;

/// Avoidance blurs the traffic over a few radii. So a unit looks no nearer to the gathered group than
/// this many of its own, or it would still see the group's far side coming.
const GROUP_MARGIN: f32 = 4.0;

/// What keeps an order in being.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Lifetime {
    /// The game, until it releases the order.
    Held,
    /// Its moving units.
    Released,
    /// Its moving units, which `move_to` adds to whenever it is given the same goal.
    Shared,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Order {
    pub id: u64,
    #[serde(with = "SavedOrderDef")]
    pub def: OrderDef,
    pub lifetime: Lifetime,
    /// A snapshot keeps these two apart, with what only the same release can read.
    #[serde(skip)]
    pub group: Group,
    /// One for each footprint.
    #[serde(skip)]
    pub routes: Vec<Route>,
}

/// Where a unit is, in metres, and how wide.
#[derive(Clone, Copy)]
pub(crate) struct Walker {
    pub point: Vec2,
    pub levels: Levels,
    pub half_width: f32,
    pub footprint: u8,
}

/// A flow field that is waiting to be computed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Request {
    pub order: u64,
    pub footprint: u8,
    pub region: RegionId,
}

/// What all orders plan their routes with.
#[derive(Clone, Debug)]
pub(crate) struct Pathfinder {
    pub terrain: Terrain,
    pub graphs: Graphs,
    /// A queue for each [`Urgency`].
    pub requests: [VecDeque<Request>; 2],
    march: March,
}

impl Pathfinder {
    pub fn new(terrain: Terrain, graphs: Graphs) -> Self {
        Self { terrain, graphs, requests: Default::default(), march: March::default() }
    }

    /// The way on for a walker, and the rank of its region. `None` if no passable node is near it.
    #[inline]
    pub fn course(
        &mut self,
        order: &mut Order,
        walker: Walker,
        budget: &mut Budget,
    ) -> Result<Option<(Course, f32)>, Pending> {
        let (terrain, Walker { point, levels, half_width, footprint }) = (&self.terrain, walker);
        let profile = order.profile(footprint);
        let Some(node) =
            self.graphs.get(terrain, profile).locate(terrain, (point, levels), budget)?
        else {
            return Ok(None);
        };
        let index =
            order.routes.iter().position(|route| route.footprint == footprint).unwrap_or_else(
                || {
                    order.routes.push(Route::new(footprint));
                    order.routes.len() - 1
                },
            );
        let request = |urgency: Urgency| {
            self.requests[urgency as usize].push_back(Request {
                order: order.id,
                footprint,
                region: node.region,
            });
        };
        let (point, radius) =
            (profile.to_node_space(terrain, point), half_width / terrain.tile_size());
        let sample = order.routes[index].sample(node, point, radius, request).ok_or(Pending)?;
        Ok(Some(course_of(sample, terrain)))
    }

    /// What [`Self::course`] gives, in the usual case that it has nothing to build, search or request.
    #[inline]
    pub fn course_at_once(&self, order: &Order, walker: Walker) -> Option<(Course, f32)> {
        let (terrain, Walker { point, levels, half_width, footprint }) = (&self.terrain, walker);
        let profile = order.profile(footprint);
        let graph = self.graphs.0.iter().find(|graph| graph.profile == profile)?;
        let node = graph.locate_at_once(terrain, (point, levels))?;
        let route = order.routes.iter().find(|route| route.footprint == footprint)?;
        let (point, radius) =
            (profile.to_node_space(terrain, point), half_width / terrain.tile_size());
        Some(course_of(route.sample_at_once(node, point, radius)?, terrain))
    }

    /// Computes the fields that were asked for, the most urgent and the oldest first, as far as the
    /// budget goes. `orders` are sorted by id.
    pub fn serve(&mut self, orders: &mut [Order], budget: &mut Budget) {
        for (urgency, requests) in self.requests.iter_mut().enumerate() {
            while let Some(&Request { order, footprint, region }) = requests.front() {
                if let Ok(index) = orders.binary_search_by_key(&order, |it| it.id) {
                    let graph = self.graphs.get(&self.terrain, orders[index].profile(footprint));
                    let planner = &mut Planner { terrain: &self.terrain, graph, budget };
                    let Order { def, group, routes, .. } = &mut orders[index];
                    let OrderDef { ref goals, goal_levels, use_ramps: uses_ramps, .. } = *def;
                    let is_hurried = urgency == Urgency::Missing as usize
                        && requests.len() > LONG_QUEUE
                        && !group.is_crowd();
                    let query = Query {
                        goals,
                        goal_levels,
                        uses_ramps,
                        accepts_edges: def.range.is_some(),
                        area: group.area,
                        is_hurried,
                    };
                    let route = routes.iter_mut().find(|route| route.footprint == footprint);
                    if route.is_some_and(|route| {
                        route.plan(region, &query, planner, &mut self.march).is_err()
                    }) {
                        return;
                    }
                }
                requests.pop_front();
            }
        }
    }
}

/// A sample in metres, and its rank.
#[inline]
fn course_of(
    Sample { direction, length, rank, reaches_goal }: Sample,
    terrain: &Terrain,
) -> (Course, f32) {
    (Course { direction, distance: length * terrain.tile_size(), reaches_goal }, rank)
}

impl Order {
    pub fn new(id: u64, def: OrderDef, lifetime: Lifetime) -> Self {
        Self { id, def, lifetime, group: Group::default(), routes: Vec::new() }
    }

    #[inline]
    pub fn profile(&self, footprint: u8) -> Profile {
        Profile { footprint, is_crowd: self.group.is_crowd() }
    }

    /// Counts a unit in. The best route depends on the size of the group, so it is planned again
    /// each time that doubles.
    pub fn add(&mut self, unit: &Unit) {
        let (peak, was_crowd) = (self.group.peak, self.group.is_crowd());
        self.group.add(unit);
        if self.group.is_crowd() != was_crowd {
            self.routes.clear();
        } else if was_crowd && self.group.peak.ilog2() > peak.ilog2() {
            self.routes.iter_mut().for_each(Route::invalidate);
        }
    }

    /// Lets `dt` seconds pass.
    #[inline]
    pub fn tick(&mut self, dt: f32, Pathfinder { terrain, graphs, .. }: &mut Pathfinder) {
        if self.group.tick(dt)
            && self.group.moving > 0
            && let Some(extent) = self.group.extent
        {
            let (tile_size, sector) = (terrain.tile_size(), SIDE as f32);
            let (area, limit) = (
                AMPLE_ROOM * self.group.area / (tile_size * tile_size),
                extent / tile_size + 2.0 * sector,
            );
            let reach = |route: &Route| {
                route.reach_of(area, limit, graphs.get(terrain, self.profile(route.footprint)))
            };
            let reach = self.routes.iter().filter_map(reach).reduce(min);
            self.group.room = reach.map(|reach| (reach + 0.5 * sector) * tile_size);
        }
        self.routes.iter_mut().for_each(|route| route.tick(dt));
        if self.routes.iter().any(Route::is_new) {
            self.group.forget_loss();
        }
    }

    /// How far a unit that is `distance` from the goal has to go to where it may stop: the order's
    /// range, or the edge of the gathered group.
    #[inline]
    pub fn remaining_distance(&self, mover: &Mover, distance: f32) -> f32 {
        let edge = self.group.radius() + GROUP_MARGIN * mover.radius;
        let gathered = if self.group.has_company() { edge } else { 0.0 };
        max(distance - self.def.range.unwrap_or(gathered), 0.0)
    }

    pub fn has_ended(&self) -> bool {
        self.lifetime != Lifetime::Held && self.group.moving == 0
    }

    /// The straight line to the nearest goal, for a unit that has no route.
    pub fn beeline(&self, from: Vec2) -> Course {
        let offsets = self.def.goals.iter().map(|&goal| goal - from);
        let offset = offsets.min_by_key(|it| it.length_squared().to_bits()).unwrap_or_default();
        Course {
            direction: offset.normalize_or_zero(),
            distance: offset.length(),
            reaches_goal: false,
        }
    }
}
