//! Navigation: one flow field for each order, grown a slice at a time.

mod field;
mod ground;
mod presence;
mod route;
#[cfg(test)]
mod tests;

pub(crate) use field::{FlowField, Party};
pub(crate) use ground::{Ground, Place};
pub(crate) use presence::{Presence, Registration, Sort};
pub(crate) use route::{Progress, Route, Step};

use physics::Vec2;
use slotmap::SlotMap;

slotmap::new_key_type! {
    /// Names a [`Route`] for as long as something follows it.
    pub(crate) struct RouteId;
}

/// The cells that all fields together may visit in a tick. Counting cells and not time keeps the
/// game deterministic.
const CELLS_PER_TICK: usize = 8192;

/// Owns the routes, and shares a fixed amount of work among their fields.
#[derive(Debug)]
pub(crate) struct Navigator {
    ground: Ground,
    routes: SlotMap<RouteId, Route>,
}

impl Navigator {
    pub fn new(ground: Ground) -> Self {
        Self { ground, routes: SlotMap::default() }
    }

    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// Starts a route to the open place nearest to `goal`, unless the map has none.
    ///
    /// The route lasts until an [`update`](Self::update) finds it without followers.
    pub fn plan(&mut self, goal: Place, party: Party) -> Option<RouteId> {
        let field = FlowField::new(&self.ground, goal, party)?;
        Some(self.routes.insert(Route::new(field)))
    }

    pub fn route(&self, id: RouteId) -> Option<&Route> {
        self.routes.get(id)
    }

    /// The route named `id`, to join or leave.
    pub fn route_mut(&mut self, id: RouteId) -> Option<&mut Route> {
        self.routes.get_mut(id)
    }

    /// The next step for a follower of a route, or `None` if it has arrived or should give up.
    #[inline]
    pub fn guide(
        &mut self,
        id: RouteId,
        progress: &mut Progress,
        at: Place,
        velocity: Vec2,
    ) -> Option<Step> {
        self.routes.get_mut(id)?.guide(progress, self.ground.cell_of(at), at.point, velocity)
    }

    /// The way along a route from a point at ground level, for one that never gives up.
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
        let share = CELLS_PER_TICK.div_ceil(waiting.max(1));
        for route in self.routes.values_mut() {
            route.update(&self.ground, share);
        }
    }
}
