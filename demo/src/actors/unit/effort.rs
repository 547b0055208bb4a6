//! Easing off in a jam.
//!
//! Drives add up, so an army that walks into an obstacle crushes its own front ranks, and forces
//! them into the loads that come the other way. Only those near a box have reason to push so hard.

use physics::Vec2;

use super::Situation;
use crate::nav::{Presence, Sort};

/// A unit is jammed below the first share of the speed that it wants, and free again above the second.
const JAMMED: f32 = 0.15;
const FREE: f32 = 0.4;

/// A jammed unit decides how hard to push once in this many turns.
const DECISION_TURNS: u8 = 8;

/// A unit this near to a box may be in a file that pushes it, in metres.
const FILE_LENGTH: f32 = 5.0;

/// How hard a unit tries to keep its pace.
#[derive(Debug, Default)]
pub(super) struct Effort {
    is_eased: bool,
    turns_jammed: u8,
}

impl Effort {
    /// The share of its strength that the unit uses.
    pub fn share(&self) -> f32 {
        if self.is_eased { 0.2 } else { 1.0 }
    }

    /// Takes a turn in which the unit wants this velocity, and returns whether the share changed.
    #[inline]
    pub fn adapt(&mut self, wanted: Vec2, now: &Situation, presence: &Presence) -> bool {
        let was_eased = self.is_eased;
        let limit = if was_eased { FREE } else { JAMMED };
        if now.velocity.dot(wanted) >= limit * wanted.length_squared() {
            *self = Self::default();
        } else if self.turns_jammed + 1 < DECISION_TURNS {
            self.turns_jammed += 1;
        } else {
            let is_eased = !presence.may_have(Sort::Cargo, now.position, FILE_LENGTH);
            *self = Self { is_eased, turns_jammed: 0 };
        }
        self.is_eased != was_eased
    }
}
