//! Lets several workers mutate one slice, each through its own list of indices.

#![expect(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::Workers;
use crate::id::{BodyId, JointId};
use crate::simd::{LANES, map_lanes, prefetch, window};
use crate::storage::{Column, slot};

/// Checking fewer keys than this is not worth passing to another thread.
pub(super) const MIN_KEYS_PER_PART: usize = 4096;

/// A key that selects a value by its slot, which is its index in a slice.
///
/// # Safety
/// The slot must be the same at every call.
pub(crate) unsafe trait Slotted: Copy + Sync {
    fn slot(self) -> usize;
}

// SAFETY: the slot is the number itself.
unsafe impl Slotted for u32 {
    #[inline(always)]
    fn slot(self) -> usize {
        self as usize
    }
}

macro_rules! slotted_ids {
    ($($id:ty),*) => {$(
        // SAFETY: the slot is a field of the id, which has no interior mutability.
        unsafe impl Slotted for $id {
            #[inline(always)]
            fn slot(self) -> usize {
                slot(self) as usize
            }
        }
    )*};
}
slotted_ids!(BodyId, JointId);

/// A mutable view of the values that some keys select, which no other view overlaps. `view[i]` is
/// the value that `keys[i]` selects.
pub(crate) struct DisjointMut<'a, K, T> {
    keys: &'a [K],
    values: *mut [T],
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: a view acts as a `&mut` to its values, and `split` has checked that no other view has them.
unsafe impl<K: Sync, T: Send> Send for DisjointMut<'_, K, T> {}

impl<'a, K: Slotted, T> DisjointMut<'a, K, T> {
    /// A view for each chunk of `part_len` keys. A key whose slot is past the end of `values`, such
    /// as the null id, is allowed but must not be used to index.
    ///
    /// # Panics
    /// There are several views, and two keys select the same value.
    pub fn split(
        workers: &Workers,
        values: &'a mut [T],
        keys: &'a [K],
        part_len: usize,
    ) -> impl Iterator<Item = Self> + use<'a, K, T> {
        // SOUNDNESS: this keeps the views disjoint, so it must run in release builds too. A single
        // view may repeat a key, as it lends only one `&mut` at a time.
        assert!(
            keys.len() <= part_len || are_distinct(workers, keys, values.len()),
            "two keys name one value"
        );
        let values = &raw mut *values;
        keys.chunks(part_len).map(move |keys| Self { keys, values, borrow: PhantomData })
    }

    /// [`Self::split`] for a column, which is told what may change.
    pub fn split_column<I: slotmap::Key>(
        workers: &Workers,
        column: &'a mut Column<I, T>,
        keys: &'a [K],
        part_len: usize,
    ) -> impl Iterator<Item = Self> + use<'a, I, K, T>
    where
        T: Clone,
    {
        Self::split(workers, column.slice_for(keys.iter().map(|key| key.slot())), keys, part_len)
    }

    #[inline(always)]
    pub fn keys(&self) -> &'a [K] {
        self.keys
    }

    /// Prefetches the value at `index`, if there is one.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        if let Some(key) = self.keys.get(index) {
            prefetch(self.values.cast::<T>().wrapping_add(key.slot()));
        }
    }

    /// Prefetches the eight values from `index` on, unless fewer remain.
    #[inline(always)]
    pub fn prefetch_eight(&self, index: usize) {
        if let Some(&keys) = self.keys.get(index..).and_then(<[K]>::first_chunk) {
            map_lanes(keys, |key| prefetch(self.values.cast::<T>().wrapping_add(key.slot())));
        }
    }

    /// The eight values from `index` on.
    #[inline(always)]
    pub fn eight(&self, index: usize) -> [&T; LANES] {
        // SAFETY: as for `index`.
        map_lanes(window(self.keys, index), |key| unsafe { &*self.pointer(key) })
    }

    /// Changes the eight values from `index` on, one at a time. All addresses are computed first,
    /// because a processor may stall a load until the addresses of earlier stores are known.
    #[inline(always)]
    pub fn change_eight(&mut self, index: usize, mut change: impl FnMut(usize, &mut T)) {
        let pointers = map_lanes(window(self.keys, index), |key| self.pointer(key));
        for (lane, pointer) in pointers.into_iter().enumerate() {
            // SAFETY: as for `index_mut`.
            change(lane, unsafe { &mut *pointer });
        }
    }

    /// `key` must be one of this view's keys.
    #[inline(always)]
    fn pointer(&self, key: K) -> *mut T {
        // SOUNDNESS: the only bounds check, and `are_distinct` ignores the keys that fail it.
        assert!(key.slot() < self.values.len());
        self.values.cast::<T>().wrapping_add(key.slot())
    }
}

impl<K: Slotted, T> Index<usize> for DisjointMut<'_, K, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        // SAFETY: the pointer is in bounds, and only this view can reach its value.
        unsafe { &*self.pointer(self.keys[index]) }
    }
}

impl<K: Slotted, T> IndexMut<usize> for DisjointMut<'_, K, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        // SAFETY: as above, and the view lends one value at a time.
        unsafe { &mut *self.pointer(self.keys[index]) }
    }
}

/// Whether no slot below `len` occurs twice in `keys`. Each key marks its slot, so the keys are
/// distinct exactly if there are as many marked slots as keys.
// SOUNDNESS: a wrong `true` gives two workers a `&mut` to the same value.
pub(super) fn are_distinct(workers: &Workers, keys: &[impl Slotted], len: usize) -> bool {
    if keys.is_sorted_by(|a, b| a.slot() < b.slot()) {
        return true;
    }
    // Each part fills its own array of marks. Beyond four, merging those costs more than it saves.
    let part_len = keys.len().div_ceil(workers.count().min(4)).max(MIN_KEYS_PER_PART);
    let (mut merged, mut in_bounds) = (Vec::new(), 0);
    workers.map(
        keys.chunks(part_len),
        |keys| mark(keys, len),
        |(marks, count)| {
            in_bounds += count;
            if merged.is_empty() {
                merged = marks;
            } else {
                merged.iter_mut().zip(marks).for_each(|(merged, mark)| *merged |= mark);
            }
        },
    );
    // Summing bytes vectorises well, and a chunk of 128 cannot overflow one.
    let count = |marks: &[u8]| usize::from(marks.iter().sum::<u8>());
    merged[..len].chunks(128).map(count).sum::<usize>() == in_bounds
}

/// Returns an array with a 1 at each slot below `len` that occurs in `keys`, and the number of keys
/// whose slot is below `len`.
fn mark(keys: &[impl Slotted], len: usize) -> (Vec<u8>, usize) {
    // Keys that are out of bounds mark an extra entry at the end, which avoids a branch.
    let (mut marks, mut in_bounds) = (vec![0; len + 1], 0);
    let mut mark = |slot: usize| {
        marks[slot.min(len)] = 1;
        in_bounds += usize::from(slot < len);
    };
    // Eight loads and then eight stores, so that no load stalls on an earlier store's address.
    let (chunks, rest) = keys.as_chunks::<LANES>();
    for &chunk in chunks {
        for slot in map_lanes(chunk, Slotted::slot) {
            mark(slot);
        }
    }
    rest.iter().for_each(|key| mark(key.slot()));
    (marks, in_bounds)
}
