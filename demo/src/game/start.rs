//! Fills the stage from a set-up or a layout.

use physics::{Vec2, World, WorldDef};

use super::Game;
use crate::actors::{Cargo, Gate, Home, Ramp, Shared, Stage, Unit, Weight};
use crate::deployment::deploy;
use crate::error::Error;
use crate::grid::cell_at;
use crate::layout::{Layout, Setup};
use crate::map::Map;
use crate::nav::{Ground, Navigator, Party, Place, Presence};
use crate::order::{CargoId, UnitId};
use crate::team::Team;
use crate::{rules, walls};

/// The room that a load keeps from walls, in metres. A weak crew takes its bends wide.
const LEEWAY: f32 = 1.0;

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
        let is_on_ground = |cell| ground.is_open(cell) && !ground.is_deck(cell);
        let stray = layout.positions().find(|&at| !at.is_finite() || !is_on_ground(cell_at(at)));
        stray.map_or_else(|| Self::build(map, ground, layout), |at| Err(Error::OffTheGround(at)))
    }

    fn build(map: Map, ground: Ground, layout: Layout) -> Result<Self, Error> {
        let mut physics = World::new(&WorldDef::default().gravity(Vec2::ZERO))?;
        physics.set_push_rules(rules::push_rules()?);
        walls::build(&mut physics, &ground, map.bridges())?;
        let (mut stage, mut navigator) = (Stage::new(physics), Navigator::new(ground));

        // Boxes of a size share their ways home, which last for the whole game.
        let ways_home = Weight::ALL.map(|weight| {
            layout.homes.map(|home| {
                let route = navigator
                    .plan(Place::low(home), Party::load(weight.outer_radius() + LEEWAY))?;
                navigator.route_mut(route)?.join();
                Some(route)
            })
        });
        let (mut units, mut cargo, mut homes) = (Vec::new(), Vec::new(), Vec::new());
        for (id, &unit) in (0..).zip(&layout.units) {
            units.push(Unit::spawn(&mut stage, UnitId(id), unit)?);
        }
        for (id, &item) in (0..).zip(&layout.cargo) {
            cargo.push(Cargo::spawn(&mut stage, CargoId(id), item, ways_home[item.0 as usize])?);
        }
        for (team, position) in Team::ALL.into_iter().zip(layout.homes) {
            homes.push(Home::spawn(&mut stage, team, position, layout.home_radius)?);
        }
        if let Some((pivot, reach)) = layout.gate {
            Gate::spawn(&mut stage, pivot, reach)?;
        }
        map.bridges().iter().try_for_each(|&bridge| Ramp::spawn_pair(&mut stage, bridge))?;

        let shared = Shared { navigator, presence: Presence::new(map.size()) };
        let (new_orders, last_orders, outcome) = Default::default();
        Ok(Self {
            map,
            layout,
            stage,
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
