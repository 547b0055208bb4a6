use physics::Vec2;

use crate::order::{CargoId, Order, UnitId};

/// Why a game could not start, take an order, or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The number of units is outside its range.
    #[error("{units} units were asked for, but a game has from 1 to {limit}")]
    #[non_exhaustive]
    UnitCount {
        /// How many were asked for.
        units: u32,
        /// The most that a game may have.
        limit: u32,
    },
    /// The armies do not fit on the map.
    #[error("the map's connected open ground has room for {room} units, not {units}")]
    #[non_exhaustive]
    NoRoom {
        /// How many were asked for.
        units: u32,
        /// How many fitted.
        room: usize,
    },
    /// A layout has a unit, a box or a home where there is no connected open ground.
    #[error("the layout has something at {0}, which is not on the map's connected open ground")]
    OffTheGround(Vec2),
    /// A layout has a home or a gate of no size, or one larger than any map.
    #[error("the layout's {name} is {metres} m, but must be above 0 and at most {limit} m")]
    #[non_exhaustive]
    Length {
        /// Which length it is.
        name: &'static str,
        /// What was asked for.
        metres: f32,
        /// The most that it may be, in metres.
        limit: f32,
    },
    /// An order's goal is not finite, or is beyond [`Order::MAX_COORDINATE`].
    #[error("the goal is {0}, but its coordinates must be from -{max} to {max} m", max = Order::MAX_COORDINATE)]
    GoalOutOfRange(Vec2),
    /// An order names a unit that the game never had.
    #[error("there is no unit {}: the game began with {count}, numbered from 0", unit.0)]
    #[non_exhaustive]
    UnknownUnit {
        /// The one that was named.
        unit: UnitId,
        /// How many the game began with.
        count: usize,
    },
    /// An order names a box that the game never had.
    #[error("there is no box {}: the game began with {count}, numbered from 0", cargo.0)]
    #[non_exhaustive]
    UnknownCargo {
        /// The one that was named.
        cargo: CargoId,
        /// How many the game began with.
        count: usize,
    },
    /// The engine refused a call.
    #[error(transparent)]
    Physics(#[from] physics::Error),
    /// The navigator refused a call.
    #[error(transparent)]
    Navigation(#[from] throng_nav::Error),
    /// An actor failed.
    #[error(transparent)]
    Actors(throng_actors::Error),
}

impl From<throng_actors::Error> for Error {
    fn from(error: throng_actors::Error) -> Self {
        match error {
            throng_actors::Error::Physics(error) => Self::Physics(error),
            throng_actors::Error::Navigation(error) => Self::Navigation(error),
            other => Self::Actors(other),
        }
    }
}
