//! A stable radix sort, least significant digit first.

/// The working memory of a radix sort.
#[derive(Debug)]
pub(crate) struct RadixSorter<T> {
    spare: Vec<T>,
    /// For each value of the current digit, the next output index.
    starts: Vec<u32>,
}

impl<T> Default for RadixSorter<T> {
    fn default() -> Self {
        Self { spare: Vec::new(), starts: Vec::new() }
    }
}

/// The most bits of a digit, for a sort of `len` entries. The table of counts stays in proportion to them,
/// and within the second-level cache.
fn max_digit_bits(len: usize) -> u32 {
    len.clamp(1 << 5, 1 << 15).ilog2() + 1
}

impl<T: Copy> RadixSorter<T> {
    /// Makes room to sort `len` entries.
    pub fn reserve(&mut self, len: usize) {
        self.spare.reserve(len.saturating_sub(self.spare.len()));
        self.starts.clear();
        self.starts.reserve(1 << max_digit_bits(len));
    }

    /// Sorts by `key`, with one counting sort per digit. To sort by several keys, start with the least
    /// significant.
    pub fn sort_by(&mut self, entries: &mut Vec<T>, key: impl Fn(&T) -> u32) {
        let Some(&first) = entries.first() else { return };
        let used_bits = entries.iter().fold(0, |bits, entry| bits | key(entry));
        let key_bits = u32::BITS - used_bits.leading_zeros();
        let digit_bits =
            key_bits.div_ceil(key_bits.div_ceil(max_digit_bits(entries.len())).max(1)).max(1);
        let mask = (1 << digit_bits) - 1;
        self.spare.resize(entries.len(), first);
        for shift in (0..key_bits).step_by(digit_bits as usize) {
            let digit = |entry: &T| (key(entry) >> shift & mask) as usize;
            self.starts.clear();
            self.starts.resize((used_bits >> shift & mask) as usize + 1, 0);
            let (starts, sorted) = (&mut self.starts[..], &mut self.spare[..]);
            entries.iter().for_each(|entry| starts[digit(entry)] += 1);
            let mut total = 0;
            for start in &mut *starts {
                (*start, total) = (total, total + *start);
            }
            for entry in &*entries {
                let start = &mut starts[digit(entry)];
                sorted[*start as usize] = *entry;
                *start += 1;
            }
            std::mem::swap(entries, &mut self.spare);
        }
    }
}
