//! A 32-bit summary of what an index holds in a region, so that a search can skip the region.

use std::ops::{BitOr, BitOrAssign};

use crate::simd::*;

/// Three sets of bits, and a flag. Two values [match](Self::matches) if each of their sets shares a bit,
/// and either has the flag. The tags of a group are the union of its members', so they match whatever a
/// member's do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tags(u32);

impl Tags {
    /// The number of bits in each set. The bit above each set is kept clear.
    pub const WIDTHS: [usize; 3] = [17, 6, 5];
    pub const NONE: Self = Self(0);
    /// Matches any tags of which no set is empty.
    pub const ALL: Self = Self::new([u32::MAX; 3], true);
    const FLAG: u32 = 1 << 31;
    const SETS: u32 = Self::ALL.0 & !Self::FLAG;
    /// Adding [`Self::SETS`] carries into the bit above a set unless that set is empty.
    const CARRIES: u32 = !Self::ALL.0;

    /// Bits beyond a set's width are dropped.
    #[inline]
    pub const fn new([a, b, c]: [u32; 3], has_flag: bool) -> Self {
        const fn low(bits: u32, width: usize) -> u32 {
            bits & ((1 << width) - 1)
        }
        let [first, second, third] = Self::WIDTHS;
        let sets = low(a, first) | (low(b, second) | low(c, third) << (second + 1)) << (first + 1);
        Self(if has_flag { sets | Self::FLAG } else { sets })
    }

    /// One of `count` layers, by which to keep different tags apart. If the powers of two give every
    /// remainder of `count`, as they do of 11 and 29, the tags of `count − 1` teams differ.
    #[inline]
    pub fn layer(self, count: u32) -> u32 {
        self.0 % count
    }

    #[inline(always)]
    pub fn matches(self, other: Self) -> bool {
        let carries = ((self.0 & other.0) + Self::SETS) & Self::CARRIES;
        carries | (self.0 | other.0) & Self::FLAG == Self::CARRIES | Self::FLAG
    }

    #[inline(always)]
    pub(super) fn matches_lanes<S: Simd>(self, simd: S, others: &[Self; LANES]) -> mask32x8<S> {
        let others = u32x8::simd_from(simd, map_lanes(*others, |it| it.0));
        let carries = ((others & self.0) + Self::SETS) & Self::CARRIES;
        (carries | (others | self.0) & Self::FLAG).simd_eq(Self::CARRIES | Self::FLAG)
    }
}

impl BitOr for Tags {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Tags {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
