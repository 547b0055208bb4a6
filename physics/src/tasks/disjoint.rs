//! Lets several workers mutate one slice, each through its own list of indices.

#![expect(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::Workers;
use super::keys::KeyList;
use crate::id::{BodyId, JointId};
use crate::simd::{LANES, map_lanes, prefetch, window};
use crate::storage::{Column, slot};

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
    pub fn split<L: Into<KeyList<'a, K>>>(
        workers: &Workers,
        values: &'a mut [T],
        keys: L,
        part_len: usize,
    ) -> impl Iterator<Item = Self> + use<'a, K, T, L> {
        let keys = keys.into();
        // SOUNDNESS: this keeps the views disjoint, so it must run in release builds too. A single
        // view may repeat a key, as it lends only one `&mut` at a time.
        assert!(
            keys.as_slice().len() <= part_len || keys.are_distinct(workers, values.len()),
            "two keys name one value"
        );
        let values = &raw mut *values;
        keys.as_slice().chunks(part_len).map(move |keys| Self { keys, values, borrow: PhantomData })
    }

    /// [`Self::split`] for a column, which is told what may change.
    pub fn split_column<I: slotmap::Key, L: Into<KeyList<'a, K>>>(
        workers: &Workers,
        column: &'a mut Column<I, T>,
        keys: L,
        part_len: usize,
    ) -> impl Iterator<Item = Self> + use<'a, I, K, T, L>
    where
        T: Clone,
    {
        let keys = keys.into();
        let values = column.slice_for(keys.as_slice().iter().map(|key| key.slot()));
        Self::split(workers, values, keys, part_len)
    }

    #[inline(always)]
    pub fn keys(&self) -> &'a [K] {
        self.keys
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
