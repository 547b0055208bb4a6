//! What the units of an order share, so as to stop together and to give up together.
//!
//! A unit is *gathering* once it is within the circle that the group would fill, or is up against one
//! that is gathering while either is held up. It still walks toward the goal. They all stop once no
//! more are joining them and they have closed up. If they stopped one by one, each newcomer would push
//! through the idle ones to the goal, and the group would not settle.
//!
//! A group's progress is judged by the sum of its units' distances. A crowd that is blocked keeps
//! churning, so at any time some of its units are nearer than they have ever been.

use std::f32::consts::PI;

use serde::{Deserialize, Serialize};

use super::{Mover, State, Unit};
use crate::math::max;
use crate::wire;

/// From this many units on, an order avoids narrow places and keeps well off walls.
const CROWD: u32 = 12;

/// The seconds over which a group's movement is judged.
const PERIOD: f32 = 0.75;

/// A group that has closed up first steps back for this many seconds. A large one is pressed together,
/// and would creep apart against its own brakes for too long to fall asleep.
const LOOSENING_TIME: f32 = 0.5;

/// It then all but halts for this many seconds before it stops. Avoidance remembers traffic for 0.4 s,
/// and units that stopped from speed would make way for their own, and stay awake.
const SETTLING_TIME: f32 = 0.5;

/// A group has closed up when its gathering units together approach the goal more slowly than some
/// units would walk: this many, plus these shares of those that are gathering and that have stopped.
const APPROACH_LIMIT: f32 = 0.3;
const SHARE_OF_GATHERING: f32 = 0.025;
const SHARE_OF_STOPPED: f32 = 0.05;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Group {
    /// The units that have not stopped, and those that have.
    #[serde(skip)]
    pub moving: u32,
    #[serde(skip)]
    pub stopped: u32,
    /// The most units that it has had.
    pub peak: u32,
    /// The ground that they all take up, in m².
    #[serde(with = "wire::amount")]
    pub area: f32,
    /// The greatest distance from the goal at which a unit has begun to gather, if any has.
    pub extent: Option<f32>,
    /// The distance from the goal within which the terrain has ample room for the group, if that is
    /// known. A unit that is held up farther away is in a jam, and has not arrived.
    pub room: Option<f32>,
    /// Seconds since it made progress.
    #[serde(with = "wire::amount")]
    pub waited: f32,
    /// The metres that its units together have come nearer since then. It is negative after a loss.
    gain: f32,
    /// Seconds since it was found to be waiting behind units of another order that make progress.
    #[serde(with = "wire::amount")]
    pub since_queueing: f32,
    /// If it has closed up, the seconds until the gathering units stop.
    settling: Option<f32>,
    /// If it has run out of patience, the seconds for which its units still give up. They are steered in
    /// turn, and the first to go would otherwise make room for the rest to gain ground, and wait again.
    giving_up: Option<f32>,
    /// Whether the gathering units stop in this update.
    #[serde(skip)]
    pub is_stopping: bool,
    /// The seconds of the present period that have passed.
    #[serde(with = "wire::amount")]
    elapsed: f32,
    /// Whether a unit has begun to gather in this period, or is about to.
    pub has_grown: bool,
    /// Whether there has been a period without closing up since the group last grew. One may be only
    /// an overshoot, or a pause at a door, so it takes two to stop.
    was_calm: bool,
    /// The gathering units' approach in this period, in seconds of walking, less their share of the
    /// limit. `None` if there are none.
    approach: Option<f32>,
}

impl Group {
    pub fn is_crowd(&self) -> bool {
        self.peak >= CROWD
    }

    /// Whether it has more than one unit.
    #[inline]
    pub fn has_company(&self) -> bool {
        self.moving + self.stopped > 1
    }

    /// Whether it has closed up, and is about to stop.
    #[inline]
    pub fn is_settling(&self) -> bool {
        self.settling.is_some()
    }

