//! Solves several batches of one colour together, a stage at a time.
//!
//! A batch of contacts is one long chain of dependent operations, more than the processor can look past to
//! start on the next. Batches of one colour are independent, so each short stage is done for all of them
//! before the next stage, and their chains overlap. The results are those of solving them in turn.
//! Joints measure slower this way.

use super::batch::ContactBatch;
use crate::simd::*;
use crate::solver::schedule::Run;
use crate::solver::sides::{Pair, PairLanes, SolvedPair};

/// How many batches are solved together. More are no faster.
pub(super) const MAX_INTERLEAVED: usize = 4;

/// Six cache lines. The first two pieces of a batch hold what every pass reads.
type Piece = [u8; 384];

/// Working memory for the bodies of the batches that are being solved.
#[derive(Default)]
pub(super) struct Interleaver {
    pairs: [PairLanes; MAX_INTERLEAVED],
    solved: [SolvedPair; MAX_INTERLEAVED],
}

impl Interleaver {
    /// Gathers the bodies of the next batches of `run`, lets `solve` change their velocities, and
    /// scatters those. The `batches` must be independent. `solve` may read the bodies' translations and
    /// turns only if it `needs_poses`.
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        batches: &mut [ContactBatch],
        run: &mut Run<'_>,
        needs_poses: bool,
        solve: impl FnOnce(&mut [ContactBatch], &mut [PairLanes]),
    ) {
        let (len, run) = (batches.len(), run.split_off(batches.len()));
        let (pairs, solved) = (&mut self.pairs[..len], &mut self.solved[..len]);
        for ((batch, access), lanes) in batches.iter().zip(run.clone()).zip(&mut *pairs) {
            let pair = Pair::load(simd, &batch.sides, access);
            pair.save(lanes);
            if needs_poses {
                pair.save_poses(lanes);
            }
        }
        solve(batches, pairs);
        // The hardware prefetcher loses a stream that is read in stages. These two loops read little
        // memory, so each asks for a piece of the batches that come next.
        let upcoming =
            |batch: &ContactBatch| std::ptr::from_ref(batch).wrapping_add(len).cast::<Piece>();
        for (((batch, access), lanes), solved) in
            batches.iter().zip(run.clone()).zip(&*pairs).zip(&mut *solved)
        {
            prefetch(upcoming(batch));
            Pair::resume(simd, &batch.sides, lanes).finish(access, solved);
        }
        for ((batch, access), solved) in batches.iter().zip(run).zip(&*solved) {
            prefetch(upcoming(batch).wrapping_add(1));
            solved.store(&batch.sides, access);
        }
    }
}
