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

    use rayon_core::{ThreadPool, ThreadPoolBuilder};

    use super::Workers;

    /// A clone uses the same threads.
    #[derive(Debug, Default)]
    pub(crate) struct Pool {
        /// The user's pool, which takes precedence.
        pub given: Option<Arc<ThreadPool>>,
        /// The worker count that the world last started its own pool for, and that pool. The pool is
        /// `None` if no helper was needed, or if the threads could not be started.
        own: Option<(usize, Option<Arc<ThreadPool>>)>,
    }

    impl Clone for Pool {
        fn clone(&self) -> Self {
            Self { given: self.given.clone(), own: self.own.clone() }
        }

        /// Keeps this world's own pool, so that a rollback to a copy from before the pool was
        /// started does not stop its threads.
        fn clone_from(&mut self, source: &Self) {
            self.given.clone_from(&source.given);
            self.own = self.own.take().or_else(|| source.own.clone());
        }
    }

    impl Pool {
        /// The calling thread, and up to `count − 1` helpers.
        pub fn start(&mut self, count: usize) -> Workers {
            if self.given.is_some() || self.own.as_ref().is_some_and(|own| own.0 != count) {
                self.own = None;
            }
            let threads = self.given.as_ref().or_else(|| {
                self.own.get_or_insert_with(|| (count, start_threads(count))).1.as_ref()
            });
            match threads.filter(|_| count > 1) {
                Some(threads) => {
                    let helpers = threads.current_num_threads().min(count - 1);
                    Workers::new(helpers, |help| threads.spawn(help))
                }
                None => Workers::default(),
            }
        }
    }

    /// Starts a pool for `count` workers, but for no more than there are cores: idle helpers spin,
    /// and would take time from those that have work.
    fn start_threads(count: usize) -> Option<Arc<ThreadPool>> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let helpers = (count > 1).then(|| count.min(cores()) - 1).filter(|&count| count > 0)?;
        let builder = ThreadPoolBuilder::new().num_threads(helpers);
        builder.thread_name(|index| format!("throng-{index}")).build().ok().map(Arc::new)
    }
}
