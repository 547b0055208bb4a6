//! The table that issues ids.

use std::marker::PhantomData;

use slotmap::Key;

use super::fieldwise_clone;
use crate::id::{id_of, slot, version};

/// Issues ids, and knows which are live. The data lives in [`Column`](super::Column)s, so that
/// checking an id reads 4 bytes and each phase reads only the columns that it needs.
///
/// It issues the ids that a `SlotMap` would. That type hides its vacant slots, which decide the ids
/// to come and so belong in a snapshot.
#[derive(Debug, Default)]
pub(crate) struct Ids<K> {
    /// Odd while the slot is taken.
    versions: Vec<u32>,
    /// The last is taken first.
    vacant: Vec<u32>,
    key: PhantomData<K>,
}

fieldwise_clone!(Ids<K>: versions, vacant, key);

impl<K: Key> Ids<K> {
    /// `None` unless `vacant` lists each slot of an even version, once.
    pub fn from_parts(versions: Vec<u32>, vacant: Vec<u32>) -> Option<Self> {
        let mut sorted = vacant.clone();
        sorted.sort_unstable();
        let even = (0..).zip(&versions).filter(|(_, version)| *version & 1 == 0);
        let agree = even.map(|(slot, _)| slot).eq(sorted);
        agree.then_some(Self { versions, vacant, key: PhantomData })
    }

    pub fn parts(&self) -> [&[u32]; 2] {
        [&self.versions, &self.vacant]
    }

    pub fn len(&self) -> usize {
        self.versions.len() - self.vacant.len()
    }

    #[inline]
    pub fn contains_key(&self, id: K) -> bool {
        self.versions.get(slot(id) as usize) == Some(&version(id))
    }

    /// The live id that has a slot.
    pub fn at(&self, slot: u32) -> Option<K> {
        let version = *self.versions.get(slot as usize)?;
        (version & 1 == 1).then(|| id_of(slot, version))
    }

    /// The live ids, in order.
    #[inline]
    pub fn keys(&self) -> impl ExactSizeIterator<Item = K> {
        let mut next = 0;
        (0..self.len()).map(move |_| {
            while self.versions[next] & 1 == 0 {
                next += 1;
            }
            next += 1;
            id_of(next as u32 - 1, self.versions[next - 1])
        })
    }

    pub fn issue(&mut self) -> K {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.versions.push(0);
            self.versions.len() as u32 - 1
        });
        self.versions[slot as usize] += 1;
        id_of(slot, self.versions[slot as usize])
    }

    /// Makes an id stale, if it is not already.
    pub fn remove(&mut self, id: K) {
        if self.contains_key(id) {
            self.versions[slot(id) as usize] = version(id).wrapping_add(1);
            self.vacant.push(slot(id));
        }
    }
}

/// Ticks off live ids, to learn that none comes twice and how many came.
pub(crate) struct VisitedSet {
    is_visited: Vec<bool>,
    count: usize,
}

impl VisitedSet {
    pub fn of<K>(ids: &Ids<K>) -> Self {
        Self { is_visited: vec![false; ids.versions.len()], count: 0 }
    }

    /// False if the id has been ticked before.
    pub fn insert(&mut self, id: impl Key) -> bool {
        let is_new = !std::mem::replace(&mut self.is_visited[slot(id) as usize], true);
        self.count += usize::from(is_new);
        is_new
    }

    pub fn count(&self) -> usize {
        self.count
    }
}
