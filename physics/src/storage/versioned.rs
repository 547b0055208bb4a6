//! Spares a rollback the copying of what has not changed.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The edition of a value that has been borrowed mutably since it was last cloned.
const CHANGED: u64 = 0;

/// A large value that seldom changes. `clone_from` does nothing if the target is still a copy of
/// the source. Copy on write would do the same, but allocates at the first write.
#[derive(Debug, Default)]
pub(crate) struct Versioned<T> {
    value: T,
    /// Counts the editions of a value and of all its clones, so that no two get one number.
    editions: Arc<AtomicU64>,
    edition: AtomicU64,
}

impl<T> Versioned<T> {
    /// Threads that clone at once may each number the value, which only costs a later copy.
    fn edition(&self) -> u64 {
        if self.edition.load(Relaxed) == CHANGED {
            self.edition.store(self.editions.fetch_add(1, Relaxed) + 1, Relaxed);
        }
        self.edition.load(Relaxed)
    }
}

impl<T: Clone> Clone for Versioned<T> {
    fn clone(&self) -> Self {
        let (value, editions) = (self.value.clone(), self.editions.clone());
        Self { value, editions, edition: self.edition().into() }
    }

    fn clone_from(&mut self, source: &Self) {
        let edition = source.edition();
        if !Arc::ptr_eq(&self.editions, &source.editions) || *self.edition.get_mut() != edition {
            self.value.clone_from(&source.value);
            (self.editions, self.edition) = (source.editions.clone(), edition.into());
        }
    }
}

impl<T> Deref for Versioned<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Versioned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        *self.edition.get_mut() = CHANGED;
        &mut self.value
    }
}
