//! The table of worlds, and the rules for borrowing one.
//!
//! The caller keeps other threads off a world that is being changed. What is left to guard against
//! is a callback that calls back in on the same world:
//!
//! | While a closure runs in | Reads | Writes | It may call C |
//! |---|---|---|---|
//! | [`read`], [`write`] | | | No |
//! | [`lend`] | Allowed | Refused | Yes |
//! | [`hide`] | Refused | Refused | Yes |

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU32};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::World;
use crate::error::{Error, Result};
use crate::types::b2WorldId;

pub(super) const MAX_WORLDS: usize = 128;

struct Slot {
    /// Null while the slot is vacant or its world is hidden.
    world: AtomicPtr<World>,
    /// How many calls are lending or hiding the world.
    locks: AtomicU32,
}

static SLOTS: [Slot; MAX_WORLDS] =
    [const { Slot { world: AtomicPtr::new(std::ptr::null_mut()), locks: AtomicU32::new(0) } };
        MAX_WORLDS];

#[derive(Clone, Copy)]
struct Tenancy {
    generation: u16,
    is_taken: bool,
}

fn tenancies() -> MutexGuard<'static, [Tenancy; MAX_WORLDS]> {
    static TENANCIES: Mutex<[Tenancy; MAX_WORLDS]> =
        Mutex::new([Tenancy { generation: 0, is_taken: false }; MAX_WORLDS]);
    TENANCIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives a world the first vacant slot.
pub(crate) fn insert(make: impl FnOnce(b2WorldId) -> World) -> Result<b2WorldId> {
    let mut tenancies = tenancies();
    let index = tenancies.iter().position(|it| !it.is_taken);
    let index = index.ok_or_else(|| Error::new("there are 128 worlds already"))?;
    let id = b2WorldId { index1: index as u16 + 1, generation: tenancies[index].generation };
    SLOTS[index].world.store(Box::into_raw(Box::new(make(id))), Release);
    tenancies[index].is_taken = true;
    Ok(id)
}

pub(crate) fn remove(id: b2WorldId) -> Result {
    let index = usize::from(id.write(|world| Ok(world.index()))?);
    let world = SLOTS[index].world.swap(std::ptr::null_mut(), Acquire);
    // SAFETY: `insert` made it from a box, and the write above shows that it is not borrowed.
    drop(unsafe { Box::from_raw(world) });
    tenancies()[index] = Tenancy { generation: id.generation.wrapping_add(1), is_taken: false };
    Ok(())
}

pub(crate) fn contains(id: b2WorldId) -> bool {
    let tenancy = tenancies().get(usize::from(id.index1.wrapping_sub(1))).copied();
    tenancy.is_some_and(|it| it.is_taken && it.generation == id.generation)
}

#[inline(always)]
fn find(index: u16) -> Option<(&'static Slot, *mut World)> {
    let slot = SLOTS.get(usize::from(index))?;
    let world = slot.world.load(Acquire);
    (!world.is_null()).then_some((slot, world))
}

/// Borrows a world to read it.
#[inline(always)]
pub(crate) fn read<T>(index: u16, body: impl FnOnce(&World) -> Result<T>) -> Result<T> {
    let (_, world) = find(index).ok_or_else(|| refusal(index))?;
    // SAFETY: it is not hidden, and `write` calls no C, so it has no exclusive borrow.
    body(unsafe { &*world })
}

/// Borrows a world to change it.
#[inline(always)]
pub(crate) fn write<T>(index: u16, body: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
    let unlocked = find(index).filter(|(slot, _)| slot.locks.load(Relaxed) == 0);
    let (_, world) = unlocked.ok_or_else(|| refusal(index))?;
    // SAFETY: only `lend` and `hide` call C while they borrow it, and neither is running.
    body(unsafe { &mut *world })
}

/// Lets `body` and the callbacks that it calls read a world, and not change it.
pub(crate) fn lend<T>(index: u16, body: impl FnOnce(&World) -> Result<T>) -> Result<T> {
    let (slot, _) = find(index).ok_or_else(|| refusal(index))?;
    let _lock = Lock::new(slot, None);
    read(index, body)
}

/// Lets `body` change a world, which nothing else can reach meanwhile, not even an allocator hook.
pub(crate) fn hide<T>(index: u16, body: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
    let (slot, pointer) = find(index).ok_or_else(|| refusal(index))?;
    write(index, |world| {
        let _lock = Lock::new(slot, Some(pointer));
        body(world)
    })
}

/// Undoes itself when it is dropped, even by a panic.
struct Lock {
    slot: &'static Slot,
    hidden: Option<*mut World>,
}

impl Lock {
    fn new(slot: &'static Slot, hidden: Option<*mut World>) -> Self {
        slot.locks.fetch_add(1, Relaxed);
        if hidden.is_some() {
            slot.world.store(std::ptr::null_mut(), Release);
        }
        Self { slot, hidden }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(world) = self.hidden {
            self.slot.world.store(world, Release);
        }
        self.slot.locks.fetch_sub(1, Relaxed);
    }
}

#[cold]
#[inline(never)]
fn refusal(index: u16) -> Error {
    let is_locked = SLOTS.get(usize::from(index)).is_some_and(|it| it.locks.load(Relaxed) > 0);
    Error::new(match (is_locked, find(index)) {
        (true, Some(_)) => "the world is locked: it cannot be changed during a step or a drawing",
        (true, None) => "the world is locked: it cannot be used while it steps",
        (false, _) => "the id is null, or its world was destroyed",
    })
}
