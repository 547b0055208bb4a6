//! Roughly who is where. Most of an army is far from any enemy or box, and learns so from a few
//! counts, where the engine would have to search through all its allies.

use physics::Vec2;

use crate::grid::{Cell, Grid, cells_between};
use crate::team::Team;

/// The side of a zone, in metres.
const ZONE: f32 = 6.0;

/// What is counted.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Sort {
    Units(Team),
    Cargo,
}

impl Sort {
    fn index(self) -> usize {
        match self {
            Self::Units(team) => team as usize,
            Self::Cargo => Team::ALL.len(),
        }
    }
}

/// The zone in which an actor is counted, if it is.
#[derive(Debug, Default)]
pub(crate) struct Registration(Option<Cell>);

/// Actors report their places in their turns. An idle one that is shoved is counted where it was.
#[derive(Debug)]
pub(crate) struct Presence {
    counts: Grid<[u32; 3]>,
}

impl Presence {
    pub fn new(map_size: Cell) -> Self {
        Self { counts: Grid::filled((map_size.as_vec2() / ZONE).as_ivec2() + 1, [0; 3]) }
    }

    /// Counts an actor at `position` from now on, or with `None` no longer.
    #[inline]
    pub fn report(&mut self, sort: Sort, entry: &mut Registration, position: Option<Vec2>) {
        let zone = position.map(|position| self.zone_of(position));
        if zone != entry.0 {
            entry.0.inspect(|&old| self.counts[old][sort.index()] -= 1);
            zone.inspect(|&new| self.counts[new][sort.index()] += 1);
            entry.0 = zone;
        }
    }

    /// True if one of a sort is within `reach` metres, and perhaps if one is a zone farther off.
    #[inline]
    pub fn may_have(&self, sort: Sort, position: Vec2, reach: f32) -> bool {
        let mut zones =
            cells_between(self.zone_of(position - reach), self.zone_of(position + reach));
        zones.any(|zone| self.counts[zone][sort.index()] > 0)
    }

    #[inline]
    fn zone_of(&self, position: Vec2) -> Cell {
        (position * (1.0 / ZONE)).as_ivec2().clamp(Cell::ZERO, self.counts.size() - 1)
    }
}
