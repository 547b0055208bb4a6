//! Lets several workers change scattered values of one slice.

#![expect(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::Workers;
use crate::id::{BodyId, JointId};
use crate::simd::{LANES, map_lanes, prefetch, window};
use crate::storage::slot;

/// Names a value by its place in a slice.
///
/// # Safety
/// The slot must be the same at every call.
pub(crate) unsafe trait Slotted: Copy + Sync {
    fn slot(self) -> usize;
}

// SAFETY: it is the number itself.
unsafe impl Slotted for u32 {
    #[inline(always)]
    fn slot(self) -> usize {
        self as usize
    }
}

macro_rules! slotted_ids {
    ($($id:ty),*) => {$(
        // SAFETY: it is a field of the id.
        unsafe impl Slotted for $id {
            #[inline(always)]
            fn slot(self) -> usize {
                slot(self) as usize
            }
        }
    )*};
}
slotted_ids!(BodyId, JointId);

/// The values that some keys name, and no other share does. It is indexed by a key's place.
pub(crate) struct DisjointMut<'a, K, T> {
    keys: &'a [K],
    values: *mut [T],
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: a share is a `&mut` to some values, which `split` has checked that no other share names.
unsafe impl<K: Sync, T: Send> Send for DisjointMut<'_, K, T> {}

impl<'a, K: Slotted, T> DisjointMut<'a, K, T> {
    /// A share for each `part_len` keys. A key past the end of `values` names nothing.
    pub fn split(
        workers: &Workers,
        values: &'a mut [T],
        keys: &'a [K],
        part_len: usize,
    ) -> impl Iterator<Item = Self> + use<'a, K, T> {
        assert!(
            keys.len() <= part_len || are_distinct(workers, keys, values.len()),
            "two keys name one value"
        );
        let values = &raw mut *values;
        keys.chunks(part_len).map(move |keys| Self { keys, values, borrow: PhantomData })
    }

    #[inline(always)]
    pub fn keys(&self) -> &'a [K] {
        self.keys
    }

    /// Starts to load the value at a place, if there is one.
    #[inline(always)]
    pub fn prefetch(&self, place: usize) {
        if let Some(key) = self.keys.get(place) {
            prefetch(self.values.cast::<T>().wrapping_add(key.slot()));
        }
    }

    /// Starts to load the eight values from `place` on, if there are so many.
    #[inline(always)]
    pub fn prefetch_eight(&self, place: usize) {
        if let Some(&keys) = self.keys.get(place..).and_then(<[K]>::first_chunk) {
            map_lanes(keys, |key| prefetch(self.values.cast::<T>().wrapping_add(key.slot())));
        }
    }

    /// The eight values from `place` on.
    #[inline(always)]
    pub fn eight(&self, place: usize) -> [&T; LANES] {
        // SAFETY: as for `index`.
        map_lanes(window(self.keys, place), |key| unsafe { &*self.pointer(key) })
    }

    /// Changes the eight values from `place` on, in turn. Their addresses are worked out first, so
    /// that no load waits to learn where a store goes.
    #[inline(always)]
    pub fn change_eight(&mut self, place: usize, mut change: impl FnMut(usize, &mut T)) {
        let pointers = map_lanes(window(self.keys, place), |key| self.pointer(key));
        for (lane, pointer) in pointers.into_iter().enumerate() {
            // SAFETY: as for `index_mut`.
            change(lane, unsafe { &mut *pointer });
        }
    }

    /// `key` must be one of this share's.
    #[inline(always)]
    fn pointer(&self, key: K) -> *mut T {
        assert!(key.slot() < self.values.len());
        self.values.cast::<T>().wrapping_add(key.slot())
    }
}

impl<K: Slotted, T> Index<usize> for DisjointMut<'_, K, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, place: usize) -> &T {
        // SAFETY: the pointer is in bounds, and only this share can reach its value.
        unsafe { &*self.pointer(self.keys[place]) }
    }
}

impl<K: Slotted, T> IndexMut<usize> for DisjointMut<'_, K, T> {
    #[inline(always)]
    fn index_mut(&mut self, place: usize) -> &mut T {
        // SAFETY: as above, and the share lends one value at a time.
        unsafe { &mut *self.pointer(self.keys[place]) }
    }
}

/// Whether the keys below `len` all differ: whether they mark as many slots as they are.
fn are_distinct(workers: &Workers, keys: &[impl Slotted], len: usize) -> bool {
    if keys.is_sorted_by(|a, b| a.slot() < b.slot()) {
        return true;
    }
    // Each part has marks of its own, so more parts would cost more to merge than they save.
    let part_len = keys.len().div_ceil(workers.count().min(4)).max(4096);
    let (mut all, mut named) = (Vec::new(), 0);
    workers.map(
        keys.chunks(part_len),
        |keys| mark(keys, len),
        |(marks, count)| {
            named += count;
            if all.is_empty() {
                all = marks;
            } else {
                all.iter_mut().zip(marks).for_each(|(all, mark)| *all |= mark);
            }
        },
    );
    let count = |marks: &[u8]| usize::from(marks.iter().sum::<u8>());
    all[..len].chunks(128).map(count).sum::<usize>() == named
}

/// A 1 for each of `len` slots that a key names, and the number of keys that name one.
fn mark(keys: &[impl Slotted], len: usize) -> (Vec<u8>, usize) {
    // The last mark takes the keys that name nothing.
    let (mut marks, mut named) = (vec![0; len + 1], 0);
    let mut mark = |slot: usize| {
        marks[slot.min(len)] = 1;
        named += usize::from(slot < len);
    };
    // Eight loads and then eight stores, so that no load waits to learn where a store goes.
    let (chunks, rest) = keys.as_chunks::<LANES>();
    for &chunk in chunks {
        for slot in map_lanes(chunk, Slotted::slot) {
            mark(slot);
        }
    }
    rest.iter().for_each(|key| mark(key.slot()));
    (marks, named)
}
