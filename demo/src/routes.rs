//! The game's use of the navigator: its terrain, and the routes that units and boxes follow.
//!
//! A *route* is one of the navigator's orders. It lasts while any unit has it as a current or queued
//! task. Actors start and leave routes during their updates, and the navigator is told afterwards.

use std::collections::BTreeMap;

use physics::{BodyId, Levels, Vec2, World};
use throng_nav::{Error, Navigator, OrderDef, OrderId, Status, Terrain, Tile};

use crate::grid::Cell;
use crate::ground::Ground;
use crate::map::Bridge;

/// The navigator's work rate is raised in proportion for a game of more units than this.
const USUAL_UNITS: usize = 5000;

#[derive(Debug)]
struct Route {
    goal: Vec2,
    followers: u32,
}

#[derive(Debug)]
enum Change {
    Start { route: OrderId, speed: f32 },
    Stop,
}

#[derive(Debug)]
pub(crate) struct Routes {
    navigator: Navigator,
    routes: BTreeMap<OrderId, Route>,
    changes: Vec<(BodyId, Change)>,
}

impl Routes {
    pub fn new(ground: &Ground, bridges: &[Bridge], units: usize) -> Result<Self, Error> {
        let [width, height] = ground.size().to_array().map(|side| side as usize);
        let is_solid = |x, y| !ground.is_open(Cell::new(x as i32, y as i32));
        let mut terrain = Terrain::from_tiles(width, height, 1.0, is_solid)?;
        if !bridges.is_empty() {
            let deck = terrain.add_layer(Levels::UPPER, |_, _| Tile::SOLID)?;
            for (bridge, cell) in
                bridges.iter().flat_map(|&it| it.cells().map(move |cell| (it, cell)))
            {
                let tile = if bridge.is_ramp(cell) { Tile::RAMP } else { Tile::OPEN };
                terrain.set_tile(deck, cell.x as usize, cell.y as usize, tile)?;
            }
        }
        let mut navigator = Navigator::new(terrain);
        navigator.set_work_rate(
            navigator.work_rate() * units.div_ceil(USUAL_UNITS).clamp(1, 20) as u32,
        )?;
        Ok(Self { navigator, routes: BTreeMap::new(), changes: Vec::new() })
    }

    pub fn navigator(&self) -> &Navigator {
        &self.navigator
    }

    /// Makes a route to one goal. It lasts until an [`update`](Self::update) finds it without
    /// followers.
    pub fn plan(&mut self, def: &OrderDef) -> Result<OrderId, Error> {
        let route = self.navigator.create_order(def)?;
        self.routes.insert(route, Route { goal: def.goals[0], followers: 0 });
        Ok(route)
    }

    pub fn goal(&self, route: OrderId) -> Option<Vec2> {
        Some(self.routes.get(&route)?.goal)
    }

    /// Keeps a route for one more follower, until it calls [`leave`](Self::leave).
    pub fn join(&mut self, route: OrderId) {
        self.routes.entry(route).and_modify(|route| route.followers += 1);
    }

    pub fn leave(&mut self, route: OrderId) {
        self.routes.entry(route).and_modify(|route| route.followers -= 1);
    }

    /// Has the navigator steer a body along a route that it has joined.
    pub fn start(&mut self, body: BodyId, route: OrderId, speed: f32) {
        self.changes.push((body, Change::Start { route, speed }));
    }

    /// Takes a body off its route, and leaves its drive to the caller. One that has arrived stays with
    /// its group, for the others to stop beside.
    pub fn stop(&mut self, body: BodyId) {
        self.changes
            .pop_if(|(last, change)| *last == body && matches!(change, Change::Start { .. }));
        if self.navigator.is_moving(body) {
            self.set_paused(body, true);
            self.changes.push((body, Change::Stop));
        }
    }

    #[inline]
    pub fn set_paused(&mut self, body: BodyId, paused: bool) {
        self.navigator.set_paused(body, paused);
    }

    #[inline]
    pub fn status(&self, body: BodyId) -> Option<Status> {
        self.navigator.status(body)
    }

    /// The direction along a route at ground level, for the first of `radii` that has a way to the
    /// goal. `None` until that is planned.
    pub fn heading(&mut self, route: OrderId, at: Vec2, radii: &[f32]) -> Option<Vec2> {
        let courses = radii
            .iter()
            .filter_map(|&it| self.navigator.course(route, at, Levels::GROUND, it).ok()?);
        let mut heading = None;
        for course in courses {
            heading = Some(course.direction);
            if course.reaches_goal {
                break;
            }
        }
        heading
    }

    /// Passes on the actors' changes, ends the routes that nobody follows, and steers the units.
    pub fn update(&mut self, world: &mut World) -> Result<(), Error> {
        for (body, change) in self.changes.drain(..) {
            match change {
                // The unit has died since.
                _ if world.body(body).is_err() => {}
                Change::Start { route, speed } => {
                    self.navigator.assign(world, &[body], route, speed)?
                }
                Change::Stop => self.navigator.stop(world, &[body])?,
            }
        }
        let unused: Vec<_> =
            self.routes.iter().filter(|it| it.1.followers == 0).map(|it| *it.0).collect();
        for route in unused {
            self.routes.remove(&route);
            self.navigator.release_order(route)?;
        }
        self.navigator.update(world)
    }
}
