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

/// Names the contents of a value. A clone names the same contents.
#[derive(Debug, Default)]
pub(super) struct Revision(AtomicU64);

impl Revision {
    /// The number, which is issued now if the value has changed. Threads that clone at once may
    /// each issue one. That is harmless: at worst, a later `clone_from` copies needlessly.
    pub fn get(&self) -> u64 {
        if self.0.load(Relaxed) == CHANGED {
            self.0.store(new_revision(), Relaxed);
        }
        self.0.load(Relaxed)
    }

    /// Notes a change to the value. Returns the number that it had, which may be [`CHANGED`].
    #[inline(always)]
    pub fn take(&mut self) -> u64 {
        std::mem::replace(self.0.get_mut(), CHANGED)
    }
}

impl Clone for Revision {
    fn clone(&self) -> Self {
        Self(self.get().into())
    }
}

/// A large value that seldom changes. `clone_from` does nothing if the target is still a copy of
/// the source. Copy on write would do the same, but allocates at the first write.
#[derive(Debug, Default)]
pub(crate) struct Versioned<T> {
    value: T,
    revision: Revision,
}

impl<T: Clone> Clone for Versioned<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), revision: self.revision.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        if self.revision.take() != source.revision.get() {
            self.value.clone_from(&source.value);
        }
        self.revision = source.revision.clone();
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
        self.revision.take();
        &mut self.value
    }
}
