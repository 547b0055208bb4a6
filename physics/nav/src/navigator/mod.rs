//! The public face of the library: giving orders, editing the terrain, and reading the results.

mod arrival;
mod due;
mod path;
mod snapshot;
mod units;
mod update;

use std::collections::BTreeMap;

use physics::glam::IVec2;
use physics::{BodyId, Levels, Vec2, World};

pub use path::Path;

use crate::budget::Budget;
use crate::error::{Error, Result, check};
use crate::graph::{Graphs, footprint};
use crate::order::{
    Course, Lifetime, Mover, Order, OrderDef, OrderId, Pathfinder, Progress, State, Status,
    StopEvent, Unit, Walker,
};
use crate::route::Route;
use crate::terrain::{Terrain, Tile};
use units::Units;

const DEFAULT_WORK_RATE: u32 = 600_000;

/// The work of giving one unit an order.
const ORDER_WORK: usize = 2;

/// The units of a larger order than this set off over several updates, as they will be steered.
const LARGE_ORDER: usize = 2048;

/// Above this many tiles, preparing the whole terrain could take more memory than a game ever uses.
const MAX_PREPARED_TILES: usize = 1 << 22;

/// Steers the units of one [`World`] to where they are sent.
///
/// It keeps no reference to the world, so clone or save the two together. A clone shares the terrain
/// and the routes until one of the two changes them.
#[derive(Clone)]
pub struct Navigator {
    pathfinder: Pathfinder,
    work_rate: u32,
    /// The work of giving orders since the last update, which the next one does less planning for.
    work_done: u32,
    /// Sorted by id.
    orders: Vec<Order>,
    next_order: u64,
    /// The orders of [`Self::move_to`], by [`goal_key`].
    shared_orders: BTreeMap<[u32; 2], u64>,
    units: Units,
    events: Vec<StopEvent>,
    scratch: update::Scratch,
}

fn goal_key(goal: Vec2) -> [u32; 2] {
    goal.to_array().map(f32::to_bits)
}

/// The terrain.
impl Navigator {
    /// A navigator with no orders. On a terrain of up to 2,048² tiles it
    /// [prepares](Self::prepare) for units that are at most a tile wide.
    pub fn new(terrain: Terrain) -> Self {
        let mut graphs = Graphs::default();
        if terrain.width() * terrain.height() <= MAX_PREPARED_TILES {
            graphs.prepare(&terrain, 1);
        }
        Self::of(Pathfinder::new(terrain, graphs))
    }

    fn of(pathfinder: Pathfinder) -> Self {
        let (orders, shared_orders, units, events, scratch) = Default::default();
        Self {
            pathfinder,
            work_rate: DEFAULT_WORK_RATE,
            work_done: 0,
            orders,
            next_order: 1,
            shared_orders,
            units,
            events,
            scratch,
        }
    }

    /// Finds where units of this radius fit, on the whole terrain and at once. Otherwise that is
    /// done as it is needed, which delays the first long routes for each size.
    ///
    /// # Errors
    /// The radius is negative, or more than 50 tiles.
    pub fn prepare(&mut self, radius: f32) -> Result<()> {
        let Pathfinder { terrain, graphs, .. } = &mut self.pathfinder;
        graphs.prepare(terrain, footprint(terrain, radius)?);
        Ok(())
    }

    /// The terrain as it is now.
    pub fn terrain(&self) -> &Terrain {
        &self.pathfinder.terrain
    }

    /// Blocks or opens a tile of the ground, and keeps its cost. The game makes the physical wall
    /// itself.
    ///
    /// # Errors
    /// There is no such tile.
    pub fn set_solid(&mut self, x: usize, y: usize, solid: bool) -> Result<()> {
        self.set_tile(0, x, y, Tile { is_solid: solid, ..self.terrain().tile(0, x, y)? })
    }

    /// Replaces a tile of any layer. The routes that this could affect are planned again in the
    /// next updates.
    ///
    /// # Errors
    /// As for [`Terrain::set_tile`].
    pub fn set_tile(&mut self, layer: usize, x: usize, y: usize, tile: Tile) -> Result<()> {
        let Pathfinder { terrain, graphs, .. } = &mut self.pathfinder;
        let old = terrain.tile(layer, x, y)?;
        terrain.set_tile(layer, x, y, tile)?;
        for graph in graphs.0.iter_mut().filter(|_| tile != old) {
            let at = IVec2::new(x as i32, y as i32);
            let Some(affected) =
                graph.discard_near(terrain, layer, at, tile.is_ramp != old.is_ramp)
            else {
                continue;
            };
            for order in
                self.orders.iter_mut().filter(|it| it.group.is_crowd() == graph.profile.is_crowd)
            {
                let routes =
                    order.routes.iter_mut().filter(|it| it.footprint == graph.profile.footprint);
                routes.for_each(|route| route.note_edit(&affected));
            }
        }
        Ok(())
    }

