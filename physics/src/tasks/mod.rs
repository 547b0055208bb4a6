//! The threads that run a step in parallel.
//!
//! The *workers* are the thread that calls `step` and its *helper* threads. A *stage* is one parallel
//! loop, and a *part* is the piece of it that one worker takes at a time.
//!
//! A step has hundreds of stages that last microseconds, too short for a fork and a join each. So
//! helpers are started once per step, and poll a [`JobSlot`] for stages until the step ends. They
//! then return to their pool, and sleep.
//!
//! Results must not depend on how a stage is split into parts, or on which worker takes which.
//!
//! A comment that starts with `SOUNDNESS:` marks safe code that `unsafe` code relies on: a mistake
//! there is a data race or an access out of bounds. `.ci/races` checks this module with `loom`.

mod disjoint;
mod job_slot;
mod pool;
mod sync;

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};

pub(crate) use disjoint::{DisjointMut, Slotted};
use job_slot::JobSlot;
pub(crate) use pool::Pool;
use sync::{AtomicUsize, Mutex};

use crate::simd::LANES;

/// More parts than workers, so that the others can take over the work of one that is delayed.
const PARTS_PER_WORKER: usize = 4;

/// The next unclaimed part in one worker's range of parts. It is aligned to avoid false sharing.
#[derive(Default)]
#[repr(align(128))]
struct Cursor(AtomicUsize);

/// The calling thread and its helpers, for one step. The default has no helpers, and never allocates.
#[derive(Default)]
pub(crate) struct Workers {
    job_slot: Option<Arc<JobSlot>>,
    cursors: Vec<Cursor>,
    // SOUNDNESS: this makes `Workers` not `Sync`, so neither a job nor a second thread can start a
    // stage while one is running. The job slot and the cursors serve one stage at a time.
    _one_stage_at_a_time: std::marker::PhantomData<std::cell::Cell<()>>,
}

impl Workers {
    /// `spawn` should run its argument on another thread. No stage waits for a helper to start, so
    /// that may happen late, or after the step.
    #[cfg_attr(not(feature = "threads"), expect(dead_code))]
    fn new(helpers: usize, spawn: impl Fn(Box<dyn FnOnce() + Send>)) -> Self {
        let mut workers = Self::default();
        let job_slot = workers.job_slot.insert(Arc::default());
        workers.cursors.resize_with(helpers + 1, Cursor::default);
        for worker in 1..=helpers {
            let job_slot = Arc::clone(job_slot);
            spawn(Box::new(move || job_slot.run_helper(worker)));
        }
        workers
    }

    fn count(&self) -> usize {
        self.cursors.len().max(1)
    }

    /// The most parts to split a stage into. A power of two.
    pub fn part_count(&self) -> usize {
        (PARTS_PER_WORKER * self.cursors.len()).next_power_of_two()
    }

    /// The number of items per part, for a stage of `len` items. `min_len` is the fewest that are
    /// worth passing to another thread. The result is a positive multiple of [`LANES`].
    pub fn part_len(&self, len: usize, min_len: usize) -> usize {
        len.div_ceil(self.part_count()).max(min_len).next_multiple_of(LANES)
    }

    /// Splits `0..len` into parts of [`Self::part_len`].
    pub fn ranges(&self, len: usize, min_len: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let part_len = self.part_len(len, min_len);
        (0..len).step_by(part_len).map(move |start| start..len.min(start + part_len))
    }

    /// Calls `work` once on every part, in any order, and returns when all the calls have.
    #[inline]
    pub fn each<T: Send>(&self, parts: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
        self.map(parts, work, |()| ());
    }

    /// Like [`Self::each`], and passes the results to `merge` in the order of the parts.
    pub fn map<T: Send, R: Send>(
        &self,
        parts: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
        merge: impl FnMut(R),
    ) {
        let Some(job_slot) = &self.job_slot else {
            return parts.into_iter().map(work).for_each(merge);
        };
        // SOUNDNESS: a part is moved out of its cell, so it is worked on at most once. The solver
        // relies on that when a part is a range of batches.
        let cells: Vec<_> = parts.into_iter().map(|part| Mutex::new((Some(part), None))).collect();
        self.run(job_slot, cells.len(), &|index| {
            let (part, result) = &mut *cells[index].lock().unwrap_or_else(PoisonError::into_inner);
            *result = part.take().map(&work);
        });
        cells.into_iter().filter_map(|cell| cell.into_inner().ok()?.1).for_each(merge);
    }

    /// Appends to `found` what `search` finds in each part, in the order of the parts.
    pub fn collect<T: Send, R: Send>(
        &self,
        parts: impl IntoIterator<Item = T>,
        found: &mut Vec<R>,
        search: impl Fn(T, &mut Vec<R>) + Sync,
    ) {
        if self.job_slot.is_none() {
            return parts.into_iter().for_each(|part| search(part, found));
        }
        let search_into_new_list = |part| {
            let mut found = Vec::new();
            search(part, &mut found);
            found
        };
        self.map(parts, search_into_new_list, |mut more| found.append(&mut more));
    }

    /// Resizes `values` to `len`, and sets each to `make(index)`.
    #[inline]
    pub fn fill<T: Send + Clone + Default>(
        &self,
        values: &mut Vec<T>,
        len: usize,
        make: impl Fn(usize) -> T + Sync,
    ) {
        values.resize(len, T::default());
        let part_len = self.part_len(len, 1024);
        self.each((0..).step_by(part_len).zip(values.chunks_mut(part_len)), |(start, values)| {
            for (value, index) in values.iter_mut().zip(start..) {
                *value = make(index);
            }
        });
    }

    /// Calls `work` once with each index below `count`. Each worker starts on its own range of the
    /// indices, whose data is likely to be in its cache from the last stage, and then steals from
    /// the other workers' ranges.
    fn run(&self, job_slot: &JobSlot, count: usize, work: &(dyn Fn(usize) + Sync)) {
        if count <= 1 {
            return (0..count).for_each(work);
        }
        let cursors = &self.cursors[..];
        let start = |worker: usize| (count * worker).div_ceil(cursors.len());
        // `Relaxed` is enough for the cursors: `broadcast` orders these stores after the last stage
        // and before this one, and `fetch_add` never returns one index twice.
        for (worker, cursor) in cursors.iter().enumerate() {
            cursor.0.store(start(worker), Ordering::Relaxed);
        }
        // SOUNDNESS: `broadcast` returns only when every worker has left the job, so consecutive
        // stages never overlap. That is what keeps one colour or wave of the solver from the next.
        job_slot.broadcast(&|worker| {
            for owner in (worker..cursors.len()).chain(0..worker) {
                let claims =
                    std::iter::repeat_with(|| cursors[owner].0.fetch_add(1, Ordering::Relaxed));
                let end = start(owner + 1);
                claims.take_while(|&index| index < end).for_each(work);
            }
        });
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        if let Some(job_slot) = &self.job_slot {
            job_slot.close();
        }
    }
}

#[cfg(all(test, loom))]
mod loom_tests;
#[cfg(test)]
pub(crate) mod tests;
