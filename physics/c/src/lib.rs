//! Throng as a C library that stands in for Box2D 3.1.1. Its manual is `docs/c.md`.
//!
//! | Module | Job |
//! |---|---|
//! | `declare` | The macros that define each C item once, for the compiler and for the headers |
//! | `error`, `pointers`, `allocator` | The boundary: refusals and panics, the caller's memory, and ours |
//! | `types` | Box2D's structs, and their conversions to and from the engine's |
//! | `state` | The table of worlds, and what each keeps beside its engine |
//! | `api` | Box2D's functions |
//! | `extensions` | The functions of `throng.h` |
//! | `header` | Writes the headers. It is a test, which fails if those in `include/` are out of date |
//!
//! # What the caller promises
//!
//! A pointer is null or points to what its type says, an array is as long as its count, and a
//! callback returns normally. While one thread changes or steps a world, no other uses it. All else
//! is checked.

#![expect(unsafe_code, reason = "this crate is a foreign interface")]
#![expect(non_camel_case_types, non_snake_case, non_upper_case_globals, reason = "C's names")]

#[macro_use]
mod declare;

mod allocator;
mod api;
mod error;
mod extensions;
#[cfg(test)]
mod header;
mod pointers;
mod state;
mod types;
