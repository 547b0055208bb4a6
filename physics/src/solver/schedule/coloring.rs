//! Groups constraints into batches of eight that share no body, by greedy graph colouring.
//!
//! Colours depend only on the list of constraints, and never on earlier steps. The loops here compute
//! eight addresses and then store to them, because many processors stall a load until the addresses
//! of all earlier stores are known.

use std::ops::Range;

use crate::simd::{Indices, LANES};

const COLORS: usize = u32::BITS as usize;

/// The length of an array with a counter for each colour and one for the uncoloured. It is a power of
/// two, so that a cheap remainder replaces the bounds check.
const COUNTERS: usize = 2 * COLORS;

#[derive(Debug, Default)]
pub(super) struct Coloring {
    /// The first batch of the first colour.
    start: u32,
    /// The end of each colour's batches. The batches of uncoloured constraints follow the last colour.
    ends: [u32; COLORS],
    /// The colour of each constraint, or [`COLORS`] if it is uncoloured.
    colors: Vec<u8>,
}

impl Coloring {
    /// Appends batches of constraint indices to `batches`. One with fewer than eight constraints is
    /// padded with copies of its first. Those lanes compute equal results, so no kernel needs a mask.
    ///
    /// `bodies` gives the two bodies that each of `count` constraints writes, or one body twice.
    ///
    /// `color_masks` is working memory for the colours that each body has, and its length is a power
    /// of two. If there are more bodies than entries, several use one entry. That may take more
    /// colours, but never gives one colour to two constraints on the same body.
    #[inline(always)]
    pub fn color(
        &mut self,
        count: usize,
        bodies: impl Fn(usize) -> [u32; 2],
        color_masks: &mut [u32],
        batches: &mut Vec<Indices>,
    ) {
        let index_mask = color_masks.len().checked_sub(1).expect("there is at least one mask");
        // SOUNDNESS: a body must always map to the same entry.
        let entries = |index| bodies(index).map(|body| body as usize & index_mask);
        self.choose_colors(count, entries, &mut color_masks[..=index_mask]);

        let mut sizes = [0_u32; COUNTERS];
        for colors in self.colors.as_chunks::<LANES>().0 {
            for color in *colors {
                sizes[usize::from(color) % COUNTERS] += 1;
            }
        }
        // SOUNDNESS: this counting sort starts each colour at a new batch, so that the ranges that
        // `colors` returns hold one colour each.
        self.start = batches.len() as u32;
        let (mut next_lane, mut len) = ([0; COUNTERS], batches.len());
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
            let mut positions = [0; LANES];
            for (position, color) in positions.iter_mut().zip(colors) {
                *position = next_lane[usize::from(color) % COUNTERS];
                next_lane[usize::from(color) % COUNTERS] += 1;
            }
            for (index, position) in (start..).zip(positions) {
                lanes[position] = index;
            }
        }
        batches.truncate(self.ends[COLORS - 1] as usize);
        self.colors.truncate(count);

        // SOUNDNESS: spare lanes must repeat a constraint of their own batch. Any other constraint
        // could have a body that another worker is writing.
        for &end in next_lane[..COLORS].iter().filter(|&end| end % LANES != 0) {
            let batch = &mut batches[end / LANES];
            *batch = std::array::from_fn(|lane| batch[if lane < end % LANES { lane } else { 0 }]);
        }
        if sizes[COLORS] as usize > count.next_multiple_of(LANES) - count {
            self.batch_uncolored(entries, color_masks, batches);
        }
    }

    /// The batches of each colour in use. No two of one colour share a body.
    pub fn colors(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [self.start].into_iter().chain(self.ends);
        let colors = starts.zip(self.ends).map(|(start, end)| start as usize..end as usize);
        colors.take_while(|batches| !batches.is_empty())
    }

    /// Gives each constraint the lowest colour that neither of its bodies has yet, and pads the list
    /// to a multiple of eight with uncoloured entries.
    // SOUNDNESS: workers solve the batches of a colour at once, so no two constraints of one colour
    // may have an entry in common.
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

    /// Batches the constraints that got no colour, as happens on a box that hundreds of units push.
    /// Those of one body go into successive batches, whose other lanes are filled from other bodies.
    /// `earliest` is working memory for the first batch that each body may still join.
    #[cold]
    fn batch_uncolored(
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
                // The batch is full, so append one. A search for a free lane would take quadratic time
                // when many bodies overlap.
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

/// The number of constraints in a batch, without the padding that repeats its first.
#[inline]
pub(crate) fn used_lanes(lanes: &Indices) -> usize {
    1 + lanes.iter().filter(|&&index| index != lanes[0]).count()
}
