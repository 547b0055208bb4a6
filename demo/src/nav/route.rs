//! Following a field, and knowing when to stop.
//!
//! A group gathers in its *camp*: as many cells round the goal as it needs to stand on. A unit in
//! the camp stops once it gets no further and the others have stopped coming in. Stopping any
//! sooner would wall the camp off on the near side.

use physics::Vec2;

use super::{FlowField, Ground};

/// A unit this close to the goal has arrived, in metres.
const AT_GOAL: f32 = 0.15;
/// Below this cost a unit aims at the goal itself, which a cell's heading would miss.
const HOMING_COST: f32 = 1.8;
/// A unit that closes in more slowly is blocked, in m/s.
const CRAWL: f32 = 0.8;
/// The ticks for which a unit in the camp must be blocked before it stops.
const BLOCKED_TICKS: u8 = 15;
/// The ticks without a newcomer after which the camp counts as full.
const GATHERING_TICKS: u32 = 45;
/// A group gives up when none of it has gained ground for this many ticks. It outlasts a shut gate.
const PATIENCE_TICKS: u32 = 480;

/// One unit's record on a route.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    best_cost: f32,
    blocked_ticks: u8,
    reached_camp: bool,
}

impl Progress {
    /// The record of a unit that has just set out.
    pub const START: Self =
        Self { best_cost: f32::INFINITY, blocked_ticks: 0, reached_camp: false };

    /// Whether the unit has set foot in the camp.
    pub fn reached_camp(&self) -> bool {
        self.reached_camp
    }
}

/// Where a unit should walk this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The direction.
    pub heading: Vec2,
    /// Roughly the metres left, for slowing down in time.
    pub distance: f32,
}

/// The field of one order, and what its followers know in common.
#[derive(Debug)]
pub struct Route {
    field: FlowField,
    followers: u32,
    /// Whether a unit stood beyond the field this tick. The field grows only as far as it must.
    needs_field: bool,
    ticks_since_gain: u32,
    ticks_since_newcomer: u32,
}

impl Route {
    pub(super) fn new(field: FlowField) -> Self {
        Self {
            field,
            followers: 0,
            needs_field: true,
            ticks_since_gain: 0,
            ticks_since_newcomer: 0,
        }
    }

    /// Where the route ends.
    pub fn goal(&self) -> Vec2 {
        self.field.goal()
    }

    /// Keeps the route alive for one more unit, until it calls [`leave`](Self::leave).
    pub fn join(&mut self) {
        self.followers += 1;
    }

    /// Undoes one [`join`](Self::join).
    pub fn leave(&mut self) {
        self.followers = self.followers.saturating_sub(1);
    }

    /// The next step for a unit, or `None` if it has arrived or should give up.
    #[inline]
    pub fn guide(&mut self, progress: &mut Progress, at: Vec2, velocity: Vec2) -> Option<Step> {
        if progress.best_cost == f32::INFINITY {
            // A queued route may have waited long for its first walker.
            (progress.best_cost, self.ticks_since_gain) = (f32::MAX, 0);
        }
        if self.ticks_since_gain > PATIENCE_TICKS {
            return None;
        }
        let Some(signpost) = self.field.signpost(at) else {
            // Set off as the crow flies, so that an order is answered at once.
            self.needs_field = true;
            return self.straight_from(at);
        };
        if signpost.cost < progress.best_cost - 1.0 {
            (progress.best_cost, self.ticks_since_gain) = (signpost.cost, 0);
        }
        let step = if signpost.cost < HOMING_COST {
            self.straight_from(at)?
        } else {
            Step { heading: signpost.heading, distance: signpost.cost }
        };
        if !signpost.in_camp {
            return Some(step);
        }
        if !progress.reached_camp {
            (progress.reached_camp, self.ticks_since_newcomer) = (true, 0);
        }
        let is_blocked = velocity.dot(step.heading) < CRAWL;
        progress.blocked_ticks =
            if is_blocked { progress.blocked_ticks.saturating_add(1) } else { 0 };
        let is_full = self.ticks_since_newcomer > GATHERING_TICKS;
        (!is_full || progress.blocked_ticks < BLOCKED_TICKS).then_some(step)
    }

    fn straight_from(&self, at: Vec2) -> Option<Step> {
        let (heading, distance) = (self.goal() - at).normalize_and_length();
        (distance > AT_GOAL).then_some(Step { heading, distance })
    }

    pub(super) fn is_followed(&self) -> bool {
        self.followers > 0
    }

    pub(super) fn needs_field(&self) -> bool {
        self.needs_field && !self.field.is_complete()
    }

    pub(super) fn update(&mut self, ground: &Ground, budget: usize) {
        if self.needs_field() {
            self.field.grow(ground, budget);
            // Waiting for the field is not being stuck.
            self.ticks_since_gain = 0;
        }
        self.needs_field = false;
        self.ticks_since_gain = self.ticks_since_gain.saturating_add(1);
        self.ticks_since_newcomer = self.ticks_since_newcomer.saturating_add(1);
    }
}
