//! A hash map that a rollback copies by its changes.

use std::hash::Hash;
use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::versioned::{CHANGED, Revision};

/// How many changes a map remembers. After more, it is copied whole. They are kept in place, so
/// that no step allocates for them, and are few, as they add to the stack that a `World` takes.
const MAX_CHANGES: usize = 32;

/// A hash map whose iteration order must not affect results, because a clone or a restored world may
/// iterate in another order.
///
/// `clone_from` copies only the entries that have been inserted or removed, if the target is the
/// latest copy that was made of the source. Any other mutable use has the whole map copied.
#[derive(Debug)]
pub(crate) struct Lookup<K, V> {
    map: FxHashMap<K, V>,
    revision: Revision,
    /// The revision from which only the keys in `changed` differ, or [`CHANGED`] if none is known.
    base: u64,
    changed: ArrayVec<K, MAX_CHANGES>,
}

impl<K, V> Default for Lookup<K, V> {
    fn default() -> Self {
        let (map, revision) = Default::default();
        Self { map, revision, base: CHANGED, changed: ArrayVec::new() }
    }
}

impl<K: Copy + Eq + Hash, V> Lookup<K, V> {
    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.note(key);
        self.map.insert(key, value)
    }

    #[inline]
    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.note(*key);
        self.map.remove(key)
    }

    #[inline]
    fn note(&mut self, key: K) {
        let revision = self.revision.take();
        if revision != CHANGED {
            self.base = revision;
            self.changed.clear();
        }
        if self.base != CHANGED && self.changed.try_push(key).is_err() {
            self.base = CHANGED;
        }
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Clone for Lookup<K, V> {
    fn clone(&self) -> Self {
        Self { map: self.map.clone(), revision: self.revision.clone(), ..Self::default() }
    }

    fn clone_from(&mut self, source: &Self) {
        let (own, map) = (self.revision.take(), &mut self.map);
        (self.revision, self.base) = (source.revision.clone(), CHANGED);
        if own == source.revision.get() {
            return;
        }
        if own != CHANGED && own == source.base {
            // Removals come first, so that the table need not grow beyond the source's.
            source.changed.iter().for_each(|key| _ = map.remove(key));
            for &key in &source.changed {
                source.get(&key).and_then(|&value| map.insert(key, value));
            }
            return;
        }
        // The map's own `clone_from` is a fast copy, but reallocates unless the tables are of one
        // size. So entries are inserted one by one if this table is larger than the source's.
        map.clear();
        if 2 * source.capacity() > map.capacity() {
            map.clone_from(source);
        } else {
            map.extend(source.iter());
        }
    }
}

impl<K, V> Deref for Lookup<K, V> {
    type Target = FxHashMap<K, V>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.map
    }
}

impl<K, V> DerefMut for Lookup<K, V> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.revision.take();
        self.base = CHANGED;
        &mut self.map
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn random_edits_and_copies_agree_with_plain_maps() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut all: [(Lookup<u8, u32>, BTreeMap<u8, u32>); 3] = Default::default();
        for value in 0..20_000 {
            let pair = [rng.usize(..3), rng.usize(..3)];
            let Ok([(map, plain), other]) = all.get_disjoint_mut(pair) else { continue };
            let key = rng.u8(..40);
            match rng.u8(..12) {
                0..3 => assert_eq!(map.insert(key, value), plain.insert(key, value)),
                3..6 => assert_eq!(map.remove(&key), plain.remove(&key)),
                6 => {
                    (*map.entry(key).or_default(), *plain.entry(key).or_default()) = (value, value)
                }
                7 => {
                    (0..MAX_CHANGES).for_each(|_| _ = map.remove(&u8::MAX));
                    assert_eq!(map.insert(key, value), plain.insert(key, value));
                }
                _ => (map.clone_from(&other.0), plain.clone_from(&other.1)).0,
            }
            assert_eq!(map.len(), plain.len());
            assert!(plain.iter().all(|(key, value)| map.get(key) == Some(value)));
        }
    }
}
