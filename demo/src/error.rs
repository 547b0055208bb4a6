/// Why a game could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The number of units is outside its range.
    #[error("{units} units were asked for, but a game has from 1 to {limit}")]
    UnitCount {
        /// How many were asked for.
        units: u32,
        /// The most that a game may have.
        limit: u32,
    },
    /// The armies do not fit on the map.
    #[error("the map's connected open ground has room for {room} units, not {units}")]
    NoRoom {
        /// How many were asked for.
        units: u32,
        /// How many found a place.
        room: usize,
    },
    /// A layout has a unit, a box or a home where there is no connected open ground.
    #[error("the layout has something at {0}, which is not on the map's connected open ground")]
    OffTheGround(physics::Vec2),
    /// The engine refused a call.
    #[error(transparent)]
    Physics(#[from] physics::Error),
}
