//! The pairs that a search of the grid has found.

use crate::simd::LANES;
use crate::storage::{NONE, fieldwise_clone};

/// Pairs of circle indices, as two parallel arrays, grouped by the first index. A finished list has
/// eight [`NONE`] entries after its last pair, for SIMD loads.
#[derive(Debug, Default)]
pub(crate) struct PairList {
    first: Vec<u32>,
    second: Vec<u32>,
    pub(super) len: usize,
}

fieldwise_clone!(PairList: first, second, len);

impl FromIterator<[u32; 2]> for PairList {
    fn from_iter<I: IntoIterator<Item = [u32; 2]>>(pairs: I) -> Self {
        let mut list = Self::default();
        pairs.into_iter().for_each(|[a, b]| list.push([a; LANES], [b; LANES], 1));
        list.push([NONE; LANES], [NONE; LANES], 0);
        list
    }
}

impl PairList {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = [u32; 2]> + Clone {
        self.first[..self.len].iter().zip(&self.second).map(|(&a, &b)| [a, b])
    }

    /// The first index of every pair, and the second.
    #[inline]
    pub fn columns(&self) -> [&[u32]; 2] {
        [&self.first[..self.len], &self.second[..self.len]]
    }

    /// Like [`Self::columns`], with the eight [`NONE`] entries that follow.
    #[inline(always)]
    pub fn padded_columns(&self) -> [&[u32]; 2] {
        [&self.first[..self.len + LANES], &self.second[..self.len + LANES]]
    }

    /// Appends the first `count` lanes. The other lanes are written too, beyond the new length.
    #[inline(always)]
    pub(super) fn push(&mut self, first: [u32; LANES], second: [u32; LANES], count: usize) {
        let [firsts, seconds] = self.spare_entries();
        (*firsts, *seconds) = (first, second);
        self.len += count;
    }

    /// The `N` entries after the last pair in each array, which grow if they must.
    #[inline(always)]
    pub(super) fn spare_entries<const N: usize>(&mut self) -> [&mut [u32; N]; 2] {
        if self.len + N > self.first.len() {
            self.grow(N);
        }
        let (first, second) = (&mut self.first[self.len..], &mut self.second[self.len..]);
        [
            first.first_chunk_mut().expect("it has grown"),
            second.first_chunk_mut().expect("it has grown"),
        ]
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        let capacity = self.len + self.len / 4 + more;
        self.first.resize(capacity, NONE);
        self.second.resize(capacity, NONE);
    }

    /// Removes the pairs from `start` on for which `keep` is false.
    #[inline]
    pub(super) fn retain_from(&mut self, start: usize, keep: impl Fn(u32, u32) -> bool) {
        let (first, second) = (&mut self.first[..self.len], &mut self.second[..self.len]);
        let mut kept = start;
        for index in start..first.len() {
            let (a, b) = (first[index], second[index]);
            (first[kept], second[kept]) = (a, b);
            kept += usize::from(keep(a, b));
        }
        self.len = kept;
    }
}
