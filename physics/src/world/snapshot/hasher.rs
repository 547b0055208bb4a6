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

/// `N` hash states that take the words in turn, so that the processor can overlap their
/// multiplications.
#[derive(Clone, Copy)]
pub(super) struct Hasher<const N: usize>([u64; N]);

/// For the few words of one record. The processor overlaps it with the next records.
pub(super) type RecordHasher = Hasher<2>;

impl<const N: usize> Hasher<N> {
    /// The hash of what `write` writes.
    #[inline(always)]
    pub fn of(write: impl FnOnce(&mut Self)) -> u64 {
        // Not zero, which a word of zero would leave as it is.
        let mut hasher = Self([0x243f_6a88_85a3_08d3; N]);
        write(&mut hasher);
        // Hashes are added up, so a given change of a word must not always add the same amount.
        let state = hasher.0.into_iter().fold(0, mix);
        let state = mix(state, state >> 32);
        state ^ state >> 32
    }
}

/// The hash of a set: the sum of its members' hashes, which depends neither on their order nor on how
/// they are split into pages.
#[inline(always)]
pub(super) fn hash_set<T>(
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut RecordHasher, T),
) -> u64 {
    let mut sum = 0_u64;
    for item in items {
        sum = sum.wrapping_add(RecordHasher::of(
            #[inline(always)]
            |out| write(out, item),
        ));
    }
    sum
}

impl<const N: usize> Sink for Hasher<N> {
    #[inline(always)]
    fn word(&mut self, word: u64) {
        let mixed = mix(self.0[0], word);
        for index in 1..N {
            self.0[index - 1] = self.0[index];
        }
        self.0[N - 1] = mixed;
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
        // Passed by value, so that the states stay in registers.
        let count;
        (*self, count) = items.into_iter().fold(
            (*self, 0),
            #[inline(always)]
            |(mut hasher, count), item| {
                write(&mut hasher, item);
                (hasher, count + 1)
            },
        );
        self.word(count);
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
