//! Passes a borrowed job to threads that are already running.
//!
//! A thread scope per stage would do this in safe code, but takes longer than most stages do.

#![expect(unsafe_code)]

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::PoisonError;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};

use super::sync::{AtomicPtr, AtomicUsize, Mutex, fence, spin_loop, yield_now};

/// Its argument is the index of the worker that runs it.
type Job<'a> = &'a (dyn Fn(usize) + Sync);

/// How many times a waiting thread spins before it starts to yield its core.
const MAX_SPINS: u32 = if cfg!(all(test, loom)) { 0 } else { 200 };

/// How many times an idle helper yields before it leaves the step, which takes tens of milliseconds
/// at least. The limit prevents a deadlock: a pool's thread that blocks inside a hook may steal a
/// helper's task, and would then wait for the next stage while it holds up the current one.
const MAX_YIELDS: u32 = if cfg!(all(test, loom)) { 2 } else { 200_000 };

/// Tells one step's use of a [`JobSlot`] from the next's.
#[derive(Clone, Copy)]
pub(super) struct StepNumber(usize);

/// Holds the job of the current stage, where the helper threads poll for it.
#[derive(Default)]
pub(super) struct JobSlot {
    /// Null, or a pointer to a [`Job`] on the stack of [`Self::broadcast`].
    job: AtomicPtr<()>,
    /// How many jobs have been published. A change tells the helpers to read `job`.
    generation: AtomicUsize,
    /// The number of helpers that may have read `job`, and have not finished with it.
    active_helpers: AtomicUsize,
    /// Odd while a step is using the slot. It is raised when the step starts and when it ends.
    step: AtomicUsize,
    /// The payload of a helper's panic, until `broadcast` rethrows it.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl JobSlot {
    /// Takes the slot for a step, unless another step has it.
    pub fn open(&self) -> Option<StepNumber> {
        // SOUNDNESS: only one caller finds the number even, so only one thread calls `broadcast`.
        // `Acquire` pairs with `close`, as the last step may have run on another thread.
        let before = self.step.fetch_or(1, Acquire);
        before.is_multiple_of(2).then_some(StepNumber(before | 1))
    }

    /// Runs `job` on this thread as worker 0, and on each helper that arrives before that call
    /// returns. It then waits for those helpers, and rethrows a panic of theirs.
    ///
    /// Only the thread that has opened the slot may call this, and never from inside a job.
    pub fn broadcast(&self, job: Job<'_>) {
        // SOUNDNESS: the job borrows from the caller, so no helper may still hold it when this
        // function returns or unwinds. Hence a guard, which also runs if `job(0)` panics.
        struct JoinGuard<'a>(&'a JobSlot);
        impl Drop for JoinGuard<'_> {
            fn drop(&mut self) {
                self.0.job.store(std::ptr::null_mut(), Relaxed);
                // SOUNDNESS: this thread writes `job` and then reads `active_helpers`, and a helper
                // does the reverse. With a fence between the two on both threads, at least one sees
                // the other's write: the helper finds no job, or this thread waits for it.
                fence(SeqCst);
                // SOUNDNESS: `Acquire` makes all that the helpers wrote visible to the caller.
                while !wait_until(|| self.0.active_helpers.load(Acquire) == 0) {}
            }
        }

        let guard = JoinGuard(self);
        // SOUNDNESS: `Release` makes the job, and all that was written before, visible to helpers.
        self.job.store((&raw const job).cast_mut().cast(), Release);
        self.generation.fetch_add(1, Release);
        job(0);
        drop(guard);

        let panic = self.panic.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }

    /// A helper thread's loop. It runs each job that is published, until `step` ends or the wait
    /// for the next job times out.
    pub fn run_helper(&self, worker: usize, step: StepNumber) {
        let (mut seen, has_ended) = (0, || self.step.load(Relaxed) != step.0);
        loop {
            let has_changed = || self.generation.load(Relaxed) != seen || has_ended();
            if !wait_until(has_changed) || has_ended() {
                return;
            }
            seen = self.generation.load(Acquire);
            // SOUNDNESS: the helper counts itself before it reads the pointer. The fence pairs with
            // the one in `broadcast`.
            self.active_helpers.fetch_add(1, Relaxed);
            fence(SeqCst);
            // SAFETY: `broadcast` clears the pointer and then waits until no helper is active, before
            // it returns or unwinds. This thread counted itself before it read the pointer, so if
            // that is not null, the job and all that it borrows live until the count is taken back.
            if let Some(job) = unsafe { self.job.load(Acquire).cast::<Job<'_>>().as_ref() }
                && let Err(panic) = catch_unwind(AssertUnwindSafe(|| job(worker)))
            {
                *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
            }
            // SOUNDNESS: `Release` orders the job's reads and writes before the end of `broadcast`.
            let active_helpers = self.active_helpers.fetch_sub(1, Release);
            debug_assert!(active_helpers > 0);
        }
    }

    /// Undoes [`Self::open`], and tells the helpers to return. It does not wait for them.
    pub fn close(&self) {
        self.step.fetch_add(1, Release);
    }
}

/// Spins, and then yields, until `is_ready`. Returns false on a timeout.
fn wait_until(is_ready: impl Fn() -> bool) -> bool {
    let poll = |attempts: u32, pause: fn()| {
        for _ in 0..attempts {
            if is_ready() {
                return true;
            }
            pause();
        }
        false
    };
    poll(MAX_SPINS, spin_loop) || poll(MAX_YIELDS, yield_now)
}
