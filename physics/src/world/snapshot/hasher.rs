//! The hash function, and a cache of the hashes of pages that have not changed.

use glam::Vec2;

use super::wire::Sink;
use crate::storage::Revisions;

/// Mixes a word into a state. It is a bijection in each argument, so changing one word always changes
/// the result. The rotation brings the product's high bits, which depend on all the others, down to
/// where the next multiplication spreads them.
#[inline(always)]
fn mix(state: u64, word: u64) -> u64 {
    (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

/// Two hash states that take the words in turn, so that the processor can overlap their
/// multiplications.
pub(super) struct Hasher(u64, u64);

impl Hasher {
    /// The hash of what `write` writes.
    #[inline(always)]
    pub fn of(write: impl FnOnce(&mut Self)) -> u64 {
        // Hashes are added up, so a given change of a word must not always add the same amount.
        let state = mix(0, Self::unfinished(write));
        let state = mix(state, state >> 32);
        state ^ state >> 32
    }

    #[inline(always)]
    fn unfinished(write: impl FnOnce(&mut Self)) -> u64 {
        // Digits of π: any two that differ, and are not zero, which a word of zero would leave as it is.
        let mut hasher = Self(0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344);
        write(&mut hasher);
        hasher.0.wrapping_add(hasher.1.rotate_left(16))
    }
}

/// The hash of a set: the sum of its members' hashes, which depends neither on their order nor on how
/// they are split into pages.
#[inline(always)]
pub(super) fn hash_set<T>(
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Hasher, T),
) -> u64 {
    let mut sum = 0_u64;
    for item in items {
        sum = sum.wrapping_add(Hasher::of(
            #[inline(always)]
            |out| write(out, item),
        ));
    }
    sum
}

impl Sink for Hasher {
    #[inline(always)]
    fn word(&mut self, word: u64) {
        *self = Self(self.1, mix(self.0, word));
    }

    #[inline(always)]
    fn two_words(&mut self, [first, second]: [u32; 2]) {
        self.word(u64::from(second) << 32 | u64::from(first));
    }

    #[inline(always)]
    fn float(&mut self, value: f32) {
        self.word(value.to_bits().into());
    }

    #[inline(always)]
    fn vector(&mut self, Vec2 { x, y }: Vec2) {
        self.two_words([x.to_bits(), y.to_bits()]);
    }

    /// One word, as no `u32` has the bits of `None`.
    #[inline(always)]
    fn optional_float(&mut self, value: Option<f32>) {
        self.word(value.map_or(u64::MAX, |it| it.to_bits().into()));
    }

    #[inline(always)]
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        // Each item is hashed by itself, so that the processor can overlap several.
        let hash = items.into_iter().fold(
            1,
            #[inline(always)]
            |hash, item| {
                mix(
                    hash,
                    Self::unfinished(
                        #[inline(always)]
                        |out| write(out, item),
                    ),
                )
            },
        );
        self.word(hash);
    }

    fn label(&mut self, _: u64) {}

    fn text(&mut self, _: &str) {}
}

/// A value for each page of `N` columns, which is computed again when the page has changed in any.
#[derive(Debug)]
pub(super) struct PageCache<const N: usize, V = u64>(Vec<Option<([u64; N], V)>>);

impl<const N: usize, V> Default for PageCache<N, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<const N: usize, V: Copy> PageCache<N, V> {
    /// The value of each page of the first column. `compute` is given a page's number, and must read
    /// only that page of `columns`.
    #[inline(always)]
    pub fn values(
        &mut self,
        columns: [&Revisions; N],
        compute: impl Fn(usize) -> V,
    ) -> impl Iterator<Item = V> {
        self.0.resize(columns[0].page_count(), None);
        self.0.iter_mut().enumerate().map(move |(page, entry)| {
            let revisions = columns.map(|column| column.get(page));
            match entry {
                Some((known, value)) if *known == revisions => *value,
                _ => entry.insert((revisions, compute(page))).1,
            }
        })
    }
}

impl<const N: usize> PageCache<N> {
    /// The sum of [`Self::values`].
    #[inline(always)]
    pub fn sum(&mut self, columns: [&Revisions; N], compute: impl Fn(usize) -> u64) -> u64 {
        self.values(columns, compute).fold(0, u64::wrapping_add)
    }
}
