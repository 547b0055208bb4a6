//! A stable sort of migrants by their keys, in linear time.

use super::key::Key;
use super::migrants::Migrant;

#[derive(Debug, Default)]
pub(super) struct Radix {
    migrants: Vec<Migrant>,
    spare: Vec<Migrant>,
    starts: Vec<u32>,
}

impl Radix {
    /// The migrants of all the `lists`, in the order of their keys.
    pub fn sort<'a>(&mut self, lists: impl Iterator<Item = &'a [Migrant]>) -> &[Migrant] {
        self.migrants.clear();
        lists.for_each(|list| self.migrants.extend_from_slice(list));
        self.sort_by(|key| key.column);
        self.sort_by(Key::row);
        self.sort_by(Key::class);
        &self.migrants
    }

    /// Sorts by a `number` that is not negative. A range that is wide for so few migrants is taken a
    /// digit at a time, so that the table stays in proportion.
    fn sort_by(&mut self, number: impl Fn(Key) -> i32) {
        let in_use = self.migrants.iter().fold(0, |bits, migrant| bits | number(migrant.key));
        let digit_bits = self.migrants.len().max(1).ilog2().clamp(5, 13) + 1;
        let mask = (1 << digit_bits) - 1;
        for shift in (0..i32::BITS - in_use.leading_zeros()).step_by(digit_bits as usize) {
            let digit = |migrant: &Migrant| (number(migrant.key) >> shift & mask) as usize;
            self.starts.clear();
            self.starts.resize((in_use >> shift & mask) as usize + 1, 0);
            self.migrants.iter().for_each(|migrant| self.starts[digit(migrant)] += 1);
            let mut total = 0;
            for start in &mut self.starts {
                (*start, total) = (total, total + *start);
            }
            self.spare.resize(self.migrants.len(), Migrant { key: Key::LAST, place: 0 });
            for migrant in &self.migrants {
                let start = &mut self.starts[digit(migrant)];
                self.spare[*start as usize] = *migrant;
                *start += 1;
            }
            std::mem::swap(&mut self.migrants, &mut self.spare);
        }
    }
}
