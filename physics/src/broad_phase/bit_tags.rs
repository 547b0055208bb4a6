//! Maps the bits of a category, a mask or a set of levels to the few [tags](crate::spatial::Tags) of one set.

/// Gives bits a tag each, in the order of their first use, until only the highest tag is left. All the
/// other bits share that one.
#[derive(Clone, Copy, Debug)]
pub(super) struct BitTags<const WIDTH: usize> {
    /// The number of the bit that each of the first `count` tags stands for.
    numbers: [u8; WIDTH],
    count: usize,
    /// The bits that have a tag of their own.
    tagged: u64,
    /// The bits that any shape has had.
    in_use: u64,
}

/// Bit 0 is the default category and level, and always has a tag.
impl<const WIDTH: usize> Default for BitTags<WIDTH> {
    fn default() -> Self {
        Self { numbers: [0; WIDTH], count: 1, tagged: 1, in_use: 0 }
    }
}

impl<const WIDTH: usize> BitTags<WIDTH> {
    const HIGHEST: u32 = 1 << (WIDTH - 1);

    /// Takes note of a shape's `bits`, out of `all`. A value such as `!FRIENDS` differs from others by the
    /// bits that it lacks, so those get the tags.
    #[inline]
    pub fn register(&mut self, bits: u64, all: u64) {
        self.in_use |= bits;
        let is_dense = 2 * bits.count_ones() > all.count_ones();
        let mut new = if is_dense { all & !bits } else { bits } & !self.tagged;
        while new != 0 && self.count < WIDTH - 1 {
            let number = new.trailing_zeros();
            self.numbers[self.count] = number as u8;
            self.count += 1;
            self.tagged |= 1 << number;
            new &= new - 1;
        }
    }

    /// The tags of a shape whose bits have been registered. They stay right as more tags are given out.
    /// An empty set takes the highest, so that a search for all tags finds every shape.
    #[inline]
    pub fn of_shape(&self, bits: u64) -> u32 {
        if bits == 0 { Self::HIGHEST } else { self.tags(bits) }
    }

    /// The tags of the shapes that may share a bit with `bits`.
    #[inline]
    pub fn wanted_by(&self, bits: u64) -> u32 {
        // A mask such as `!UNITS` has unused bits, which would otherwise ask for the highest tag.
        self.tags(bits & self.in_use)
    }

    /// An untagged bit sets the tags that are still free too, as any of them may come to stand for it.
    #[inline]
    fn tags(&self, bits: u64) -> u32 {
        let free = if bits & !self.tagged == 0 { 0 } else { 2 * Self::HIGHEST - (1 << self.count) };
        let numbers = self.numbers[..self.count].iter().enumerate();
        numbers.fold(free, |tags, (tag, number)| tags | ((bits >> number) as u32 & 1) << tag)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_never_hide_a_shared_bit_whenever_they_were_computed() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut value = || {
            let sparse = (0..rng.u32(0..3)).fold(0, |bits, _| bits | 1 << (7 * rng.u32(0..10)));
            if rng.bool() { sparse } else { !sparse }
        };
        for _ in 0..200 {
            let (mut table, mut shapes) = (BitTags::<6>::default(), Vec::new());
            for _ in 0..8 {
                let (bits, query): (u64, u64) = (value(), value());
                table.register(bits, u64::MAX);
                shapes.push((bits, table.of_shape(bits)));
                let wanted = table.wanted_by(query);
                assert!(shapes.iter().all(|it| it.0 & query == 0 || it.1 & wanted != 0));
            }
        }
    }

    #[test]
    fn as_many_bits_as_there_are_tags_are_told_apart_wherever_they_lie() {
        let teams = [0, 17, 34, 63, 5, 40].map(|number| 1_u64 << number);
        let (mut categories, mut masks) = (BitTags::<6>::default(), BitTags::<6>::default());
        teams.iter().for_each(|&team| categories.register(team, u64::MAX));
        teams.iter().for_each(|&team| masks.register(!team, u64::MAX));
        for team in teams {
            assert_eq!(categories.of_shape(team) & categories.wanted_by(!team), 0);
        }
        // The highest tag also stands for the other bits of a mask.
        for team in &teams[..5] {
            assert_eq!(masks.of_shape(!team) & masks.wanted_by(*team), 0);
        }
    }
}
