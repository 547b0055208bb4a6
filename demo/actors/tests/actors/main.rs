//! The library, through its public API.

mod bad_input;
mod bodies;
mod crowds;
mod messages;
mod support;
mod timers;
