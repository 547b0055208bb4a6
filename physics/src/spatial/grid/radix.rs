//! A stable sort of places by their keys, in linear time.

use super::key::Key;
use crate::simd::LANES;

#[derive(Debug, Default)]
pub(super) struct Radix {
    places: Vec<u32>,
    spare: Vec<u32>,
    digits: Vec<u16>,
    starts: Vec<u32>,
}

impl Radix {
    /// `places` in the order of their `keys`, less the removed ones.
    pub fn sort(&mut self, places: &[u32], keys: &[Key]) -> &[u32] {
        let mut in_use = [0; 3];
        self.places.clear();
        for &place in places.iter().filter(|&&place| keys[place as usize] != Key::REMOVED) {
            self.places.push(place);
            (0..)
                .zip(&mut in_use)
                .for_each(|(field, bits)| *bits |= keys[place as usize].field(field));
        }
        for (field, bits) in (0..).zip(in_use) {
            self.sort_by(|place| keys[place as usize].field(field), bits);
        }
        &self.places
    }

    /// Sorts by a `number` that is at most `last`. A range that is wide for so few places is taken a
    /// digit at a time, so that the table stays in proportion.
    fn sort_by(&mut self, number: impl Fn(u32) -> u32, last: u32) {
        let count = self.places.len();
        let digit_bits = count.max(1).ilog2().clamp(5, 13) + 1;
        let mask = (1 << digit_bits) - 1;
        for shift in (0..u32::BITS - last.leading_zeros()).step_by(digit_bits as usize) {
            // The padding gets a digit of its own, so that it sorts last.
            let padding = (last >> shift).min(mask) as u16 + 1;
            self.digits.clear();
            self.digits
                .extend(self.places.iter().map(|&place| (number(place) >> shift & mask) as u16));
            self.digits.resize(count.next_multiple_of(LANES), padding);
            self.places.resize(self.digits.len(), 0);
            self.sort_by_digits(usize::from(padding) + 1);
            self.places.truncate(count);
        }
    }

    /// It works out eight addresses and then stores to them: many processors hold back every load
    /// until they know where the earlier stores go.
    fn sort_by_digits(&mut self, digit_count: usize) {
        self.spare.resize(self.places.len(), 0);
        self.starts.clear();
        self.starts.resize(digit_count, 0);
        let (starts, sorted) = (&mut self.starts[..], &mut self.spare[..]);
        let chunks = self.digits.as_chunks::<LANES>().0;
        for &digits in chunks {
            for digit in digits {
                starts[usize::from(digit)] += 1;
            }
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            (*start, total) = (total, total + *start);
        }
        for (&digits, &places) in chunks.iter().zip(self.places.as_chunks::<LANES>().0) {
            let mut seats = [0; LANES];
            for (seat, digit) in seats.iter_mut().zip(digits) {
                *seat = starts[usize::from(digit)];
                starts[usize::from(digit)] += 1;
            }
            for (seat, place) in seats.into_iter().zip(places) {
                sorted[seat as usize] = place;
            }
        }
        std::mem::swap(&mut self.places, &mut self.spare);
    }
}