    /// The most planning that is done for each second of the game.
    pub fn work_rate(&self) -> u32 {
        self.work_rate
    }

    /// Sets the most planning that is done for each second of the game, in tiles of flow field or
    /// the like. The default is 600,000. Less gives steadier ticks, and more gives routes sooner.
    ///
    /// # Errors
    /// It is zero.
    pub fn set_work_rate(&mut self, work_rate: u32) -> Result<()> {
        self.work_rate = check::range("work_rate", work_rate, 1..=u32::MAX)?;
        Ok(())
    }
}

/// Orders.
impl Navigator {
    /// Sends bodies to `goal` at `speed`, in m/s, in place of any order that they had. They gather
    /// round it, or as near as they can get, and stop together.
    ///
    /// Units that are sent to the very same point are one group, with one order, even if they are
    /// sent by different calls. The order ends when all have stopped.
    ///
    /// # Errors
    /// The goal is not finite, the speed is not positive, an id is stale, or a body has no drive or
    /// is more than 100 tiles wide.
    pub fn move_to(
        &mut self,
        world: &World,
        bodies: &[BodyId],
        goal: impl Into<Vec2>,
        speed: f32,
    ) -> Result<OrderId> {
        let goal = check::point("goal", goal.into())?;
        let movers = self.measure(world, bodies, speed, None)?;
        let shared = self.shared_orders.get(&goal_key(goal)).copied();
        let id = shared.unwrap_or_else(|| self.add_order(OrderDef::new(goal), Lifetime::Shared));
        self.add_units(self.order_index(OrderId(id))?, bodies, &movers);
        Ok(OrderId(id))
    }

    /// Makes an order with no units. It lasts, and keeps its routes, until it is
    /// [released](Self::release_order).
    ///
    /// # Errors
    /// There is no goal, or a field of the definition is out of range.
    pub fn create_order(&mut self, def: &OrderDef) -> Result<OrderId> {
        def.validate(self.terrain())?;
        Ok(OrderId(self.add_order(def.clone(), Lifetime::Held)))
    }

    /// Gives bodies an order, to follow at `speed`, in place of any that they had.
    ///
    /// # Errors
    /// The order has ended, the speed is not positive, an id is stale, or a body has no drive or is
    /// more than 100 tiles wide.
    pub fn assign(
        &mut self,
        world: &World,
        bodies: &[BodyId],
        order: OrderId,
        speed: f32,
    ) -> Result<()> {
        let index = self.order_index(order)?;
        let movers = self.measure(world, bodies, speed, self.orders[index].def.radius)?;
        self.add_units(index, bodies, &movers);
        Ok(())
    }

    /// Lets an order end, in the first update that finds none of its units moving.
    ///
    /// # Errors
    /// The order has ended.
    pub fn release_order(&mut self, order: OrderId) -> Result<()> {
        let index = self.order_index(order)?;
        if self.orders[index].lifetime == Lifetime::Held {
            self.orders[index].lifetime = Lifetime::Released;
        }
        Ok(())
    }

    /// Takes their orders from bodies, with no event. Those that it was steering get a target velocity
    /// of zero and the idle stance. A paused one is left as it is.
    ///
    /// # Errors
    /// An id is stale.
    pub fn stop(&mut self, world: &mut World, bodies: &[BodyId]) -> Result<()> {
        bodies.iter().try_for_each(|&body| world.body(body).map(drop))?;
        for &body in bodies {
            let state = self.units.index_of(body).map(|index| self.remove_unit(index).state);
            if state.is_some_and(|state| !matches!(state, State::Stopped | State::Paused)) {
                update::halt(world, body)?;
            }
        }
        Ok(())
    }

    /// Leaves a unit's target and stance to the game for a while, as for a fight on the way, or takes
    /// them back. A paused unit keeps its target velocity until the game sets another, and its group
    /// does not give up. This does nothing to a body that is not [moving](Self::is_moving).
    pub fn set_paused(&mut self, body: BodyId, paused: bool) {
        let Some(index) = self.units.index_of(body) else { return };
        let unit = &mut self.units.list[index];
        if unit.state != State::Stopped && paused != (unit.state == State::Paused) {
            unit.state = if paused { State::Paused } else { State::Starting };
            unit.progress = Progress::default();
        }
    }

