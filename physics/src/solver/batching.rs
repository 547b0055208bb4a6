//! Groups constraints into batches of eight that share no body, by greedy graph colouring.
//!
//! Colours are chosen afresh at each step, from the order of the constraints alone.

use crate::simd::{Indices, LANES};

const COLORS: usize = u32::BITS as usize;

/// Constraints are grouped by colour within blocks of this many. Neighbours in the list are
/// neighbours in the world, so a block's bodies stay in the first-level cache.
const BLOCK: usize = 4096;

#[derive(Debug, Default)]
pub(super) struct Batcher {
    /// Per body, a bit for each colour that it has in this block.
    taken: Vec<u32>,
    /// Per constraint of this block. [`COLORS`] stands for none.
    colors: Vec<u8>,
    /// Per body, the first batch that its next uncoloured constraint may go to.
    earliest: Vec<u32>,
    /// The lanes in use in each batch of uncoloured constraints.
    filled: Vec<u8>,
    uncolored: Vec<u32>,
}

impl Batcher {
    /// Appends batches that hold the indices `0..count` once each, and `count` in the empty lanes.
    ///
    /// `bodies` gives a constraint's two bodies, below `body_count`. A constraint on one body names
    /// it twice.
    #[inline]
    pub fn batch(
        &mut self,
        count: usize,
        body_count: usize,
        bodies: impl Fn(usize) -> [u32; 2],
        batches: &mut Vec<Indices>,
    ) {
        self.taken.resize(body_count, 0);
        self.uncolored.clear();
        for start in (0..count).step_by(BLOCK) {
            let block = start..count.min(start + BLOCK);
            let sizes = self.color(block.clone().map(&bodies));

            let mut next_lane = [0; COLORS];
            for (next_lane, size) in next_lane.iter_mut().zip(sizes) {
                *next_lane = batches.len() * LANES;
                batches.resize(batches.len() + size.div_ceil(LANES), [count as u32; LANES]);
            }
            let (lanes, taken) = (batches.as_flattened_mut(), &mut self.taken[..]);
            for (index, &color) in block.zip(&self.colors) {
                let [a, b] = bodies(index);
                (taken[a as usize], taken[b as usize]) = (0, 0);
                match next_lane.get_mut(usize::from(color)) {
                    Some(lane) => {
                        lanes[*lane] = index as u32;
                        *lane += 1;
                    }
                    None => self.uncolored.push(index as u32),
                }
            }
        }
        if !self.uncolored.is_empty() {
            self.queue_uncolored(count, bodies, batches);
        }
    }

    /// Gives each constraint the first colour that neither body has. Returns the colours' sizes.
    #[inline]
    fn color(&mut self, block: impl Iterator<Item = [u32; 2]>) -> [usize; COLORS + 1] {
        let (mut sizes, taken) = ([0; COLORS + 1], &mut self.taken[..]);
        self.colors.clear();
        self.colors.extend(block.map(|[a, b]| {
            let (taken_a, taken_b) = (taken[a as usize], taken[b as usize]);
            let either = taken_a | taken_b;
            let lowest_free = !either & either.wrapping_add(1);
            (taken[a as usize], taken[b as usize]) = (taken_a | lowest_free, taken_b | lowest_free);
            let color = either.trailing_ones() as usize;
            sizes[color] += 1;
            color as u8
        }));
        sizes
    }

    /// A box with hundreds of pushers runs out of colours. Its contacts then take a batch each, in
    /// turn, and other such boxes fill the lanes beside them.
    #[cold]
    fn queue_uncolored(
        &mut self,
        count: usize,
        bodies: impl Fn(usize) -> [u32; 2],
        batches: &mut Vec<Indices>,
    ) {
        self.earliest.clear();
        self.earliest.resize(self.taken.len(), 0);
        self.filled.clear();
        let (base, mut first_open) = (batches.len(), 0);
        for &index in &self.uncolored {
            let [a, b] = bodies(index as usize).map(|body| body as usize);
            let mut batch = first_open.max(self.earliest[a].max(self.earliest[b]) as usize);
            if self.filled.get(batch) == Some(&(LANES as u8)) {
                // Past a full batch, go to the end: searching would be quadratic in a heap.
                batch = self.filled.len();
                first_open = batch;
            }
            if batch == self.filled.len() {
                self.filled.push(0);
                batches.push([count as u32; LANES]);
            }
            batches[base + batch][usize::from(self.filled[batch])] = index;
            self.filled[batch] += 1;
            (self.earliest[a], self.earliest[b]) = (batch as u32 + 1, batch as u32 + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_constraint_gets_one_lane_and_no_batch_repeats_a_body() {
        let mut batcher = Batcher::default();
        for seed in 0..40 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (hubs, body_count) = (rng.u32(1..20), rng.u32(20..3_000));
            let mut body =
                || if rng.u8(..4) == 0 { rng.u32(..hubs) } else { rng.u32(..body_count) };
            let links: Vec<_> = (0..seed * 250).map(|_| [body(), body()]).collect();
            let mut batches = Vec::new();
            batcher.batch(links.len(), body_count as usize, |index| links[index], &mut batches);

            let mut seen = Vec::new();
            for batch in batches {
                let mut used = Vec::new();
                for index in batch.into_iter().filter(|&index| index as usize != links.len()) {
                    assert!(links[index as usize].iter().all(|body| !used.contains(body)));
                    used.extend(links[index as usize]);
                    seen.push(index);
                }
            }
            seen.sort_unstable();
            assert!(seen.into_iter().eq(0..links.len() as u32));
        }
    }
}
