//! How a game starts.

use physics::{Transform, Vec2};

use crate::actors::{UnitKind, Weight};
use crate::error::Error;
use crate::map::Map;
use crate::team::Team;

/// The parameters from which the game generates a [`Layout`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The units of both teams together, from 1 to [`Setup::MAX_UNITS`].
    pub units: u32,
    /// Decides the mix of units, and the boxes.
    pub seed: u64,
    /// The terrain.
    pub map: Map,
}

impl Setup {
    /// The most units that a game may have.
    pub const MAX_UNITS: u32 = 1_000_000;

    /// A battle on the built-in map. [`Game::new`](crate::Game::new) checks the number of units.
    pub fn new(units: u32, seed: u64) -> Self {
        Self::on_map(Map::builtin(units), units, seed)
    }

    /// A battle on any map.
    pub fn on_map(map: Map, units: u32, seed: u64) -> Self {
        Self { units, seed, map }
    }
}

/// Where everything stands at the start, at ground level. Lengths are in metres.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layout {
    /// The middle of each team's home, in the order of [`Team::ALL`].
    pub homes: [Vec2; 2],
    /// The radius of both homes, above 0 and at most [`Map::MAX_SIDE`].
    pub home_radius: f32,
    /// The gate's pivot, and its half-length, which has the same range as `home_radius`.
    pub gate: Option<(Vec2, f32)>,
    /// The units, in the order of their [`UnitId`](crate::UnitId)s.
    pub units: Vec<(Team, UnitKind, Vec2)>,
    /// The boxes, in the order of their [`CargoId`](crate::CargoId)s.
    pub cargo: Vec<(Weight, Transform)>,
}

impl Layout {
    /// Two homes of radius 5 m, and nothing else.
    pub fn new(homes: [Vec2; 2]) -> Self {
        Self { homes, home_radius: 5.0, gate: None, units: Vec::new(), cargo: Vec::new() }
    }

    pub(crate) fn check_lengths(&self) -> Result<(), Error> {
        let limit = Map::MAX_SIDE as f32;
        let check = |name, metres| {
            let is_in_range = metres > 0.0 && metres <= limit;
            if is_in_range { Ok(()) } else { Err(Error::Length { name, metres, limit }) }
        };
        check("home radius", self.home_radius)?;
        self.gate.map_or(Ok(()), |(_, reach)| check("gate's reach", reach))
    }

    /// Every position in the layout.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Vec2> {
        let units = self.units.iter().map(|&(.., position)| position);
        let cargo = self.cargo.iter().map(|(_, pose)| pose.position);
        units.chain(cargo).chain(self.homes).chain(self.gate.map(|(pivot, _)| pivot))
    }
}
