//! The caller's memory. Values of these types come only from C, which vouches for them.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;

use crate::error::{Error, Result};

/// Accepts a pointer to one value, or to a function, unless it is null.
#[inline]
pub(crate) fn required<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| Error::invalid(name, "null", "a valid pointer"))
}

/// A struct that must start as the result of its `…Default…` function.
pub(crate) trait Definition {
    const DEFAULT_FUNCTION: &'static str;
    /// The offset of the field `internalValue`.
    const COOKIE_OFFSET: usize;
}

/// What the `…Default…` functions put in `internalValue`.
pub(crate) const COOKIE: i32 = 1_152_023;

/// A pointer to a definition, which may be uninitialised.
#[repr(transparent)]
pub(crate) struct Def<T>(*const T);

impl<T: Definition> Def<T> {
    pub fn get(&self) -> Result<&T> {
        required("def", (!self.0.is_null()).then_some(()))?;
        // SAFETY: the pointer is to a whole `T`. Only this integer is read, as the flags of an
        // uninitialised definition would not be valid `bool`s.
        let cookie = unsafe { self.0.byte_add(T::COOKIE_OFFSET).cast::<i32>().read() };
        if cookie != COOKIE {
            let function = T::DEFAULT_FUNCTION;
            return Err(Error::new(format_args!(
                "`def` is uninitialised: start from {function}()"
            )));
        }
        // SAFETY: the cookie shows that it was initialised.
        Ok(unsafe { &*self.0 })
    }
}

/// The start of an array that the library reads. In C it is `const T*`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct In<T>(*const T);

/// The start of an array that the library fills. In C it is `T*`.
#[repr(transparent)]
pub(crate) struct Out<T>(*mut T);

/// The start of an array that the library reads and changes. In C it is `T*`.
#[repr(transparent)]
pub(crate) struct InOut<T>(*mut T);

impl<T> Default for In<T> {
    fn default() -> Self {
        Self(std::ptr::null())
    }
}

// SOUNDNESS: in the three methods below, `count` must be the one that came with the pointer.
impl<T> In<T> {
    pub fn from_static(values: &'static [T]) -> Self {
        Self(values.as_ptr())
    }

    pub fn slice(&self, name: &str, count: i32) -> Result<&[T]> {
        let (start, len) = checked_array(name, self.0.cast_mut(), count)?;
        // SAFETY: the pointer is not null, and the caller promises that many values.
        Ok(unsafe { std::slice::from_raw_parts(start, len) })
    }
}

impl<T> InOut<T> {
    pub fn into_slice<'a>(self, name: &str, count: i32) -> Result<&'a mut [T]> {
        let (start, len) = checked_array(name, self.0, count)?;
        // SAFETY: the pointer is not null, and the caller promises that many values.
        Ok(unsafe { std::slice::from_raw_parts_mut(start, len) })
    }
}

impl<T> Out<T> {
    pub fn with_capacity<'a>(self, name: &str, capacity: i32) -> Result<Room<'a, T>> {
        InOut(self.0.cast::<MaybeUninit<T>>()).into_slice(name, capacity).map(Room)
    }
}

/// An array of the caller's, checked and ready to be filled.
pub(crate) struct Room<'a, T>(&'a mut [MaybeUninit<T>]);

impl<T> Room<'_, T> {
    /// Stores as many of the values as fit, and returns how many that was.
    pub fn fill(self, values: impl IntoIterator<Item = T>) -> i32 {
        to_int(self.0.iter_mut().zip(values).map(|(place, value)| place.write(value)).count())
    }
}

/// An empty array may be null.
fn checked_array<T>(name: &str, start: *mut T, count: i32) -> Result<(*mut T, usize)> {
    match usize::try_from(count) {
        Err(_) => Err(Error::new(format_args!("the length of `{name}` is negative: {count}"))),
        Ok(0) => Ok((std::ptr::dangling_mut(), 0)),
        Ok(len) => required(name, (!start.is_null()).then_some((start, len))),
    }
}

/// A count, as C has it.
pub(crate) fn to_int(count: usize) -> i32 {
    i32::try_from(count).unwrap_or(i32::MAX)
}

/// A terminated string, or null. In C it is `const char*`.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(crate) struct Text(*const c_char);

impl Text {
    pub fn get(&self) -> Option<&CStr> {
        // SAFETY: the caller promises that it is terminated.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }
}

/// A pointer that the library only hands back: user data or a context. In C it is `void*`.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(transparent)]
pub(crate) struct Opaque(*mut c_void);

// SAFETY: the library never follows the pointer.
unsafe impl Send for Opaque {}
// SAFETY: the same.
unsafe impl Sync for Opaque {}

impl From<Opaque> for u64 {
    fn from(pointer: Opaque) -> Self {
        pointer.0.expose_provenance() as u64
    }
}

impl From<u64> for Opaque {
    fn from(bits: u64) -> Self {
        Self(std::ptr::with_exposed_provenance_mut(bits as usize))
    }
}
