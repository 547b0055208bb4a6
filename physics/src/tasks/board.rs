//! Lends a borrowed job to threads that are already running.
//!
//! A scope per stage would do this safely, but takes longer than most stages do.

#![expect(unsafe_code)]

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::sync::{Mutex, PoisonError};

/// Takes the number of the worker that runs it.
type Job<'a> = &'a (dyn Fn(usize) + Sync);

/// How often a waiting thread spins before it starts to offer its core to others.
const SPINS: u32 = 200;

/// How often a helper offers its core before it gives up on the step: tens of milliseconds at least.
/// A pool's thread may take up helping while it waits inside a hook, and so hold up the very step
/// that it is waiting for.
const PATIENCE: u32 = 200_000;

#[derive(Default)]
pub(super) struct Board {
    /// Null, or a [`Job`] on the stack of [`Self::share`].
    job: AtomicPtr<()>,
    /// How many jobs have been posted.
    posted: AtomicUsize,
    /// The helpers that may have read `job`, and are not done with it.
    visitors: AtomicUsize,
    is_closed: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Board {
    /// Runs `job` as worker 0, and on each helper that comes in time. A helper's panic goes on here.
    pub fn share(&self, job: Job<'_>) {
        struct Withdraw<'a>(&'a Board);
        impl Drop for Withdraw<'_> {
            fn drop(&mut self) {
                self.0.job.store(std::ptr::null_mut(), SeqCst);
                while !wait_until(|| self.0.visitors.load(SeqCst) == 0) {}
            }
        }

        let withdraw = Withdraw(self);
        self.job.store((&raw const job).cast_mut().cast(), SeqCst);
        self.posted.fetch_add(1, SeqCst);
        job(0);
        drop(withdraw);

        let panic = self.panic.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }

    /// Joins in each job that is posted, until the board is closed or falls silent.
    pub fn help(&self, worker: usize) {
        let mut seen = 0;
        loop {
            let has_news = || self.posted.load(SeqCst) != seen || self.is_closed.load(SeqCst);
            if !wait_until(has_news) || self.is_closed.load(SeqCst) {
                return;
            }
            seen = self.posted.load(SeqCst);
            self.visitors.fetch_add(1, SeqCst);
            // SAFETY: `share` clears the pointer and then waits for no visitors before it returns
            // or unwinds. This thread counted itself before it read the pointer, so if it finds one,
            // `share` is still there, with the job and all that it borrows.
            if let Some(job) = unsafe { self.job.load(SeqCst).cast::<Job<'_>>().as_ref() }
                && let Err(panic) = catch_unwind(AssertUnwindSafe(|| job(worker)))
            {
                *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
            }
            let visitors = self.visitors.fetch_sub(1, SeqCst);
            debug_assert!(visitors > 0);
        }
    }

    pub fn close(&self) {
        self.is_closed.store(true, SeqCst);
    }
}

/// Returns false if its patience runs out first.
fn wait_until(is_ready: impl Fn() -> bool) -> bool {
    for attempt in 0..SPINS + PATIENCE {
        if is_ready() {
            return true;
        }
        if attempt < SPINS { std::hint::spin_loop() } else { std::thread::yield_now() }
    }
    false
}
