//! A vector that knows which parts of it have changed, so that a rollback copies only those and a hash
//! reads only those.

use std::ops::{Deref, Index, IndexMut, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::versioned::{CHANGED, new_revision};

/// How many values share a revision. It is even, so that a pair lies in one page.
const PAGE_LEN: usize = 128;

/// The indices of one page, in a vector of `len` values.
#[inline]
pub(crate) fn page_range(page: usize, len: usize) -> Range<usize> {
    len.min(page * PAGE_LEN)..len.min((page + 1) * PAGE_LEN)
}

/// A revision for each page of a [`PagedVec`]. Two pages at the same place that have the same
/// revision have the same contents, in any two vectors.
#[derive(Debug, Default)]
pub(crate) struct Revisions(Vec<AtomicU64>);

impl Revisions {
    pub fn page_count(&self) -> usize {
        self.0.len()
    }

    /// The revision of a page, or [`CHANGED`] if there is no such page.
    #[inline]
    pub fn get(&self, page: usize) -> u64 {
        self.0.get(page).map_or(CHANGED, |revision| revision.load(Relaxed))
    }

    /// Gives a revision to each page that has changed. Threads that do so at once may each give one.
    /// That is harmless: at worst, a page is later copied needlessly.
    fn issue(&self) -> &Self {
        let mut issued = None;
        for revision in self.0.iter().filter(|it| it.load(Relaxed) == CHANGED) {
            revision.store(*issued.get_or_insert_with(new_revision), Relaxed);
        }
        self
    }

    /// Notes a change to the value at `index`.
    #[inline(always)]
    fn mark(&mut self, index: usize) {
        if let Some(revision) = self.0.get_mut(index / PAGE_LEN) {
            *revision.get_mut() = CHANGED;
        }
    }

    /// Follows a vector whose length has changed from `old` to `new`.
    #[inline]
    fn resize(&mut self, old: usize, new: usize) {
        self.mark(old.min(new));
        self.0.resize_with(new.div_ceil(PAGE_LEN), || CHANGED.into());
    }
}

/// A vector in which every mutable borrow marks a page as changed.
#[derive(Debug)]
pub(crate) struct PagedVec<T> {
    values: Vec<T>,
    revisions: Revisions,
}

impl<T> PagedVec<T> {
    /// The revisions of the contents as they are now.
    pub fn revisions(&self) -> &Revisions {
        self.revisions.issue()
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.revisions.mark(index);
        self.values.get_mut(index)
    }

    /// The values at `2 * index` and the next.
    #[inline(always)]
    pub fn pair_mut(&mut self, index: usize) -> &mut [T; 2] {
        self.revisions.mark(2 * index);
        &mut self.values.as_chunks_mut().0[index]
    }

    /// All the values, for a caller that changes only those at `indices`.
    pub fn slice_for(&mut self, indices: impl ExactSizeIterator<Item = usize>) -> &mut [T] {
        let revisions = &mut self.revisions;
        if 2 * indices.len() >= self.values.len() {
            revisions.0.iter_mut().for_each(|it| *it.get_mut() = CHANGED);
        } else if revisions.0.iter_mut().any(|it| *it.get_mut() != CHANGED) {
            indices.for_each(|index| revisions.mark(index));
        }
        &mut self.values
    }

    #[inline]
    pub fn push(&mut self, value: T) {
        self.revisions.resize(self.values.len(), self.values.len() + 1);
        self.values.push(value);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let value = self.values.pop()?;
        self.revisions.resize(self.values.len() + 1, self.values.len());
        Some(value)
    }
}

impl<T: Clone> PagedVec<T> {
    /// Lengthens the vector to `len` with copies of `blank`, if it is shorter.
    #[inline]
    pub fn grow(&mut self, len: usize, blank: T) {
        if len > self.values.len() {
            self.revisions.resize(self.values.len(), len);
            self.values.resize(len, blank);
        }
    }

    /// A `clone_from` for values that own buffers. Values past the end of `source` are reset to the
    /// default instead of dropped, so the default must mean the same as no value.
    pub fn clone_keeping_spares(&mut self, source: &Self)
    where
        T: Default,
    {
        self.grow(source.len(), T::default());
        for index in source.len()..self.len() {
            self[index].clone_from(&T::default());
        }
        self.copy_changed_pages(source, source.len());
    }

    /// Makes the first `len` values those of `source`, and takes its revisions.
    fn copy_changed_pages(&mut self, source: &Self, len: usize) {
        let pages = self.revisions.0.iter_mut().zip(&source.revisions().0);
        for (page, (own, theirs)) in pages.enumerate() {
            let (own, theirs) = (own.get_mut(), theirs.load(Relaxed));
            if *own != theirs {
                let range = page_range(page, len);
                self.values[range.clone()].clone_from_slice(&source.values[range]);
                *own = theirs;
            }
        }
    }
}

impl<T: Clone> Clone for PagedVec<T> {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        let common = self.len().min(source.len());
        if self.len() != source.len() {
            self.revisions.resize(self.values.len(), source.len());
            self.values.truncate(common);
            self.values.extend_from_slice(&source[common..]);
        }
        self.copy_changed_pages(source, common);
    }
}

impl<T> Default for PagedVec<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for PagedVec<T> {
    fn from(values: Vec<T>) -> Self {
        let mut revisions = Revisions::default();
        revisions.resize(0, values.len());
        Self { values, revisions }
    }
}

impl<T> Deref for PagedVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.values
    }
}

impl<T, I: std::slice::SliceIndex<[T]>> Index<I> for PagedVec<T> {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &I::Output {
        &self.values[index]
    }
}

impl<T> IndexMut<usize> for PagedVec<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.revisions.mark(index);
        &mut self.values[index]
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn random_edits_and_copies_agree_with_plain_vectors() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut all: [(PagedVec<u32>, Vec<u32>); 3] = Default::default();
        for value in 0..20_000 {
            let pair = [rng.usize(..3), rng.usize(..3)];
            let Ok([(paged, plain), other]) = all.get_disjoint_mut(pair) else { continue };
            let index = rng.usize(..plain.len().max(1));
            match rng.u8(..7) {
                0 => (paged.push(value), plain.push(value)).0,
                1 => (0..rng.usize(..200)).for_each(|_| assert_eq!(paged.pop(), plain.pop())),
                2 => {
                    plain.resize(plain.len() + rng.usize(..220), value);
                    paged.grow(plain.len(), value);
                }
                3 if !plain.is_empty() => (paged[index], plain[index]) = (value, value),
                4 if !plain.is_empty() => {
                    (paged.slice_for([index].into_iter())[index], plain[index]) = (value, value);
                }
                _ => (paged.clone_from(&other.0), plain.clone_from(&other.1)).0,
            }
            assert_eq!(paged[..], plain[..]);
        }
    }

    #[test]
    fn a_copy_takes_only_the_pages_that_differ() {
        struct Counted<'a>(&'a Cell<usize>);
        impl Clone for Counted<'_> {
            fn clone(&self) -> Self {
                self.0.set(self.0.get() + 1);
                Self(self.0)
            }
        }
        let copies = Cell::new(0);
        let mut source = PagedVec::from(vec![Counted(&copies); 100 * PAGE_LEN]);
        let mut target = source.clone();
        copies.set(0);
        (source[5], target[50 * PAGE_LEN]) = (Counted(&copies), Counted(&copies));
        target.clone_from(&source);
        target.clone_from(&source);
        assert_eq!(copies.get(), 2 * PAGE_LEN);
    }
}
