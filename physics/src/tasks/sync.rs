//! The primitives that workers synchronise with: the standard ones, or `loom`'s models of them when
//! `.ci/races` builds the tests. Synchronisation that bypasses this module is not checked.

#[cfg(all(test, loom))]
use loom as source;
#[cfg(not(all(test, loom)))]
use std as source;

pub(super) use source::hint::spin_loop;
pub(super) use source::sync::Mutex;
pub(super) use source::sync::atomic::{AtomicPtr, AtomicUsize, fence};
pub(super) use source::thread::yield_now;