    /// Whether it has just run out of patience.
    #[inline]
    pub fn is_giving_up(&self) -> bool {
        self.giving_up.is_some()
    }

    pub fn give_up(&mut self) {
        self.giving_up.get_or_insert(PERIOD);
    }

    /// Whether it is in the first part of settling, in which its units step back from the goal.
    #[inline]
    pub fn is_loosening(&self) -> bool {
        self.settling.is_some_and(|left| left > SETTLING_TIME)
    }

    /// The radius of the circle that the group would fill.
    #[inline]
    pub fn radius(&self) -> f32 {
        (self.area / PI).sqrt()
    }

    pub fn count_of(&mut self, unit: &Unit) -> &mut u32 {
        if unit.state == State::Stopped { &mut self.stopped } else { &mut self.moving }
    }

    pub fn add(&mut self, unit: &Unit) {
        *self.count_of(unit) += 1;
        self.peak = self.peak.max(self.moving + self.stopped);
        self.area += unit.mover.area();
    }

    pub fn remove(&mut self, unit: &Unit) {
        *self.count_of(unit) -= 1;
        self.area = max(self.area - unit.mover.area(), 0.0);
    }

    /// Notes that a unit has come `gain` metres nearer, and whether that is
    /// progress for the unit itself.
    #[inline]
    pub fn advance(&mut self, mover: &Mover, gain: f32, is_progress: bool) {
        // A greater change is not from walking: the unit is new, or has been moved or rerouted.
        if gain.abs() < mover.setback() {
            self.gain += gain;
        }
        // A lone unit needs no margin. The sum of several units' jostling grows as the root of their number.
        if is_progress && self.gain >= 0.5 * mover.radius * (self.moving as f32 - 1.0).sqrt() {
            self.restart_wait();
        }
    }

    /// Forgets a loss of ground, which may be only a new estimate of the distances.
    pub fn forget_loss(&mut self) {
        self.gain = max(self.gain, 0.0);
    }

    /// Measures its progress from here and now.
    #[inline]
    pub fn restart_wait(&mut self) {
        (self.waited, self.gain) = (0.0, 0.0);
    }

    /// Notes that a unit begins to gather, `distance` from the goal.
    pub fn gather(&mut self, distance: f32, is_first_time: bool) {
        self.extent = Some(max(distance, self.extent.unwrap_or(0.0)));
        if is_first_time {
            self.has_grown = true;
            self.restart_wait();
        }
    }

    /// Notes that for `elapsed` seconds a gathering unit has come as much nearer as it would
    /// walk in `gain` seconds. The gains of a unit that mills about add up to nothing.
    #[inline]
    pub fn approach(&mut self, gain: f32, elapsed: f32) {
        *self.approach.get_or_insert(0.0) += gain - SHARE_OF_GATHERING * elapsed;
    }

    /// Lets `dt` seconds pass. Returns whether a period has ended.
    #[inline]
    pub fn tick(&mut self, dt: f32) -> bool {
        if self.moving == 0 {
            self.restart_wait();
        }
        self.waited += dt;
        self.since_queueing += dt;
        self.elapsed += dt;
        self.giving_up = self.giving_up.filter(|&left| left > 0.0).map(|left| left - dt);
        self.settling = self.settling.map(|left| left - dt);
        self.is_stopping = self.settling.take_if(|left| *left <= 0.0).is_some();
        let is_due = self.elapsed >= PERIOD;
        if is_due {
            let limit = (APPROACH_LIMIT + SHARE_OF_STOPPED * self.stopped as f32) * self.elapsed;
            let is_calm = !self.has_grown && self.approach.is_some_and(|it| it < limit);
            if self.was_calm && is_calm {
                self.settling.get_or_insert(LOOSENING_TIME + SETTLING_TIME);
            }
            self.was_calm = is_calm || self.was_calm && !self.has_grown;
            (self.elapsed, self.has_grown, self.approach) = (0.0, false, None);
        }
        is_due
    }
}
