//! Workers: the threads that share a step.
//!
//! A step has hundreds of stages that last microseconds, too short for a fork and a join each. So
//! helpers are started once per step, and take stages from a [`Board`] until it ends. They then go
//! back to their pool, and sleep.
//!
//! Work is cut into parts whose results do not depend on where the cuts fall, or on who took them.

mod board;
mod disjoint;
mod pool;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use board::Board;
pub(crate) use disjoint::{DisjointMut, Slotted};
pub(crate) use pool::Pool;

use crate::simd::LANES;

/// More parts than workers, so that one who is held up can be relieved.
const PARTS_PER_WORKER: usize = 4;

/// The next part that a worker has first claim to. It has a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Cursor(AtomicUsize);

/// The calling thread and its helpers, for one step. The default has no helpers, and never allocates.
#[derive(Default)]
pub(crate) struct Workers {
    board: Option<Arc<Board>>,
    cursors: Vec<Cursor>,
    /// Not `Sync`, so that a stage cannot start another.
    _one_stage_at_a_time: std::marker::PhantomData<std::cell::Cell<()>>,
}

impl Workers {
    /// `start` must run its argument on another thread, sooner or later. Nobody waits for it.
    #[cfg_attr(not(feature = "threads"), expect(dead_code))]
    fn new(helpers: usize, start: impl Fn(Box<dyn FnOnce() + Send>)) -> Self {
        let mut workers = Self::default();
        let board = workers.board.insert(Arc::default());
        workers.cursors.resize_with(helpers + 1, Cursor::default);
        for worker in 1..=helpers {
            let board = Arc::clone(board);
            start(Box::new(move || board.help(worker)));
        }
        workers
    }

    fn count(&self) -> usize {
        self.cursors.len().max(1)
    }

    /// How many parts to cut a stage into, at most. A power of two.
    pub fn part_count(&self) -> usize {
        (PARTS_PER_WORKER * self.cursors.len()).next_power_of_two()
    }

    /// How many of `len` items make a part, where fewer than `least` are not worth passing to
    /// another thread. It is a positive multiple of [`LANES`].
    pub fn part_len(&self, len: usize, least: usize) -> usize {
        len.div_ceil(self.part_count()).max(least).next_multiple_of(LANES)
    }

    /// Cuts `0..len` into parts of [`Self::part_len`].
    pub fn ranges(&self, len: usize, least: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let part_len = self.part_len(len, least);
        (0..len).step_by(part_len).map(move |start| start..len.min(start + part_len))
    }

    /// Calls `work` on every part, in any order.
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
        let Some(board) = &self.board else { return parts.into_iter().map(work).for_each(merge) };
        let cells: Vec<_> = parts.into_iter().map(|part| Mutex::new((Some(part), None))).collect();
        self.run(board, cells.len(), &|index| {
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
        if self.board.is_none() {
            return parts.into_iter().for_each(|part| search(part, found));
        }
        let search_apart = |part| {
            let mut found = Vec::new();
            search(part, &mut found);
            found
        };
        self.map(parts, search_apart, |mut more| found.append(&mut more));
    }

    /// Makes `values` the `len` results of `make`, which takes an index.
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

    /// Each worker starts on its own stretch of the parts, whose data its cache is likely to hold
    /// from the last stage, and then takes what is left of the others'.
    fn run(&self, board: &Board, count: usize, work: &(dyn Fn(usize) + Sync)) {
        if count <= 1 {
            return (0..count).for_each(work);
        }
        let cursors = &self.cursors[..];
        let start = |worker: usize| (count * worker).div_ceil(cursors.len());
        for (worker, cursor) in cursors.iter().enumerate() {
            cursor.0.store(start(worker), Ordering::Relaxed);
        }
        board.share(&|worker| {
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
        if let Some(board) = &self.board {
            board.close();
        }
    }
}

#[cfg(test)]
pub(crate) mod tests;
