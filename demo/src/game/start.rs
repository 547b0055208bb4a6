//! Creates a game and its actors from a set-up or a layout.

use physics::{Levels, Vec2, World, WorldDef};
use throng_nav::OrderDef;

use super::Game;
use crate::actors::{ActorWorld, Cargo, CargoEntry, Gate, Home, Ramp, Shared, Unit, Weight};
use crate::deployment::deploy;
use crate::error::Error;
use crate::grid::cell_at;
use crate::ground::Ground;
use crate::layout::{Layout, Setup};
use crate::map::Map;
use crate::order::{CargoId, UnitId};
use crate::team::Team;
use crate::{routes, rules, walls};

/// The seconds for which scans for enemies are collected, to be answered in one search.
const SEARCH_PERIOD: f32 = 0.1;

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
        let mut actors = ActorWorld::new(physics, Shared::default(), rules::TICK_RATE)?;
        actors.set_search_period(SEARCH_PERIOD)?;

        let mut navigator = routes::navigator(&ground, map.bridges(), layout.units.len())?;
        let mut ways_home = Vec::new();
        for weight in Weight::ALL {
            let [blue, red] = layout.homes.map(|home| {
                let goal = ground.nearest_room(home, weight.route_radii()[0]).unwrap_or(home);
                navigator
                    .create_order(&OrderDef::new(goal).goal_levels(Levels::GROUND).use_ramps(false))
            });
            ways_home.push([blue?, red?]);
        }
        actors.set_navigator(navigator);

        let mut army_sizes = [0; 2];
        for (id, &(team, kind, position)) in (0..).zip(&layout.units) {
            let unit = actors.spawn(Unit::def(UnitId(id), team, kind, position)?)?;
            actors.shared_mut().units.push(unit);
            army_sizes[team as usize] += 1;
        }
        for (id, &(weight, at)) in (0..).zip(&layout.cargo) {
            let address = actors.spawn(Cargo::def(CargoId(id), weight, at)?)?;
            actors.shared_mut().cargo.push(CargoEntry {
                address,
                weight,
                headings: [Vec2::ZERO; 2],
            });
        }
        for (team, position) in Team::ALL.into_iter().zip(layout.homes) {
            actors.spawn(Home::def(team, position, layout.home_radius)?)?;
        }
        if let Some((pivot, reach)) = layout.gate {
            actors.spawn(Gate::def(pivot, reach)?)?;
        }
        for &bridge in map.bridges() {
            for uphill in [Vec2::X, Vec2::NEG_X] {
                actors.spawn(Ramp::def(bridge, uphill)?)?;
            }
        }
        let (new_orders, last_orders, outcome) = Default::default();
        Ok(Self {
            map,
            ground,
            layout,
            actors,
            ways_home,
            army_sizes,
            new_orders,
            last_orders,
            outcome,
        })
    }
}
