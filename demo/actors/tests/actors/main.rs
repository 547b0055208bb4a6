//! The library, through its public API.

mod bad_input;
mod bodies;
mod crowds;
mod hash;
mod joints;
mod messages;
mod support;
mod timers;
