//! Software prefetching: hints that load memory into the cache before it is read.

#![cfg_attr(target_arch = "x86_64", expect(unsafe_code))]

const CACHE_LINE: usize = 64;
const PAGE: usize = 4096;

/// Starts to load the value at `address`, which need not be valid. It changes no result.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        let line = address.cast::<i8>().wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        #[allow(unused_unsafe, reason = "later compilers know that it is safe")]
        // SAFETY: every x86-64 processor has the instruction, and it never faults.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(line);
        }
        _ = line;
    }
}

/// Prefetches the memory one page after `item`, for a sequential pass over a long array. The
/// hardware prefetcher does not cross page boundaries.
#[inline(always)]
pub(crate) fn prefetch_next_page<T>(item: &T) {
    prefetch(std::ptr::from_ref(item).wrapping_byte_add(PAGE));
}
