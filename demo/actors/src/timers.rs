//! Lists the actors that have asked to wake in each update.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hecs::Entity;

use crate::directory::Directory;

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
    /// Has an actor wake in update `due`, unless it is dead or wakes sooner.
    #[inline]
    pub fn request(&mut self, directory: &mut Directory, entity: Entity, due: u64, now: u64) {
        if directory.get(entity).is_some_and(|record| due < record.due) {
            directory.set_due(entity, due);
            self.add(entity, due, now);
        }
    }

    #[inline]
    fn add(&mut self, entity: Entity, due: u64, now: u64) {
        if due - now < WHEEL_SIZE {
            self.wheel[(due % WHEEL_SIZE) as usize].push(entity);
        } else {
            self.distant.push(Reverse((due, entity)));
        }
    }

    /// Drops the stale entries of the heap once they must be the majority, which keeps its size in
    /// proportion to the number of actors at a constant share of each `add`.
    pub fn prune(&mut self, directory: &Directory) {
        if self.distant.len() <= 2 * directory.len() as usize {
            return;
        }
        let mut entries = std::mem::take(&mut self.distant).into_vec();
        entries.retain(|&Reverse((due, it))| directory.get(it).is_some_and(|it| it.due == due));
        // An actor that was woken early may have asked for the same time again.
        entries.sort_unstable();
        entries.dedup();
        self.distant = entries.into();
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
