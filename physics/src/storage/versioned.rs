//! Lets a rollback skip copying values that have not changed.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The revision of a value that has been borrowed mutably since it was last given one.
pub(super) const CHANGED: u64 = 0;

/// A number that no other call in this process returns, so that equal revisions mean equal contents
/// in any two worlds. Revisions are only compared for equality, and decide no result.
pub(super) fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(CHANGED + 1);
    NEXT.fetch_add(1, Relaxed)
}

/// A large value that seldom changes. `clone_from` does nothing if the target is still a copy of
/// the source. Copy on write would do the same, but allocates at the first write.
#[derive(Debug, Default)]
pub(crate) struct Versioned<T> {
    value: T,
    revision: AtomicU64,
}

impl<T> Versioned<T> {
    /// The current revision, which is issued now if the value has changed. Threads that clone at
    /// once may each issue one. That is harmless: at worst, a later `clone_from` copies needlessly.
    fn revision(&self) -> u64 {
        if self.revision.load(Relaxed) == CHANGED {
            self.revision.store(new_revision(), Relaxed);
        }
        self.revision.load(Relaxed)
    }
}

impl<T: Clone> Clone for Versioned<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), revision: self.revision().into() }
    }

    fn clone_from(&mut self, source: &Self) {
        let revision = source.revision();
        if *self.revision.get_mut() != revision {
            self.value.clone_from(&source.value);
            self.revision = revision.into();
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
        *self.revision.get_mut() = CHANGED;
        &mut self.value
    }
}
