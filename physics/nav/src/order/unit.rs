//! A body that has an order, and its progress.

use physics::BodyId;
use serde::{Deserialize, Serialize};

use super::{Mover, Status};
use crate::wire;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum State {
    /// It has not been steered since it got its order, or since it was paused.
    Starting,
    Planning,
    Walking,
    Gathering,
    Paused,
    /// It has arrived. It stays in its order, so that the units that come later stop beside it.
    Stopped,
}

impl State {
    pub fn status(self) -> Option<Status> {
        match self {
            Self::Starting | Self::Planning => Some(Status::Planning),
            Self::Walking => Some(Status::Walking),
            Self::Gathering => Some(Status::Gathering),
            Self::Paused => Some(Status::Paused),
            Self::Stopped => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Unit {
    #[serde(with = "wire::body")]
    pub body: BodyId,
    pub order: u64,
    pub mover: Mover,
    pub state: State,
    /// A snapshot keeps this apart, with what only the same release can read.
    #[serde(skip)]
    pub progress: Progress,
}

impl Unit {
    /// Whether it has made no progress for longer than it would need on open ground.
    #[inline]
    pub fn is_held_up(&self) -> bool {
        self.progress.waited > self.mover.start_time
    }
}

/// Times are in seconds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// Since it was last steered, and until it is next.
    #[serde(with = "wire::amount")]
    pub elapsed: f32,
    #[serde(with = "wire::amount")]
    pub interval: f32,
    /// The time for which it has had a route.
    #[serde(with = "wire::amount")]
    pub age: f32,
    /// Since it last made progress.
    #[serde(with = "wire::amount")]
    pub waited: f32,
    /// What it had left to walk then, in metres, and the least rank of the regions that it has been in.
    #[serde(with = "wire::amount")]
    distance: f32,
    #[serde(with = "wire::amount")]
    rank: f32,
    /// What it had left to walk when it was last steered.
    #[serde(with = "wire::amount")]
    pub last_distance: f32,
    /// Whether it has ever been gathering.
    pub has_gathered: bool,
}

impl Default for Progress {
    fn default() -> Self {
        let (distance, rank) = (f32::MAX, f32::MAX);
        Self {
            elapsed: 0.0,
            interval: 0.0,
            age: 0.0,
            waited: 0.0,
            distance,
            rank,
            last_distance: 0.0,
            has_gathered: false,
        }
    }
}

impl Progress {
    /// Notes where a unit is after `elapsed`, and returns whether it has made progress: come half
    /// its radius nearer, or reached a better region. Distances in two regions need not agree.
    #[inline]
    pub fn advance(&mut self, mover: &Mover, distance: f32, rank: f32, elapsed: f32) -> bool {
        let has_gained = distance < self.distance - 0.5 * mover.radius || rank < self.rank;
        let is_set_back = distance > self.distance + mover.setback();
        self.last_distance = distance;
        self.age += elapsed;
        self.waited += elapsed;
        if has_gained || is_set_back {
            (self.distance, self.waited) = (distance, 0.0);
            self.rank = if is_set_back || rank < self.rank { rank } else { self.rank };
        }
        has_gained
    }

    pub fn summary(&self) -> [u64; 4] {
        let pair = |a: f32, b: f32| u64::from(a.to_bits()) << 32 | u64::from(b.to_bits());
        let Self { elapsed, interval, age, waited, distance, rank, last_distance, has_gathered } =
            *self;
        [
            pair(elapsed, interval),
            pair(age, waited),
            pair(distance, rank),
            pair(last_distance, has_gathered.into()),
        ]
    }
}
