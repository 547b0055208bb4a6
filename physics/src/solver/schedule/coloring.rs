//! Groups constraints into batches of eight that share no body, by greedy graph colouring.
//!
//! Colours follow from the order of the constraints alone, and never from the past. The loops here
//! work out eight addresses and then store to them: many processors hold back every load until they
//! know where the earlier stores go.

use std::ops::Range;

use crate::simd::{Indices, LANES};

const COLORS: usize = u32::BITS as usize;

/// Room for a count per colour and one for none, with no bounds check.
const TALLIES: usize = 2 * COLORS;

#[derive(Debug, Default)]
pub(super) struct Coloring {
    /// The first batch of the first colour.
    start: u32,
    /// The batch after the last of each colour. The uncoloured come after them all.
    ends: [u32; COLORS],
    /// Per constraint. [`COLORS`] stands for none.
    colors: Vec<u8>,
}

impl Coloring {
    /// Appends to `batches` the constraint in each lane. A short batch repeats its first, which then
    /// gets the same answer in several lanes, so no kernel needs a mask.
    ///
    /// `bodies` gives each of `count` constraints' bodies. One on a single body names it twice.
    ///
    /// `table` is working memory, whose length is a power of two. Bodies share its entries if there
    /// are too few, which may cost a colour but never joins what should be apart.
    #[inline(always)]
    pub fn color(
        &mut self,
        count: usize,
        bodies: impl Fn(usize) -> [u32; 2],
        table: &mut [u32],
        batches: &mut Vec<Indices>,
    ) {
        let mask = table.len().checked_sub(1).expect("the table is not empty");
        let entries = |index| bodies(index).map(|body| body as usize & mask);
        self.choose_colors(count, entries, &mut table[..=mask]);

        let mut sizes = [0_u32; TALLIES];
        for colors in self.colors.as_chunks::<LANES>().0 {
            for color in *colors {
                sizes[usize::from(color) % TALLIES] += 1;
            }
        }
        self.start = batches.len() as u32;
        let (mut next_lane, mut len) = ([0; TALLIES], batches.len());
        for color in 0..=COLORS {
            next_lane[color] = len * LANES;
            len += (sizes[color] as usize).div_ceil(LANES);
            if let Some(end) = self.ends.get_mut(color) {
                *end = len as u32;
            }
        }
        batches.resize(len, Indices::default());
        let lanes = batches.as_flattened_mut();
        for (start, &colors) in (0..).step_by(LANES).zip(self.colors.as_chunks::<LANES>().0) {
            let mut places = [0; LANES];
            for (place, color) in places.iter_mut().zip(colors) {
                *place = next_lane[usize::from(color) % TALLIES];
                next_lane[usize::from(color) % TALLIES] += 1;
            }
            for (index, place) in (start..).zip(places) {
                lanes[place] = index;
            }
        }
        batches.truncate(self.ends[COLORS - 1] as usize);
        self.colors.truncate(count);

        for &end in next_lane[..COLORS].iter().filter(|&end| end % LANES != 0) {
            let batch = &mut batches[end / LANES];
            *batch = std::array::from_fn(|lane| batch[if lane < end % LANES { lane } else { 0 }]);
        }
        if sizes[COLORS] as usize > count.next_multiple_of(LANES) - count {
            self.queue_uncolored(entries, table, batches);
        }
    }

    /// The batches of each colour in use. No two of one colour share a body.
    pub fn colors(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [self.start].into_iter().chain(self.ends);
        let colors = starts.zip(self.ends).map(|(start, end)| start as usize..end as usize);
        colors.take_while(|batches| !batches.is_empty())
    }

    /// Gives each constraint the first colour that neither body has, and pads the list with none.
    #[inline(always)]
    fn choose_colors(
        &mut self,
        count: usize,
        entries: impl Fn(usize) -> [usize; 2],
        taken: &mut [u32],
    ) {
        taken.fill(0);
        self.colors.resize(count.next_multiple_of(LANES), 0);
        for (start, colors) in (0..).step_by(LANES).zip(self.colors.as_chunks_mut::<LANES>().0) {
            let mut pairs = [[0; 2]; LANES];
            for (index, pair) in (start..).zip(&mut pairs) {
                *pair = entries(usize::min(index, count - 1));
            }
            for (color, [a, b]) in colors.iter_mut().zip(pairs) {
                let (taken_a, taken_b) = (taken[a], taken[b]);
                let either = taken_a | taken_b;
                let lowest_free = !either & either.wrapping_add(1);
                (taken[a], taken[b]) = (taken_a | lowest_free, taken_b | lowest_free);
                *color = either.trailing_ones() as u8;
            }
        }
        self.colors[count..].fill(COLORS as u8);
    }

    /// A box with hundreds of pushers runs out of colours. Its contacts then take a batch each, in
    /// turn, and other such boxes fill the lanes beside them.
    #[cold]
    fn queue_uncolored(
        &self,
        entries: impl Fn(usize) -> [usize; 2],
        earliest: &mut [u32],
        batches: &mut Vec<Indices>,
    ) {
        earliest.fill(0);
        let mut first_open = batches.len();
        for (index, _) in (0..).zip(&self.colors).filter(|it| usize::from(*it.1) == COLORS) {
            let [a, b] = entries(index as usize);
            let mut batch = first_open.max(earliest[a].max(earliest[b]) as usize);
            match batches.get(batch).map(used_lanes) {
                None => batches.push([index; LANES]),
                // Past a full batch, go to the end: searching would be quadratic in a heap.
                Some(LANES) => {
                    (batch, first_open) = (batches.len(), batches.len());
                    batches.push([index; LANES]);
                }
                Some(used) => batches[batch][used] = index,
            }
            (earliest[a], earliest[b]) = (batch as u32 + 1, batch as u32 + 1);
        }
    }
}

/// How many of a batch's lanes come before those that repeat its first.
#[inline]
pub(crate) fn used_lanes(lanes: &Indices) -> usize {
    1 + lanes.iter().filter(|&&index| index != lanes[0]).count()
}
