//! Any bytes are refused by the C library, or open as a world that can be stepped with no complaint.

#![no_main]

use std::ffi::{CStr, c_char};
use std::sync::Mutex;

use box2d as _;

/// Room for a `b2WorldDef`, which is returned through memory and never read here.
#[repr(C)]
struct WorldDef(std::mem::MaybeUninit<[u64; 32]>);

/// A `b2WorldId` is two `u16`, and is passed like one `u32`.
type WorldId = u32;

unsafe extern "C" {
    safe fn b2SetAssertFcn(hook: extern "C" fn(*const c_char, *const c_char, i32) -> i32);
    safe fn b2DefaultWorldDef() -> WorldDef;
    safe fn b2CreateWorld(def: &WorldDef) -> WorldId;
    safe fn b2DestroyWorld(world: WorldId);
    safe fn b2World_Step(world: WorldId, time_step: f32, sub_steps: i32);
    safe fn thWorld_GetStateHash(world: WorldId) -> u64;
    fn thWorld_RestoreSnapshot(world: WorldId, data: *const u8, size: i32) -> bool;
}

static COMPLAINT: Mutex<Option<String>> = Mutex::new(None);

extern "C" fn note(cause: *const c_char, _: *const c_char, _: i32) -> i32 {
    // SAFETY: the library passes a C string.
    let cause = unsafe { CStr::from_ptr(cause) };
    *COMPLAINT.lock().unwrap() = Some(cause.to_string_lossy().into());
    0
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    b2SetAssertFcn(note);
    // Few changes would get past the checksum, so it is put right. The engine's snapshot inside
    // has a checksum and a target of its own.
    let contents = &bytes[..bytes.len().saturating_sub(4)];
    let sealed = [contents, &crc32fast::hash(contents).to_le_bytes()].concat();
    let world = b2CreateWorld(&b2DefaultWorldDef());
    // SAFETY: the pointer and the size are those of one vector.
    let is_open = unsafe { thWorld_RestoreSnapshot(world, sealed.as_ptr(), sealed.len() as i32) };
    assert_eq!(COMPLAINT.lock().unwrap().take().is_none(), is_open);
    b2World_Step(world, 1.0 / 60.0, 2);
    thWorld_GetStateHash(world);
    b2DestroyWorld(world);
    assert_eq!(COMPLAINT.lock().unwrap().take(), None);
});
