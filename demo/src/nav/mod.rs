//! Navigation: one flow field for each order, grown a slice at a time.

mod field;
mod nav_grid;
mod occupancy;
mod route;
#[cfg(test)]
mod tests;

pub(crate) use field::{FlowField, GroupProfile};
pub(crate) use nav_grid::{Location, NavGrid};
pub(crate) use occupancy::{OccupancyEntry, OccupancyGrid, Occupant};
pub(crate) use route::{Progress, Route, Steering};

use physics::Vec2;
use slotmap::SlotMap;

slotmap::new_key_type! {
    /// Identifies a [`Route`] for as long as something follows it.
    pub(crate) struct RouteId;
}

/// The cells that all fields together may visit in a tick. Counting cells and not time keeps the
/// game deterministic.
const CELLS_PER_TICK: usize = 8192;

/// Owns the routes, and shares a fixed amount of work among their fields.
#[derive(Debug)]
pub(crate) struct Navigator {
    nav_grid: NavGrid,
    routes: SlotMap<RouteId, Route>,
}

impl Navigator {
    pub fn new(nav_grid: NavGrid) -> Self {
        Self { nav_grid, routes: SlotMap::default() }
    }

    pub fn nav_grid(&self) -> &NavGrid {
        &self.nav_grid
    }

    /// Starts a route to the open place nearest to `goal`, unless the map has none.
    ///
    /// The route lasts until an [`update`](Self::update) finds it without followers.
    pub fn plan(&mut self, goal: Location, group: GroupProfile) -> Option<RouteId> {
        let field = FlowField::new(&self.nav_grid, goal, group)?;
        Some(self.routes.insert(Route::new(field)))
    }

    pub fn route(&self, id: RouteId) -> Option<&Route> {
        self.routes.get(id)
    }

    /// The route named `id`, to join or leave.
    pub fn route_mut(&mut self, id: RouteId) -> Option<&mut Route> {
        self.routes.get_mut(id)
    }

    /// The steering for a follower of a route, or `None` if it has arrived or should give up.
    #[inline]
    pub fn steer(
        &mut self,
        id: RouteId,
        progress: &mut Progress,
        at: Location,
        velocity: Vec2,
    ) -> Option<Steering> {
        self.routes.get_mut(id)?.steer(progress, self.nav_grid.cell_of(at), at.point, velocity)
    }

    /// The route's direction at a point at ground level, with no check for arrival or stalling.
    /// `None` until the field has reached the point.
    pub fn heading(&mut self, id: RouteId, at: Vec2) -> Option<Vec2> {
        self.routes.get_mut(id)?.heading(at)
    }

    pub fn route_count(&self) -> usize {
        self.routes.len()
    }

    /// Drops the routes that nobody follows, and grows the fields that units are waiting for.
    pub fn update(&mut self) {
        self.routes.retain(|_, route| route.is_followed());
        let waiting = self.routes.values().filter(|route| route.needs_field()).count();
        let budget = CELLS_PER_TICK.div_ceil(waiting.max(1));
        for route in self.routes.values_mut() {
            route.update(&self.nav_grid, budget);
        }
    }
}
