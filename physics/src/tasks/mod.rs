//! The threads that run a step in parallel.
//!
//! The *workers* are the thread that calls `step` and its *helper* threads. A *stage* is one parallel
//! loop, and a *part* is the piece of it that one worker takes at a time.
//!
//! A step has hundreds of stages that last microseconds, too short for a fork and a join each. So
//! helpers are started once per step, and poll a [`JobSlot`](job_slot::JobSlot) for stages until the step ends. They
//! then return to their [`Pool`], and sleep.
//!
//! Results must not depend on how a stage is split into parts, or on which worker takes which.
//!
//! A comment that starts with `SOUNDNESS:` marks safe code that `unsafe` code relies on: a mistake
//! there is a data race or an access out of bounds. `.ci/races` checks this module with `loom`.

#![cfg_attr(not(feature = "threads"), expect(dead_code, reason = "no helper is ever started"))]

mod disjoint;
mod job_slot;
mod keys;
mod pool;
mod shared;
mod sync;

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use arrayvec::ArrayVec;

pub(crate) use disjoint::{DisjointMut, Slotted};
pub(crate) use keys::{KeyList, Keys};
pub(crate) use pool::Pool;
use shared::{Helper, Shared};
use sync::Mutex;

use crate::simd::LANES;

/// More parts than workers, so that the others can take over the work of one that is delayed.
const PARTS_PER_WORKER: usize = 4;

/// A stage's parts wait on the stack, so a stage with more than this runs in several rounds.
const MAX_PARTS_PER_ROUND: usize = if cfg!(all(test, loom)) { 4 } else { 256 };

/// The calling thread and its helpers, for one step. The default has no helpers.
#[derive(Default)]
pub(crate) struct Workers {
    shared: Option<Arc<Shared>>,
    // SOUNDNESS: the cell makes `Workers` not `Sync`, so neither a job nor a second thread can start a
    // stage while one is running. The job slot and the cursors serve one stage at a time.
    parallel_time: Cell<Duration>,
}

impl Workers {
    /// `spawn` should run a helper on another thread. No stage waits for one to start, so that may
    /// happen late, after the step, or never. There are no helpers if another step is using `shared`.
    fn start(shared: &Arc<Shared>, spawn: impl Fn(Helper)) -> Self {
        let Some(step) = shared.job_slot.open() else { return Self::default() };
        let workers = Self { shared: Some(Arc::clone(shared)), parallel_time: Cell::default() };
        for worker in 1..shared.worker_count() {
            spawn(Helper { shared: Arc::clone(shared), worker, step });
        }
        workers
    }

    fn count(&self) -> usize {
        self.shared.as_ref().map_or(1, |it| it.worker_count())
    }

    /// The time spent so far in stages that had a part for more than one worker.
    pub fn parallel_time(&self) -> Duration {
        self.parallel_time.get()
    }

    /// The most parts to split a stage into. A power of two.
    pub fn part_count(&self) -> usize {
        if self.shared.is_some() {
            (PARTS_PER_WORKER * self.count()).next_power_of_two()
        } else {
            1
        }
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
        match &self.shared {
            None => parts.into_iter().map(work).for_each(merge),
            Some(shared) => self.map_in_rounds(shared, parts.into_iter(), work, merge),
        }
    }

    // Not inlined, so that a caller with no helpers does not pay for the large stack frame.
    #[inline(never)]
    fn map_in_rounds<T: Send, R: Send>(
        &self,
        shared: &Shared,
        parts: impl Iterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
        mut merge: impl FnMut(R),
    ) {
        // SOUNDNESS: a part is moved out of its cell, so it is worked on at most once. The solver
        // relies on that when a part is a range of batches.
        let mut waiting = parts.map(|part| Mutex::new((Some(part), None)));
        let mut cells = ArrayVec::<_, MAX_PARTS_PER_ROUND>::new();
        loop {
            cells.extend(waiting.by_ref().take(MAX_PARTS_PER_ROUND));
            let is_last_round = !cells.is_full();
            self.run(shared, cells.len(), &|index| {
                let (part, result) =
                    &mut *cells[index].lock().unwrap_or_else(PoisonError::into_inner);
                *result = part.take().map(&work);
            });
            cells.drain(..).filter_map(|cell| cell.into_inner().ok()?.1).for_each(&mut merge);
            if is_last_round {
                return;
            }
        }
    }

    fn run(&self, shared: &Shared, count: usize, work: &(dyn Fn(usize) + Sync)) {
        if count <= 1 {
            return (0..count).for_each(work);
        }
        let start = (!cfg!(target_family = "wasm")).then(Instant::now);
        shared.run(count, work);
        self.parallel_time.update(|time| time + start.map_or(Duration::ZERO, |it| it.elapsed()));
    }

    /// Appends to `found` what `search` finds in each part, in the order of the parts.
    pub fn collect<T: Send, R: Send + 'static>(
        &self,
        parts: impl IntoIterator<Item = T>,
        found: &mut Vec<R>,
        search: impl Fn(T, &mut Vec<R>) + Sync,
    ) {
        let Some(shared) = &self.shared else {
            return parts.into_iter().for_each(|part| search(part, found));
        };
        // Each part gets the list that the part of its number had before, which is about the right size.
        shared.with_spare_lists(|lists| {
            let lists = RefCell::new(lists);
            let take_list = |number: usize| {
                let mut lists = lists.borrow_mut();
                if number == lists.len() {
                    lists.push(Vec::new());
                }
                std::mem::take(&mut lists[number])
            };
            self.map(
                (0..).zip(parts).map(|(number, part)| (number, part, take_list(number))),
                |(number, part, mut list)| {
                    search(part, &mut list);
                    (number, list)
                },
                |(number, mut list)| {
                    found.append(&mut list);
                    lists.borrow_mut()[number] = list;
                },
            );
        });
    }

    /// Lends `user` empty lists, as working memory. It must not call [`Self::collect`].
    fn with_spare_lists<T: Send + 'static, R>(
        &self,
        count: usize,
        user: impl FnOnce(&mut [Vec<T>]) -> R,
    ) -> R {
        let lend = |lists: &mut Vec<Vec<T>>| {
            lists.resize_with(count.max(lists.len()), Vec::new);
            let result = user(&mut lists[..count]);
            lists.iter_mut().for_each(Vec::clear);
            result
        };
        match &self.shared {
            Some(shared) => shared.with_spare_lists(lend),
            None => lend(&mut Vec::new()),
        }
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
}

impl Drop for Workers {
    fn drop(&mut self) {
        if let Some(shared) = &self.shared {
            shared.job_slot.close();
        }
    }
}

#[cfg(all(test, loom))]
mod loom_tests;
#[cfg(test)]
pub(crate) mod tests;
