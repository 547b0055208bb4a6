//! Reduces a unit's drive force while it is stuck in a crowd.
//!
//! Drive forces add up through contacts, so an army that walks into an obstacle crushes its own
//! front ranks, and forces them into carried boxes that come the other way. Only units near a box,
//! which may be pushing it, keep their full force.

use physics::Vec2;

use super::UnitState;
use crate::occupancy::{OccupancyGrid, Occupant};

/// A unit is jammed below the first fraction of its desired speed, and free again above the second.
/// The gap is hysteresis.
const JAMMED_SPEED_RATIO: f32 = 0.15;
const FREE_SPEED_RATIO: f32 = 0.4;

/// A jammed unit decides whether to throttle once in this many updates.
const DECISION_PERIOD: u8 = 8;

/// A unit within this many metres of a box may be in a chain of units that push it.
const PUSH_CHAIN_LENGTH: f32 = 5.0;

/// Whether a unit's drive force is reduced, and how long it has been jammed since it last decided.
#[derive(Debug, Default)]
pub(super) struct Throttle {
    is_throttled: bool,
    jammed_updates: u8,
}

impl Throttle {
    /// The fraction of its strength that the unit uses.
    pub fn force_scale(&self) -> f32 {
        if self.is_throttled { 0.2 } else { 1.0 }
    }

    /// Compares the unit's velocity with `wanted`, and returns whether the force scale changed.
    #[inline]
    pub fn update(&mut self, wanted: Vec2, state: &UnitState, occupancy: &OccupancyGrid) -> bool {
        let was_throttled = self.is_throttled;
        let limit = if was_throttled { FREE_SPEED_RATIO } else { JAMMED_SPEED_RATIO };
        if state.velocity.dot(wanted) >= limit * wanted.length_squared() {
            *self = Self::default();
        } else if self.jammed_updates + 1 < DECISION_PERIOD {
            self.jammed_updates += 1;
        } else {
            let is_throttled =
                !occupancy.may_contain(Occupant::Cargo, state.position, PUSH_CHAIN_LENGTH);
            *self = Self { is_throttled, jammed_updates: 0 };
        }
        self.is_throttled != was_throttled
    }
}
