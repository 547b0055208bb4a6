//! The game's use of the navigator: its terrain, and the routes that units follow.
//!
//! A *route* leads the units of one order to a point, a box or an enemy. It lasts while any of them has
//! it as a current or queued task. It is one of the navigator's orders, which is replaced when the box or
//! the enemy has moved on.

use std::collections::BTreeMap;

use physics::{BodyId, Levels, Vec2, World};
use serde::Serialize;
use throng_nav::{Error, Navigator, OrderDef, OrderId, Terrain, Tile};

use crate::grid::Cell;
use crate::ground::Ground;
use crate::map::Bridge;
use crate::order::Order;

/// The navigator's work rate is raised in proportion for a game of more units than this.
const USUAL_UNITS: usize = 5000;

/// A route is planned again when its body has moved this many metres, plus this many times the root of
/// the number of its followers. A large group is wide, and costs more to reroute.
const REPLAN_DISTANCE: [f32; 2] = [2.5, 0.2];

pub(crate) fn navigator(
    ground: &Ground,
    bridges: &[Bridge],
    units: usize,
) -> Result<Navigator, Error> {
    let [width, height] = ground.size().to_array().map(|side| side as usize);
    let is_solid = |x, y| !ground.is_open(Cell::new(x as i32, y as i32));
    let mut terrain = Terrain::from_tiles(width, height, 1.0, is_solid)?;
    if !bridges.is_empty() {
        let deck = terrain.add_layer(Levels::UPPER, |_, _| Tile::SOLID)?;
        for (bridge, cell) in bridges.iter().flat_map(|&it| it.cells().map(move |cell| (it, cell)))
        {
            let tile = if bridge.is_ramp(cell) { Tile::RAMP } else { Tile::OPEN };
            terrain.set_tile(deck, cell.x as usize, cell.y as usize, tile)?;
        }
    }
    let mut navigator = Navigator::new(terrain);
    let scale = units.div_ceil(USUAL_UNITS).clamp(1, 20) as u32;
    navigator.set_work_rate(navigator.work_rate() * scale)?;
    Ok(navigator)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct RouteId(u32);

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Route {
    /// What it was made for.
    pub order: Order,
    /// The navigator's order.
    pub path: OrderId,
    /// Where that leads.
    pub goal: Vec2,
    /// The box or the enemy that the goal follows.
    pub body: Option<BodyId>,
    pub followers: u32,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Routes {
    routes: BTreeMap<RouteId, Route>,
    next_id: u32,
}

impl Routes {
    pub fn add(&mut self, route: Route) -> RouteId {
        self.next_id += 1;
        self.routes.insert(RouteId(self.next_id), route);
        RouteId(self.next_id)
    }

    /// The route of some unit's task.
    #[inline]
    pub fn get(&self, id: RouteId) -> &Route {
        &self.routes[&id]
    }

    pub fn leave(&mut self, id: RouteId) {
        self.routes.entry(id).and_modify(|route| route.followers -= 1);
    }

    /// The routes that nobody follows or whose bodies have moved on, each with what should replace it.
    pub fn outdated(&self, physics: &World) -> Vec<(RouteId, Option<OrderDef>)> {
        let replacement = |route: &Route| {
            let def = order_to(physics, route.body?)?;
            let limit = REPLAN_DISTANCE[0] + REPLAN_DISTANCE[1] * (route.followers as f32).sqrt();
            (def.goals[0].distance(route.goal) > limit).then_some(def)
        };
        let outdated = self.routes.iter().filter_map(|(&id, route)| match route.followers {
            0 => Some((id, None)),
            _ => Some((id, Some(replacement(route)?))),
        });
        outdated.collect()
    }

    /// Gives a route a new path and goal, or removes it. Returns the old path.
    pub fn replace(&mut self, id: RouteId, new: Option<(OrderId, Vec2)>) -> Option<OrderId> {
        let old = self.routes.remove(&id)?;
        self.routes.extend(new.map(|(path, goal)| (id, Route { path, goal, ..old })));
        Some(old.path)
    }
}

/// An order to go to where a body is now, on its level.
pub(crate) fn order_to(physics: &World, body: BodyId) -> Option<OrderDef> {
    let body = physics.body(body).ok()?;
    Some(OrderDef::new(body.position()).goal_levels(body.shapes().next()?.levels()))
}
