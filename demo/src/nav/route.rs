//! Following a flow field, and detecting arrival.
//!
//! A group gathers in its *arrival region*: as many cells round the goal as it needs to stand on.
//! The units in it stop together, once no more are entering. If they stopped one by one, a unit
//! still walking would push its idle allies aside all the way to the goal, and the group would not
//! settle.

use physics::Vec2;

use super::field::FlowSample;
use super::{FlowField, NavGrid};
use crate::grid::{Cell, cell_at};

/// A unit this close to the goal has arrived, in metres.
const GOAL_TOLERANCE: f32 = 0.15;
/// Below this cost a unit aims at the goal itself, which a cell's heading would miss.
const DIRECT_SEEK_COST: f32 = 1.8;
/// Near the goal, a unit that approaches it more slowly than this, in m/s, counts as blocked.
const BLOCKED_SPEED: f32 = 0.5;
/// The units in the arrival region may stop once no other has entered it for this many ticks.
const ARRIVAL_TIMEOUT_TICKS: u32 = 45;
/// A group gives up when none of its units has made progress for this many ticks. That is longer
/// than the gate stays shut.
const STALL_TIMEOUT_TICKS: u32 = 480;
/// A field grows for this many ticks after a follower samples a cell that it has not reached. That
/// is a unit's update period, so growth lasts until the follower samples again.
const GROWTH_TICKS: u32 = 4;

/// One unit's progress along a route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progress {
    /// The field's cost where the unit last made progress, which takes a gain of over a metre. It
    /// is infinite until the unit first steers.
    best_cost: f32,
    reached_arrival_region: bool,
}

impl Progress {
    /// The progress of a unit that has not started yet.
    pub const START: Self = Self { best_cost: f32::INFINITY, reached_arrival_region: false };

    /// Whether the unit has entered the arrival region at any time.
    pub fn reached_arrival_region(&self) -> bool {
        self.reached_arrival_region
    }
}

/// The direction in which a unit should walk, and how far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Steering {
    pub heading: Vec2,
    /// Roughly the metres left, for slowing down in time.
    pub distance: f32,
}

impl Steering {
    /// Steers in a straight line to a point that is `offset` away.
    pub fn straight(offset: Vec2) -> Self {
        let (heading, distance) = offset.normalize_and_length();
        Self { heading, distance }
    }
}

/// The flow field of one order, and the timers that its followers share.
#[derive(Debug)]
pub(crate) struct Route {
    field: FlowField,
    followers: u32,
    /// The field grows only while this is above 0, so that it covers no more than its followers
    /// need.
    ticks_to_grow: u32,
    ticks_since_progress: u32,
    ticks_since_arrival: u32,
}

impl Route {
    pub(super) fn new(field: FlowField) -> Self {
        Self {
            field,
            followers: 0,
            ticks_to_grow: 1,
            ticks_since_progress: 0,
            ticks_since_arrival: 0,
        }
    }

    pub fn goal(&self) -> Vec2 {
        self.field.goal()
    }

    /// Keeps the route alive for one more follower, until it calls [`leave`](Self::leave).
    pub fn join(&mut self) {
        self.followers += 1;
    }

    pub fn leave(&mut self) {
        self.followers -= 1;
    }

    /// Keeps the group from giving up, when a delay has a known cause such as a fight.
    pub fn reset_stall_timer(&mut self) {
        self.ticks_since_progress = 0;
    }

    #[inline]
    pub(super) fn steer(
        &mut self,
        progress: &mut Progress,
        cell: Cell,
        at: Vec2,
        velocity: Vec2,
    ) -> Option<Steering> {
        if progress.best_cost == f32::INFINITY {
            // Restart the stall timer: a queued route may have waited long for its first unit.
            (progress.best_cost, self.ticks_since_progress) = (f32::MAX, 0);
        }
        if self.ticks_since_progress > STALL_TIMEOUT_TICKS {
            return None;
        }
        let Some(sample) = self.sample(cell) else {
            // The field has not reached this cell. Head straight for the goal, so that the unit
            // responds to its order at once.
            return self.straight_from(at);
        };
        if sample.cost < progress.best_cost - 1.0 {
            (progress.best_cost, self.ticks_since_progress) = (sample.cost, 0);
        }
        if sample.in_arrival_region && !progress.reached_arrival_region {
            (progress.reached_arrival_region, self.ticks_since_arrival) = (true, 0);
        }
        let may_stop =
            progress.reached_arrival_region && self.ticks_since_arrival > ARRIVAL_TIMEOUT_TICKS;
        if sample.cost < DIRECT_SEEK_COST {
            self.straight_from(at)
                .filter(|steering| !may_stop || velocity.dot(steering.heading) > BLOCKED_SPEED)
        } else {
            let steering = Steering { heading: sample.heading, distance: sample.cost };
            (!(may_stop && sample.in_arrival_region)).then_some(steering)
        }
    }

    pub(super) fn heading(&mut self, at: Vec2) -> Option<Vec2> {
        self.sample(cell_at(at)).map(|sample| sample.heading)
    }

    #[inline]
    fn sample(&mut self, cell: Cell) -> Option<FlowSample> {
        let sample = self.field.sample(cell);
        if sample.is_none() {
            self.ticks_to_grow = GROWTH_TICKS;
        }
        sample
    }

    fn straight_from(&self, at: Vec2) -> Option<Steering> {
        Some(Steering::straight(self.goal() - at))
            .filter(|steering| steering.distance > GOAL_TOLERANCE)
    }

    pub(super) fn is_followed(&self) -> bool {
        self.followers > 0
    }

    pub(super) fn needs_field(&self) -> bool {
        self.ticks_to_grow > 0 && !self.field.is_complete()
    }

    pub(super) fn update(&mut self, nav_grid: &NavGrid, budget: usize) {
        if self.needs_field() {
            self.field.grow(nav_grid, budget);
            self.reset_stall_timer();
        }
        self.ticks_to_grow = self.ticks_to_grow.saturating_sub(1);
        self.ticks_since_progress = self.ticks_since_progress.saturating_add(1);
        self.ticks_since_arrival = self.ticks_since_arrival.saturating_add(1);
    }
}
