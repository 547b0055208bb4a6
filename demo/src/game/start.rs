//! Creates a game and its actors from a set-up or a layout.

use physics::{Vec2, World, WorldDef};

use super::Game;
use crate::actors::{ActorWorld, Cargo, Gate, Home, Ramp, Shared, Unit, Weight};
use crate::deployment::deploy;
use crate::error::Error;
use crate::grid::cell_at;
use crate::layout::{Layout, Setup};
use crate::map::Map;
use crate::nav::{GroupProfile, Location, NavGrid, Navigator, OccupancyGrid};
use crate::order::{CargoId, UnitId};
use crate::team::Team;
use crate::{rules, walls};

/// The extra clearance that a carried box keeps from walls, in metres. A weak crew swings wide at
/// bends.
const CARGO_WALL_MARGIN: f32 = 1.0;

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
        let nav_grid = NavGrid::new(map);
        let layout = deploy(&nav_grid, map.bridges(), units, seed)?;
        Self::build(map.clone(), nav_grid, layout)
    }

    /// Starts from a layout of your own.
    ///
    /// # Errors
    /// Something is not on the map's connected open ground, or a length is out of range.
    pub fn with_layout(map: Map, layout: Layout) -> Result<Self, Error> {
        layout.check_lengths()?;
        let nav_grid = NavGrid::new(&map);
        let is_on_ground = |cell| nav_grid.is_open(cell) && !nav_grid.is_deck(cell);
        let misplaced =
            layout.positions().find(|&at| !at.is_finite() || !is_on_ground(cell_at(at)));
        misplaced
            .map_or_else(|| Self::build(map, nav_grid, layout), |at| Err(Error::OffTheGround(at)))
    }

    fn build(map: Map, nav_grid: NavGrid, layout: Layout) -> Result<Self, Error> {
        let mut physics = World::new(&WorldDef::default().gravity(Vec2::ZERO))?;
        physics.set_push_rules(rules::push_rules()?);
        walls::build(&mut physics, &nav_grid, map.bridges())?;
        let (mut actors, mut navigator) = (ActorWorld::new(physics), Navigator::new(nav_grid));

        // Boxes of one size share a route to each home. Joining it here, and never leaving, keeps
        // it alive for the whole game.
        let home_routes = Weight::ALL.map(|weight| {
            layout.homes.map(|home| {
                let route = navigator.plan(
                    Location::on_ground(home),
                    GroupProfile::cargo(weight.outer_radius() + CARGO_WALL_MARGIN),
                )?;
                navigator.route_mut(route)?.join();
                Some(route)
            })
        });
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

        let shared = Shared { navigator, occupancy: OccupancyGrid::new(map.size()) };
        let (new_orders, last_orders, outcome) = Default::default();
        Ok(Self {
            map,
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
