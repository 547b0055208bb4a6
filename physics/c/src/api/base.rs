//! Hooks, the version, clocks and hashing.

use std::sync::LazyLock;
use std::time::Instant;

use crate::allocator;
use crate::error::{self, Error};
use crate::pointers::{In, Text, required, to_int};
use crate::types::*;

fn ticks() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

fn milliseconds(from: u64, to: u64) -> f32 {
    (to.saturating_sub(from) as f64 * 1e-6) as f32
}

functions!(
    /// Has all later memory come from these functions, or with two nulls from the system. Each
    /// block is freed by the function that was set with its allocator. Workers may call both.
    fn b2SetAllocator(allocFcn: b2AllocFcn, freeFcn: b2FreeFcn) {
        if allocFcn.is_some() != freeFcn.is_some() {
            return Err(Error::new("`allocFcn` and `freeFcn` must both be set, or both be null"));
        }
        allocator::set_hooks(allocFcn.zip(freeFcn));
        Ok(())
    }

    /// Returns how many bytes the library holds.
    fn b2GetByteCount() -> i32 {
        Ok(to_int(allocator::byte_count()))
    }

    /// Sets the function that hears of refused calls, or with null removes it. Without it or a log
    /// function, they are written to standard error.
    fn b2SetAssertFcn(assertFcn: b2AssertFcn) {
        error::hooks().assert = assertFcn;
        Ok(())
    }

    /// Returns the version of Box2D that this library stands in for.
    fn b2GetVersion() -> b2Version {
        Ok(b2Version { major: 3, minor: 1, revision: 1 })
    }

    /// Reports a failed `B2_ASSERT`. Returns the assert function's answer, or 1 if there is none.
    fn b2InternalAssertFcn(condition: Text, fileName: Text, lineNumber: i32) -> i32 {
        let [cause, file] = [&condition, &fileName].map(|it| it.get().unwrap_or_default());
        Ok(error::report(cause, file, lineNumber).unwrap_or(1))
    }

    /// Reads a clock that never goes back.
    fn b2GetTicks() -> u64 {
        Ok(ticks())
    }

    /// Returns the milliseconds since a reading of `b2GetTicks`.
    fn b2GetMilliseconds(ticks: u64) -> f32 {
        Ok(milliseconds(ticks, self::ticks()))
    }

    /// Returns the milliseconds since a reading of `b2GetTicks`, and replaces it with a new one.
    fn b2GetMillisecondsAndReset(ticks: Option<&mut u64>) -> f32 {
        let now = self::ticks();
        Ok(milliseconds(std::mem::replace(required("ticks", ticks)?, now), now))
    }

    /// Lets another thread run.
    fn b2Yield() {
        std::thread::yield_now();
        Ok(())
    }

    /// Adds bytes to a hash that started as `B2_HASH_INIT`. This is Daniel Bernstein's djb2.
    fn b2Hash(hash: u32, data: In<u8>, count: i32) -> u32 {
        let add = |hash: u32, &byte: &u8| hash.wrapping_mul(33).wrapping_add(byte.into());
        Ok(data.slice("data", count)?.iter().fold(hash, add))
    }
);
