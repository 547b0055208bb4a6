//! The thread pool that a world takes its helper threads from.

use super::Workers;

#[cfg(feature = "threads")]
pub(crate) use threaded::Pool;

/// Without the `threads` feature, every step runs on the calling thread.
#[cfg(not(feature = "threads"))]
#[derive(Clone, Debug, Default)]
pub(crate) struct Pool {}

#[cfg(not(feature = "threads"))]
impl Pool {
    pub fn start(&mut self, _count: usize) -> Workers {
        Workers::default()
    }
}

#[cfg(feature = "threads")]
mod threaded {
    use std::sync::Arc;
    use std::sync::mpsc::{SyncSender, sync_channel};
    use std::{fmt, thread};

    use rayon_core::ThreadPool;

    use super::super::{Helper, Shared};
    use super::Workers;

    /// How many steps may wait for one of the world's own threads. Clones that step at once share
    /// those, and a thread may wake so late that its step has ended.
    const QUEUE_LEN: usize = 8;

    /// Each thread with its queue. A thread ends when its queue is dropped.
    struct Threads(Vec<(SyncSender<Helper>, thread::JoinHandle<()>)>);

    /// Waits for the threads, so that none frees memory after the last world that used it has gone.
    impl Drop for Threads {
        fn drop(&mut self) {
            for (queue, thread) in self.0.drain(..) {
                drop(queue);
                _ = thread.join();
            }
        }
    }

    /// A clone uses the same threads.
    #[derive(Default)]
    pub(crate) struct Pool {
        /// The user's pool, which takes precedence.
        pub given: Option<Arc<ThreadPool>>,
        /// The worker count that the world last started its own threads for, and those threads. They
        /// are not a `rayon` pool, which allocates for each task.
        own: Option<(usize, Arc<Threads>)>,
        shared: Option<Arc<Shared>>,
    }

    impl fmt::Debug for Pool {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.debug_struct("Pool").field("given", &self.given).finish_non_exhaustive()
        }
    }

    impl Clone for Pool {
        fn clone(&self) -> Self {
            Self { given: self.given.clone(), own: self.own.clone(), shared: None }
        }

        /// Keeps this world's own threads, so that a rollback to a copy from before they were
        /// started does not stop them.
        fn clone_from(&mut self, source: &Self) {
            self.given.clone_from(&source.given);
            self.own = self.own.take().or_else(|| source.own.clone());
        }
    }

    impl Pool {
        /// The calling thread, and up to `count − 1` helpers.
        pub fn start(&mut self, count: usize) -> Workers {
            let Self { given, own, shared } = self;
            own.take_if(|own| given.is_some() || own.0 != count);
            if let Some(pool) = given {
                let helper_count = pool.current_num_threads().min(count - 1);
                return start_on(shared, helper_count, |helper| pool.spawn(|| helper.run()));
            }
            let (_, threads) = own.get_or_insert_with(|| (count, Arc::new(start_threads(count))));
            start_on(shared, threads.0.len(), |helper| {
                _ = threads.0[helper.worker - 1].0.try_send(helper)
            })
        }
    }

    fn start_on(
        shared: &mut Option<Arc<Shared>>,
        helper_count: usize,
        spawn: impl Fn(Helper),
    ) -> Workers {
        shared.take_if(|it| it.worker_count() != helper_count + 1);
        if helper_count == 0 {
            return Workers::default();
        }
        Workers::start(shared.get_or_insert_with(|| Arc::new(Shared::new(helper_count + 1))), spawn)
    }

    /// Starts the threads for `count` workers, but for no more than there are cores: idle helpers spin,
    /// and would take time from those that have work. There are fewer if the system refuses one.
    fn start_threads(count: usize) -> Threads {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let start = |worker| {
            let (queue, helpers) = sync_channel(QUEUE_LEN);
            let builder = thread::Builder::new().name(format!("throng-{worker}"));
            builder.spawn(|| helpers.into_iter().for_each(Helper::run)).ok().map(|it| (queue, it))
        };
        Threads((1..if count > 1 { count.min(cores()) } else { 1 }).map_while(start).collect())
    }
}
