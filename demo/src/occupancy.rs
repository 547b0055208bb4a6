//! Counts of units and boxes on a coarse grid. Most of an army is far from any enemy or box. A few
//! counts show that, where a physics query would have to search through all the allies nearby.

use physics::Vec2;

use crate::grid::{Cell, Grid, cells_between};
use crate::team::Team;

/// The side of a zone, in metres.
const ZONE_SIZE: f32 = 6.0;

/// What is counted.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Occupant {
    Units(Team),
    Cargo,
}

impl Occupant {
    fn index(self) -> usize {
        match self {
            Self::Units(team) => team as usize,
            Self::Cargo => Team::ALL.len(),
        }
    }
}

/// The zone in which an actor is counted, if it is.
#[derive(Debug, Default)]
pub(crate) struct OccupancyEntry(Option<Cell>);

/// The number of each [`Occupant`] in each square zone of the map. Actors report their positions
/// when they update, so an idle one that is pushed is still counted where it was.
#[derive(Debug)]
pub(crate) struct OccupancyGrid {
    counts: Grid<[u32; 3]>,
}

impl OccupancyGrid {
    pub fn new(map_size: Cell) -> Self {
        Self { counts: Grid::filled((map_size.as_vec2() / ZONE_SIZE).as_ivec2() + 1, [0; 3]) }
    }

    /// Moves an actor's count to the zone of `position`, or removes it for `None`.
    #[inline]
    pub fn report(
        &mut self,
        occupant: Occupant,
        entry: &mut OccupancyEntry,
        position: Option<Vec2>,
    ) {
        let zone = position.map(|position| self.zone_of(position));
        if zone != entry.0 {
            entry.0.inspect(|&old| self.counts[old][occupant.index()] -= 1);
            zone.inspect(|&new| self.counts[new][occupant.index()] += 1);
            entry.0 = zone;
        }
    }

    /// A conservative test: always true if such an occupant is counted within `reach` metres, and
    /// possibly true for one that is up to a zone farther on each axis.
    #[inline]
    pub fn may_contain(&self, occupant: Occupant, position: Vec2, reach: f32) -> bool {
        let mut zones =
            cells_between(self.zone_of(position - reach), self.zone_of(position + reach));
        zones.any(|zone| self.counts[zone][occupant.index()] > 0)
    }

    #[inline]
    fn zone_of(&self, position: Vec2) -> Cell {
        (position * (1.0 / ZONE_SIZE)).as_ivec2().clamp(Cell::ZERO, self.counts.size() - 1)
    }
}
