//! Navigation: one flow field for each order, grown a slice at a time.

mod field;
mod ground;
mod route;

pub use field::{FlowField, Party, Signpost};
pub use ground::Ground;
pub use route::{Progress, Route, Step};

use physics::Vec2;
use slotmap::SlotMap;

slotmap::new_key_type! {
    /// Names a [`Route`] for as long as a unit follows it.
    pub struct RouteId;
}

/// Owns the routes, and shares a fixed amount of work among their fields.
#[derive(Debug)]
pub struct Navigator {
    ground: Ground,
    routes: SlotMap<RouteId, Route>,
}

impl Navigator {
    /// The cells that all fields together may visit in a tick. Counting cells and not time keeps
    /// the game deterministic.
    pub const CELLS_PER_TICK: usize = 8192;

    /// A navigator with no routes.
    pub fn new(ground: Ground) -> Self {
        Self { ground, routes: SlotMap::default() }
    }

    /// Where units can walk.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// Starts a route to the open ground nearest to `goal`, unless the map has none.
    ///
    /// The route lasts until an [`update`](Self::update) finds it without followers.
    pub fn plan(&mut self, goal: Vec2, party: Party) -> Option<RouteId> {
        let field = FlowField::new(&self.ground, goal, party)?;
        Some(self.routes.insert(Route::new(field)))
    }

    /// The route named `id`, if it still exists.
    pub fn route(&self, id: RouteId) -> Option<&Route> {
        self.routes.get(id)
    }

    /// The route named `id`, to join, follow or leave.
    #[inline]
    pub fn route_mut(&mut self, id: RouteId) -> Option<&mut Route> {
        self.routes.get_mut(id)
    }

    /// Every route in use.
    pub fn routes(&self) -> impl Iterator<Item = &Route> {
        self.routes.values()
    }

    /// Drops the routes that nobody follows, and grows the fields that units are waiting for.
    pub fn update(&mut self) {
        self.routes.retain(|_, route| route.is_followed());
        let waiting = self.routes().filter(|route| route.needs_field()).count();
        let share = Self::CELLS_PER_TICK.div_ceil(waiting.max(1));
        for route in self.routes.values_mut() {
            route.update(&self.ground, share);
        }
    }
}
