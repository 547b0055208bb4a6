//! The table that issues ids.

use std::marker::PhantomData;

use slotmap::Key;

use super::{PagedVec, Revisions, fieldwise_clone, page_range};
use crate::id::{id_of, slot, version};

/// Issues ids, and knows which are live. The data lives in [`Column`](super::Column)s, so that
/// checking an id reads 4 bytes and each phase reads only the columns that it needs.
///
/// It works like a `SlotMap`, which cannot be used here because it hides its free list. That list
/// decides which ids are issued next, so a snapshot must hold it.
#[derive(Debug, Default)]
pub(crate) struct Ids<K> {
    /// The version of each slot: odd while the slot is in use, and even while it is vacant.
    versions: PagedVec<u32>,
    /// The free list. Its last slot is reused first.
    vacant: PagedVec<u32>,
    key: PhantomData<K>,
}

fieldwise_clone!(Ids<K>: versions, vacant, key);

impl<K: Key> Ids<K> {
    /// The inverse of [`Self::parts`]. `None` unless `vacant` lists exactly the slots whose version
    /// is even, once each.
    pub fn from_parts(versions: Vec<u32>, vacant: Vec<u32>) -> Option<Self> {
        let mut sorted = vacant.clone();
        sorted.sort_unstable();
        let even = (0..).zip(&versions).filter(|(_, version)| *version & 1 == 0);
        let agree = even.map(|(slot, _)| slot).eq(sorted);
        agree.then_some(Self { versions: versions.into(), vacant: vacant.into(), key: PhantomData })
    }

    pub fn parts(&self) -> [&PagedVec<u32>; 2] {
        [&self.versions, &self.vacant]
    }

    /// The revisions of the slots.
    pub fn revisions(&self) -> &Revisions {
        self.versions.revisions()
    }

    /// The live ids in one page of the slots.
    #[inline(always)]
    pub fn in_page(&self, page: usize) -> impl Iterator<Item = K> {
        let slots = page_range(page, self.versions.len());
        let versions = (slots.start as u32..).zip(&self.versions[slots]);
        versions.filter(|it| it.1 & 1 == 1).map(|(slot, &version)| id_of(slot, version))
    }

    pub fn len(&self) -> usize {
        self.versions.len() - self.vacant.len()
    }

    #[inline]
    pub fn contains_key(&self, id: K) -> bool {
        self.versions.get(slot(id) as usize) == Some(&version(id))
    }

    /// The number of slots, in use or vacant.
    #[inline]
    pub fn slot_count(&self) -> u32 {
        self.versions.len() as u32
    }

    /// The live id in `slot`, if there is one.
    #[inline]
    pub fn at(&self, slot: u32) -> Option<K> {
        let version = *self.versions.get(slot as usize)?;
        (version & 1 == 1).then(|| id_of(slot, version))
    }

    /// The live ids, in order of slot.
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

/// A set of live ids, for checking that a traversal visits each exactly once.
pub(crate) struct VisitedSet {
    is_visited: Vec<bool>,
    count: usize,
}

impl VisitedSet {
    pub fn of<K>(ids: &Ids<K>) -> Self {
        Self { is_visited: vec![false; ids.versions.len()], count: 0 }
    }

    /// Returns false if the id was already in the set.
    pub fn insert(&mut self, id: impl Key) -> bool {
        let is_new = !std::mem::replace(&mut self.is_visited[slot(id) as usize], true);
        self.count += usize::from(is_new);
        is_new
    }

    pub fn count(&self) -> usize {
        self.count
    }
}
