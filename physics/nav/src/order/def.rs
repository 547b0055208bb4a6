//! What a game says about an order, and what it is told.

use physics::{BodyId, Levels, Vec2};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, check};
use crate::wire;

/// Names an order in the navigator that created it, and in that navigator's clones and snapshots.
/// Once the order has ended the id is stale: it gives an error, never another order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct OrderId(pub(crate) u64);

impl OrderId {
    /// The id as a number, to keep in user data or save beside a snapshot.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that [`Self::to_bits`] gave a number for.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// Where an order leads, and when its units are done.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OrderDef {
    /// One or more points, in metres. Each unit goes to the one that is cheapest to reach.
    pub goals: Vec<Vec2>,
    /// A goal is on the last layer that has one of these levels and is open there. By default all,
    /// so that a goal on a bridge means its deck.
    pub goal_levels: Levels,
    /// Whether units may change layers. On by default.
    pub use_ramps: bool,
    /// If set, each unit stops by itself once it has at most this many metres left to walk: to
    /// the goal, or if that is in a building, to the building's edge. By default the group gathers
    /// round the goal, and stops together.
    pub range: Option<f32>,
    /// Units give up after this many seconds without progress: 10 by default. Infinity is allowed.
    pub patience: f32,
    /// If set, routes leave room for a circle of this radius, in metres, whatever the units' shapes.
    pub radius: Option<f32>,
}

impl OrderDef {
    /// An order to go to one point.
    pub fn new(goal: impl Into<Vec2>) -> Self {
        Self::nearest_of([goal])
    }

    /// An order to go to the nearest of several points.
    pub fn nearest_of(goals: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        let goals = goals.into_iter().map(Into::into).collect();
        Self {
            goals,
            goal_levels: Levels::ALL,
            use_ramps: true,
            range: None,
            patience: 10.0,
            radius: None,
        }
    }

    /// Sets [`goal_levels`](Self::goal_levels).
    #[must_use]
    pub fn goal_levels(self, goal_levels: Levels) -> Self {
        Self { goal_levels, ..self }
    }

    /// Sets [`use_ramps`](Self::use_ramps).
    #[must_use]
    pub fn use_ramps(self, use_ramps: bool) -> Self {
        Self { use_ramps, ..self }
    }

    /// Sets [`range`](Self::range).
    #[must_use]
    pub fn range(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Sets [`patience`](Self::patience).
    #[must_use]
    pub fn patience(self, patience: f32) -> Self {
        Self { patience, ..self }
    }

    /// Sets [`radius`](Self::radius).
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    pub(crate) fn validate(&self, terrain: &crate::Terrain) -> Result<()> {
        if self.goals.is_empty() {
            return Err(Error::invalid("goals", "empty", "one or more points"));
        }
        self.goals.iter().try_for_each(|&goal| check::point("goal", goal).map(drop))?;
        if !terrain.layers().iter().any(|layer| layer.intersects(self.goal_levels)) {
            let value = format_args!("{:?}", self.goal_levels);
            return Err(Error::invalid("goal_levels", value, "a set with a level of some layer"));
        }
        self.range.map(|range| check::positive("range", range)).transpose()?;
        check::range("patience", self.patience, 1e-3..=f32::INFINITY)?;
        self.radius.map(|radius| crate::graph::footprint(terrain, radius)).transpose()?;
        Ok(())
    }
}

/// [`OrderDef`] in a snapshot. The public type stays free of serde's traits.
#[derive(Serialize, Deserialize)]
#[serde(remote = "OrderDef")]
pub(crate) struct SavedOrderDef {
    #[serde(with = "wire::points")]
    goals: Vec<Vec2>,
    #[serde(with = "wire::levels")]
    goal_levels: Levels,
    use_ramps: bool,
    range: Option<f32>,
    patience: f32,
    radius: Option<f32>,
}

/// What a unit with an order is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Its route is not planned yet. It keeps its course, or at first walks straight at the goal.
    Planning,
    /// It is following its route.
    Walking,
    /// It has reached its group's place round the goal, and closes up until the group stops.
    Gathering,
    /// The game is [steering it](crate::Navigator::set_paused) for now.
    Paused,
}

/// How a unit's order ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It is at the goal, in its group round the goal, or within the order's range.
    Arrived,
    /// The terrain has no way to a goal for a unit of its size, and it is at the nearest place.
    Unreachable,
    /// It made no progress for as long as the order's patience.
    GaveUp,
    /// Its body no longer has a drive to steer it by.
    LostDrive,
}

/// A unit has stopped, from [`Navigator::events`](crate::Navigator::events).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StopEvent {
    /// The unit.
    pub body: BodyId,
    /// The order that it had, which may have ended with this.
    pub order: OrderId,
    /// Why it stopped.
    pub outcome: Outcome,
}

/// The way on from a point, from [`Navigator::course`](crate::Navigator::course).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Course {
    /// A unit vector, or zero at the very end of the way.
    pub direction: Vec2,
    /// The metres left to walk. Beyond the next 16 tiles or so this is an estimate.
    pub distance: f32,
    /// Whether the way ends at a goal, and not just as near to one as the terrain allows.
    pub reaches_goal: bool,
}
