//! Behaviour tests of navigation, through the public API.

mod arrival;
mod bad_input;
mod battles;
mod bridges;
mod edits;
mod paths;
mod rollback;
mod support;
mod swap;
