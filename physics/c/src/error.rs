//! Refusals, and how they and panics reach the caller's hooks.

use std::any::Any;
use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::types::b2AssertFcn;

callbacks!(
    /// Hears of a refused call, as one line with the function and the cause.
    fn b2LogFcn(message: *const c_char);
);

/// Why a call was refused, in words. It is one pointer wide, to keep results in registers.
#[expect(clippy::box_collection)]
pub(crate) struct Error(Box<String>);

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    #[inline(never)]
    pub fn new(cause: impl Display) -> Self {
        Self(Box::new(cause.to_string()))
    }

    #[cold]
    #[inline(never)]
    pub fn invalid(name: &str, value: impl Display, allowed: &str) -> Self {
        Self::new(format_args!("`{name}` is {value}, but must be {allowed}"))
    }

    #[cold]
    fn from_panic(payload: Box<dyn Any + Send>) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Self::new(format_args!("a fault in Throng: {text}"))
    }
}

impl From<physics::Error> for Error {
    #[cold]
    #[inline(never)]
    fn from(error: physics::Error) -> Self {
        match error {
            physics::Error::NoDrive(_) => {
                Self::new("the body has no drive: give it one with `thBody_SetDrive`")
            }
            _ => Self::new(error),
        }
    }
}

/// What one of the engine's setters returns, whether or not it can fail.
pub(crate) trait Outcome {
    fn into_result(self) -> Result;
}

impl Outcome for () {
    fn into_result(self) -> Result {
        Ok(())
    }
}

impl<E: Into<Error>> Outcome for std::result::Result<(), E> {
    #[inline]
    fn into_result(self) -> Result {
        self.map_err(Into::into)
    }
}

pub(crate) fn finite(name: &str, value: f32) -> Result<f32> {
    if value.is_finite() { Ok(value) } else { Err(Error::invalid(name, value, "finite")) }
}

pub(crate) fn non_negative(name: &str, value: f32) -> Result<f32> {
    let is_allowed = (0.0..=f32::MAX).contains(&value);
    if is_allowed { Ok(value) } else { Err(Error::invalid(name, value, "finite and at least 0")) }
}

#[derive(Clone, Copy)]
pub(crate) struct ErrorHooks {
    pub assert: b2AssertFcn,
    pub log: b2LogFcn,
}

pub(crate) fn hooks() -> MutexGuard<'static, ErrorHooks> {
    static HOOKS: Mutex<ErrorHooks> = Mutex::new(ErrorHooks { assert: None, log: None });
    HOOKS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs the body of an exported function. `function` is its name, with a final zero byte.
#[inline(always)]
pub(crate) fn guard<T: Default>(function: &'static str, body: impl FnOnce() -> Result<T>) -> T {
    // The value does not travel in the result, where it would share bytes with the error. A vector
    // would then be stored in halves and loaded whole, which stalls the processor.
    let mut output = T::default();
    let outcome = catch_unwind(AssertUnwindSafe(|| body().map(|value| output = value)));
    if let Err(error) = outcome.unwrap_or_else(|it| Err(Error::from_panic(it))) {
        refuse(function, error);
    }
    output
}

#[cold]
#[inline(never)]
fn refuse(function: &str, Error(cause): Error) {
    let function = CStr::from_bytes_until_nul(function.as_bytes()).unwrap_or_default();
    report(&CString::new(*cause).unwrap_or_default(), function, 0);
}

/// Tells the hooks, or standard error if there are none. Returns the assert hook's answer.
///
/// No world is borrowed to be changed by now, so the hooks may call the library.
pub(crate) fn report(cause: &CStr, place: &CStr, line: i32) -> Option<i32> {
    let ErrorHooks { assert, log } = *hooks();
    let line_text = if line == 0 { String::new() } else { format!(":{line}") };
    let message = format!("{}{line_text}: {}", place.to_string_lossy(), cause.to_string_lossy());
    match log {
        Some(log) => log(CString::new(message).unwrap_or_default().as_ptr()),
        None if assert.is_none() => _ = writeln!(std::io::stderr(), "Throng: {message}"),
        None => {}
    }
    assert.map(|assert| assert(cause.as_ptr(), place.as_ptr(), line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_reaches_the_hook_and_not_the_caller() {
        static LOGGED: Mutex<String> = Mutex::new(String::new());
        extern "C" fn log(message: *const c_char) {
            // SAFETY: `report` passes a terminated string.
            *LOGGED.lock().unwrap() = unsafe { CStr::from_ptr(message) }.to_string_lossy().into();
        }
        hooks().log = Some(log);
        assert_eq!(guard::<i32>("b2Example\0", || panic!("{} is out of range", 7)), 0);
        assert_eq!(*LOGGED.lock().unwrap(), "b2Example: a fault in Throng: 7 is out of range");
    }
}
