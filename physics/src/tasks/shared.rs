//! What the calling thread shares with its helpers. It is kept from step to step, so that a step
//! allocates nothing.

use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError};

use super::job_slot::{JobSlot, StepNumber};
use super::sync::{AtomicUsize, Mutex};

/// The next unclaimed part in one worker's range of parts. It is aligned to avoid false sharing.
#[derive(Default)]
#[repr(align(128))]
struct Cursor(AtomicUsize);

pub(super) struct Shared {
    pub job_slot: JobSlot,
    /// One per worker.
    cursors: Vec<Cursor>,
    /// A `Vec<Vec<T>>` for each `T` that [`Self::with_spare_lists`] has been called with.
    spare_lists: Mutex<Vec<Box<dyn Any + Send>>>,
}

impl Shared {
    pub fn new(worker_count: usize) -> Self {
        Self {
            job_slot: JobSlot::default(),
            cursors: std::iter::repeat_with(Cursor::default).take(worker_count).collect(),
            spare_lists: Mutex::default(),
        }
    }

    pub fn worker_count(&self) -> usize {
        self.cursors.len()
    }

    /// Calls `work` once with each index below `count`. Each worker starts on its own range of the
    /// indices, whose data is likely to be in its cache from the last stage, and then steals from
    /// the other workers' ranges.
    pub fn run(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        let cursors = &self.cursors[..];
        let start = |worker: usize| (count * worker).div_ceil(cursors.len());
        // `Relaxed` is enough for the cursors: `broadcast` orders these stores after the last stage
        // and before this one, and `fetch_add` never returns one index twice.
        for (worker, cursor) in cursors.iter().enumerate() {
            cursor.0.store(start(worker), Relaxed);
        }
        // SOUNDNESS: `broadcast` returns only when every worker has left the job, so consecutive
        // stages never overlap. That is what keeps one colour or wave of the solver from the next.
        self.job_slot.broadcast(&|worker| {
            for owner in (worker..cursors.len()).chain(0..worker) {
                let claims = std::iter::repeat_with(|| cursors[owner].0.fetch_add(1, Relaxed));
                let end = start(owner + 1);
                claims.take_while(|&index| index < end).for_each(work);
            }
        });
    }

    /// Lends `user` the lists of `T` that the last call for that type left. Calls must not be nested.
    pub fn with_spare_lists<T: Send + 'static, R>(
        &self,
        user: impl FnOnce(&mut Vec<Vec<T>>) -> R,
    ) -> R {
        let mut spares = self.spare_lists.lock().unwrap_or_else(PoisonError::into_inner);
        if !spares.iter().any(|it| it.is::<Vec<Vec<T>>>()) {
            spares.push(Box::new(Vec::<Vec<T>>::new()));
        }
        user(spares.iter_mut().find_map(|it| it.downcast_mut()).expect("this type has lists"))
    }
}

/// A helper's part in one step, for another thread to run.
pub(super) struct Helper {
    pub shared: Arc<Shared>,
    pub worker: usize,
    pub step: StepNumber,
}

impl Helper {
    /// Works on the step's stages until it ends.
    pub fn run(self) {
        self.shared.job_slot.run_helper(self.worker, self.step);
    }
}