    fn measure(
        &self,
        world: &World,
        bodies: &[BodyId],
        speed: f32,
        radius: Option<f32>,
    ) -> Result<Vec<Mover>> {
        check::positive("speed", speed)?;
        let mut movers = Vec::with_capacity(bodies.len());
        for &body in bodies {
            movers.push(Mover::of(world.body(body)?, speed, radius, self.terrain())?);
        }
        Ok(movers)
    }

    fn add_order(&mut self, def: OrderDef, lifetime: Lifetime) -> u64 {
        let id = self.next_order;
        self.next_order += 1;
        self.shared_orders
            .extend((lifetime == Lifetime::Shared).then(|| (goal_key(def.goals[0]), id)));
        self.orders.push(Order::new(id, def, lifetime));
        id
    }

    fn add_units(&mut self, order: usize, bodies: &[BodyId], movers: &[Mover]) {
        let id = self.orders[order].id;
        self.units.reserve(bodies.len());
        self.work_done = self.work_done.saturating_add((ORDER_WORK * bodies.len()) as u32);
        for (place, (&body, &mover)) in bodies.iter().zip(movers).enumerate() {
            let mut unit = Unit {
                body,
                order: id,
                mover,
                state: State::Starting,
                progress: Progress::default(),
            };
            if bodies.len() > LARGE_ORDER {
                unit.progress.interval =
                    update::interval(&mover, self.terrain()) * update::phase(place);
            }
            let (index, old) = self.units.insert(unit);
            if let Some(old) = old {
                self.leave_order(&old);
                // A game may repeat an order in every tick, and the unit must still arrive or give up.
                if old.order == id
                    && matches!(old.state, State::Planning | State::Walking | State::Gathering)
                {
                    unit = Unit { mover, ..old };
                    self.units.list[index] = unit;
                }
            }
            self.orders[order].add(&unit);
        }
    }

    fn remove_unit(&mut self, index: usize) -> Unit {
        let unit = self.units.remove(index);
        self.leave_order(&unit);
        unit
    }

    /// A unit that has stopped may have outlasted its order.
    fn leave_order(&mut self, unit: &Unit) {
        if let Some(index) = self.find_order(unit.order) {
            self.orders[index].group.remove(unit);
        }
    }

    #[inline]
    fn find_order(&self, id: u64) -> Option<usize> {
        self.orders.binary_search_by_key(&id, |order| order.id).ok()
    }

    fn order_index(&self, order: OrderId) -> Result<usize> {
        self.find_order(order.0).ok_or(Error::StaleOrder(order.0))
    }
}

/// Results.
impl Navigator {
    /// Whether a body has an order. False once it has arrived, given up or been stopped, and from the
    /// first update after it was destroyed.
    #[inline]
    pub fn is_moving(&self, body: BodyId) -> bool {
        self.status(body).is_some()
    }

    /// What a body is doing, if it is [moving](Self::is_moving).
    #[inline]
    pub fn status(&self, body: BodyId) -> Option<Status> {
        self.units.get(body)?.state.status()
    }

    /// The units that arrived or gave up in the last update.
    pub fn events(&self) -> &[StopEvent] {
        &self.events
    }

    /// The way that an order's route leads from a point, for something of this radius that the game
    /// steers itself.
    ///
    /// `None` if no place that it fits is near, or if the route has not been planned there. Asking has
    /// it planned, usually by the next update. As that takes from the work that updates may do, peers
    /// in lockstep must ask alike.
    ///
    /// # Errors
    /// The order has ended, the point is not finite, or the radius is negative or over 50 tiles.
    pub fn course(
        &mut self,
        order: OrderId,
        point: impl Into<Vec2>,
        levels: Levels,
        radius: f32,
    ) -> Result<Option<Course>> {
        let (index, walker) =
            (self.order_index(order)?, self.walker(point.into(), levels, radius)?);
        let found =
            self.pathfinder.course(&mut self.orders[index], walker, &mut Budget::unlimited());
        Ok(found.ok().flatten().map(|(course, _)| course))
    }

    /// The number of orders that have not ended.
    pub fn order_count(&self) -> usize {
        self.orders.len()
    }

    /// The number of flow fields that are kept. Each covers at most 16×16 tiles.
    pub fn field_count(&self) -> usize {
        self.orders.iter().flat_map(|order| &order.routes).map(Route::field_count).sum()
    }

    fn walker(&self, point: Vec2, levels: Levels, radius: f32) -> Result<Walker> {
        let (point, footprint) =
            (check::point("point", point)?, footprint(self.terrain(), radius)?);
        Ok(Walker { point, levels, half_width: radius, footprint })
    }
}

impl std::fmt::Debug for Navigator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Navigator")
            .field("terrain", self.terrain())
            .field("orders", &self.orders.len())
            .field("units", &self.units.list.len())
            .finish_non_exhaustive()
    }
}
