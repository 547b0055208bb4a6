//! The allocator of all the library's memory. It counts bytes, and uses the caller's hooks if there
//! are any.
//!
//! The hooks may change while blocks are live, so each block ends with the function that frees it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

use crate::types::b2FreeFcn;

type Hooks = (extern "C" fn(u32, i32) -> *mut c_void, extern "C" fn(*mut c_void));

/// Box2D asks its hook for this alignment, and for multiples of it, as `aligned_alloc` requires.
const HOOK_ALIGNMENT: usize = 32;

static HOOKS: RwLock<Option<Hooks>> = RwLock::new(None);
static BYTE_COUNT: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

pub(crate) fn set_hooks(hooks: Option<Hooks>) {
    *HOOKS.write().unwrap_or_else(PoisonError::into_inner) = hooks;
}

pub(crate) fn byte_count() -> usize {
    BYTE_COUNT.load(Relaxed)
}

fn hooks() -> Option<Hooks> {
    *HOOKS.read().unwrap_or_else(PoisonError::into_inner)
}

/// The layout of a block of `size` bytes with its trailer.
fn with_trailer(size: usize, alignment: usize) -> Option<Layout> {
    Layout::from_size_align(size + size_of::<b2FreeFcn>(), alignment).ok()
}

fn trailer(block: *mut u8, size: usize) -> *mut b2FreeFcn {
    block.wrapping_add(size).cast()
}

/// Counts a new block and writes its trailer, unless it is null.
///
/// # Safety
/// The block has room for `size` bytes and a trailer.
unsafe fn adopt(block: *mut u8, size: usize, free: b2FreeFcn) -> *mut u8 {
    if !block.is_null() {
        BYTE_COUNT.fetch_add(size, Relaxed);
        // SAFETY: there is room.
        unsafe { trailer(block, size).write_unaligned(free) };
    }
    block
}

struct Allocator;

// SAFETY: each block is at least as large and as aligned as was asked, and is freed by its maker.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(whole) = with_trailer(layout.size(), layout.align()) else {
            return std::ptr::null_mut();
        };
        let (block, free) = match hooks() {
            // SAFETY: the size is not zero.
            None => (unsafe { System.alloc(whole) }, None),
            Some((allocate, free)) => {
                let alignment = whole.align().max(HOOK_ALIGNMENT);
                let Ok(size) = u32::try_from(whole.size().next_multiple_of(alignment)) else {
                    return std::ptr::null_mut();
                };
                (allocate(size, alignment as i32).cast(), Some(free))
            }
        };
        // SAFETY: the block was made with room for the trailer.
        unsafe { adopt(block, layout.size(), free) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        BYTE_COUNT.fetch_sub(layout.size(), Relaxed);
        // SAFETY: `alloc` wrote the trailer, and without a hook took the block from the system with
        // this layout.
        unsafe {
            let whole = with_trailer(layout.size(), layout.align()).unwrap_unchecked();
            match trailer(block, layout.size()).read_unaligned() {
                Some(free) => free(block.cast()),
                None => System.dealloc(block, whole),
            }
        }
    }
}
