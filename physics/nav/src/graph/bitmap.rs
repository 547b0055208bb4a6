//! A bit for each node of a sector and of a margin round it, with the operations of mathematical
//! morphology.

use std::array::from_fn;
use std::ops::{BitAnd, Sub};

use physics::glam::IVec2;

use crate::terrain::{SIDE, Terrain};

/// The nodes kept on each side of the sector. Each erosion or dilation spoils one more of them.
pub(super) const MARGIN: i32 = 6;
const SPAN: usize = (SIDE + 2 * MARGIN) as usize;

/// The widest unit, in tiles: a row of the tiles that decide a bitmap must fit in a `u128`.
pub(crate) const MAX_FOOTPRINT: u8 = 100;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bitmap([u32; SPAN]);

impl Bitmap {
    pub const EMPTY: Self = Self([0; SPAN]);

    /// The sector itself, without the margin.
    pub fn sector() -> Self {
        let inside = MARGIN as usize..(MARGIN + SIDE) as usize;
        Self(from_fn(|y| if inside.contains(&y) { 0xffff << MARGIN } else { 0 }))
    }

    /// The nodes at which a circle of `footprint` tiles across overlaps no solid tile.
    pub fn passable(terrain: &Terrain, layer: usize, origin: IVec2, footprint: u8) -> Self {
        let (across, radius) = (usize::from(footprint), 0.5 * f32::from(footprint));
        let (first, count) = (origin - MARGIN - i32::from(footprint / 2), SPAN + across - 1);
        let mut open = [0; SPAN + MAX_FOOTPRINT as usize];
        for (y, row) in open[..count].iter_mut().enumerate() {
            *row = terrain.open_bits(layer, first + IVec2::new(0, y as i32), count as i32);
        }
        let mut rows = [(1 << SPAN) - 1; SPAN];
        for line in 0..across {
            // In this line of its bounding square, the circle misses `inset` tiles at each end.
            let height = crate::math::max((line as f32 + 0.5 - radius).abs() - 0.5, 0.0);
            let inset = (radius - (radius * radius - height * height).sqrt()) as usize;
            for (row, open) in rows.iter_mut().zip(&open[line..]) {
                *row &= run_starts(open >> inset, across - 2 * inset) as u32;
            }
        }
        Self(rows)
    }

    /// The nodes whose eight neighbours are set too.
    pub fn eroded(&self) -> Self {
        let rows = self.0.map(|row| row & row << 1 & row >> 1);
        Self(from_fn(
            |y| if y == 0 || y == SPAN - 1 { 0 } else { rows[y - 1] & rows[y] & rows[y + 1] },
        ))
    }

    /// Adds the eight neighbours of each node.
    pub fn dilated(&self) -> Self {
        let rows = self.0.map(|row| row | row << 1 | row >> 1);
        Self(from_fn(
            |y| if y == 0 || y == SPAN - 1 { 0 } else { rows[y - 1] | rows[y] | rows[y + 1] },
        ))
    }

    /// Removes and returns the nodes that are joined to the first one, side to side.
    pub fn take_component(&mut self) -> Option<Self> {
        let top = self.0.iter().position(|&row| row != 0)?;
        let mut part = Self::EMPTY;
        part.0[top] = fill_runs(1 << self.0[top].trailing_zeros(), self.0[top]);
        loop {
            let before = part;
            let rows = top.max(1)..(MARGIN + SIDE) as usize;
            for y in rows.clone().chain(rows.rev()) {
                let reached = (part.0[y - 1] | part.0[y + 1]) & self.0[y];
                if reached & !part.0[y] != 0 {
                    part.0[y] |= fill_runs(reached, self.0[y]);
                }
            }
            if part == before || part == *self {
                *self = *self - part;
                return Some(part);
            }
        }
    }

    pub fn insert(&mut self, index: usize) {
        let (y, x) = (index / SIDE as usize, index % SIDE as usize);
        self.0[y + MARGIN as usize] |= 1 << (x + MARGIN as usize);
    }

    /// Visits the index of each node of the sector that is set.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (y, row) in self.0[MARGIN as usize..][..SIDE as usize].iter().enumerate() {
            let mut bits = (row >> MARGIN) as u16;
            while bits != 0 {
                visit(y * SIDE as usize + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

/// The bits at which a run of at least `length` set bits starts.
fn run_starts(mut bits: u128, length: usize) -> u128 {
    let mut known = 1;
    while known < length {
        let step = known.min(length - known);
        bits &= bits >> step;
        known += step;
    }
    bits
}

/// The runs of `mask` that hold a bit of `seeds`: a Kogge-Stone fill in each direction.
fn fill_runs(seeds: u32, mask: u32) -> u32 {
    let (mut up, mut down, mut open_up, mut open_down) = (seeds, seeds, mask, mask);
    for shift in [1, 2, 4, 8] {
        up |= open_up & up << shift;
        down |= open_down & down >> shift;
        open_up &= open_up << shift;
        open_down &= open_down >> shift;
    }
    up | down
}

impl BitAnd for Bitmap {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|y| self.0[y] & other.0[y]))
    }
}

impl Sub for Bitmap {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(from_fn(|y| self.0[y] & !other.0[y]))
    }
}
