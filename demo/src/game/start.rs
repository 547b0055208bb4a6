//! Creates a game and its actors from a set-up or a layout.

use physics::{Levels, Vec2, World, WorldDef};
use throng_nav::OrderDef;

use super::Game;
use crate::actors::{ActorWorld, Cargo, Gate, Home, Ramp, Shared, Unit, Weight};
use crate::deployment::deploy;
use crate::error::Error;
use crate::grid::cell_at;
use crate::ground::Ground;
use crate::layout::{Layout, Setup};
use crate::map::Map;
use crate::occupancy::OccupancyGrid;
use crate::order::{CargoId, UnitId};
use crate::routes::Routes;
use crate::team::Team;
use crate::{rules, walls};

/// Starting.
impl Game {
    /// Places two idle armies, their homes, the boxes and the gate.
    ///
    /// # Errors
    /// The number of units is out of range, or the map has no room for them.
    pub fn new(setup: &Setup) -> Result<Self, Error> {
        let &Setup { units, seed, ref map } = setup;
        if !(1..=Setup::MAX_UNITS).contains(&units) {
            return Err(Error::UnitCount { units, limit: Setup::MAX_UNITS });
        }
        let ground = Ground::new(map);
        let layout = deploy(&ground, map.bridges(), units, seed)?;
        Self::build(map.clone(), ground, layout)
    }

    /// Starts from a layout of your own.
    ///
    /// # Errors
    /// Something is not on the map's connected open ground, or a length is out of range.
    pub fn with_layout(map: Map, layout: Layout) -> Result<Self, Error> {
        layout.check_lengths()?;
        let ground = Ground::new(&map);
        let misplaced =
            layout.positions().find(|&at| !at.is_finite() || !ground.is_open(cell_at(at)));
        misplaced
            .map_or_else(|| Self::build(map, ground, layout), |at| Err(Error::OffTheGround(at)))
    }

    fn build(map: Map, ground: Ground, layout: Layout) -> Result<Self, Error> {
        let mut physics = World::new(&WorldDef::default().gravity(Vec2::ZERO))?;
        physics.set_push_rules(rules::push_rules()?);
        walls::build(&mut physics, &ground, map.bridges())?;
        let mut actors = ActorWorld::new(physics);
        let mut routes = Routes::new(&ground, map.bridges(), layout.units.len())?;

        // Boxes of one size share a route to each home. Joining it here, and never leaving, keeps
        // it alive for the whole game.
        let mut home_routes = Vec::new();
        for weight in Weight::ALL {
            let [blue, red] = layout.homes.map(|home| {
                let goal = ground.nearest_room(home, weight.route_radii()[0]).unwrap_or(home);
                let def = OrderDef::new(goal).goal_levels(Levels::GROUND).use_ramps(false);
                routes.plan(&def).inspect(|&route| routes.join(route))
            });
            home_routes.push([blue?, red?]);
        }
        let (mut units, mut cargo, mut homes) = (Vec::new(), Vec::new(), Vec::new());
        for (id, &unit) in (0..).zip(&layout.units) {
            units.push(Unit::spawn(&mut actors, UnitId(id), unit)?);
        }
        for (id, &item) in (0..).zip(&layout.cargo) {
            cargo.push(Cargo::spawn(&mut actors, CargoId(id), item, home_routes[item.0 as usize])?);
        }
        for (team, position) in Team::ALL.into_iter().zip(layout.homes) {
            homes.push(Home::spawn(&mut actors, team, position, layout.home_radius)?);
        }
        if let Some((pivot, reach)) = layout.gate {
            Gate::spawn(&mut actors, pivot, reach)?;
        }
        map.bridges().iter().try_for_each(|&bridge| Ramp::spawn_pair(&mut actors, bridge))?;

        let shared = Shared { routes, occupancy: OccupancyGrid::new(map.size()) };
        let (new_orders, last_orders, outcome) = Default::default();
        Ok(Self {
            map,
            ground,
            layout,
            actors,
            shared,
            units,
            cargo,
            homes,
            new_orders,
            last_orders,
            outcome,
        })
    }
}
