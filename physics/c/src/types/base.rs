//! The hooks and the version.

use std::ffi::{c_char, c_void};

structs!(
    /// A version, by the rules of semantic versioning.
    struct b2Version {
        major: i32,
        minor: i32,
        revision: i32,
    }
);

callbacks!(
    /// Allocates `size` bytes. The alignment is a power of two, and divides the size.
    fn b2AllocFcn(size: u32, alignment: i32) -> *mut c_void;
    /// Frees what the `b2AllocFcn` gave.
    fn b2FreeFcn(mem: *mut c_void);
    /// Hears of a refused call: `condition` is the cause, `fileName` is the function and
    /// `lineNumber` is 0. The answer matters only to `B2_ASSERT`, which breaks unless it is 0.
    fn b2AssertFcn(condition: *const c_char, fileName: *const c_char, lineNumber: i32) -> i32;
);
