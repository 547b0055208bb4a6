//! Containers: ids with their columns, slabs, and scratch memory.

mod ids;
mod lookup;
mod paged;
mod radix;
mod reuse;
mod union_find;
mod versioned;

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use slotmap::Key;

use crate::simd::prefetch;

pub(crate) use crate::id::{id_of, slot, version};
pub(crate) use ids::{Ids, VisitedSet};
pub(crate) use lookup::Lookup;
pub(crate) use paged::{PagedVec, Revisions, page_range};
pub(crate) use radix::RadixSorter;
pub(crate) use reuse::{clone_over, fieldwise_clone};
pub(crate) use union_find::UnionFind;
pub(crate) use versioned::Versioned;

/// Stands for no index.
pub(crate) const NONE: u32 = u32::MAX;

/// A value per slot of some [`Ids`]. It does not check that an id is live.
#[derive(Debug)]
pub(crate) struct Column<K, T> {
    values: PagedVec<T>,
    key: PhantomData<K>,
}

impl<K, T> Default for Column<K, T> {
    fn default() -> Self {
        Self { values: PagedVec::default(), key: PhantomData }
    }
}

impl<K, T: Clone> Clone for Column<K, T> {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), key: PhantomData }
    }

    fn clone_from(&mut self, source: &Self) {
        self.values.clone_from(&source.values);
    }
}

impl<K: Key, T: Clone> Column<K, T> {
    /// See [`PagedVec::clone_keeping_spares`].
    pub fn clone_keeping_spares(&mut self, source: &Self)
    where
        T: Default,
    {
        self.values.clone_keeping_spares(&source.values);
    }

    pub fn revisions(&self) -> &Revisions {
        self.values.revisions()
    }

    /// The number of slots that it has room for.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// `None` past the end of the column, which can happen if it is not set for every id.
    #[inline]
    pub fn get(&self, id: K) -> Option<&T> {
        self.values.get(slot(id) as usize)
    }

    #[inline]
    pub fn get_mut(&mut self, id: K) -> Option<&mut T> {
        self.values.get_mut(slot(id) as usize)
    }

    /// The values by slot, for a caller that changes only those in `slots`. Clones and hashes would
    /// miss a change to any other.
    pub fn slice_for(&mut self, slots: impl ExactSizeIterator<Item = usize>) -> &mut [T] {
        self.values.slice_for(slots)
    }

    /// Prefetches the value of `id`, if there is an id.
    #[inline(always)]
    pub fn prefetch(&self, id: Option<K>) {
        if let Some(id) = id {
            prefetch(self.values.as_ptr().wrapping_add(slot(id) as usize));
        }
    }

    /// Makes room for `id`, and fills the new slots with `blank`.
    pub fn grow_to(&mut self, id: K, blank: T) {
        self.values.grow(slot(id) as usize + 1, blank);
    }

    pub fn set(&mut self, id: K, value: T) {
        match self.values.get_mut(slot(id) as usize) {
            Some(entry) => *entry = value,
            None => self.grow_to(id, value),
        }
    }
}

impl<K: Key, T> Index<K> for Column<K, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: K) -> &T {
        &self.values[slot(id) as usize]
    }
}

impl<K: Key, T> IndexMut<K> for Column<K, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: K) -> &mut T {
        &mut self.values[slot(id) as usize]
    }
}

/// Values with stable indices. A removed value stays in memory until its index is reused.
#[derive(Debug)]
pub(crate) struct Slab<T> {
    values: PagedVec<T>,
    vacant: Vec<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { values: PagedVec::default(), vacant: Vec::new() }
    }
}

impl<T: Clone> Clone for Slab<T> {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), vacant: self.vacant.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.values.clone_from(&source.values);
        self.vacant.clone_from(&source.vacant);
    }
}

impl<T> Slab<T> {
    /// A `clone_from` for values that own buffers. Values past the end of `source` are kept as vacant
    /// entries, in such an order that both slabs go on to issue the same indices.
    pub fn clone_keeping_spares(&mut self, source: &Self)
    where
        T: Clone + Default,
    {
        self.values.clone_keeping_spares(&source.values);
        self.vacant.clear();
        self.vacant.extend((source.values.len() as u32..self.values.len() as u32).rev());
        self.vacant.extend(&source.vacant);
    }

    pub fn len(&self) -> usize {
        self.values.len() - self.vacant.len()
    }

    /// The values, removed ones included, by index.
    pub fn as_slice(&self) -> &[T] {
        &self.values
    }

    /// The values, for a caller that changes only those at `indices`. Clones would miss a change to any
    /// other.
    pub fn slice_for(&mut self, indices: &[u32]) -> &mut [T] {
        self.values.slice_for(indices.iter().map(|&index| index as usize))
    }

    pub fn insert(&mut self, value: T) -> u32 {
        let Some(index) = self.vacant.pop() else {
            self.values.push(value);
            return self.values.len() as u32 - 1;
        };
        self[index] = value;
        index
    }

    /// Allocates an index without resetting its old value, so that the caller can reuse its buffers.
    pub fn reuse(&mut self) -> u32
    where
        T: Default,
    {
        self.vacant.pop().unwrap_or_else(|| self.insert(T::default()))
    }

    pub fn remove(&mut self, index: u32) {
        self.vacant.push(index);
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.values[index as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.values[index as usize]
    }
}

/// Working memory that is kept only to avoid allocations. Cloning does not copy it.
#[derive(Debug, Default)]
pub(crate) struct Scratch<T>(T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}

impl<T> Deref for Scratch<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
