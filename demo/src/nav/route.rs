//! Following a field, and knowing when to stop.
//!
//! A group gathers in its *camp*: as many cells round the goal as it needs to stand on. Those in
//! the camp stop together, once the others have stopped coming in. One that walked on alone would
//! shove its idle allies aside all the way to the goal, and the group would boil.

use physics::Vec2;

use super::field::Signpost;
use super::{FlowField, Ground};
use crate::grid::{Cell, cell_at};

/// A unit this close to the goal has arrived, in metres.
const AT_GOAL: f32 = 0.15;
/// Below this cost a unit aims at the goal itself, which a cell's heading would miss.
const HOMING_COST: f32 = 1.8;
/// A unit that closes in more slowly is blocked, in m/s.
const CRAWL: f32 = 0.5;
/// The ticks without a newcomer after which the camp counts as full.
const GATHERING_TICKS: u32 = 45;
/// A group gives up when none of it has gained ground for this many ticks. It outlasts a shut gate.
const PATIENCE_TICKS: u32 = 480;
/// A field grows for this many ticks after a follower stood beyond it, which is until it asks again.
const GROWTH_TICKS: u32 = 4;

/// One unit's record on a route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progress {
    best_cost: f32,
    reached_camp: bool,
}

impl Progress {
    /// The record of a unit that has just set out.
    pub const START: Self = Self { best_cost: f32::INFINITY, reached_camp: false };

    /// Whether the unit has set foot in the camp.
    pub fn reached_camp(&self) -> bool {
        self.reached_camp
    }
}

/// Where a unit should walk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub heading: Vec2,
    /// Roughly the metres left, for slowing down in time.
    pub distance: f32,
}

impl Step {
    /// The whole of `offset`, in a straight line.
    pub fn straight(offset: Vec2) -> Self {
        let (heading, distance) = offset.normalize_and_length();
        Self { heading, distance }
    }
}

/// The field of one order, and what its followers know in common.
#[derive(Debug)]
pub(crate) struct Route {
    field: FlowField,
    followers: u32,
    /// The field grows only as far as it must.
    ticks_to_grow: u32,
    ticks_since_gain: u32,
    ticks_since_newcomer: u32,
}

impl Route {
    pub(super) fn new(field: FlowField) -> Self {
        Self { field, followers: 0, ticks_to_grow: 1, ticks_since_gain: 0, ticks_since_newcomer: 0 }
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

    /// Says that a follower has a good reason to gain no ground, such as a fight.
    pub fn excuse_delay(&mut self) {
        self.ticks_since_gain = 0;
    }

    #[inline]
    pub(super) fn guide(
        &mut self,
        progress: &mut Progress,
        cell: Cell,
        at: Vec2,
        velocity: Vec2,
    ) -> Option<Step> {
        if progress.best_cost == f32::INFINITY {
            // A queued route may have waited long for its first walker.
            (progress.best_cost, self.ticks_since_gain) = (f32::MAX, 0);
        }
        if self.ticks_since_gain > PATIENCE_TICKS {
            return None;
        }
        let Some(signpost) = self.signpost(cell) else {
            // Set off as the crow flies, so that an order is answered at once.
            return self.straight_from(at);
        };
        if signpost.cost < progress.best_cost - 1.0 {
            (progress.best_cost, self.ticks_since_gain) = (signpost.cost, 0);
        }
        if signpost.in_camp && !progress.reached_camp {
            (progress.reached_camp, self.ticks_since_newcomer) = (true, 0);
        }
        let may_stop = progress.reached_camp && self.ticks_since_newcomer > GATHERING_TICKS;
        if signpost.cost < HOMING_COST {
            self.straight_from(at).filter(|step| !may_stop || velocity.dot(step.heading) > CRAWL)
        } else {
            let step = Step { heading: signpost.heading, distance: signpost.cost };
            (!(may_stop && signpost.in_camp)).then_some(step)
        }
    }

    pub(super) fn heading(&mut self, at: Vec2) -> Option<Vec2> {
        self.signpost(cell_at(at)).map(|signpost| signpost.heading)
    }

    #[inline]
    fn signpost(&mut self, cell: Cell) -> Option<Signpost> {
        let signpost = self.field.signpost(cell);
        if signpost.is_none() {
            self.ticks_to_grow = GROWTH_TICKS;
        }
        signpost
    }

    fn straight_from(&self, at: Vec2) -> Option<Step> {
        Some(Step::straight(self.goal() - at)).filter(|step| step.distance > AT_GOAL)
    }

    pub(super) fn is_followed(&self) -> bool {
        self.followers > 0
    }

    pub(super) fn needs_field(&self) -> bool {
        self.ticks_to_grow > 0 && !self.field.is_complete()
    }

    pub(super) fn update(&mut self, ground: &Ground, budget: usize) {
        if self.needs_field() {
            self.field.grow(ground, budget);
            self.excuse_delay();
        }
        self.ticks_to_grow = self.ticks_to_grow.saturating_sub(1);
        self.ticks_since_gain = self.ticks_since_gain.saturating_add(1);
        self.ticks_since_newcomer = self.ticks_since_newcomer.saturating_add(1);
    }
}
