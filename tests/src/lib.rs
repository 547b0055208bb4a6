//! Behaviour tests through the public API: one binary, with a module per topic.

#![cfg(test)]

mod bad_input;
mod crowds;
mod determinism;
mod events;
mod mechanics;
mod paths;
mod queries;
mod scenes;
mod shapes;
mod sleep;
mod support;
mod tools;
mod tree;
