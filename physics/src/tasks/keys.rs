//! Checks that keys are distinct, and remembers that for a list which several stages split by.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::{Slotted, Workers};

/// Checking fewer keys than this is not worth passing to another thread.
pub(super) const MIN_KEYS_PER_PART: usize = 4096;

/// A list of keys that is checked only once between changes, however often it is
/// [split by](super::DisjointMut::split).
#[derive(Debug, Default)]
pub(crate) struct Keys<K> {
    list: Vec<K>,
    /// No slot below this occurs twice.
    // SOUNDNESS: every change to `list` must reset it.
    distinct_below: AtomicUsize,
}

/// Borrowed keys: a plain list, or [`Keys`].
#[derive(Clone, Copy)]
pub(crate) struct KeyList<'a, K> {
    keys: &'a [K],
    distinct_below: Option<&'a AtomicUsize>,
}

impl<'a, K, L: AsRef<[K]> + ?Sized> From<&'a L> for KeyList<'a, K> {
    fn from(keys: &'a L) -> Self {
        Self { keys: keys.as_ref(), distinct_below: None }
    }
}

impl<K> Keys<K> {
    pub fn list(&self) -> KeyList<'_, K> {
        KeyList { keys: &self.list, distinct_below: Some(&self.distinct_below) }
    }
}

impl<'a, K: Slotted> KeyList<'a, K> {
    #[inline(always)]
    pub fn as_slice(self) -> &'a [K] {
        self.keys
    }

    /// Whether no slot below `len` occurs twice.
    pub(super) fn are_distinct(self, workers: &Workers, len: usize) -> bool {
        if self.distinct_below.is_some_and(|known| len <= known.load(Relaxed)) {
            return true;
        }
        let are_distinct = are_distinct(workers, self.keys, len);
        if let Some(known) = self.distinct_below.filter(|_| are_distinct) {
            known.store(len, Relaxed);
        }
        are_distinct
    }
}

impl<K> Deref for Keys<K> {
    type Target = Vec<K>;

    #[inline(always)]
    fn deref(&self) -> &Vec<K> {
        &self.list
    }
}

impl<K> DerefMut for Keys<K> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<K> {
        *self.distinct_below.get_mut() = 0;
        &mut self.list
    }
}

impl<K: Clone> Clone for Keys<K> {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), distinct_below: AtomicUsize::new(0) }
    }

    fn clone_from(&mut self, source: &Self) {
        self.deref_mut().clone_from(source);
    }
}

/// Whether no slot below `len` occurs twice in `keys`. Each key marks its slot, so the keys are
/// distinct exactly if there are as many marked slots as keys.
// SOUNDNESS: a wrong `true` gives two workers a `&mut` to the same value.
pub(super) fn are_distinct(workers: &Workers, keys: &[impl Slotted], len: usize) -> bool {
    if keys.is_sorted_by(|a, b| a.slot() < b.slot()) {
        return true;
    }
    let parts = keys.chunks(keys.len().div_ceil(workers.count()).max(MIN_KEYS_PER_PART));
    workers.with_spare_lists(parts.len(), |bit_sets| {
        let mut in_bounds = 0;
        workers.map(
            parts.zip(&mut *bit_sets),
            |(keys, marks)| mark(keys, len, marks),
            |count| in_bounds += count,
        );
        let merged = |word: usize| bit_sets.iter().fold(0, |all, marks| all | marks[word]);
        let marked = (0..len.div_ceil(64)).map(|word| merged(word).count_ones() as usize);
        marked.sum::<usize>() == in_bounds
    })
}

/// Fills the empty `marks` with a bit for each slot below `len`, which is set if that occurs in `keys`.
/// Returns the number of keys whose slot is below `len`.
fn mark(keys: &[impl Slotted], len: usize, marks: &mut Vec<u64>) -> usize {
    marks.resize(len.div_ceil(64), 0);
    let (marks, mut in_bounds) = (&mut marks[..], 0);
    for slot in keys.iter().map(|key| key.slot()).filter(|&slot| slot < len) {
        marks[slot / 64] |= 1 << (slot % 64);
        in_bounds += 1;
    }
    in_bounds
}
