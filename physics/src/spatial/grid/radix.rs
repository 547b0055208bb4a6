//! A stable radix sort of the out-of-order circles by key, least significant digit first.

use super::key::Key;
use super::out_of_order::SortEntry;

/// The buffers of the radix sort.
#[derive(Debug, Default)]
pub(super) struct RadixSorter {
    entries: Vec<SortEntry>,
    spare: Vec<SortEntry>,
    /// For each value of the current digit, the next output index.
    starts: Vec<u32>,
}

impl RadixSorter {
    /// The entries of all the `lists`, sorted by key.
    pub fn sort<'a>(&mut self, lists: impl Iterator<Item = &'a [SortEntry]>) -> &[SortEntry] {
        self.entries.clear();
        lists.for_each(|list| self.entries.extend_from_slice(list));
        self.sort_by(|key| key.column);
        self.sort_by(Key::row);
        self.sort_by(Key::class);
        &self.entries
    }

    /// Sorts by a non-negative `field` of the key, with one counting sort per digit. The digit's
    /// width grows with the number of entries, so that the table of counts stays in proportion.
    fn sort_by(&mut self, field: impl Fn(Key) -> i32) {
        let used_bits = self.entries.iter().fold(0, |bits, entry| bits | field(entry.key));
        let digit_bits = self.entries.len().max(1).ilog2().clamp(5, 13) + 1;
        let mask = (1 << digit_bits) - 1;
        for shift in (0..i32::BITS - used_bits.leading_zeros()).step_by(digit_bits as usize) {
            let digit = |entry: &SortEntry| (field(entry.key) >> shift & mask) as usize;
            self.starts.clear();
            self.starts.resize((used_bits >> shift & mask) as usize + 1, 0);
            self.entries.iter().for_each(|entry| self.starts[digit(entry)] += 1);
            let mut total = 0;
            for start in &mut self.starts {
                (*start, total) = (total, total + *start);
            }
            self.spare.resize(self.entries.len(), SortEntry { key: Key::LAST, index: 0 });
            for entry in &self.entries {
                let start = &mut self.starts[digit(entry)];
                self.spare[*start as usize] = *entry;
                *start += 1;
            }
            std::mem::swap(&mut self.entries, &mut self.spare);
        }
    }
}
