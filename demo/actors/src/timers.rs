//! Lists the actors that have asked to wake in each update.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hecs::Entity;

/// Times that are fewer updates ahead than this have a list each, and later ones wait in a heap.
const WHEEL_SIZE: u64 = 32;

/// A timing wheel. An entry stays when its actor dies or asks for an earlier time, so the reader
/// checks each against the actor's record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    wheel: [Vec<Entity>; WHEEL_SIZE as usize],
    distant: BinaryHeap<Reverse<(u64, Entity)>>,
}

impl Timers {
    #[inline]
    pub fn add(&mut self, entity: Entity, due: u64, now: u64) {
        if due - now < WHEEL_SIZE {
            self.wheel[(due % WHEEL_SIZE) as usize].push(entity);
        } else {
            self.distant.push(Reverse((due, entity)));
        }
    }

    /// Removes the entries for update `now`.
    pub fn take_due(&mut self, now: u64) -> impl Iterator<Item = Entity> {
        let due = &mut self.wheel[(now % WHEEL_SIZE) as usize];
        while self.distant.peek().is_some_and(|Reverse(next)| next.0 <= now) {
            due.extend(self.distant.pop().map(|Reverse(entry)| entry.1));
        }
        due.drain(..)
    }
}
